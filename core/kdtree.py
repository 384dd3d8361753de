"""A kd-tree: points sorted into nested boxes, so that a search can skip the boxes that are too far away."""

from dataclasses import dataclass

import numpy as np

from core.checks import Array, Indices
from core.distinct import ranges
from core.jobs import Job

SAMPLE = 48  # how many of a node's points are looked at to choose its cut


@dataclass(frozen=True)
class Tree:
    """Node 0 is the root. Node n holds the points order[start[n]:stop[n]].

    Unless it is a leaf (left[n] = 0), its points with x[axis[n]] ≤ cut[n] are in node left[n], and the
    others in node left[n] + 1. Along its parent's axis, its points reach from low[n] to high[n].
    """

    order: Indices
    start: Indices
    stop: Indices
    left: Indices
    axis: Indices
    cut: Array
    low: Array
    high: Array

    def leaf_of(self, queries: Array) -> Indices:
        """The leaf that each query, (Q, d), falls in. Costs O(Q log N)."""
        nodes = np.zeros(len(queries), dtype=np.intp)
        moving = np.flatnonzero(self.left[nodes])
        while len(moving):
            at = nodes[moving]
            nodes[moving] = at = self.left[at] + (queries[moving, self.axis[at]] > self.cut[at])
            moving = moving[self.left[at] > 0]
        return nodes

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
    """Cut distinct points, (N, d), in two, again and again, until no node holds more than `leaf_size`.

    Each cut is across the input that varies most, at its mean. Unlike the median, the mean separates the
    rare value of a yes-or-no input from the common one. A whole level is cut at once. Costs O(N log N).
    """
    total, inputs = points.shape
    order, flat = np.arange(total), points.ravel()
    start, stop = np.array([0]), np.array([total])
    low, high = np.array([-np.inf]), np.array([np.inf])
    levels, nodes = [], 1
    while len(start):
        left, axis, cut = np.zeros_like(start), np.zeros_like(start), np.zeros(len(start))
        levels.append((start, stop, left, axis, cut, low, high))
        big = np.flatnonzero(stop - start > leaf_size)
        if len(big) == 0:
            break
        start, stop, sizes = start[big], stop[big], (stop - start)[big]
        count = min(int(sizes.max()), max(SAMPLE, 512 // len(big)))
        spaced = start[:, None] + (np.arange(count) / count * sizes[:, None]).astype(np.intp)
        sample = points.take(order[spaced], axis=0).transpose(0, 2, 1).copy()
        means = np.einsum("bjn->bj", sample) / count
        sample -= means[:, :, None]
        axis[big] = np.einsum("bjn,bjn->bj", sample, sample).argmax(axis=1)
        cut[big] = means[np.arange(len(big)), axis[big]]

        places = ranges(start, sizes)
        members = order[places]
        x = flat[members * inputs + np.repeat(axis[big], sizes)]
        above = x > np.repeat(cut[big], sizes)
        lower, upper = np.flatnonzero(~above), np.flatnonzero(above)
        uppers = np.diff(np.searchsorted(upper, np.cumsum(sizes)), prepend=0)
        counts = np.stack([sizes - uppers, uppers])
        starts = np.stack([start, stop - uppers])
        sides = np.concatenate([lower, upper])
        order[ranges(starts.ravel(), counts.ravel())] = members[sides]

        split = counts.min(axis=0) > 0  # points that differ only by rounding stay together
        left[big[split]] = nodes + 2 * np.arange(split.sum())
        x, firsts = np.append(x[sides], x[sides[-1]]), np.cumsum(counts) - counts.ravel()
        extents = (how.reduceat(x, firsts).reshape(2, -1) for how in (np.minimum, np.maximum))
        start, stop, low, high = (both.T[split].ravel() for both in (starts, starts + counts, *extents))
        nodes += len(start)
        yield min(1.0, nodes * leaf_size / total / 4)
    return Tree(order, *map(np.concatenate, zip(*levels, strict=True)))
