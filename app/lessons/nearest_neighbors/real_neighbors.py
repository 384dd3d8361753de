"""The real sales around Lake Washington that are most like one house."""

from functools import cache

import numpy as np

import core
from app.widgets import Figure, Integer, Slider, Try, View, fmt
from app.widgets.numbers import dollars
from core import textbook
from core.checks import Array

EAST, NORTH = (0.0, 14.0), (-5.0, 5.0)
MEDINA = (7.3, 1.5)
DEAR = 1000  # thousands of dollars


@cache
def sales() -> tuple[Array, Array]:
    """Kilometres east and north of central Seattle and floor area, (N, 3), and the price in thousands."""
    houses = core.load("houses")
    east, north = 75 * (houses["long"] + 122.33), 111 * (houses["lat"] - 47.61)
    here = (np.abs(east - 7) < 7) & (np.abs(north) < 5)
    return np.column_stack([east, north, houses["sqft_living"]])[here], houses["price"][here] / 1000


def neighbors_of(query: Array, k: int) -> tuple[Array, Array]:
    """The inputs and the prices of the k nearest sales, after standardising."""
    X, y = sales()
    spread = X.std(axis=0)
    rows = textbook.nearest_rows(textbook.distances_to(X / spread, query / spread), k)
    return X[rows], y[rows]


def example(query: Array, k: int) -> dict[str, float]:
    houses = core.load("houses")
    # In km from central Seattle, where a degree is 75 km east or 111 km north.
    east, north = 75 * (houses["long"] + 122.33), 111 * (houses["lat"] - 47.61)
    here = (np.abs(east - 7) < 7) & (np.abs(north) < 5)
    X, y = np.column_stack([east, north, houses["sqft_living"]])[here], houses["price"][here] / 1000
    spread = X.std(axis=0)
    rows = textbook.nearest_rows(textbook.distances_to(X / spread, query / spread), k)
    return {"Prediction": y[rows].mean()}


class RealNeighbors(Figure):
    title = "Price a house from its real neighbours"
    hint = "Drag the query, or click where you want it."
    code = (textbook.distances_to, textbook.nearest_rows)
    tries = (
        Try("Medina, across the lake", east=MEDINA[0], north=MEDINA[1]),
        Try("The middle of the lake", east=5.3, north=0),
        Try("A small house", area=1000),
    )

    east = Slider("Query, km east", 2, *EAST, step=0.1)
    north = Slider("Query, km north", -4, *NORTH, step=0.1)
    area = Slider("Floor area (sq ft)", 2500, 800, 5000, step=100)
    k = Integer("Neighbours k", 10, 1, 50)

    def draw(self, view: View) -> None:
        X, y = sales()
        query = np.array([self.east, self.north, self.area])
        near, prices = neighbors_of(query, self.k)
        view.example(example, query=query, k=self.k)

        plot = view.plot(
            "map", "Km east of central Seattle", "Km north", x_range=EAST, y_range=NORTH, aspect=10 / 14
        )
        plot.points(*X[y < DEAR, :2].T, size=4, alpha=0.45, label="under $1 million")
        plot.points(*X[y >= DEAR, :2].T, role="positive", size=6, alpha=0.7, label="$1 million or more")
        plot.points(near[:, 0], near[:, 1], role="ink", size=11, hollow=True, label="neighbours")
        place = (self.east, self.north)
        view.slide(plot, "east", "The query", *place, sets=("east", "north"), role="fit", click=True)

        view.readout("Prediction", prices.mean(), "thousand", role="fit")
        view.readout("Farthest neighbour", textbook.distances_to(near[:, :2], query[:2]).max(), "km")
        if self.k == 1:
            view.says = (
                f"The most similar sale had {fmt(near[0, 2])} sq ft, and went for {dollars(prices[0])}."
            )
        else:
            view.says = (
                f"The {self.k} neighbours had {fmt(near[:, 2].min())} to {fmt(near[:, 2].max())} sq ft, "
                f"and went for between {dollars(prices.min())} and {dollars(prices.max())}."
            )
