"""Cross-validating a linear model without refitting it from the rows.

Each fold's rows are summarised once. A training set is the other folds pooled, and its own summary gives its
own scaling and its fits for every value of a parameter. The held-out RSS comes from the fold's summary too.
The result is that of K × V plain refits, in O(ND² + KD³). The rare fit that hangs on rounding is refitted.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import TYPE_CHECKING, Any

import numpy as np

from core.basis import Basis, has_three_values
from core.blocks import PIECE, Block, Blocks, block_of, blocks_of, origin_of
from core.checks import Array, Indices, Mask
from core.folds import Folds
from core.jobs import Job, part
from core.losses import Loss
from core.products import WORK_PER_STEP, between, row_slices, stack_slices
from core.summary import Summary, summarising, summarising_rows

if TYPE_CHECKING:
    from core.linear import LinearModel

BATCH = 10  # So many folds are always summarised together, however many features there are.


@dataclass
class Trial:
    """Values to try for one parameter of a model. `model` has the most features that any of them needs."""

    model: "LinearModel"
    name: str
    values: Sequence[Any]
    X: Array
    y: Array
    folds: Folds
    loss: Loss
    whole: tuple[Summary, Basis] | None = None  # The summary of all the rows, where scoring comes by it.
    read: Blocks | None = None  # Each fold's block, if the rows have been read already.

    def summarising(self) -> Job[tuple[Summary, Basis]]:
        """The summary of all the rows. A few folds are read one by one, which scoring then needn't repeat."""
        X, y, folds, basis = self.X, self.y, self.folds, self.model.basis_for(self.X)
        if len(folds) > BATCH or len(folds.order) < len(y):
            return (yield from summarising_rows(X, y, basis)), basis
        origin = origin_of(X, y, basis)
        self.read = blocks_of(X, y, origin, [folds.held_out(k) for k in range(len(folds))], basis, [])
        everything = np.ones((1, len(folds)), dtype=bool)
        return (yield from summarising(self.read, everything, origin, basis.blur)), basis

    def scoring(self) -> Job[Array]:
        """The held-out errors, (V, K)."""
        basis = self.model.basis_for(self.X)
        costs = np.empty((len(self.values), len(self.folds)))
        apart = self._needing_own_basis(basis)
        left, start = ~apart, 0.0
        if self.folds.leave_one_out and self.model.is_smoother(self.name):
            start = 0.5
            costs = yield from between(self._leaving_one_out(basis), 0, start)
            left &= np.isnan(np.ones(len(costs)) @ costs)
        groups = [np.flatnonzero(left)] * bool(left.any()) + list(np.flatnonzero(apart)[:, None])
        for done, group in enumerate(groups):
            own = self.model.basis_for(self.X[self.folds.training(group[0])]) if apart[group[0]] else basis
            job = self._pooling(own, [self.folds.held_out(k) for k in group.tolist()], own is basis)
            costs[:, group] = yield from between(part(job, done, len(groups)), start, 0.9)
        # A mean over one row changes nothing, and with N folds would be a slow pass over V × N numbers.
        as_is = self.folds.leave_one_out and self.loss.combine == "mean"
        errors = costs if as_is else self.loss.from_sums(costs, self.folds.sizes)
        return (yield from between(self._refitting(errors), 0.9, 1)) if groups else errors

    def _refitting(self, errors: Array) -> Job[Array]:
        """Fill in each error that is NaN by the definition: a fit to that fold's training rows."""
        gaps = np.isnan(errors)
        folds = np.flatnonzero(gaps.any(axis=0)).tolist()
        for done, k in enumerate(folds):
            training, held = self.folds.training(k), self.folds.held_out(k)
            values = list(compress(self.values, gaps[:, k]))
            job = self.model.fitting_each(self.X[training], self.y[training], self.name, values)
            models = yield from part(job, done, len(folds))
            errors[gaps[:, k], k] = [self.loss(self.y[held], each.predict(self.X[held])) for each in models]
        return errors

    def _leaving_one_out(self, basis: Basis) -> Job[Array]:
        """Every row's cost, (V, N), from one fit, by the leave-one-out identity for linear smoothers:

            y_i − ŷ_(−i) = (y_i − ŷ_i) / (1 − leverage_i)

        Where the leverage is so near 1 that this is 0/0, the cost is NaN and the row is refitted instead.
        """
        X, y = self.X, self.y
        summary = yield from between(summarising_rows(X, y, basis), 0, 0.3)
        self.whole = summary, basis
        costs = np.empty((len(self.values), len(y)))
        smoother = self.model.smoother(summary, basis, self.name, self.values)
        if smoother is None or self.model.doubtful(summary, basis, self.name, self.values).any():
            return np.full_like(costs, np.nan)
        directions, target, shortfall = smoother
        constant = bool(self.model.intercept)
        mean = summary.mean[0] * constant
        # With as many directions as rows, a residual and 1 − leverage are all shortfall: nothing cancels.
        spanning = directions.shape[1] + constant == len(y)
        for rows in row_slices(len(y), len(mean) + len(self.values), PIECE):
            P = directions.T @ (basis.expand(X[rows]) - mean[:-1]).T
            squares = P * P
            residuals, room = (shortfall * target) @ P, shortfall @ squares
            beyond = 1 - constant / len(y) - squares.sum(axis=0)
            if spanning and np.abs(beyond).max() < 1e-9:
                room[room < 1e-100] = np.nan
            else:
                residuals += y[rows] - mean[-1] - target @ P
                room += beyond
                if beyond.min() < 1e-3:
                    room[room < 1e-3] = np.nan
            residuals /= room
            if self.loss.squared:
                np.square(residuals, out=costs[:, rows])
            else:
                costs[:, rows] = self.loss.cost(y[rows], y[rows] - residuals)
            yield 0.3 + 0.7 * rows.stop / len(y)
        in_order = (self.folds.order[1:] > self.folds.order[:-1]).all()
        return costs if in_order else costs.take(self.folds.order, axis=1)

    def _needing_own_basis(self, basis: Basis) -> Mask:
        """The folds that take away an input's third value, or so much of its range that the map is poor."""
        apart = np.zeros(len(self.folds), dtype=bool)
        if basis.degrees.max(initial=0) < 2:
            return apart
        X = np.asfortranarray(self.X[:, basis.degrees > 1])
        # A fold that leaves one smallest, one largest and one value between them changes nothing.
        inputs = np.arange(X.shape[1])
        lowest, highest = X.argmin(axis=0), X.argmax(axis=0)
        low, high, fold_of = X[lowest, inputs], X[highest, inputs], self.folds.fold_of
        inner = ((low < X) & (high > X)).argmax(axis=0)
        for k in set(fold_of[np.concatenate([lowest, highest, inner])].tolist()) - {-1}:
            trained_on = fold_of != k
            train = X.T.compress(trained_on, axis=1).T
            apart[k] = not has_three_values(train).all()
            if basis.mapped and not apart[k]:
                # Outside [−1, 1], T_p(t) = cosh(p arccosh t).
                stretch = (2 * (high - low) / (train.max(axis=0) - train.min(axis=0)) - 1).max()
                apart[k] = basis.degrees.max() * np.arccosh(stretch) > 6
        return apart

    def _pooling(self, basis: Basis, held: Sequence[Indices], keeping: bool) -> Job[Array]:
        """The summed costs, (V, K), on each set of rows in `held`, of the fits to all the other rows."""
        origin = origin_of(self.X, self.y, basis)

        def block(rows: Indices) -> Block:
            return block_of(self.X, self.y, origin, rows, basis)

        def batch(held: Sequence[Indices], rest: list[Block]) -> Job[Array]:
            known = self.read if keeping and len(held) == len(self.folds) else None
            blocks = known or blocks_of(self.X, self.y, origin, held, basis, rest)
            # One more set, which leaves out no block, is all the rows.
            also = keeping and self.whole is None and self.folds.fewest_training > len(origin)
            uses = ~np.eye(len(held) + also, len(held) + len(rest), dtype=bool)
            uses[len(held) :] = True
            summary = yield from between(summarising(blocks, uses, origin, basis.blur), 0, 0.6)
            if also:
                self.whole = summary[-1:], basis
            V = np.empty((len(held), len(self.values), len(origin) + 1))
            doubtful = np.empty(V.shape[:2], dtype=bool)
            for some in stack_slices(len(held), 2 * summary.centered.shape[1] ** 2 * len(origin)):
                start, stop = (0.6 + 0.35 * k / len(held) for k in (some.start, some.stop))
                sets = summary[some]
                V[some] = yield from between(self._solving(sets, basis, origin), start, stop)
                doubtful[some] = self.model.doubtful(sets, basis, self.name, self.values)
            costs = yield from between(blocks.costing(V, self.y, held, self.loss), 0.95, 1)
            costs[doubtful] = np.nan
            return costs.T

        def halving(held: Sequence[Indices], rest: list[Block]) -> Job[Array]:
            """With many folds, split them in two: to either half, the other is a single triangle."""
            if len(held) <= max(min(WORK_PER_STEP // (20 * len(origin) ** 3), 128), BATCH):
                return (yield from batch(held, rest))
            halves = held[: len(held) // 2], held[len(held) // 2 :]
            costs = []
            for h in (0, 1):
                other = yield from between(block(np.concatenate(halves[1 - h])).factoring(), h / 2, h / 2)
                pooled = Block(np.concatenate([other, *(each.A for each in rest)]))
                triangle = yield from between(pooled.factoring(), h / 2, h / 2)
                costs.append((yield from part(halving(halves[h], [Block(triangle)]), h, 2)))
            return np.concatenate(costs, axis=1)

        if sum(map(len, held)) == len(self.y):
            return (yield from halving(held, []))
        unheld = np.ones(len(self.y), dtype=bool)
        unheld[np.concatenate(held)] = False
        return (yield from halving(held, [block(np.flatnonzero(unheld))]))

    def _solving(self, summary: Summary, basis: Basis, origin: Array) -> Job[Array]:
        """Each fit as a vector v, (K, V, D + 2), such that a row a of a block has the residual aᵀv."""
        fits = yield from self.model.solving(summary, basis, self.name, self.values)
        V = np.ones((*fits.level.shape, len(origin) + 1))
        V[:, :, 1:-1] = -fits.weights
        V[:, :, 0] = origin[-1] - fits.level
        V[:, :, 0] += np.einsum("kvj,kj->kv", fits.weights, summary.mean[:, :-1] - origin[:-1])
        return V
