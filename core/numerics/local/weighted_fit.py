"""One weighted least-squares fit for each query, from the definition.

With the polynomial's terms h written in the step x − q, every term but the constant is 0 at the query q:

    minimise Σ_i K_i (y_i − w_0 − w_1 (x_i − q) − ...)²,    then ŷ = w_0.
"""

from dataclasses import dataclass
from functools import cache
from itertools import combinations_with_replacement

import numpy as np

from core.checks import Array, Indices, Mask, check_inputs
from core.numerics.neighbors.metric import Metric

# A column that keeps less than this fraction of its length, once the others are removed, is one of them.
DEPENDENT = 1e-7


@cache
def term_factors(inputs: int, degree: int) -> Indices:
    """Each term of a polynomial is z_a z_b for z = (1, u_1, ..., u_d). These are the a and the b, (2, D)."""
    pairs = list(combinations_with_replacement(range(inputs + 1 if degree == 2 else 0), 2))
    return np.array(pairs or [(0, b) for b in range(1 + inputs * degree)]).T


def terms(steps: Array, degree: int) -> Array:
    """1, then each u_j, then each u_j u_k, as far as the degree goes: (d, ...) → (D, ...)."""
    z = np.concatenate([np.ones((1, *steps.shape[1:])), steps[: len(steps) * degree]])
    if degree < 2:
        return z
    a, b = term_factors(len(steps), degree)
    return z[a] * z[b]


def fit_at_queries(
    steps: Array, y: Array, weights: Array, degree: int, lost: Mask | bool = False
) -> tuple[Array, Array, Indices]:
    """Fit B queries, given their steps x_i − q, (d, B, n), and the targets and weights K_i, (B, n).

    Returns ŷ; the leverage 1 / ‖r‖² that a point of weight 1 at the query would have; and the degree used.
    If r is the part of the constant column that the other columns can't imitate, ŷ = r·y / r·r (the
    Frisch-Waugh identity). Where nothing is left of it, the data don't determine ŷ, and the next lower
    degree is tried. A query that is `lost`, (B,), gets the weighted mean. With no weight at all, ŷ is NaN
    and the degree is −1. Costs O(nD²) a query.
    """
    total = weights.sum(axis=1)
    empty = total == 0
    total = np.where(empty, np.nan, total)
    predicted, leverage, used = (weights * y).sum(axis=1) / total, 1 / total, np.where(empty, -1, 0)
    todo = np.flatnonzero(~(empty | lost))
    while degree > 0 and len(todo):
        h = terms(steps[:, todo], degree)
        columns = np.concatenate([h[1:], h[:1], (y[todo] - predicted[todo, None])[None]])
        r, target = _remove_slopes(columns * np.sqrt(weights[todo]))
        length = np.einsum("bn,bn->b", r, r)
        known = length > DEPENDENT**2 * total[todo]
        done, todo = todo[known], todo[~known]
        predicted[done] += np.einsum("bn,bn->b", r[known], target[known]) / length[known]
        leverage[done], used[done] = 1 / length[known], degree
        degree -= 1
    return predicted, leverage, used


def _remove_slopes(columns: Array) -> Array:
    """What is left of the last two columns, (D + 1, B, n), after Gram-Schmidt removes the others.

    A QR decomposition first shortens the columns to D + 1 numbers with the same inner products.
    """
    if columns.shape[2] > 4 * len(columns):
        columns = np.asarray(np.linalg.qr(columns.transpose(1, 2, 0), mode="r")).transpose(2, 0, 1).copy()
    floors = DEPENDENT**2 * np.einsum("jbn,jbn->jb", columns, columns)
    for j in range(len(columns) - 2):
        length = np.einsum("bn,bn->b", columns[j], columns[j])
        length[length <= floors[j] + 1e-280] = np.inf  # a dependent column removes nothing
        shares = np.einsum("jbn,bn->jb", columns[j + 1 :], columns[j]) / length
        columns[j + 1 :] -= shares[:, :, None] * columns[j]
    return columns[-2:]


@dataclass(frozen=True)
class LocalFit:
    """The polynomial fitted around one query.

    `weights`, (N,), are the training rows' weights. `degree` is the one used, which is lower than the one
    asked for if the rows with weight don't determine that. With no such row it is −1, and `prediction` NaN.
    """

    weights: Array
    prediction: float
    degree: int
    query: Array
    metric: Metric
    coefficients: Array

    def predict(self, X: object) -> Array:
        """The local polynomial at the rows of X. It is meant only for the query itself."""
        steps = self.metric.select(check_inputs(X, self.query.shape[1]) - self.query) * self.metric.factor
        return self.coefficients @ terms(steps.T, max(self.degree, 0))


def fit_around(query: Array, X: Array, y: Array, weights: Array, degree: int, metric: Metric) -> LocalFit:
    """The whole polynomial for one query, (1, d), from the weights of the training rows, (N,)."""
    near = weights > 0
    steps = (metric.select(X[near] - query) * metric.factor).T
    predicted, _, used = fit_at_queries(steps[:, None], y[None, near], weights[None, near], degree)
    coefficients = predicted
    if used[0] > 0:
        root = np.sqrt(weights[near])
        columns = (terms(steps, int(used[0]))[1:] * root).T
        lengths = np.linalg.norm(columns, axis=0) + 1e-140
        slopes = np.linalg.lstsq(columns / lengths, (y[near] - predicted) * root, rcond=DEPENDENT / 10)[0]
        coefficients = np.concatenate([predicted, slopes / lengths])
    return LocalFit(weights, float(predicted[0]), int(used[0]), query.copy(), metric, coefficients)
