"""Seeded data for the exercises. The numbers are short, so that a student can work a case by hand."""

import numpy as np

from app.widgets import Plot, View
from core.checks import Array


def numbers(rng: np.random.Generator, *shape: int) -> Array:
    """Numbers from −4 to 4, with one decimal."""
    return rng.integers(-40, 41, shape) / 10


def features(rng: np.random.Generator, rows: int, columns: int) -> Array:
    """A feature matrix whose first column is the constant."""
    return np.column_stack([np.ones(rows), numbers(rng, rows, columns - 1)])


def noisy(truth: Array, noise: float, seed: int) -> Array:
    return truth + np.random.default_rng(seed).normal(0, noise, truth.shape)


GRID = np.linspace(0, 4, 81)
X = np.linspace(0.1, 3.9, 24)
TREND = noisy(1 + 0.8 * X, 0.45, seed=1)
WAVE = noisy(2 + np.sin(1.8 * X), 0.22, seed=2)


def scatter(view: View, y: Array, title: str) -> Plot:
    """A plot of the shared inputs X against one of the shared targets."""
    plot = view.plot("result", "x", "y", x_range=(0, 4), title=title, height=240)
    plot.points(X, y, label="data", size=6, alpha=0.6)
    return plot
