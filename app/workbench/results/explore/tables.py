"""The views that are tables: the rows, each column's summary, and correlations."""

from typing import Any

import numpy as np

import core
from app.widgets import Html, fmt, h, table
from app.widgets.controls import button, text_box
from app.widgets.html import Child
from app.workbench.analysis.explored import MOST_COLOURS, ROWS_AT_ONCE, Explored
from app.workbench.analysis.row_names import cells_at
from app.workbench.frame.page import Page, note
from app.workbench.paper.print_view import PaperView
from app.workbench.results.dates import A_WEEK, written
from app.workbench.results.explore.titles import two_places
from app.workbench.state.chart import Chart
from core import InputError, Job
from core.data.distribution import Description


def rows(page: Page, explored: Explored, chart: Chart, key: str) -> Child:
    """A page of rows. A heading sorts by its column, and a row's number picks it."""
    view, names, start = page.view, explored.paged(chart), (chart.page - 1) * ROWS_AT_ONCE
    shown = explored.order(chart.x, chart.descending)[start : start + ROWS_AT_ONCE]
    some, on_paper = explored.table.select(names).take(shown), isinstance(view, PaperView)
    align = ["numeric" if some.kind(name) == "number" else None for name in names]
    texts = [cells_at(explored.table, name, shown, 15 if name in page.study.table() else 7) for name in names]

    def heading(name: str, kind: str | None) -> Html:
        order = name == chart.x and ("descending" if chart.descending else "ascending")
        label = name if on_paper else button("explore-sort", name, name)
        return h("th", label, scope="col", class_=kind, aria_sort=order)

    def line(number: int, *cells: str) -> Html:
        values = (h("td", cell[:200], class_=kind) for cell, kind in zip(cells, align, strict=True))
        return h("tr", h("th", page.row_button(key, number), scope="row", class_="numeric"), values)

    caption = f"Rows {start + 1:,} to {start + len(shown):,} of {len(explored.rows):,}"
    first = h("th", "Row" if on_paper else button("explore-sort", "Row", ""), scope="col", class_="numeric")
    grid = h(
        "table",
        h("caption", caption),
        h("thead", h("tr", first, map(heading, names, align))),
        h("tbody", map(line, (shown + 1).tolist(), *texts)),
    )
    return [
        h("div", grid, class_="table wb-rows", tabindex=0, role="group", aria_label=caption),
        page.row_card(key),
        _pager(page, chart.page, explored.pages(chart)[0]),
    ]


def _pager(page: Page, at: int, pages: int) -> Child:
    name = "explore-page"
    box = h(
        "label", "Page ", text_box(name, str(at), aria_label="Page", inputmode="numeric"), f" of {pages:,}"
    )
    back = button(name, "Previous", at - 1, disabled=at == 1)
    on = button(name, "Next", at + 1, disabled=at == pages)
    return (
        page.view.wrap(name, "Page", h("div", back, box, on, class_="wb-row wb-pager")) if pages > 1 else None
    )


def summary(page: Page, explored: Explored, chart: Chart, key: str) -> Child:
    names = [name for name in explored.paged(chart) if name != chart.group]
    numeric = list(filter(explored.is_numeric, names))
    found = explored.described(numeric, chart.group, MOST_COLOURS)
    lines = [
        [name, *[label][: bool(chart.group)], *statistics(explored, name, about)]
        for (name, label), about in found.items()
    ]
    first = ["Column", *filter(None, [chart.group])]
    counts = _categories(explored, [name for name in names if name not in numeric], chart.group)
    return [
        table("Numbers", [*first, *STATISTICS], lines, digits=4) if lines else None,
        note("SD divides by N − 1. A quarter of the values lie below Q1, and a quarter above Q3.")
        if lines
        else None,
        table("Categories", [*first, "N", "Missing", "Different", "Commonest", "Its rows"], counts)
        if counts
        else None,
    ]


STATISTICS = ("N", "Missing", "Mean", "SD", "Lowest", "Q1", "Median", "Q3", "Highest")


def statistics(explored: Explored, name: str, about: Description) -> list[Any]:
    places: list[Any] = [about.mean, about.low, about.q1, about.median, about.q3, about.high]
    sd: Any = about.sd
    if explored.table.kind(name) == "date" and about.count:
        days = about.high - about.low > A_WEEK
        places = [text[:10] if days else text for text in written(np.array(places))]
        sd = f"{fmt(365.25 * about.sd)} days" if about.count > 1 else sd
    return [about.count, about.missing, places[0], sd, *places[1:]]


def _categories(explored: Explored, names: list[str], by: str) -> list[list[Any]]:
    groups = explored.groups(by)

    def counting() -> Job[list[list[Any]]]:
        lines: list[list[Any]] = []
        for name in names:
            for label, members in groups.items():
                about = core.summarize(explored.table.select([name]).take(explored.rows[members]), name)
                counts = [len(members) - about.missing, about.missing, about.distinct]
                top = [about.labels[0][:80], about.counts[0]] if about.distinct else ["", 0]
                lines.append([name, *[label][: bool(by)], *counts, *top])
                yield len(lines) / len(names) / len(groups)
        return lines

    return explored.need("categories", counting, tuple(names), by)


def correlations(page: Page, explored: Explored, chart: Chart, key: str) -> Child:
    names = explored.paged(chart)
    if len(names) < 2:
        raise InputError("Correlations need two columns of numbers.")
    found, target = explored.correlations(names, chart.method), page.project.target

    def cell(r: float) -> Html:
        if r != r:
            return Html("")
        tint = f"--tint:var(--{'train' if r > 0 else 'fit'});--strength:{30 * abs(r):.0f}%"
        return h("data", two_places(r), value=repr(r), title=repr(r), style=tint)

    sentence = None
    others = np.abs(found[0, 1:])
    if names[0] == target and not np.isnan(others).all():
        best = 1 + int(np.nanargmax(others))
        sentence = f"Of these, {names[best]} goes most closely with {target} ({two_places(found[0, best])}). "
        page.view.says += f" {sentence}"
    measure = "a straight line" if chart.method == "pearson" else "always rising or always falling"
    lines = ([name, *map(cell, row)] for name, row in zip(names, found.tolist(), strict=True))
    return [
        h("div", table("Correlations", ["Column", *names], lines), class_="wb-correlations"),
        note(
            sentence,
            f"From −1 to 1, each says how near a pair comes to {measure}, in the rows that have both values. "
            "It can miss a bend, and it doesn't show that one causes the other.",
            " A cell is empty where a column doesn't vary." if np.isnan(found).any() else None,
        ),
    ]
