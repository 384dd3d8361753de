"""Finding candidates with several inputs: guess each query's radius from its own leaf of a kd-tree, then
open the leaves within that radius.
"""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from typing import TypeVar

import numpy as np

from core.checks import Array, Indices
from core.jobs import Job, lastly, listing, mapping, mostly, silently
from core.linalg import chunks
from core.numerics.neighbors.candidates import Candidates
from core.numerics.neighbors.duplicate_rows import Distinct, gather
from core.numerics.neighbors.kdtree import Tree
from core.numerics.neighbors.metric import Metric
from core.numerics.neighbors.rough_distances import (
    MOST_CANDIDATES,
    Pairs,
    Rough,
    TooManyCandidates,
    bound_on_kth,
    lift_points,
    within,
)
from core.textbook.scaling import EPSILON

WORK = 1_500_000  # multiplications between two yields
GROUP = 64  # queries that share a box
CELLS = 60_000  # So many distances stay in the processor's cache.
T = TypeVar("T")


class TreeSearch:
    """The placed points, (N, d), in the order of their tree; and their folds, if queries will skip one.

    Leaves are numbered from left to right, and leaf l holds the points from bounds[l] to bounds[l + 1].
    """

    def __init__(self, tree: Tree, placed: Array, metric: Metric, folds: Indices | None) -> None:
        self.tree, self.metric = tree, metric
        self.folds = (
            np.zeros(0, dtype=np.intp)
            if folds is None
            else folds.astype(np.min_scalar_type(folds.max()))[tree.order]
        )
        self.columns = lift_points(placed.T.take(tree.order, axis=1, mode="clip").T, metric)
        self.bounds = np.append(tree.start[tree.leaves], len(placed))
        self.middles, self.halves = _boxes(self.columns[:-2], self.bounds[:-1])

    def homes(self, queries: Array) -> Indices:
        """The leaf that each placed query, (Q, d), falls in."""
        return self.bounds.searchsorted(self.tree.start)[self.tree.leaf_of(queries)]

    def homes_of_rows(self, data: Distinct) -> Indices:
        """The same for the rows that the points stand for."""
        homes = np.empty_like(self.tree.order)
        homes[self.tree.order] = np.arange(len(self.bounds) - 1).repeat(np.diff(self.bounds))
        return homes[data.point_of_row()]

    def narrowing(
        self, queries: Array, homes: Indices, k: int, distortion: Array, folds: Indices | None
    ) -> Job[Candidates]:
        """The candidates of placed queries, (Q, d), which are sorted by their leaves `homes`.

        A query whose own metric differs from the tree's widens its radius by its factor in `distortion`.
        With `folds`, (Q,), each query skips the points of its own.
        """
        folds = None if folds is None else folds.astype(self.folds.dtype)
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
        total = len(self.tree.order)
        least = min(total, k * min(len(self.columns) - 1, 20))

        def guess(some: slice, start: int, stop: int) -> Array:
            width = max(stop - start, least)
            start = min(max(0, (start + stop - width) // 2), total - width)
            distances = rough.distances(some, self.columns[:, start : start + width])
            if folds is not None:
                np.putmask(distances, folds[some, None] == self.folds[start : start + width], np.inf)
            return bound_on_kth(distances, k).copy()  # A view would keep all the distances in memory.

        return np.concatenate((yield from self._by_leaf(homes, least, guess)))

    def _leaves_within(self, queries: Array, radius: Array) -> Job[tuple[Indices, Indices]]:
        """Every (query, leaf) pair in which the leaf's box reaches into the query's radius, by leaf.

        A group of queries lie close together, so the box around them rules out most leaves at once.
        """
        members = np.arange(-(-len(queries) // GROUP) * GROUP).reshape(-1, GROUP)
        grouped = queries.T.take(members, axis=1, mode="clip")
        limits = np.where(members < len(queries), gather(radius, members), -1.0)
        middles, halves = _boxes(grouped.reshape(len(grouped), -1), members[:, 0])
        steps = self.middles[:, :, None] - middles[:, None]
        leaves, groups, _ = within(
            self._gaps(steps, self.halves[:, :, None] + halves[:, None]), limits.max(axis=1)
        )

        def reaching(some: slice) -> tuple[Indices, Indices]:
            leaf, group = leaves[some], groups[some]
            steps = grouped.take(group, axis=1) - self.middles[:, leaf, None]
            pair, member, _ = within(self._gaps(steps, self.halves[:, leaf, None]), limits[group])
            return gather(group, pair) * GROUP + member, gather(leaf, pair)

        found = yield from mapping(chunks(0, len(leaves), 1 + CELLS // grouped[:, 0].size), reaching)
        asking, opened = map(np.concatenate, zip(*found, strict=True))
        return asking, opened

    def _gaps(self, steps: Array, halves: Array) -> Array:
        """The raised distances to boxes, from the steps to their middles, (d, ...), which it overwrites."""
        beyond = np.abs(steps, out=steps)
        beyond -= halves
        return self.metric.raised(beyond.clip(0.0, np.inf, out=beyond).T).T

    def _opening(self, rough: Rough, limit: Array, asking: Indices, leaves: Indices) -> Job[Pairs]:
        """Every point of those leaves that is within its query's limit."""
        limits, kept = limit[asking, None], 0

        def open_leaf(some: slice, start: int, stop: int) -> tuple[Indices, Indices, Array]:
            nonlocal kept
            distances = rough.distances(asking[some], self.columns[:, start:stop])
            row, column, found = within(distances, limits[some])
            if (kept := kept + len(row)) > MOST_CANDIDATES and len(limit) > 1:
                raise TooManyCandidates
            return gather(asking[some], row), column + start, found

        pairs = yield from self._by_leaf(leaves, 1, open_leaf)
        return Pairs(*map(np.concatenate, zip(*pairs, strict=True)))

    def _by_leaf(self, leaves: Indices, least: int, work: Callable[[slice, int, int], T]) -> Job[list[T]]:
        """work(run, start, stop) for each run of equal `leaves`, whose points are those from start to stop.

        Runs are cut short so that their distances, to at `least` so many points, stay in the cache.
        """
        width = max(least, len(self.tree.order) // len(self.bounds), 1)
        edges = [0, *(np.flatnonzero(leaves[1:] != leaves[:-1]) + 1).tolist(), len(leaves)]
        runs = [run for first, last in pairwise(edges) for run in chunks(first, last, 1 + CELLS // width)]
        firsts = leaves[[run.start for run in runs]]
        results = map(work, runs, self.bounds[firsts].tolist(), self.bounds[firsts + 1].tolist())
        pause = 1 + WORK * len(runs) // (len(leaves) * width * (len(self.columns) + 10))
        return listing(results, len(runs) / 4, pause)


def _boxes(columns: Array, starts: Indices) -> tuple[Array, Array]:
    """The middles and half-widths, (d, B), of boxes around the runs of points, (d, n), from these starts."""
    low, high = (how.reduceat(columns, starts, axis=1) for how in (np.minimum, np.maximum))
    return (low + high) / 2, (high - low) / 2 + 4 * EPSILON * (np.abs(low) + np.abs(high))
