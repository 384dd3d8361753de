"""Bias and variance against λ."""

from functools import lru_cache

import numpy as np

import core
from app.lessons.ridge.wave import WORLD
from app.widgets import Figure, Seed, Slider, Try, View
from app.widgets.tradeoff import draw_tradeoff
from app.widgets.weights import PENALTY_TICKS

POWERS = np.arange(-10, 3.5, 0.5)


@lru_cache(maxsize=2)
def decomposition(seed: int) -> core.Decomposition:
    model = core.Ridge(1, degree=10)
    return core.bias_variance(
        model, WORLD, rows=13, seed=seed, name="lam", values=list(10**POWERS), points=120
    )


class Tradeoff(Figure):
    title = "λ trades variance for bias"
    code = (core.split_error, core.decomposing)
    tries = (
        Try("Too little penalty", power=-10),
        Try("Too much penalty", power=2),
    )

    power = Slider("λ = 10 to the power", -2.5, -10, 3, step=0.5)
    seed = Seed()

    def draw(self, view: View) -> None:
        index = int(np.abs(POWERS - self.power).argmin())
        draw_tradeoff(view, decomposition(self.seed), index, "Penalty λ", log=True)
        view.plots["errors"].x.ticks = PENALTY_TICKS
