"""Opening new data in a project. A file is read first, so one that can't be read changes nothing."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import core
from app.workbench.analysis.other_tables import lacking, new_task, other_spellings, without_columns
from app.workbench.analysis.study import Study
from app.workbench.files.project_buttons import open_project
from app.workbench.frame.bench import Refused
from app.workbench.frame.page import Page
from app.workbench.state.project import Project
from app.workbench.state.sources import Upload
from core import InputError, Table

Use = Callable[[Page, Upload, Table], object]
Read = Callable[[Study, Upload], Table]
_FEW_ROWS = 15  # too few for ten folds within ten folds, once some are held back


def bring(page: Page, file: Upload, use: Use, read: Read = Study.read_alone) -> None:
    """Read a file, then give it to `use`."""

    def attempt(page: Page) -> None:
        page.bench.refused = None
        try:
            table = read(page.study, file)
        except InputError as error:
            page.bench.refused = Refused(file, error, use, read)
        else:
            use(page, file.recorded(table), table)

    page.when_done(attempt)


def read_again(field: str) -> tuple[Use, Read]:
    """What `bring` needs to replace one of the project's files by another reading of it."""
    if field == "data":
        return use_as_data, Study.read_alone
    return partial(_use_as_part, field), Study.read_like_training


def read_new_rows(study: Study, file: Upload) -> Table:
    """A file to predict. The columns that the models use are read as the training file's were."""
    table = study.table()
    used = {name for feature in study.project.all_features for name in core.columns_used(table, feature)}
    respelled = file.read_with({"merge_spellings": True} | file.options)
    return study.read_like_training(respelled, tuple(sorted(used)))


NEW_ROWS: tuple[Use, Read] = (lambda page, file, _: setattr(page.bench, "new_rows", file), read_new_rows)


def bring_data(page: Page, file: Upload) -> None:
    """Open a file as the data, or as a project."""
    if file.name.lower().endswith(".fitlab"):
        open_project(page, file)
    elif not _supplied(page, file):
        bring(page, file, use_as_data)


def bring_part(page: Page, field: str, file: Upload) -> None:
    """Open a file as the validation or the test set."""
    _supplied(page, file)
    named = getattr(page.bench.project, field)
    if named is None or named.digest != file.digest:
        bring(page, file, *read_again(field))


def _supplied(page: Page, file: Upload) -> bool:
    """If the project names this file and lacks it, take it with the options that it was read by."""
    project = page.bench.project
    wanted = any(each.digest == file.digest and each.content is None for each in project.uploads.values())
    if wanted and file.content is not None:
        page.bench.project = project.with_content(file.digest, file.content)
        page.bench.autosave.again()
    return wanted


def use_as_data(page: Page, file: Upload, table: Table) -> None:
    """Keep the features and models if the new file has their columns, and start afresh if not."""
    project = page.bench.project
    types = tuple((name, kind) for name, kind in project.types if _can_be(table, name, kind))
    if isinstance(project.data, Upload) and project.data.digest == file.digest:  # only read another way
        kept = without_columns(project) if lacking(project, table) else replace(project, types=types)
        page.bench.become(replace(kept, data=file, revealed=False, **new_task(kept, table)))
    elif project.task and not lacking(project, table):
        page.change(data=file, types=types, revealed=False, sample=0, **new_task(project, table))
        named = project.hold_out_by and not lacking(replace(project, target=project.hold_out_by), table)
        if not named and not {"hold_out", "step-split"} & page.bench.locked:
            page.change(hold_out="auto", hold_out_by="")  # what suited the old file may not suit this one
    else:
        fresh = Project(file, tab="data", student=project.student, exact=project.exact)
        page.bench.begin(replace(fresh, folds=3) if len(table) < _FEW_ROWS else fresh)
        page.bench.opened |= {"step-features"}


def _can_be(table: Table, name: str, kind: str) -> bool:
    try:
        table.with_kind(name, kind)
    except InputError:
        return False
    return True


def _use_as_part(field: str, page: Page, file: Upload, table: Table) -> None:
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
    for name, kind in p.types:
        if name in table:
            table.with_kind(name, kind)  # or its message refuses the file
    page.change(**{field: file})
