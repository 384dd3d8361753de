"""How a project suits another table than the one that it was set up on."""

from dataclasses import replace
from typing import Any

import numpy as np

import core
from app.workbench.state.project import Project
from app.workbench.state.settings import Role
from core import InputError, Table


def lacking(project: Project, table: Table) -> str:
    """Why this table can't give the project's target, features and filter; empty if it can."""
    by_column = [project.split_column] if project.split == "column" else []
    try:
        for text in filter(None, (project.target, *project.all_features, project.filter.strip(), *by_column)):
            for column in core.columns_used(table, text):
                table.column(column)
    except InputError as error:
        return str(error)
    return ""


def without_columns(project: Project) -> Project:
    """The same files, models and settings, with every choice that names a column left to be made again."""
    models = tuple(replace(spec, features=None) for spec in project.models)
    split = Project.split if project.split == "column" else project.split
    return replace(project.reset(Role.COLUMNS), models=models, split=split)


def new_task(project: Project, table: Table) -> dict[str, Any]:
    """Leaves the task to be worked out again, if the target no longer holds what the task needs."""
    target = project.target
    if not project.task or target not in table or target in dict(project.types):
        return {}
    if project.classifies:
        suits = not project.positive or project.positive in table.levels(target)
    else:
        suits = table.kind(target) != "category"
    return {} if suits else {"task": "", "positive": "", "negative": ""}


def other_spellings(known: Table, new: Table, name: str) -> dict[str, str]:
    """The categories of a new table that are known ones but for capitals and spaces, each with that one."""
    if known.kind(name) != "category" or new.kind(name) != "category":
        return {}
    levels = set(known.levels(name))
    plain = {_plain(level): level for level in levels}
    if len(plain) < len(levels):  # here capitals matter, as in Aa and AA
        return {}
    return {
        level: plain[_plain(level)]
        for level in new.levels(name)
        if level not in levels and _plain(level) in plain
    }


def conformed(known: Table, fit: core.Pipeline, rows: Table) -> Table:
    """The rows with the training rows' column types, and their spelling of each category."""
    for name, kind in fit.kinds_.items():
        if (rows.kind(name), kind) not in ((kind, kind), ("number", "date")):
            rows = rows.with_kind(name, kind)
        if ours := other_spellings(known, rows, name):
            respelled = np.array([ours.get(text, text) for text in rows[name]], dtype=object)
            rows = rows.with_column(name, respelled).with_kind(name, kind)
    return rows


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())
