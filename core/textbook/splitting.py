"""Dividing N rows into those that a model is fitted to and those that it is scored on."""

import numpy as np

from core.checks import Array, Indices


def k_folds(N: int, K: int, seed: int = 0) -> list[Indices]:
    """Shuffle the N row numbers, and cut them into K folds of nearly equal size. K = N is leave-one-out.

    Fold i takes the places ⌊Ni/K⌋ to ⌊N(i + 1)/K⌋ − 1 of the shuffled order.
    """
    shuffled = np.random.default_rng(seed).permutation(N)
    return [np.sort(shuffled[N * i // K : N * (i + 1) // K]) for i in range(K)]


def grouped_folds(groups: Array, K: int, seed: int = 0) -> list[Indices]:
    """Deal whole groups into K folds, so that no group is both fitted and scored. Returns each fold's rows.

    `groups` names each row's group. The folds hold nearly equal numbers of groups.
    """
    names = np.unique(groups)  # each group once
    # isin marks the rows whose group was dealt to the fold, and flatnonzero gives those rows' numbers.
    return [np.flatnonzero(np.isin(groups, names[dealt])) for dealt in k_folds(len(names), K, seed)]


def time_ordered_folds(N: int, K: int) -> list[Indices]:
    """Cut the later half of N rows, which are in time order, into K stretches. Returns each one's rows.

    The earlier half is never held out, so that even the first fit has plenty to learn from.
    """
    half = N // 2
    edges = [half + (N - half) * i // K for i in range(K + 1)]
    return [np.arange(edges[i], edges[i + 1]) for i in range(K)]


def split_rows(N: int, validation: int, test: int, seed: int = 0) -> tuple[Indices, Indices, Indices]:
    """Shuffle the N row numbers, and keep so many for validation and so many for the test.

    Returns the training, validation and test rows.
    """
    shuffled = np.random.default_rng(seed).permutation(N)
    training = N - validation - test
    first, second, third = np.split(shuffled, [training, training + validation])
    return np.sort(first), np.sort(second), np.sort(third)
