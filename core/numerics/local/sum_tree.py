"""A kd-tree that stores each node's sums, so that a whole box of points can enter a local fit at once.

If the kernel gives every point in a box nearly the same weight K, their part of HᵀKH and HᵀKy is nearly K
times their plain sums, which were added up in advance. After Moore, Schneider and Deng (1997).
"""

from dataclasses import dataclass

import numpy as np

from core.checks import Array, Indices, Mask
from core.jobs import Job, lastly, mapping, mostly, part
from core.linalg import chunks
from core.numerics.local.kernel_sums import KernelSmoother, QueryBlock, in_blocks
from core.numerics.local.weighted_fit import term_factors, terms
from core.numerics.local.weighted_sums import product_factors
from core.numerics.neighbors.duplicate_rows import ranges
from core.numerics.neighbors.kdtree import Tree, build_tree


@dataclass(frozen=True)
class Stops:
    """Where queries' walks down the tree ended: query `asking[i]` stopped at `nodes[i]`.

    If `cached`, all the node's points got the one weight in `weights`. If not, it is a leaf to be opened.
    """

    asking: Indices
    nodes: Indices
    weights: Array
    cached: Mask


@dataclass(frozen=True)
class SumTree:
    """For each node: its box from `low` to `high`, its rows' number and centroid, and their sums.

    The sums are those of (h, y)(h, y)ᵀ, with the terms h written about the centroid: (nodes, D + 1, D + 1).
    """

    smoother: KernelSmoother
    tree: Tree
    low: Array
    high: Array
    rows: Array
    centroid: Array
    sums: Array

    def fitting(self, asked: QueryBlock, bandwidth: float, tolerance: float) -> Job[Array]:
        """ŷ and the leverage at Q distinct queries, (2, 1, Q), a block of neighbours at a time."""

        def fit(block: QueryBlock) -> Job[Array]:
            stops = self.descend(block.queries, bandwidth, tolerance)
            yield 0.0
            return (yield from self.solving(block, stops, bandwidth))

        return in_blocks(asked, self.smoother.metric, fit)

    def solving(self, block: QueryBlock, stops: Stops, bandwidth: float) -> Job[Array]:
        """A block's fits, (2, 1, B). Those that the sums can't settle are done exactly."""
        sums = yield from mostly(self.adding(block, stops, bandwidth))
        fits, redo = self.smoother.solve(block, sums[None], np.array([bandwidth]))
        if redo.any():
            exact = self.smoother.fitting(block[np.flatnonzero(redo)], np.array([bandwidth]))
            fits[:, :, redo[0]] = yield from lastly(exact)
        return fits

    def descend(self, queries: Array, bandwidth: float, tolerance: float) -> Stops:
        """Walk the queries, (B, d), down the tree until the weights within each node are alike enough.

        A node of n rows is taken whole when n (K_max − K_min) ≤ tolerance × W, where W is the least that all
        the weights can add up to. All the walks go down together: query asking[i] is at nodes[i].
        """
        asking, nodes = np.arange(len(queries)), np.zeros(len(queries), dtype=np.intp)
        settled = np.zeros(len(queries))  # each query's least weight in the nodes where it has stopped
        stops = []
        while len(nodes):
            rows = self.rows[nodes]
            least, most = self.weight_bounds(queries.take(asking, axis=0), nodes, bandwidth)
            W = settled + np.bincount(asking, rows * least, len(queries))
            whole = rows * (most - least) <= tolerance * W[asking]

            ends = whole | (self.tree.left[nodes] == 0)  # A leaf has no children to go on to.
            settled += np.bincount(asking[ends], (rows * least)[ends], len(queries))
            stops.append((asking[ends], nodes[ends], whole[ends]))

            left = self.tree.left[nodes[~ends]]  # The other walks go on to both children.
            asking, nodes = np.tile(asking[~ends], 2), np.concatenate([left, left + 1])
        asking, nodes, cached = map(np.concatenate, zip(*stops, strict=True))
        return Stops(asking, nodes, self._weigh(self.centroid[nodes] - queries[asking], bandwidth), cached)

    def weight_bounds(self, queries: Array, nodes: Indices, bandwidth: float) -> tuple[Array, Array]:
        """K_min and K_max for each query, (n, d), in its node: at the box's farthest and nearest points."""
        below = self.low.take(nodes, axis=0) - queries  # how far the query is below the box, along each input
        above = queries - self.high.take(nodes, axis=0)
        farthest, nearest = np.minimum(below, above), np.maximum(np.maximum(below, above), 0)
        return self._weigh(farthest, bandwidth), self._weigh(nearest, bandwidth)

    def _weigh(self, steps: Array, bandwidth: float) -> Array:
        metric = self.smoother.metric
        return self.smoother.weigh(metric.raised(steps * metric.factor), bandwidth)

    def adding(self, block: QueryBlock, stops: Stops, bandwidth: float) -> Job[Array]:
        """Each query's sums about the block's centre, (B, m), from cached nodes and opened leaves."""
        a, b = product_factors(self.sums.shape[1] - 1)
        whole = stops.cached & (stops.weights > 0)
        nodes, weights = _by_node(stops, whole, stops.weights, len(block.queries))
        sums = weights @ self.moved(nodes, block.center)[:, a, b]
        leaves, opened = _by_node(stops, ~stops.cached, np.ones(len(stops.nodes)), len(block.queries))
        sizes = self.tree.stop[leaves] - self.tree.start[leaves]
        points = self.tree.order[ranges(self.tree.start[leaves], sizes)]
        leaf = np.repeat(np.arange(len(leaves)), sizes)

        def add(some: slice) -> None:
            squared = block.squared_distances(self.smoother.columns.take(points[some], axis=1))
            weights = self.smoother.weigh(squared, bandwidth) * opened[:, leaf[some]]
            sums[:] += weights @ self.smoother.products(points[some], block.center).T

        yield from mapping(chunks(0, len(points), 512), add)
        return sums

    def moved(self, nodes: Indices, center: Array) -> Array:
        """These nodes' sums, rewritten about another centre: (n, D + 1, D + 1).

        Moving the centre is a linear map T of the terms, so it turns the sums S into T S Tᵀ.
        """
        shift = (self.centroid[nodes] - center) * self.smoother.metric.factor
        lift = np.tile(np.eye(shift.shape[1] + 1), (len(nodes), 1, 1))  # (1, u) → (1, u + shift)
        lift[:, 1:, 0] = shift
        a, b = term_factors(shift.shape[1], self.smoother.degree)
        first, second = lift[:, a], lift[:, b]
        T = np.zeros((len(nodes), len(a) + 1, len(a) + 1))
        T[:, :-1, :-1] = first[:, :, a] * second[:, :, b] + (a != b) * first[:, :, b] * second[:, :, a]
        T[:, -1, -1] = 1
        return T @ self.sums[nodes] @ T.transpose(0, 2, 1)


