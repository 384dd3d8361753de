"""The distance from a query q to a training point x, with a weight a_j and a scaling s_j for each input.

euclidean   √ Σ a_j ((x_j − q_j) / s_j)²
manhattan     Σ a_j |x_j − q_j| / s_j
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.checks import Array, Indices, Mask, as_numbers, check_choice, check_finite, counted
from core.errors import InputError
from core.numerics.neighbors.duplicate_rows import Distinct, distinct, gather
from core.textbook.scaling import EPSILON, learn_scaling, spread_of

POWERS = {"euclidean": 2, "manhattan": 1}
FEW = 4  # NumPy is slow along a short last axis, so up to this many inputs are stored column by column.


@dataclass(frozen=True)
class Metric:
    """distance = unit × ‖(x − q) × factor‖, in the 2-norm or the 1-norm as `power` says.

    `unit` is chosen so that no training point is much more than 1 from `center` in any input, which keeps
    squares from overflowing or vanishing. Inputs that don't count (a constant, or a_j = 0) are not `used`.
    """

    used: Mask
    center: Array
    factor: Array
    unit: float
    power: int

    def select(self, X: Array) -> Array:
        """A copy of the columns of X that count."""
        return X.copy() if len(self.factor) == len(self.used) else X.compress(self.used, axis=1)

    def place(self, points: Array) -> Array:
        """Selected rows as coordinates in which the distance is the plain norm, give or take rounding."""
        with np.errstate(over="ignore", invalid="ignore"):
            placed = np.subtract(points, self.center, order="F" if len(self.center) <= FEW else "C")
            placed *= self.factor
        if not -1e60 < placed.min() <= placed.max() < 1e60:
            raise InputError("A row is too far from the training rows to measure. Check its units.")
        return placed

    def merge(self, X: Array) -> Distinct:
        """The rows of X as points, merged where they are equal in the columns that count."""
        inputs = self.select(X)
        return distinct(inputs, self.place(inputs))

    def raised(self, steps: Array) -> Array:
        """Σ_j |step_j|^power, along the last axis."""
        if self.power == 2:
            return np.einsum("...j,...j->...", steps, steps)
        return np.einsum("...j->...", np.abs(steps))

    def norm(self, steps: Array) -> Array:
        """(Σ_j |step_j|^power)^(1/power), along the last axis."""
        return np.sqrt(self.raised(steps)) if self.power == 2 else self.raised(steps)

    def between(self, queries: Array, points: Array, which: Indices, factors: Array) -> Array:
        """The norms of the steps from queries, (B, d), to points[which], (B, W), scaled by `factors`.

        Subtracting before scaling keeps the digits of small steps far from the origin.
        """
        steps = gather(points, which)
        if queries.shape[1] <= FEW:
            steps = steps.transpose(2, 0, 1).copy().transpose(1, 2, 0)
        steps -= queries[:, None]
        steps *= factors[..., None, :]
        return self.norm(steps)

    def level_ties(self, queries: Array, distances: Array) -> Array:
        """The sorted distances, (B, W), with each that is within rounding of the one before it made equal."""
        before, after = distances[:, :-1], distances[:, 1:]
        if not ((after != before) & (after < before * (1 + 2e-9))).any():
            return distances
        after = np.where(after <= before + self.rounding(queries, before), 0.0, after)
        return np.maximum.accumulate(np.hstack([distances[:, :1], after]), axis=1)

    def rounding(self, queries: Array, distances: Array) -> Array:
        """How far apart two distances, (Q, W), from the same query, (Q, d), can be and yet be equal.

        Arithmetic disturbs the last digits of a distance. So does storing decimals in binary: 47.5112 is a
        little nearer to 47.5111 than to 47.5113. Distances that differ in the ninth digit are never equal.
        """
        stored = np.where(queries == np.rint(queries), 0.0, queries * self.factor)
        storage_error = 4 * EPSILON * self.unit * self.norm(stored)[:, None]
        return 1e-13 * distances + np.where(storage_error < 1e-9 * distances, storage_error, 1e-9 * distances)


def learn_metric(X: Array, scale: str, distance: str = "euclidean", feature_weights: Any = None) -> Metric:
    """The metric for the training rows X, (N, d). Costs O(Nd)."""
    power = POWERS[check_choice(distance, "distance", POWERS)]
    weights = _check_weights(feature_weights, X.shape[1])
    columns = np.asfortranarray(X)
    factor = weights ** (1 / power)
    if scale != "none":
        factor /= learn_scaling(columns, scale).spread
    used = factor > 0
    used[0] |= not used.any()  # then every distance is 0
    reach = float(((columns.max(axis=0) - columns.min(axis=0)) * factor).max())
    unit = float(np.ldexp(1.0, math.frexp(reach)[1]))  # dividing by a power of 2 is exact
    sample = X[:: 1 + len(X) // 32, used]
    median = np.partition(sample, len(sample) // 2, axis=0)[len(sample) // 2]
    return Metric(used, median, factor[used] / unit, unit, power)


def scale_ratios_without_each_row(X: Array, scale: str) -> Array:
    """By how much each input's 1/s_j grows when the scaling is learned without row i, (N, d). Costs O(Nd).

    Leaving out x_i changes the mean by (mean − x_i)/(N − 1), and takes (x_i − mean)² N/(N − 1) from the sum
    of squared deviations. Where that is most of the sum the subtraction would lose digits, so those few
    rows are done from the definition.
    """
    rows = len(X)
    centered = learn_scaling(X, "centered-norm")
    mean, length = centered.center, np.where(np.isinf(centered.spread), 0.0, centered.spread)
    left = 1 - centered.apply(X) ** 2 * (rows / (rows - 1))
    spreads = spread_of(scale, rows - 1, mean + (mean - X) / (rows - 1), length * np.sqrt(np.abs(left)))
    for row, column in np.argwhere(left < 0.25):
        spreads[row, column] = learn_scaling(np.delete(X[:, column], row)[:, None], scale).spread[0]
    whole = spread_of(scale, rows, mean, length)
    return np.where(np.isinf(whole), 0.0, whole) / spreads


def _check_weights(feature_weights: Any, inputs: int) -> Array:
    if feature_weights is None:
        return np.ones(inputs)
    weights = check_finite(np.atleast_1d(as_numbers(feature_weights, "feature_weights")), "feature_weights")
    if weights.shape != (inputs,):
        raise InputError(
            f"feature_weights has {counted(weights.size, 'value')} for {counted(inputs, 'input')}. "
            "Give a list with one weight per input."
        )
    if weights.min() < 0 or weights.max() == 0:
        raise InputError("feature_weights can't be negative, and at least one must be above 0.")
    return weights
