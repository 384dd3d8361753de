"""Finding candidates with several inputs: guess each query's radius from its own leaf of a kd-tree, then
open the leaves within that radius.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from core.checks import Array, Indices
from core.jobs import Job, lastly, mostly, silently
from core.numerics.neighbors.candidates import Candidates
from core.numerics.neighbors.duplicate_rows import gather
from core.numerics.neighbors.kdtree import Tree
from core.numerics.neighbors.metric import Metric
from core.numerics.neighbors.rough_distances import (
    MOST_CANDIDATES,
    Pairs,
    Rough,
    TooManyCandidates,
    bound_on_kth,
    lift_points,
    order_of,
    within,
)
from core.textbook.scaling import EPSILON

WORK = 1_500_000  # multiplications between two yields
RUN = 128  # So many queries' distances to a leaf stay in the processor's cache.


class TreeSearch:
    """The placed points, (N, d), in the order of their tree; and their folds, if queries will skip one.

    Leaves are numbered from left to right, and leaf l holds the points from bounds[l] to bounds[l + 1].
    """

    def __init__(self, tree: Tree, placed: Array, metric: Metric, folds: Indices | None) -> None:
        self.tree, self.metric = tree, metric
        self.folds = np.zeros(0, dtype=np.intp) if folds is None else folds[tree.order]
        self.columns = lift_points(placed.T.take(tree.order, axis=1, mode="clip").T, metric)
        self.bounds = np.append(tree.start[tree.leaves], len(placed))
        self.middles, self.halves = _boxes(self.columns[:-2], self.bounds[:-1])

    def homes(self, queries: Array) -> Indices:
        """The leaf that each placed query, (Q, d), falls in."""
        return self.bounds.searchsorted(self.tree.start)[self.tree.leaf_of(queries)]

    def homes_of_points(self) -> Indices:
        """The same for the points themselves, (N,)."""
        homes = np.empty_like(self.tree.order)
        homes[self.tree.order] = np.arange(len(self.bounds) - 1).repeat(np.diff(self.bounds))
        return homes

    def narrowing(
        self, queries: Array, homes: Indices, k: int, distortion: Array, folds: Indices | None
    ) -> Job[Candidates]:
        """The candidates of placed queries, (Q, d), which are sorted by their leaves `homes`.

        A query whose own metric differs from the tree's widens its radius by its factor in `distortion`.
        With `folds`, (Q,), each query skips the points of its own.
        """
        rough = Rough.of(queries, self.metric, distortion)
        radius = rough.radius((yield from silently(self._guessing(rough, homes, k, folds))))
        asking, leaves = yield from silently(self._leaves_within(queries, radius))
        pairs = yield from mostly(self._opening(rough, radius, asking, leaves))
        if folds is not None:
            skipped = gather(folds, pairs.asking) == gather(self.folds, pairs.points)
            pairs = pairs._replace(asking=np.where(skipped, len(queries), pairs.asking))
        candidates = yield from lastly(rough.listing(pairs, k))
        return replace(candidates, points=gather(self.tree.order, candidates.points))

    def _guessing(self, rough: Rough, homes: Indices, k: int, folds: Indices | None) -> Job[Array]:
        """A distance that k of the points in and around each query's leaf are within, (Q,)."""
        total, inputs = len(self.tree.order), len(self.columns) - 2
        kth, work = np.empty(len(homes)), 0
        for first, last, start, stop in self._runs(homes):
            width = min(total, max(stop - start, k * min(inputs + 1, 20)))
            start = min(max(0, (start + stop - width) // 2), total - width)
            around, step = slice(start, start + width), 1 + WORK // (width * (inputs + 30))
            for at in range(first, last, step):
                some = slice(at, min(at + step, last))
                distances = rough.distances(some, self.columns[:, around])
                if folds is not None:
                    distances[folds[some, None] == self.folds[around]] = np.inf
                kth[some] = bound_on_kth(distances, k)
                if (work := work + distances.size * (inputs + 30)) > WORK:
                    work = 0
                    yield at / len(homes)
        return kth

    def _leaves_within(self, queries: Array, radius: Array) -> Job[tuple[Indices, Indices]]:
        """Every (query, leaf) pair in which the leaf's box reaches into the query's radius, by leaf.

        A run of queries lie close together, so the box around them rules out most leaves at once.
        """
        columns, firsts = np.ascontiguousarray(queries.T), np.arange(0, len(queries), RUN)
        middles, halves = _boxes(columns, firsts)
        askers, leaves = [], []
        for i, first in enumerate(firsts.tolist()):
            run = slice(first, first + RUN)
            gaps = self._gaps(self.middles - middles[:, i, None], self.halves + halves[:, i, None])
            near = np.flatnonzero(gaps <= radius[run].max())
            gaps = self._gaps(self.middles[:, near, None] - columns[:, None, run], self.halves[:, near, None])
            leaf, query = (gaps <= radius[run]).nonzero()
            askers.append(query + first)
            leaves.append(gather(near, leaf))
            yield first / len(queries)
        asking, opened = np.concatenate(askers), np.concatenate(leaves)
        by_leaf = order_of(opened, len(self.bounds))
        return gather(asking, by_leaf), gather(opened, by_leaf)

    def _gaps(self, steps: Array, halves: Array) -> Array:
        """The raised distances to boxes, from the steps to their middles, (d, ...), which it overwrites."""
        beyond = np.abs(steps, out=steps)
        beyond -= halves
        beyond += np.abs(beyond)  # 2 max(beyond, 0), which the page is slow to find directly
        return self.metric.raised(beyond.T).T / 2**self.metric.power

    def _opening(self, rough: Rough, limit: Array, asking: Indices, leaves: Indices) -> Job[Pairs]:
        """Every point of those leaves that is within its query's limit."""
        pairs, points, values = [], [], []
        limits = limit[asking, None]
        work = kept = 0
        for first, last, start, stop in self._runs(leaves):
            distances = rough.distances(asking[first:last], self.columns[:, start:stop])
            row, column, found = within(distances, limits[first:last])
            pairs.append(row + first)
            points.append(column + start)
            values.append(found)
            if (kept := kept + len(row)) > MOST_CANDIDATES and len(limit) > 1:
                raise TooManyCandidates
            if (work := work + distances.size * (len(self.columns) + 4)) > WORK:
                work = 0
                yield last / len(leaves)
        return Pairs(gather(asking, np.concatenate(pairs)), np.concatenate(points), np.concatenate(values))

    def _runs(self, leaves: Indices) -> Iterator[tuple[int, int, int, int]]:
        """Where each run of up to RUN equal leaves starts and stops, and where that leaf's points do."""
        changes = (np.flatnonzero(leaves[1:] != leaves[:-1]) + 1).tolist()
        for first, last in pairwise([0, *changes, len(leaves)]):
            leaf = leaves.item(first)
            for at in range(first, last, RUN):
                yield at, min(at + RUN, last), self.bounds.item(leaf), self.bounds.item(leaf + 1)


def _boxes(columns: Array, starts: Indices) -> tuple[Array, Array]:
    """The middles and half-widths, (d, B), of boxes around the runs of points, (d, n), from these starts."""
    low, high = (how.reduceat(columns, starts, axis=1) for how in (np.minimum, np.maximum))
    return (low + high) / 2, (high - low) / 2 + 4 * EPSILON * (np.abs(low) + np.abs(high))
