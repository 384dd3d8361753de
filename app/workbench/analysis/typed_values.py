"""Values typed into a box, read and written as their column was in the training file."""

from typing import TYPE_CHECKING

import numpy as np

from app.widgets.numbers import parse_number, typed
from app.workbench.analysis.held_out import column_of
from app.workbench.analysis.study import Study
from core import Table
from core.data.column import Column

if TYPE_CHECKING:
    from core.data.reading import Reading


def entered(study: Study, name: str, text: str) -> Column:
    """A column of one row."""
    kind, reading = column_of(study.table(), name).kind, _reading(study, name)
    if reading is not None and kind != "category":
        return reading.typed(name, text)
    if kind == "number":
        return Column(np.array([parse_number(text, name) if text.strip() else np.nan]))
    return Table({name: [text.strip()]}).with_kind(name, kind).column(name)


def entry(study: Study, name: str, value: float) -> str:
    """The text that `entered` reads as this number, or as this date in decimal years."""
    reading = _reading(study, name)
    if reading is not None:
        return reading.columns[name].spell(value)
    if study.table().kind(name) == "date":
        from core.data.dates import moments_of

        return str(np.datetime_as_string(moments_of(np.array([value]))[0], unit="auto"))
    return typed(value)


def is_percent(study: Study, name: str) -> bool:
    """Whether a column was written as 70%, so that a bare 70 would be a hundred times too large."""
    reading = _reading(study, name)
    return reading is not None and reading.columns[name].unit == "%"


def in_points(study: Study, name: str) -> str:
    """Words for what a step of 1 is, in a column of percentages."""
    return " (100 percentage points)" if is_percent(study, name) else ""


def _reading(study: Study, name: str) -> "Reading | None":
    """None if the data came from no file, the name is a formula, or the student has changed the type."""
    reading = study.read(study.project.data).reading
    if reading is None or name not in reading.columns:
        return None
    return reading if reading.columns[name].type == study.table().kind(name) else None
