"""Finding candidates in cross-validation when there are so many inputs that a tree would skip little.

Every point is both a query and a neighbour, so each pair in different folds needs measuring only once.
The folds take turns to bring in a block of points, which meets all the earlier ones. That gives the block's
points their radii, and tells the earlier points which of the block's are within theirs.
Central points come first: they are near most others, so the radii are tight from the start.
"""

from functools import partial

import numpy as np

from core.checks import Array, Indices
from core.jobs import Job, for_each, lastly, mapping, mostly
from core.numerics.neighbors.candidates import Candidates
from core.numerics.neighbors.duplicate_rows import gather
from core.numerics.neighbors.metric import Metric
from core.numerics.neighbors.rough_distances import (
    MOST_CANDIDATES,
    Pairs,
    Rough,
    TooManyCandidates,
    bound_on_kth,
    lift_points,
    within,
)

BLOCK = 96  # points that a fold brings in at a time


def narrowing_by_pairs(
    placed: Array, metric: Metric, folds: Indices, k: int, distortion: Array
) -> Job[Candidates]:
    """The candidates of each placed point, (N, d), among those of other `folds`, (N,). Costs O(N²d / 2)."""
    rough, order = Rough.of(placed, metric, distortion), metric.raised(placed - placed.mean(axis=0)).argsort()
    members = [order[folds[order] == fold] for fold in np.flatnonzero(np.bincount(folds))]
    pairs = yield from mostly(_meeting(rough, members, [lift_points(placed[m], metric) for m in members], k))
    return (yield from lastly(rough.listing(pairs, k)))


def _meeting(rough: Rough, members: list[Indices], columns: list[Array], k: int) -> Job[Pairs]:
    """The pairs within their query's radius, given each fold's points by number and as lifted columns."""
    sizes, total = np.array([len(each) for each in members]), len(rough.lifted)
    turns = max(1, min(sizes.max() // BLOCK, (total - sizes.max()) // (8 * k)))
    cuts = np.ceil(np.linspace(0, sizes, turns + 1)).astype(int).tolist()
    present = cuts[1].copy()  # The first turn's points all meet each other, so that each has k to meet.
    radius, pairs, kept = np.empty(total), [], 0

    def meet(turn: int, fold: int) -> None:
        nonlocal kept
        present[fold] = cuts[turn + 1][fold]
        block = members[fold][cuts[turn][fold] : present[fold]]
        others = [(other, count) for other, count in enumerate(present) if other != fold]
        earlier = np.concatenate([members[other][:count] for other, count in others])
        lifted = np.concatenate([columns[other][:, :count] for other, count in others], axis=1)
        distances = rough.distances(block, lifted)
        radius[block] = rough.radius(bound_on_kth(distances, k), block)
        row, column, found = within(distances, radius[block, None])
        pairs.append((gather(block, row), gather(earlier, column), found))
        kept += len(found)
        if turn > 0:
            row, column, found = within(distances, gather(radius, earlier))
            pairs.append((gather(earlier, column), gather(block, row), found))
            kept += len(found)
        if kept > MOST_CANDIDATES:
            raise TooManyCandidates

    work = range(1, 2 * turns, 2)  # Each turn has more points to meet.
    yield from for_each(range(turns), lambda turn: mapping(range(len(sizes)), partial(meet, turn)), work)
    return Pairs(*map(np.concatenate, zip(*pairs, strict=True)))
