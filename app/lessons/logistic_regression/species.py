"""Softmax: a probability for each of three penguin species, from the length of the bill."""

from functools import cache

import numpy as np

import core
from app.widgets import Figure, Slider, Try, View, fmt
from app.widgets.numbers import chance
from app.widgets.theme import series
from core import textbook
from core.checks import Array, Labels

BILLS = (30.0, 62.0)
GRID = np.linspace(*BILLS, 97)
NAMES = ("Adélie", "Chinstrap", "Gentoo")  # in the order of the model's classes
LABELS_AT = (0.12, 0.92, 0.52)


@cache
def penguins() -> tuple[Array, Labels, core.Logistic]:
    """The bill length and species of each penguin that was measured, and the model fitted to them."""
    table = core.load("penguins")
    table = table[~table.missing("bill_length_mm")]
    bills, species = table["bill_length_mm"], table["species"]
    return bills, species, core.Logistic().fit(bills, species)


def example(bill: float) -> dict[str, float]:
    table = core.load("penguins")
    table = table[~table.missing("bill_length_mm")]
    bills = table["bill_length_mm"]
    _, y = np.unique(table["species"], return_inverse=True)  # the species, numbered 0, 1 and 2
    H = core.with_constant(textbook.standardize(bills, bills))
    W = list(textbook.softmax_ascent(H, y, np.zeros((3, 2)), eta=0.01, tolerance=1e-9))[-1]
    new = core.with_constant(textbook.standardize(np.array([bill]), bills))
    p = textbook.class_probabilities(new @ W.T)[0]
    return {"Adélie": p[0], "Chinstrap": p[1], "Gentoo": p[2]}


class Species(Figure):
    title = "Three species share one probability"
    hint = "Drag the ring along the axis."
    code = (textbook.class_probabilities, textbook.softmax_gradient, textbook.softmax_ascent)
    faster_route = True
    tries = (Try("A short bill", bill=36), Try("A hard one to call", bill=52.5))

    bill = Slider("Bill length (mm)", 45, *BILLS, step=0.5)

    def draw(self, view: View) -> None:
        bills, species, model = penguins()
        plot = view.plot(
            "chances",
            "Bill length (mm)",
            "Probability",
            x_range=BILLS,
            y_range=(-0.25, 1.1),
            y_ticks=[0, 0.5, 1],
        )
        curves, here = model.predict_proba(GRID), model.predict_proba([self.bill])[0]
        plot.vline(self.bill, dash="dotted")
        for k, name in enumerate(NAMES):
            role = series(k)
            plot.line(GRID, curves[:, k], role=role, label=name, label_at=LABELS_AT[k])
            plot.points(bills[species == model.classes_[k]], -0.09 - 0.055 * k, role=role, size=5, alpha=0.4)
            plot.points(self.bill, here[k], role=role, size=11, alpha=1)
            view.readout(name, here[k], role=role)
        view.slide(plot, "bill", "Bill length", self.bill, 0)
        view.example(example, bill=self.bill)
        view.says = (
            f"For a bill of {fmt(self.bill)} mm, the likeliest species is {NAMES[here.argmax()]}, "
            f"with a probability of {chance(here.max(), 2)}."
        )
