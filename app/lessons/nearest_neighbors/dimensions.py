"""Useless inputs scatter a query's neighbours along the one input that matters."""

from functools import lru_cache

import numpy as np

import core
from app.lessons.nearest_neighbors.road import ROAD, road_plot
from app.widgets import Figure, Integer, Seed, Try, View, fmt
from app.widgets.numbers import amount, dollars
from core import textbook
from core.checks import Array

SALES, K, QUERY = 200, 5, 13.5
MOST = 40
MARKED = (0, 1, 2, 3, 5, 7, 10, 15, 25, MOST)


@lru_cache(maxsize=2)
def sales(seed: int) -> tuple[Array, Array]:
    """Training sales, then as many test sales, then the query. Every input but the first is random."""
    x, y = ROAD.samples(SALES, 2, seed)
    useless = np.random.default_rng(seed).uniform(size=(2 * SALES + 1, MOST))
    return np.column_stack([np.append(x, QUERY), useless]), y.ravel()


@lru_cache(maxsize=MOST + 1)
def fitted(seed: int, useless: int) -> tuple[core.NearestNeighbors, float]:
    """The model with this many useless inputs, and its RMSE on the test sales."""
    X, y = sales(seed)
    model = core.NearestNeighbors(K).fit(X[:SALES, : 1 + useless], y[:SALES])
    return model, core.rmse(y[SALES:], model.predict(X[SALES:-1, : 1 + useless]))


def example(x: Array, y: Array, useless: int, seed: int, k: int) -> dict[str, float]:
    train, test = np.arange(200), np.arange(200, 400)  # The last x is the query.
    random = np.random.default_rng(seed).uniform(size=(401, 40))
    X = np.column_stack([x, random[:, :useless]])
    X = X / X[train].std(axis=0)
    predicted = [textbook.knn_predict(X[train], y[train], query, k) for query in X[test]]
    distances = textbook.distances_to(X[train], X[-1])
    percent = 100 * distances.min() / distances.max()  # printed without its % sign
    return {"Test RMSE": core.rmse(y[test], predicted), "Nearest ÷ farthest": percent}


class Dimensions(Figure):
    title = "With many inputs, nobody is near"
    hint = "Add inputs that have nothing to do with the price."
    code = (textbook.distances_to, textbook.nearest_rows, textbook.knn_predict)
    faster_route = True
    tries = (Try("None", useless=0), Try("Just two", useless=2), Try("Forty", useless=MOST))

    useless = Integer("Useless inputs", 1, 0, MOST)
    seed = Seed(0)

    def draw(self, view: View) -> None:
        X, y = sales(self.seed)
        model, error = fitted(self.seed, self.useless)
        query = X[-1, : 1 + self.useless]
        rows, distances = model.neighbors(query).rows, model.distances(query)
        view.example(example, x=X[:, 0], y=y, useless=self.useless, seed=self.seed, k=K)

        plot = road_plot(view, 300)
        plot.options["title"] = "The road"
        plot.points(X[:SALES, 0], y[:SALES], size=5, alpha=0.45, label="sales")
        plot.vline(QUERY, role="fit", dash="dotted", width=1.5, label="query")
        plot.points(X[rows, 0], y[rows], role="ink", size=14, hollow=True, label=f"its {K} neighbours")

        marked = sorted({*MARKED, self.useless})
        guess = core.rmse(y[SALES:], core.Baseline().fit(X[:SALES], y[:SALES]).predict(X[SALES:-1]))
        errors = view.plot(
            "errors", "Useless inputs", "Test RMSE ($1,000s)", y_range=(0, 240), height=300, title="The error"
        )
        errors.line(
            [0, MOST],
            guess,
            role="muted",
            dash="dashed",
            width=1.5,
            label="guessing the average",
            label_at=None,
        )
        errors.line(
            marked, [fitted(self.seed, n)[1] for n in marked], role="test", label=f"{K}-NN", label_at=None
        )
        errors.points(self.useless, error, role="test", size=10)

        ratio = 100 * distances.min() / distances.max()
        view.readout("Test RMSE", error, "thousand", role="test")
        view.readout("Nearest ÷ farthest", ratio, "%")
        view.says = (
            f"The query's neighbours lie up to {amount(np.abs(X[rows, 0] - QUERY).max(), 'mile', 2)} "
            "from it. Counting every input, the nearest "
            f"sale is {fmt(ratio, 2)}% as far away as the farthest. On new sales {K}-NN typically misses by "
            f"{dollars(error)}; guessing the average misses by {dollars(guess)}."
        )
