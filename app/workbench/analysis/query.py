"""The inputs for which Predict gives a prediction."""

import math

import numpy as np

import core
from app.workbench.analysis.effects import discrete
from app.workbench.analysis.row_names import cell_texts, row_named
from app.workbench.analysis.study import Study
from app.workbench.analysis.typed_values import entered, entry
from app.workbench.state.spec import ModelSpec
from core import Table
from core.data.describe import ColumnSummary


def query_of(study: Study, spec: ModelSpec) -> Table:
    """One row."""
    return Table({name: entered(study, name, text) for name, text in query_entries(study, spec).items()})


def query_entries(study: Study, spec: ModelSpec) -> dict[str, str]:
    """The text for each input: the named row's, or what was typed, or else a typical training value."""
    given = dict(study.project.query) | row_entries(study, spec)

    def typical(name: str) -> str:
        rows = study.plotted("train").table
        about = core.summarize(rows, name)
        if not about.distinct:
            return ""
        if about.kind == "date":
            return entry(study, name, rows.numbers(name)[~rows.missing(name)][-1])
        if about.kind == "category":
            return about.labels[0]
        if name in discrete(study, spec):  # whose median may lie between two of its values
            values, counts = np.unique(rows.numbers(name)[~rows.missing(name)], return_counts=True)
            return entry(study, name, values[counts.argmax()])
        return entry(study, name, _rounded(about))

    inputs, key = study.inputs(spec), ("typical", study.rows_key, study.project.features_of(spec))
    usual = study.cache.value(key, lambda: {name: typical(name) for name in inputs})
    return {name: given.get(name, usual[name]) for name in inputs}


def _rounded(about: ColumnSummary) -> float:
    """The median, to about a thousandth of the column's range, unless that is a value outside the range."""
    spread = about.high - about.low
    rounded = round(about.median, max(0, 2 - math.floor(math.log10(spread)))) if spread else about.median
    return rounded if about.low <= rounded <= about.high else about.median


def row_entries(study: Study, spec: ModelSpec) -> dict[str, str]:
    """The named row's inputs, as they would be typed; none if no row is named."""
    if not study.project.query_row:
        return {}
    cells = study.table().take([row_named(study.rows(), study.project.query_row)])

    def text(name: str) -> str:
        if cells.kind(name) == "category" or cells.missing(name)[0]:
            return cell_texts(cells.column(name))[0]
        return entry(study, name, cells.numbers(name)[0])

    return {name: text(name) for name in study.inputs(spec)}
