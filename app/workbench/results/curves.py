"""Fits drawn over the data, for models that read one column."""

import numpy as np

import core
from app.widgets import Plot
from app.workbench.page import Page
from app.workbench.project import ModelSpec
from app.workbench.rows import PARTS
from app.workbench.study import Study
from core.checks import Array

_CURVE_POINTS = 300


def inputs_of(study: Study, spec: ModelSpec) -> list[str]:
    """The table's columns that a model reads."""
    table = study.table()
    features = study.project.features_of(spec)
    return list(dict.fromkeys(column for name in features for column in core.columns_used(table, name)))


def only_input(study: Study, spec: ModelSpec) -> str | None:
    """The one numeric column that a model reads, if that is all it reads."""
    inputs = inputs_of(study, spec)
    return inputs[0] if len(inputs) == 1 and study.table().kind(inputs[0]) == "number" else None


def curve(study: Study, spec: ModelSpec, column: str) -> tuple[Array, Array]:
    """The model's predictions across the training range of its only input."""
    fit, seen = study.fit(spec), study.plotted("train").table.numbers(column)
    x = np.linspace(np.nanmin(seen), np.nanmax(seen), _CURVE_POINTS)
    job = lambda: fit.predicting(core.Table({column: x}))  # noqa: E731
    return x, study.need("curve", study.settled(spec), "Drawing", job)


def cloud(page: Page, plot: Plot, part: str, x: Array, y: Array) -> None:
    """The plotted rows of a part, labelled as a sample if they are one."""
    shown, whole = len(x), len(page.study.rows().parts[part])
    label = f"{PARTS[part]} rows" + (f" (a sample: {shown:,} of {whole:,})" if shown < whole else "")
    plot.points(
        x, y, role=part, label=label, size=5 if shown > 300 else 7, alpha=0.35 if shown > 300 else 0.75
    )


def data_plot(page: Page, key: str, column: str) -> Plot:
    """The target against one column, with the range set by the data so that a wild curve can't hide it."""
    shown = page.study.plotted("train")
    low, high = float(shown.y.min()), float(shown.y.max())
    room = 0.1 * (high - low) or 1
    plot = page.view.plot(
        key, page.axis(column), page.axis(page.project.target), y_range=(low - room, high + room), height=380
    )
    cloud(page, plot, "train", shown.table.numbers(column), shown.y)
    return plot
