"""What an iterative solver hands back: the steps that it took, and why it stopped."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from core.checks import Array, as_numbers, check_finite, check_number, check_whole, counted
from core.errors import InputError

Reason = Literal["converged", "limit", "diverged", "separable", "cycle"]

MOST_STEPS_KEPT = 2000


class Step(NamedTuple):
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
    hessian: Array | None = None  # The one that Newton's method used last.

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

    def __init__(self, start: Array, cost: Callable[[Array], float], work: int = 1) -> None:
        """`work` is the arithmetic in one call of `cost`. Where that is a lot, fewer steps are kept."""
        self._cost, self._stride = cost, 1
        self._keep = min(max(20_000_000 // work, 50), MOST_STEPS_KEPT)
        with np.errstate(over="ignore", invalid="ignore"):
            self.first = cost(start)
        if not np.isfinite(self.first):
            raise InputError("The cost at the start is too large for the computer's numbers. Start nearer 0.")
        self._steps = [Step(0, start, self.first)]
        self._latest: Callable[[], Step] | None = None
        self.updates = 0

    def add(self, w: Array, cost: float | None = None, **details: Any) -> None:
        """Count an update. Its cost, if not given, is worked out only if the step is kept."""
        self.updates = number = self.updates + 1
        self._latest = lambda: Step(number, w, self._cost(w) if cost is None else cost, **details)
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

    def at_limit(self, count: int, unit: str = "update", passes: int | None = None) -> Trace:
        """The trace of a run that was allowed no more steps."""
        return self.end(
            "limit", f"Stopped at the limit of {counted(count, unit)}, before converging.", passes
        )


def check_start(start: Any, count: int) -> Array:
    """The starting weights, (count,), as a new array. None is all zeros."""
    if start is None:
        return np.zeros(count)
    w = check_finite(np.atleast_1d(as_numbers(start, "start")), "start")
    if w.shape != (count,):
        raise InputError(
            f"start needs {counted(count, 'number')}, one for each weight with the intercept first, "
            f"but it has {w.size}."
        )
    return w.copy()


def check_stopping(tolerance: float | None, max_iterations: int) -> int:
    """Refuse an impossible tolerance or cap, and return the cap."""
    if tolerance is not None:
        check_number(tolerance, "tolerance", least=0)
    return check_whole(max_iterations, "max_iterations", least=0)
