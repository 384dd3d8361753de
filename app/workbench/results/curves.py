"""Fits drawn over the data, for models that read one column, or two to tell classes apart."""

import numpy as np

import core
from app.widgets import Plot
from app.workbench.page import Page
from app.workbench.rows import PARTS
from app.workbench.sources import Simulated
from app.workbench.spec import ModelSpec
from app.workbench.study import Study, complete_rows, gives_probabilities, scoring
from core import Job, Table
from core.checks import Array, Labels

Range = tuple[float, float]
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
    over = over or extent(study.plotted("train").table.numbers(column))
    wavy = any("season(" in name for name in study.project.features_of(spec))
    x = np.linspace(*over, 1500 if wavy else 300)
    fit = study.fit(spec)
    return x, study.need("curve", study.settled(spec), "Drawing", lambda: _at(fit, Table({column: x})), over)


def shade_classes(study: Study, spec: ModelSpec, plot: Plot, columns: list[str]) -> None:
    """Tint a plot of a classifier's inputs by the class that it predicts there."""
    fit, ranges = study.fit(spec), (plot.x.range, plot.y.range)
    centres = (np.arange(_MAP_CELLS) + 0.5) / _MAP_CELLS
    cells = np.meshgrid(*(low + centres * (high - low) for low, high in ranges))
    grid = Table({name: values.ravel() for name, values in zip(columns, cells, strict=True)})
    values = study.need("map", study.settled(spec), "Drawing", lambda: _at(fit, grid), ranges)
    plot.shade(np.nan_to_num(values, nan=0.5).reshape(_MAP_CELLS, -1), role="positive", low_role="negative")


def _at(fit: core.Pipeline, grid: Table) -> Job[Array]:
    """The predictions on a grid, with NaN where a formula has no value."""
    rows = complete_rows(grid, fit)
    values, usable = np.full(len(grid), np.nan), grid.take(rows)
    if len(rows):
        values[rows] = yield from scoring(fit, usable) if gives_probabilities(fit) else fit.predicting(usable)
    return values


def sample_label(page: Page, part: str) -> str:
    shown, whole = len(page.study.plotted(part)), len(page.study.rows().parts[part])
    return f"{PARTS[part]} rows" + (f" (a sample: {shown:,} of {whole:,})" if shown < whole else "")


def cloud(page: Page, plot: Plot, part: str, x: Array, y: Array) -> None:
    """The plotted rows of a part, labelled as a sample if they are one."""
    many = len(x) > 300
    plot.points(
        x, y, role=part, label=sample_label(page, part), size=5 if many else 7, alpha=0.35 if many else 0.75
    )


def class_clouds(page: Page, plot: Plot, x: Array, y: Array, labels: Labels) -> None:
    for label, role in enumerate(("negative", "positive")):
        name, these = page.project.class_names[label], labels == label
        plot.points(x[these], y[these], role=role, label=name, size=5 if len(x) > 300 else 8)


def data_plot(page: Page, key: str, column: str) -> Plot:
    """The target against one column, with the range set by the data so that a wild curve can't hide it."""
    project, shown = page.project, page.study.plotted("train")
    target = f"Probability of {project.positive}" if project.classifies else page.axis(project.target)
    plot = page.view.plot(
        key, page.axis(column), target, y_range=extent(shown.y.astype(float), 0.1), height=380
    )
    x = shown.table.numbers(column)
    cloud(page, plot, "train", x, shown.y)
    if isinstance(project.data, Simulated) and (column, project.target) == ("x", "y"):
        grid = np.linspace(*extent(x), 200)
        plot.line(grid, project.data.world.truth(grid), role="truth", label="Truth", label_at=None)
    return plot
