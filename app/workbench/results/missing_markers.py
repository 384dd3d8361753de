"""Offers to count a value such as -999 as missing, where it repeats far from a column's other values."""

from functools import partial

import core
from app.widgets import Html, h
from app.widgets.html import Child
from app.workbench.files.upload import bring, read_again
from app.workbench.frame.page import Page, listed
from app.workbench.state.sources import Upload

_MOST_OFFERS = 5


def offers(page: Page) -> Child:
    """For the columns in use, and on the Data tab for all."""
    project, study = page.project, page.study
    table, found = study.table(), dict[str, tuple[str, tuple[str, ...]]]()
    texts = filter(None, (project.target, *project.all_features))
    in_use = {column for text in texts for column in core.columns_used(table, text)}
    for field, file in project.uploads.items():
        reading = study.read(file).reading if file in study.sources else None
        chosen = file.options.get("columns", {})
        for name, column in reading.columns.items() if reading else ():
            declined = chosen.get(name, {}).get("not_missing", ())
            markers = tuple(text for text in column.suggested_missing if text not in declined)
            if markers and name in table and (name in in_use or project.tab == "data"):
                found.setdefault(name, (field, markers))
    names = sorted(found, key=lambda name: name not in in_use)[:_MOST_OFFERS]
    return [_offer(page, name, *found[name]) for name in names]


def _offer(page: Page, name: str, field: str, markers: tuple[str, ...]) -> Html:
    file: Upload = getattr(page.project, field)
    position, words = page.study.table().columns.index(name), listed(markers)

    def answer(option: str) -> None:
        before = file.options.get("columns", {}).get(name, {}).get(option, [])
        bring(page, file.answered({"columns": {name: {option: [*before, *markers]}}}), *read_again(field))

    where = f"“{name}”" if field == "data" else f"“{name}” of {file.name}"
    sentence = f"In {where}, {words} repeats far from the other values. It often stands for “no value”."
    buttons = [
        page.action(f"marker-{position}", f"Count {words} as missing", partial(answer, "missing")),
        page.action(f"no-marker-{position}", "It is a real value", partial(answer, "not_missing")),
    ]
    row = h("div", buttons, class_="wb-row", role="group", aria_label=f"{words} in {name}")
    return h("div", h("p", sentence), row, class_="wb-notice")
