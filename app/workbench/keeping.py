"""Keeping work: what goes to the browser's storage, and the buttons for undo and project files.

`site/workbench.js` is the other end. It stores what the effects "keep" and "keep-file" carry, and hands
stored files back as the input "stored-file".
"""

from functools import partial
from pathlib import PurePath
from typing import Any

from app.widgets import Html, h
from app.widgets.figure import Effect
from app.workbench.page import Page
from app.workbench.project import Project
from app.workbench.sources import Upload


class Keeper:
    """Tells the page of each change to the work, and of whether a job is running."""

    def __init__(self) -> None:
        self.failed = False  # the last save did not work
        self.touched = False  # until the student changes something, there is nothing to keep
        self._project: Project | None = None
        self.fresh = False  # the work has been replaced, and the old should stay stored
        self._data = ""
        self._running = False
        self._files: set[str] = set()

    def listen(self, page: Page) -> None:
        bench, view = page.bench, page.view

        def receive(sent: dict[str, Any]) -> None:
            bench.project = bench.project.with_content(sent["digest"], bytes(sent["data"]))

        view.on("stored-file", receive)
        view.on("stored-files-done", lambda _: setattr(bench.memo, "awaiting_files", False))
        view.on("save-failed", lambda failed: setattr(self, "failed", bool(failed)))

    def again(self) -> None:
        """Store the work anew, although the project is as it was."""
        self.touched, self._project = True, None

    def report(self, project: Project, running: bool, effects: list[Effect]) -> None:
        if running != self._running:
            effects.append(Effect("running", running))
        data = project.data.digest if isinstance(project.data, Upload) else project.data.title
        self.fresh |= self.touched and data != self._data
        self._running, self._data = running, data
        if not self.touched or (project == self._project and not self.fresh):
            return
        files = {file.digest: file.content for file in project.uploads.values()}
        present = {digest for digest, content in files.items() if content is not None}
        effects += [Effect("keep-file", digest, files[digest]) for digest in present - self._files]
        title = f"{project.data.title}: {', '.join(project.names)}"
        record = {"state": project.dump(), "files": list(files), "title": title, "fresh": self.fresh}
        effects.append(Effect("keep", record))
        self._project, self._files, self.fresh = project, present, False


def toolbar(page: Page) -> Html:
    bench, history = page.bench, page.bench.history

    def more() -> Html:
        kept = h("button", "Work kept in this browser…", type="button", data_kept_work=True)
        return h(
            "div",
            page.action("save-project", "Save a project file", partial(page.when_done, _save)),
            page.file_button("open-project", "Open a project file…", partial(open_project, page)),
            page.view.wrap("kept-work", "Work kept in this browser", kept),
            page.action("reset", "Start over", bench.start_over),
            class_="wb-row",
        )

    return h(
        "div",
        page.action("undo", "Undo", bench.undo, disabled=not history.past),
        page.action("redo", "Redo", bench.redo, disabled=not history.future),
        page.view.disclosure("project", "Save and open", more),
        class_="wb-toolbar",
        id="wb-toolbar",
    )


def warning(page: Page) -> Html | None:
    if not page.bench.keeper.failed:
        return None
    save = page.view.button("save-now", "Download a project file", partial(page.when_done, _save))
    message = "This browser could not store your work, so it will be lost when the page closes. "
    return h("p", message, save, class_="problem", role="alert")


def open_project(page: Page, file: Upload) -> None:
    from app.workbench import project_file

    opened = project_file.read(file.name, file.content or b"")
    page.bench.switch_to(opened.with_files_of(page.bench.project))


def _save(page: Page) -> None:
    from app.workbench import project_file

    project = page.project
    key = ("saved", project, tuple(file.content is None for file in project.uploads.values()))
    saved = page.study.memo.need(key, "Saving the project", lambda: project_file.writing(project))
    name = PurePath(project.data.title).stem or "project"
    page.bench.download(name + project_file.SUFFIX, "application/octet-stream", saved)
