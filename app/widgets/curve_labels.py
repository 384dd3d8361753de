"""Puts each curve's name beside it, where it covers least. Places are fractions of the plot's frame."""

import numpy as np

from app.widgets.axis import position
from app.widgets.html import Html, h
from app.widgets.plot import Layer, Plot
from app.widgets.theme import MARGINS
from core.checks import Array

_LABEL_HEIGHT = 18  # pixels
_LETTER_WIDTH = 7 / 380  # of a frame of middling width
_SAMPLES = 120
_STEPS = np.array([0.6, 1.6, 2.6])  # how far from the curve a label may sit, in label heights


def curve_labels(plot: Plot) -> list[Html]:
    if not plot.curve_labels:
        return []
    height = _LABEL_HEIGHT / (plot.options.get("height", 300) - MARGINS["top"] - MARGINS["bottom"])
    marks = {id(layer): _visible(plot, layer) for layer in plot.layers if layer.glyph in ("Line", "Scatter")}
    all_x, all_y = np.concatenate(list(marks.values()), axis=1)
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
        for other in plot.layers:  # A name beyond another curve would seem to be that curve's.
            if other.glyph == "Line" and other is not layer:
                cost += 8 * _share_between(spots, marks[id(layer)], marks[id(other)], left, width)
        for start, end, level in taken:
            cost += 20 * (abs(spots - level) < height) * (start < left + width and left < end)
        level = float(spots[cost.argmin()])
        taken.append((left, left + width, level))
        look = f"{position(x[i], level)};color:var(--{layer.role})"
        classes = "curve-label leftward" if leftward else "curve-label"
        labels.append(h("span", layer.label, class_=classes, style=look))
    return labels


def _share_between(spots: Array, own: Array, other: Array, left: float, width: float) -> Array:
    """For a label at each height, the share of its width along which `other` parts it from its own curve."""
    if not other.size:
        return np.zeros(len(spots))
    x = np.linspace(left, left + width, 9)
    own_y, other_y = (np.interp(x, *line[:, line[0].argsort()], np.nan, np.nan) for line in (own, other))
    is_apart = abs(other_y - own_y) > 0.01
    return np.mean(is_apart & ((other_y - own_y) * (other_y - spots[:, None]) < 0), axis=1)


def _visible(plot: Plot, layer: Layer) -> Array:
    """The layer's places inside the frame, (2, count). A line, which may have only ends, is sampled."""
    places = np.array([plot.x.fraction(layer.data["x"]), plot.y.fraction(layer.data["y"])])
    count = places.shape[1]
    if layer.glyph == "Line" and count > 1:
        places = np.array(
            [np.interp(np.linspace(0, count - 1, _SAMPLES), np.arange(count), f) for f in places]
        )
    return places[:, (abs(places - 0.5) <= 0.5 + 1e-9).all(axis=0)]
