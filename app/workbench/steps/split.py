"""Step 3: which rows are held back, and how models are scored."""

from functools import partial

from app.widgets import Choice, Html, h
from app.widgets.html import Child
from app.workbench.bringing import bring_part
from app.workbench.guess import likely_split, part_values
from app.workbench.page import Page, note, when_ready
from app.workbench.project import LOSSES, SETTINGS
from app.workbench.steps.picker import offered
from core import InputError

_MOST_VALUES = 100


def body(page: Page) -> Child:
    project = page.project
    way = {"fractions": _shares, "column": _column, "files": _files}[project.split]
    return [
        page.view.control("split", SETTINGS["split"], project.split, partial(_set_way, page)),
        h("div", when_ready(lambda: way(page)), class_="wb-body", id=f"wb-split-{project.split}"),
        note("Test rows play no part in fitting, tuning or comparing."),
        h("h3", "Cross-validation"),
        page.setting("folds"),
        page.setting("loss", Choice("Error measure", "", LOSSES[project.task or "number"])),
        page.setting("shuffle"),
        page.setting("seed"),
        note("Another seed makes other folds, and picks other test rows.")
        if project.split == "fractions" and project.shuffle and project.test
        else None,
        page.setting("sample"),
    ]


def _set_way(page: Page, way: str) -> None:
    page.change(split=way)
    if way == "column" and not page.project.split_column:
        page.when_done(lambda page: _set_column(page, likely_split(page.study)))


def _shares(page: Page) -> Child:
    return [page.setting("test"), page.setting("validation")]


def _column(page: Page) -> Child:
    project = page.project
    columns = Choice("Column to split by", "", {"": "Choose…"} | {name: name for name in offered(page)}, True)
    chooser = page.view.control("split_column", columns, project.split_column, partial(_set_column, page))
    levels = when_ready(lambda: page.study.levels(project.split_column), ()) if project.split_column else ()
    values = {"": "(no such rows)"} | {str(level): str(level) for level in levels or ()}
    fields = ("train_value", "validation_value", "test_value") if levels else ()
    return [chooser, [page.setting(name, Choice(SETTINGS[name].label, "", values, True)) for name in fields]]


def _set_column(page: Page, name: str) -> None:
    levels = page.study.levels(name) if name else ()
    if len(levels) > _MOST_VALUES:
        raise InputError(
            f"“{name}” has {len(levels):,} different values. Under Features, add a formula that is true or "
            "false, such as year(date) < 2015, and split by that."
        )
    features = tuple(feature for feature in page.project.features or () if feature != name)
    page.change(split_column=name, features=features, **part_values(levels))


def _files(page: Page) -> Child:
    rows = [_file(page, "validation_data", "Validation"), _file(page, "test_data", "Test")]
    return [note(f"Training rows: all of {page.project.data.title}."), rows]


def _file(page: Page, field: str, part: str) -> Html:
    file = getattr(page.project, field)
    chooser = page.file_button(field, f"{part} file…", partial(bring_part, page, field))
    if file is None:
        return h("div", chooser, class_="wb-row")
    remove = page.action(
        f"remove-{field}",
        "Remove",
        lambda: page.change(**{field: None}),
        class_="wb-link",
        aria_label=f"Remove {file.name}",
    )
    return h("div", chooser, note(file.name), remove, class_="wb-row")
