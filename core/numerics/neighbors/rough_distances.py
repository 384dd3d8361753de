"""Quick distances between many pairs of points, and what they can rule out in spite of their errors.

Radii and distances are all raised to the metric's power, which saves the square roots.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.checks import Array, Indices
from core.jobs import Job, mapping
from core.linalg import order_of, times
from core.numerics.neighbors.candidates import Candidates, by_length, padded
from core.numerics.neighbors.duplicate_rows import gather
from core.numerics.neighbors.metric import Metric
from core.textbook.scaling import EPSILON

MOST_CANDIDATES = 2_000_000  # held at once
LOOSE = 1.3  # Beyond so many candidates for each neighbour wanted, weeding them out is quicker than ranking.
GROUPS = 4  # for each neighbour wanted, so that two of them seldom fall in one group


class TooManyCandidates(Exception):
    """Some queries have more candidates than should be held at once."""


class Pairs(NamedTuple):
    """Query asking[i] is roughly distances[i] from points[i]."""

    asking: Indices
    points: Indices
    distances: Array


def lift_points(placed: Array, metric: Metric) -> Array:
    """Points, (N, d), as the columns [x, ‖x‖², 1], (d + 2, N)."""
    columns = np.ones((placed.shape[1] + 2, len(placed)))
    columns[:-2], columns[-2] = placed.T, metric.raised(placed)
    return columns


@dataclass(frozen=True)
class Rough:
    """Q placed queries, ready to measure from.

    For all pairs at once, ‖x − q‖² = ‖x‖² − 2 q·x + ‖q‖² is one matrix product: that of the `lifted`
    queries [−2q, 1, ‖q‖²] with the lifted points. Manhattan distances use q and x as they are.
    """

    power: int
    lifted: Array  # (Q, d + 2)
    distortion: Array  # (Q,): the factor by which a query's own metric may differ from the points'

    @classmethod
    def of(cls, queries: Array, metric: Metric, distortion: Array) -> "Rough":
        lifted = np.ones((len(queries), queries.shape[1] + 2))
        lifted[:, :-2], lifted[:, -1] = -2 * queries if metric.power == 2 else queries, metric.raised(queries)
        return cls(metric.power, lifted, distortion)

    def distances(self, queries: Indices | slice, columns: Array) -> Array:
        """From some queries to lifted points, (B, n)."""
        lifted = self.lifted[queries] if isinstance(queries, slice) else gather(self.lifted, queries)
        if self.power == 2:
            return times(lifted, columns)
        total = np.zeros((len(lifted), columns.shape[1]))
        for j, column in enumerate(columns[:-2]):
            total += np.abs(column - lifted[:, j, None])
        return total

    def radius(self, kth: Array, queries: Indices | slice = slice(None)) -> Array:
        """If k points are roughly within `kth` of a query, each of its true k nearest is within this."""
        error = 16 * (self.lifted.shape[1] + 2) * EPSILON
        slack = error * self.lifted[queries, -1] + 1e-300
        return (np.maximum(kth, 0) + slack) * self.distortion[queries] * (1 + 1e-7 + 2 * error) + slack

    def listing(self, pairs: Pairs, k: int) -> Job[Candidates]:
        """Each query's points, less those that its k-th rules out. Pairs whose query is Q are dropped."""
        (asking, points, distances), count = pairs, len(self.lifted)
        counts = np.bincount(asking)[:count]
        by_query = order_of(asking, count)[: counts.sum()]
        if len(by_query) > LOOSE * k * count:
            distances, starts, kth = gather(distances, by_query), counts.cumsum() - counts, np.empty(count)

            def find_kth(which: Indices) -> None:
                entries, real = padded(starts[which], counts[which])
                kth[which] = _kth(np.where(real, gather(distances, entries), np.inf).view(np.int64), k)

            yield from mapping(by_length(counts, 200_000), find_kth)
            kept = np.flatnonzero(distances <= self.radius(kth).repeat(counts))
            by_query, counts = gather(by_query, kept), np.diff(kept.searchsorted(starts), append=len(kept))
        return Candidates(gather(points, by_query), counts.cumsum() - counts, counts)


def bound_on_kth(distances: Array, k: int) -> Array:
    """A value that at least k in each row, (B, n), don't exceed, and not many more.

    It is the k-th smallest of the least values of several groups, which is quicker than that of them all.
    """
    bits = distances.view(np.int64)  # These are in the same order, from 0 up, and quicker to compare.
    if (depth := bits.shape[1] // (GROUPS * k)) > 1 and bits.size > 8000:
        groups = bits.shape[1] // depth
        return _kth(bits[:, : depth * groups].reshape(len(bits), depth, groups).min(axis=1), k)
    return _kth(bits.copy(), k)


def _kth(bits: NDArray[np.int64], k: int) -> Array:
    """The k-th smallest distance in each row, given their bits, (B, n), which it reorders."""
    bits.partition(k - 1, axis=1)
    return bits[:, k - 1].view(np.float64)


def within(distances: Array, radius: Array) -> tuple[Indices, Indices, Array]:
    """The row, the column and the value of each of the distances, (B, n), that doesn't exceed its radius."""
    hit = (distances <= radius).ravel().nonzero()[0]
    row = hit // distances.shape[1]
    return row, hit - row * distances.shape[1], gather(distances.ravel(), hit)
