"""Cross-validating a linear model without refitting it from the rows.

Each fold's rows are summarised once. A training set is the other folds pooled, and its own summary gives its
own scaling and its fits for every value of a parameter. The held-out RSS comes from the fold's summary too.
The result is that of K × V plain refits, in O(ND² + KD³).
The rare fit that hangs on rounding is left to a refit.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from core.checks import Array, Indices, Mask
from core.folds import Folds
from core.jobs import Job, for_each, lastly, mostly, part, silently
from core.linalg import WORK_PER_STEP, each_times, stack_slices
from core.losses import Loss
from core.numerics.linear.far_rows import FarRows, any_unclear, finding_far_rows
from core.numerics.linear.leave_one_out import HatFactors, leaving_folds_out, leaving_one_out
from core.numerics.linear.polynomial_basis import Basis
from core.numerics.linear.row_blocks import RowBlock, RowBlocks, Rows
from core.numerics.linear.shared_basis import folds_sharing
from core.numerics.linear.summary import Fits, Summary, summarising, summarising_rows

BATCH = 10  # So many folds are always summarised together, however many features there are.


class Solver(Protocol):
    """What is asked of a model. models/_direct.py says what each of these means."""

    intercept: bool | str

    def basis_for(self, X: Array) -> Basis: ...
    def is_penalized(self) -> bool: ...
    def is_smoother(self, name: str) -> bool: ...
    def feature_counts(self, basis: Basis, name: str, values: Sequence[Any]) -> Indices: ...
    def solving(self, summary: Summary, basis: Basis, name: str, values: Sequence[Any]) -> Job[Fits]: ...
    def ill_conditioned(self, summary: Summary, basis: Basis, name: str, values: Sequence[Any]) -> Mask: ...
    def minds_far_rows(self, summary: Summary, basis: Basis, name: str, values: Sequence[Any]) -> bool: ...
    def hat_factors(
        self, summary: Summary, basis: Basis, name: str, values: Sequence[Any]
    ) -> HatFactors | None: ...


def reading_folds(X: Array, y: Array, basis: Basis, folds: Folds) -> Job[tuple[Summary, RowBlocks | None]]:
    """The summary of all the rows. A few folds are read one by one, and a Trial can reuse their blocks."""
    if len(folds) > BATCH or len(folds.order) < len(y):
        return (yield from summarising_rows(X, y, basis)), None
    blocks = RowBlocks.of(Rows(X, y, basis), [folds.held_out(k) for k in range(len(folds))])
    return (yield from summarising(blocks, np.ones((1, len(folds)), dtype=bool))), blocks


@dataclass
class Trial:
    """Values to try for one parameter of a model. `model` has the most features that any of them needs."""

    model: Solver
    name: str
    values: Sequence[Any]
    X: Array
    y: Array
    folds: Folds
    loss: Loss
    blocks: RowBlocks | None = None  # Each fold's, if the rows have been read already.
    fits_whole: bool = False  # Whether to fit all the rows beside the folds, as one more set.
    whole: tuple[Summary, Basis] | None = None  # The summary of all the rows, where scoring comes by it.
    whole_weights: Array | None = None  # (V, D): those fits, if they were made.
    far: FarRows | None = None  # Looked for once, when some feature seems to be dependent.
    _looked: bool = False

    def scoring(self) -> Job[tuple[Array, dict[int, Mask]]]:
        """The held-out errors, (V, K), and by fold the values, (V,), whose error needs a refit instead."""
        basis = self.model.basis_for(self.X)
        if not self._suits_one_fit(basis):
            return (yield from self._completing(basis, None))
        found = yield from part(self._from_one_fit(basis), 0, 2)
        return (yield from part(self._completing(basis, found), 1, 2))

    def _completing(
        self, basis: Basis, found: tuple[Array, Mask] | None
    ) -> Job[tuple[Array, dict[int, Mask]]]:
        """The same, given what one fit to all the rows has `found`, if anything."""
        folds, sharing = self.folds, folds_sharing(basis, self.X, self.folds)
        costs, pending = found or (np.empty((len(self.values), len(folds))), sharing)
        together, apart = np.flatnonzero(pending & sharing).tolist(), np.flatnonzero(~sharing).tolist()
        groups = ([together] if together else []) + [[k] for k in apart]
        pooled = yield from for_each(groups, lambda group: self._pooling(basis, group, group is together))
        unsettled: dict[int, Mask] = {}
        for group, (sums, unsure) in zip(groups, pooled, strict=True):
            costs[:, group] = sums.T
            unsettled |= {group[i]: unsure[i] for i in np.flatnonzero(unsure.any(axis=1)).tolist()}
        # A mean over one row changes nothing, and with N folds would be a slow pass over V × N numbers.
        as_is = folds.leave_one_out and self.loss.combine == "mean"
        return costs if as_is else self.loss.from_sums(costs, folds.sizes), unsettled

    def _finding_unsure(self, summary: Summary, basis: Basis) -> Job[Mask]:
        """Which fits, (K, V), need a plain fit: they hang on rounding, or far rows hide a feature."""
        unsure = self.model.ill_conditioned(summary, basis, self.name, self.values)
        constant = bool(self.model.intercept)
        if not self.model.minds_far_rows(summary, basis, self.name, self.values):
            return unsure
        if not self._looked and any_unclear(summary, constant):
            self._looked = True
            self.far = yield from finding_far_rows(self.X, self.model.basis_for(self.X), constant)
        if self.far is None:
            return unsure
        if len(self.far.independent) != len(basis.terms[0]):  # This fold has fewer powers than all the rows.
            return np.ones_like(unsure)
        shown = (~self.far.hidden(summary, constant)).cumprod(axis=1).sum(axis=1)
        return unsure | (shown[:, None] < self.model.feature_counts(basis, self.name, self.values))

    def _suits_one_fit(self, basis: Basis) -> bool:
        """Whether the identities of leave_one_out.py hold, and cost less than a fit to each fold."""
        N, most = len(self.y), len(self.y) - self.folds.fewest_training
        wide = self.model.is_penalized() and len(basis.terms[0]) >= N and len(self.folds) > 1
        quick = self.folds.leave_one_out or (wide and most**2 * N * len(self.values) <= WORK_PER_STEP)
        return quick and self.model.is_smoother(self.name)

    def _from_one_fit(self, basis: Basis) -> Job[tuple[Array, Mask] | None]:
        """The summed costs, (V, K), from the fit to all the rows, and the folds that it can't serve, (K,)."""
        rows = self.blocks.rows if self.blocks else Rows(self.X, self.y, basis)
        summary = yield from part(summarising(RowBlocks(rows, [RowBlock(rows)]), np.array([[True]])), 0, 2)
        self.whole = summary, basis
        hat = self.model.hat_factors(summary, basis, self.name, self.values)
        if hat is None or (yield from silently(self._finding_unsure(summary, basis))).any():
            return None
        constant, order = bool(self.model.intercept), self.folds.order
        if not self.folds.leave_one_out:
            return (yield from part(leaving_folds_out(hat, self.y, self.folds, constant, self.loss), 1, 2))
        costs, unsure = yield from part(
            leaving_one_out(hat, rows, summary.mean[0], constant, self.loss), 1, 2
        )
        if (order[1:] > order[:-1]).all():
            return costs, unsure
        return costs.take(order, axis=1), unsure[order]

    def _pooling(self, basis: Basis, group: list[int], shared: bool) -> Job[tuple[Array, Mask]]:
        """The summed costs, (K, V), of a group of folds, and which of them are unsure.

        Either the basis of all the rows is `shared` among them, or the group is one fold with its own.
        """
        held = [self.folds.held_out(k) for k in group]
        if not shared:
            basis = self.model.basis_for(self.X[self.folds.training(group[0])])
        if shared and self.blocks and len(held) == len(self.folds):
            return self._batching(self.blocks, basis, held, shared)
        rows, rest = Rows(self.X, self.y, basis), []
        if sum(map(len, held)) < len(self.y):
            unheld = np.ones(len(self.y), dtype=bool)
            unheld[np.concatenate(held)] = False
            rest = [RowBlock(rows, np.flatnonzero(unheld))]
        return self._halving(rows, basis, held, rest, shared)

    def _halving(
        self, rows: Rows, basis: Basis, held: Sequence[Indices], rest: list[RowBlock], shared: bool
    ) -> Job[tuple[Array, Mask]]:
        """With many folds, split them in two: to either half, the other is a single triangle."""
        if len(held) <= max(min(WORK_PER_STEP // (20 * rows.width**3), 128), BATCH):
            return (yield from self._batching(RowBlocks.of(rows, held, rest), basis, held, shared))
        first, second = held[: len(held) // 2], held[len(held) // 2 :]

        def half(own: Sequence[Indices], other: Sequence[Indices]) -> Job[tuple[Array, Mask]]:
            pooled = yield from silently(RowBlock.pooling([RowBlock(rows, np.concatenate(other)), *rest]))
            return (yield from self._halving(rows, basis, own, [pooled], shared))

        costs, unsure = yield from part(half(first, second), 0, 2)
        more_costs, more_unsure = yield from part(half(second, first), 1, 2)
        return np.concatenate([costs, more_costs]), np.concatenate([unsure, more_unsure])

    def _batching(
        self, blocks: RowBlocks, basis: Basis, held: Sequence[Indices], shared: bool
    ) -> Job[tuple[Array, Mask]]:
        """The same, where `blocks` starts with those of the sets in `held`."""
        K, width = len(held), blocks.rows.width
        # One more set, which leaves out no block, is all the rows.
        also = shared and self.whole is None and self.folds.fewest_training >= width
        uses = ~np.eye(K + also, len(blocks.counts), dtype=bool)
        uses[K:] = True
        summary = yield from part(summarising(blocks, uses), 0, 2)
        solved = K + (also and self.fits_whole)
        stacks = [summary[some] for some in stack_slices(solved, 2 * summary.centered.shape[1] ** 2 * width)]
        job = for_each(stacks, lambda sets: self._solving(sets, basis, blocks.rows.origin))
        V, unsure = map(np.concatenate, zip(*(yield from part(mostly(job), 1, 2)), strict=True))
        if also:
            self.whole, self.whole_weights = (summary[-1:], basis), -V[K, :, 1:-1] if solved > K else None
        costs = yield from part(lastly(blocks.costing(V[:K], held, self.loss)), 1, 2)
        return costs, unsure[:K] | ~np.isfinite(costs)

    def _solving(self, summary: Summary, basis: Basis, origin: Array) -> Job[tuple[Array, Mask]]:
        """Each fit as v, (K, V, D + 2), such that a row a has the residual aᵀv, and which are unsure."""
        fits = yield from mostly(self.model.solving(summary, basis, self.name, self.values))
        to_mean = each_times(fits.weights, summary.mean[:, :-1] - origin[:-1])
        offset = (origin[-1] - fits.prediction_at_mean + to_mean)[:, :, None]
        V = np.concatenate([offset, -fits.weights, np.ones(offset.shape)], axis=2)
        return V, (yield from lastly(self._finding_unsure(summary, basis)))
