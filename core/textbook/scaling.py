"""Putting columns on one scale, so that a penalty or a distance doesn't depend on their units.

"none"            x
"standard"        (x − mean) / standard deviation      (dividing by N, not N − 1)
"norm"            x / ‖x‖
"centered-norm"   (x − mean) / ‖x − mean‖
"""

from dataclasses import dataclass

import numpy as np

from core.checks import Array, Mask
from core.errors import InputError

SCALES = ("none", "standard", "norm", "centered-norm")
EPSILON = float(np.finfo(np.float64).eps)


def standardize(X: Array, training: Array) -> Array:
    """(x − mean) / standard deviation for each column of X, with both learned from the training rows only.

    Without this, the units would decide which feature a penalty holds back most, or a distance minds most.
    """
    return (X - training.mean(axis=0)) / training.std(axis=0)


def normalize(X: Array, training: Array) -> Array:
    """x / ‖x‖ for each column of X, with the length ‖x‖ = √Σx² learned from the training rows only."""
    return X / np.sqrt(np.sum(training**2, axis=0))


@dataclass(frozen=True)
class Scaling:
    """A scaling learned from training rows: column j becomes (x − center[j]) / spread[j].

    A column with nothing to divide by (a constant, or all zeros under "norm") has an infinite spread,
    so it becomes exactly 0 in every row, new rows included.
    """

    center: Array
    spread: Array

    def apply(self, X: Array) -> Array:
        """Scale the rows of X, (N, D)."""
        return (X - self.center) / self.spread


def learn_scaling(X: Array, scale: str) -> Scaling:
    """Learn one of the four scalings from the training rows X, (N, D). Costs O(ND)."""
    low, high = X.min(axis=0), X.max(axis=0)
    constant = is_constant(low, high)
    mean = np.where(constant, low, X.mean(axis=0))
    # Measuring in units of each column's range keeps the squares from overflowing or vanishing.
    unit = np.where(constant, np.inf, high - low)
    deviations = (X - mean) / unit
    length = np.sqrt(np.einsum("nj,nj->j", deviations, deviations)) * np.where(constant, 0.0, unit)
    center = mean if scale in ("standard", "centered-norm") else np.zeros_like(mean)
    return Scaling(center, spread_of(scale, len(X), mean, length))


def spread_of(scale: str, rows: float | Array, mean: Array, length: Array) -> Array:
    """What a scaling divides by, given each column's mean and its centred length ‖x − mean‖.

    The uncentred norm follows from the identity ‖x‖² = ‖x − mean‖² + N mean².
    """
    check_scale(scale)
    if scale == "none":
        return np.ones_like(length)
    if scale == "standard":
        length = length / np.sqrt(rows)
    elif scale == "norm":
        length = np.hypot(length, np.sqrt(rows) * mean)
    return np.where(length > 0, length, np.inf)


def is_constant(low: Array, high: Array) -> Mask:
    """Whether columns with these smallest and largest values hold one value, up to rounding.

    The test is relative, so 0.1 repeated is constant and a column that varies around 1e-12 is not.
    """
    return high - low <= 2 * EPSILON * np.maximum(np.abs(low), np.abs(high))


def check_scale(scale: object) -> None:
    """Refuse anything but the four scalings."""
    if not isinstance(scale, str) or scale not in SCALES:
        raise InputError(f"There is no scaling called {scale!r}. Choose from: {', '.join(SCALES)}.")
