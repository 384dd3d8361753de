"""Narrowing N points down to the few that might be among a query's k nearest.

Everything here is quick and slightly rough, and errs on the side of keeping a point. The exact distances of
the points that are kept decide the matter (see core.numerics.neighbors.search).
"""

from dataclasses import dataclass
from itertools import pairwise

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


def by_length(counts: Indices, cells: int) -> list[Indices]:
    """Group the lists that aren't empty, like lengths together, to fill rectangles of about `cells`."""
    order = counts.nonzero()[0]
    order = order[counts[order].argsort()]
    lengths, cuts = counts[order], [0]
    while (at := cuts[-1]) < len(order):
        shortest = int(lengths[at])
        longest = max(shortest + shortest // 2, 4096 // (len(order) - at))
        end = int(lengths.searchsorted(longest, side="right"))
        cuts.append(min(end, at + 1 + cells // int(lengths[end - 1])))
    return [order[start:stop] for start, stop in pairwise(cuts)]


def padded(starts: Indices, counts: Indices) -> tuple[Indices, Mask]:
    """Runs of consecutive numbers as a rectangle, (B, W); and which entries are real, not padding."""
    columns = np.arange(counts.max())
    real = columns < counts[:, None]
    return starts[:, None] + columns * real, real
