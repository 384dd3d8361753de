"""The Data tab: the columns and the first rows."""

from app.widgets import h, table
from app.widgets.html import Child
from app.workbench.page import Page


def draw(page: Page) -> Child:
    return [h("h2", page.project.data.title), page.section("preview", lambda: _first_rows(page))]


def _first_rows(page: Page) -> Child:
    data = page.study.table()
    first = data.take(slice(0, 10))
    rows = zip(*(first[column] for column in data.columns), strict=True)
    return table(f"The first {len(first)} of {len(data):,} rows", data.columns, rows, digits=7)
