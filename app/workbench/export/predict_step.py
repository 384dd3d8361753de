"""What the scripts' step for the Predict tab is given: the typed inputs, and the rows of a new file."""

import json
from collections.abc import Callable, Container, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

import core
from app.workbench.analysis.fitted import predictable
from app.workbench.analysis.intervals import bounded_rows, tested_ranges
from app.workbench.analysis.other_tables import conformed
from app.workbench.analysis.query import query_of
from app.workbench.analysis.study import Study
from app.workbench.export.literals import entries
from app.workbench.files.upload import read_new_rows
from app.workbench.state.sources import Upload
from core import InputError, Table

Cells = Callable[[str, Table], dict[str, list[object]]]  # a model's rows, as a script is to be given them


@dataclass(frozen=True)
class Asked:
    """The rows that one model can predict, of those that it was asked for."""

    rows: Table
    numbers: list[int]  # from 1
    bounded: list[bool]  # whether each may have an interval


@dataclass(frozen=True)
class Predicted:
    queries: dict[str, Asked]  # by model
    new_rows: dict[str, Asked]

    @classmethod
    def of(cls, study: Study, file: Upload | None) -> "Predicted":
        """Typed inputs count once the student has asked for a prediction."""
        project, found = study.project, cls({}, {})
        if not (project.query or project.query_row or file):
            return found
        for name, spec in zip(project.names, project.models, strict=True):
            with suppress(InputError):  # The page gives the reason.
                fit, ranges = study.trusted(spec), tested_ranges(study, spec)
                with suppress(InputError):
                    if project.query or project.query_row:
                        found.queries[name] = _asked(fit, query_of(study, spec), ranges)
                if file:
                    rows = conformed(study.table(), fit, read_new_rows(study, file))
                    found.new_rows[name] = _asked(fit, rows.select(study.inputs(spec)), ranges)
        return found

    def written(self, cells: Cells, without: Container[str] = ()) -> tuple[dict[str, Any], dict[str, bytes]]:
        """What the template is given, and any file that it reads. `without` are models that it lacks."""
        queries = {name: cells(name, each.rows) for name, each in self.queries.items() if name not in without}
        new_rows = {
            name: {"rows": each.numbers, "bounded": each.bounded, "cells": cells(name, each.rows)}
            for name, each in self.new_rows.items()
            if name not in without
        }
        given = {
            "queries": entries(queries) if queries else None,
            "unbounded": [name for name in queries if not self.queries[name].bounded[0]],
            "new_rows": bool(new_rows),
        }
        return given, {"new-rows.json": json.dumps(new_rows).encode()} if new_rows else {}


def _asked(fit: core.Pipeline, rows: Table, ranges: dict[str, tuple[float, float]]) -> Asked:
    usable = predictable(rows, fit).rows
    if not len(usable):
        raise InputError("No row has a prediction.")
    bounded = np.isin(usable, bounded_rows(fit, rows, ranges))
    return Asked(rows.take(usable), (usable + 1).tolist(), bounded.tolist())


def own_cells(rows: Table) -> dict[str, list[object]]:
    """For core, which works out the formulas itself."""

    def cells(name: str) -> list[object]:
        is_number = rows.kind(name) == "number"
        values = rows.numbers(name).tolist() if is_number else map(str, rows.column(name).written())
        return [None if is_gap else value for value, is_gap in zip(values, rows.missing(name), strict=True)]

    return {name: cells(name) for name in rows.columns}


def predict_steps(given: Mapping[str, Any]) -> tuple[str, ...]:
    """The second is the same for both libraries."""
    return ("predict", "../predictions") if given["queries"] or given["new_rows"] else ()
