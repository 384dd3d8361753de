"""The workbench figure: its state, and how the steps and results are laid out."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from app.widgets import Figure, Html, Plot, View, h
from app.widgets.html import Child
from app.workbench import scratch
from app.workbench.guess import completed
from app.workbench.memo import Held, Memo, Pending
from app.workbench.page import Page
from app.workbench.project import Project
from app.workbench.results import results
from app.workbench.steps import steps
from app.workbench.study import Study
from core import InputError

Shown = dict[str, tuple[Html, dict[str, Plot]]]


class Workbench(Figure):
    title = "Workbench"

    def __init__(self) -> None:
        super().__init__()
        self.project = Project()
        self.memo = Memo(self)
        self.opened.add("step-models")
        self.shown: Shown = {}  # each section's latest content
        self.shown_before: Shown = {}
        self.asked: tuple[str, str] | None = None  # the held job that this draw has asked about

    def state(self) -> dict[str, Any]:
        return self.project.dump()

    def restore(self, state: Mapping[str, Any]) -> None:
        self.project = Project.load(state)
        self.shown = {}

    def draw(self, view: View) -> None:
        self.shown_before, self.shown, self.asked = self.shown, {}, None
        self.memo.begin_draw()
        with suppress(Pending, Held, InputError):  # the sections that need the data say why it is not there
            self.project = completed(Study(self.project, self.memo))
        page = Page(self, view, Study(self.project, self.memo))
        scratch.offer(page)
        shown = results(page)  # first, so that the results' jobs run first
        view.above.append(h("div", steps(page), shown, class_="wb-grid"))
        self.memo.end_draw()

    def layout(self, view: View) -> Child:
        return [
            h("div", view.show_problem(""), id="wb-problem"),
            view.above,
            h("div", view.show_progress(), id="wb-progress"),
            h("p", view.says, class_="says unseen"),
        ]
