"""The RSS of every subset of the features, from one summary of the rows."""

from collections.abc import Iterator

import numpy as np

from core.checks import Array, Indices
from core.jobs import Job, mapping
from core.linalg import triangle_of
from core.numerics.linear.subset_search import unit_columns
from core.numerics.linear.summary import Summary


def enumerating(summary: Summary) -> Job[Array]:
    """The RSS of all 2^D subsets of one summary, as shares of Σ(y − ȳ)². Bit j of the index is feature j.

    Keep a stack of triangles, and double it for each feature. Using the first feature just strikes out a
    triangle's first row and column. Skipping it strikes out the column, and rotations restore the shape.
    The triangles shrink as the stack grows, so a subset costs O(1) instead of a fit.
    """
    Z, _, floor = unit_columns(summary)
    D = Z.shape[1] - 1
    R = np.zeros((D + 1, D + 1, 1))
    R[: Z.shape[2], :, 0] = triangle_of(Z[0].T)
    early = max(D - 16, 0)
    for j in range(early):
        R = _doubled(R, floor[0, j])

    def shares(s: int) -> Array:
        stack = R[:, :, s : s + 1]
        for j in range(early, D):
            stack = _doubled(stack, floor[0, j])
        return stack[0, 0] ** 2

    return np.array((yield from mapping(range(2**early), shares))).T.ravel()


def _doubled(R: Array, floor: float) -> Array:
    """Triangles (m + 1, m + 1, S) become (m, m, 2S): without their first feature, then with it."""
    m, S = len(R) - 1, R.shape[2]
    doubled = np.zeros((m, m, 2 * S))
    doubled[:, :, S:] = R[1:, 1:]
    if 8 * m > S:  # For so few, one call to QR is quicker than the calls for m rotations.
        doubled[:, :, :S] = triangle_of(R[:, 1:].transpose(2, 0, 1)).transpose(1, 2, 0)
    else:
        for i, row in enumerate(_rotated(R[1:, 1:], R[0, 1:])):
            doubled[i, i:, :S] = row
    if len(dependent := (np.abs(R[0, 0]) <= floor).nonzero()[0]):
        doubled[:, :, S + dependent] = doubled[:, :, dependent]
    return doubled


def _rotated(R: Array, spare: Array) -> Iterator[Array]:
    """The rows of each triangle, (m, m, S), once one more row, (m, S), is folded into them by rotations."""
    for i in range(len(R)):
        row = R[i, i:]
        a, b = row[0], spare[0]
        a = a + (np.abs(a) + np.abs(b) < 1e-150)  # With nothing to rotate, cos = 1.
        radius = np.sqrt(a * a + b * b)
        cos, sin = a / radius, b / radius
        yield cos * row + sin * spare
        spare = cos * spare[1:] - sin * row[1:]


def subset_sizes(D: int) -> Indices:
    """How many features each of the 2^D subsets has."""
    return np.bitwise_count(np.arange(2**D, dtype=np.uint32)).astype(np.intp)


def best_of_each_size(shares: Array, sizes: Indices) -> Indices:
    """The index of the subset with the least RSS for each size, (D + 1,). Of ties, the first."""
    least = np.full(sizes[-1] + 1, np.inf)
    np.minimum.at(least, sizes, shares)
    close = np.flatnonzero(shares <= (least * (1 + 1e-10) + 1e-24)[sizes])
    return close[np.unique(sizes[close], return_index=True)[1]]
