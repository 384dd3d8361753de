"""The simulated day of temperature readings that this lesson's figures share."""

import numpy as np

import core
from app.lessons.weather import HOUR, TEMPERATURE
from app.widgets import Choice, Plot, Slider, View
from core.checks import Array

HOURS = (6.0, 22.0)
DEGREES = (0.0, 30.0)
GRID = np.linspace(*HOURS, 161)
HOUR_TICKS = (6, 10, 14, 18, 22)
BANDWIDTH_TICKS = (0.1, 0.3, 1, 3)
READINGS = 80
KERNEL_NAMES = {name: name.capitalize() for name in core.KERNELS}


def temperature(hour: Array) -> Array:
    """A warm day, with a shower at three in the afternoon."""
    return 7 + 17 * np.sin(np.pi * (hour - 6) / 17) - 7 * np.exp(-((hour - 15) ** 2) / 2)


DAY = core.Simulation(temperature, 1.5, *HOURS, design="even")


def day_plot(view: View, height: int = 320, wide: bool = False) -> Plot:
    return view.plot(
        "day",
        HOUR,
        TEMPERATURE,
        x_range=HOURS,
        x_ticks=HOUR_TICKS,
        y_range=DEGREES,
        height=height,
        wide=wide,
    )


def draw_truth(plot: Plot) -> None:
    plot.line(GRID, DAY.truth(GRID), role="truth", label="truth", label_at=None, width=2)


def bandwidth_slider(default: float) -> Slider:
    return Slider("Bandwidth τ (hours)", default, 0.05, 30, log=True)


def kernel_choice() -> Choice:
    return Choice("Kernel", "gaussian", KERNEL_NAMES)
