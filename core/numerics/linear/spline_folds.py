"""Cross-validating least squares on splines, whose knots differ from fold to fold.

A fit and its held-out RSS need only the sums HᵀH, Hᵀy and yᵀy, over the training rows and over the held-out
rows. Those are added up for several folds and every number of pieces in one pass.
Sums hold half as many digits as the data, so a fit that they can't settle is left to a plain refit.
"""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

import numpy as np

from core.checks import Array, Indices
from core.data.column import Column
from core.data.spline_basis import SplineBases, quantile_knots
from core.folds import Folds
from core.jobs import Job, for_each, mapping, silently
from core.linalg import HAS_BLAS, WELL_CONDITIONED, each_times, gram, lengths
from core.numerics.linear.spline_points import (
    CHUNK,
    Points,
    at_rows,
    cell_edges,
    summing_powers,
    training_and_held,
)

BATCH = 10  # folds at a time
WIDEST = 64  # With more features, these sums cost as much as plain fits.

Pieces: TypeAlias = tuple[int, ...]  # a number for each spline


def held_out_rss(
    inputs: Sequence[Column], tried: Sequence[Pieces], others: Array, y: Array, folds: Folds
) -> Job[dict[Pieces, Array]]:
    """Each fold's RSS, (K,), with each of the `tried` numbers of pieces for which sums can settle it.

    The features are the constant, `others`, (N, m), and a spline of each input.
    """
    tried = [pieces for pieces in tried if 1 + others.shape[1] + sum(pieces) <= WIDEST]
    if not tried:
        return {}
    columns, units = _standardised(np.vstack([others.T, y]).T)
    A = np.vstack([np.ones(len(y)), columns.T])
    fixed, y, unit = A[:-1], A[-1], units[-1]

    def batch(start: int) -> Job[dict[Pieces, Array]]:
        count, fold = min(BATCH, len(folds) - start), folds.fold_of - start
        fold[(fold < 0) | (fold >= count)] = count  # the rows that all of these folds train on
        members = [*map(folds.held_out, range(start, start + count)), np.flatnonzero(fold == count)]
        by_fold = yield from silently(mapping(members, lambda rows: gram(A.take(rows, axis=1).T)))
        shared = training_and_held(np.array(by_fold))
        if _inverse_root(shared[0, :, :-1, :-1]) is None:
            return {}
        bases = yield from silently(_placing_knots(inputs, tried, fold, count))
        chunks: Iterable[Points] = at_rows(inputs, fixed, y, fold, members) if bases else ()
        knots = [splines[0].knots for splines in bases.values()]
        if knots and len(inputs) == len(fixed) == 1 and (edges := cell_edges(inputs[0], knots)) is not None:
            chunks = yield from silently(summing_powers(inputs[0], edges, y, fold, count))
        sums = yield from _summing(bases, chunks, len(y))
        solved = {pieces: _solve(shared, each) for pieces, each in sums.items()}
        return {pieces: rss * unit * unit for pieces, rss in solved.items() if rss is not None}

    batches = yield from for_each(range(0, len(folds), BATCH), batch)
    settled = (pieces for pieces in tried if all(pieces in each for each in batches))
    return {pieces: np.concatenate([each[pieces] for each in batches]) for pieces in settled}


@np.errstate(all="ignore")  # What isn't finite is noticed in the sums.
def _standardised(A: Array) -> tuple[Array, Array]:
    """Centred columns, in units of their spread. One that varies only by rounding stays too small to fit."""
    mean = A.mean(axis=0)
    centered = A - mean
    units = np.maximum(lengths(centered) / len(A) ** 0.5, 1e-6 * np.abs(mean) + 1e-300)
    return centered / units, units


