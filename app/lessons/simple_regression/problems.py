"""The numbers of the practice problems, drawn afresh for each try."""

import numpy as np

import core
from app.assignments import Values


def rss_by_hand(rng: np.random.Generator) -> Values:
    line = core.Line(int(rng.integers(1, 6)), int(rng.integers(2, 5)))
    x = np.sort(rng.choice(np.arange(1, 7), 3, replace=False))
    y = line.predict(x) + rng.choice([-3, -2, -1, 1, 2, 3], 3)
    residuals = line.residuals(x, y)
    if y.min() <= 0 or (residuals > 0).all() or (residuals < 0).all():
        return None
    return {
        "w0": line.intercept,
        "w1": line.slope,
        "x": x,
        "y": y,
        "y_hat": line.predict(x),
        "r": residuals,
        "squares": residuals**2,
        "square_of_sum": residuals.sum() ** 2,
        "sum_of_sizes": np.abs(residuals).sum(),
        "answer": line.rss(x, y),
    }


def slope_by_hand(rng: np.random.Generator) -> Values:
    x = rng.integers(3, 7) + rng.permutation([[-1, 0, 1], [-2, 0, 2]])[0]
    y = rng.choice(np.arange(1, 13), 3, replace=False)
    if y.sum() % 3:
        return None
    dx, dy = x - x.mean(), y - y.mean()
    line = core.fit_line(x, y)
    return {
        "x": x,
        "y": y,
        "x_bar": x.mean(),
        "y_bar": y.mean(),
        "dx": dx,
        "dy": dy,
        "top": dx @ dy,
        "bottom": dx @ dx,
        "answer": round(line.slope, 9),
    }


def budget(rng: np.random.Generator) -> Values:
    line = core.Line(10 * int(rng.integers(4, 15)), float(rng.choice([0.1, 0.2, 0.25, 0.4])))
    price = round(float(line.predict(200 * rng.integers(5, 15))))
    return {
        "w0": line.intercept,
        "w1": line.slope,
        "price": price,
        "rise": price - line.intercept,
        "without_intercept": core.Line(0, line.slope).invert(price),
        "forwards": line.predict(price),
        "answer": round(float(line.invert(price)), 9),
    }
