"""Narrowing N points down to the few that might be among a query's k nearest.

Everything here is quick and slightly rough, and errs on the side of keeping a point. The exact distances of
the points that are kept decide the matter (see core.search).
"""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from core.checks import Array, Indices, Mask
from core.distance import Metric
from core.jobs import Job
from core.kdtree import Tree
from core.scaling import EPSILON

MOST_CANDIDATES = 2_000_000  # held at once, for all the queries of a block
WORK = 1_500_000  # multiplications between two yields
RUN = 128  # So many queries' distances to a leaf stay in the processor's cache.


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


def on_a_line(points: Array, queries: Array, k: int) -> Candidates:
    """With one input, the candidates are the run of sorted points within that distance."""
    radius = radius_on_a_line(points, queries, k) * (1 + 1e-7) + 2 * EPSILON * np.abs(queries)
    starts = np.searchsorted(points, queries - radius)
    stops = np.searchsorted(points, queries + radius, side="right")
    return Candidates(np.arange(len(points)), starts, stops - starts)


class TreeSearch:
    """With several inputs: guess each query's radius from its own leaf, then open the leaves within it.

    Radii and distances are all raised to the metric's power, which saves the square roots.
    """

    def __init__(self, tree: Tree, placed: Array, metric: Metric) -> None:
        self.tree, self.metric = tree, metric
        columns = placed.take(tree.order, axis=0).T
        self.columns = np.ones((len(columns) + 1, len(placed)))
        self.columns[:-1] = columns
        if metric.power == 2:
            self.columns[-1] = metric.raised(columns.T)
        # A node's cell is its parent's, shrunk to the node's own points along the axis of the parent's cut.
        shape = len(tree.left), len(columns)
        cell_middle, cell_half = np.zeros(shape), np.full(shape, 1e300)
        self.walls = np.zeros((len(tree.left), 6))  # along a node's axis: its cell, then its two children's
        for parents in tree.levels():
            left, axis = tree.left[parents], tree.axis[parents]
            for child in (left, left + 1):
                cell_middle[child], cell_half[child] = cell_middle[parents], cell_half[parents]
                low, high = tree.low[child], tree.high[child]
                cell_middle[child, axis] = (low + high) / 2
                cell_half[child, axis] = (high - low) / 2 + 2 * EPSILON * (np.abs(low) + np.abs(high))
            family = np.stack([parents, left, left + 1], axis=1), axis[:, None]
            self.walls[parents] = np.hstack([cell_middle[family], cell_half[family]])

    def narrowing(self, queries: Array, homes: Indices, k: int, doubt: Array) -> Job[Candidates | None]:
        """The candidates of placed queries, (Q, d), sorted by their leaves `homes`; None if too many.

        A query whose own metric differs from the tree's widens its radius by its factor in `doubt`.
        """
        size = self.metric.raised(queries)
        offset = size if self.metric.power == 2 else np.zeros_like(size)
        lifted = np.column_stack([-2 * queries if self.metric.power == 2 else queries, np.ones(len(queries))])
        slack = 16 * (queries.shape[1] + 4) * EPSILON * size + 1e-300

        def widen(rough: Array, which: Indices | slice) -> Array:
            return (rough + offset[which] + slack[which]) * doubt[which] * (1 + 1e-7) + slack[which]

        total = len(self.tree.order)
        if len(self.tree.left) == 1 and len(queries) * total * queries.shape[1] < WORK:  # nothing to skip
            rough = self._rough(lifted, 0, total)
            limit = widen(np.partition(rough, k - 1, axis=1)[:, k - 1], slice(None)) - offset
            asking, points = np.divmod(np.flatnonzero(rough <= limit[:, None]), total)
            counts = np.bincount(asking)
            return Candidates(self.tree.order[points], np.cumsum(counts) - counts, counts)
        radius = widen((yield from self._guessing(lifted, homes, k)), slice(None))
        asking, leaves = yield from self._leaves_within(queries, radius)
        found = yield from self._opening(lifted, radius - offset, asking, leaves)
        if found is None:
            return None
        asking, points, rough = found
        by_query = _order(asking, len(queries))
        points, rough = points[by_query], rough[by_query]
        counts = np.bincount(asking, minlength=len(queries))
        starts = np.cumsum(counts) - counts
        if len(points) > 2 * k * len(queries):  # the guesses were loose, so tighten them
            limit = np.empty(len(queries))
            for which, entries, real in padded(starts, counts, WORK // 8):
                kth = np.partition(np.where(real, rough[entries], np.inf), k - 1, axis=1)[:, k - 1]
                limit[which] = widen(kth, which) - offset[which]
                yield 1.0
            keep = rough <= np.repeat(limit, counts)
            points, counts = points[keep], np.add.reduceat(keep, starts, dtype=np.intp)
        return Candidates(self.tree.order[points], np.cumsum(counts) - counts, counts)

    def _rough(self, lifted: Array, start: int, stop: int) -> Array:
        """Raised distances from queries to a run of points, less ‖q‖² if Euclidean: (Q, stop − start).

        ‖x − q‖² − ‖q‖² = ‖x‖² − 2 q·x is one matrix product for all pairs, of [−2q, 1] with [x, ‖x‖²].
        """
        if self.metric.power == 2:
            return lifted @ self.columns[:, start:stop]
        total = np.zeros((len(lifted), stop - start))
        for j, column in enumerate(self.columns[:-1, start:stop]):
            total += np.abs(column - lifted[:, j, None])
        return total

    def _guessing(self, lifted: Array, homes: Indices, k: int) -> Job[Array]:
        """The k-th smallest distance to the points in and around the query's leaf: at least the true one."""
        total, inputs = len(self.tree.order), lifted.shape[1] - 1
        kth = np.empty(len(lifted))
        work = 0
        for first, last in _runs(homes):
            start, stop = int(self.tree.start[homes[first]]), int(self.tree.stop[homes[first]])
            width = min(total, max(stop - start, k * min(inputs + 1, 20)))
            start = min(max(0, (start + stop - width) // 2), total - width)
            step = 1 + WORK // (width * (inputs + 30))
            for at in range(first, last, step):
                rough = self._rough(lifted[at : min(at + step, last)], start, start + width)
                rough.partition(k - 1, axis=1)
                kth[at : at + len(rough)] = rough[:, k - 1]
                if (work := work + rough.size * (inputs + 30)) > WORK:
                    work = 0
                    yield 0.1 * last / len(lifted)
        return kth

    def _leaves_within(self, queries: Array, radius: Array) -> Job[tuple[Indices, Indices]]:
        """Every (query, leaf) pair in which the leaf's cell reaches into the query's radius, by leaf.

        All the pairs go down the tree together. A child's cell differs from its parent's along one axis, so
        a step down changes one term of the distance. `room` is what is left of the radius.
        """
        tree, power = self.tree, self.metric.power
        middles, halves = self.walls.T[:3].copy(), self.walls.T[3:].copy()
        asking, nodes, room = np.arange(len(queries)), np.zeros(len(queries), dtype=np.intp), radius
        askers, leaves = [], []
        while len(nodes):
            left = tree.left[nodes]
            if not left.all():
                ended, going = np.flatnonzero(left == 0), np.flatnonzero(left != 0)
                askers.append(asking[ended])
                leaves.append(nodes[ended])
                asking, nodes, room, left = asking[going], nodes[going], room[going], left[going]
            x = queries.take(asking * queries.shape[1] + tree.axis[nodes])
            gaps = _outside(x - middles.take(nodes, axis=1), halves.take(nodes, axis=1)) ** power
            rooms = room + gaps[0] - gaps[1:]
            lower, upper = np.flatnonzero(rooms[0] >= 0), np.flatnonzero(rooms[1] >= 0)
            asking = np.concatenate([asking[lower], asking[upper]])
            nodes = np.concatenate([left[lower], left[upper] + 1])
            room = np.concatenate([rooms[0][lower], rooms[1][upper]])
            yield 0.1
        asking, nodes = np.concatenate(askers), np.concatenate(leaves)
        by_leaf = _order(nodes, len(tree.left))
        return asking[by_leaf], nodes[by_leaf]

    def _opening(
        self, lifted: Array, limit: Array, asking: Indices, leaves: Indices
    ) -> Job[tuple[Indices, Indices, Array] | None]:
        """The (query, point, rough distance) of every point of those leaves that is within the limit."""
        starts, stops = self.tree.start.tolist(), self.tree.stop.tolist()
        hits, values, opened = [], [], []
        limits = limit[asking, None]
        work = kept = 0
        for first, last in _runs(leaves, RUN):
            start, stop = starts[leaves[first]], stops[leaves[first]]
            rough = self._rough(lifted.take(asking[first:last], axis=0), start, stop)
            hit = (rough <= limits[first:last]).ravel().nonzero()[0]
            hits.append(hit)
            values.append(rough.take(hit))
            opened.append((len(hit), first, start, stop - start))
            if (kept := kept + len(hit)) > MOST_CANDIDATES and len(lifted) > 1:
                return None
            if (work := work + rough.size * (lifted.shape[1] + 4)) > WORK:
                work = 0
                yield 0.1 + 0.9 * last / len(leaves)
        counts, firsts, begins, widths = np.array(opened).T
        row, column = np.divmod(np.concatenate(hits), np.repeat(widths, counts))
        return (
            asking[np.repeat(firsts, counts) + row],
            np.repeat(begins, counts) + column,
            np.concatenate(values),
        )


def padded(starts: Indices, counts: Indices, cells: int) -> Iterator[tuple[Indices, Indices, Mask]]:
    """Lists of unequal length as rectangles of at most about `cells` entries, like lengths together.

    Gives which lists, (B,); their entries' positions, (B, W); and which of those are real, not padding.
    """
    order = np.argsort(counts)
    lengths = counts[order]
    at = 0
    while at < len(order):
        shortest = int(lengths[at])
        longest = max(shortest + shortest // 2, 4096 // (len(order) - at))
        end = int(np.searchsorted(lengths, longest, side="right"))
        end = min(end, at + 1 + cells // int(lengths[end - 1]))
        which, columns = order[at:end], np.arange(lengths[end - 1])
        real = columns < counts[which, None]
        yield which, starts[which, None] + columns * real, real
        at = end


def _outside(steps: Array, half: Array) -> Array:
    """How far outside an interval a point is, given its step from the middle: max(|step| − half, 0)."""
    beyond = np.abs(steps, out=steps)
    beyond -= half
    beyond *= beyond > 0
    return beyond


def _runs(values: Indices, longest: int = sys.maxsize) -> Iterator[tuple[int, int]]:
    """Where each run of equal values starts and stops. One that is longer than `longest` is cut up."""
    for first, last in pairwise([0, *(np.flatnonzero(values[1:] != values[:-1]) + 1).tolist(), len(values)]):
        for start in range(first, last, longest):
            yield start, min(start + longest, last)


def _order(values: Indices, limit: int) -> Indices:
    """The order that sorts numbers below `limit`. NumPy sorts small integers by radix, in linear time."""
    return np.argsort(values.astype(np.min_scalar_type(limit)), kind="stable")
