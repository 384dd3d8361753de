"""One column's spread, by group: histograms, bars for categories, and box plots."""

from dataclasses import replace

import numpy as np

import core
from app.widgets import table
from app.widgets.axis import Axis
from app.widgets.html import Child
from app.workbench.analysis.explored import BINS, MOST_BARS, Explored
from app.workbench.frame.page import Page, note
from app.workbench.results.curves import DASHES, with_data
from app.workbench.results.explore.axes import key_of, label_axis, number_axis, plot_on, role_of
from app.workbench.results.explore.tables import STATISTICS, statistics
from app.workbench.state.chart import Chart
from core import InputError, Job
from core.checks import Array, Indices, counted

_MOST_OUTLIERS = 1500


def histogram(page: Page, explored: Explored, chart: Chart, key: str) -> Child:
    if not explored.is_numeric(chart.x):
        return _bars(page, explored, chart, key)
    groups = explored.groups(chart.group)

    def counting() -> Job[tuple[Array, list[Indices]]]:
        values = explored.numbers(chart.x)
        edges, counts = core.bin_edges(values, BINS[chart.bins]), []
        for members in groups.values():
            counts.append(np.histogram(values[members], edges)[0])
            yield len(counts) / len(groups)
        return edges, counts

    edges, counts = explored.need("histogram", counting, chart.x, chart.group, chart.bins)
    most = max(int(np.max(counts)), 1)
    plot = plot_on(
        page, key, number_axis(page, explored, chart.x, edges), Axis("Rows", (0, 1.05 * most)), 340
    )
    for i, (label, heights) in enumerate(zip(groups, counts, strict=True)):
        role = role_of(chart, i)
        plot.boxes(
            edges[:-1],
            edges[1:],
            0,
            heights,
            role=role,
            alpha=0.14 if chart.group else 0.6,
            outline=not chart.group,
        )
        plot.layers[-1].label, plot.layers[-1].in_key = key_of(chart, label), False
        plot.layers[-1].listed = {"left": edges[:-1], "right": edges[1:], "y": heights}
        if chart.group:
            steps = np.concatenate([[0], np.repeat(heights, 2), [0]])
            dash, width = DASHES[i % len(DASHES)], 2 if i < len(DASHES) else 3
            plot.line(
                np.repeat(edges, 2),
                steps,
                role=role,
                label=key_of(chart, label) or "",
                label_at=None,
                dash=dash,
                width=width,
            )
    absent = len(explored.rows) - int(np.sum(counts))
    listed = replace(plot, layers=[layer for layer in plot.layers if layer.glyph == "Quad"])
    return [
        page.plots(plot),
        note(
            "Each bar counts the rows from its left edge up to, but not at, its right.",
            f" {counted(absent, 'row')} with no value not shown." if absent else None,
        ),
        with_data(page, "explore-data", listed),
    ]


def _bars(page: Page, explored: Explored, chart: Chart, key: str) -> Child:
    levels, groups = explored.groups(chart.x, MOST_BARS), explored.groups(chart.group)

    def counting() -> Job[Array]:
        codes = explored.codes(levels)
        yield 0.5
        return np.array([np.bincount(codes[members], minlength=len(levels)) for members in groups.values()])

    counts = explored.need("bars", counting, chart.x, chart.group)
    height = min(max(len(levels) * (16 + 9 * len(groups)), 140) + 40, 700)
    plot = plot_on(
        page, key, Axis("Rows", (0, 1.05 * counts.max())), label_axis(chart.x, list(levels)), height
    )
    width = 0.8 / len(groups)
    for i, label in enumerate(groups):
        at = 0.4 - (i + 0.5) * width - np.arange(len(levels))
        plot.bars(
            at,
            counts[i],
            horizontal=True,
            width=width,
            role=role_of(chart, i),
            label=key_of(chart, label) or "",
        )
    lines = ([level, *row] for level, row in zip(levels, counts.T.tolist(), strict=True))
    return [page.plots(plot), table(f"Rows by {chart.x}", [chart.x, *groups], lines)]


def box_plot(page: Page, explored: Explored, chart: Chart, key: str) -> Child:
    if not chart.x:
        raise InputError("A box plot needs a column of numbers.")
    groups = explored.groups(chart.group, MOST_BARS)
    boxes = list(explored.described([chart.x], chart.group, MOST_BARS).values())

    def finding() -> Job[tuple[Indices, Array, Array]]:
        values, codes = explored.numbers(chart.x), explored.codes(groups)
        low, high = np.array([(box.low_whisker, box.high_whisker) for box in boxes]).T
        far = np.where((values < low[codes]) | (values > high[codes]), values, np.nan)
        yield 0.5
        shown = core.thin(far, codes, _MOST_OUTLIERS, rows=explored.rows)
        return explored.rows[shown], values[shown], (-codes[shown]).astype(float)

    rows, x, y = explored.need("outliers", finding, chart.x, chart.group)
    low, start, q1, median, q3, end, high = np.array(
        [(b.low, b.low_whisker, b.q1, b.median, b.q3, b.high_whisker, b.high) for b in boxes]
    ).T
    across = number_axis(page, explored, chart.x, np.append(low, high))
    plot = plot_on(page, key, across, label_axis(chart.group, list(groups)), max(34 * len(groups), 110) + 50)
    at, plot.columns = -np.arange(len(groups)), tuple(filter(None, (chart.x, chart.group)))
    plot.segments([start, q3], at, [q1, end], at, role="train", width=1.5)
    plot.boxes(q1, q3, at - 0.3, at + 0.3, role="train", alpha=0.25, outline=True)
    plot.segments(median, at - 0.3, median, at + 0.3, role="ink", width=2.5)
    if len(rows):
        plot.points(x, y, size=6, alpha=0.45, rows=rows)
    far = sum(box.outliers for box in boxes)
    some = f", of which {len(rows):,} are drawn" if len(rows) < far else ""
    lines = ([label, *statistics(explored, chart.x, box)] for label, box in zip(groups, boxes, strict=True))
    return [
        page.plots(plot),
        note(
            "A box holds the middle half of the values, with a line at the median. Whiskers reach the "
            f"furthest values within 1.5 box lengths. Beyond them: {counted(far, 'row')}{some}."
        ),
        table(chart.x, [chart.group or "Rows", *STATISTICS], lines, digits=4),
    ]
