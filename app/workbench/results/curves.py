"""Fits drawn over the data, for models that read one column, or two to tell classes apart."""

from collections.abc import Sequence
from typing import Unpack

import numpy as np

import core
from app.widgets import Plot
from app.widgets.html import Child
from app.widgets.plot import Dash, PlotOptions
from app.widgets.theme import series
from app.workbench.analysis.fitted import gives_probabilities, predictable, scoring
from app.workbench.analysis.rows import PARTS, Part
from app.workbench.analysis.study import Study
from app.workbench.frame.page import Page
from app.workbench.results.row_points import (
    left_out_points,
    list_classes,
    look,
    part_points,
    sample_words,
    thinned,
)
from app.workbench.state.sources import Simulated
from app.workbench.state.spec import ModelSpec
from core import Job, Table
from core.checks import Array, Indices, Labels

Range = tuple[float, float]
DASHES: tuple[Dash, ...] = ("solid", "dashed", "dotted", "dashdot")  # so that colour is not all that differs
_MAP_CELLS = 60


def numeric_inputs(study: Study, spec: ModelSpec) -> list[str]:
    """The columns that a model reads, if it treats them all as numbers; otherwise none."""
    table, inputs = study.table(), study.inputs(spec)
    as_category = any("category(" in name.replace(" ", "") for name in study.project.features_of(spec))
    return [] if as_category or any(table.kind(name) == "category" for name in inputs) else inputs


def only_input(study: Study, spec: ModelSpec) -> str | None:
    inputs = numeric_inputs(study, spec)
    return inputs[0] if len(inputs) == 1 else None


def extent(values: Array, room: float = 0) -> Range:
    """The range of the finite values, widened at each end by this share of it."""
    finite = values[np.isfinite(values)]
    low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 1.0)
    margin = room * ((high - low) or abs(high) or 1)
    return low - margin, high + margin


def curve(study: Study, spec: ModelSpec, column: str, over: Range | None = None) -> tuple[Array, Array]:
    """The predictions across the plotted range of a model's only input. A classifier's are probabilities."""
    over = over or extent(plotted_values(study, column))
    wavy = any("season(" in name for name in study.project.features_of(spec))
    x = np.linspace(*over, 1500 if wavy else 300)
    fit = study.fit(spec)
    job = lambda: _at(fit, Table({column: x}), study.project.classes)  # noqa: E731
    return x, study.need("curve", study.settled(spec), "Drawing", job, over)


def shade_classes(study: Study, spec: ModelSpec, plot: Plot, columns: list[str]) -> None:
    """Tint a plot of a classifier's inputs by the class that it predicts there."""
    fit, ranges = study.fit(spec), (plot.x.range, plot.y.range)
    centres = (np.arange(_MAP_CELLS) + 0.5) / _MAP_CELLS
    cells = np.meshgrid(*(low + centres * (high - low) for low, high in ranges))
    grid = Table({name: values.ravel() for name, values in zip(columns, cells, strict=True)})
    classes = study.project.classes
    values = study.need("map", study.settled(spec), "Drawing", lambda: _at(fit, grid, classes), ranges)
    if classes:  # each class's tint fades where the runner-up draws near
        second, first = np.sort(values)[:, -2:].T
        winners, depth = values.argmax(axis=1), np.nan_to_num(0.3 + 0.7 * (first - second))
        for code in sorted(set(winners.tolist())):
            plot.shade((depth * (winners == code)).reshape(_MAP_CELLS, -1), role=class_roles(classes)[code])
        return
    if gives_probabilities(fit):  # the tint changes at the threshold
        threshold = np.clip(study.project.threshold, 1e-9, 1 - 1e-9)
        values = np.interp(values, [0, threshold, 1], [0, 0.5, 1])
    plot.shade(np.nan_to_num(values, nan=0.5).reshape(_MAP_CELLS, -1), role="positive", low_role="negative")


def _at(fit: core.Pipeline, grid: Table, classes: Sequence[str] = ()) -> Job[Array]:
    """The predictions on a grid, with NaN where a formula has no value."""
    rows = predictable(grid, fit).rows
    values, usable = np.full((len(grid), len(classes)) if classes else len(grid), np.nan), grid.take(rows)
    if len(rows):
        job = scoring(fit, usable, classes) if gives_probabilities(fit) else fit.predicting(usable)
        values[rows] = yield from job
    return values


