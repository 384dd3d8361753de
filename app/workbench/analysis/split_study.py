"""A project's parts and folds, each worked out on demand and remembered."""

import numpy as np

import core
from app.workbench.analysis.held_out import chosen
from app.workbench.analysis.job_cache import JobCache, Key, Pending
from app.workbench.analysis.rows import Part, Rows, dividing
from app.workbench.analysis.table_study import TableStudy
from app.workbench.state.project import Project
from app.workbench.state.settings import Role
from core.checks import Indices
from core.data.features import categories_in

PLOTTED_ROWS = 1500


class SplitStudy(TableStudy):
    def __init__(self, project: Project, cache: JobCache, unfinished: Exception | None = None) -> None:
        super().__init__(project, cache)
        self.unfinished = unfinished  # what kept the project's target and features from being filled in
        self._rows: Rows | None = None  # a draw asks for them many times

    @property
    def rows_key(self) -> Key:
        return ("rows", self.table_key, frozenset(self.project.all_features), self.project.key(Role.ROWS))

    def rows(self) -> Rows:
        if self._rows is None:
            self._rows = self._divided()
        return self._rows

    def _divided(self) -> Rows:
        table = self.table()
        if not self.project.task or self.project.features is None:
            raise self.unfinished or Pending
        if self.unfinished and self.project.classifies and not self.project.positive:
            raise self.unfinished
        sizes = [len(self.read(source)) if source else 0 for source in self.sources]
        holding = chosen(self.project, self.suggested(self.project.target))
        return self.cache.need(
            self.rows_key, "Choosing the rows", lambda: dividing(table, self.project, sizes, holding)
        )

    @property
    def fold_count(self) -> int:
        return self.rows().fold_count(self.project.folds)

    def folds(self, count: int | str | None = None) -> "core.Folds":
        """The training rows' folds: K of them, or else `count`, which may be "loo"."""
        p, train = self.project, self.rows().train
        count, labels = count or self.fold_count, train.y if p.classifies else None
        return self.cache.value(
            ("folds", self.examples_key, count, p.shuffle, p.seed),
            lambda: core.make_folds(len(train), count, p.shuffle, p.seed, labels, **train.ties),
        )

    def validation_fold(self) -> "tuple[Part, core.Folds]":
        """The training rows followed by the validation rows, and the one fold that holds out the latter."""
        train, held = self.rows().train, self.rows().parts["validation"]
        if not len(held):
            raise core.InputError("There is no validation set yet. Make one under Split, or score by K-fold.")
        both = train.followed_by(held)
        return both, core.hold_out(len(both), range(len(train), len(both)))

    def compared_on(self) -> "tuple[Part, core.Folds]":
        """The rows and the folds on which Compare scores every model."""
        if self.project.compare_by == "validation":
            return self.validation_fold()
        return self.rows().train, self.folds("loo" if self.project.compare_by == "loo" else None)

    @property
    def inner_fold_count(self) -> int:
        """How many folds a tuned model makes inside each fold: K, if every fold's training rows allow it."""
        (rows, folds), way = self.compared_on(), self.project.compare_by
        # Leaving one out, no fold trains on fewer groups or times than the first.
        each = (rows.most_folds(folds.training(i)) for i in range(len(folds) if way == "folds" else 1))
        key = ("inner", self.examples_key, way, *self.scoring_key)
        return self.cache.value(key, lambda: max(min(self.fold_count, *each), 2))

    def trained_categories(self, features: tuple[str, ...]) -> dict[str, tuple[str, ...]]:
        """The categories among these features, each with the levels that training rows have."""
        train, key = self.rows().train, ("trained categories", self.rows_key, features)
        return self.cache.value(key, lambda: categories_in(train.table, features))

    def visible_parts(self) -> list[str]:
        """The parts that have rows, without the test rows until they are revealed."""
        parts = self.rows().parts
        return [name for name in parts if len(parts[name]) and (name != "test" or self.project.revealed)]

    def hidden_rows(self) -> Indices:
        """The positions in the table of all the rows dealt to the test set, until it is revealed."""
        return np.zeros(0, np.intp) if self.project.revealed else self.rows().placed["test"]

    def most_plotted(self, part: str) -> int:
        """How many rows of a part a plot shows. A small part is thinned as the training rows are."""
        rows = self.rows()
        share = len(rows.parts[part]) / max(len(rows.train), len(rows.parts[part]))
        return max(round(share * PLOTTED_ROWS), PLOTTED_ROWS // 5)

    def plotted(self, part: str) -> Part:
        """A random sample of that size, for what would take long on all the rows."""
        key = ("plotted", self.examples_key, part)
        return self.cache.value(key, lambda: self.rows().parts[part].sample(self.most_plotted(part)))

    @property
    def examples_key(self) -> Key:
        """What a model learns from. Unlike `rows_key`, it ignores changes that leave the same rows."""
        return (self.table_key, self.project.key(Role.FITS), self.rows().digest)

    @property
    def scoring_key(self) -> Key:
        return self.project.key(Role.SCORES)
