"""k-nearest neighbours: measure the distance to every row, sort, and take the first k.

`NearestNeighbors` finds the same rows without measuring them all.
"""

from typing import Any

import numpy as np

from core.checks import Array, Indices, Labels, check_choice, check_whole


def distances_to(X: Array, query: Any, a: Any = 1.0, distance: str = "euclidean") -> Array:
    """The distance from the query q, (d,), to each row of X, (N, d). Input j counts a_j times. Costs O(Nd).

    Euclidean: √Σ a_j (x_j − q_j)²        Manhattan: Σ a_j |x_j − q_j|
    """
    if check_choice(distance, "distance", ("euclidean", "manhattan")) == "manhattan":
        return (a * np.abs(X - query)).sum(axis=1)
    return np.sqrt((a * (X - query) ** 2).sum(axis=1))


def nearest_rows(distances: Array, k: int) -> Indices:
    """Sort the rows by their distances, (N,), and take the first k. Of rows that tie, the earlier wins."""
    k = check_whole(k, "k", least=1, most=len(distances))
    return distances.argsort(kind="stable")[:k]  # argsort gives the row numbers, nearest first


def knn_predict(X: Array, y: Array, query: Any, k: int) -> float:
    """The mean target of the k rows of X, (N, d), that are nearest to the query, (d,)."""
    rows = nearest_rows(distances_to(X, query), k)
    return float(y[rows].sum() / k)


def neighbor_weights(distances: Array, weights: str, tau: float = 1.0) -> Array:
    """How much each neighbour counts, (k,), given its distance d. Only the ratios of the weights matter.

        "uniform": 1        "distance": 1 / d        "kernel": exp(−d² / (2τ²))

    τ (tau) is the bandwidth: about how far away a neighbour still counts.
    """
    if check_choice(weights, "weights", ("uniform", "distance", "kernel")) == "uniform":
        return np.ones(len(distances))
    nearest = distances.min()
    if weights == "kernel":  # Divided by the nearest one's weight, or far from the data all would round to 0.
        return np.exp(-(distances**2 - nearest**2) / (2 * tau**2))
    if nearest == 0:  # 1/0 outweighs everything, so only the exact matches count.
        return np.where(distances == 0, 1.0, 0.0)
    return 1 / distances


def weighted_knn_predict(X: Array, y: Array, query: Any, k: int, weights: str, tau: float = 1.0) -> float:
    """ŷ = Σ c_i y_i / Σ c_i over the k nearest rows, where c_i is a neighbour's weight."""
    distances = distances_to(X, query)
    rows = nearest_rows(distances, k)
    c = neighbor_weights(distances[rows], weights, tau)
    return float(c @ y[rows] / c.sum())


def knn_vote(X: Array, labels: Labels, query: Any, k: int) -> Any:
    """The commonest label among the k nearest rows. A drawn vote goes to the label that sorts first."""
    rows = nearest_rows(distances_to(X, query), k)
    classes, votes = np.unique(labels[rows], return_counts=True)
    return classes[votes.argmax()]
