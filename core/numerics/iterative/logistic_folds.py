"""Logistic fits to many folds at many penalties, all at once.

A fold's optimum is near that of all the rows. There, its gradient and Hessian are those of all the rows less
those of its held-out rows, so one pass gives every fold its first Newton step. Later steps correct that
Hessian by BFGS and need only a gradient, which is one product for a whole stack of fits. No step is
shortened, so a fit may fail to settle. It is then left to the plain solver.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from core.checks import Array, Indices
from core.jobs import Job, for_each, part, silently
from core.linalg import each_times, stack_slices
from core.numerics.iterative.costs import LogisticCost
from core.numerics.iterative.logistic_path import warm_started_path
from core.numerics.iterative.newton import ACCURACY, corrected, is_stale

MOST_STEPS = 40
MOST_CONDITION = 1e9  # of a Hessian. Beyond that, a fit needs features that are rotated to suit it.
STACKED = 200_000  # The fits in one stack have about this many scores.


def fitting_folds(
    cost: LogisticCost, lams: Sequence[float], fold_of: Indices, folds: Indices, penalties: Array, R: Array
) -> Job[Array]:
    """The weights, (K, V, P), of K `folds` at V decreasing λ. They are NaN where they don't settle.

    Fold k leaves out the rows where `fold_of` is k. Its penalty is λ times its row of `penalties`, (K, P).
    RᵀR is the mean of hhᵀ over all the rows, so that R tells how far a step moves the scores.
    """
    roughly = warm_started_path(replace(cost, lam=penalties.mean(axis=0)), lams, accuracy=1e-3)
    path = np.array([trace.w for trace in (yield from part(roughly, 0, 4))])
    (V, P), (N, D), cost = path.shape, cost.H.shape, replace(cost, lam=np.zeros_like(cost.lam))
    gradient, hessian = yield from part(_differentiating(cost, path), 1, 4)
    count = max(STACKED // (V * max(N * P // D, P * P)), 1)
    rows = FoldRows(cost, fold_of, count * V * P // D)

    def fitting(first: int) -> Job[Array]:
        some = folds[first : first + count]
        held = [cost.among(np.flatnonzero(fold_of == k)) for k in some]
        less = yield from silently(for_each(held, lambda each: _differentiating(each, path)))
        gradients = np.concatenate([gradient - each for each, _ in less])
        hessians = np.concatenate([hessian - each for _, each in less])
        lam = (np.array(lams)[:, None] * penalties[first : first + count, None]).reshape(-1, P)
        start = np.tile(path, (len(some), 1))
        return (yield from _stepping(rows, some.repeat(V), lam, start, gradients, hessians, R))

    found = yield from part(for_each(range(0, len(folds), count), fitting), 1, 2)
    return np.concatenate(found).reshape(-1, V, P)


class FoldRows:
    """The rows of a cost with no penalty, for a stack of weights that gives each so many `scores`."""

    def __init__(self, cost: LogisticCost, fold_of: Indices, scores: int) -> None:
        self.pieces = [(cost.among(rows), fold_of[rows]) for rows in cost.pieces(scores)]

    def gradients(self, w: Array, fold: Indices) -> Job[Array]:
        """The gradient at each w, (B, P), on the rows outside its `fold`, (B,)."""
        total = np.zeros_like(w)
        for piece, fold_of in self.pieces:
            total += piece.gradient(w, _slope_outside(piece, w, fold_of, fold))
            yield 0.0
        return total

    def hessians(self, w: Array, fold: Indices) -> Job[Array]:
        """The same for the Hessian, (B, P, P)."""
        total = np.zeros((*w.shape, w.shape[1]))
        for piece, fold_of in self.pieces:
            total += yield from silently(piece.hessian(_slope_outside(piece, w, fold_of, fold)))
        return total


def _slope_outside(cost: LogisticCost, w: Array, fold_of: Indices, fold: Indices) -> Array:
    """A row that is held out gets the slope 0, and with that no curvature either."""
    slope = cost.slope(cost.scores(w))
    fit, row = np.divmod(np.flatnonzero(fold_of == fold[:, None]), len(fold_of))
    slope[fit, ..., row] = 0.0
    return slope


def _stepping(
    rows: FoldRows, fold: Indices, lam: Array, w: Array, gradient: Array, hessian: Array, R: Array
) -> Job[Array]:
    """Newton's method on a stack of fits, (B, P), from weights w where their rows have these derivatives."""
    final, going, age = np.full_like(w, np.nan), np.arange(len(w)), np.zeros(len(w))
    gradient, last = gradient + 2 * lam * w, np.full(len(w), np.nan)
    inverse = yield from _inverting(hessian, lam)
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
        before, gradient = gradient, (yield from rows.gradients(w, fold)) + 2 * lam * w
        inverse = corrected(inverse, move, gradient - before)
        if (stale := is_stale(age, shrinking, w.shape[1])).any():
            hessian = yield from rows.hessians(w[stale], fold[stale])
            inverse[stale], age[stale] = (yield from _inverting(hessian, lam[stale])), 0
    return final


def _differentiating(cost: LogisticCost, w: Array) -> Job[tuple[Array, Array]]:
    """The gradient, (B, P), and the Hessian, (B, P, P), of a cost with no penalty at a stack of weights."""
    gradient, hessian = np.zeros_like(w), np.zeros((*w.shape, w.shape[1]))
    for rows in cost.pieces(w.size // cost.H.shape[1]):
        piece = cost.among(rows)
        slope = piece.slope(piece.scores(w))
        gradient += piece.gradient(w, slope)
        hessian += yield from silently(piece.hessian(slope))
    return gradient, hessian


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