def build_sum_tree(smoother: KernelSmoother) -> Job[SumTree]:
    """Grow the tree and add up each node's sums, leaves first. Costs O(N log N + ND²)."""
    size = smoother.terms + 1
    tree = yield from part(build_tree(smoother.metric.place(smoother.columns.T), max(8, size**2 // 4)), 0, 3)
    points, counts = smoother.columns.T[tree.order], smoother.counts[tree.order]
    low, high = tree.combine(np.minimum, points), tree.combine(np.maximum, points)
    rows = tree.combine(np.add, counts[:, None])
    origin = smoother.metric.center
    centroid = np.clip(origin + tree.combine(np.add, (points - origin) * counts[:, None]) / rows, low, high)
    cache = SumTree(smoother, tree, low, high, rows[:, 0], centroid, np.empty((len(rows), size, size)))

    def add_points(leaves: Indices) -> None:
        sizes = tree.stop[leaves] - tree.start[leaves]
        places = ranges(tree.start[leaves], sizes)
        steps = (points[places] - np.repeat(centroid[leaves], sizes, axis=0)) * smoother.metric.factor
        h = np.vstack([terms(steps.T, smoother.degree), smoother.means[tree.order[places]]]).T
        outer = h[:, :, None] * (h * counts[places, None])[:, None]
        cache.sums[leaves] = np.add.reduceat(outer, np.cumsum(sizes) - sizes)

    def add_children(parents: Indices) -> None:
        left, center = tree.left[parents], centroid[parents]
        cache.sums[parents] = cache.moved(left, center) + cache.moved(left + 1, center)

    batches = min(len(tree.leaves), 1 + len(points) * size**2 // 500_000)
    yield from part(mapping(np.array_split(tree.leaves, batches), add_points), 1, 3)
    yield from part(mapping(reversed(tree.levels()), add_children), 2, 3)
    return cache


def _by_node(stops: Stops, chosen: Mask, values: Array, queries: int) -> tuple[Indices, Array]:
    """The distinct nodes of the chosen stops, (n,), and those stops' values as a table, (queries, n)."""
    nodes, column = np.unique(stops.nodes[chosen], return_inverse=True)
    table = np.zeros((queries, len(nodes)))
    table[stops.asking[chosen], column] = values[chosen]
    return nodes, table
