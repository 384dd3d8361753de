"""Columns against one another: one pair, or every pair of a few."""

import textwrap
from dataclasses import dataclass
from functools import partial
from itertools import combinations

import numpy as np

import core
from app.widgets import Plot, h, number
from app.widgets.axis import Axis
from app.widgets.html import Child
from app.workbench.analysis.explored import MOST_BARS, Explored, Groups
from app.workbench.analysis.split_study import PLOTTED_ROWS
from app.workbench.frame.page import Page, note
from app.workbench.paper.print_view import PaperView
from app.workbench.results.curves import extent, with_data
from app.workbench.results.explore.axes import key_of, label_axis, number_axis, plot_on, role_of
from app.workbench.results.explore.titles import two_places
from app.workbench.results.row_points import look, sample_words
from app.workbench.state.chart import Chart
from core import InputError, Job
from core.checks import Array, Indices, counted, seeded

_PER_PAIR = 500
_GAP = 0.05  # between the cells of a matrix, whose side is 1


@dataclass(frozen=True)
class _Sample:
    rows: Indices
    groups: Indices
    values: list[Array]  # of each column
    whole: int  # how many rows there were to choose from


def scatter_plot(page: Page, explored: Explored, chart: Chart, key: str) -> Child:
    names, groups = (chart.x, chart.y), explored.groups(chart.group)
    levels = {name: explored.groups(name, MOST_BARS) for name in names if not explored.is_numeric(name)}

    def sampling() -> Job[_Sample]:
        x, y = (
            sign * _jittered(explored, levels[name], seed) if name in levels else explored.numbers(name)
            for seed, (name, sign) in enumerate(zip(names, (1, -1), strict=True))
        )
        yield 0.3
        shown, whole = core.thin(x, y, PLOTTED_ROWS, rows=explored.rows), np.isfinite(x) & np.isfinite(y)
        return _Sample(
            explored.rows[shown], explored.codes(groups)[shown], [x[shown], y[shown]], int(whole.sum())
        )

    sample = explored.need("scatter", sampling, names, chart.group)
    across, up = (
        label_axis(name, list(levels[name]), bool(i))
        if name in levels
        else number_axis(page, explored, name, v)
        for i, (name, v) in enumerate(zip(names, sample.values, strict=True))
    )
    plot = plot_on(page, key, across, up, 420)
    plot.columns = tuple(filter(None, (*names, chart.group)))
    _add_points(plot, chart, groups, sample, **look(len(sample.rows)))
    for side, name in zip("xy", names, strict=True):
        if name in levels:
            _list_by_label(plot, side, levels[name])
    r = np.nan if levels or chart.x == chart.y else explored.correlations(names)[0, 1]
    absent = len(explored.rows) - sample.whole
    return [
        page.plots(plot),
        note(
            _about_points(page, sample),
            h("span", f" Over all {sample.whole:,}, the correlation is ", number(r), ".") if r == r else None,
            " Points in a category are spread out at random, so that they don't hide each other."
            if levels
            else None,
            f" {counted(absent, 'row')} with a missing value not shown." if absent else None,
        ),
        with_data(page, "explore-data", plot),
    ]


def _about_points(page: Page, sample: _Sample) -> str:
    pick = "" if isinstance(page.view, PaperView) else " Pick one to see its values."
    return f"Each point is a row{sample_words(len(sample.rows), sample.whole)}.{pick}"


def _jittered(explored: Explored, levels: Groups, seed: int) -> Array:
    return explored.codes(levels) + seeded(seed).uniform(-0.3, 0.3, len(explored.table))[explored.rows]


def _list_by_label(plot: Plot, side: str, levels: Groups) -> None:
    """The data table gives a point's category, and not its jittered place."""
    labels = np.array(list(levels))
    for layer in plot.layers:
        codes = np.abs(layer.data[side]).round().astype(int)
        layer.listed = (layer.listed or layer.data) | {side: labels[codes]}


def _add_points(plot: Plot, chart: Chart, groups: Groups, sample: _Sample, size: float, alpha: float) -> None:
    """The largest group goes underneath."""
    x, y = sample.values
    for i, (label, _) in sorted(enumerate(groups.items()), key=lambda each: -len(each[1][1])):
        own, strength = sample.groups == i, max(alpha, 0.6) if chart.group else alpha
        plot.points(
            x[own],
            y[own],
            role=role_of(chart, i),
            label=key_of(chart, label),
            size=size,
            alpha=strength,
            rows=sample.rows[own],
        )


def matrix(page: Page, explored: Explored, chart: Chart, key: str) -> Child:
    """One plot, with a cell for each pair: the points below the diagonal, and the correlation above it."""
    names, groups, size = chart.columns, explored.groups(chart.group), len(chart.columns)
    if size < 2:
        raise InputError("A scatter matrix needs two columns of numbers.")
    pairs = list(combinations(range(size), 2))

    def sampling() -> Job[_Sample]:
        columns, chosen = [explored.numbers(name) for name in names], []
        for i, j in pairs:
            chosen.append(core.thin(columns[i], columns[j], _PER_PAIR, rows=explored.rows))
            yield len(chosen) / len(pairs)
        shown = np.unique(np.concatenate(chosen))
        whole = int((np.isfinite(columns).sum(axis=0) > 1).sum())
        return _Sample(
            explored.rows[shown], explored.codes(groups)[shown], [c[shown] for c in columns], whole
        )

    sample, r = explored.need("matrix", sampling, names, chart.group), explored.correlations(names)
    plot = plot_on(
        page, key, Axis("", (0, size), ticks={}), Axis("", (-size, 0), ticks={}), min(130 * size, 620)
    )
    plot.columns, plot.options["title"] = names, "Each pair of columns"
    left, top = np.array([*pairs, *((i, i) for i in range(size))]).T
    plot.boxes(
        left + _GAP / 2, left + 1 - _GAP / 2, -top - 1 + _GAP / 2, -top - _GAP / 2, role="muted", alpha=0.07
    )
    shares = [Axis("", extent(values, 0.1)).fraction(values) for values in sample.values]
    places = [
        np.concatenate([i + shares[i] for i, _ in pairs]),
        np.concatenate([shares[j] - j - 1 for _, j in pairs]),
    ]
    tiled = _Sample(
        np.tile(sample.rows, len(pairs)), np.tile(sample.groups, len(pairs)), places, sample.whole
    )
    _add_points(plot, chart, groups, tiled, size=4, alpha=0.4)
    _add_names(plot, names)
    texts = [f"r = {two_places(r[i, j])}" if r[i, j] == r[i, j] else "no r" for i, j in pairs]
    plot.text([j + 0.5 for _, j in pairs], [-i - 0.5 for i, _ in pairs], texts, role="muted", side="centre")
    page.view.says += "".join(
        f" {names[i]} and {names[j]}: {t}." for (i, j), t in zip(pairs, texts, strict=True)
    )
    return [
        page.plots(plot),
        note(
            "A cell has the column named above it going across, and the one named to its right going up. ",
            _about_points(page, sample),
            " The correlations r use every row that has both values.",
        ),
    ]


def _add_names(plot: Plot, names: tuple[str, ...]) -> None:
    """Down the diagonal, in lines that fit a cell on a phone."""
    wrap = partial(textwrap.fill, width=40 // len(names), max_lines=4, placeholder="…")
    texts = [wrap(name.replace("_", "_ ")).replace("_ ", "_") for name in names]
    middles = np.arange(len(names)) + 0.5
    plot.text(middles, -middles, texts, side="centre")
