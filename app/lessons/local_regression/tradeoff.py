"""Bias and variance against the bandwidth."""

from functools import lru_cache

import numpy as np

import core
from app.lessons.local_regression.day import BANDWIDTH_TICKS, DAY, HOUR_TICKS, READINGS
from app.lessons.weather import ERROR, HOUR, TEMPERATURE
from app.widgets import Figure, Seed, Slider, Try, View
from app.widgets.tradeoff import draw_tradeoff

BANDWIDTHS = (0.05, 0.07, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1.0, 1.25, 1.5, 2.0, 2.5, 3.0)


@lru_cache(maxsize=2)
def parts(seed: int) -> core.Decomposition:
    return core.bias_variance(core.KernelRegression(), DAY, READINGS, 24, seed, "bandwidth", BANDWIDTHS, 80)


class Tradeoff(Figure):
    title = "Narrow is noisy; wide is biased"
    hint = "Each faint curve is fitted to a different set of readings from the same day."
    code = (core.split_error, core.decomposing)
    tries = (Try("Narrow", bandwidth=0.05), Try("Balanced", bandwidth=0.5), Try("Wide", bandwidth=3))

    bandwidth = Slider("Bandwidth τ (hours)", 1.0, BANDWIDTHS[0], BANDWIDTHS[-1], log=True)
    seed = Seed(0, "New samples")

    def draw(self, view: View) -> None:
        index = int(np.abs(np.array(BANDWIDTHS) - self.bandwidth).argmin())
        view.readout("τ shown", BANDWIDTHS[index], "h")
        axes = (HOUR, TEMPERATURE, ERROR)
        draw_tradeoff(view, parts(self.seed), index, "Bandwidth τ (hours)", log=True, axes=axes)
        view.plots["errors"].x.ticks = BANDWIDTH_TICKS
        view.plots["fits"].x.ticks = HOUR_TICKS
