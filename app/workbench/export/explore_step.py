"""What was explored, as calls of the functions in either script's `explore.py`."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np

import core
from app.workbench.analysis.explored import BINS, MOST_BARS, MOST_COLOURS, ROWS_AT_ONCE, Explored
from app.workbench.analysis.study import Study
from app.workbench.export.literals import Call, entries
from app.workbench.results.explore.titles import title
from app.workbench.state.chart import Chart
from app.workbench.state.names import unused
from core import Table

Grouping = Callable[[str, int], Call]  # from a column and the most groups


def wanted(steps: tuple[str, ...], given: dict[str, Any]) -> tuple[str, ...]:
    """The steps, without this one if nothing was explored."""
    return tuple(name for name in steps if name != "explore" or given["explored"])


def for_core(study: Study) -> dict[str, Any]:
    """What the template is given. "explored" is None if nothing was."""
    explored = Explored(study)
    grouping = partial(Call, "groups")
    calls = _calls(explored, grouping, set())
    derived = [name for name in explored.table.columns if name not in study.table()] if calls else []
    return {"explored": entries(calls) if calls else None, "derived": derived} | _drawn(explored, grouping)


def for_pandas(study: Study) -> tuple[dict[str, Any], Table | None, dict[str, tuple[str, ...]]]:
    """The same, and the table that it reads: all numbers, with each grouping as a column of codes.

    Last come the levels of the categories that it summarises.
    """
    explored, columns, used = Explored(study), dict[str, Any](), set[str]()

    @cache
    def grouping(name: str, most: int) -> Call:
        groups, column = (
            explored.groups(name, most),
            unused(f"{name} (group)", [*explored.table.columns, *columns]),
        )
        columns[column] = explored.codes(groups)
        return Call("groups", column, list(groups))

    if not (calls := _calls(explored, grouping, used)):
        return {"explored": None, "drawn": None}, None, {}
    drawn = _drawn(explored, grouping)
    for name in filter(used.__contains__, explored.table.columns):
        column = explored.only(name).column(name)
        is_text = column.kind == "category"
        columns[name] = np.where(column.missing, np.nan, column.values) if is_text else column.numbers(name)
    table = Table({unused("row", columns): explored.rows + 1} | columns)
    summarised = [name for call in calls.values() if call.name == "categories" for name in call.positional[0]]
    levels = {name: explored.table.column(name).levels or () for name in summarised}
    return {"explored": entries(calls), "explored_columns": table.columns} | drawn, table, levels


def _charts(explored: Explored) -> list[Chart]:
    return explored.reported() if explored.project.charts or explored.project.kept_charts else []


def _drawn(explored: Explored, grouping: Grouping) -> dict[str, Any]:
    """The plots by title, as calls of the functions in `plots/explore.py`."""
    calls: dict[str, Call] = {}
    for chart in _charts(explored):
        if chart.view not in ("table", "summary") and (found := _call(explored, chart, grouping)):
            calls[unused(title(chart), calls)] = _drawing(explored, chart, grouping, found[0])
    return {"drawn": entries(calls) if calls else None}


def _drawing(explored: Explored, chart: Chart, grouping: Grouping, numbers: Call) -> Call:
    """`numbers` is the call that gives the chart's numbers, which mostly takes the same arguments."""
    by = {"by": grouping(chart.group, MOST_COLOURS)} if chart.group else {}
    if chart.view == "scatter":
        axes = {"x_levels": chart.x, "y_levels": chart.y}
        levels = {
            key: grouping(name, MOST_BARS) for key, name in axes.items() if not explored.is_numeric(name)
        }
        return Call("draw_scatter", chart.x, chart.y, **levels, **by)
    if chart.view == "matrix":
        return Call("draw_matrix", numbers.positional[0], **by)
    if chart.view == "box":
        return Call("draw_boxes", chart.x, **numbers.arguments)
    if numbers.name == "counts":
        return Call("draw_bars", chart.x, *numbers.positional, **by)
    return Call(f"draw_{numbers.name}", *numbers.positional, **numbers.arguments)


def _calls(explored: Explored, grouping: Grouping, used: set[str]) -> dict[str, Call]:
    """By title. The columns whose values they read are added to `used`."""
    calls: dict[str, Call] = {}
    for chart in _charts(explored):
        if found := _call(explored, chart, grouping):
            calls[unused(title(chart), calls)] = found[0]
            used.update(found[1])
        texts = [
            name for name in explored.paged(chart) if name != chart.group and not explored.is_numeric(name)
        ]
        if chart.view == "summary" and texts:
            by = {"by": grouping(chart.group, MOST_COLOURS)} if chart.group else {}
            calls[unused(f"{title(chart)}: categories", calls)] = Call("categories", texts, **by)
            used.update(texts)
    return calls


def _call(explored: Explored, chart: Chart, grouping: Grouping) -> tuple[Call, list[str]] | None:
    """A plot's numbers: a scatter plot has correlations, or else what a category on its axis allows."""
    view, x, y = chart.view, chart.x, chart.y

    def by(name: str = chart.group, most: int = MOST_COLOURS) -> dict[str, Call]:
        return {"by": grouping(name, most)} if name else {}

    if view == "table":
        start = (chart.page - 1) * ROWS_AT_ONCE
        return (Call("sorted_rows", x, chart.descending, start, start + ROWS_AT_ONCE), [x]) if x else None
    if view == "histogram" and explored.is_numeric(x):
        return Call("histogram", x, core.bin_edges(explored.numbers(x), BINS[chart.bins]).tolist(), **by()), [
            x
        ]
    if view == "histogram":
        return Call("counts", grouping(x, MOST_BARS), **by()), []
    given = {"summary": [n for n in explored.paged(chart) if n != chart.group], "box": [x], "scatter": [x, y]}
    wanted = given.get(view, chart.columns or explored.paged(chart))
    names = [name for name in dict.fromkeys(wanted) if name and explored.is_numeric(name)]
    if view == "scatter" and (texts := [name for name in (x, y) if name not in names]):
        if not names:
            return Call("counts", grouping(x, MOST_BARS), **by(y, MOST_BARS)), []
        return Call("summary", names, **by(texts[0], MOST_BARS)), names
    if not names:
        return None
    if view in ("summary", "box"):
        return Call("summary", names, **by(most=MOST_BARS if view == "box" else MOST_COLOURS)), names
    return Call("correlations", names, chart.method), names
