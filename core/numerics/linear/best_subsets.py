"""The subset that a search chooses for each size, and its fit, for each of K summaries."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.checks import Array, Indices, Mask, counted
from core.errors import InputError
from core.jobs import Job, for_each, lastly, listing, mostly
from core.linalg import WORK_PER_STEP
from core.numerics.linear.every_subset import best_of_each_size, enumerating, subset_sizes
from core.numerics.linear.subset_search import Stepper, backward, forward
from core.numerics.linear.summary import Summary


class Walk(NamedTuple):
    """The state of K searches after each of their S steps."""

    settled: Mask  # (S, K): whether this subset is a candidate, and not just on the way to one
    size: Indices  # (S, K)
    inside: Mask  # (S, K, D + 1)
    products: Array  # (S, K, D + 1): the weights, for the features inside
    shares: Array  # (S, K): RSS / Σ(y − ȳ)²


@dataclass(frozen=True)
class Subsets:
    """What K searches chose for each of V sizes."""

    chosen: Mask  # (K, V, D)
    weights: Array  # (K, V, D)
    shares: Array  # (K, V)
    walk: Walk

    def route(self) -> tuple[Mask, Array]:
        """The subsets that the first search passed through, (S, D), and their shares."""
        settled, size, inside, _, shares = self.walk
        first = int(settled[:, 0].argmax())
        moved = size[:, 0] != np.append(-1, size[:-1, 0])
        moved[:first], moved[first] = False, True
        return inside[moved, 0, :-1], shares[moved, 0]


def choosing_subsets(summary: Summary, search: str, sizes: Indices) -> Job[Subsets]:
    """Search each summary for the subsets of these V sizes."""
    K, D = summary.mean[:, :-1].shape
    fits = Stepper(summary)
    if search == "all":
        every = subset_sizes(D)

        def best_of(k: int) -> Job[Indices]:
            return best_of_each_size((yield from enumerating(summary[k : k + 1])), every)

        best = np.column_stack((yield from mostly(for_each(range(K), best_of))))
        steps = _visiting(fits, best[np.unique(sizes), :, None] >> np.arange(D) & 1 == 1)
    elif search == "backward":
        if summary.rows.min() <= D:
            raise InputError(
                f"A backward search starts from a fit to all {D} features, which needs more than "
                f'{counted(int(summary.rows.min()), "training row")}. Search "forward" instead.'
            )
        steps = backward(fits, sizes.min())
    else:
        steps = forward(fits, D if search == "both" else sizes.max(), dropping=search == "both")

    top = min(D, int(summary.rows.max()))
    states = ((settled, fits.size, fits.inside.copy(), fits.products, fits.unexplained) for settled in steps)
    pause = WORK_PER_STEP // (20 * fits.V.size + 200_000) + 1
    walking = listing(states, top / 2, pause)
    taken = yield from (lastly(walking) if search == "all" else walking)
    walk = Walk._make(np.array(each) for each in zip(*taken, strict=True))
    at = _best_steps(walk, top)[:, np.minimum(sizes, top)], fits.each[:, None]
    weights = walk.products[at] * walk.inside[at] * (fits.length[:, -1:] / fits.length)[:, None]
    return Subsets(walk.inside[at][:, :, :-1], weights[:, :, :-1], walk.shares[at], walk)


def _best_steps(walk: Walk, top: int) -> Indices:
    """Where the best subset of each size up to `top` settled, (K, top + 1). Of ties, the first.

    A size that is never reached takes the one below.
    """
    S, K = walk.settled.shape
    steps, k = walk.settled.nonzero()
    size, share = walk.size[steps, k], walk.shares[steps, k]
    least, best = np.full((K, top + 1), np.inf), np.full((K, top + 1), S - 1)
    np.minimum.at(least, (k, size), share)
    close = share <= least[k, size] * (1 + 1e-9) + 1e-20
    np.minimum.at(best, (k[close], size[close]), steps[close])
    reached = np.maximum.accumulate(np.where(least < np.inf, np.arange(top + 1), 0), axis=1)
    return best[np.arange(K)[:, None], reached]


def _visiting(fits: Stepper, subsets: Mask) -> Iterator[Mask]:
    nobody = np.zeros(len(fits.each), dtype=bool)
    for wanted in subsets:
        for _ in fits.moving_to(wanted):
            yield nobody
        yield ~nobody
