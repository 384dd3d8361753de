"""The refits that this lesson's figures share."""

from functools import lru_cache

import core
from app.lessons.weather import NOISE, town

DEGREES = range(11)
ROWS, REPEATS = 20, 100


@lru_cache(maxsize=6)
def refits(seed: int, rows: int = ROWS, noise: float = NOISE) -> core.Decomposition:
    """Every degree fitted to each of many samples from the same town."""
    return core.bias_variance(core.LeastSquares(), town(noise), rows, REPEATS, seed, "degree", DEGREES, 120)
