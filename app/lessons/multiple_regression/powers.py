"""A polynomial fit, with the feature matrix behind it."""

import numpy as np

import core
from app.widgets import Cloud, Figure, Integer, Points, Scene, Stage, Try, View, fmt, h
from app.widgets.matrix import matrix_row, show_matrix
from core import textbook
from core.checks import Array, counted

FERTILISER, HARVEST = (0.0, 4.0), (0.0, 10.0)
GRID = np.linspace(*FERTILISER, 160)
NAMES = ["1", "x", "x²", "x³", "x⁴", "x⁵", "x⁶"]
SHOWN_ROWS = 7


def example(x: Array, y: Array, degree: int) -> dict[str, float]:
    H = textbook.polynomial_features(x, degree)
    w = textbook.least_squares_weights(H, y)
    return {"Features D": len(w), "RSS": textbook.rss(y, H @ w)}


class Powers(Figure):
    title = "A curve from a linear model"
    hint = "Change the degree, or drag a field."
    code = (textbook.polynomial_features, textbook.least_squares_weights)
    tries = (
        Try("A straight line", degree=1),
        Try("The constant alone", degree=0),
        Scene("A weight for every field", degree=6),
    )

    stages = (
        Stage("bend", "Let the line bend", "Move the slider.", ("degree",)),
        Stage("features", "One input, several features", "Move the slider, and watch the table."),
    )

    degree = Integer("Degree p", 2, 0, 6)
    fields = Points(
        "Fields",
        Cloud([0.5, 1, 1.5, 2, 2.5, 3, 3.5], [2.4, 5.6, 6.1, 7.9, 7.2, 7.4, 5.3]),
        FERTILISER,
        HARVEST,
    )

    def draw(self, view: View) -> None:
        x, y, D = self.fields.x, self.fields.y, self.degree + 1
        plot = view.plot(
            "fit",
            "Fertiliser x (100 kg a hectare)",
            "Harvest y (tonnes a hectare)",
            x_range=FERTILISER,
            y_range=HARVEST,
        )
        plot.points(x, y, size=10, label="made-up fields")
        if self.is_whole:
            view.editable(plot, "fields")
        if len(np.unique(x)) < D:
            raise core.InputError(
                f"{D} weights need fields at {D} different values of x, and there are {len(np.unique(x))}. "
                "Many curves fit equally well. Lower the degree, or click to add a field."
            )
        H = textbook.polynomial_features(x, self.degree)
        w = textbook.least_squares_weights(H, y)
        predicted = H @ w
        plot.segments(x, y, x, predicted, alpha=0.6)
        plot.line(
            GRID,
            textbook.polynomial_features(GRID, self.degree) @ w,
            label=f"degree {self.degree}",
            label_at=None,
        )
        rss = round(textbook.rss(y, predicted), 9)
        view.readout("RSS", rss, role="train")
        if not self.reached("features"):
            view.says = f"At degree {self.degree}, the squared misses add up to {fmt(rss)}."
            return
        self._show_features(view, H, w)
        view.example(example, x=x, y=y, degree=self.degree)
        view.readout("Features D" if self.is_whole else "Features", D)
        view.says = (
            f"One input gives {counted(D, 'feature')}: {', '.join(NAMES[:D])}. The best weights leave "
            f"an RSS of {fmt(rss)}."
        )
        if len(x) == D:
            view.says += " With as many weights as fields, the curve hits every one, noise and all."

    def _show_features(self, view: View, H: Array, w: Array) -> None:
        N, D = H.shape
        rows = f", first {SHOWN_ROWS} rows" if N > SHOWN_ROWS else ""
        name = f"H, {N} × {D}{rows}" if self.is_whole else f"Features{rows}"
        parts = [show_matrix(name, H[:SHOWN_ROWS], NAMES[:D], digits=4)]
        if self.is_whole:
            parts += [
                h("span", "×", class_="sign"),
                show_matrix("w", w[:, None]),
                h("span", "=", class_="sign"),
                show_matrix("ŷ", H[:SHOWN_ROWS] @ w[:, None], ["harvest"]),
            ]
        view.below.append(matrix_row("The predictions as a product" if self.is_whole else name, *parts))
