"""A plot, described as layers of marks. A figure describes it afresh on each draw; only changes are sent."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from app.widgets.axis import Axis
from app.widgets.html import Html
from app.widgets.theme import ROLES

Dash = Literal["solid", "dashed", "dotted", "dashdot"]
Side = Literal[
    "above", "below", "left", "right", "centre", "above left", "above right", "below left", "below right"
]
X_COLUMNS = frozenset({"x", "x0", "x1", "left", "right", "xs", "x_start", "x_end"})
Y_COLUMNS = frozenset({"y", "y0", "y1", "y2", "bottom", "top", "ys", "y_start", "y_end"})


class Stroke(TypedDict, total=False):
    role: str  # a key of theme.ROLES
    label: str  # names the layer in the plot's key and its data table
    width: float
    dash: Dash
    alpha: float


class Fill(TypedDict, total=False):
    role: str
    label: str
    alpha: float
    outline: bool


class PlotOptions(TypedDict, total=False):
    x_range: tuple[float, float] | None  # without one, the axis fits what is drawn
    y_range: tuple[float, float] | None
    x_log: bool
    y_log: bool
    x_ticks: Mapping[float, str] | Sequence[float] | None  # empty for no ticks
    y_ticks: Mapping[float, str] | Sequence[float] | None
    title: str
    height: int  # in pixels, at the usual font size
    aspect: float  # the frame's height over its width, for shapes that must not stretch; replaces height
    wide: bool  # take a whole row instead of sharing it with the next plot


@dataclass
class Layer:
    """Marks of one kind and role. `glyph`, `data` and `style` use Bokeh's names."""

    glyph: str
    role: str
    data: dict[str, Any]
    style: dict[str, Any]
    label: str | None = None
    in_key: bool = True
    caption: str | None = None  # of its table, where the plot's title and the label don't say what it is
    listed: dict[str, Any] | None = None  # what its table holds, where that is not `data`
    table: dict[str, Any] | None = None  # or its whole table, by heading, where the axes don't name it


