"""Puts each curve's name beside it, where it covers least. Places are fractions of the plot's frame."""

from collections.abc import Iterable

import numpy as np

from app.widgets.axis import position
from app.widgets.html import Html, h
from app.widgets.plot import Layer, Plot
from app.widgets.theme import MARGINS
from core.checks import Array

_LABEL_HEIGHT = 18  # pixels
_LETTER_WIDTH = 7 / 380  # of a frame of middling width
_ALONG = np.linspace(0, 1, 120)  # where a line is sampled
_ACROSS = np.linspace(0, 1, 9)  # where a label is
_STEPS = np.array([0.6, 1.6, 2.6])  # how far from the curve a label may sit, in label heights


def curve_labels(plot: Plot) -> list[Html]:
    if not plot.curve_labels:
        return []
    height = _LABEL_HEIGHT / (plot.options.get("height", 300) - MARGINS["top"] - MARGINS["bottom"])
    marks = {id(layer): _visible(plot, layer) for layer in plot.layers if layer.glyph in ("Line", "Scatter")}
    all_x, all_y = np.concatenate(list(marks.values()), axis=1)
    lines = {id(layer): marks[id(layer)] for layer in plot.layers if layer.glyph == "Line"}
    curves = {key: line[:, line[0].argsort()] for key, line in lines.items() if line.size}
    taken: list[tuple[float, float, float]] = []
    labels = []
    for layer, along in plot.curve_labels:
        x, y = marks[id(layer)]
        if not x.size:
            continue
        i = round(along * (len(x) - 1))
        width = _LETTER_WIDTH * len(layer.label or "")
        leftward = x[i] > 0.5
        left = x[i] - width if leftward else x[i]
        beside = y[(x >= left - 1e-9) & (x <= left + width + 1e-9)]
        spots = np.concatenate([beside.max() + height * _STEPS, beside.min() - height * _STEPS])
        spots = np.concatenate([spots, y[i] + height * _STEPS, y[i] - height * _STEPS])
        spots = spots.clip(height / 3, 1 - height / 3)
        others = all_y[(all_x >= left) & (all_x <= left + width)]
        covered = (abs(others - spots[:, None]) < 0.55 * height).sum(axis=1)
        cost = abs(spots - y[i]) / height + 2 * np.sqrt(covered)
        if len(curves) > 1:  # A name beyond another curve would seem to be that curve's.
            cost += 8 * _curves_between(spots, curves[id(layer)], curves.values(), left + width * _ACROSS)
        for start, end, level in taken:
            if start < left + width and left < end:
                cost += 20 * (abs(spots - level) < height)
        level = float(spots[cost.argmin()])
        taken.append((left, left + width, level))
        look = f"{position(x[i], level)};color:var(--{layer.role})"
        classes = "curve-label leftward" if leftward else "curve-label"
        labels.append(h("span", layer.label, class_=classes, style=look))
    return labels


def _curves_between(spots: Array, own: Array, curves: Iterable[Array], x: Array) -> Array:
    """For a label at each height, how many curves part it from its own, on average over `x`.

    Each curve is (2, count), from left to right.
    """
    own_y = np.interp(x, own[0], own[1], np.nan, np.nan)
    other_y = np.array([np.interp(x, curve[0], curve[1], np.nan, np.nan) for curve in curves])
    gaps = other_y - own_y
    is_between = (abs(gaps) > 0.01) & (gaps * (other_y - spots[:, None, None]) < 0)
    return is_between.sum(axis=(1, 2)) / len(x)


def _visible(plot: Plot, layer: Layer) -> Array:
    """The layer's places inside the frame, (2, count). A line, which may have only ends, is sampled."""
    places = np.array([plot.x.fraction(layer.data["x"]), plot.y.fraction(layer.data["y"])])
    count = places.shape[1]
    if layer.glyph == "Line" and count > 1:
        places = np.array([np.interp(_ALONG * (count - 1), np.arange(count), f) for f in places])
    return places[:, (abs(places - 0.5) <= 0.5 + 1e-9).all(axis=0)]
