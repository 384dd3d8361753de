"""The lasso: minimise RSS + λ‖w‖₁ one weight at a time, with the others held still."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from core.checks import Array, as_numbers, check_choice, check_data, check_number, check_whole
from core.errors import InputError
from core.trace import check_start


def lasso_cost(H: Array, y: Array, w: Array, lam: float) -> float:
    """RSS + λ‖w‖₁, for the features H, (N, D), the targets y, (N,), and the weights w, (D,)."""
    return float(np.sum((y - H @ w) ** 2) + lam * np.sum(np.abs(w)))


def one_weight_cost(w: Any, rho: float, lam: float) -> Any:
    """The lasso's cost as one weight w varies, less what it is at w = 0, for a feature of length 1.

    w² − 2ρw + λ|w|,    where ρ is the weight that least squares would choose
    """
    return np.square(w) - 2 * rho * w + lam * np.abs(w)


def subgradients(w: float, rho: float, lam: float) -> tuple[float, float]:
    """The least and greatest slope of a line that touches `one_weight_cost` at w and stays below it.

    |w| has slope −1 left of zero, +1 right of it, and any slope from −1 to 1 at its corner.
    w is the minimum exactly when slope 0 lies between the two.
    """
    smooth = 2 * (w - rho)  # the slope of w² − 2ρw
    if w > 0:
        return smooth + lam, smooth + lam
    if w < 0:
        return smooth - lam, smooth - lam
    return smooth - lam, smooth + lam


def rho(H: Any, y: Any, w: Any) -> Array:
    """How well each feature matches what the other features leave unexplained, (D,). Costs O(ND).

    ρ_j = h_jᵀ(y − Hw + w_j h_j) = h_jᵀ(y − Hw) + w_j z_j,    z_j = ‖h_j‖²,    h_j is column j of H
    """
    H, y = check_data(H, y)
    w = check_start(w, H.shape[1])
    z = np.sum(H**2, axis=0)
    return H.T @ (y - H @ w) + w * z


def soft_threshold(rho: Any, threshold: Any) -> Any:
    """Move ρ towards 0 by the threshold, stopping at 0: exactly 0 from −threshold to +threshold.

    ρ may be a number or an array. A comparison counts as 1 where it is true and 0 where it is false.
    """
    rho = rho if isinstance(rho, float) else as_numbers(rho, "rho")  # A list becomes an array.
    return (rho - threshold) * (rho > threshold) + (rho + threshold) * (rho < -threshold)


def coordinate_step(H: Any, y: Any, w: Any, j: int, lam: float = 0.0, intercept: bool = True) -> float:
    """The best value of w_j while the other weights stay as they are. Costs O(ND).

        w_j = soft_threshold(ρ_j, λ/2) / z_j,    ρ_j = h_jᵀ(y − Hw + w_j h_j),    z_j = ‖h_j‖²

    h_j is column j of H, and ρ_j is how well it matches r = y − Hw + w_j h_j, which the others leave over.
    Multiplied out, ‖r − w_j h_j‖² + λ|w_j| is z_j w_j² − 2ρ_j w_j + λ|w_j|, plus a constant. Its slope is
    2(z_j w_j − ρ_j), plus λ where w_j > 0 and less λ where w_j < 0. Setting that to 0 gives the formula.
    But if |ρ_j| ≤ λ/2, the slope is −2ρ_j − λ ≤ 0 just left of 0, and −2ρ_j + λ ≥ 0 just right of it.
    The lowest point is then the corner between them, so w_j is exactly 0. Ridge's penalty has no corner.
    With `intercept`, column 0 of H is the constant, and its weight is not penalised.
    """
    H, y = check_data(H, y)
    w, j = check_start(w, H.shape[1]), check_whole(j, "j", least=0, most=H.shape[1] - 1)
    lam = check_number(lam, "lam", least=0)
    h = H[:, j]
    rho_j = float(h @ (y - H @ w + w[j] * h))
    z_j = float(h @ h)
    threshold = 0.0 if intercept and j == 0 else lam / 2
    return soft_threshold(rho_j, threshold) / z_j if z_j > 0 else 0.0


def greediest(H: Array, y: Array, w: Array, lam: float) -> int:
    """The j whose update would move the predictions most: the largest |change in w_j| × ‖h_j‖."""
    z = np.sum(H**2, axis=0)
    new = soft_threshold(rho(H, y, w), lam / 2) / np.where(z > 0, z, 1)  # never dividing by 0
    return int(np.argmax(np.abs(new - w) * np.sqrt(z)))


def coordinate_steps(
    H: Array, y: Array, lam: float, w: Array, tolerance: float, order: str = "cyclic", seed: int = 0
) -> Iterator[tuple[int, Array]]:
    """Coordinate descent from the weights w. Yields j and the new w after each step. λ = 0 is least squares.

    A sweep is D steps: the features in turn ("cyclic"), shuffled ("random"), or the `greediest` each time.
    It stops after a sweep in which no weight changed by the tolerance or more.
    """
    check_choice(order, "order", ("cyclic", "random", "greedy"))
    rng = np.random.default_rng(seed)
    for _ in range(10_000):
        largest_change = 0.0
        turns = rng.permutation(len(w)) if order == "random" else range(len(w))
        for turn in turns:
            j = greediest(H, y, w, lam) if order == "greedy" else int(turn)
            best = coordinate_step(H, y, w, j, lam, intercept=False)
            largest_change = max(largest_change, abs(best - w[j]))
            w = w.copy()  # so that the weights yielded earlier stay as they were
            w[j] = best
            yield j, w
        if largest_change < tolerance:
            return
    raise InputError("The weights are still moving after 10,000 sweeps. Raise the tolerance, or use Lasso.")


def lasso_weights(H: Array, y: Array, lam: float, start: Any = None, tolerance: float = 1e-10) -> Array:
    """The weights, (D,), with the least RSS + λ‖w‖₁: where coordinate descent ends, from `start` or from 0.

    Every weight is penalised. For a free intercept, subtract from y and from each column its mean first.
    """
    w = np.zeros(H.shape[1]) if start is None else start
    for _, latest in coordinate_steps(H, y, lam, w, tolerance):
        w = latest  # Only the last step's weights are kept.
    return w


def lasso_weights_along(H: Array, y: Array, lams: Iterable[float]) -> Array:
    """The coefficient path: a row of weights for each λ. Each fit starts from the last, which is close."""
    path, w = [], np.zeros(H.shape[1])
    for lam in lams:
        w = lasso_weights(H, y, lam, start=w)
        path.append(w)
    return np.array(path)


def lam_for_count(H: Array, y: Array, count: int) -> float:
    """The λ below which the lasso first keeps `count` features, coming down the path from no features."""
    check_whole(count, "count", least=1, most=H.shape[1])
    top = 2 * float(np.abs(H.T @ y).max())  # From here up, every ρ is within ±λ/2 at w = 0.
    high = low = top
    while np.count_nonzero(lasso_weights(H, y, low)) < count:
        high, low = low, 0.9 * low
        if low <= 1e-9 * top:
            raise InputError(f"No λ keeps {count} of these features.")
    for _ in range(30):  # The answer lies between low and high, so halve the gap again and again.
        middle = (low + high) / 2
        if np.count_nonzero(lasso_weights(H, y, middle)) < count:
            high = middle
        else:
            low = middle
    return low
