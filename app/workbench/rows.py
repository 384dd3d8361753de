"""Which rows train, validate and test. Every model of a project gets the same ones."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

import core
from app.workbench.project import Project
from core import InputError, Job, Table
from core.checks import Indices, Labels, Mask, seeded
from core.data.column import Column
from core.data.limits import MAX_CATEGORIES

PARTS = {"train": "Training", "validation": "Validation", "test": "Test"}


@dataclass(frozen=True, eq=False)
class Part:
    """Some rows of the table, in their original order."""

    source: Table
    rows: Indices
    y: Labels

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def table(self) -> Table:
        return self.source.take(self.rows)

    def sample(self, most: int, seed: int = 0) -> "Part":
        """At most this many of the rows, chosen at random."""
        if len(self) <= most:
            return self
        chosen = np.sort(seeded(seed).permutation(len(self))[:most])
        return Part(self.source, self.rows[chosen], self.y[chosen])

    def followed_by(self, other: "Part") -> "Part":
        return Part(self.source, np.concatenate([self.rows, other.rows]), np.concatenate([self.y, other.y]))


@dataclass(frozen=True, eq=False)
class Rows:
    parts: dict[str, Part]  # by the keys of PARTS
    dropped: dict[str, int]  # by reason
    imputed: dict[str, int]  # by feature
    crowded: dict[str, int]  # the features with too many categories to encode unasked, and how many
    sampled_from: int  # the training rows before sampling; 0 if all are used
    digest: str  # of the rows in each part

    @property
    def train(self) -> Part:
        return self.parts["train"]


def column_of(table: Table, name: str) -> Column:
    """A column, or the values of a formula."""
    return core.Formula(name, table.columns).column(table)


def dividing(table: Table, project: Project, file_sizes: Sequence[int]) -> Job[Rows]:
    """Split all the rows, then leave out the unusable ones, so that no row changes part when features do.

    `file_sizes` are the numbers of rows that came from the training, validation and test files.
    """
    y, classed = _targets(table, project)
    yield 0.2
    usable = core.usable_rows(table, project.target, project.all_features, project.filter, project.missing)
    yield 0.5
    split = _split(table, project, file_sizes)
    kept, dropped = _mask(len(table), usable.rows), dict(usable.dropped)
    placed = _mask(len(table), np.concatenate(split))
    for reason, wanted in (
        ("they are in neither class", classed),
        ("they are in no part of the split", placed),
    ):
        if lost := int((kept & ~wanted).sum()):
            dropped[reason] = lost
            kept &= wanted
    parts = {name: Part(table, r[kept[r]], y[r[kept[r]]]) for name, r in zip(PARTS, split, strict=True)}
    available = len(parts["train"])
    if not available:
        reasons = "".join(f" {count:,} are left out because {reason}." for reason, count in dropped.items())
        raise InputError(f"No rows are left to train on.{reasons}")
    if project.sample:
        parts["train"] = parts["train"].sample(project.sample, project.seed)
    yield 0.8
    widths = {name: core.encoded_width(table, [name]) for name in project.all_features}
    crowded = {name: width for name, width in widths.items() if width > MAX_CATEGORIES}
    digest = hashlib.sha256(b"|".join(part.rows.tobytes() for part in parts.values())).hexdigest()
    sampled_from = available if len(parts["train"]) < available else 0
    return Rows(parts, dropped, usable.imputed, crowded, sampled_from, digest)


def _targets(table: Table, project: Project) -> tuple[Labels, Mask]:
    """Each row's target, with classes as 0 and 1, and which rows belong to the task."""
    column, everything = column_of(table, project.target), np.ones(len(table), dtype=bool)
    if not project.classifies:
        return column.numbers(project.target), everything
    positive = _holding(column, project.positive, project.target)
    classed = (
        positive | _holding(column, project.negative, project.target) if project.negative else everything
    )
    return positive.astype(np.intp), classed


def _split(table: Table, project: Project, file_sizes: Sequence[int]) -> list[Indices]:
    if project.split == "files":
        return np.split(np.arange(len(table)), np.cumsum(file_sizes)[:2])
    if project.split == "fractions":
        # By the target's own values, so that choosing other classes moves no row to another part.
        labels = column_of(table, project.target).as_category().values if project.classifies else None
        return list(
            core.split(len(table), project.validation, project.test, project.shuffle, project.seed, labels)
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
