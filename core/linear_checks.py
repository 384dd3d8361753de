"""Input checks for the linear models."""

from numbers import Integral, Real
from typing import Any

import numpy as np

from core.errors import InputError
from core.scaling import Array


def _inputs(X: Any) -> Array:
    X = np.asarray(X, dtype=float)
    if not X.size or not np.isfinite(X).all():
        raise InputError("The data is empty, or has missing or infinite values.")
    return X.reshape(len(X), -1)


def check_training(X: Any, y: Any) -> tuple[Array, Array]:
    return _inputs(X), _inputs(y)[:, 0]


def check_query(model: Any, X: Any) -> Array:
    return _inputs(X)


def check_integer(name: str, value: Any, low: int, high: int) -> None:
    if not isinstance(value, Integral) or not low <= int(value) <= high:
        raise InputError(f"{name} must be a whole number from {low} to {high}.")


def check_number(name: str, value: Any, low: float) -> None:
    if not isinstance(value, Real) or not low <= float(value) < np.inf:
        raise InputError(f"{name} must be a number, at least {low}.")
