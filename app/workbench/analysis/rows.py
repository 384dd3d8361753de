"""Which rows train, validate and test. Every model of a project gets the same ones."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

import core
from app.workbench.analysis.held_out import Holding, column_of, ties_of
from app.workbench.state.project import Project
from core import InputError, Job, Table
from core.checks import Array, Indices, Labels, Mask, seeded
from core.data.column import Column
from core.data.features import gaps_in
from core.data.limits import MAX_CATEGORIES
from core.validation import leaks

PARTS = {"train": "Training", "validation": "Validation", "test": "Test"}


@dataclass(frozen=True, eq=False)
class Part:
    """Some rows of the table, in their original order."""

    source: Table
    rows: Indices
    y: Labels
    source_ties: dict[str, Any]  # the `groups` or the `time` of all the source's rows, if the folds have any

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def table(self) -> Table:
        return self.source.take(self.rows)

    def numbers(self, column: str) -> Array:
        """One column's values, without a copy of all the others."""
        return self.source.column(column).take(self.rows).numbers(column)

    @cached_property
    def ties(self) -> dict[str, Any]:
        """These rows' `groups` or `time`, as arguments for core."""
        return {name: values[self.rows] for name, values in self.source_ties.items()}

    def most_folds(self, rows: Indices | slice = slice(None)) -> int:
        """How many folds some of these rows could make. In time order, the first time is only trained on."""
        for name, values in self.ties.items():
            return len(np.unique(values[rows], return_counts=True)[0]) - (name == "time")
        return len(self.rows[rows])

    def sample(self, most: int, seed: int = 0) -> "Part":
        """At most this many of the rows, chosen at random."""
        if len(self) <= most:
            return self
        return self.take(np.sort(seeded(seed).permutation(len(self))[:most]))

    def take(self, chosen: Indices | Mask) -> "Part":
        return replace(self, rows=self.rows[chosen], y=self.y[chosen])

    def followed_by(self, other: "Part") -> "Part":
        return replace(
            self, rows=np.concatenate([self.rows, other.rows]), y=np.concatenate([self.y, other.y])
        )


@dataclass(frozen=True, eq=False)
class Rows:
    parts: dict[str, Part]  # by the keys of PARTS
    dropped: dict[str, int]  # by reason
    imputed: dict[str, int]  # by feature
    undefined: dict[str, int]  # those of them in which no column has a gap, as with log(0)
    crowded: dict[str, int]  # the features with too many categories to encode unasked, and how many
    sampled_from: int  # the training rows before sampling; 0 if all are used
    digest: str  # of the rows in each part, and how they are folded
    holding: Holding
    content: list[str]  # the columns that tell a repeated row, if repeats are grouped or left out; else empty
    placed: dict[str, Indices]  # the rows that the split dealt to each part, before any was left out
    left_out: Part  # the rows that would train, had the student not left them out

    @property
    def train(self) -> Part:
        return self.parts["train"]

    def fold_count(self, wanted: int) -> int:
        """As many as are wanted, unless there are too few groups or times for that."""
        return max(min(wanted, self.train.most_folds()), 2) if self.train.ties else wanted


def dividing(table: Table, project: Project, file_sizes: Sequence[int], holding: Holding) -> Job[Rows]:
    """Split all the rows, then leave out the unusable ones, so that no row changes part when features do.

    `file_sizes` are the numbers of rows that came from the training, validation and test files.
    """
    y, classed = _targets(table, project)
    yield 0.2
    usable = core.usable_rows(table, project.target, project.all_features, project.filter, project.missing)
    yield 0.5
    content = _content(table, project, file_sizes[0], holding)
    ties = ties_of(table, holding, content)
    split = _split(table, project, file_sizes, holding, ties)
    kept, dropped = _mask(len(table), usable.rows), dict(usable.dropped)
    placed = _mask(len(table), np.concatenate(split))
    conditions = {
        "they are in neither class": classed,
        f"they have no time in “{holding.by}”": np.isfinite(ties.get("time", np.zeros(len(table)))),
        "they are in no part of the split": placed,
    }
    if project.split != "fractions":  # The student made these parts, so they may overlap.
        kept_at_last = kept & np.logical_and.reduce(list(conditions.values()))
        if content:
            repeat = "they are held-out rows that repeat a row which the models learn from"
            conditions[repeat] = _unseen(core.same_rows(table, content), split, kept_at_last)
        if holding.way == "groups":
            shared = f"they are held-out rows of a “{holding.by}” that the models learn from"
            conditions[shared] = _unseen(ties["groups"], split, kept_at_last)
    for reason, wanted in conditions.items():
        if lost := int((kept & ~wanted).sum()):
            dropped[reason] = lost
            kept &= wanted
    parts = {name: Part(table, r[kept[r]], y[r[kept[r]]], ties) for name, r in zip(PARTS, split, strict=True)}
    available = len(parts["train"])
    if not available:
        reasons = "".join(f" {count:,} are left out because {reason}." for reason, count in dropped.items())
        raise InputError(f"No rows are left to train on.{reasons}")
    if project.sample:
        parts["train"] = parts["train"].sample(project.sample, project.seed)
    sampled_from = available if len(parts["train"]) < available else 0
    # After sampling, so that leaving one row out draws no other sample. A row that a new split holds out is
    # scored, since dropping it for its bad fit would flatter the errors.
    unwanted = np.isin(parts["train"].rows + 1, project.left_out_rows)
    left_out, parts["train"] = parts["train"].take(unwanted), parts["train"].take(~unwanted)
    if not len(parts["train"]):
        raise InputError("No rows are left to train on. Put back some of those that you left out.")
    filled = _filled_in(table, list(usable.imputed), np.concatenate([part.rows for part in parts.values()]))
    yield 0.8
    widths = {name: core.encoded_width(table, [name]) for name in project.all_features}
    crowded = {name: width for name, width in widths.items() if width > MAX_CATEGORIES}
    pieces = [repr(holding).encode(), *(part.rows.tobytes() for part in parts.values())]
    digest = hashlib.sha256(b"|".join(pieces)).hexdigest()
    dealt = dict(zip(PARTS, split, strict=True))
    return Rows(parts, dropped, *filled, crowded, sampled_from, digest, holding, content, dealt, left_out)


