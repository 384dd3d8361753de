"""What the workbench holds between draws: the project, its history, its results and its storage."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from app.widgets import Figure, Html, Plot, View
from app.widgets.figure import Effect
from app.widgets.view import Handler
from app.workbench.analysis.changed_rows import last_row_in_place, same_test_rows
from app.workbench.analysis.job_cache import JobCache
from app.workbench.analysis.study import Study
from app.workbench.state.history import Gesture, History, Step
from app.workbench.state.outside_state import load_names
from app.workbench.state.project import Project
from app.workbench.state.sources import Upload
from app.workbench.storage.autosave import Autosave, state_of, subject
from core import InputError, Table

_BESIDE_THE_PROJECT = {"open", "resumed", "kept"}  # the other entries of a state
_FIRST_PANELS = ["step-models"]
_MENUS = {"project", "model-menu"}  # open only on the way to something else


@dataclass
class Shown:
    """What a section last drew. Its controls go on working while the next results are worked out."""

    markup: Html = field(default_factory=Html)
    plots: dict[str, Plot] = field(default_factory=dict)
    handlers: dict[str, Handler] = field(default_factory=dict)


@dataclass(frozen=True)
class Refused:
    """A file that could not be read, kept so that the student can say how to read it."""

    file: Upload
    error: InputError
    use: Callable[..., object]
    read: Callable[..., Table]


class Bench(Figure):
    is_whole_page = True
    where_files_go = "It stays on this device."

    def __init__(self) -> None:
        super().__init__()
        self.project = Project()
        self.cache = JobCache(self)
        self.history = History()
        self.deferred: dict[str, Callable[..., object]] = {}  # actions on a Page, by the input that asked
        self.deferred_running = ""  # the one whose job is running
        self.autosave = Autosave()
        self.opened = set(_FIRST_PANELS)
        self.refused: Refused | None = None  # a file that could not be read
        self.new_rows: Upload | None = None  # a file to predict
        self.scraps: dict[str, Any] = {}  # what a control holds that is no part of the project
        self.shown: dict[str, Shown] = {}  # each section's latest content
        self.shown_before: dict[str, Shown] = {}
        self.errors: list[str] = []  # why sections of the last draw have no result
        self.objections: list[str] = []  # its other problems, such as a feature that gives the answer away
        self._said: set[str] = set()
        self.last_input: tuple[str, Any] = ("", None)
        self.cause = ""  # the input that last changed the project

    def state(self) -> dict[str, Any]:
        return state_of(self.project, self.panels())

    def panels(self) -> list[str] | None:
        """The steps and details that are open; None if they are those that need no saying."""
        names = sorted(self.opened - _MENUS)
        return None if names == _FIRST_PANELS and "open" not in self.preset else names

    def state_with_files(self, most: int, preset_only: bool = False) -> tuple[dict[str, Any], int]:
        files = self.project.uploads
        if preset_only:
            given = {file.digest for file in project_in(self.preset).uploads.values() if file.content}
            files = {name: file for name, file in files.items() if file.digest in given}
        size = sum(len(file.content or b"") for file in files.values())
        return self.state() | {name: file.dump(size <= most) for name, file in files.items()}, size

    def restore(self, state: Mapping[str, Any]) -> None:
        """Work from the browser's storage has two extra entries.

        "resumed" is "closed" or "crashed", and "kept" is what else the page knows of the work's record.
        """
        try:
            project, panels = project_in(state), load_names(state.get("open"), "open")
        except InputError:
            self.autosave.fresh = True  # what opens instead must not be stored over it
            raise
        self.project, self.shown = project.with_files_of(self.project), {}
        if panels is not None:
            self.opened = (self.opened & _MENUS) | set(panels)
        self.cache.crashed = state.get("resumed") == "crashed"
        self.cache.awaiting_files = "resumed" in state and bool(project.uploads)
        # At the first input the address stops holding a link's files, so storage must have them by then.
        self.autosave.eager = any(file.content is not None for file in project.uploads.values())
        if isinstance(kept := state.get("kept"), Mapping):
            self.history = History.load(kept.get("history"))
            self.autosave.resume(kept, self.preset)

    def become(self, after: Project) -> None:
        """Take a changed project. If its test rows are others, they are hidden again.

        Rows that were left out are forgotten where their numbers now name others.
        """
        before = Study(self.project, self.cache)
        if after.left_out_rows:
            last = last_row_in_place(before, after)
            forgotten = tuple(n for n in after.left_out_rows if n > last)
            after = replace(after, left_out_rows=tuple(n for n in after.left_out_rows if n <= last))
            if forgotten:
                self.scraps["forgotten"] = (after.uploads, after.left_out_rows, forgotten)
        stays = not after.revealed or "revealed" in self.locked or same_test_rows(before, after)
        self.project = after if stays else replace(after, revealed=False)

    def note_change(self, before: Project, name: str, gesture: Gesture | None = None) -> None:
        """Make what the input `name` did a step to undo and to store."""
        if self.project == before:
            return
        self.cause, self.autosave.touched = name, True
        if name not in ("undo", "redo"):
            apart = self.autosave.fresh or subject(before) != subject(self.project)
            self.history = self.history.recording(Step(before, apart), self.project, gesture)

    def undo(self) -> None:
        if self.history.past:
            self._return_to(self.history.past[0], self.history.undone(self.project))

    def redo(self) -> None:
        if self.history.future:
            self._return_to(self.history.future[0], self.history.redone(self.project))

    def _return_to(self, step: Step, history: History) -> None:
        self.project, self.history = step.project.with_files_of(self.project), history
        self.autosave.fresh |= step.apart
        self.autosave.returning = True
        self.autosave.again()
        self.deferred.clear()
        # A step from before a reload only names its files.
        if lacking := [file.digest for file in self.project.uploads.values() if file.content is None]:
            self.cache.awaiting_files = True
            self.effects.append(Effect("need-files", lacking))

    def begin(self, project: Project) -> None:
        """Turn to other work, which gets a record of its own in the browser's storage."""
        self.project, self.shown, self.shown_before = project, {}, {}
        self.refused = self.new_rows = None
        self.autosave.fresh, self.autosave.doubt, self.cache.crashed = True, "", False

    def switch_to(self, project: Project) -> None:
        """The same, in place of any file that is still being read and of anything half typed."""
        self.begin(project)
        self.deferred.clear()
        self.scraps.clear()

    def start_over(self) -> None:
        if self.autosave.doubt:
            self.autosave.again()
        self.restore(self.preset)
        self.switch_to(self.project)

    def defer(self, act: Callable[..., object]) -> None:
        """Try `act` on each draw until it has the results that it needs. Its error goes under the input."""
        self.deferred.pop(self.last_input[0], None)  # asking again puts it last
        self.deferred[self.last_input[0]] = act

    def cancel(self) -> None:
        super().cancel()
        self.deferred.pop(self.deferred_running, None)

    def typed(self, name: str, otherwise: str) -> str:
        """What a text box shows: text that was just refused stays, so that it can be corrected."""
        return str(self.last_input[1]) if name in self.problems and name == self.last_input[0] else otherwise

    def first_to_say(self, message: str) -> bool:
        """False if this draw has shown the message already."""
        first = message not in self._said
        self._said.add(message)
        return first

    def begin_draw(self) -> None:
        self.shown_before, self.shown, self._said = self.shown, {}, set()
        self.errors, self.objections = [], []
        self.cache.begin_draw()

    def end_draw(self) -> None:
        self.cache.end_draw()
        running = self.task is not None
        self.effects += self.autosave.report(self.project, self.history, self.panels(), self.preset, running)

    def listen_to_storage(self, view: View) -> None:
        def receive(sent: dict[str, Any]) -> None:
            self.project = self.project.with_content(sent["digest"], bytes(sent["data"]))

        view.on("stored-file", receive)
        view.on("stored-files-done", lambda _: setattr(self.cache, "awaiting_files", False))
        view.on("save-failed", lambda failed: setattr(self.autosave, "failed", bool(failed)))


def project_in(state: Mapping[str, Any]) -> Project:
    return Project.load({key: value for key, value in state.items() if key not in _BESIDE_THE_PROJECT})
