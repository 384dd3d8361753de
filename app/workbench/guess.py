"""A sensible first target and features for data that has just been read."""

from dataclasses import replace

import core
from app.workbench.project import Project
from app.workbench.sources import Bundled
from app.workbench.study import Study

MOST_CATEGORIES = 100
_TARGET_NAMES = ("y", "target", "label", "class", "outcome", "price")


def completed(study: Study) -> Project:
    """The project, with whatever it leaves open filled in."""
    project = study.project
    if project.target and project.features is not None:
        return project
    table = study.table()
    example = core.DATASETS[project.data.name] if isinstance(project.data, Bundled) else None
    target = project.target or (example.target if example else _likely_target(table))
    features = project.features
    if features is None:
        features = tuple(example.features) if example and target == example.target else usable(study, target)
    return replace(project, target=target, features=features)


def usable(study: Study, target: str) -> tuple[str, ...]:
    """The columns that are safe to switch on together."""
    table = study.table()
    leaking = core.derived_from(table, target, table.columns)
    return tuple(c for c in table.columns if c != target and c not in leaking and not caution(study, c))


def caution(study: Study, column: str) -> str:
    """Why a column is not chosen unless the student asks; empty if there is no reason."""
    summary = study.summary(column)
    if summary.id_like:
        return "looks like an id"
    if summary.kind == "category" and summary.distinct > MOST_CATEGORIES:
        return f"{summary.distinct:,} categories"
    return "" if summary.distinct else "empty"


def _likely_target(table: core.Table) -> str:
    named = {column.lower(): column for column in table.columns}
    numbers = [column for column in table.columns if table.kind(column) == "number"]
    return next((named[name] for name in _TARGET_NAMES if name in named), (numbers or table.columns)[-1])
