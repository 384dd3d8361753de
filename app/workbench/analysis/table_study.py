"""A project's table and what its columns hold, each worked out on demand and remembered."""

from dataclasses import replace

import numpy as np

import core
from app.workbench.analysis.held_out import Holding, column_of, suggesting
from app.workbench.analysis.job_cache import JobCache, Key, Pending
from app.workbench.state.project import Project
from app.workbench.state.sources import Bundled, Source, Upload
from app.workbench.state.spec import ModelSpec
from core import InputError, Job, Table
from core.data.describe import ColumnSummary
from core.data.features import categories_in, open_bases
from core.validation import leaks


def summarising(table: Table) -> Job[dict[str, ColumnSummary]]:
    found = {}
    for name in table.columns:
        found[name] = core.summarize(table, name)
        yield len(found) / len(table.columns)
    return found


class TableStudy:
    def __init__(self, project: Project, cache: JobCache) -> None:
        self.project = project
        self.cache = cache

    def read(self, source: Source) -> Table:
        """The rows of one of the project's sources."""
        if isinstance(source, Upload) and source != self.project.data:
            return self.read_like_training(source)
        return self.read_alone(source)

    def read_like_training(self, file: Upload, names: tuple[str, ...] | None = None) -> Table:
        """A second file, with its columns, or only these, read as the training file's were."""
        like = self.read_alone(self.project.data).reading
        self._check_present(file)
        if like is not None and names is not None:
            like = replace(like, columns={name: like.columns[name] for name in names})
        key = ("file", file, self.project.data, names)
        return self.cache.need(key, f"Reading {file.title}", lambda: file.reading(like))

    def _check_present(self, source: Source) -> None:
        if isinstance(source, Upload) and source.content is None:
            if self.cache.awaiting_files:
                raise Pending
            raise InputError(
                f"This work uses the file “{source.name}”, which isn't here. Open it under Data."
            )

    def read_alone(self, source: Source) -> Table:
        self._check_present(source)
        if isinstance(source, Bundled):  # only a slow connection or machine makes one take long
            self.cache.approve(("file", source))
        return self.cache.need(("file", source), f"Reading {source.title}", source.reading)

    @property
    def sources(self) -> tuple[Source | None, ...]:
        """Where the training, validation and test rows come from."""
        p = self.project
        return (p.data, p.validation_data, p.test_data) if p.split == "files" else (p.data, None, None)

    @property
    def table_key(self) -> Key:
        return (self.sources, self.project.types)

    def table(self) -> Table:
        """All the rows, from one file or several, in the columns that all share and the chosen types."""
        tables = [self.read(source) for source in self.sources if source]

        def combine() -> Table:
            shared = [name for name in tables[0].columns if all(name in table for table in tables)]
            typed = [table.select(shared) for table in tables]
            for name, kind in self.project.types:
                typed = [table.with_kind(name, kind) if name in table else table for table in typed]
            return Table.stack(typed) if len(typed) > 1 else typed[0]

        return self.cache.value(("table", self.table_key), combine)

    def summaries(self) -> dict[str, ColumnSummary]:
        table = self.table()
        key = ("summaries", self.table_key)
        return self.cache.need(key, "Describing the columns", lambda: summarising(table))

    def levels(self, name: str) -> tuple[str, ...]:
        """The distinct values of a column or formula, as text."""
        table = self.table()
        key = ("levels", self.table_key, name)
        return self.cache.value(key, lambda: column_of(table, name).as_category().levels or ())

    def inputs(self, spec: ModelSpec) -> list[str]:
        """The table's columns that a model reads."""
        table, features = self.table(), self.project.features_of(spec)
        used = (column for name in features for column in core.columns_used(table, name))
        return self.cache.value(("inputs", self.table_key, features), lambda: list(dict.fromkeys(used)))

    def categories(self, features: tuple[str, ...]) -> dict[str, tuple[str, ...]]:
        """The categories among these features, each with its levels."""
        table = self.table()
        return self.cache.value(
            ("categories", self.table_key, features), lambda: categories_in(table, features)
        )

    def has_pieces(self, spec: ModelSpec) -> bool:
        """Whether a spline or a cut leaves its number of pieces to the model."""
        features = [name for name in self.project.features_of(spec) if "(" in name]
        return bool(features and open_bases(self.table(), features))

    def leaks(self, features: tuple[str, ...]) -> list[str]:
        """Those of the features that use a column of the target."""
        table, target = self.table(), self.project.target
        key = ("leaks", self.table_key, target, features)
        return self.cache.value(key, lambda: core.derived_from(table, target, features))

    def give_away(self, features: tuple[str, ...]) -> bool:
        """Whether they use every column of the target. `before` alone doesn't give `after - before`."""
        table = self.table()
        used = {column for name in self.leaks(features) for column in core.columns_used(table, name)}
        return used >= set(core.columns_used(table, self.project.target))

    def restating(self, target: str) -> list[str]:
        """The columns that hold a target in another form, such as in other units."""
        table = self.table()

        def find() -> list[str]:
            own, used = column_of(table, target), core.columns_used(table, target)
            return [n for n in table.columns if n not in used and leaks.restates(table.column(n), own)]

        return self.cache.value(("restating", self.table_key, target), find)

    def suggested(self, target: str) -> Holding:
        """The safe way to hold rows out. Only the first file counts: another may number its rows afresh."""
        table, source = self.table(), self.project.data
        if not isinstance(source, Bundled | Upload):
            return Holding()
        first = len(self.read(source))
        job = lambda: suggesting(table if first == len(table) else table.take(np.arange(first)), target)  # noqa: E731
        return self.cache.need(("suggested", self.table_key, target), "Looking for repeats and trends", job)
