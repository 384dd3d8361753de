"""The workbench figure: its state, and how the steps and results are laid out."""

from collections.abc import Callable, Mapping
from typing import Any

from app.widgets import Figure, Html, Plot, View, h
from app.widgets.figure import Effect
from app.widgets.html import Child, join
from app.workbench import keeping, scratch
from app.workbench.bringing import Refused, bring_data
from app.workbench.guess import completed
from app.workbench.history import History
from app.workbench.locks import changes_locked
from app.workbench.memo import Held, Memo, Pending
from app.workbench.page import Page
from app.workbench.paper import in_full
from app.workbench.project import Project
from app.workbench.reading import refusal
from app.workbench.results import results
from app.workbench.sources import Upload
from app.workbench.steps import steps
from app.workbench.study import Study
from core import InputError

Shown = dict[str, tuple[Html, dict[str, Plot]]]
_FROM_THE_PAGE = {"stored-file", "stored-files-done", "save-failed"}  # not from the student


class Workbench(Figure):
    title = "Workbench"

    def __init__(self) -> None:
        super().__init__()
        self.project = Project()
        self.memo = Memo(self)
        self.history = History()
        self.keeper = keeping.Keeper()
        self.opened.add("step-models")
        self.refused: Refused | None = None  # a file that could not be read
        self.new_rows: Upload | None = None  # a file to predict
        self.scraps: dict[str, Any] = {}  # what a control holds that is no part of the project
        self.shown: Shown = {}  # each section's latest content
        self.shown_before: Shown = {}
        self._said: set[str] = set()
        self._input: tuple[str, Any] = ("", None)
        self._deferred: dict[str, Callable[[Page], object]] = {}  # by the input that asked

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
        project = Project.load({key: value for key, value in state.items() if key != "resumed"})
        for file in self.project.uploads.values():
            if file.content is not None:
                project = project.with_content(file.digest, file.content)
        self.project, self.shown = project, {}
        self.memo.crashed = state.get("resumed") == "crashed"
        self.memo.awaiting_files = "resumed" in state and bool(project.uploads)

    def handle(self, name: str, value: Any) -> None:
        before, problems, self._input = self.project, self.problems, (name, value)
        super().handle(name, value)
        self._hold_locks(before, name)
        if name in _FROM_THE_PAGE:
            self.problems = problems
        elif name not in ("undo", "redo"):
            dragged = (
                isinstance(value, dict) and ("position" in value or "x" in value) and ":click" not in name
            )
            self.history.record(before, self.project, name if dragged else "")
        self.keeper.touched |= self.project != before

    def _hold_locks(self, before: Project, name: str) -> None:
        if changes_locked(before, self.project, self.locked):
            self.project, self.keeper.fresh = before, False
            self.problems[name] = (
                "That would change a setting that is locked here. Open the full page to do it."
            )

    def undo(self) -> None:
        self.project = self.history.undo(self.project)
        self._deferred.clear()

    def redo(self) -> None:
        self.project = self.history.redo(self.project)

    def start_over(self) -> None:
        self.reset()
        self.refused = self.new_rows = None
        self.keeper.fresh = True
        self._deferred.clear()

    def defer(self, act: Callable[[Page], object]) -> None:
        """Try `act` on each draw until it has the results that it needs. Its error goes under the input."""
        self.memo.forgive()
        self.memo.crashed = False
        self._deferred[self._input[0]] = act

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
        question = self._try_deferred(view)
        page = self._page(view)
        self.keeper.listen(page)
        scratch.offer(page)
        view.on("drop", lambda sent: bring_data(page, Upload.of(sent["name"], bytes(sent["data"]))))
        shown = results(page)  # before the steps, so that the results' jobs run first
        side = h("div", h("div", steps(page), class_="wb-steps"), keeping.toolbar(page), class_="wb-side")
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

    def _page(self, view: View) -> Page:
        unfinished = None
        try:
            self.project = completed(Study(self.project, self.memo))
        except (Pending, Held, InputError) as reason:
            unfinished = reason
        return Page(self, view, Study(self.project, self.memo, unfinished))

    def _try_deferred(self, view: View) -> Child:
        """Go on with the deferred actions in turn. Returns the question to put, if a job waits for one."""
        for name, act in list(self._deferred.items()):
            before = self.project
            page = Page(self, view, Study(before, self.memo)) if before.task else self._page(view)
            try:
                act(page)
            except Pending:
                break
            except Held as held:
                if held.reason != "cancelled":
                    drop = view.button("never-mind", "Never mind", self._deferred.clear)
                    return [page.ask("deferred", held), h("div", drop)]
            except InputError as error:
                self.problems[name] = str(error)
            except ConnectionError as error:
                self.effects.append(Effect("missing", str(error)))
            del self._deferred[name]
            self._hold_locks(before, name)
            self.history.record(before, self.project)
            self.keeper.touched |= self.project != before
        return None
