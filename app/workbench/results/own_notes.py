"""The student's own words about a result: a box on the page, and a paragraph in the report."""

import re
from collections.abc import Callable
from functools import partial
from textwrap import shorten
from typing import Any

from app.widgets import Html, h
from app.workbench.frame.page import Page
from app.workbench.state.notes import note_at, note_key, with_note
from app.workbench.state.project import NOTE, Project
from app.workbench.state.tabs import TABS


def below_tab(page: Page) -> Html | None:
    """For a tab that the report prints. Explore has one for each chart instead."""
    project, tab = page.project, TABS[page.project.tab]
    key = note_key(project, project.tab, project.selected)
    if not tab.report or project.tab == "explore":
        return None
    if not (note_at(project, key) or tab.applies(project.model)):
        return None
    return folded(page, key, f"Your note on {project.name}" if tab.report == "each model" else "Your note")


def listen(page: Page, also: Callable[[str], object] = lambda key: None) -> None:
    """Take notes, even with no box on show: after a reload, the page sends those that were not yet stored."""

    def write(sent: dict[str, Any]) -> None:
        key = str(sent["part"])
        page.bench.become(with_note(page.bench.project, key, NOTE.load(sent["value"])))
        also(key)

    page.view.on("note", write)


def folded(page: Page, key: str, label: str) -> Html:
    text = note_at(page.project, key)
    summary = f"Your note: {shorten(text, 60, placeholder='…')}" if text else "Add a note for the report"
    draw = partial(box, page, key, label)
    return h("div", page.view.disclosure("add-note", summary, draw), id="wb-own-note")


def box(page: Page, key: str, label: str) -> Html:
    area = h(
        "textarea",
        "\n" + note_at(page.project, key),  # HTML drops a first line break
        id="wb-note-" + re.sub(r"\W", "-", key),
        rows=3,
        maxlength=NOTE.longest,
        data_send="note",
        data_part=key,
        data_prose=True,
    )
    return page.view.wrap("note", "Notes", h("label", h("span", label), area, class_="wb-own-note"))


def printed(project: Project, key: str) -> Html | None:
    text = note_at(project, key).strip()
    return h("p", text, class_="wb-own-note") if text else None
