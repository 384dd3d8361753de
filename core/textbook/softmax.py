"""Softmax regression: logistic regression for K classes, numbered 0 to K − 1.

Each class has a row of weights in W, with its intercept first, and so a score for each row of H.
"""

from collections.abc import Iterator

import numpy as np

from core.checks import Array, Indices


def class_probabilities(scores: Array) -> Array:
    """The softmax: turn each row of K scores into K probabilities that add up to 1.

    p_k = exp(s_k) / Σ exp(s_j)
    """
    # Taking the same amount from every score changes nothing, and stops exp from overflowing.
    sizes = np.exp(scores - scores.max(axis=1, keepdims=True))
    return sizes / sizes.sum(axis=1, keepdims=True)


def softmax_log_likelihood(H: Array, y: Indices, W: Array, lam: float = 0.0) -> float:
    """The log of the chance that the weights give to the labels, less any penalty on all but the intercepts.

    ℓ(W) = Σ log p(row i's own class) − λ‖W‖²
    """
    P = class_probabilities(H @ W.T)
    own = P[np.arange(len(y)), y]
    return float(np.sum(np.log(own)) - lam * np.sum(W[:, 1:] ** 2))


def softmax_gradient(H: Array, y: Indices, W: Array, lam: float = 0.0) -> Array:
    """The way up the log-likelihood ℓ: each row's error times its features, added up, for each class k.

        ∇_k ℓ = Σ ([y_i is k] − p_ik) h_i − 2λw_k

    Row k of W is class k's weights w_k. h_i is row i of H, and p_ik is its chance of being in class k.
    Each row adds log p = s_own − log Σ exp(s_j) to ℓ, where s_own is the score of its own class.
    As score s_k rises, s_own has the slope [y_i is k], meaning 1 if so and 0 if not. By the chain rule,
    log Σ exp(s_j) has the slope exp(s_k) / Σ exp(s_j), which is p_ik.
    A weight moves s_k = w_kᵀh_i by its feature's value, which brings in h_i. 2λw_k leaves out the intercept.
    """
    P = class_probabilities(H @ W.T)
    Y = np.eye(len(W))[y]  # A row for each example: 1 for its own class, and 0 for the others.
    gradient = (Y - P).T @ H
    gradient[:, 1:] -= 2 * lam * W[:, 1:]
    return gradient


def softmax_ascent(
    H: Array, y: Indices, W: Array, eta: float, lam: float = 0.0, tolerance: float = 1e-6, limit: int = 10_000
) -> Iterator[Array]:
    """Yield the start, then the weights after each step uphill, until the gradient is nearly zero.

    W ← W + η ∇ℓ(W),    at most `limit` times
    """
    yield W
    for _ in range(limit):
        uphill = softmax_gradient(H, y, W, lam)
        W = W + eta * uphill
        yield W
        if np.linalg.norm(uphill) < tolerance:
            return
