"""Where the student's own notes are kept: one for each tab, or for each model or chart on it."""

from dataclasses import replace

from app.workbench.state.project import Project
from app.workbench.state.tabs import TABS

_CHART = "explore "


def note_key(project: Project, tab: str, model: int) -> str:
    """The task is part of a model's key, so that its notes wait with it while it is set aside."""
    return f"{tab} {project.model.task} {model}" if TABS[tab].report == "each model" else tab


def chart_key(title: str) -> str:
    return _CHART + title


def noted_charts(project: Project) -> list[str]:
    """The titles of the charts that have a note."""
    return [key.removeprefix(_CHART) for key, _ in project.notes if key.startswith(_CHART)]


def note_at(project: Project, key: str) -> str:
    return dict(project.notes).get(key, "")


def note_on(project: Project, tab: str, model: int) -> str:
    return note_at(project, note_key(project, tab, model))


def with_note(project: Project, key: str, text: str) -> Project:
    notes = dict(project.notes) | {key: text}
    return replace(project, notes=tuple(sorted(pair for pair in notes.items() if pair[1].strip())))


def without_model(project: Project, at: int) -> Project:
    """A copy without this model and its notes. The later models keep theirs."""
    before, models = project, project.models[:at] + project.models[at + 1 :]
    for tab in (name for name, each in TABS.items() if each.report == "each model"):
        for i in range(at, len(before.models)):
            project = with_note(project, note_key(before, tab, i), note_on(before, tab, i + 1))
    return replace(project, models=models, selected=max(at - 1, 0))
