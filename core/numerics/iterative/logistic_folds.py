"""Logistic fits to many folds at many penalties, all at once.

A fold's optimum is near that of all the rows. There, its gradient and Hessian are those of all the rows less
those of its held-out rows, so one pass gives every fold its first Newton step. Later steps correct that
Hessian by BFGS and need only a gradient, which is one product for a whole stack of fits. No step is
shortened, so a fit may fail to settle. It is then left to the plain solver.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from core.checks import Array, Indices, Mask
from core.jobs import Job, for_each, part, silently
from core.linalg import PIECE, WORK_PER_STEP, each_times, row_slices, stack_slices
from core.numerics.iterative.costs import LogisticCost
from core.numerics.iterative.logistic_path import warm_started_path
from core.numerics.iterative.newton import ACCURACY, corrected, is_stale

MOST_STEPS = 40
MOST_CONDITION = 1e9  # of a Hessian. Beyond that, a fit needs features that are rotated to suit it.
STACKED = 300_000  # The fits in one stack have about this many cells of Hessians, or scores for a piece.
ROWS = 500  # in a piece, at least, so that products are quick


def fitting_folds(
    cost: LogisticCost, lams: Sequence[float], fold_of: Indices, folds: Indices, penalties: Array, R: Array
) -> Job[Array]:
    """The weights, (K, V, P), of K `folds` at V decreasing λ. They are NaN where they don't settle.

    Fold k leaves out the rows where `fold_of` is k. Its penalty is λ times its row of `penalties`, (K, P).
    It is quickest if each fold's rows come in a few runs, and `fold_of` has the smallest type of integer.
    RᵀR is the mean of hhᵀ over all the rows, so that R tells how far a step moves the scores.
    """
    (N, D), V, P = cost.H.shape, len(lams), len(cost.lam)
    near = min(4 * P / N**0.5, 1.0)  # Leaving out a fold moves the optimum about as far.
    roughly = warm_started_path(replace(cost, lam=penalties.mean(axis=0)), lams, accuracy=near)
    path = np.array([trace.w for trace in (yield from part(roughly, 0, 4))])
    rows = FoldRows(replace(cost, lam=np.zeros(P)), fold_of)
    count = max(STACKED // (V * P * max(min(N, ROWS) // D, P)), 1)

    # The first stack's held-out rows are read once, for their own derivatives and for those of all the rows.
    held = folds[:count, None] == fold_of
    first = yield from part(rows.differentiating_among([*held, ~held.any(axis=0)], path), 1, 4)
    whole = first.sum(axis=0)

    def fitting(start: int) -> Job[Array]:
        some, less = folds[start : start + count], first[:-1]
        if start:
            less = yield from silently(rows.differentiating_among([fold_of == k for k in some], path))
        lam = (np.array(lams)[:, None] * penalties[start : start + count, None]).reshape(-1, P)
        w, derivatives = np.tile(path, (len(some), 1)), (whole - less).reshape(-1, 1 + P, P)
        return (yield from _stepping(rows, some.repeat(V), lam, w, derivatives, R))

    found = yield from part(for_each(range(0, len(folds), count), fitting), 1, 2)
    return np.concatenate(found).reshape(-1, V, P)


class FoldRows(NamedTuple):
    """A cost with no penalty, and the fold that holds out each of its rows."""

    cost: LogisticCost
    fold_of: Indices

    def differentiating(self, w: Array, without: Indices | None = None, twice: bool = True) -> Job[Array]:
        """The gradient and, if `twice`, the Hessian, (B, 1 + P, P), at each w `without` its fold's rows."""
        (B, P), (N, D) = w.shape, self.cost.H.shape
        total = np.zeros((B, 1 + P if twice else 1, P))
        size = min(PIECE, WORK_PER_STEP // (2 * D + 40)) // (B * P // D + D)
        for rows in row_slices(N, 1, max(size, ROWS)):
            piece = self.cost.among(rows)
            slope = piece.slope(piece.scores(w))
            if without is not None:  # A row with the slope 0 has no curvature either.
                held = self.fold_of[rows] == without.astype(self.fold_of.dtype)[:, None, None]
                np.copyto(slope.reshape(B, P // D, -1), 0.0, where=held)
            total[:, 0] += piece.gradient(w, slope)
            if twice:
                total[:, 1:] += yield from silently(piece.hessian(slope))
            yield 0.0
        return total

    def differentiating_among(self, sets: list[Mask], w: Array) -> Job[Array]:
        """The same on each of S sets of rows, (S, B, 1 + P, P)."""

        def among(rows: Indices) -> Job[Array]:
            return FoldRows(self.cost.among(rows), self.fold_of[rows]).differentiating(w)

        return np.array((yield from for_each([np.flatnonzero(each) for each in sets], among)))


def _stepping(
    rows: FoldRows, fold: Indices, lam: Array, w: Array, derivatives: Array, R: Array
) -> Job[Array]:
    """Newton's method on a stack of fits, (B, P), from weights w where their rows have these derivatives."""
    final, going, age = np.full_like(w, np.nan), np.arange(len(w)), np.zeros(len(w))
    gradient, last = derivatives[:, 0] + 2 * lam * w, np.full(len(w), np.nan)
    inverse = yield from _inverting(derivatives[:, 1:], lam)
    for _ in range(MOST_STEPS):
        move = -each_times(inverse, gradient)
        w, length = w + move, np.abs(move.reshape(len(w), -1, R.shape[1]) @ R.T).sum(axis=(1, 2))
        shrinking = np.fmin(length / last, 1.0)
        settled = length * shrinking < ACCURACY
        final[going[settled]] = w[settled]
        left = ~settled & (length < 1e6)
        if not left.any():
            break
        going, fold, lam, w, move, gradient, inverse, age, last, shrinking = (
            each[left] for each in (going, fold, lam, w, move, gradient, inverse, age + 1, length, shrinking)
        )
        derivatives = yield from rows.differentiating(w, fold, twice=False)
        before, gradient = gradient, derivatives[:, 0] + 2 * lam * w
        inverse = corrected(inverse, move, gradient - before)
        if (stale := is_stale(age, shrinking, w.shape[1])).any():
            hessian = (yield from rows.differentiating(w[stale], fold[stale]))[:, 1:]
            inverse[stale], age[stale] = (yield from _inverting(hessian, lam[stale])), 0
    return final


def _inverting(hessian: Array, lam: Array) -> Job[Array]:
    """The inverse of each Hessian with its penalty, (B, P, P). NaN where it is ill conditioned."""
    (B, P), inverse = lam.shape, np.full_like(hessian, np.nan)
    hessian = hessian + 2 * lam[:, None] * np.eye(P)
    for some in stack_slices(B, 3 * P**3):
        with suppress(np.linalg.LinAlgError):
            inverse[some] = np.linalg.inv(hessian[some])
        yield 0.0
    condition = np.einsum("bii,bii->bi", inverse, hessian)
    inverse[~((condition > 0) & (condition < MOST_CONDITION)).all(axis=1)] = np.nan
    return inverse