def _placing_knots(
    inputs: Sequence[Column], tried: Sequence[Pieces], fold: Indices, count: int
) -> Job[dict[Pieces, list[SplineBases]]]:
    """The bases from each fold's training rows, unless ties leave some folds fewer knots than others."""
    knots: dict[Pieces, list[list[tuple[float, ...]]]] = {pieces: [[] for _ in inputs] for pieces in tried}
    for j, x in enumerate(inputs):
        ordered, held_by = x.values[x.order], fold[x.order]
        for k in range(count):
            training = ordered[held_by != k]
            for pieces, splines in knots.items():
                splines[j].append(quantile_knots(training, pieces[j]))
            yield 0.0
    return {
        pieces: [SplineBases(np.array(by_fold)) for by_fold in splines]
        for pieces, splines in knots.items()
        if all(len(each) == len(by_fold[0]) > 1 for by_fold in splines for each in by_fold)
    }


def _summing(
    bases: dict[Pieces, list[SplineBases]], chunks: Iterable[Points], rows: int
) -> Job[dict[Pieces, Array]]:
    """Sᵀ[H y] for the splines' columns S of H, over training and held-out rows: (2, B, p, D + 1)."""
    sums = dict.fromkeys(bases, np.zeros(1))
    for done, points in enumerate(chunks):
        fixed = np.broadcast_to(points.fixed, (points.weights.shape[1], *points.fixed.shape))
        for pieces, splines in bases.items():
            blocks = (basis.at(x).swapaxes(0, 1) for basis, x in zip(splines, points.x, strict=True))
            H = np.concatenate([fixed, *blocks], axis=1)
            sums[pieces] = sums[pieces] + _products(H[:, len(points.fixed) :], H, points)
            yield done * CHUNK / rows
    return sums


@np.errstate(all="ignore")
def _products(some: Array, H: Array, points: Points) -> Array:
    """The sums of some features, (B, a, n), times each of H, (B, D, n), and times y: (2, B, a, D + 1)."""
    sums = np.zeros((2, *some.shape[:2], H.shape[1] + 1))
    for out, weights, targets in zip(sums, points.weights, points.targets, strict=True):
        if len(used := np.flatnonzero(weights.any(axis=1))):  # Only a fold or two hold these rows out.
            b = slice(used[0], used[-1] + 1)
            weighted = some[b] * weights[b, None]
            out[b, :, :-1] = weighted @ H[b].mT if HAS_BLAS else np.einsum("bin,bjn->bij", weighted, H[b])
            out[b, :, -1] = each_times(some[b], targets[b])
    return sums


@np.errstate(all="ignore")
def _solve(shared: Array, splines: Array) -> Array | None:
    """‖y − Hw‖² on each fold's held-out rows, (B,), where HᵀHw = Hᵀy on its training rows. None if unsure.

    `shared`, (2, B, m + 1, m + 1), has the sums of the m fixed features and y, and `splines` the others.
    """
    m, rows, held_rows, squares = shared.shape[2] - 1, *shared[:, :, 0, 0], shared[:, :, -1, -1]
    upper = np.concatenate([shared[:, :, :m, :m], splines[..., :m].mT, shared[:, :, :m, m:]], axis=3)
    sums = np.concatenate([upper, splines], axis=2)
    (G, held_G), (b, held_b) = sums[..., :-1], sums[..., -1]
    if (inverse := _inverse_root(G)) is None:
        return None
    w = each_times(inverse.mT, each_times(inverse, b))
    rss = squares[1] - np.vecdot(w, 2 * held_b - each_times(held_G, w))
    expected = (squares[0] - np.vecdot(w, b)) * held_rows / rows
    terms = squares[1] + np.vecdot(w * w, held_G.diagonal(axis1=1, axis2=2) + held_rows[:, None])
    return np.maximum(rss, 0) if (terms < WELL_CONDITIONED * np.maximum(rss, expected)).all() else None


@np.errstate(all="ignore")
def _inverse_root(G: Array) -> Array | None:
    """L⁻¹ for each HᵀH = LLᵀ, (B, D, D), if all are well conditioned. Every feature is about 1 in size."""
    try:
        inverse = np.asarray(np.linalg.inv(np.linalg.cholesky(G)), dtype=float)
    except np.linalg.LinAlgError:
        return None
    return inverse if (G[:, 0, 0] * np.square(inverse).sum(axis=(1, 2)) < WELL_CONDITIONED).all() else None
