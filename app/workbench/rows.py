"""Which rows train, validate and test. Every model of a project gets the same ones."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np

import core
from app.workbench.project import Project
from core import InputError, Job, Table
from core.checks import Indices, Labels, seeded
from core.folds import row_order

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
    sampled_from: int  # the training rows before sampling; 0 if all are used
    digest: str  # of the rows in each part

    @property
    def train(self) -> Part:
        return self.parts["train"]


def dividing(table: Table, project: Project) -> Job[Rows]:
    """Split all the rows, then leave out the unusable ones, so that no row changes part when features do."""
    y = core.target_values(table, project.target)
    if y.dtype.kind != "f":
        raise InputError(f"“{project.target}” holds categories. Choose a target that is a number.")
    usable = core.usable_rows(table, project.target, project.all_features, project.filter, project.missing)
    yield 0.6
    kept = np.zeros(len(table), dtype=bool)
    kept[usable.rows] = True
    ends = [round(len(table) * share) for share in (1 - project.validation - project.test, 1 - project.test)]
    split = map(np.sort, np.split(row_order(len(table), project.shuffle, project.seed), ends))
    parts = {name: Part(table, r[kept[r]], y[r[kept[r]]]) for name, r in zip(PARTS, split, strict=True)}
    available = len(parts["train"])
    if not available:
        raise InputError("No rows are left to train on. Check the filter, the features and the split.")
    if project.sample:
        parts["train"] = parts["train"].sample(project.sample, project.seed)
    digest = hashlib.sha256(b"|".join(part.rows.tobytes() for part in parts.values())).hexdigest()
    sampled_from = available if len(parts["train"]) < available else 0
    return Rows(parts, usable.dropped, usable.imputed, sampled_from, digest)
