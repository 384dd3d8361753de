"""Exact search for the k nearest training points of many queries, ties included, a block at a time."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Final, TypeAlias

import numpy as np

from core.checks import Array, Indices, Mask
from core.jobs import Job, for_each, lastly, mapping, mostly
from core.linalg import HAS_BLAS, order_of
from core.numerics.neighbors.candidates import Candidates, by_length, on_a_line, padded
from core.numerics.neighbors.duplicate_rows import Distinct, gather
from core.numerics.neighbors.kdtree import build_tree
from core.numerics.neighbors.metric import Metric
from core.numerics.neighbors.rough_distances import TooManyCandidates
from core.numerics.neighbors.tree_search import TreeSearch

LEAF_SIZE = 640 if HAS_BLAS else 320  # The quicker a leaf is to multiply, the less it pays to skip one.
SORT: Final = None if HAS_BLAS else "stable"  # Which is the quicker depends on vector instructions.
CELLS = 60_000  # neighbours handled between two yields
PER_INPUT = 80  # points in a leaf, for each input, when all folds share a search


@dataclass(frozen=True)
class Queries:
    """Points to find the neighbours of, (Q, d). In validation, each stands for a fit to other rows.

    That fit's scaling is the metric's times `scale_ratios`, (Q, d). With `folds`, (Q,), the queries are the
    index's own rows, and each one's fit lacks the points of its fold.
    """

    points: Array
    scale_ratios: Array | None = None
    folds: Indices | None = None

    def distortion(self, which: Indices, power: int) -> Array:
        """The most by which these queries' own scaling can reorder two raised distances, as a factor."""
        if self.scale_ratios is None:
            return np.ones(len(which))
        ratios = np.asfortranarray(gather(self.scale_ratios, which))
        least, most = ratios.min(axis=1), ratios.max(axis=1)
        return np.divide(most, least, out=np.full(len(which), np.inf), where=least > 0) ** power


@dataclass(frozen=True)
class Found:
    """For the queries numbered `queries`, (B,): their nearest distinct `points`, (B, W), nearest first.

    Points that are tied have exactly equal `distances`, (B, W). Padding has an infinite distance.
    """

    queries: Indices
    points: Indices
    distances: Array


# Turns B queries' neighbours into a result for each, (B, ...). All the neighbours at once would fill memory.
Summarise: TypeAlias = Callable[[Found], Array]
Answers: TypeAlias = list[tuple[Indices, Array]]  # some queries' numbers with their results


@dataclass(frozen=True)
class Index:
    """Training rows, arranged for searching. With one input they are sorted, and need no tree."""

    metric: Metric
    data: Distinct
    trees: TreeSearch | None

    def searching(self, queries: Queries, k: int, summarise: Summarise) -> Job[Array]:
        """What `summarise` makes of each query's k nearest points and all that tie with the k-th, (Q, ...).

        A query costs about O(k + log N) with few inputs, rising to O(Nd) with many.
        """
        k = min(k, len(self.data.points))
        placed = np.ascontiguousarray(self.metric.place(queries.points))
        if self.trees is None:
            homes, size = np.zeros(len(placed), dtype=np.intp), 10_000
            order = np.argsort(queries.points[:, 0])
        else:
            homes = self.trees.homes(placed) if queries.folds is None else self.trees.homes_of_rows(self.data)
            pairs = 1_000_000 if placed.shape[1] > 3 else 3_000_000  # With few inputs, few leaves are near.
            size = max(1, min(2500, 100_000 // k, pairs // len(self.trees.bounds)))
            order = order_of(homes, len(self.trees.bounds))

        def narrowing(block: Indices) -> Job[Candidates]:
            distortion = queries.distortion(block, self.metric.power)
            if self.trees is None:
                return on_a_line(self.data.points[:, 0], queries.points[block, 0], k, np.isinf(distortion))
            asked, folds = gather(placed, block), None if queries.folds is None else queries.folds[block]
            return (yield from self.trees.narrowing(asked, homes[block], k, distortion, folds))

        def answering(block: Indices) -> Job[Answers]:
            try:
                candidates = yield from mostly(narrowing(block))
            except TooManyCandidates:
                return (yield from lastly(in_blocks(block, (len(block) + 3) // 4)))
            return (yield from lastly(self.ranking(queries, block, candidates, summarise)))

        def in_blocks(which: Indices, size: int) -> Job[Answers]:
            blocks = np.array_split(which, -(-len(which) // size))
            return [each for answers in (yield from for_each(blocks, answering)) for each in answers]

        return assemble((yield from in_blocks(order, size)))

    def ranking(
        self, queries: Queries, block: Indices, near: Candidates, summarise: Summarise
    ) -> Job[Answers]:
        """The results of a block of queries, from their candidates."""

        def answer(which: Indices) -> tuple[Indices, Array]:
            entries, real = padded(near.starts[which], near.counts[which])
            found = self._rank(queries, block[which], gather(near.points, entries), real)
            return found.queries, summarise(found)

        return mapping(by_length(near.counts, min(CELLS, 12 * CELLS // queries.points.shape[1])), answer)

    def _rank(self, queries: Queries, asking: Indices, points: Indices, real: Mask) -> Found:
        """Sort the candidates, (B, W), by their exact distances."""
        metric, asked = self.metric, gather(queries.points, asking)
        ratios = 1.0 if queries.scale_ratios is None else queries.scale_ratios[asking]
        distances = metric.unit * metric.between(asked, self.data.points, points, metric.factor * ratios)
        distances[~real] = np.inf
        nearest_first = distances.view(np.int64).argsort(kind=SORT)  # in the same order, and quicker
        nearest_first += np.arange(0, distances.size, distances.shape[1])[:, None]
        distances = metric.level_ties(asked, gather(distances.ravel(), nearest_first))
        return Found(asking, gather(points.ravel(), nearest_first), distances)


def build_index(data: Distinct, metric: Metric, folds: Indices | None = None) -> Job[Index]:
    """Arrange the points for searching, with the fold of each if queries will skip one. Costs O(N log N)."""
    inputs = data.points.shape[1]
    if inputs == 1:
        return Index(metric, data, None)
    yield 0.0
    placed = np.asfortranarray(metric.place(data.points))
    # With folds every point will be a query, so even a small leaf has many to share its calls.
    leaf_size = LEAF_SIZE if folds is None else min(LEAF_SIZE, PER_INPUT * inputs)
    tree = yield from build_tree(placed, leaf_size)
    return Index(metric, data, TreeSearch(tree, placed, metric, folds))


def assemble(answers: Answers) -> Array:
    """All the results, in the order of their queries."""
    results = np.empty((sum(len(queries) for queries, _ in answers), *answers[0][1].shape[1:]))
    for queries, some in answers:
        results[queries] = some
    return results
