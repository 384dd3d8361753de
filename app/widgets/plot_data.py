"""A plot's data as tables, in the units and names that its axes show."""

from typing import Any

import numpy as np

from app.widgets.html import Html, join
from app.widgets.plot import X_COLUMNS, Y_COLUMNS, Layer, Plot
from app.widgets.table import table

_MOST_ROWS = 100
_HEADINGS = {"tip": "Note", "image": "Shade", "class": "Class", "row": "Row"}
_STARTS = frozenset({"x0", "left", "x_start", "y0", "bottom", "y_start"})
_ENDS = frozenset({"x1", "right", "x_end", "y1", "y2", "top", "y_end"})


def data_tables(plot: Plot) -> Html:
    """The layers that have a label or hold plain data; every layer if none does."""
    drawn = [layer for layer in plot.layers if layer.glyph != "Text"]
    plain = ("Scatter", "Line", "MultiLine", "Quad")
    chosen = [layer for layer in drawn if layer.label or layer.caption or layer.glyph in plain]
    return join(_table(plot, layer) for layer in chosen or drawn)


def _table(plot: Plot, layer: Layer) -> Html:
    data = {
        name: np.concatenate([np.ravel(part) for part in values] or [np.empty(0)])
        if name in ("xs", "ys", "image")
        else np.asarray(values)
        for name, values in (layer.table or layer.listed or layer.data).items()
    }
    count = len(next(iter(data.values())))
    rows = np.linspace(0, count - 1, min(count, _MOST_ROWS)).round().astype(int)
    header: list[str] = []
    columns: list[list[Any]] = []
    for name, values in data.items():
        if layer.table:
            header.append(name)
            columns.append(values[rows].tolist())
        elif name in X_COLUMNS | Y_COLUMNS:
            axis = plot.x if name in X_COLUMNS else plot.y
            is_start = name in _STARTS or (name == "y1" and "y2" in data)
            suffix = ", from" if is_start else ", to" if name in _ENDS else ""
            header.append((axis.label or name[0]) + suffix)
            columns.append(axis.read(values[rows]))
        elif name in _HEADINGS:
            header.append(_HEADINGS[name])
            columns.append(values[rows].tolist())
    titles = ": ".join(filter(None, [plot.options.get("title"), layer.label]))
    caption = layer.caption or titles or plot.y.label or "y"
    if count > len(rows):
        caption += f" ({len(rows)} of {count:,} rows)"
    return table(caption, header, zip(*columns, strict=True), digits=4)
