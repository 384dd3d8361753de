"""One neighbour search for all the folds of a cross-validation.

A held-out row's nearest training rows are its nearest rows in other folds. So one search of all the rows
serves every fold, if each query skips its own fold and measures with that fold's scaling. It goes through
one tree or, with many inputs, through all the pairs.
"""

from collections.abc import Callable

import numpy as np

from core.checks import Array, Indices
from core.folds import Folds
from core.jobs import Job, lastly, mostly, silently
from core.numerics.neighbors.all_pairs import narrowing_by_pairs
from core.numerics.neighbors.candidates import Candidates
from core.numerics.neighbors.duplicate_rows import Distinct
from core.numerics.neighbors.metric import Metric
from core.numerics.neighbors.rough_distances import MOST_CANDIDATES, TooManyCandidates
from core.numerics.neighbors.search import Index, Queries, Summarise, assemble, build_index
from core.textbook.scaling import learn_scaling

LARGEST_SHARE = 0.25  # of the rows in one fold; beyond it, too many points would be skipped
MOST_DISTORTION = 1.15  # A fold whose scaling is further out of proportion would widen the search too much.


def searching_folds(
    X: Array, metric: Metric, scale: str, folds: Folds, k: int, summariser: Callable[[Distinct], Summarise]
) -> Job[Array | None]:
    """The result, (N, ...), of each row of X, (N, d), from its neighbours in other folds.

    `summariser` is told how the rows were merged. Returns None where a search for each fold is quicker.
    """
    inputs = metric.select(X)
    by_pairs = suits_pairs(folds, inputs.shape[1], k)
    if not (_all_in_small_folds(folds) and (by_pairs or suits_tree(folds, inputs.shape[1], k))):
        return None
    data = metric.merge(X)
    distinct_points = len(data.points)
    if distinct_points < folds.rows:  # Equal rows can be merged only within a fold.
        data = data.split(folds.fold_of)
    fold_of_point = folds.fold_of[data.rows[data.first]]
    fewest_others = len(data.points) - np.bincount(fold_of_point).max()
    if len(data.points) > 1.2 * distinct_points or fewest_others < k:
        return None
    ratios = None
    if scale != "none":
        by_fold = yield from silently(_scale_ratios(inputs, scale, folds))
        if not (by_fold.max(axis=1) < MOST_DISTORTION * by_fold.min(axis=1)).all():
            return None
        ratios = by_fold[folds.fold_of]
    queries, summarise = Queries(inputs, ratios, folds.fold_of), summariser(data)
    if by_pairs:
        return (yield from _searching_pairs(data, metric, queries, fold_of_point, k, summarise))
    index = yield from silently(build_index(data, metric, fold_of_point))
    assert index.trees is not None
    # Folds that are cut from sorted rows hold their own neighbours, and would search far for others.
    in_tree = index.trees.folds
    alike = np.add.reduceat(in_tree[1:] == in_tree[:-1], np.arange(0, len(in_tree) - 1, 32), dtype=np.intp)
    return (yield from index.searching(queries, k, summarise)) if alike.max() < 24 else None


def suits_pairs(folds: Folds, inputs: int, k: int) -> bool:
    """Whether the rows are too few, for their inputs, for a tree to skip half of the pairs."""
    return inputs >= 8 and folds.rows <= min(350 * inputs, MOST_CANDIDATES / 3 / k) and len(folds) <= 20


def suits_tree(folds: Folds, inputs: int, k: int) -> bool:
    """Whether the trees saved outweigh the points skipped."""
    return inputs > 1 and k <= len(folds) * (4 + 2000 / folds.rows)


def _all_in_small_folds(folds: Folds) -> bool:
    small = folds.sizes.max() <= LARGEST_SHARE * folds.rows
    return bool(small and len(folds.order) == folds.rows and not folds.leave_one_out)


def _searching_pairs(
    data: Distinct, metric: Metric, queries: Queries, fold_of_point: Indices, k: int, summarise: Summarise
) -> Job[Array]:
    """The queries' results from all the pairs, or from a tree if ties make those too many to hold."""
    distortion = queries.distortion(data.rows[data.first], metric.power)
    try:
        near = yield from mostly(
            narrowing_by_pairs(metric.place(data.points), metric, fold_of_point, k, distortion)
        )
    except TooManyCandidates:
        index = yield from lastly(silently(build_index(data, metric, fold_of_point)))
        return (yield from lastly(index.searching(queries, k, summarise)))
    point = data.point_of_row()
    near = Candidates(near.points, near.starts[point], near.counts[point])
    job = Index(metric, data, None).ranking(queries, np.arange(len(point)), near, summarise)
    return assemble((yield from lastly(job)))


def _scale_ratios(inputs: Array, scale: str, folds: Folds) -> Job[Array]:
    """By how much each input's 1/s_j grows when the scaling is learned without each fold, (K, d)."""
    columns = np.ascontiguousarray(inputs.T)
    whole = learn_scaling(columns.T, scale).spread

    def spread(training: Indices, held: Indices) -> Job[Array]:
        yield 0.0
        return learn_scaling(columns.take(training, axis=1).T, scale).spread

    return np.where(np.isinf(whole), 0.0, whole) / np.array((yield from folds.each(spread)))