def cloud(page: Page, plot: Plot, part: str, x: Array, y: Array) -> None:
    """The plotted rows of a part, labelled as a sample if they are one."""
    rows, whole = page.study.plotted(part).rows, len(page.study.rows().parts[part])
    label = f"{PARTS[part]} rows" + sample_words(len(rows), whole, extremes=False)
    plot.points(x, y, role=part, label=label, rows=rows, **look(len(rows)))


def model_role(page: Page) -> str:
    """The selected model's colour, which its chip and Compare also show."""
    return series(page.project.selected)


def class_roles(names: Sequence[str]) -> list[str]:
    return ["negative", "positive"] if len(names) == 2 else [series(i) for i in range(len(names))]


def class_clouds(
    plot: Plot,
    x: Array,
    y: Array,
    labels: Labels,
    names: Sequence[str],
    size: int,
    rows: Indices | None = None,
) -> None:
    for label, role in enumerate(class_roles(names)):
        if len(names) == 2 or label in labels:
            own = labels == label
            plot.points(
                x[own],
                y[own],
                role=role,
                label=names[label],
                size=size,
                rows=None if rows is None else rows[own],
            )


def columns_plot(page: Page, key: str, x: str, y: str, **options: Unpack[PlotOptions]) -> Plot:
    """An empty plot of one column against another, over fixed ranges."""
    plot, table = page.view.plot(key, page.axis(x), page.axis(y), **options), page.study.table()
    for side, name in (("x", x), ("y", y)):
        if name in table and table.kind(name) == "date":
            from app.workbench.results.dates import DateAxis

            setattr(plot, side, DateAxis.of(getattr(plot, side)))
    return plot


def with_data(page: Page, name: str, *plots: Plot) -> Child:
    """The plots' data as tables, behind a disclosure."""
    if name in page.bench.opened:
        from app.workbench.results.dates import tabulated

        plots = tuple(map(tabulated, plots))
    return page.view.show_data(name, *plots)


def plotted_values(study: Study, column: str, *more: float) -> Array:
    """The ends of a column's range in the rows that plots may show."""

    def ends() -> Array:
        values = np.concatenate([rows.numbers(column) for rows in _shown(study)])
        return np.array(extent(values) if np.isfinite(values).any() else ())

    key = ("ends", study.rows_key, study.project.revealed, column)
    return np.append(study.cache.value(key, ends), more)


def _shown(study: Study) -> list[Part]:
    return [*(study.rows().parts[part] for part in study.visible_parts()), study.rows().left_out]


def data_plot(page: Page, key: str, column: str, point: tuple[float, ...] = ()) -> Plot:
    """The target against one column. The rows and `point` set the ranges, so a wild curve can't hide them."""
    project, study = page.project, page.study
    shown = {part: study.rows().parts[part] for part in study.visible_parts()}
    x = plotted_values(study, column, *point[:1])
    y = np.concatenate([*(extent(rows.y) for rows in _shown(study) if len(rows)), point[1:]])
    target = f"Probability of {project.positive}" if project.classifies else project.target
    plot = columns_plot(
        page, key, column, target, height=380, x_range=extent(x, 0.05), y_range=extent(y, 0.1)
    )
    for part, rows in shown.items():
        part_points(page, plot, part, rows.numbers(column), rows.y, column)
    gone = study.rows().left_out
    left_out_points(plot, gone.rows, gone.numbers(column), gone.y)
    list_classes(page, plot.layers)
    if isinstance(project.data, Simulated) and (column, project.target) == ("x", "y"):
        grid = np.linspace(*extent(x), 200)
        plot.line(grid, project.data.world.truth(grid), role="truth", label="Truth", label_at=None)
    return plot


def class_map(page: Page, key: str, columns: list[str], point: tuple[float, ...] = ()) -> Plot:
    """The training rows in the plane of two columns, over the predicted class. The ranges hold `point`."""
    project, train, gone = page.project, page.study.rows().train, page.study.rows().left_out
    x, y = map(train.numbers, columns)
    shown = train.take(thinned(page.study, "train", x, y, tuple(columns)))
    x, y = map(shown.followed_by(gone).numbers, columns)
    plot = columns_plot(
        page,
        key,
        columns[0],
        columns[1],
        x_range=extent(np.append(x, point[:1]), 0.06),
        y_range=extent(np.append(y, point[1:]), 0.06),
        height=380,
        title=f"Training rows{sample_words(len(shown), len(train))}, over the predicted class",
    )
    shade_classes(page.study, project.model, plot, columns)
    count = len(shown)
    class_clouds(
        plot, x[:count], y[:count], shown.y, project.class_names, 6 if count > 300 else 8, shown.rows
    )
    left_out_points(plot, gone.rows, x[count:], y[count:])
    return plot
