"""Bias and variance against the bandwidth."""

from functools import lru_cache

import numpy as np

import core
from app.lessons.local_regression.day import BANDWIDTH_TICKS, DAY, HOUR_TICKS, READINGS
from app.lessons.weather import ERROR, HOUR, TEMPERATURE
from app.widgets import Figure, Seed, Slider, Try, View
from app.widgets.tradeoff import draw_tradeoff
from core import textbook
from core.checks import Array

BANDWIDTHS = (0.05, 0.07, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1.0, 1.25, 1.5, 2.0, 2.5, 3.0)


@lru_cache(maxsize=2)
def parts(seed: int) -> core.Decomposition:
    return core.bias_variance(core.KernelRegression(), DAY, READINGS, 24, seed, "bandwidth", BANDWIDTHS, 80)


def example(tau: float, seed: int) -> dict[str, object]:
    # The made-up truth: a warm day, less a shower at 15:00.
    def temperature(hour: Array) -> Array:
        return 7 + 17 * np.sin(np.pi * (hour - 6) / 17) - 7 * np.exp(-((hour - 15) ** 2) / 2)

    def predict(x: Array, y: Array, x_new: Array) -> Array:
        return np.array([textbook.kernel_regression(x, y, query, tau) for query in x_new])

    world = core.Simulation(temperature, noise=1.5, low=6, high=22, design="even")
    inputs, targets = world.samples(rows=80, repeats=24, seed=seed)
    grid = world.grid(80)
    fits = textbook.fit_each_sample(predict, inputs, targets, grid)
    bias, variance = textbook.bias_and_variance(world.truth(grid), fits)
    return {"Bias²": np.mean(bias**2), "Variance": np.mean(variance)}


class Tradeoff(Figure):
    title = "Narrow is noisy; wide is biased"
    hint = "Each faint curve is fitted to a different set of readings from the same day."
    code = (textbook.fit_each_sample, textbook.bias_and_variance, textbook.kernel_regression)
    faster_route = True
    tries = (Try("Narrow", bandwidth=0.05), Try("Balanced", bandwidth=0.5), Try("Wide", bandwidth=3))

    bandwidth = Slider("Bandwidth τ (hours)", 1.0, BANDWIDTHS[0], BANDWIDTHS[-1], log=True)
    seed = Seed(0, "New samples")

    def draw(self, view: View) -> None:
        index = int(np.abs(np.array(BANDWIDTHS) - self.bandwidth).argmin())
        view.readout("Nearest τ tried", BANDWIDTHS[index], "h")
        axes = (HOUR, TEMPERATURE, ERROR)
        view.example(example, tau=BANDWIDTHS[index], seed=self.seed)
        draw_tradeoff(view, parts(self.seed), index, "Bandwidth τ (hours)", log=True, axes=axes)
        view.plots["errors"].x.ticks = BANDWIDTH_TICKS
        view.plots["fits"].x.ticks = HOUR_TICKS
