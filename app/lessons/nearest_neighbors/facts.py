"""The numbers that the prose quotes."""

import numpy as np

import core
from app.lessons.districts import money
from app.lessons.nearest_neighbors.choosing_k import parts
from app.lessons.nearest_neighbors.real_neighbors import MEDINA, RealNeighbors, neighbors_of, sales
from app.lessons.worked import added_up, table_rows
from app.widgets import fmt
from core import textbook

# The five sales of the worked examples, and the house to price.
MILES, PRICES, QUERY = np.array([[1.0], [3], [6], [10], [12]]), np.array([600.0, 420, 300, 280, 640]), 5
# Floor area and age: of two sales, of a query, and their standard deviations in the town.
HOUSES, HOUSE, SPREAD = np.array([[2030.0, 50], [2120, 15]]), np.array([2000.0, 10]), np.array([600.0, 20])


def facts() -> dict[str, str]:
    tradeoff = parts(0)
    return {
        "best_k": fmt(tradeoff.values[int(tradeoff.expected.argmin())]),
        "side_2": fmt(100 * 0.01 ** (1 / 2), 2),
        "side_10": fmt(100 * 0.01 ** (1 / 10), 2),
        "share_10": fmt(0.01 ** (1 / 10), 2),
        **_five_sales(),
        **_two_houses(),
        **_real_case(),
    }


def _five_sales() -> dict[str, str]:
    distances = textbook.distances_to(MILES, QUERY)
    rows = textbook.nearest_rows(distances, 3)
    K = textbook.neighbor_weights(distances[rows], "distance")
    return {
        "five_rows": table_rows(MILES, PRICES, distances),
        "by_one": fmt(textbook.knn_predict(MILES, PRICES, QUERY, 1)),
        "by_three": fmt(textbook.knn_predict(MILES, PRICES, QUERY, 3)),
        "weighted_rows": table_rows(distances[rows], PRICES[rows], K, K * PRICES[rows]),
        "weighted_top": added_up(K * PRICES[rows]),
        "weighted_bottom": added_up(K),
        "weighted": fmt(textbook.weighted_mean(PRICES[rows], K)),
        "at_one": fmt(float(textbook.kernel_weights(1)), 2),
        "at_three": fmt(float(textbook.kernel_weights(3)), 1),
    }


def _two_houses() -> dict[str, str]:
    raw, scaled = textbook.distances_to(HOUSES, HOUSE), textbook.distances_to(HOUSES / SPREAD, HOUSE / SPREAD)
    steps = (HOUSES - HOUSE) / SPREAD
    return {
        "to_a": fmt(raw[0]),
        "to_b": fmt(raw[1]),
        "walk_to_a": fmt(textbook.distances_to(HOUSES, HOUSE, distance="manhattan")[0]),
        "scaled_a": " + ".join(f"{fmt(step)}^2" for step in steps[0]),
        "scaled_b": " + ".join(f"{fmt(step)}^2" for step in steps[1]),
        "scaled_to_a": fmt(scaled[0], 2),
        "scaled_to_b": fmt(scaled[1], 2),
    }


def _real_case() -> dict[str, str]:
    X, y = sales()
    south = np.array([RealNeighbors.east, RealNeighbors.north, RealNeighbors.area])
    medina = np.array([*MEDINA, RealNeighbors.area])
    plane, knn = core.LeastSquares(), core.NearestNeighbors(RealNeighbors.k)
    house = np.unique(X, axis=0, return_inverse=True)[1]  # Its own other sale is no fair neighbour.
    folds = core.make_folds(len(y), 10, groups=house)
    return {
        "real_sales": fmt(len(y)),
        "area": fmt(RealNeighbors.area),
        "in_south": money(neighbors_of(south, RealNeighbors.k)[1].mean()),
        "in_medina": money(neighbors_of(medina, RealNeighbors.k)[1].mean()),
        "knn_error": money(core.cross_validate(knn, X, y, folds=folds).mean ** 0.5),
        "plane_error": money(core.cross_validate(plane, X, y, folds=folds).mean ** 0.5),
        "all_sales": fmt(core.DATASETS["houses"].rows),
    }
