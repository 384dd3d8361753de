"""The numbers of the practice problems, drawn afresh for each try."""

import numpy as np

from app.assignments import Values
from core import textbook


def three_nearest(rng: np.random.Generator) -> Values:
    x = np.sort(rng.choice(np.arange(1, 20), 5, replace=False))
    y, query = 10 * rng.choice(np.arange(20, 70), 5, replace=False), int(rng.integers(4, 17))
    distances = textbook.distances_to(x[:, None], query)
    rows, answer = textbook.nearest_rows(distances, 3), textbook.knn_predict(x[:, None], y, query, 3)
    if len(set(distances)) < 5 or answer % 1 or answer in (y.mean(), y[rows[0]]):
        return None
    return {
        "x": x,
        "y": y,
        "query": query,
        "distances": distances,
        "near": x[rows],
        "prices": y[rows],
        "overall": y.mean(),
        "nearest": y[rows[0]],
        "answer": answer,
    }


def euclidean(rng: np.random.Generator) -> Values:
    steps = rng.permutation(rng.permutation([[3, 4], [6, 8], [5, 12], [9, 12], [8, 15]])[0])
    query = np.array([rng.integers(1, 6), rng.integers(16, 40)])
    sale = query + steps * [1, rng.choice([-1, 1])]
    return {
        "query": query,
        "sale": sale,
        "steps": sale - query,
        "squared": steps @ steps,
        "manhattan": textbook.distances_to(sale[None], query, distance="manhattan")[0],
        "answer": textbook.distances_to(sale[None], query)[0],
    }


def inverse_distance(rng: np.random.Generator) -> Values:
    distances = np.sort(rng.choice([0.5, 1, 2, 4, 5], 2, replace=False))
    y = 10 * rng.choice(np.arange(20, 70, 3), 2, replace=False)
    K = textbook.neighbor_weights(distances, "distance")
    answer = round(textbook.weighted_mean(y, K), 9)
    if answer % 1:
        return None
    return {
        "d": distances,
        "y": y,
        "K": K,
        "top": K @ y,
        "bottom": K.sum(),
        "by_distance": textbook.weighted_mean(y, distances),
        "plain": y.mean(),
        "answer": answer,
    }
