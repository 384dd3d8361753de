"""Predicting a row of the data, which is named as in “test row 3”."""

from app.widgets import h, number
from app.widgets.html import Child
from app.workbench.analysis.held_out import column_of
from app.workbench.analysis.row_names import cell_texts, place_of, row_named
from app.workbench.frame.page import Page, note
from app.workbench.state.project import SETTINGS


def box(page: Page) -> Child:
    def take(text: str) -> None:
        if text.strip():
            row_named(page.study.rows(), text)
        page.change(query_row=text.strip())

    shown = page.bench.typed("query_row", page.project.query_row)
    return h("div", page.view.control("query_row", SETTINGS["query_row"], shown, take), class_="wb-form")


def answer(page: Page) -> Child:
    """Which row it is, and its actual value, unless that is a hidden test row's."""
    project, study = page.project, page.study
    if not project.query_row:
        return None
    row = row_named(study.rows(), project.query_row)
    (part, place), actual = place_of(study.rows(), row), column_of(study.table().take([row]), project.target)
    which = f"This is row {row + 1} of the data" + (f", and {place}. " if place else ". ")
    if part == "test" and not project.revealed:
        return note(which, f"Its {project.target} stays hidden until you reveal the test error.")
    if actual.gaps:
        return note(which, f"It has no {project.target}.")
    value = number(actual.values[0], 6) if actual.kind == "number" else cell_texts(actual)[0]
    seen = " The model was fitted to it." if row in study.rows().train.rows else None
    if row + 1 in project.left_out_rows:
        seen = " You left it out, so the model has not seen it."
    return note(which, f"Its actual {project.target} is ", value, ".", seen)
