"""A plot's layers as SVG shapes."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from app.widgets import Html, Plot, h
from app.widgets.html import Child
from app.widgets.plot import Layer
from app.widgets.shapes import dash_array, marker
from app.widgets.theme import LEAST_KEY_OPACITY, ROLES
from core.checks import Array

_FAR = 1e5  # in frames; renderers mishandle coordinates much beyond it
_BREAK, _LINE = "\n", 15  # a text's lines, and the pixels between them


@dataclass(frozen=True)
class Frame:
    """Where a plot's data lies in the picture, in pixels."""

    plot: Plot
    left: int
    top: int
    width: int
    height: int

    def x(self, values: ArrayLike) -> Array:
        return self.left + self.width * self.plot.x.fraction(values).clip(-_FAR, _FAR)

    def y(self, values: ArrayLike) -> Array:
        return self.top + self.height * (1 - self.plot.y.fraction(values).clip(-_FAR, _FAR))

    def path(self, xs: ArrayLike, ys: ArrayLike) -> str:
        """A line through the points, which breaks at NaN."""
        pieces, pen = [], "M"
        for x, y in zip(self.x(xs).tolist(), self.y(ys).tolist(), strict=True):
            if x == x and y == y:
                pieces.append(f"{pen}{x:.1f} {y:.1f}")
            pen = "L" if x == x and y == y else "M"
        return "".join(pieces)


def marks(layer: Layer, frame: Frame) -> Child:
    d = layer.data
    xs, ys = frame.plot.x.range, frame.plot.y.range
    lines: Any
    match layer.glyph:
        case "Scatter":
            return _points(layer, frame)
        case "Text":
            return _words(layer, frame)
        case "Image":
            return _tints(layer, frame)
        case "Line":
            lines = [(d["x"], d["y"])]
        case "MultiLine" | "Patches":
            lines = zip(d["xs"], d["ys"], strict=True)
        case "Segment" | "Arrow":
            x0, y0, x1, y1 = d.values()
            lines = zip(np.column_stack([x0, x1]), np.column_stack([y0, y1]), strict=True)
        case "HSpan":
            lines = [(xs, (y, y)) for y in d["y"]]
        case "VSpan":
            lines = [((x, x), ys) for x in d["x"]]
        case "VArea":
            known = np.isfinite(d["x"] + d["y1"] + d["y2"])
            runs = (run[known[run]] for run in np.split(np.arange(len(known)), np.flatnonzero(~known)))
            lines = [
                (np.append(d["x"][i], d["x"][i[::-1]]), np.append(d["y1"][i], d["y2"][i[::-1]])) for i in runs
            ]
        case "Quad":
            corners_x = np.column_stack([d["left"], d["right"], d["right"], d["left"]])
            lines = zip(
                corners_x, np.column_stack([d["bottom"], d["bottom"], d["top"], d["top"]]), strict=True
            )
        case _:
            raise NotImplementedError(f"No SVG for {layer.glyph}")
    end = "Z" if "fill_color" in layer.style else ""
    paths = (frame.path(x, y) for x, y in lines)
    return h("g", (h("path", d=path + end) for path in paths if path), **_paint(layer))


def key_symbol(layer: Layer, x: int, y: int) -> Html:
    if layer.glyph == "Scatter":
        return h("g", marker(layer.style["marker"], x, y, 4.5), **_paint(layer) | {"fill_opacity": 1})
    if "line_dash" in layer.style:
        return h("path", d=f"M{x - 10} {y}h20", **_paint(layer))
    alpha = max(layer.style.get("fill_alpha", 0), LEAST_KEY_OPACITY)
    return h("rect", x=x - 8, y=y - 6, width=16, height=12, fill=ROLES[layer.role].light, fill_opacity=alpha)


def _paint(layer: Layer) -> dict[str, Any]:
    style = {name: value for name, value in layer.style.items() if name not in layer.data}
    return {
        "fill": style.get("fill_color") or "none",
        "fill_opacity": style.get("fill_alpha"),
        "stroke": style.get("line_color"),
        "stroke_width": style.get("line_width"),
        "stroke_opacity": style.get("line_alpha"),
        "stroke_dasharray": dash_array(style.get("line_dash", "solid")),
        "stroke_linejoin": "round",
    }


def _points(layer: Layer, frame: Frame) -> Html:
    d = layer.data
    x, y = frame.x(d["x"]), frame.y(d["y"])
    radius = np.broadcast_to(d.get("size", layer.style["size"]), x.shape) / 2
    alpha = d.get("fill_alpha", d.get("line_alpha", [None] * len(x)))
    shown = np.flatnonzero(np.isfinite(x + y))
    return h(
        "g", (marker(layer.style["marker"], x[i], y[i], radius[i], alpha[i]) for i in shown), **_paint(layer)
    )


def _words(layer: Layer, frame: Frame) -> Html:
    d, style = layer.data, layer.style
    down = style["y_offset"] + {"bottom": -3, "middle": 4, "top": 11}[style["text_baseline"]]
    places = zip(frame.x(d["x"]) + style["x_offset"], frame.y(d["y"]) + down, d["text"], strict=True)
    anchor = {"left": "start", "center": "middle", "right": "end"}[style["text_align"]]
    words = (
        h("text", line, x=f"{x:.1f}", y=f"{y + _LINE * (i - text.count(_BREAK) / 2):.1f}")
        for x, y, text in places
        if np.isfinite(x + y)
        for i, line in enumerate(text.split(_BREAK))
    )
    return h("g", words, fill=style["text_color"], text_anchor=anchor)


def _tints(layer: Layer, frame: Frame) -> Html:
    """A grid of values as one path for each step of tint, with a rectangle for each run along a row."""
    values, low = np.asarray(layer.data["image"][0], dtype=float).clip(0, 1)[::-1], layer.style["low_role"]
    steps = np.nan_to_num(np.rint(20 * (2 * values - 1 if low else values))).astype(int)
    paths: dict[int, list[str]] = {}
    for i, row in enumerate(steps):
        edges = [0, *(np.flatnonzero(np.diff(row)) + 1).tolist(), len(row)]
        for start, stop in pairwise(edges):
            paths.setdefault(int(row[start]), []).append(f"M{start} {i}H{stop}v1H{start}Z")
    scale = f"{frame.width / steps.shape[1]:.5f} {frame.height / steps.shape[0]:.5f}"
    tints = (
        h(
            "path",
            d="".join(boxes),
            fill=ROLES[layer.role if step > 0 else low].dark,
            fill_opacity=f"{abs(step) / 52:.3f}",
        )
        for step, boxes in paths.items()
        if step
    )
    return h(
        "g",
        tints,
        transform=f"translate({frame.left} {frame.top}) scale({scale})",
        shape_rendering="crispEdges",
    )
