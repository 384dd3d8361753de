"""The shapes that a distance gives to a plane of two inputs."""

from typing import Any

import numpy as np

from core.checks import Array, check_fitted, check_inputs, check_number
from core.errors import InputError
from core.neighbors import NearestNeighbors

RAYS = 240
MOST_ROWS = 200


def nearest_regions(model: NearestNeighbors, low: Any, high: Any) -> Array:
    """The outline of each training row's region, (N, RAYS, 2): where in a box it is the nearest row.

    The box, from the corner `low` to the corner `high`, must hold the rows. Walk straight away from a row:
    once another row is nearer, it stays nearer. So halving finds the border along each ray. Costs O(N²).
    """
    factor, X = _factors(model), model.X_
    low, high = check_inputs([low, high], 2, "The box")
    if len(X) > MOST_ROWS or (low > X).any() or (high < X).any():
        raise InputError(f"Regions are drawn for at most {MOST_ROWS} rows, all of them inside the box.")
    rays = _directions() * (high - low)
    inside = (np.where(rays > 0, high - X[:, None], low - X[:, None]) / rays).min(axis=2)  # to the box's wall
    power, heading = model.index_.metric.power, (rays * factor).T[:, None, None]
    others = ((X - X[:, None]) * factor).T[..., None]  # (2, other row, row, 1)
    length, step = np.zeros_like(inside), inside
    for _ in range(11):
        step = step / 2
        at = (length + step) * heading
        own, nearest = (np.abs(at) ** power).sum(axis=0), (np.abs(at - others) ** power).sum(axis=0)
        length += step * (own <= nearest).all(axis=0)
    return X[:, None] + length[:, :, None] * rays


def equally_far(model: NearestNeighbors, query: Any, distance: float) -> Array:
    """The closed ring of points at one distance from the query, (RAYS + 1, 2): an ellipse, or a diamond."""
    factor, metric = _factors(model), model.index_.metric
    if not factor.all():
        raise InputError("Only one of the inputs counts, so the points at one distance form no ring.")
    angles = np.linspace(0, 2 * np.pi, RAYS + 1)
    rays = np.column_stack([np.cos(angles), np.sin(angles)])
    radius = check_number(distance, "distance", least=0) / metric.unit
    return check_inputs([query], 2, "The query") + radius * rays / metric.norm(rays)[:, None] / factor


def _directions() -> Array:
    """Evenly spread, (RAYS, 2), and never exactly along an axis."""
    angles = 2 * np.pi * (np.arange(RAYS) + 0.5) / RAYS
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _factors(model: NearestNeighbors) -> Array:
    check_fitted(model, "X_")
    if model.X_.shape[1] != 2:
        raise InputError(f"A plane has 2 inputs, but this model has {model.X_.shape[1]}.")
    factor = np.zeros(2)
    factor[model.index_.metric.used] = model.index_.metric.factor
    return factor
