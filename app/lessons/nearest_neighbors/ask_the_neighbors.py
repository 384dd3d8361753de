"""A movable query that lights up the sales behind its prediction."""

from functools import lru_cache

import numpy as np

from app.lessons.nearest_neighbors.road import GRID, MILES, ROAD, draw_query, road_plot
from app.widgets import Figure, Integer, Seed, Slider, Stage, Toggle, Try, View
from app.widgets.numbers import amount, dollars
from core import textbook
from core.checks import Array

SALES = 50


@lru_cache(maxsize=SALES)
def curve_of(k: int, seed: int) -> list[float]:
    x, y = ROAD.sample(SALES, seed)
    return [textbook.knn_predict(x[:, None], y, query, k) for query in GRID]


def example(x: Array, y: Array, query: float, k: int) -> dict[str, float]:
    X = x[:, None]  # a row for each sale, and one column
    distances = textbook.distances_to(X, query)
    rows = textbook.nearest_rows(distances, k)
    return {"Prediction": textbook.knn_predict(X, y, query, k), "Farthest neighbour": distances[rows[-1]]}


class AskTheNeighbors(Figure):
    title = "Ask the neighbours"
    hint = "Drag the query along the road, or click where you want it."
    code = (textbook.knn_predict, textbook.distances_to, textbook.nearest_rows)
    tries = (
        Try("Copy the nearest sale", k=1),
        Try("Ask everyone", k=SALES),
        Try("At the edge of the lake", query=11.4, k=10, truth=True),
    )
    stages = (
        Stage(
            "nearest", "Copy the nearest sale", "Drag the query's ring along the road.", carries=("query",)
        ),
        Stage("average", "Average a few", "Change k, and drag the query.", ("k",), carries=("query",)),
    )

    query = Slider("Query (miles)", 13.5, *MILES, step=0.1)
    k = Integer("Neighbours k", 4, 1, SALES)
    truth = Toggle("Show the true average price", False)
    seed = Seed(0)

    def draw(self, view: View) -> None:
        x, y = ROAD.sample(SALES, self.seed)
        distances = textbook.distances_to(x[:, None], self.query)
        k = self.k if self.reached("average") else 1
        rows = textbook.nearest_rows(distances, k)
        prediction, reach = textbook.knn_predict(x[:, None], y, self.query, k), distances[rows].max()
        view.example(example, x=x, y=y, query=self.query, k=self.k)

        plot = road_plot(view)
        if self.reached("average"):
            plot.boxes(self.query - reach, self.query + reach, *plot.y.range, alpha=0.08)
        if self.truth:
            plot.line(GRID, ROAD.truth(GRID), role="truth", label="truth", label_at=None)
        if self.is_whole:
            plot.line(GRID, curve_of(k, self.seed), label=f"{k}-NN", label_at=None, width=2)
        plot.points(x, y, label="sales", alpha=np.where(np.isin(np.arange(SALES), rows), 1, 0.4))
        ringed = "neighbours" if self.reached("average") else "the nearest sale"
        plot.points(x[rows], y[rows], role="ink", size=15, hollow=True, label=ringed)
        if self.reached("average"):
            draw_query(view, plot, self.query, prediction)
        else:  # At the prediction's height, the handle would hide the sale that it copies.
            draw_query(view, plot, self.query, 60)

        view.readout("Prediction", prediction, "thousand", role="fit")
        if self.reached("average"):
            view.readout("Farthest neighbour", reach, "miles")
        if k == 1:
            view.says = (
                f"The nearest sale is {amount(reach, 'mile', 2)} away and went for {dollars(prediction)}, "
                "so that is the prediction."
            )
            if self.is_whole:
                view.says += " The curve passes through every sale."
        elif k == SALES:
            view.says = (
                f"Every sale is a neighbour, so every query gets their average, {dollars(prediction)}."
            )
        else:
            view.says = (
                f"The {self.k} nearest sales went for between {dollars(y[rows].min())} and "
                f"{dollars(y[rows].max())}. Their average, {dollars(prediction)}, is the prediction."
            )
