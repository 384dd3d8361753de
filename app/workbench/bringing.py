"""Bringing new data into a project. A file is read first, so one that can't be read changes nothing."""

from collections.abc import Callable
from dataclasses import dataclass

import core
from app.workbench.keeping import open_project
from app.workbench.page import Page
from app.workbench.project import Project
from app.workbench.sources import Upload
from core import InputError, Table

Use = Callable[[Page, Upload, Table], object]
_FEW_ROWS = 15  # too few for ten folds within ten folds, once some are held back


@dataclass(frozen=True)
class Refused:
    """A file that could not be read, kept so that the student can say how to read it."""

    file: Upload
    error: InputError
    use: Use


def bring(page: Page, file: Upload, use: Use) -> None:
    """Read a file, then give it to `use`."""

    def read(page: Page) -> None:
        page.bench.refused = None
        try:
            table = page.study.read(file)
        except InputError as error:
            page.bench.refused = Refused(file, error, use)
        else:
            use(page, file, table)

    page.when_done(read)


def bring_data(page: Page, file: Upload) -> None:
    """Open a file as the data, or as a project, or as the missing file that the project names."""
    project = page.bench.project
    if file.name.lower().endswith(".fitlab"):
        open_project(page, file)
    elif file.content and any(
        f.digest == file.digest and f.content is None for f in project.uploads.values()
    ):
        page.bench.project = project.with_content(file.digest, file.content)
        page.bench.keeper.again()
    else:
        bring(page, file, use_as_data)


def use_as_data(page: Page, file: Upload, table: Table) -> None:
    """Keep the features and models if the new file has their columns, and start afresh if not."""
    project = page.bench.project
    if project.task and not lacking(project, table):
        page.change(data=file, revealed=False, sample=0)
    else:
        few = {"folds": 3} if len(table) < _FEW_ROWS else {}
        page.bench.project = Project(file, tab="data", exact=project.exact)
        page.change(**few)
        page.bench.new_rows, page.bench.keeper.fresh = None, True
        page.bench.opened |= {"step-features"}


def use_as_part(field: str, page: Page, file: Upload, table: Table) -> None:
    """Take a file's rows as the validation or the test set."""
    if reason := lacking(page.bench.project, table):
        raise InputError(f"“{file.name}” lacks what the models need. {reason}")
    p = page.bench.project
    training = page.study.read(p.data)
    for name in {c for text in (p.target, *p.all_features) for c in core.columns_used(table, text)}:
        if name in training and (others := other_spellings(training, table, name)):
            theirs, ours = next(iter(others.items()))
            raise InputError(
                f"In “{name}”, “{file.name}” has “{theirs}” where the training rows have “{ours}”. "
                "Spell it one way in both files."
            )
    page.change(**{field: file})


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


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())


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
