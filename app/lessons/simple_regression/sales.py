"""The simulated house sales that this lesson's figures share."""

import numpy as np

from app.widgets import Cloud, Plot, View
from core import Line

AREA = (0.0, 4000.0)
PRICE = (0.0, 1200.0)
ENDS = np.array(AREA)
TRUTH = Line(intercept=100, slope=0.22)


def sales(count: int, noise: float, seed: int) -> Cloud:
    """Floor areas in square feet, and prices in thousands of dollars scattered around TRUTH."""
    rng = np.random.default_rng(seed)
    area = np.linspace(700, 3400, count) + rng.uniform(-90, 90, count)
    return Cloud(area.round(-1), TRUTH.predict(area.round(-1)) + rng.normal(0, noise, count).round())


def price_plot(view: View, prices: tuple[float, float] = PRICE, aspect: float | None = None) -> Plot:
    plot = view.plot(
        "sales", "Floor area (sq ft)", "Price ($1,000s)", x_range=AREA, y_range=prices, height=340
    )
    if aspect is not None:
        plot.options["aspect"] = aspect
    return plot
