"""Cross-validating least squares on splines, whose knots differ from fold to fold.

A fit and its held-out RSS need only the sums HᵀH, Hᵀy and yᵀy, over the training rows and over the held-out
rows. Those are added up for several folds and every number of pieces in one pass.
Sums hold half as many digits as the data, so a fit that they can't settle is left to a plain refit.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate, pairwise
from typing import TypeAlias

import numpy as np

from core.checks import Array, Indices
from core.data.column import Column
from core.data.spline_basis import quantile_knots, rising_splines
from core.folds import Folds
from core.jobs import Job, for_each, lastly, mapping, mostly, silently
from core.linalg import HAS_BLAS, WELL_CONDITIONED, each_times, gram, lengths, order_of
from core.numerics.linear.spline_points import Points, at_rows, cell_edges, standing_in, training_and_held

BATCH = 10  # folds at a time
CHUNK = 1200  # rows at a time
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
        knots = yield from silently(_placing_knots(inputs, tried, fold, folds.sizes[start : start + count]))
        sums = dict.fromkeys(knots, np.zeros(1))

        def add(pieces: Pieces, points: Points) -> None:
            sums[pieces] = sums[pieces] + _products(knots[pieces], points)

        def adding_rows(rows: Indices) -> Job[list[None]]:
            return mapping(knots, partial(add, points=at_rows(inputs, fixed, y, fold, count, rows)))

        firsts = [splines[0] for splines in knots.values()]
        if knots and len(inputs) == len(fixed) == 1 and (edges := cell_edges(inputs[0], firsts)) is not None:
            points = yield from mostly(standing_in(inputs[0], edges, firsts, y, fold))
            yield from lastly(mapping(zip(knots, points, strict=True), lambda each: add(*each)))
        elif knots:
            yield from for_each(np.array_split(np.concatenate(members), len(y) // CHUNK + 1), adding_rows)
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
    inputs: Sequence[Column], tried: Sequence[Pieces], fold: Indices, sizes: Indices
) -> Job[dict[Pieces, list[Array]]]:
    """Each spline's knots in each fold, (B, K), unless ties leave some folds fewer knots than others."""

    def place(j: int) -> Iterator[tuple[tuple[float, ...], ...]]:
        x, numbers = inputs[j], [pieces[j] for pieces in tried]
        places = order_of(fold[x.order], len(sizes))
        ordered, held = x.values[x.order], np.split(places, np.cumsum(sizes))[:-1]
        return zip(*[list(quantile_knots(ordered, numbers, each)) for each in held], strict=True)

    by_input = yield from mapping(range(len(inputs)), place)
    return {
        pieces: [np.array(by_fold) for by_fold in splines]
        for pieces, *splines in zip(tried, *by_input, strict=True)
        if all(len(each) == len(by_fold[0]) > 1 for by_fold in splines for each in by_fold)
    }


@np.errstate(all="ignore")
def _products(knots: list[Array], points: Points) -> Array:
    """Sᵀ[H y] for the splines' columns S of H, over training and held-out rows: (2, B, D, D + 1).

    The fixed features' rows are left 0. HᵀH is symmetric, so each spline's products with later ones are too.
    """
    (m, n), B = points.fixed.shape, len(knots[0])
    ends = list(accumulate((each.shape[1] - 1 for each in knots), initial=m))
    H, sums = np.empty((ends[-1], B, n)).swapaxes(0, 1), np.zeros((2, B, ends[-1], ends[-1] + 1))
    H[:, :m] = points.fixed
    for x, each, (start, stop) in zip(points.x, knots, pairwise(ends), strict=True):
        rising_splines(x, each, H[:, start:stop].swapaxes(0, 1))
    for out, weights, targets in zip(sums, points.weights, points.targets, strict=True):
        if len(used := np.flatnonzero(weights.any(axis=1))):  # Only a fold or two hold these rows out.
            b = slice(used[0], used[-1] + 1)
            out[b, m:, -1] = each_times(H[b, m:], targets[b])
            for start, stop in pairwise(ends):
                S, T = H[b, start:stop] * weights[b, None], H[b, :stop]
                out[b, start:stop, :stop] = S @ T.mT if HAS_BLAS else np.einsum("bin,bjn->bij", S, T)
    return sums


@np.errstate(all="ignore")
def _solve(shared: Array, sums: Array) -> Array | None:
    """‖y − Hw‖² on each fold's held-out rows, (B,), where HᵀHw = Hᵀy on its training rows. None if unsure.

    `shared`, (2, B, m + 1, m + 1), has the sums of the m fixed features and y, which `sums` lacks.
    """
    m, rows, held_rows, squares = shared.shape[2] - 1, *shared[:, :, 0, 0], shared[:, :, -1, -1]
    sums[..., :m, :m], sums[..., :m, -1] = shared[..., :m, :m], shared[..., :m, m]
    lower, (b, held_b) = sums[..., :-1], sums[..., -1]
    G, held_G = np.where(np.tri(b.shape[1], dtype=bool), lower, lower.mT)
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
