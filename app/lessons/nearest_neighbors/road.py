"""The simulated sales along one road that this lesson's figures share."""

import numpy as np

import core
from app.widgets import Plot, View
from core.checks import Array

MILES = (0.0, 20.0)
PRICE = (0.0, 1000.0)
GRID = np.linspace(*MILES, 401)


def average_price(miles: Array) -> Array:
    """Dear in the centre, flat in the suburbs, and dear again along a lake from mile 12 to mile 15."""
    lake = np.tanh((miles - 12) / 0.3) - np.tanh((miles - 15) / 0.3)
    return 280 + 520 * np.exp(-miles / 2.2) + 190 * lake


ROAD = core.Simulation(average_price, 55, *MILES, design="even")


def road_plot(view: View, height: int = 340, prices: tuple[float, float] = PRICE) -> Plot:
    return view.plot(
        "road", "Miles from the centre", "Price ($1,000s)", x_range=MILES, y_range=prices, height=height
    )


def draw_query(view: View, plot: Plot, at: float, prediction: float) -> None:
    """The figure's `query` as a handle on the fitted curve, which a click also moves."""
    plot.vline(at, role="fit", dash="dotted", width=1.5)
    view.slide(plot, "query", "The query", at, prediction, role="fit", click=True)
