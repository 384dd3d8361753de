"""Targets and predictions in the student's own terms: class names and dates, not 0, 1 and decimal years."""

from dataclasses import dataclass
from typing import Any

import numpy as np

import core
from app.workbench.analysis.held_out import column_of
from app.workbench.analysis.study import Study
from app.workbench.state.project import Project
from core.checks import Array
from core.data.dates import moments_of

_HALF_A_DAY = np.timedelta64(12, "h")
_BASES = {"log": np.e, "ln": np.e, "log10": 10.0, "log2": 2.0}


def date_unit(study: Study) -> str:
    """How finely a date target is recorded: "D" for days or "s" for times. Empty for other targets."""

    def unit() -> str:
        column = column_of(table, target)
        if column.kind != "date":
            return ""
        moments = moments_of(column.numbers(target))
        moments = moments[~np.isnat(moments)]
        return "D" if (moments == moments.astype("datetime64[D]")).all() else "s"

    table, target = study.table(), study.project.target
    return "" if study.project.classifies else study.cache.value(("date unit", study.table_key, target), unit)


@dataclass(frozen=True)
class Logarithm:
    column: str
    base: float

    def undo(self, values: Any) -> Any:
        with np.errstate(over="ignore"):
            return np.power(self.base, values)


def logarithm_in(study: Study, formula: str) -> Logarithm | None:
    """What a target or a feature is the logarithm of, if it is just that of a column."""
    tree = core.Formula(formula, study.table().columns).tree
    if tree.kind == "call" and tree.value in _BASES and tree.arguments[0].kind == "column":
        return Logarithm(tree.arguments[0].value, _BASES[tree.value])
    return None


def as_outcomes(study: Study, values: Any) -> Any:
    """Class names or dates as text, empty where there is none. Other numbers stay as they are."""
    if study.project.classifies:
        codes = np.nan_to_num(np.asarray(values, dtype=float), nan=-1).astype(int)
        return np.array([*study.project.class_names, ""], dtype=object)[codes]
    if not (unit := date_unit(study)):
        return values
    moments = moments_of(np.asarray(values, dtype=float))
    if unit == "D":
        moments = (moments + _HALF_A_DAY).astype("datetime64[D]")
    texts = np.datetime_as_string(moments).tolist()
    return np.array(["" if text == "NaT" else text.replace("T", " ") for text in texts], dtype=object)


def by_class(project: Project, probabilities: Array) -> dict[str, Array]:
    """A column of probabilities for the positive class, or for each of many."""
    if project.classes:
        return dict(zip(project.classes, probabilities.T, strict=True))
    return {project.positive: probabilities}


def decided(project: Project, predicted: Any, probabilities: Array) -> Any:
    """The classes at the project's threshold. Until that is moved, the model settles a draw itself."""
    if project.threshold == 0.5:
        return predicted
    return np.where(np.isnan(probabilities), np.nan, probabilities >= project.threshold)
