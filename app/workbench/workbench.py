"""The workbench figure: its state, and how the steps and results are laid out."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from app.widgets import Figure, View, h
from app.widgets.html import Child, join
from app.workbench import keeping, scratch
from app.workbench.bringing import Refused, bring_data
from app.workbench.errands import Errands
from app.workbench.guess import completed
from app.workbench.history import History
from app.workbench.locks import changes_locked
from app.workbench.memo import NO_RESULT, Memo
from app.workbench.page import Page, Shown
from app.workbench.paper import in_full
from app.workbench.project import Project
from app.workbench.reading import refusal
from app.workbench.results import results
from app.workbench.sources import Upload
from app.workbench.steps import steps
from app.workbench.study import Study
from core import InputError

_FROM_THE_PAGE = {"stored-file", "stored-files-done", "save-failed"}  # not from the student


class Workbench(Figure):
    title = "Workbench"

    def __init__(self) -> None:
        super().__init__()
        self.project = Project()
        self.memo = Memo(self)
        self.history = History()
        self.errands = Errands(self)
        self.keeper = keeping.Keeper()
        self.opened.add("step-models")
        self.refused: Refused | None = None  # a file that could not be read
        self.new_rows: Upload | None = None  # a file to predict
        self.scraps: dict[str, Any] = {}  # what a control holds that is no part of the project
        self.shown: dict[str, Shown] = {}  # each section's latest content
        self.shown_before: dict[str, Shown] = {}
        self._said: set[str] = set()
        self._input: tuple[str, Any] = ("", None)

    # State

    def state(self) -> dict[str, Any]:
        return self.project.dump()

    def state_with_files(self, most: int, preset_only: bool = False) -> tuple[dict[str, Any], int]:
        files = self.project.uploads
        if preset_only:
            given = {file.digest for file in Project.load(self.preset).uploads.values() if file.content}
            files = {name: file for name, file in files.items() if file.digest in given}
        size = sum(len(file.content or b"") for file in files.values())
        return self.state() | {name: file.dump(size <= most) for name, file in files.items()}, size

    def restore(self, state: Mapping[str, Any]) -> None:
        """Work from the browser's storage has the extra entry "resumed": "closed" or "crashed"."""
        try:
            project = Project.load({key: value for key, value in state.items() if key != "resumed"})
        except InputError:
            self.keeper.fresh = True  # what opens instead must not be stored over it
            raise
        self.project, self.shown = project.with_files_of(self.project), {}
        self.memo.crashed = state.get("resumed") == "crashed"
        self.memo.awaiting_files = "resumed" in state and bool(project.uploads)

    def handle(self, name: str, value: Any) -> None:
        before, problems = self.project, self.problems
        if name in _FROM_THE_PAGE:
            super().handle(name, value)
            self.problems = problems
            return
        self._input = (name, value)
        super().handle(name, value)
        dragged = isinstance(value, dict) and ("position" in value or "x" in value) and ":click" not in name
        self.note_change(before, name, dragged)

    def note_change(self, before: Project, name: str, dragged: bool = False) -> None:
        """Make what the input `name` did a step to undo and to store, or take it back if it is locked."""
        if changes_locked(before, self.project, self.locked):
            self.project, self.keeper.fresh = before, False
            self.problems[name] = (
                "That would change a setting that is locked here. Open the full page to do it."
            )
        if name not in ("undo", "redo"):
            self.history.record(before, self.project, name if dragged else "")
        self.keeper.touched |= self.project != before

    def undo(self) -> None:
        self.project = self.history.undo(self.project).with_files_of(self.project)
        self.errands.clear()

    def redo(self) -> None:
        self.project = self.history.redo(self.project).with_files_of(self.project)
        self.errands.clear()

    def begin(self, project: Project) -> None:
        """Turn to other work, which gets a record of its own in the browser's storage."""
        self.project, self.shown, self.shown_before = project, {}, {}
        self.refused = self.new_rows = None
        self.keeper.fresh, self.memo.crashed = True, False

    def switch_to(self, project: Project) -> None:
        """The same, in place of any file that is still being read."""
        self.begin(project)
        self.errands.clear()

    def start_over(self) -> None:
        self.reset()
        self.switch_to(self.project)

    def defer(self, act: Callable[[Page], object]) -> None:
        """Try `act` on each draw until it has the results that it needs. Its error goes under the input."""
        self.errands.add(self._input[0], act)

    def cancel(self) -> None:
        super().cancel()
        self.errands.cancel()

    def typed(self, name: str, otherwise: str) -> str:
        """What a text box shows: text that was just refused stays, so that it can be corrected."""
        return str(self._input[1]) if name in self.problems and name == self._input[0] else otherwise

    def first_to_say(self, message: str) -> bool:
        """False if this draw has shown the message already."""
        first = message not in self._said
        self._said.add(message)
        return first

    # Drawing

    def draw(self, view: View) -> None:
        self.shown_before, self.shown, self._said = self.shown, {}, set()
        self.memo.begin_draw()
        question = self.errands.go_on(view)
        page = self.page(view)
        self.keeper.listen(page)
        scratch.offer(page)
        page.on_file("drop", partial(bring_data, page))
        shown = results(page)  # before the steps, so that the results' jobs run first
        side = h(
            "div",
            h("div", steps(page), class_="wb-steps wb-scrolls"),
            keeping.toolbar(page),
            class_="wb-side",
        )
        unplaced = [name for name in self.problems if f'data-control="{name}"' not in side + shown]
        view.above += [
            h(
                "div",
                keeping.warning(page),
                refusal(page),
                question,
                map(view.show_problem, unplaced),
                id="wb-messages",
            ),
            h(
                "div",
                side,
                in_full(shown) if self.project.exact else shown,
                class_="wb-grid",
                data_drop="drop",
            ),
        ]
        self.memo.end_draw()
        self.keeper.report(self.project, self.task is not None, self.effects)

    def layout(self, view: View) -> Child:
        progress = h("div", view.show_progress(), id="wb-progress")
        return join(view.above, progress, h("p", view.says, class_="says unseen"))

    def page(self, view: View) -> Page:
        """Fills in what the project leaves open, as soon as the data allows."""
        unfinished = None
        try:
            self.project = completed(Study(self.project, self.memo))
        except NO_RESULT as reason:
            unfinished = reason
        return Page(self, view, Study(self.project, self.memo, unfinished))
