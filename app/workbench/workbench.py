"""The workbench figure: how inputs are taken, and how the steps and results are laid out."""

from functools import partial
from typing import Any

from app.widgets import View, h
from app.widgets.html import Child, join
from app.workbench import scratchpad
from app.workbench.analysis.first_choices import completed
from app.workbench.analysis.job_cache import NO_RESULT
from app.workbench.analysis.stored_encoding import with_encodings
from app.workbench.analysis.study import Study
from app.workbench.files import project_buttons
from app.workbench.files.refusal import refusal
from app.workbench.files.upload import bring_data
from app.workbench.frame.bench import Bench, project_in
from app.workbench.frame.deferred_actions import go_on
from app.workbench.frame.locks import Locks
from app.workbench.frame.page import Page
from app.workbench.paper.print_view import in_full
from app.workbench.results.tab_bar import results
from app.workbench.state.history import History, gesture_of
from app.workbench.state.project import Project
from app.workbench.steps.sidebar import steps

_FROM_THE_PAGE = {"stored-file", "stored-files-done", "save-failed", "scratch-plots"}  # not from the student


class Workbench(Bench):
    title = "Workbench"

    def __init__(self) -> None:
        super().__init__()
        self._locks: Locks | None = None
        self._allowed: tuple[Project, History] | None = None  # the latest that the locks allowed

    def handle(self, name: str, value: Any) -> None:
        before, problems = self.project, self.problems
        if name in _FROM_THE_PAGE:
            super().handle(name, value)
            self.problems = problems
            return
        self.last_input = (name, value)
        super().handle(name, value)
        added = name == "add-model" and self.project != before
        if self._locks and (added or (name in ("target", "task") and self.project.task != before.task)):
            self.project = self.project.with_model(self._locks.imposed_on(self.project.model))
        self.note_change(before, name, gesture_of(name, value))
        self.autosave.touched |= self.autosave.eager

    def draw(self, view: View) -> None:
        self.begin_draw()
        question = go_on(self, partial(self.page, view))
        page = self.page(view)
        self.listen_to_storage(view)
        scratchpad.offer(page)
        view.on("attach", lambda _: page.when_done(_attach))
        page.on_file("drop", partial(bring_data, page))
        shown = results(page)  # before the steps, so that the results' jobs run first
        side = h(
            "div",
            h("div", steps(page), class_="wb-steps wb-scrolls"),
            project_buttons.toolbar(page),
            class_="wb-side",
        )
        unplaced = [name for name in self.problems if name not in view.wrapped]
        view.above += [
            h(
                "div",
                project_buttons.warning(page),
                project_buttons.offer_setup(page),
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
        self.end_draw()

    def layout(self, view: View) -> Child:
        progress = h("div", view.show_progress(), id="wb-progress")
        return join(view.above, progress, h("p", view.says, class_="says unseen"))

    def page(self, view: View) -> Page:
        """Fills in what the project leaves open, as soon as the data allows, and holds it to the locks."""
        unfinished = self._complete()
        if self.locked and not self._obeys_locks(finished=unfinished is None):
            unfinished = self._complete()
        return Page(self, view, Study(self.project, self.cache, unfinished))

    def _complete(self) -> Exception | None:
        """Returns what stood in the way, if anything."""
        try:
            self.project = with_encodings(self.project, self.cache)
            self.project = completed(Study(self.project, self.cache))
        except NO_RESULT as reason:
            return reason
        return None

    def _obeys_locks(self, finished: bool) -> bool:
        """If it does not, go back to the last project that did."""
        locks = self._locks = self._locks or Locks(self.locked, project_in(self.preset))
        is_sure = locks.prepare(self.project, self.cache) and finished
        if locks.allow(self.project, finished):
            if is_sure:
                self._allowed = (self.project, self.history)
            return True
        what = "That would change" if self.cause else "Your kept work was not opened, since it changes"
        self.problems[self.cause or "kept-work-locked"] = (
            f"{what} a setting that is locked here. It is free on the full page."
        )
        self.autosave.fresh = self._allowed is None  # kept work must not be stored over
        self.project, self.history = self._allowed or (locks.preset, History())
        if self._allowed is None:
            self.autosave.doubt, self.autosave.eager = "", False
        return False


def _attach(page: Page) -> None:
    from app.workbench.export.attachment import send  # which imports every tab

    send(page)
