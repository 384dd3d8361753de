"""Narrowing N points down to the few that might be among a query's k nearest.

Everything here is quick and slightly rough, and errs on the side of keeping a point. The exact distances of
the points that are kept decide the matter (see core.numerics.neighbors.search).
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from core.checks import Array, Indices, Mask
from core.textbook.scaling import EPSILON


@dataclass(frozen=True)
class Candidates:
    """Query i's candidates are the counts[i] entries of `points` from starts[i] on."""

    points: Indices
    starts: Indices
    counts: Indices


def radius_on_a_line(points: Array, queries: Array, k: int) -> Array:
    """The distance from each query, (Q,), to the k-th nearest of the sorted points, (P,). Costs O(Q log P).

    The k nearest are consecutive, and the run from point i beats the next while q ≤ (x_i + x_{i+k}) / 2.
    """
    first = np.searchsorted(points[:-k] / 2 + points[k:] / 2, queries)
    return np.maximum(np.abs(queries - points[first]), np.abs(points[first + k - 1] - queries))


def on_a_line(points: Array, queries: Array, k: int, all_tied: Mask) -> Candidates:
    """With one input, the candidates are the run of sorted points within that distance.

    A query whose own scaling ignores the input finds the points `all_tied`, and keeps them all.
    """
    radius = radius_on_a_line(points, queries, k) * (1 + 1e-7) + 2 * EPSILON * np.abs(queries)
    radius[all_tied] = np.inf
    starts = np.searchsorted(points, queries - radius)
    stops = np.searchsorted(points, queries + radius, side="right")
    return Candidates(np.arange(len(points)), starts, stops - starts)


def padded(starts: Indices, counts: Indices, cells: int) -> Iterator[tuple[Indices, Indices, Mask]]:
    """Lists of unequal length as rectangles of at most about `cells` entries, like lengths together.

    Gives which lists, (B,); their entries' positions, (B, W); and which of those are real, not padding.
    Empty lists are left out.
    """
    order = np.argsort(counts)
    lengths = counts[order]
    at = np.count_nonzero(lengths == 0)
    while at < len(order):
        shortest = int(lengths[at])
        longest = max(shortest + shortest // 2, 4096 // (len(order) - at))
        end = int(np.searchsorted(lengths, longest, side="right"))
        end = min(end, at + 1 + cells // int(lengths[end - 1]))
        which, columns = order[at:end], np.arange(lengths[end - 1])
        real = columns < counts[which, None]
        yield which, starts[which, None] + columns * real, real
        at = end
