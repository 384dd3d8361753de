"""Which rows are held out in each round of validation."""

from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from core.checks import Array, Indices, check_labels, check_number, check_switch, check_whole, counted, seeded
from core.errors import InputError


@dataclass(frozen=True, eq=False)
class Folds:
    """K disjoint sets of held-out rows. A fold's model is trained on every row that the fold doesn't hold.

    Fold i holds order[bounds[i]:bounds[i + 1]], so even leave-one-out takes O(N) memory.
    A validation set is the case K = 1, where `order` lists only some of the rows.
    """

    rows: int
    order: Indices
    bounds: Indices

    def __len__(self) -> int:
        return len(self.bounds) - 1

    @property
    def sizes(self) -> Indices:
        """How many rows each fold holds out, (K,)."""
        return np.diff(self.bounds)

    @property
    def fewest_training(self) -> int:
        """The number of rows in the smallest training set."""
        return self.rows - int(self.sizes.max())

    @property
    def leave_one_out(self) -> bool:
        """Whether every row is a fold of its own."""
        return len(self) == self.rows

    @property
    def fold_of(self) -> Indices:
        """The fold that holds out each row, (N,); −1 for a row that is only ever trained on."""
        fold = np.full(self.rows, -1, dtype=np.intp)
        fold[self.order] = np.repeat(np.arange(len(self)), self.sizes)
        return fold

    def held_out(self, i: int) -> Indices:
        """The rows that fold i is scored on, in increasing order."""
        return self.order[self.bounds[i] : self.bounds[i + 1]]

    def training(self, i: int) -> Indices:
        """The rows that fold i is trained on, in increasing order."""
        kept = np.ones(self.rows, dtype=bool)
        kept[self.held_out(i)] = False
        return np.flatnonzero(kept)

    def only(self, i: int) -> "Folds":
        """Fold i alone, as a validation set."""
        held = self.held_out(i)
        return Folds(self.rows, held, np.array([0, len(held)], dtype=np.intp))

    def sums(self, values: Array) -> Array:
        """Add up, fold by fold, values that are listed like `order`: (..., len(order)) → (..., K)."""
        return np.add.reduceat(values, self.bounds[:-1], axis=-1)

    def same_as(self, other: "Folds") -> bool:
        """Whether both hold out the same rows in the same rounds."""
        return (
            self.rows == other.rows
            and np.array_equal(self.bounds, other.bounds)
            and np.array_equal(self.order, other.order)
        )


def make_folds(
    rows: int, folds: Folds | float | str = 10, shuffle: bool = True, seed: int = 0, labels: Any = None
) -> Folds:
    """Divide N rows into folds. Costs O(N log N).

    `folds` is a number of folds K; "loo" for leave-one-out; a fraction such as 0.2 for one validation
    set; or ready-made Folds. Unshuffled, fold i is rows ⌊Ni/K⌋ to ⌊N(i+1)/K⌋ − 1, and a validation set is
    the last rows. Shuffled folds with `labels` are stratified: each gets its share of every class.
    """
    if isinstance(folds, Folds):
        if folds.rows != rows:
            raise InputError(
                f"These folds were made for {counted(folds.rows, 'row')}; the data has {rows:,}."
            )
        return folds
    if rows < 2:
        raise InputError("Validation needs at least 2 rows: one to train on and one to hold out.")
    if isinstance(folds, str) and folds == "loo":
        return Folds(rows, np.arange(rows), np.arange(rows + 1))
    if not isinstance(folds, Real):
        raise InputError(f'folds must be a number of folds, a fraction to hold out or "loo", not {folds!r}.')
    stratified = shuffle and labels is not None
    order = row_order(rows, shuffle, seed, labels)
    if 0 < check_number(folds, "folds") < 1:
        held = min(max(round(rows * float(folds)), 1), rows - 1)
        return hold_out(rows, order[evenly_spaced(rows, held)] if stratified else order[rows - held :])
    count = check_whole(folds, "The number of folds", least=2)
    if count > rows:
        raise InputError(
            f"There are more folds ({count:,}) than rows ({rows:,}). Use at most {rows:,} folds."
        )
    fold_of = np.empty(rows, dtype=np.intp)
    if stratified:
        fold_of[order] = np.arange(rows) % count  # dealt like cards, one class after another
    else:
        bounds = np.arange(count + 1, dtype=np.int64) * rows // count  # Ni can pass 32 bits
        fold_of[order] = np.repeat(np.arange(count), np.diff(bounds).astype(np.intp))
    # NumPy sorts small integers by radix, in O(N).
    by_fold = np.argsort(fold_of.astype(np.min_scalar_type(count)), kind="stable")
    return Folds(rows, by_fold, np.concatenate([[0], np.cumsum(np.bincount(fold_of))]).astype(np.intp))


def hold_out(rows: int, validation: Any) -> Folds:
    """One validation set: hold out these row numbers (from 0) of N rows, and train on the rest."""
    given = np.asarray(validation)
    if given.size == 0:
        raise InputError("The validation set is empty. Hold out at least one row.")
    if given.ndim != 1 or given.dtype.kind not in "iu" or given.min() < 0 or given.max() >= rows:
        raise InputError(f"The validation set must be a list of row numbers from 0 to {rows - 1:,}.")
    held = np.flatnonzero(np.bincount(given.astype(np.intp)))
    if len(held) < len(given):
        raise InputError("The validation set lists a row more than once.")
    if len(held) == rows:
        raise InputError("The validation set takes every row, which leaves none to train on.")
    return Folds(rows, held, np.array([0, len(held)], dtype=np.intp))


def row_order(rows: int, shuffle: bool, seed: int, labels: Any = None) -> Indices:
    """The rows as they come, or shuffled by `seed` and then grouped by label if there are labels."""
    if not check_switch(shuffle, "shuffle"):
        return np.arange(rows)
    order = seeded(seed).permutation(rows).astype(np.intp)
    if labels is None:
        return order
    return order[np.argsort(check_labels(labels, rows)[order], kind="stable")]


def evenly_spaced(rows: int, count: int) -> Indices:
    """`count` positions spread evenly over 0 to N − 1. Among rows grouped by label, a stratified sample."""
    return ((2 * np.arange(count, dtype=np.int64) + 1) * rows // (2 * max(count, 1))).astype(np.intp)


def take(X: Any, rows: Indices) -> Any:
    """Some rows of an array, a table or a pandas data frame."""
    return X.iloc[rows] if hasattr(X, "iloc") else X[rows]
