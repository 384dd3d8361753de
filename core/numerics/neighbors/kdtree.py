"""A kd-tree: points sorted into nested boxes, so that a search can skip the boxes that are too far away."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.checks import Array, Indices
from core.jobs import Job, listing
from core.numerics.neighbors.duplicate_rows import gather, ranges

SAMPLE = 48  # how many of a node's points are looked at to choose its cut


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

    @property
    def leaves(self) -> Indices:
        """The nodes that have no children, from left to right."""
        leaves = np.flatnonzero(self.left == 0)
        return leaves[np.argsort(self.start[leaves])]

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
        leaves, combined = self.leaves, np.empty((len(self.left), values.shape[1]))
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


def build_tree(points: Array, leaf_size: int) -> Job[Tree]:
    """Cut distinct points, (N, d), in two, again and again, until no node holds more than `leaf_size`.

    A whole level of nodes is cut at once. Costs O(N log N).
    """
    order, depth = np.arange(len(points)), 1 + (len(points) // leaf_size).bit_length()
    levels = yield from listing(_levels(np.ascontiguousarray(points.T), order, leaf_size), depth)
    return Tree(order, *map(np.concatenate, zip(*levels, strict=True)))


def _levels(columns: Array, order: Indices, leaf_size: int) -> Iterator[tuple[Any, ...]]:
    """The start, stop, left, axis and cut of each level's nodes. It rearranges `order` as it goes."""
    start, sizes, nodes = np.array([0]), np.array([len(order)]), 1
    while len(start):
        left, axis, cut = np.zeros_like(start), np.zeros_like(start), np.zeros(len(start))
        level, big = (start, start + sizes, left, axis, cut), (sizes > leaf_size).nonzero()[0]
        if len(big) == 0:
            yield level
            return
        axis[big], cut[big] = _choose_cuts(columns, order, start[big], sizes[big])
        children = _divide(columns, order, start[big], sizes[big], axis[big], cut[big])
        split = children[1].min(axis=1) > 0  # points that differ only by rounding stay together
        left[big[split]] = nodes + 2 * np.arange(np.count_nonzero(split))
        start, sizes = (pairs[split].ravel() for pairs in children)
        nodes += len(start)
        yield level


def _choose_cuts(columns: Array, order: Indices, start: Indices, sizes: Indices) -> tuple[Indices, Array]:
    """For each of B nodes: the input that varies most among a sample of its points, and its mean there.

    Unlike the median, the mean separates the rare value of a yes-or-no input from the common one.
    """
    count = min(int(sizes.max()), max(SAMPLE, 512 // len(start)))
    spaced = start[:, None] + (np.arange(count) / count * sizes[:, None]).astype(np.intp)
    sample = columns.take(order[spaced], axis=1)  # (d, B, count)
    means = np.einsum("jbn->jb", sample) / count
    sample -= means[:, :, None]
    axis = np.einsum("jbn,jbn->jb", sample, sample).argmax(axis=0)
    return axis, means[axis, np.arange(len(start))]


def _divide(
    columns: Array, order: Indices, start: Indices, sizes: Indices, axis: Indices, cut: Array
) -> tuple[Indices, Indices]:
    """Rearrange `order` so that each of B nodes has the points up to its cut first, and then the rest.

    Returns the two children's starts and sizes, each (B, 2).
    """
    begins = sizes.cumsum() - sizes
    first, last = start[0], start[0] + begins[-1] + sizes[-1]
    places = slice(first, last) if (start == first + begins).all() else ranges(start, sizes)
    members = order[places]
    x = gather(columns.ravel(), members + (axis * len(order)).repeat(sizes))
    labels = np.arange(2 * len(start), dtype=np.min_scalar_type(2 * len(start)))
    child = labels[::2].repeat(sizes) + (x > cut.repeat(sizes))
    by_child = child.argsort(kind="stable")  # NumPy sorts small integers in linear time
    order[places] = gather(members, by_child)
    firsts = gather(child, by_child).searchsorted(labels)
    counts = np.append(firsts[1:], len(members)) - firsts
    return firsts.reshape(-1, 2) + (start - begins)[:, None], counts.reshape(-1, 2)
