"""The numbers that describe one column, and how closely two go together."""

import numpy as np

from core.checks import Array


def standard_deviation(x: Array) -> float:
    """s = √(Σ(x − x̄)² / (N − 1))"""
    return float(np.sqrt(np.sum((x - x.mean()) ** 2) / (len(x) - 1)))


def sample_quantile(x: Array, q: float) -> float:
    """The value q of the way through the sorted values. The quartiles are at 0.25, 0.5 and 0.75."""
    place = q * (len(x) - 1)
    return float(np.interp(place, np.arange(len(x)), np.sort(x)))


def binned_means(x: Array, y: Array, bins: int) -> tuple[Array, Array]:
    """The means of x and of y in bins of about equal count along x. Rows with the same x share a bin."""
    edges = np.sort(x)[np.arange(1, bins) * len(x) // bins]
    bin_of = np.searchsorted(edges, x, side="right")
    counts = np.bincount(bin_of)
    filled = counts > 0
    return np.bincount(bin_of, x)[filled] / counts[filled], np.bincount(bin_of, y)[filled] / counts[filled]


def correlation(x: Array, y: Array) -> float:
    """Pearson's r = Σ(x − x̄)(y − ȳ) / √(Σ(x − x̄)² Σ(y − ȳ)²)"""
    dx, dy = x - x.mean(), y - y.mean()
    return float(np.sum(dx * dy) / np.sqrt(np.sum(dx**2) * np.sum(dy**2)))


def ranks(x: Array) -> Array:
    """1 for the lowest value, up to N. Equal values share the mean of their places.

    Spearman's ρ is the correlation of the ranks.
    """
    return np.array([np.sum(x < value) + (np.sum(x == value) + 1) / 2 for value in x])
