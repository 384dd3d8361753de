"""A problem with two weights, built to have a chosen least-squares answer."""

import numpy as np

from core.checks import Array


def problem(best: tuple[float, float], correlation: float) -> tuple[Array, Array]:
    """Two features of length 1 with this correlation, and outputs that `best` fits exactly."""
    H = np.array([[1.0, correlation], [0.0, np.sqrt(1 - correlation**2)]])
    return H, H @ np.array(best)
