"""A plot's key. Each swatch has its marks' shape, weight, dash and faintness, so it reads without colour."""

from functools import lru_cache

from app.widgets.html import Html, h
from app.widgets.plot import Layer, Plot
from app.widgets.shapes import dash_array, marker
from app.widgets.theme import LEAST_KEY_OPACITY


def plot_key(plot: Plot) -> Html:
    keyed = {layer.label: layer for layer in plot.layers if layer.label and layer.in_key}
    entries = (h("span", _swatch(layer), label, class_="key") for label, layer in keyed.items())
    return h("span", entries, class_="plot-key")


def _swatch(layer: Layer) -> Html:
    style = {name: value for name, value in layer.style.items() if name not in layer.data}
    if layer.glyph == "Scatter":
        radius = min(max(style.get("size", 8) / 2, 3), 5.5)
        return _marker(layer.role, style["marker"], radius, style["fill_color"] is None)
    if "line_dash" in style:
        return _stroke(layer.role, style["line_width"], style["line_dash"], max(style["line_alpha"], 0.4))
    alpha, outline = style.get("fill_alpha", 0), bool(style.get("line_color"))
    return _area(layer.role, alpha if outline else max(alpha, LEAST_KEY_OPACITY), outline)


@lru_cache(maxsize=64)
def _marker(role: str, shape: str, radius: float, hollow: bool) -> Html:
    paint = {"fill": "none", "stroke_width": "1.5"} if hollow else {"stroke": "none"}
    return _picture(role, 14, h("g", marker(shape, 0, 0, radius), **paint))


@lru_cache(maxsize=64)
def _stroke(role: str, width: float, dash: str, alpha: float) -> Html:
    line = h("path", d="M-11 0h22", stroke_width=width, stroke_dasharray=dash_array(dash), opacity=alpha)
    return _picture(role, 22, line)


@lru_cache(maxsize=64)
def _area(role: str, alpha: float, outline: bool) -> Html:
    box = h("path", d="M-7-5h14v10h-14Z", fill_opacity=alpha, stroke=None if outline else "none")
    return _picture(role, 16, box)


def _picture(role: str, width: int, shape: Html) -> Html:
    look = f"color:var(--{role})"
    return h(
        "svg", shape, class_="swatch", viewBox=f"{-width // 2} -7 {width} 14", style=look, aria_hidden="true"
    )
