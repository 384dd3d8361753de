"""Ridge regression: minimise RSS + λ‖w‖², by its formula or by gradient descent.

`Ridge` reaches the same weights by routes that keep more digits on hard data.
"""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from core.checks import Array, check_choice, check_data, check_number
from core.errors import InputError
from core.textbook.least_squares import least_squares_weights


class Sizes(NamedTuple):
    """Three ways to say how large some weights are: their total, their l1 norm and their squared length."""

    total: float
    l1: float
    squared: float


def weight_sizes(w: Any) -> Sizes:
    """Measure the weights w, (D,). Costs O(D).

    Σ w_j lets opposite signs cancel.  ‖w‖₁ = Σ |w_j| and ‖w‖² = Σ w_j² do not.
    """
    w = np.asarray(w, dtype=float)
    return Sizes(total=float(w.sum()), l1=float(np.abs(w).sum()), squared=float(w @ w))


def ridge_cost(H: Array, y: Array, w: Array, lam: float) -> float:
    """RSS + λ‖w‖², for the features H, (N, D), the targets y, (N,), and the weights w, (D,)."""
    return float(np.sum((y - H @ w) ** 2) + lam * np.sum(w**2))


def ridge_matrix(H: Array, lam: float) -> Array:
    """HᵀH + λI, (D, D), for features H, (N, D): λ is added down the diagonal. Costs O(ND²)."""
    return H.T @ H + check_number(lam, "lam", least=0) * np.eye(H.shape[1])


def ridge_weights(H: Any, y: Any, lam: float) -> Array:
    """The weights, (D,), at which the gradient of RSS + λ‖w‖² is zero. Costs O(ND² + D³).

        −2Hᵀ(y − Hw) + 2λw = 0,    so    (HᵀH + λI) w = Hᵀy

    The gradient lists the cost's slope along each weight. Along w_j, the RSS has the slope
    −2 Σ (y_i − ŷ_i) H_ij, and the penalty 2λw_j. Hᵀ does that sum for every j.
    """
    H, y = check_data(H, y)
    matrix = ridge_matrix(H, lam)
    if np.linalg.matrix_rank(matrix) < len(matrix):  # The rank counts the independent columns.
        raise InputError("HᵀH + λI has no inverse, so many sets of weights tie for the least cost. Raise λ.")
    return np.linalg.solve(matrix, H.T @ y)


def ridge_with_intercept(X: Any, y: Any, lam: float, intercept: str = "free") -> Array:
    """The weights, (D + 1,), intercept first, with the least RSS + λ‖w‖² for X, (N, D). Costs O(ND² + D³).

        (HᵀH + λI) w = Hᵀy,    where H is X with a column of ones in front, and I has a 0 at its top left

    Hᵀ is H.T, and I is np.eye. The penalty holds back huge, cancelling weights, which mostly fit noise.
    A made-up row with √λ for feature j, zeros elsewhere and a target of 0 adds λw_j² to the RSS. So least
    squares with one such row for each penalised weight solves that equation, with less rounding error.
    The 0 in I leaves the intercept "free". "penalized" puts a 1 there, and so does "centered", which fits y
    less its mean and then adds the mean to the intercept.
    """
    X, y = check_data(X, y)
    check_choice(intercept, "intercept", ("free", "penalized", "centered"))
    H = np.column_stack([np.ones(len(y)), X])
    made_up = np.sqrt(check_number(lam, "lam", least=0)) * np.eye(H.shape[1])
    if intercept == "free":
        made_up[0, 0] = 0  # w₀ costs nothing
    middle = y.mean() if intercept == "centered" else 0.0
    taller_H = np.vstack([H, made_up])
    taller_y = np.concatenate([y - middle, np.zeros(len(made_up))])
    w = least_squares_weights(taller_H, taller_y)
    w[0] += middle
    return w


def ridge_weights_along(X: Array, y: Array, lams: Iterable[float]) -> Array:
    """The coefficient path: a row of weights for each λ, with the free intercept w₀ first."""
    return np.array([ridge_with_intercept(X, y, lam) for lam in lams])


def ridge_descent(
    H: Array, y: Array, lam: float, eta: float, w: Array, tolerance: float, updates: int = 1000
) -> Iterator[Array]:
    """Gradient descent on RSS + λ‖w‖². Yields the starting w, and then w after each update of O(ND).

        gradient = −2Hᵀ(y − Hw) + 2λw
        w ← w − η gradient = (1 − 2ηλ) w + 2η Hᵀ(y − Hw)

    So an update shrinks the weights, and adds the step that descent would take with no penalty.
    """
    yield w
    for _ in range(updates):
        gradient = -2 * H.T @ (y - H @ w) + 2 * lam * w
        w = w - eta * gradient
        yield w
        if np.linalg.norm(gradient) < tolerance:
            return


def ridge_step_limit(H: Array, lam: float) -> float:
    """The step size η above which `ridge_descent` diverges: 1 / the largest eigenvalue of HᵀH + λI."""
    return float(1 / np.linalg.eigvalsh(ridge_matrix(H, lam)).max())


def cut_small_weights(w: Array, threshold: float) -> Array:
    """Set each weight that is smaller than the threshold to 0. The others are not refitted."""
    return np.where(np.abs(w) < threshold, 0.0, w)


def ridge_contours(
    H: Any, y: Any, lam: float, rises: Iterable[float], points: int = 121
) -> list[tuple[Array, Array]]:
    """For each rise, the closed ring of weights (w₁, w₂) where RSS + λ‖w‖² is that far above its least.

    A move d away from the best weights adds dᵀ(HᵀH + λI)d, so a ring is an ellipse along that matrix's
    eigenvectors. A flat direction has no end: it is cut off at 1,000 times the ring's width.
    """
    H, y = check_data(H, y)
    if H.shape[1] != 2 or not H.any():
        raise InputError("Contours need exactly two features, and they can't both be all zero.")
    matrix = ridge_matrix(H, lam)
    best = np.linalg.lstsq(matrix, H.T @ y)[0]
    steepness, directions = np.linalg.eigh(matrix)
    axes = directions / np.sqrt(np.maximum(steepness, 1e-6 * steepness[-1]))
    angle = np.linspace(0, 2 * np.pi, points)
    w1, w2 = axes @ [np.cos(angle), np.sin(angle)]
    radii = np.sqrt([check_number(rise, "A contour's rise", least=0) for rise in rises])
    return [(best[0] + radius * w1, best[1] + radius * w2) for radius in radii]
