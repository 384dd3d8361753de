"""A kd-tree: points sorted into nested boxes, so that a search can skip the boxes that are too far away."""

from dataclasses import dataclass

import numpy as np

from core.checks import Array, Indices
from core.jobs import Job

SAMPLE = 96  # how many of a node's points are looked at to choose its cut


@dataclass(frozen=True)
class Tree:
    """Node 0 is the root. Node n holds the points order[start[n]:stop[n]].

    Unless it is a leaf (left[n] = 0), its points with x[axis[n]] ≤ cut[n] are in node left[n], and the
    others in node left[n] + 1.
    """

    order: Indices
    start: Indices
    stop: Indices
    left: Indices
    axis: Indices
    cut: Array

    def leaf_of(self, queries: Array) -> Indices:
        """The leaf that each query, (Q, d), falls in. Costs O(Q log N)."""
        nodes = np.zeros(len(queries), dtype=np.intp)
        moving = np.flatnonzero(self.left[nodes])
        while len(moving):
            at = nodes[moving]
            nodes[moving] = at = self.left[at] + (queries[moving, self.axis[at]] > self.cut[at])
            moving = moving[self.left[at] > 0]
        return nodes

    def cells(self, low: Array, high: Array) -> tuple[Array, Array]:
        """The corners, (nodes, d) each, of the cells into which the cuts divide the box from low to high."""
        lows, highs = np.tile(low, (len(self.left), 1)), np.tile(high, (len(self.left), 1))
        for parents in self.levels():
            left, axis = self.left[parents], self.axis[parents]
            lows[left] = lows[left + 1] = lows[parents]
            highs[left] = highs[left + 1] = highs[parents]
            highs[left, axis] = lows[left + 1, axis] = self.cut[parents]
        return lows, highs

    def combine(self, how: np.ufunc, values: Array) -> Array:
        """Each node's sum, minimum or maximum of `values`, (N, m) in the tree's order. Costs O(Nm)."""
        leaves = np.flatnonzero(self.left == 0)
        leaves = leaves[np.argsort(self.start[leaves])]
        combined = np.empty((len(self.left), values.shape[1]))
        combined[leaves] = how.reduceat(values, self.start[leaves])
        for parents in reversed(self.levels()):
            combined[parents] = how(combined[self.left[parents]], combined[self.left[parents] + 1])
        return combined

    def levels(self) -> list[Indices]:
        """The nodes that have children, level by level from the root."""
        levels, nodes = [], np.zeros(1, dtype=np.intp)
        while len(nodes := nodes[self.left[nodes] > 0]):
            levels.append(nodes)
            nodes = np.concatenate([self.left[nodes], self.left[nodes] + 1])
        return levels


def growing(points: Array, leaf_size: int) -> Job[Tree]:
    """Cut the points, (N, d), in two, again and again, until no node holds more than `leaf_size`.

    Each cut is across the input that varies most, at its mean. Unlike the median, the mean separates the
    rare value of a yes-or-no input from the common one. Costs O(Nd + N log N).
    """
    order = np.arange(len(points))
    spans = [(0, len(points))]
    splits: list[tuple[int, int, float]] = []
    placed = 0
    for node, (start, stop) in enumerate(spans):  # grows as it is read
        members = order[start:stop]
        split = _split(points, members) if len(members) > leaf_size else None
        if split is None:
            splits.append((0, 0, 0.0))
            placed += len(members)
        else:
            axis, cut, lower, upper = split
            middle = start + len(lower)
            order[start:middle], order[middle:stop] = lower, upper
            splits.append((len(spans), axis, cut))
            spans += [(start, middle), (middle, stop)]
        if node % 64 == 1:
            yield placed / len(points)
    starts, stops = map(np.array, zip(*spans, strict=True))
    lefts, axes, cuts = map(np.array, zip(*splits, strict=True))
    return Tree(order, starts, stops, lefts, axes, cuts)


def _split(points: Array, members: Indices) -> tuple[int, float, Indices, Indices] | None:
    """The axis, the cut, and the members on each side of it; None if no cut separates them."""
    for step in (1 + len(members) // SAMPLE, 1):
        sample = points.take(members[::step], axis=0)
        mean = np.einsum("nj->j", sample) / len(sample)
        sample -= mean
        axis = int(np.einsum("nj,nj->j", sample, sample).argmax())
        above = points[:, axis][members] > mean[axis]
        upper = members.compress(above)
        if 0 < len(upper) < len(members):
            return axis, mean[axis], members.compress(~above), upper
    return None
