"""What an iterative solver hands back: the steps that it took, and why it stopped."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from core.checks import Array

Reason = Literal["converged", "limit", "diverged", "separable", "cycle"]

MOST_STEPS_KEPT = 2000


@dataclass(frozen=True)
class Step:
    """Where a solver stood after `number` updates, with the numbers that went into the last of them."""

    number: int
    w: Array
    cost: float
    before: Array | None = None  # The weights that the update started from. None for the start itself.
    gradient: Array | None = None  # The gradient at `before`.
    eta: float | None = None  # The step size.
    row: int | None = None  # The row that a stochastic or perceptron update looked at.
    coordinate: int | None = None  # The weight that coordinate descent changed,
    rho: float | None = None  # and its ρ.


@dataclass(frozen=True)
class Trace:
    """A solver's run. A long one keeps its first step, its last, and every 2nd, 4th, … between."""

    steps: list[Step]
    reason: Reason
    message: str  # Why it stopped, as a sentence.
    passes: int  # How many times it went through all the rows, or all the coordinates.

    @property
    def w(self) -> Array:
        """The final weights, (D,)."""
        return self.steps[-1].w

    @property
    def updates(self) -> int:
        """How many updates were made."""
        return self.steps[-1].number

    @property
    def numbers(self) -> Array:
        """The update count at each kept step, (T,)."""
        return np.array([step.number for step in self.steps], dtype=float)

    @property
    def path(self) -> Array:
        """The weights at each kept step, (T, D)."""
        return np.array([step.w for step in self.steps])

    @property
    def costs(self) -> Array:
        """The cost at each kept step, (T,)."""
        return np.array([step.cost for step in self.steps])


class History:
    """Collects evenly spaced steps in bounded memory, by dropping every other one whenever it is full."""

    def __init__(self, start: Array, cost: Callable[[Array], float], keep: int = MOST_STEPS_KEPT) -> None:
        self._cost, self._keep, self._stride = cost, keep, 1
        self._steps = [Step(0, start, cost(start))]
        self._latest: Callable[[], Step] | None = None
        self.updates = 0

    def add(self, w: Array, cost: float | None = None, **details: object) -> None:
        """Count an update. Its cost, if not given, is worked out only if the step is kept."""
        self.updates = number = self.updates + 1
        self._latest = lambda: Step(number, w, self._cost(w) if cost is None else cost, **details)  # type: ignore[arg-type]
        if number % self._stride == 0:
            self._steps.append(self._latest())
            self._latest = None
            if len(self._steps) > self._keep + 1:
                last = self._steps[-1]
                self._latest = None if len(self._steps) % 2 else lambda: last
                self._steps = self._steps[::2]
                self._stride *= 2

    def end(self, reason: Reason, message: str, passes: int | None = None) -> Trace:
        """The finished trace."""
        steps = self._steps if self._latest is None else [*self._steps, self._latest()]
        return Trace(steps, reason, message, self.updates if passes is None else passes)
