"""The strength of real concrete, as a sum of one spline for each input."""

from collections.abc import Callable
from functools import cache

import numpy as np

import core
from app.widgets import Choice, Figure, Integer, Try, View, fmt
from core import textbook
from core.checks import Array

INPUTS = {"age": "Age", "cement": "Cement", "water": "Water", "blast_furnace_slag": "Slag"}
DAYS = {"28 days": 28, "90 days": 90, "a year": 365}


@cache
def batches() -> tuple[Array, Array]:
    """The INPUTS of each block, (1030, 4), and its strength in MPa."""
    table = core.load("concrete")
    return np.column_stack([table[name] for name in INPUTS]), table["compressive_strength"]


@cache
def fitted(pieces: int) -> Callable[[int, Array], Array]:
    """The prediction as input j takes some values, with the other inputs at their medians."""
    X, y = batches()
    knots = [textbook.even_knots(column, pieces) for column in X.T]
    blocks = [textbook.natural_spline_basis(column, own) for column, own in zip(X.T, knots, strict=True)]
    w = textbook.least_squares_weights(np.column_stack([np.ones(len(y)), *blocks]), y)
    weights = np.split(w[1:], np.cumsum([block.shape[1] for block in blocks[:-1]]))

    def curve(j: int, values: Array) -> Array:
        return textbook.natural_spline_basis(values, knots[j]) @ weights[j]

    usual = [curve(j, np.array([median]))[0] for j, median in enumerate(np.median(X, axis=0))]
    return lambda j, values: w[0] + sum(usual) - usual[j] + curve(j, values)


def strengths(pieces: int) -> Array:
    """Those of the typical mix, at each of DAYS."""
    return fitted(pieces)(0, np.array(list(DAYS.values()), dtype=float))


@cache
def residuals(pieces: int) -> Array:
    X, y = batches()
    along = fitted(pieces)
    typical = along(0, np.median(X[:, :1], axis=0))
    return y - typical - sum(along(j, column) - typical for j, column in enumerate(X.T))


def example(pieces: int) -> dict[str, float]:
    table = core.load("concrete")
    X = np.column_stack([table[name] for name in ["age", "cement", "water", "blast_furnace_slag"]])
    typical = np.tile(np.median(X, axis=0), (3, 1))
    typical[:, 0] = [28, 90, 365]  # the same mix, at three ages

    # One spline's columns for each input, side by side.
    def features(rows: Array) -> Array:
        knots = [textbook.even_knots(X[:, j], pieces) for j in range(4)]
        return np.column_stack([textbook.natural_spline_basis(rows[:, j], knots[j]) for j in range(4)])

    strength = textbook.predict_linear(features(X), table["compressive_strength"], features(typical))
    return {"After 28 days": strength[0], "After 90 days": strength[1], "After a year": strength[2]}


class Additive(Figure):
    title = "One curve for each input"
    hint = "Choose an input to see its curve. All four are fitted together."
    code = (textbook.even_knots, textbook.natural_spline_basis, textbook.least_squares_weights)
    tries = (
        Try("Straight lines only", pieces=1),
        Try("What does water do?", shown="water"),
        Try("What does cement do?", shown="cement"),
    )

    shown = Choice("Input", "age", INPUTS)
    pieces = Integer("Pieces in each spline", 6, 1, 8)

    def draw(self, view: View) -> None:
        j, along = list(INPUTS).index(self.shown), fitted(self.pieces)
        x = batches()[0][:, j]
        grid = np.linspace(x.min(), x.max(), 183)
        unit = core.DATASETS["concrete"].units[self.shown]
        plot = view.plot(
            "strength", f"{INPUTS[self.shown]} ({unit})", "Strength (MPa)", y_range=(-10, 90), height=340
        )
        plot.points(x, along(j, x) + residuals(self.pieces), size=4, alpha=0.3, label="curve + residual")
        plot.line(grid, along(j, grid), width=3, label="prediction for a typical mix", label_at=None)

        view.example(example, pieces=self.pieces)
        predicted = strengths(self.pieces)
        for name, strength in zip(DAYS, predicted, strict=True):
            view.readout(f"After {name}", strength, "MPa", role="fit")
        if self.shown == "age":
            early, late = (fmt(gain, 2) for gain in np.diff(predicted))
            view.says = (
                f"A typical mix changes by {early} MPa from day 28 to day 90, and by {late} after that."
            )
        else:
            low, high = np.quantile(x, [0.1, 0.9])
            start, end = along(j, np.array([low, high]))
            view.says = (
                f"As {INPUTS[self.shown].lower()} goes from {fmt(low)} to {fmt(high)} {unit}, the predicted "
                f"strength at 28 days goes from {fmt(start)} to {fmt(end)} MPa."
            )
