"""Equal, inverse-distance and kernel weights, with a gap in the data."""

from functools import lru_cache

import numpy as np

from app.lessons.nearest_neighbors.road import GRID, MILES, ROAD, draw_query, road_plot
from app.widgets import Choice, Figure, Integer, Seed, Slider, Toggle, Try, View, fmt
from app.widgets.numbers import amount, dollars
from core import textbook
from core.checks import Array

SALES, GAP = 50, (10.0, 16.5)


def sales(seed: int, gap: bool) -> tuple[Array, Array]:
    x, y = ROAD.sample(SALES, seed)
    kept = (x < GAP[0]) | (x > GAP[1]) | (not gap)
    return x[kept], y[kept]


@lru_cache(maxsize=4)
def curve_of(seed: int, gap: bool, k: int, weights: str, tau: float) -> tuple[Array, list[float]]:
    x, y = sales(seed, gap)
    grid = np.sort(np.append(GRID, x)) if weights == "distance" else GRID  # it peaks at each sale
    return grid, [textbook.weighted_knn_predict(x[:, None], y, query, k, weights, tau) for query in grid]


def example(x: Array, y: Array, query: float, k: int, weights: str, tau: float) -> dict[str, float]:
    X = x[:, None]  # a row for each sale, and one column
    return {"Prediction": textbook.weighted_knn_predict(X, y, query, k, weights, tau)}


class Weights(Figure):
    title = "Nearer neighbours can count for more"
    hint = "Drag the query. The bars are its neighbours' shares of the prediction."
    code = (
        textbook.weighted_knn_predict,
        textbook.neighbor_weights,
        textbook.distances_to,
        textbook.nearest_rows,
    )
    tries = (
        Try("Equal weights", weights="uniform"),
        Try("Inverse distance", weights="distance"),
        Try("At the boundary", weights="uniform", query=0),
        Try("No sales by the lake", gap=True),
    )

    weights = Choice("Weights", "kernel", {"uniform": "Equal", "distance": "1/distance", "kernel": "Kernel"})
    k = Integer("Neighbours k", 10, 1, 30)
    bandwidth = Slider("Bandwidth τ (miles)", 0.5, 0.1, 5, log=True)
    query = Slider("Query (miles)", 13.5, *MILES, step=0.1)
    gap = Toggle("Remove the sales around the lake", False)
    seed = Seed(0)

    def draw(self, view: View) -> None:
        x, y = sales(self.seed, self.gap)
        grid, curve = curve_of(self.seed, self.gap, self.k, self.weights, self.bandwidth)
        distances = textbook.distances_to(x[:, None], self.query)
        rows = textbook.nearest_rows(distances, self.k)
        c = textbook.neighbor_weights(distances[rows], self.weights, self.bandwidth)
        prediction, percent = textbook.weighted_mean(y[rows], c), 100 * c / c.sum()
        view.example(example, x=x, y=y, query=self.query, k=self.k, weights=self.weights, tau=self.bandwidth)
        if self.weights != "kernel":
            view.hidden.add("bandwidth")

        plot = road_plot(view, 280)
        plot.options.update({"title": "The sales", "wide": True})
        plot.line(GRID, ROAD.truth(GRID), role="truth", label="truth", label_at=None, width=2)
        plot.line(grid, curve, label=f"weighted {self.k}-NN", label_at=None)
        plot.points(x, y, label="sales", alpha=np.where(np.isin(np.arange(len(x)), rows), 1, 0.3))
        draw_query(view, plot, self.query, prediction)
        shares = view.plot(
            "shares",
            "Miles from the centre",
            "Share (%)",
            x_range=MILES,
            y_range=(0, 100),
            y_ticks=(0, 50, 100),
            height=160,
            title="Each neighbour's share",
            wide=True,
        )
        shares.bars(x[rows], percent, width=0.18, role="train")

        truth = float(ROAD.truth(self.query))
        view.readout("Prediction", prediction, "thousand", role="fit")
        view.readout("Truth", truth, "thousand", role="truth")
        view.says = (
            f"The nearest sale, {amount(distances[rows[0]], 'mile', 2)} away, "
            f"has {fmt(percent[0], 2)}% of the "
            f"say. The prediction is {dollars(prediction)}, and the truth {dollars(truth)}."
        )
        if self.gap and GAP[0] < self.query < GAP[1]:
            view.says += " There are no sales here, but k-NN answers all the same."
        elif self.k > 1 and (x[rows].min() > self.query or x[rows].max() < self.query):
            view.says += " All the neighbours are on one side."
