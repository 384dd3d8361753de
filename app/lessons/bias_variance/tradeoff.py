"""Noise, bias² and variance against the degree."""

from functools import partial

import numpy as np

import core
from app.lessons.bias_variance.samples import DEGREES, ROWS, refits
from app.lessons.weather import ERROR, HOUR, NOISE, TEMPERATURE
from app.widgets import Figure, Integer, Scene, Seed, Slider, Try, View
from app.widgets.tradeoff import draw_tradeoff
from core import textbook


def example(N: int, degree: int, sigma: float, seed: int) -> dict[str, object]:
    # A made-up town, warmest at 15:00. After its true temperature come the noise and the range of hours.
    town = core.Simulation(lambda hour: 15 + 6 * np.sin(2 * np.pi * (hour - 9) / 24), sigma, 0, 24, "even")
    inputs, targets = town.samples(rows=N, repeats=100, seed=seed)
    hours = town.grid(120)
    predict = partial(textbook.predict_polynomial, degree=degree)
    fits = textbook.fit_each_sample(predict, inputs, targets, hours)
    bias, variance = textbook.bias_and_variance(town.truth(hours), fits)
    return {
        "Noise σ²": sigma**2,
        "Bias²": np.mean(bias**2),
        "Variance": np.mean(variance),
        "Their sum": np.mean(sigma**2 + bias**2 + variance),
    }


class Tradeoff(Figure):
    title = "The trade-off"
    hint = "Move the degree from one end to the other."
    code = (textbook.fit_each_sample, textbook.bias_and_variance)
    faster_route = True
    tries = (
        Scene("Mostly bias", degree=1),
        Scene("Mostly variance", degree=10),
        Try("The same curve with 200 readings", rows=200),
        Try("A very noisy town", noise=4),
    )

    degree = Integer("Degree", 4, DEGREES[0], DEGREES[-1])
    rows = Integer("Readings N", ROWS, 14, 200, log=True)
    noise = Slider("Noise σ (°C)", NOISE, 0, 4, step=0.25)
    seed = Seed(0, "New samples")

    def draw(self, view: View) -> None:
        view.example(example, N=self.rows, degree=self.degree, sigma=self.noise, seed=self.seed)
        parts = refits(self.seed, self.rows, self.noise)
        draw_tradeoff(view, parts, self.degree, "Degree", axes=(HOUR, TEMPERATURE, ERROR))
        view.plots["fits"].options["title"] = "The fits"
        view.plots["errors"].options["title"] = "The errors"
