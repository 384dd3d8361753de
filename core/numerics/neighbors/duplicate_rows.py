"""Rows with the same inputs, merged into one point.

9,824 houses have three bedrooms. As one point with a count and a sum, they cost as much as one house.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.checks import Array, Indices


@dataclass(frozen=True)
class Distinct:
    """Point p stands for the counts[p] rows from rows[first[p]] on."""

    points: Array
    rows: Indices
    first: Indices
    counts: Indices

    def sums(self, values: Array) -> Array:
        """Add up values, (N, ...), over each point's rows."""
        ordered = gather(values, self.rows)
        return ordered if len(self.points) == len(self.rows) else np.add.reduceat(ordered, self.first)

    @cached_property
    def rows_in_order(self) -> Indices:
        """`rows`, with each point's rows in increasing order."""
        return np.argsort(self.point_of_row(), kind="stable")

    def point_of_row(self) -> Indices:
        """The point that each row belongs to, (N,)."""
        point = np.empty(len(self.rows), dtype=np.intp)
        point[self.rows] = np.repeat(np.arange(len(self.points)), self.counts)
        return point

    def split(self, groups: Indices) -> "Distinct":
        """The same rows, with a copy of each point for each of the groups, (N,), that its rows are in."""
        keys = (self.point_of_row() * (groups.max() + 1.0) + groups)[:, None]
        parts = distinct(keys, keys)
        return replace(parts, points=self.points[self.point_of_row()[parts.rows[parts.first]]])


def distinct(X: Array, placed: Array) -> Distinct:
    """Merge the equal rows of X, (N, d); `placed` is X on a common scale. One input comes out sorted.

    Sorting by one irrational mix of the inputs brings equal rows together, in O(Nd + N log N).
    """
    mix = X[:, 0] if X.shape[1] == 1 else np.einsum("nj,j->n", placed, np.cos(np.arange(X.shape[1])))
    rows = mix.argsort()
    mix = mix[rows]
    new = np.concatenate([[True], mix[1:] != mix[:-1], [True]])
    if X.shape[1] > 1 and len(unsure := (~new).nonzero()[0]):
        new[unsure] = (X.take(rows[unsure], axis=0) != X.take(rows[unsure - 1], axis=0)).any(axis=1)
    bounds = new.nonzero()[0]
    return Distinct(gather(X, rows[bounds[:-1]]), rows, bounds[:-1], bounds[1:] - bounds[:-1])


def gather(values: NDArray[Any], indices: Indices) -> NDArray[Any]:
    """values[indices], for indices known to be in range. Not checking them halves the page's time."""
    return values.take(indices, axis=0, mode="clip")


def ranges(starts: Indices, lengths: Indices) -> Indices:
    """Runs of consecutive numbers, end to end: starts [5, 2] and lengths [2, 3] give [5, 6, 2, 3, 4]."""
    shifts = (starts - lengths.cumsum() + lengths).repeat(lengths)
    return shifts + np.arange(len(shifts))
