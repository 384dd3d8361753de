"""The real text around a plot's canvas: its title, key, axis names and data table."""

import numpy as np

from app.widgets.curve_labels import curve_labels
from app.widgets.html import Html, h, join
from app.widgets.plot import Layer, Plot
from app.widgets.table import table

_TABLE_ROWS = 100


def plot_html(plot: Plot, fallback_summary: str) -> Html:
    """The plot's place in the page. The site puts Bokeh's canvas in `.canvas`."""
    options = plot.options
    shape = (
        f"--aspect:{options['aspect']}" if "aspect" in options else f"--height:{options.get('height', 300)}px"
    )
    keyed = {layer.label: layer for layer in plot.layers if layer.label and layer.in_key}
    title = options.get("title")
    name = title or f"{plot.y.label} against {plot.x.label}"
    return h(
        "div",
        title and h("p", title, class_="plot-title"),
        h(
            "div",
            h("span", plot.y.label, class_="y-label"),
            h("span", map(_key_entry, keyed.values()), class_="plot-key"),
            class_="plot-head",
        ),
        h(
            "div",
            h("div", class_="canvas", role="img", aria_label=f"{name}. {plot.summary or fallback_summary}"),
            h("div", curve_labels(plot), plot.overlay, class_="frame", data_click=plot.click),
            class_="stage shaped" if "aspect" in options else "stage",
        ),
        h("p", plot.x.label, class_="x-label"),
        class_="plot wide" if options.get("wide") else "plot",
        data_plot=plot.key,
        style=shape,
    )


def data_tables(plot: Plot) -> Html:
    """Each labelled layer as a table; every layer if none has a label."""
    drawn = [layer for layer in plot.layers if layer.glyph != "Text"]
    chosen = [layer for layer in drawn if layer.label or layer.glyph in ("Scatter", "Line", "Quad")] or drawn
    return join(_data_table(plot, layer) for layer in chosen)


def _data_table(plot: Plot, layer: Layer) -> Html:
    x, y = plot.x.label or "x", plot.y.label or "y"
    names = {
        "x": x,
        "xs": x,
        "y": y,
        "ys": y,
        "y1": f"{y}, from",
        "y2": f"{y}, to",
        "tip": "Note",
        "image": "Shade",
    }
    names |= dict.fromkeys(("x0", "left", "x_start"), f"{x}, from") | dict.fromkeys(
        ("x1", "right", "x_end"), f"{x}, to"
    )
    names |= dict.fromkeys(("y0", "bottom", "y_start"), f"{y}, from") | dict.fromkeys(
        ("top", "y_end"), f"{y}, to"
    )
    if layer.glyph == "Segment":
        names["y1"] = f"{y}, to"
    columns = {
        names[name]: np.concatenate([np.ravel(part) for part in values] or [np.empty(0)])
        if name in ("xs", "ys", "image")
        else values
        for name, values in layer.data.items()
        if name in names
    }
    count = len(next(iter(columns.values())))
    rows = np.linspace(0, count - 1, min(count, _TABLE_ROWS)).round().astype(int)
    caption = (layer.label or plot.options.get("title") or y) + (
        f" ({len(rows)} of {count:,} rows)" if count > len(rows) else ""
    )
    return table(caption, list(columns), ([column[i] for column in columns.values()] for i in rows), digits=4)


def _key_entry(layer: Layer) -> Html:
    style = layer.style
    if layer.glyph == "Scatter":
        swatch = f"{style['marker']} hollow" if style["fill_color"] is None else style["marker"]
    else:
        swatch = f"stroke {style['line_dash']}" if "line_dash" in style else "area"
    solid = "fill_alpha" in style and layer.glyph != "Scatter"
    look = f"color:var(--{layer.role})" + (f";opacity:{max(0.3, style['fill_alpha'])}" if solid else "")
    return h("span", h("i", class_=f"swatch {swatch}", style=look), layer.label, class_="key")
