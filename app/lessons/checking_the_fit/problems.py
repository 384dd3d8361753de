"""The numbers of the practice problems, drawn afresh for each try."""

import numpy as np

import core
from app.assignments import Values
from core import textbook


def r_squared(rng: np.random.Generator) -> Values:
    x = np.arange(1.0, 5)
    y = core.Line(int(rng.integers(1, 7)), int(rng.choice([2, 4]))).predict(x)
    y += rng.choice([-2, -1, 1, 2]) * np.array([1, -1, -1, 1])
    fitted = core.fit_line(x, y).predict(x)
    r2 = textbook.r_squared(y, fitted)
    return {
        "y": y,
        "y_hat": fitted,
        "y_bar": y.mean(),
        "d": y - y.mean(),
        "r": y - fitted,
        "tss": core.Line(y.mean(), 0).rss(x, y),
        "rss": textbook.rss(y, fitted),
        "left": 1 - r2,
        "answer": r2,
    }


def cook(rng: np.random.Generator) -> Values:
    r, h = rng.choice([-3, -2, -1, 1.5, 2, 3]), rng.choice([0.1, 0.2, 0.5, 0.6, 0.75, 0.8])
    distance = textbook.cooks_distances(r, h, 2)
    return {
        "r": r,
        "h": h,
        "size": r**2 / 2,
        "lever": h / (1 - h),
        "unsquared": distance / r,
        "answer": distance,
    }


def inflation(rng: np.random.Generator) -> Values:
    r2, error = float(rng.choice([0.36, 0.75, 0.84, 0.96, 0.99])), 2 * int(rng.integers(2, 11))
    a, b = np.array([1.0, -1, 1, -1]), np.array([1.0, 1, -1, -1])  # unrelated, and equally spread
    vif = textbook.variance_inflation(np.column_stack([a, np.sqrt(r2) * a + np.sqrt(1 - r2) * b]))[0]
    return {
        "r2": r2,
        "error": error,
        "vif": vif,
        "root": np.sqrt(vif),
        "no_root": error * vif,
        "answer": round(error * np.sqrt(vif), 6),
    }
