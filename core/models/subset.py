"""Least squares on a chosen few of the features."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress, count
from typing import Any

import numpy as np

from core.checks import (
    Array,
    Indices,
    Mask,
    check_choice,
    check_data,
    check_shape,
    check_target,
    check_whole,
    counted,
)
from core.errors import InputError
from core.jobs import Job, lastly, mostly, part, run
from core.models.least_squares import LeastSquares
from core.numerics.linear.best_subsets import choosing_subsets
from core.numerics.linear.every_subset import best_of_each_size, enumerating, subset_sizes
from core.numerics.linear.far_rows import finding_far_rows
from core.numerics.linear.polynomial_basis import Basis
from core.numerics.linear.summary import Fits, Summary, summarising_rows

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

    def solves_in_steps(self) -> bool:
        return self.search != "all"

    def solving(self, summary: Summary, basis: Basis, name: str, values: Sequence[Any]) -> Job[Fits]:
        """A search passes through every size on its way, so one search serves them all."""
        found = yield from choosing_subsets(summary, self.search, np.array(values, dtype=np.intp))
        return Fits.of(summary, found.weights, intercept=True)

    def _summarising(self, X: Array, y: Array, basis: Basis) -> Job[tuple[Summary, Basis]]:
        """A search needs the features as they are, so it can't use those that far rows hide."""
        summary = yield from mostly(summarising_rows(X, y, basis))
        if summary.inverse is None and self.size > np.count_nonzero(summary.independent):
            far = yield from lastly(finding_far_rows(X, basis, True))
            if far is not None and (far.independent & ~summary.independent).any():
                raise far.refusal(X, "use a smaller size, or least squares on all the features")
        return summary, basis

    def _learning(self, summary: Summary, basis: Basis, X: Array, y: Array) -> Job[None]:
        found = yield from part(choosing_subsets(summary, self.search, np.array([int(self.size)])), 0, 2)
        yield from part(self._learning_on(found.chosen[0, 0], summary, basis, X, y), 1, 2)

    def _adopting(self, weights: Array, summary: Summary, basis: Basis, X: Array, y: Array) -> Job[None]:
        """The weights show which features were chosen, unless one of those has the weight 0."""
        if np.count_nonzero(weights) < self.size:
            return self._learning(summary, basis, X, y)
        return self._learning_on(weights != 0, summary, basis, X, y)

    def _learning_on(self, chosen: Mask, summary: Summary, basis: Basis, X: Array, y: Array) -> Job[None]:
        yield from super()._learning(replace(summary, found=chosen[None], inverse=None), basis, X, y)
        self.summary_, self.chosen_ = summary, np.flatnonzero(chosen).tolist()

    def _offered(self) -> Mask:
        return np.asarray(self.system_.inverse[0].any(axis=1))

    def notes(self, names: Sequence[str] | None = None) -> list[str]:
        notes = super().notes(names)
        if len(self.chosen_) < self.size:
            notes.append(
                f"Only {len(self.chosen_)} of the features are used, since the rest add nothing to those."
            )
        return notes


@dataclass(frozen=True)
class SubsetMove:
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
    steps: list[SubsetMove]  # Empty for "all".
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
    summary = yield from part(summarising_rows(X, y), 0, 2)
    shares = yield from part(enumerating(summary), 1, 2)
    return AllSubsets(shares * summary.length[0, -1] ** 2, subset_sizes(X.shape[1]))


def all_subsets(X: Any, y: Any) -> AllSubsets:
    """The training RSS of every subset of the columns of X."""
    return run(trying_all_subsets(X, y))


def searching_subsets(
    X: Any, y: Any, search: str = "forward", largest: int | None = None
) -> Job[SubsetSearch]:
    """Run one search over the sizes from 0 to `largest`, which is D by default."""
    X = check_shape(X)
    y, D = check_target(y, len(X)), X.shape[1]
    Subset(D if largest is None else largest, search).check(D)
    summary = yield from part(summarising_rows(X, y), 0, 2)
    sizes = np.arange(int(D if largest is None else largest) + 1)
    found = yield from part(choosing_subsets(summary, search, sizes), 1, 2)
    total = float(summary.length[0, -1]) ** 2
    steps, fits = [], 2**D
    if search != "all":
        route, shares = found.route()
        features, counts = (route[1:] != route[:-1]).argmax(axis=1), route.sum(axis=1)
        added, before = counts[1:] > counts[:-1], counts[:-1]
        steps = list(
            map(
                SubsetMove,
                features.tolist(),
                added.tolist(),
                _columns(route[1:]),
                (shares[1:] * total).tolist(),
            )
        )
        fits = int(((D - before) * added + before * (search != "forward")).sum())
    return SubsetSearch(_columns(found.chosen[0]), found.shares[0] * total, steps, fits)


def search_subsets(X: Any, y: Any, search: str = "forward", largest: int | None = None) -> SubsetSearch:
    """The subset that a search finds for each size, with its training RSS."""
    return run(searching_subsets(X, y, search, largest))


def _columns(subsets: Mask) -> list[tuple[int, ...]]:
    return [tuple(compress(count(), chosen)) for chosen in subsets.tolist()]
