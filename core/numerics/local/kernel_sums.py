"""Exact kernel-weighted fits at many queries and bandwidths, a block of neighbouring queries at a time."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from core.checks import Array, Indices, Mask
from core.jobs import Job, afterwards, for_each, mapping, silently
from core.linalg import chunks, times, times_transposed
from core.numerics.local.faint_weights import FAINT, UNDERFLOW, relative_weights
from core.numerics.local.weighted_fit import fit_at_queries, term_factors, terms
from core.numerics.local.weighted_sums import FARTHEST, MOST_TERMS, fit_from_sums, product_factors, products
from core.numerics.neighbors.candidates import by_length, padded
from core.numerics.neighbors.kdtree import build_tree
from core.numerics.neighbors.metric import Metric
from core.numerics.neighbors.rough_distances import within
from core.textbook.kernels import EDGE, kernel_weights

NEAR = 32  # In a block of this radius, in units of τ, expanding leaves a weight over 12 digits.
BLOCK = 128  # queries that share a centre
CELLS = 65_536  # pairs of a query and a point held at once
LEAST_EXPONENT = -800.0  # Underflow is many times slower, and no trusted sum feels the difference.


@dataclass(frozen=True)
class QueryBlock:
    """Neighbouring queries, (B, d), and the factors that scale each one's steps, (B, d).

    In leave-one-out, query i is the training point own[i], and one of that point's rows doesn't count.
    """

    queries: Array
    factors: Array
    own: Indices | None = None

    def __getitem__(self, which: Indices) -> "QueryBlock":
        own = None if self.own is None else self.own[which]
        return QueryBlock(self.queries[which], self.factors[which], own)

    @property
    def center(self) -> Array:
        return self.queries[len(self.queries) // 2]

    def squared_distances(self, columns: Array) -> Array:
        """To points given as columns, (d, n): (B, n). Subtracting first keeps the digits of small steps."""
        total = np.zeros((len(self.queries), columns.shape[1]))
        for j, column in enumerate(columns):
            steps = column - self.queries[:, j, None]
            steps *= self.factors[:, j, None]
            total += np.square(steps, out=steps)
        return total

    def expanded_distances(self, columns: Array) -> Array:
        """The same by one product, as q² − 2qx + x² about the centre. They err by about ε × radius²."""
        unit = self.factors.max(axis=0) + 1e-300  # Scaling first keeps the squares from overflowing.
        x, q = (columns - self.center[:, None]) * unit[:, None], (self.queries - self.center) * unit
        squares = (self.factors / unit) ** 2
        alike = (squares == squares[0]).all()  # With one scaling for all the queries, x² takes a single row.
        weights, x_squared = (np.ones(len(q)), squares[0] @ (x * x)) if alike else (squares, x * x)
        lifted = np.column_stack([weights, -2 * squares * q, (squares * q * q).sum(axis=1)])
        return times(lifted, np.vstack([x_squared, x, np.ones(x.shape[1])]))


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

    def weigh(self, squared: Array, bandwidth: float, farthest: float = 0.0) -> Array:
        """K(distance / τ), from squared distances. If the `farthest` would underflow, weights get a floor."""
        if self.kernel != "gaussian":
            return kernel_weights(np.sqrt(squared) / bandwidth, self.kernel)
        rate = -0.5 / np.log(2) / bandwidth**2  # Powers of 2 are quicker than those of e.
        exponent = squared * rate
        if farthest * rate < LEAST_EXPONENT:
            exponent.clip(LEAST_EXPONENT, 0.0, out=exponent)
        return np.exp2(exponent, out=exponent)

    def fitting(self, block: QueryBlock, bandwidths: Array) -> Job[Array]:
        """ŷ and the leverage for each bandwidth and query, (2, V, B). Costs O(VBnD²) with n in reach."""
        near, reach = self._within_reach(block, bandwidths)
        fits = np.full((2, len(bandwidths), len(block.queries)), np.nan)
        redo = np.ones(fits.shape[1:], dtype=bool)
        if by_sums := self.terms <= MOST_TERMS:
            sums = yield from self._summing(block, bandwidths, near, reach)
            for some in chunks(0, len(sums), 1 + 50_000 // self.terms**3):
                fits[:, some], redo[some] = self.solve(block, sums[some], bandwidths[some])
                yield 1.0
        if redo.any():
            job = self._redoing(block, bandwidths, near[: reach[redo.any(axis=1)].max()], redo)
            fits = np.where(redo, (yield from afterwards(job) if by_sums else job), fits)
        return fits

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
        if self.kernel == "gaussian":  # One of the two nearest points is sure to count for each query.
            second = np.partition(away, 1)[1] if len(away) > 1 else away[0]
            reach = np.hypot((radius + second) * ratios.max(), FAINT * bandwidths)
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
        measure = block.expanded_distances if self.may_expand(block, bandwidths) else block.squared_distances

        def adding(start: int) -> Job[list[None]]:
            points = near[start : start + width]
            squared, added = measure(self.columns.take(points, axis=1)), self.products(points, block.center)
            farthest = squared.max()
            if block.own is not None:
                np.putmask(squared, block.own[:, None] == points, np.inf)

            def add(v: int) -> None:
                weights = self.weigh(squared[:, : reach[v] - start], bandwidths[v], farthest)
                sums[v] += times_transposed(added[:, : reach[v] - start], weights).T

            return mapping(np.flatnonzero(reach > start).tolist(), add)

        yield from for_each(range(0, len(near), width), adding)
        if block.own is not None:  # the rest of the query's own point, at distance 0
            sums += (self.products(block.own, block.center) * (1 - 1 / self.counts[block.own])).T
        return sums

    def may_expand(self, block: QueryBlock, bandwidths: Array) -> bool:
        """A Gaussian has no edge for rounding to move a point across, and is blind to errors far below τ²."""
        if self.kernel != "gaussian" or len(self.columns) == 1:
            return False
        radius = self.metric.norm((block.queries - block.center) * block.factors).max()
        return bool(radius < NEAR * bandwidths.min())

    def _redoing(self, block: QueryBlock, bandwidths: Array, near: Indices, redo: Mask) -> Job[Array]:
        """The fits marked `redo`, (2, V, B), by the definition, from just the points that each weighs."""
        fits = np.full((2, *redo.shape), np.nan)  # An empty window has no prediction.
        queries, columns = np.flatnonzero(redo.any(axis=0)), self.columns.take(near, axis=1)
        batches = min(len(queries), 1 + int(redo.sum()) * len(near) // (2 * CELLS))

        def refitting(batch: Indices) -> Job[list[None]]:
            some = block[batch]
            squared = some.squared_distances(columns)
            counts = np.broadcast_to(self.counts[near], squared.shape)
            if some.own is not None:
                counts = counts - (some.own[:, None] == near)
                squared[counts == 0] = np.inf
            v, row = redo[:, batch].nonzero()  # one entry for each fit
            tau, nearest = bandwidths[v], np.sqrt(squared.min(axis=1, initial=np.inf))[row]
            reach = np.hypot(nearest, FAINT * tau) if self.kernel == "gaussian" else tau
            fit, place, _ = within(squared[row], (reach[:, None] * (1 + 4 * EDGE)) ** 2)
            lengths = np.bincount(fit, minlength=len(row))
            starts = lengths.cumsum() - lengths

            def refit(which: Indices) -> None:
                entries, real = padded(starts[which], lengths[which])
                rows, places = row[which], place[entries]
                asked, points = some[rows], near[places]
                distances = np.sqrt(squared[rows[:, None], places])
                weights, lost = self.careful_weights(asked.queries, distances, tau[which, None])
                weights *= counts[rows[:, None], places] * real
                steps = self.columns.take(points, axis=1) - asked.queries.T[:, :, None]
                steps *= asked.factors.T[:, :, None]
                fitted = fit_at_queries(steps, self.means[points], weights, self.degree, lost)
                fits[:, v[which], batch[rows]] = fitted[:2]

            return mapping(by_length(lengths, 25 * CELLS // (30 + self.terms**2)), refit)

        yield from for_each(np.array_split(queries, batches), refitting)
        return fits

    def careful_weights(self, queries: Array, distances: Array, tau: Array | float) -> tuple[Array, Mask]:
        """Weights that stay usable far from the data, (B, n), and which queries are lost out there, (B,).

        A query is lost when every plain Gaussian weight underflows. Its nearest points then speak for it.
        """
        nearest, unit = distances.min(axis=1, keepdims=True, initial=np.inf), self.metric.unit
        tied = distances <= nearest + self.metric.rounding(queries, nearest * unit) / unit
        weights = relative_weights(np.where(tied, nearest, distances), nearest, self.kernel, tau)
        if self.kernel == "gaussian":
            weights *= weights > np.exp(-(FAINT**2) / 2)
        return weights, (nearest > UNDERFLOW * tau)[:, 0]


def in_blocks(asked: QueryBlock, metric: Metric, fitting: Callable[[QueryBlock], Job[Array]]) -> Job[Array]:
    """The fits of distinct queries, (2, V, Q), from `fitting` each block of neighbours among them."""
    groups = yield from silently(_grouping(metric.place(asked.queries)))
    fits = yield from for_each(groups, lambda group: fitting(asked[group]), [len(group) for group in groups])
    return np.concatenate(fits, axis=2)[:, :, np.argsort(np.concatenate(groups))]


def _grouping(placed: Array) -> Job[list[Indices]]:
    """Divide distinct queries, (Q, d), into blocks of neighbours. With one input they must be sorted."""
    if len(placed) <= 2 * BLOCK:
        return [np.arange(len(placed))]
    if placed.shape[1] == 1:
        return np.array_split(np.arange(len(placed)), -(-len(placed) // BLOCK))
    tree = yield from build_tree(placed, BLOCK)
    return [tree.order[tree.start[leaf] : tree.stop[leaf]] for leaf in tree.leaves]
