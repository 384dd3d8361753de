"""Winning back the digits that rounding takes from least-squares weights.

At the optimum Hᵀ(y − Hw) = 0. Computing that with twice the usual digits shows what is left of it, and

    w ← w + (HᵀH)⁻¹ Hᵀ(y − Hw)

removes it. Turning mapped polynomials into raw powers cancels digits too, so that is done without rounding.
"""

import math
from functools import reduce
from operator import add

import numpy as np

from core.checks import Array
from core.jobs import Job, mapping, part
from core.linalg import WELL_CONDITIONED, chunks, lengths
from core.numerics.linear.exact.compensated import Pair
from core.numerics.linear.exact.mixing import UNROUNDED, decimals
from core.numerics.linear.polynomial_basis import Basis
from core.numerics.linear.summary import Summary
from core.numerics.linear.triangular import Triangular
from core.textbook.scaling import EPSILON

TOLERANCE = 1e-13  # of a weight's size


def needs_refining(
    summary: Summary, basis: Basis, system: Triangular, constant: bool, weights: Array, reported: Array
) -> bool:
    """Whether rounding may have reached the 13th digit of the `reported` intercept or weights. Costs O(D²).

    Refining costs as much as several fits. So beyond 1,000 rows, an error under a millionth of the weight's
    own standard error is also let be.
    """
    mean, inverse, rows = summary.mean[0], system.inverse[0], summary.rows[0]
    length = summary.length[0] if constant else lengths(summary.uncentered[0])
    if not (max(length.tolist()) < 1e100 and min(filter(None, length.tolist()), default=1) > 1e-100):
        return False  # The extra digits would overflow or vanish.
    sizes, offsets, unexplained = np.abs(weights), np.abs(mean[:-1]), float(system.unexplained[0])
    sensitivity = lengths(inverse.T)
    condition = math.hypot(*(sensitivity * length[:-1]).tolist())
    # A triangle from AᵀA loses the condition number twice over. Past this limit it came from QR.
    again = condition if condition**2 < WELL_CONDITIONED else 10.0
    error = EPSILON * (float(sizes @ length[:-1] + length[-1]) * (1 + again) + condition * unexplained)
    if rows > 1000:
        error -= 1e-6 * unexplained / math.sqrt(rows)
    of_intercept = error * (offsets @ sensitivity + rows**-0.5) + EPSILON * (abs(mean[-1]) + offsets @ sizes)
    bound = np.concatenate([[of_intercept], error * sensitivity])
    bound = basis.to_powers(bound, absolute=True)
    unsure = constant and bound[0] > TOLERANCE * abs(reported[0])
    if unsure or np.count_nonzero(bound[1:].take(basis.listed) > TOLERANCE * np.abs(reported[1:])):
        return bool(np.abs(mean).max() < 1e100)
    return False


def refining(
    X: Array, y: Array, summary: Summary, basis: Basis, system: Triangular, constant: bool, start: Array
) -> Job[tuple[float, Array, Array]]:
    """The refined prediction at the mean and weights, and the same fit in raw powers. Costs O(ND)."""
    inverse = system.inverse[0]
    mean = summary.mean[0, :-1] * constant
    offset, weights = Pair(summary.mean[0, -1] if constant else 0.0), Pair(start, 0 * mean)
    step = 50_000 // (len(mean) + 1) + 1
    passes = 2 if summary.inverse is None or not constant else 1  # A well-conditioned pass gains ten digits.

    def sums(rows: slice) -> tuple[Pair, Pair]:
        """Hᵀr and Σr over a piece of the rows, for the residuals r."""
        H = _features(basis, X[rows]) - mean
        r = Pair(y[rows]) - offset - (H * weights).sum(axis=1)
        return (H * Pair(r.high[:, None], r.low[:, None])).sum(axis=0), r.sum(axis=0)

    for done in range(passes):
        pieces = yield from part(mapping(chunks(0, len(y), step), sums), done, passes)
        gradient, total = (reduce(add, each) for each in zip(*pieces, strict=True))
        weights += inverse @ (gradient.high @ inverse)
        if constant:
            offset += total.high / len(y)
    intercept = offset - (weights * mean).sum(axis=0)
    highs, lows = np.append(intercept.high, weights.high), np.append(intercept.low, weights.low)
    if basis.mapped:
        exact = np.array(list(map(UNROUNDED.add, decimals(highs), decimals(lows))))
        highs = basis.convert_exactly(exact, np.zeros(X.shape[1]), np.ones(X.shape[1]))
    at_mean = offset.high if constant else summary.mean[0, :-1] @ weights.high
    return float(at_mean), weights.high, highs


def _features(basis: Basis, X: Array) -> Pair:
    if not basis.mapped or basis.mixing is not None:
        return Pair(basis.expand(X))
    high, low = np.empty((2, len(basis.terms[0]), len(X)))
    for inputs, columns in basis.groups:
        for where, values in zip(columns, basis.features(inputs, Pair(X.T[inputs])), strict=False):
            high[where], low[where] = values.high, values.low
    return Pair(high.T, low.T)
