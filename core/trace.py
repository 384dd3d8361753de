"""What an iterative solver hands back: the steps that it took, and why it stopped."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from core.checks import Array, as_numbers, check_finite, check_number, check_whole, counted
from core.errors import InputError
from core.jobs import Job, run

Reason = Literal["converged", "limit", "diverged", "separable", "cycle", "rounding"]
CostOf: TypeAlias = Callable[[Array], float]

MOST_STEPS_KEPT = 2000
MOST_WORK = 20_000_000  # of finding the costs of the kept steps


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


# Updates in a row: the number of the one before them, that of the last, and the step for each number.
Stretch: TypeAlias = tuple[int, int, Callable[[int], Step]]


@dataclass(frozen=True)
class Trace:
    """A solver's run. A long one keeps its first step, its last, and every 2nd, 4th, … between."""

    w: Array  # The final weights, (D,).
    updates: int
    passes: int  # How many times it went through all the rows, or all the coordinates.
    reason: Reason
    message: str  # Why it stopped, as a sentence.
    history: "History" = field(repr=False)

    @property
    def steps(self) -> list[Step]:
        """The kept steps, from the start on."""
        return run(self.history.recalling())

    def recalled(self) -> "Trace":
        """This trace with its steps worked out now, so that it no longer depends on the solver's data."""
        run(self.history.recalling())
        return self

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
    """Notes evenly spaced updates in bounded memory, and turns them into steps when someone asks.

    A cost given as a function of w is left until then. `work` is the arithmetic in one call of it. Where
    that is a lot, fewer steps are kept.
    """

    def __init__(self, start: Array, cost: float, work: int = 1) -> None:
        if not math.isfinite(cost):
            raise InputError("The cost at the start is too large for the computer's numbers. Start nearer 0.")
        self.updates, self._stride = 0, 1
        self._keep = min(max(MOST_WORK // work, 50), MOST_STEPS_KEPT)
        self.is_heavy = self._keep * work > MOST_WORK
        self._latest: Stretch = -1, 0, partial(_step, start, cost, {})
        self._stretches: list[Stretch] = [self._latest]
        self._steps: list[Step] = []

    def add(self, w: Array, cost: float | CostOf, **details: Any) -> None:
        """Note one update."""
        self.add_stretch(1, partial(_step, w, cost, details))

    def add_stretch(self, count: int, step: Callable[[int], Step]) -> None:
        """Note `count` updates. When there are too many, every other one is dropped."""
        self._latest = (self.updates, self.updates + count, step)
        self.updates += count
        if self.updates % self._stride < count:
            self._stretches.append(self._latest)
        while self.updates > self._keep * self._stride:
            self._stride *= 2
            self._stretches = [each for each in self._stretches if each[1] % self._stride < each[1] - each[0]]

    def recalling(self) -> Job[list[Step]]:
        """The kept steps. They are worked out once, and the notes and the solver's data are then let go."""
        if not self._steps:
            stride = self._stride
            kept = [
                (step, number)
                for before, last, step in self._stretches
                for number in range(before - before % stride + stride, last + 1, stride)
            ]
            if self.updates % stride:
                kept.append((self._latest[2], self.updates))
            steps = []
            for step, number in kept:
                steps.append(step(number))
                yield len(steps) / len(kept)
            self._steps, self._stretches = steps, []
            del self._latest
        return self._steps

    def end(self, reason: Reason, message: str, passes: int | None = None) -> Trace:
        """The finished trace."""
        w = self._latest[2](self.updates).w
        return Trace(w, self.updates, self.updates if passes is None else passes, reason, message, self)

    def at_limit(self, count: int, unit: str = "update", passes: int | None = None) -> Trace:
        """The trace of a run that was allowed no more steps."""
        return self.end(
            "limit", f"Stopped at the limit of {counted(count, unit)}, before converging.", passes
        )


def _step(w: Array, cost: float | CostOf, details: dict[str, Any], number: int) -> Step:
    return Step(number, w, cost(w) if callable(cost) else cost, **details)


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
