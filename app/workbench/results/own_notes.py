"""The student's own words about a result: a box on the page, and a paragraph in the report."""

from textwrap import shorten
from typing import Any

from app.widgets import Html, h
from app.workbench.frame.page import Page
from app.workbench.state.notes import key_in_view, note_at, with_note
from app.workbench.state.project import NOTE, Project
from app.workbench.state.tabs import TABS


def below_tab(page: Page) -> Html | None:
    """For a tab that the report prints."""
    project, tab = page.project, TABS[page.project.tab]
    text = note_at(project, key_in_view(project))
    if not tab.report or not (text or tab.applies(project.model)):
        return None
    summary = f"Your note: {shorten(text, 60, placeholder='…')}" if text else "Add a note for the report"
    label = f"Your note on {project.name}" if tab.report == "each model" else "Your note"
    return h("div", page.view.disclosure("add-note", summary, lambda: box(page, label)), id="wb-own-note")


def box(page: Page, label: str) -> Html:
    def write(sent: dict[str, Any]) -> None:
        page.bench.become(with_note(page.bench.project, str(sent["part"]), NOTE.load(sent["value"])))

    project = page.project
    key = key_in_view(project)
    area = h(
        "textarea",
        "\n" + note_at(project, key),  # HTML drops a first line break
        id=f"wb-note-{key.replace(' ', '-')}",
        rows=3,
        maxlength=NOTE.longest,
        data_send=page.view.on("note", write),
        data_part=key,
        data_prose=True,
    )
    return page.view.wrap("note", "Notes", h("label", h("span", label), area, class_="wb-own-note"))


def printed(project: Project, key: str) -> Html | None:
    text = note_at(project, key).strip()
    return h("p", text, class_="wb-own-note") if text else None
