"""Bias and variance against the number of neighbours."""

from functools import lru_cache, partial

import numpy as np

import core
from app.lessons.nearest_neighbors.road import ROAD
from app.widgets import Figure, Integer, Seed, Try, View
from app.widgets.tradeoff import draw_tradeoff
from core import textbook
from core.checks import Array

SALES, MOST = 100, 30


@lru_cache(maxsize=2)
def parts(seed: int) -> core.Decomposition:
    return core.bias_variance(core.NearestNeighbors(), ROAD, SALES, 30, seed, "k", range(1, MOST + 1), 100)


@lru_cache(maxsize=2)
def cross_validated(seed: int) -> int:
    """The k with the lowest 10-fold error on the first sample, which needs no known truth."""
    x, y = ROAD.sample(SALES, seed)
    return int(core.tune(core.NearestNeighbors(scale="none"), "k", range(1, MOST + 1), x, y, folds=10).best)


def example(k: int, seed: int) -> dict[str, object]:
    # The true average price at mile x, which we made up.
    def price(x: Array) -> Array:
        centre = 520 * np.exp(-x / 2.2)  # a premium at mile 0, which fades with distance
        lake = 190 * (np.tanh((x - 12) / 0.3) - np.tanh((x - 15) / 0.3))  # a step up at 12, and down at 15
        return 280 + centre + lake

    def predict(x: Array, y: Array, x_new: Array, k: int) -> Array:
        return np.array([textbook.knn_predict(x[:, None], y, query, k) for query in x_new])

    # A simulated sale lies between miles 0 and 20, and its price is the truth plus noise.
    world = core.Simulation(price, noise=55, low=0, high=20, design="even")
    inputs, targets = world.samples(rows=100, repeats=30, seed=seed)
    fits = textbook.fit_each_sample(partial(predict, k=k), inputs, targets, world.grid(100))
    bias, variance = textbook.bias_and_variance(price(world.grid(100)), fits)
    # Cross-validation needs only one sample, and no truth.
    x, y, folds = inputs[0], targets[0], textbook.k_folds(100, 10)
    cv = [textbook.cross_validate(partial(predict, k=each), x, y, folds).mean() for each in range(1, 31)]
    return {
        "Bias²": np.mean(bias**2),
        "Variance": np.mean(variance),
        "k by cross-validation": 1 + np.argmin(cv),
    }


class ChoosingK(Figure):
    title = "Few neighbours are noisy; many blur"
    hint = "Each faint curve is k-NN fitted to a different sample of 100 sales."
    code = (
        textbook.cross_validate,
        textbook.k_folds,
        textbook.knn_predict,
        textbook.distances_to,
        textbook.nearest_rows,
        textbook.fit_each_sample,
        textbook.bias_and_variance,
    )
    faster_route = True
    tries = (Try("One neighbour", k=1), Try("Five neighbours", k=5), Try("Thirty neighbours", k=MOST))

    k = Integer("Neighbours k", 15, 1, MOST)
    seed = Seed(0, "New samples")

    def draw(self, view: View) -> None:
        axes = ("Miles from the centre", "Price ($1,000s)", "MSE ($1,000s)²")
        draw_tradeoff(view, parts(self.seed), self.k - 1, "Neighbours k", log=True, axes=axes)
        view.plots["errors"].x.ticks = (1, 2, 5, 10, 20, 30)
        view.readout("k by cross-validation", cross_validated(self.seed), role="validation")
        view.example(example, k=self.k, seed=self.seed)
