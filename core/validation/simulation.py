"""Simulated data, where the truth is known and so the true error of a fit can be worked out."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.checks import Array, as_numbers, check_choice, check_number, check_target, check_whole, seeded
from core.errors import InputError
from core.model import Model

MOST_CELLS = 20_000_000

# Each is a function of t, which runs from 0 to 1 across the range of x.
SHAPES: dict[str, Callable[[Array], Array]] = {
    "line": lambda t: 2 * t - 1,
    "parabola": lambda t: 8 * (t - 0.5) ** 2 - 1,
    "sine": lambda t: np.sin(2 * np.pi * t),
    "wave": lambda t: np.sin(4 * t),
    "bump": lambda t: 2 * np.exp(-(((t - 0.5) / 0.1) ** 2) / 2) - 1,
    "step": lambda t: np.where(t < 0.5, -1.0, 1.0),
    "chirp": lambda t: np.sin(6 * np.pi * t**2),
}


@dataclass(frozen=True)
class Simulation:
    """y = f(x) + ε, with x drawn between `low` and `high` and Gaussian noise ε of standard deviation σ.

    `shape` names one of SHAPES, or is f itself. x is uniform, but with design="even" the range is cut into
    N equal cells and each gets one random x, so that a sample has no large gaps.
    """

    shape: str | Callable[[Array], Array] = "sine"
    noise: float = 0.3
    low: float = 0.0
    high: float = 1.0
    design: str = "random"

    def __post_init__(self) -> None:
        if not callable(self.shape):
            check_choice(self.shape, "shape", SHAPES)
        check_number(self.noise, "noise", least=0)
        check_number(self.high, "high", above=check_number(self.low, "low"))
        check_choice(self.design, "design", ("random", "even"))

    def truth(self, x: Any) -> Array:
        """f(x), the average y at x."""
        x = as_numbers(x, "x")
        if callable(self.shape):
            return np.broadcast_to(as_numbers(self.shape(x), "f(x)"), x.shape).copy()
        return SHAPES[self.shape]((x - self.low) / (self.high - self.low))

    def sample(self, rows: int, seed: int = 0) -> tuple[Array, Array]:
        """One data set: x, (N,), and y, (N,), in random order. Changing σ only stretches a seed's noise."""
        x, y = self.samples(rows, 1, seed)
        return x[0], y[0]

    def samples(self, rows: int, repeats: int, seed: int = 0) -> tuple[Array, Array]:
        """R independent data sets: x, (R, N), and y, (R, N). A larger R keeps the earlier sets."""
        shape = check_whole(repeats, "repeats", least=1), check_whole(rows, "rows", least=1)
        check_size(*shape)
        places, order, noise = seeded(seed).spawn(3)
        t = places.random(shape)
        if self.design == "even":
            t = (order.random(shape).argsort(axis=1) + t) / shape[1]
        x = self.low + (self.high - self.low) * t
        return x, self.truth(x) + self.noise * noise.standard_normal(shape)

    def grid(self, points: int = 200) -> Array:
        """The middles of Q equal cells, (Q,). A mean over them stands for an average over x."""
        points = check_whole(points, "points", least=1, most=MOST_CELLS)
        return self.low + (self.high - self.low) * (np.arange(points) + 0.5) / points

    def true_error(self, fitted: Model, points: int = 1000) -> float:
        """The generalisation error of a fitted model, from its predictions at Q values of x."""
        return float(self.error_of(fitted.predict(self.grid(points))))

    def error_of(self, curves: Array) -> Array:
        """The mean squared error over all possible new rows, for curves ŷ given on the grid, (..., Q).

        E[(y − ŷ(x))²] = σ² + the average over x of (f(x) − ŷ(x))². Costs O(Q) for each curve.
        """
        truth = self.truth(self.grid(curves.shape[-1]))
        return self.noise**2 + ((truth - curves) ** 2).mean(axis=-1)


def simulate_linear(
    rows: int, weights: Any, noise: float = 1.0, correlation: float = 0.0, seed: int = 0
) -> tuple[Array, Array]:
    """X, (N, d), of standard Gaussian inputs, and y = Xw + ε, (N,). Weights of 0 make useless inputs.

    Every two inputs have the same correlation r, by sharing a common part: x_j = √r z + √(1 − r) z_j.
    """
    w = check_target(weights, name="weights")
    rows, noise = check_whole(rows, "rows", least=1), check_number(noise, "noise", least=0)
    r = check_number(correlation, "correlation", least=0, most=1)
    check_size(rows, len(w))
    own, common, errors = seeded(seed).spawn(3)
    X = np.sqrt(1 - r) * own.standard_normal((len(w), rows)).T + np.sqrt(r) * common.standard_normal(
        (rows, 1)
    )
    return X, X @ w + noise * errors.standard_normal(rows)


def check_size(*lengths: int) -> None:
    """Refuse to build an array of this shape if it would not fit in a browser's memory."""
    if np.prod(lengths, dtype=float) > MOST_CELLS:
        shape = " × ".join(f"{length:,}" for length in lengths)
        raise InputError(f"That needs {shape} numbers, and the limit is {MOST_CELLS:,}. Ask for fewer.")
