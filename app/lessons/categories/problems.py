"""The numbers of the practice problems, drawn afresh for each try."""

import numpy as np

import core
from app.assignments import Values
from core import textbook

TOWNS = np.array(["Ash", "Birch", "Cedar"])


def _weights(averages: np.ndarray, baseline: str) -> np.ndarray:
    H = np.column_stack([np.ones(3), textbook.indicator_columns(TOWNS, baseline)])
    return textbook.least_squares_weights(H, averages).round(9)


def gap(rng: np.random.Generator) -> Values:
    averages = 10.0 * rng.choice(np.arange(50, 96), 3, replace=False)
    w = _weights(averages, "Ash")
    return {"rent": averages, "average": averages[2], "flipped": -w[2], "answer": w[2]}


def new_baseline(rng: np.random.Generator) -> Values:
    averages = 10.0 * rng.choice(np.arange(50, 96), 3, replace=False)
    old, new = _weights(averages, "Ash"), _weights(averages, "Cedar")
    return {"w": old, "rent": averages, "unchanged": old[1], "flipped": -new[2], "answer": new[2]}


def own_line(rng: np.random.Generator) -> Values:
    w = 10 * rng.integers([10, 1, 2, 1], [40, 3, 10, 4]) // [1, 1, 1, 5]
    x = 10 * int(rng.integers(3, 9))
    line = core.Line(w[0] + w[2], w[1] + w[3])
    return {
        "w": w,
        "x": x,
        "intercept": line.intercept,
        "slope": line.slope,
        "parallel": core.Line(line.intercept, w[1]).predict(x),
        "extra_only": core.Line(line.intercept, w[3]).predict(x),
        "answer": line.predict(x),
    }
