"""Logistic regression: the chance that a row's label is 1 is p = sigmoid(wᵀh).

Each row of H holds one example's features, starting with a 1 for the intercept. The labels y are 0 or 1.
"""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from core.checks import Array, Indices, check_number


def sigmoid(score: Any) -> Array:
    """Squash any score s into a probability.

    p = 1 / (1 + e⁻ˢ),    whose slope is e⁻ˢ / (1 + e⁻ˢ)² = p (1 − p)
    """
    score = np.maximum(score, -700.0)  # Below about −710, e⁻ˢ is too large for the computer's numbers.
    return 1 / (1 + np.exp(-score))


def log_odds(p: float) -> float:
    """The score that the sigmoid turns into the probability p: log(p / (1 − p))."""
    p = check_number(p, "p", above=0, below=1)
    return float(np.log(p / (1 - p)))


def logistic_log_likelihood(H: Array, y: Array, w: Array, lam: float = 0.0) -> float:
    """The log of the chance that the weights give to the labels, less any penalty on all but the intercept.

        ℓ(w) = Σ log p over the 1s + Σ log(1 − p) over the 0s − λ‖w‖²

    Each label in y is 0 or 1, and p = sigmoid(Hw) is the chance of a 1. Fitting makes ℓ as large as it can.
    The chance of all the labels is the product of the rows' chances, and the log turns that into a sum.
    """
    score = H @ w
    chance_of_1 = sigmoid(score)
    chance_of_0 = sigmoid(-score)  # This is 1 − p, without rounding to 0 when p is nearly 1.
    ell = np.sum(np.log(chance_of_1[y == 1])) + np.sum(np.log(chance_of_0[y == 0]))
    return float(ell - lam * np.sum(w[1:] ** 2))


def logistic_gradient(H: Array, y: Array, w: Array, lam: float = 0.0) -> Array:
    """The way up the log-likelihood: each row's error times its features, added up.

    ∇ℓ(w) = Σ (y_i − p_i) h_i − 2λw,    where h_i is row i of H, and p_i is its chance of a 1

    The gradient ∇ℓ lists the slope of ℓ along each weight.
    As a row's score rises, p has the slope p (1 − p). So log p has that slope over p, which is 1 − p,
    and log(1 − p) has the slope −p: for either label, y − p.
    A weight moves that score by its feature's value, which brings in h_i. 2λw leaves out the intercept.
    """
    p = sigmoid(H @ w)
    gradient = H.T @ (y - p)
    gradient[1:] -= 2 * lam * w[1:]  # The intercept, w[0], has no penalty.
    return gradient


def gradient_ascent(
    H: Array, y: Array, w: Array, eta: float, lam: float = 0.0, tolerance: float = 1e-6, limit: int = 1000
) -> Iterator[Array]:
    """Yield the start, then the weights after each step uphill, until the gradient is nearly zero.

    w ← w + η ∇ℓ(w),    at most `limit` times
    """
    yield w
    for _ in range(limit):
        uphill = logistic_gradient(H, y, w, lam)
        w = w + eta * uphill
        yield w
        if np.linalg.norm(uphill) < tolerance:
            return


def stochastic_ascent(
    H: Array, y: Array, w: Array, batches: Iterable[Indices], eta: float
) -> Iterator[Array]:
    """Yield the start, then the weights after each step up the gradient of one batch of rows alone."""
    yield w
    for rows in batches:
        w = w + eta * logistic_gradient(H[rows], y[rows], w)
        yield w


def logistic_curvature(H: Array, w: Array, lam: float = 0.0) -> Array:
    """How sharply the log-likelihood bends: minus its Hessian, the matrix of second derivatives.

    C = Σ p_i (1 − p_i) h_i h_iᵀ + 2λI,    where h_i is row i of H

    C[j, k] is how fast the gradient for weight j falls as weight k rises. Each row's p_i rises at the rate
    p_i (1 − p_i) h_ik, and counts h_ij times in that gradient. h_i h_iᵀ is the table of all those products.
    2λI leaves out the intercept.
    """
    p = sigmoid(H @ w)
    penalty = 2 * lam * np.eye(len(w))
    penalty[0, 0] = 0  # The intercept has no penalty.
    weighted = H.T * p * (1 - p)  # Column i is h_i, times p_i (1 − p_i).
    return weighted @ H + penalty


def newton_ascent(
    H: Array, y: Array, w: Array, lam: float = 0.0, tolerance: float = 1e-9, limit: int = 100
) -> Iterator[Array]:
    """Yield the start, then the weights after each jump to the top of a parabola, until the jumps vanish.

        w ← w + C⁻¹ ∇ℓ(w),    at most `limit` times

    The parabola has the same gradient ∇ℓ and the same curvature C as the log-likelihood ℓ has at w.
    After a jump d its gradient has fallen to ∇ℓ − Cd. At the top that is zero, so d = C⁻¹ ∇ℓ.
    """
    yield w
    for _ in range(limit):
        inverse = np.linalg.pinv(logistic_curvature(H, w, lam))  # C⁻¹, or the nearest thing if there is none
        jump = inverse @ logistic_gradient(H, y, w, lam)
        w = w + jump
        yield w
        if np.sum(np.abs(jump)) < tolerance:
            return