def _filled_in(table: Table, features: list[str], rows: Indices) -> tuple[dict[str, int], dict[str, int]]:
    """How many of these rows lack each feature, and how many lack it though its columns have values."""
    imputed, undefined = {}, {}
    for feature in features:
        absent = gaps_in(table, feature)[rows]
        gaps = [table.missing(name)[rows] for name in core.columns_used(table, feature)]
        imputed[feature] = int(absent.sum())
        undefined[feature] = int((absent & ~np.any(gaps, axis=0)).sum())
    return imputed, undefined


def _content(table: Table, project: Project, first_file: int, holding: Holding) -> list[str]:
    """The columns by which repeated rows are told, or none if repeats are let be."""
    if holding.way != "repeats" and (project.split == "fractions" or project.hold_out == "rows"):
        return []
    marks = project.split_column if project.split == "column" else ""
    columns = [name for name in leaks.content_columns(table.take(np.arange(first_file))) if name != marks]
    copies = holding.way == "repeats" or leaks.are_copies(table, columns, core.same_rows(table, columns))
    return columns if copies else []


def _unseen(groups: Indices, split: list[Indices], kept: Mask) -> Mask:
    """The rows whose group has no kept row in an earlier part: training, then validation, then test."""
    seen, unseen = np.zeros(len(groups), dtype=bool), np.ones(len(groups), dtype=bool)
    for rows in split:
        unseen[rows] = ~seen[groups[rows]]
        seen[groups[rows[kept[rows]]]] = True
    return unseen


def _targets(table: Table, project: Project) -> tuple[Labels, Mask]:
    """Each row's target, with classes as 0, 1, …, and which rows belong to the task."""
    column, everything = column_of(table, project.target), np.ones(len(table), dtype=bool)
    if not project.classifies:
        return column.numbers(project.target), everything
    if project.classes:
        return column.as_category().values.astype(np.intp), everything
    positive = _holding(column, project.positive, project.target)
    classed = (
        positive | _holding(column, project.negative, project.target) if project.negative else everything
    )
    return positive.astype(np.intp), classed


def _split(
    table: Table, project: Project, file_sizes: Sequence[int], holding: Holding, ties: dict[str, Any]
) -> list[Indices]:
    if project.split == "files":
        return np.split(np.arange(len(table)), np.cumsum(file_sizes)[:2])
    if project.split == "fractions" and "time" in ties:
        # After the filter, which might otherwise leave out all the latest rows, and so the whole test set.
        dated = core.usable_rows(table, holding.by, [], project.filter).rows
        if not len(dated):
            return [dated] * len(PARTS)
        parts = core.split(len(dated), project.validation, project.test, time=ties["time"][dated])
        return [dated[rows] for rows in parts]
    if project.split == "fractions":
        # By the target's own values, so that choosing other classes moves no row to another part.
        labels = column_of(table, project.target).as_category().values if project.classifies else None
        return list(
            core.split(
                len(table), project.validation, project.test, project.shuffle, project.seed, labels, **ties
            )
        )
    if not project.split_column or not project.train_value:
        raise InputError("Under Split, choose the column to split by, and the value that training rows have.")
    values = [project.train_value, project.validation_value, project.test_value]
    if any(value and values.count(value) > 1 for value in values):
        raise InputError("Under Split, give each part a different value: no row may be in two parts.")
    column = column_of(table, project.split_column)
    return [
        np.flatnonzero(_holding(column, value, project.split_column)) if value else np.zeros(0, dtype=np.intp)
        for value in values
    ]


def _holding(column: Column, value: str, name: str) -> Mask:
    labels = column.as_category()
    if labels.levels is None or value not in labels.levels:
        raise InputError(f"No row has “{value}” in “{name}”.")
    return labels.values == labels.levels.index(value)


def _mask(size: int, rows: Indices) -> Mask:
    mask = np.zeros(size, dtype=bool)
    mask[rows] = True
    return mask
