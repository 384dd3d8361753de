"""Step 1: which data."""

import core
from app.widgets import Choice
from app.widgets.html import Child
from app.workbench.page import Page, note
from app.workbench.project import Project
from app.workbench.sources import Bundled


def summary(page: Page) -> Child:
    return f"{page.project.data.title} · {len(page.study.table()):,} rows"


def body(page: Page) -> Child:
    source = page.project.data
    assert isinstance(source, Bundled)
    about = core.DATASETS[source.name]
    sets = Choice(
        "Data set", "houses", {n: d.title for n, d in core.DATASETS.items() if not d.classifies}, True
    )
    choose = lambda name: setattr(page.bench, "project", Project(Bundled(name)))  # noqa: E731
    return [
        page.view.control("data", sets, source.name, choose),
        note(about.description),
        note(f"{about.credit} ({about.licence})"),
    ]
