"""Rows as points. Each knows its row, so it can be picked, and a sample keeps the extremes."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np

import core
from app.widgets import Plot
from app.widgets.plot import Layer
from app.workbench.analysis.rows import PARTS
from app.workbench.analysis.study import Study
from app.workbench.frame.page import Page
from core.checks import Array, Indices


def thinned(study: Study, part: str, x: Array, y: Array, key: Hashable, keep: Sequence[int] = ()) -> Indices:
    """Which of a part's rows to draw at (x, y). `key` is all that x and y depend on besides the rows."""
    rows = study.rows().parts[part].rows
    return study.cache.one_pass(
        ("thinned", study.examples_key, part, key, tuple(keep)),
        len(rows),
        lambda: core.thin(x, y, study.most_plotted(part), keep, rows),
    )


def sample_words(shown: int, whole: int, extremes: bool = True) -> str:
    """What follows a name such as “Training rows” when only some are drawn."""
    if shown >= whole:
        return ""
    return f" (a sample{' and the extremes' if extremes else ''}: {shown:,} of {whole:,})"


def look(count: int) -> dict[str, Any]:
    """The size and strength of this many points."""
    return {"size": 5, "alpha": 0.35} if count > 300 else {"size": 7, "alpha": 0.75}


def part_points(
    page: Page, plot: Plot, part: str, x: Array, y: Array, key: Hashable, keep: Sequence[int] = ()
) -> None:
    """Draw a part, given x and y for all its rows. `keep` are positions that a sample must hold."""
    rows, shown = page.study.rows().parts[part].rows, thinned(page.study, part, x, y, key, keep)
    sampled = len(shown) == page.study.most_plotted(part)
    label = f"{PARTS[part]} rows" + (sample_words(len(shown), len(rows)) if sampled else "")
    plot.points(x[shown], y[shown], role=part, label=label, rows=rows[shown], **look(len(shown)))


def left_out_points(plot: Plot, rows: Indices, x: Array, y: Array) -> None:
    if len(rows):
        plot.points(x, y, role="muted", label="Left out", size=9, hollow=True, rows=rows)


def list_classes(page: Page, layers: Iterable[Layer]) -> None:
    """With two classes, these rows lie at a height of 0 or 1. Their tables give the class's name instead."""
    if page.project.classifies and not page.project.classes:
        names = np.array(page.project.class_names)
        for layer in layers:
            x, y, row = (layer.data[name] for name in ("x", "y", "row"))
            layer.listed = {"x": x, "class": names[y.astype(np.intp)], "row": row}


def name_rows(plot: Plot, rows: Indices, x: Array, y: Array) -> None:
    """Write a few rows' numbers by their points, on the inner side, and never over one another."""
    across, up = plot.x.fraction(x), plot.y.fraction(y)
    named: list[int] = []
    for i in np.flatnonzero(np.isfinite(across + up)):
        if all(abs(across[i] - across[j]) > 0.17 or abs(up[i] - up[j]) > 0.06 for j in named):
            named.append(int(i))
            plot.text(x[i], y[i], f"{rows[i] + 1}", side="left" if across[i] > 0.5 else "right")
