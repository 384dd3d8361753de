"""Exact kernel-weighted fits at many queries and bandwidths, a block of neighbouring queries at a time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from core.checks import Array, Indices, Mask
from core.jobs import Job, for_each, lastly, mostly, silently
from core.linalg import times
from core.numerics.local.faint_weights import FAINT, UNDERFLOW, relative_weights
from core.numerics.local.weighted_fit import fit_at_queries, term_factors, terms
from core.numerics.local.weighted_sums import FARTHEST, MOST_TERMS, fit_from_sums, product_factors, products
from core.numerics.neighbors.candidates import padded
from core.numerics.neighbors.kdtree import build_tree
from core.numerics.neighbors.metric import Metric
from core.textbook.kernels import EDGE, kernel_weights

NEAR = 16  # In a block of this radius, in units of τ, expanding leaves a weight about 13 digits.
BLOCK = 128  # queries that share a centre
CELLS = 32_768  # pairs of a query and a point held at once


@dataclass(frozen=True)
class QueryBlock:
    """Neighbouring queries, (B, d), and the factors that scale each one's steps, (B, d).

    In leave-one-out, query i is the training point own[i], and one of that point's rows doesn't count.
    """

    queries: Array
    factors: Array
    own: Indices | None = None

    def __getitem__(self, which: Indices) -> "QueryBlock":
        return QueryBlock(
            self.queries[which], self.factors[which], None if self.own is None else self.own[which]
        )

    @property
    def center(self) -> Array:
        return self.queries[len(self.queries) // 2]

    def squared_distances(self, columns: Array) -> Array:
        """To points given as columns, (d, n): (B, n). Subtracting first keeps the digits of small steps."""
        total = None
        for j, column in enumerate(columns):
            steps = column - self.queries[:, j, None]
            steps *= self.factors[:, j, None]
            steps *= steps
            total = steps if total is None else np.add(total, steps, out=total)
        assert total is not None
        return total

    def expanded_distances(self, columns: Array) -> Array:
        """The same by one product, as q² − 2qx + x² about the centre. They err by about ε × radius²."""
        unit = self.factors.max(axis=0) + 1e-300  # Scaling first keeps the squares from overflowing.
        x, q = (columns - self.center[:, None]) * unit[:, None], (self.queries - self.center) * unit
        squares = (self.factors / unit) ** 2
        lifted = np.column_stack([squares, -2 * squares * q, (squares * q * q).sum(axis=1)])
        return times(lifted, np.vstack([x * x, x, np.ones(x.shape[1])]))


@dataclass(frozen=True)
class KernelSmoother:
    """Distinct training points as columns, (d, P), with their numbers of rows and their mean targets, (P,).

    Distances and bandwidths here are in the metric's own unit.
    """

    metric: Metric
    columns: Array
    counts: Array
    means: Array
    kernel: str
    degree: int

    @property
    def terms(self) -> int:
        """D, the number of terms in a local polynomial."""
        return term_factors(len(self.columns), self.degree).shape[1]

    def steps(self, columns: Array, center: Array) -> Array:
        """From `center`, (d,), to points given as columns, (d, n), scaled."""
        return (columns - center[:, None]) * self.metric.factor[:, None]

    def products(self, points: Indices, center: Array) -> Array:
        """What each of these points adds to the sums of a fit about `center`, before weighting: (m, n)."""
        h = terms(self.steps(self.columns.take(points, axis=1), center), self.degree)
        return products(h, self.means[points], self.counts[points])

    def weigh(self, squared: Array, bandwidth: float) -> Array:
        """K(distance / τ), from squared distances."""
        if self.kernel == "gaussian":
            exponent = squared * (-0.5 / bandwidth**2)
            return np.exp(exponent, out=exponent)
        return kernel_weights(np.sqrt(squared) / bandwidth, self.kernel)

    def covering(self, asked: QueryBlock, bandwidths: Array) -> Job[Array]:
        """The fits, (2, V, Q), at any number of distinct queries, a block of neighbours at a time."""
        return in_blocks(asked, self.metric, lambda block: self.fitting(block, bandwidths))

    def fitting(self, block: QueryBlock, bandwidths: Array) -> Job[Array]:
        """ŷ and the leverage for each bandwidth and query, (2, V, B). Costs O(VBnD²) with n in reach."""
        near, reach = self._within_reach(block, bandwidths)
        if self.terms > MOST_TERMS:
            everything = np.ones((len(bandwidths), len(block.queries)), dtype=bool)
            return (yield from self._redoing(block, bandwidths, near, reach, everything))
        sums = yield from mostly(self._summing(block, bandwidths, near, reach))
        return (yield from lastly(self._finishing(block, bandwidths, near, reach, sums)))

    def _finishing(
        self, block: QueryBlock, bandwidths: Array, near: Indices, reach: Indices, sums: Array
    ) -> Job[Array]:
        """The fits from their sums or, where those can't be trusted, by the definition."""
        fits, redo = np.empty((2, *sums.shape[:2])), np.empty(sums.shape[:2], dtype=bool)
        step = 1 + 50_000 // self.terms**3
        for some in (slice(start, start + step) for start in range(0, len(sums), step)):
            fits[:, some], redo[some] = self.solve(block, sums[some], bandwidths[some])
            yield 0.0
        if not redo.any():
            return fits
        return np.where(redo, (yield from self._redoing(block, bandwidths, near, reach, redo)), fits)

    def solve(self, block: QueryBlock, sums: Array, bandwidths: Array) -> tuple[Array, Mask]:
        """The fits, (2, V, B), from sums about the block's centre, (V, B, m); and which to redo, (V, B)."""
        steps = self.steps(block.queries.T, block.center)
        at = np.tile(terms(steps, self.degree), len(sums))
        predicted, leverage, trusted = fit_from_sums(sums.reshape(at.shape[1], -1).T, at)
        if self.degree > 0:
            trusted &= (self.metric.norm(steps.T) < FARTHEST * bandwidths[:, None]).ravel()
        fits = np.where(trusted, [predicted, leverage], np.nan).reshape(2, len(sums), -1)
        no_data = (sums[:, :, 0] == 0) & (self.kernel != "gaussian")
        return fits, ~trusted.reshape(no_data.shape) & ~no_data

    def _within_reach(self, block: QueryBlock, bandwidths: Array) -> tuple[Indices, Indices]:
        """The points that can matter to the block, nearest to its centre first; how many each τ needs."""
        away = self.metric.norm(self.steps(self.columns, block.center).T)
        radius = self.metric.norm(self.steps(block.queries.T, block.center).T).max()
        reach = bandwidths * (1 + 2 * EDGE)
        ratios = block.factors / np.where(self.metric.factor > 0, self.metric.factor, 1)
        if self.kernel == "gaussian":  # every query has a point, other than itself, within `nearest`
            second = min(1, len(away) - 1)
            nearest = (radius + np.partition(away, second)[second]) * ratios.max()
            reach = np.hypot(nearest, FAINT * bandwidths)
        reach = (radius + reach / max(ratios.min(), 1e-100)) * (1 + EDGE)
        near = np.flatnonzero(away <= reach.max())
        if len(bandwidths) == 1:
            return near, np.array([len(near)])
        near = near[np.argsort(away[near])]
        return near, np.searchsorted(away[near], reach, side="right")

    def _summing(self, block: QueryBlock, bandwidths: Array, near: Indices, reach: Indices) -> Job[Array]:
        """The sums of each fit, (V, B, m). Distances and products are found once for all the bandwidths."""
        width = max(CELLS // len(block.queries), 256)
        sums = np.zeros((len(bandwidths), len(block.queries), product_factors(self.terms).shape[1]))
        distances = (
            block.expanded_distances if self.may_expand(block, bandwidths) else block.squared_distances
        )

        def adding(start: int) -> Job[None]:
            points = near[start : start + width]
            squared = distances(self.columns.take(points, axis=1))
            if block.own is not None:
                squared[block.own[:, None] == points] = np.inf
            added = self.products(points, block.center).T
            for v in np.flatnonzero(reach > start):
                count = reach[v] - start
                sums[v] += self.weigh(squared[:, :count], bandwidths[v]) @ added[:count]
                yield 0.0

        yield from for_each(range(0, len(near), width), adding)
        if block.own is not None:  # the rest of the query's own point, at distance 0
            sums += (self.products(block.own, block.center) * (1 - 1 / self.counts[block.own])).T
        return sums

    def may_expand(self, block: QueryBlock, bandwidths: Array) -> bool:
        """A Gaussian has no edge for rounding to move a point across, and is blind to errors far below τ²."""
        if self.kernel != "gaussian" or len(self.columns) == 1:
            return False
        return bool(
            self.metric.norm((block.queries - block.center) * block.factors).max() < NEAR * bandwidths.min()
        )

    def _redoing(
        self, block: QueryBlock, bandwidths: Array, near: Indices, reach: Indices, redo: Mask
    ) -> Job[Array]:
        """The fits marked `redo`, (2, V, B), by the definition, from just the points that each weighs."""
        queries = np.flatnonzero(redo.any(axis=0))
        fits = np.full((2, *redo.shape), np.nan)  # An empty window has no prediction.
        near = near[: reach[redo.any(axis=1)].max()]
        columns = self.columns.take(near, axis=1)
        batches = min(len(queries), 1 + len(queries) * len(near) // (2 * CELLS))

        def refitting(batch: Indices) -> Job[None]:
            some = block[batch]
            left_out = np.zeros((len(batch), 1)) if some.own is None else some.own[:, None] == near
            counts = self.counts[near] - left_out
            distances = np.where(counts > 0, np.sqrt(some.squared_distances(columns)), np.inf)
            for v in np.flatnonzero(redo[:, batch].any(axis=1)):
                rows, end = np.flatnonzero(redo[v, batch]), reach[v]
                weights, lost = self.careful_weights(some.queries[rows], distances[rows, :end], bandwidths[v])
                weights *= counts[rows, :end]
                for which, fit in self._fit_weighted(some[rows], near[:end], weights, lost):
                    fits[:, v, batch[rows[which]]] = fit
                    yield 0.0

        yield from for_each(np.array_split(queries, batches), refitting)
        return fits

    def careful_weights(self, queries: Array, distances: Array, bandwidth: float) -> tuple[Array, Mask]:
        """Weights that stay usable far from the data, (B, n), and which queries are lost out there, (B,).

        A query is lost when every plain Gaussian weight underflows. Its nearest points then speak for it.
        """
        nearest, unit = distances.min(axis=1, keepdims=True, initial=np.inf), self.metric.unit
        tied = distances <= nearest + self.metric.rounding(queries, nearest * unit) / unit
        weights = relative_weights(np.where(tied, nearest, distances), nearest, self.kernel, bandwidth)
        if self.kernel == "gaussian":
            weights *= weights > np.exp(-(FAINT**2) / 2)
        return weights, nearest[:, 0] > UNDERFLOW * bandwidth

    def _fit_weighted(
        self, block: QueryBlock, points: Indices, weights: Array, lost: Mask
    ) -> Iterator[tuple[Indices, tuple[Array, Array]]]:
        rows, places = np.nonzero(weights > 0)
        lengths, values = np.bincount(rows, minlength=len(weights)), weights[rows, places]
        starts = np.cumsum(lengths) - lengths
        for degree, these in ((0, lost), (self.degree, ~lost)):
            chosen = np.flatnonzero(these & (lengths > 0))
            cells = 50 * CELLS // (30 + term_factors(len(self.columns), degree).shape[1] ** 2)
            for which, entries, real in padded(starts[chosen], lengths[chosen], cells):
                used, some = points[places[entries]], block[chosen[which]]
                steps = self.columns.take(used, axis=1) - some.queries.T[:, :, None]
                steps *= some.factors.T[:, :, None]
                fit = fit_at_queries(steps, self.means[used], values[entries] * real, degree)
                yield chosen[which], fit[:2]


def in_blocks(asked: QueryBlock, metric: Metric, fitting: Callable[[QueryBlock], Job[Array]]) -> Job[Array]:
    """The fits of distinct queries, (2, V, Q), from `fitting` each block of neighbours among them."""
    groups = yield from silently(_grouping(metric.place(asked.queries)))
    fits = yield from for_each(groups, lambda group: fitting(asked[group]), [len(group) for group in groups])
    return np.concatenate(fits, axis=2)[:, :, np.argsort(np.concatenate(groups))]


def _grouping(placed: Array) -> Job[list[Indices]]:
    """Divide distinct queries, (Q, d), into blocks of neighbours. With one input they must be sorted."""
    if len(placed) <= BLOCK:
        return [np.arange(len(placed))]
    if placed.shape[1] == 1:
        return np.array_split(np.arange(len(placed)), -(-len(placed) // BLOCK))
    tree = yield from build_tree(placed, BLOCK)
    return [tree.order[tree.start[leaf] : tree.stop[leaf]] for leaf in tree.leaves]
