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
        page.bench.project = Project(file, tab="data", exact=project.exact)
        page.bench.opened |= {"step-features"}


def use_as_part(field: str, page: Page, file: Upload, table: Table) -> None:
    """Take a file's rows as the validation or the test set."""
    if reason := lacking(page.bench.project, table):
        raise InputError(f"“{file.name}” lacks what the models need. {reason}")
    page.change(**{field: file}, revealed=False)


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