@dataclass
class Plot:
    """Make one with `view.plot`. Later layers are drawn over earlier ones, and NaN leaves a gap."""

    key: str
    x: Axis
    y: Axis
    options: PlotOptions
    summary: str = ""  # what it shows, for a screen reader; the figure's sentence if empty
    layers: list[Layer] = field(default_factory=list)
    overlay: list[Html] = field(default_factory=list)
    click: str | None = None
    curve_labels: list[tuple[Layer, float]] = field(default_factory=list)
    columns: tuple[str, ...] = ()  # of the table whose rows it shows: those that say most about a point

    @property
    def has_rows(self) -> bool:
        return any("row" in layer.data for layer in self.layers)

    def points(
        self,
        x: ArrayLike,
        y: ArrayLike,
        *,
        role: str = "train",
        label: str | None = None,
        size: ArrayLike = 8,
        alpha: ArrayLike = 0.85,
        hollow: bool = False,
        marker: str | None = None,
        tips: Sequence[str] | None = None,
        rows: ArrayLike | None = None,
    ) -> None:
        """Markers. `size` and `alpha` may vary by point; `tips` appear on hover.

        `rows` are the points' positions in a table, from 0. With them, a point can be named and picked.
        """
        colour = ROLES[role].light
        data = _columns(x=x, y=y)
        style: dict[str, Any] = {"marker": marker or ROLES[role].marker, "line_width": 1.75}
        style |= {"fill_color": None if hollow else colour, "line_color": colour if hollow else None}
        for name, value in (("size", size), ("line_alpha" if hollow else "fill_alpha", alpha)):
            if np.ndim(value):
                data[name] = np.array(value, dtype=float)
            style[name] = name if np.ndim(value) else float(np.asarray(value))
        if tips is not None:
            data["tip"] = list(tips)
        if rows is not None:
            data["row"] = _drawable(rows) + 1
        self._add(Layer("Scatter", role, data, style, label))

    def line(self, x: ArrayLike, y: ArrayLike, *, label_at: float | None = 1, **look: Unpack[Stroke]) -> None:
        """A curve. Its label sits `label_at` of the way along what is visible, or in the key if None."""
        layer = self._stroke("Line", _columns(x=x, y=y), {"role": "fit", "width": 2.5, **look})
        if layer.label and label_at is not None:
            layer.in_key = False
            self.curve_labels.append((layer, label_at))

    def lines(self, xs: Sequence[ArrayLike], ys: Sequence[ArrayLike], **look: Unpack[Stroke]) -> None:
        """Many like curves as one layer."""
        self._stroke("MultiLine", _ragged(xs, ys), look)

    def segments(
        self, x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike, **look: Unpack[Stroke]
    ) -> None:
        self._stroke("Segment", _columns(x0=x0, y0=y0, x1=x1, y1=y1), look)

    def arrows(
        self, x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike, **look: Unpack[Stroke]
    ) -> None:
        self._stroke(
            "Arrow", _columns(x_start=x0, y_start=y0, x_end=x1, y_end=y1), {"role": "ink", "width": 2, **look}
        )

    def hline(self, y: ArrayLike, **look: Unpack[Stroke]) -> None:
        self._stroke("HSpan", _columns(y=y), look)

    def vline(self, x: ArrayLike, **look: Unpack[Stroke]) -> None:
        self._stroke("VSpan", _columns(x=x), look)

    def band(self, x: ArrayLike, low: ArrayLike, high: ArrayLike, **look: Unpack[Fill]) -> None:
        """The area between two curves."""
        self._fill("VArea", _columns(x=x, y1=low, y2=high), look)

    def boxes(
        self, left: ArrayLike, right: ArrayLike, bottom: ArrayLike, top: ArrayLike, **look: Unpack[Fill]
    ) -> None:
        self._fill("Quad", _columns(left=left, right=right, bottom=bottom, top=top), look)

    def bars(
        self,
        at: ArrayLike,
        value: ArrayLike,
        *,
        horizontal: bool = False,
        width: float = 0.7,
        **look: Unpack[Fill],
    ) -> None:
        """Bars from zero. Name them with the plot's `x_ticks`, or `y_ticks` if horizontal."""
        low, high = np.asarray(at, dtype=float) - width / 2, np.asarray(at, dtype=float) + width / 2
        look = {"alpha": 0.85, **look}
        if horizontal:
            self.boxes(0, value, low, high, **look)
        else:
            self.boxes(low, high, 0, value, **look)
        self.layers[-1].listed = _columns(y=at, x=value) if horizontal else _columns(x=at, y=value)

    def tabulate(self, columns: dict[str, ArrayLike]) -> None:
        """List these columns for the last layer, whose shapes only stand for them."""
        self.layers[-1].table = _columns(**columns)

    def polygons(self, xs: Sequence[ArrayLike], ys: Sequence[ArrayLike], **look: Unpack[Fill]) -> None:
        self._fill("Patches", _ragged(xs, ys), look)

    def shade(
        self,
        values: ArrayLike,
        *,
        role: str = "positive",
        low_role: str | None = None,
        label: str | None = None,
    ) -> None:
        """Tint the whole frame, whose ranges must be fixed, from a grid (rows along y) of values from 0 to 1.

        1 is `role`. 0 is clear, or `low_role` if given, with 0.5 clear.
        """
        (x0, x1), (y0, y1) = self.x.range, self.y.range
        data = {"image": [np.array(values, dtype=np.float32)]}
        style = {"x": x0, "y": y0, "dw": x1 - x0, "dh": y1 - y0, "low_role": low_role}
        self._add(Layer("Image", role, data, style, label))

    def text(
        self,
        x: ArrayLike,
        y: ArrayLike,
        text: str | Sequence[str],
        *,
        role: str = "ink",
        side: Side = "above",
    ) -> None:
        """Words beside points."""
        right = ("right" in side) - ("left" in side)
        down = ("below" in side) - ("above" in side)
        data = _columns(x=x, y=y) | {"text": [text] if isinstance(text, str) else list(text)}
        style = {
            "text_color": ROLES[role].light,
            "text_align": ("right", "center", "left")[right + 1],
            "text_baseline": ("bottom", "middle", "top")[down + 1],
            "x_offset": (2 if down else 8) * right,
            "y_offset": 6 * down,
        }
        self._add(Layer("Text", role, data, style))

    def _stroke(self, glyph: str, data: dict[str, Any], look: Stroke) -> Layer:
        role = look.get("role", "muted")
        style = {
            "line_color": ROLES[role].light,
            "line_width": look.get("width", 1.25),
            "line_dash": look.get("dash", ROLES[role].dash),
            "line_alpha": look.get("alpha", 1),
        }
        return self._add(Layer(glyph, role, data, style, look.get("label")))

    def _fill(self, glyph: str, data: dict[str, Any], look: Fill) -> None:
        role = look.get("role", "fit")
        style: dict[str, Any] = {"fill_color": ROLES[role].light, "fill_alpha": look.get("alpha", 0.16)}
        if glyph != "VArea":
            style["line_color"] = ROLES[role].light if look.get("outline") else None
        self._add(Layer(glyph, role, data, style, look.get("label")))

    def _add(self, layer: Layer) -> Layer:
        for name, values in layer.data.items():
            axis = self.x if name in X_COLUMNS else self.y if name in Y_COLUMNS else None
            if axis is not None and axis.fixed is None and len(values):
                axis.include(np.concatenate(values) if isinstance(values, list) else values)
        self.layers.append(layer)
        return layer


def _columns(**columns: ArrayLike) -> dict[str, Any]:
    """Equally long copies, with single values repeated."""
    return dict(zip(columns, map(_drawable, np.broadcast_arrays(*columns.values())), strict=True))


def _ragged(xs: Sequence[ArrayLike], ys: Sequence[ArrayLike]) -> dict[str, Any]:
    return {"xs": [_drawable(x) for x in xs], "ys": [_drawable(y) for y in ys]}


def _drawable(values: ArrayLike) -> NDArray[np.float64]:
    array = np.array(values, dtype=float).ravel()
    array[np.isinf(array)] = np.nan
    return array
