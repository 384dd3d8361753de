"""Least squares on a chosen few of the features."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np

from core.basis import Basis
from core.checks import Array, Indices, Mask, check_choice, check_data, check_whole, counted
from core.errors import InputError
from core.jobs import Job, part, run
from core.least_squares import LeastSquares
from core.linear import Fits
from core.products import WORK_PER_STEP, between
from core.subset_search import Stepper, backward, best_of_each_size, enumerating, forward, subset_sizes
from core.summary import Summary, summarising_rows

SEARCHES = ("all", "forward", "backward", "both")
MOST_FOR_ALL = 20


class Subset(LeastSquares):
    """Least squares on the `size` features that a search finds best. The others get weight 0.

    "all"        tries all 2^D subsets, for up to 20 features
    "forward"    starts with none, and adds the feature that lowers the RSS most: O(D²) fits
    "backward"   starts with all, and drops the feature that raises it least: O(D²) fits
    "both"       goes forward to all D, but drops a feature whenever that beats the best smaller subset
                 so far, and keeps the best subset of this size that it met

    `chosen_` lists the columns used. It is shorter than `size` if the rest are combinations of those.
    """

    swept = ("size",)

    def __init__(self, size: int = 1, search: str = "forward") -> None:
        self.size = size
        self.search = search

    def check(self, inputs: int) -> None:
        if check_whole(self.size, "size", least=0) > inputs:
            raise InputError(f"size is {self.size}, but the data has only {counted(inputs, 'feature')}.")
        if check_choice(self.search, "search", SEARCHES) == "all" and inputs > MOST_FOR_ALL:
            raise InputError(
                f"2^{inputs} subsets are too many to try: the limit is {MOST_FOR_ALL} features. "
                'Use fewer, or search "forward", "backward" or "both".'
            )

    def is_smoother(self, name: str) -> bool:
        """Leaving a row out can change which features are chosen."""
        return False

    def solving(self, summary: Summary, basis: Basis, name: str, values: Sequence[Any]) -> Job[Fits]:
        """A search passes through every size on its way, so one search serves them all."""
        found = yield from _searching(summary, self.search, np.array(values, dtype=np.intp))
        return Fits.of(summary, found.weights, intercept=True)

    def _learning(self, summary: Summary, basis: Basis, X: Array, y: Array) -> Job[None]:
        found = yield from part(_searching(summary, self.search, np.array([int(self.size)])), 0, 2)
        yield from part(super()._learning(replace(summary, found=found.chosen[:, 0]), basis, X, y), 1, 2)
        self.summary_, self.chosen_ = summary, np.flatnonzero(found.chosen).tolist()

    def notes(self, names: Sequence[str] | None = None) -> list[str]:
        notes = super().notes(names)
        if len(self.chosen_) < self.size:
            notes.append(
                f"Only {len(self.chosen_)} of the features are used, since the rest add nothing to those."
            )
        return notes


@dataclass(frozen=True)
class Step:
    """One move of a greedy search, with the subset and RSS that it led to."""

    feature: int
    added: bool
    subset: tuple[int, ...]
    rss: float


@dataclass(frozen=True, eq=False)
class SubsetSearch:
    """What `Subset(size, search)` chooses for each size from 0, and how the search got there."""

    subsets: list[tuple[int, ...]]
    rss: Array
    steps: list[Step]  # Empty for "all".
    fits: int  # How many candidate fits were compared.


@dataclass(frozen=True, eq=False)
class AllSubsets:
    """The training RSS and the size of every subset, (2^D,). Subset i has feature j if bit j of i is set."""

    rss: Array
    sizes: Indices

    def features(self, index: int) -> tuple[int, ...]:
        """The columns of subset `index`."""
        return tuple(j for j in range(self.sizes[-1]) if index >> j & 1)

    def index(self, features: Sequence[int]) -> int:
        """Where the subset with these columns is."""
        return sum(1 << check_whole(j, "A feature", least=0, most=self.sizes[-1] - 1) for j in set(features))

    def best(self, size: int) -> tuple[int, ...]:
        """The columns of the subset of this size with the least RSS."""
        size = check_whole(size, "size", least=0, most=self.sizes[-1])
        return self.features(best_of_each_size(self.rss / (self.rss[0] or 1.0), self.sizes)[size])


def trying_all_subsets(X: Any, y: Any) -> Job[AllSubsets]:
    """Fit least squares to every subset of the columns of X, (N, D ≤ 20). Costs O(ND² + 2^D)."""
    X, y = check_data(X, y)
    Subset(0, "all").check(X.shape[1])
    summary = yield from between(summarising_rows(X, y), 0, 0.2)
    shares = yield from between(enumerating(summary), 0.2, 1)
    return AllSubsets(shares * summary.length[0, -1] ** 2, subset_sizes(X.shape[1]))


def all_subsets(X: Any, y: Any) -> AllSubsets:
    """The training RSS of every subset of the columns of X."""
    return run(trying_all_subsets(X, y))


def searching_subsets(
    X: Any, y: Any, search: str = "forward", largest: int | None = None
) -> Job[SubsetSearch]:
    """Run one search over the sizes from 0 to `largest`, which is D by default."""
    X, y = check_data(X, y)
    D = X.shape[1]
    Subset(D if largest is None else largest, search).check(D)
    summary = yield from part(summarising_rows(X, y), 0, 2)
    visited: list[tuple[Mask, float]] = []
    sizes = np.arange(int(D if largest is None else largest) + 1)
    found = yield from part(_searching(summary, search, sizes, visited), 1, 2)
    total = float(summary.length[0, -1]) ** 2
    steps, fits = [], 2**D if search == "all" else 0
    for (before, _), (after, share) in pairwise(visited if search != "all" else []):
        j = int((before != after).argmax())
        steps.append(Step(j, bool(after[j]), _columns(after), share * total))
        fits += (D - before.sum()) * after[j] + before.sum() * (search != "forward")
    return SubsetSearch([_columns(row) for row in found.chosen[0]], found.shares[0] * total, steps, int(fits))


def search_subsets(X: Any, y: Any, search: str = "forward", largest: int | None = None) -> SubsetSearch:
    """The subset that a search finds for each size, with its training RSS."""
    return run(searching_subsets(X, y, search, largest))


@dataclass(frozen=True)
class _Found:
    chosen: Mask  # (K, V, D)
    weights: Array  # (K, V, D)
    shares: Array  # (K, V): RSS / Σ(y − ȳ)²


def _searching(
    summary: Summary, search: str, sizes: Indices, visited: list[tuple[Mask, float]] | None = None
) -> Job[_Found]:
    """The subsets of these V sizes for each of K summaries. `visited` collects the first one's route."""
    K, D = summary.mean[:, :-1].shape
    fits, start = Stepper(summary), 0.0
    if search == "all":
        start, every = 0.9, subset_sizes(D)
        best = np.empty((D + 1, K), dtype=np.intp)
        for i in range(K):
            shares = yield from part(enumerating(summary[i : i + 1]), i, K / start)
            best[:, i] = best_of_each_size(shares, every)
        walk = _visiting(fits, best[np.unique(sizes), :, None] >> np.arange(D) & 1 == 1)
    elif search == "backward":
        if summary.rows.min() <= D:
            raise InputError(
                f"A backward search starts from a fit to all {D} features, which needs more than "
                f'{counted(int(summary.rows.min()), "training row")}. Search "forward" instead.'
            )
        walk = backward(fits, sizes.min())
    else:
        walk = forward(fits, D if search == "both" else sizes.max(), dropping=search == "both")

    # Each size keeps the best subset that settles there. A size that is never reached takes the one below.
    top = min(D, int(summary.rows.max()))
    found = _Found(
        np.zeros((K, top + 1, D), dtype=bool), np.zeros((K, top + 1, D)), np.full((K, top + 1), np.nan)
    )
    pause = WORK_PER_STEP // (20 * fits.V.size + 200_000) + 1
    for step, settled in enumerate(walk):
        size = fits.inside.sum(axis=1)
        k = np.flatnonzero(
            settled & ~(found.shares[fits.each, size] <= fits.unexplained * (1 + 1e-9) + 1e-20)
        )
        found.chosen[k, size[k]], found.weights[k, size[k]] = fits.inside[k, :-1], fits.weights[k]
        found.shares[k, size[k]] = fits.unexplained[k]
        if visited is not None and ((visited[-1][0] != fits.inside[0, :-1]).any() if visited else settled[0]):
            visited.append((fits.inside[0, :-1].copy(), float(fits.unexplained[0])))
        if step % pause == pause - 1:
            yield start + (1 - start) * step / (step + top / 2)
    reached = np.maximum.accumulate(np.where(np.isnan(found.shares), 0, np.arange(top + 1)), axis=1)
    at = fits.each[:, None], reached[:, np.minimum(sizes, top)]
    return _Found(found.chosen[at], found.weights[at], found.shares[at])


def _visiting(fits: Stepper, subsets: Mask) -> Iterator[Mask]:
    for wanted in subsets:
        for _ in fits.moving_to(wanted):
            yield np.zeros(len(wanted), dtype=bool)
        yield np.ones(len(wanted), dtype=bool)


def _columns(chosen: Mask) -> tuple[int, ...]:
    return tuple(np.flatnonzero(chosen).tolist())
