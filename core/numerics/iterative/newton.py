"""Newton's method: fit a bowl to the cost where you stand, and jump to the bottom of the bowl."""

from typing import Any

import numpy as np

from core.checks import Array, check_number, counted
from core.jobs import Job, nth
from core.numerics.iterative.costs import Cost, Point
from core.textbook.scaling import EPSILON
from core.trace import History, Trace, check_start, check_stopping

ACCURACY = 1e-11  # The error that may be left in the scores.
TYPICAL, STALLS = 4, 4  # How many steps it usually takes, and how many that get nowhere end it.
OVERSHOOTS = 10  # So many show that the curvature changes too fast for corrections to keep up.

SEPARABLE = (
    "The classes can be separated perfectly, so no finite optimum exists: larger weights always fit better. "
    "The sizes of the weights and the probabilities mean nothing. A penalty λ > 0 mends this."
)


def newton_stepping(
    cost: Cost,
    start: Any = None,
    step: float = 1.0,
    tolerance: float | None = None,
    max_iterations: int = 100,
    guess: Array | None = None,
    accuracy: float = ACCURACY,
) -> Job[Trace]:
    """Repeat w ← w − η Hessian⁻¹ ∇cost until the full step's 1-norm is under the tolerance.

    The Hessian is Hᵀ diag(curvature) H, so each step is a least-squares fit with new weights on the rows:
    iteratively reweighted least squares. η is halved while the step would raise the cost. With no
    tolerance, it stops when the error left in the scores is about `accuracy`. A step costs O(ND² + D³).

    Given a `guess` at the Hessian, it corrects that instead for as long as doing so pays: O(ND + D²) a step.
    """
    limit, step = check_stopping(tolerance, max_iterations), check_number(step, "step", above=0)
    here = cost.at(check_start(start, len(cost.lam)))
    history, gradient = History(here.w, here.value), cost.gradient(here.w, here.slope)
    hessians, steps = Hessians(cost, guess), StepLengths(cost, tolerance, accuracy)
    for t in range(1, limit + 1):
        direction = (yield from nth(hessians.inverting(here, gradient, steps), t, TYPICAL)) @ gradient
        eta, there = backtrack(cost, here, direction, step)
        steps.halved += eta < step
        history.add(there.w, there.value, before=here.w, gradient=gradient, eta=eta)
        if cost.is_perfect(there.score):
            return history.end("separable", SEPARABLE)
        steps.add(direction, gain=float(gradient @ direction), value=here.value)
        if steps.have_vanished(pure=guess is None and eta == 1):
            return history.end("converged", f"Converged after {counted(t, 'update')}: the steps vanished.")
        here, gradient = there, cost.gradient(there.w, there.slope)
    return history.at_limit(limit)


@np.errstate(over="ignore", invalid="ignore")
def backtrack(cost: Cost, here: Point, direction: Array, eta: float) -> tuple[float, Point]:
    """The first of η, η/2, η/4, … that doesn't raise the cost, and where it leads."""
    while eta > 0:
        move = -eta * direction
        there = cost.measure(here.w + move, here.score + cost.scores(move))
        if there.value <= here.value * (1 + 1e-13):
            return eta, there
        eta /= 2
    return eta, here


class StepLengths:
    """Watches the steps shrink. With no tolerance, a step is measured by how far it moves the scores."""

    def __init__(self, cost: Cost, tolerance: float | None, accuracy: float) -> None:
        self.tolerance, self.accuracy = tolerance, accuracy
        self.units = cost.sizes() / np.sqrt(len(cost.H)) if tolerance is None else np.ones(len(cost.lam))
        self.length = 0.0  # of the last step
        self.shrinking = 1.0  # that, as a fraction of the one before
        self.halved = 0  # how many steps overshot, and had to be shortened
        self.stalls = 0  # how many steps have failed to halve since there was more to gain than rounding

    def add(self, direction: Array, gain: float, value: float) -> None:
        """Note a full step, and how much the gradient promises that it takes off the cost's value."""
        previous, self.length = self.length, float(np.abs(direction) @ self.units)
        self.shrinking = min(self.length / previous, 1.0) if previous else 1.0
        self.stalls = self.stalls + (self.shrinking > 0.5) if abs(gain) <= 4 * EPSILON * value else 0

    def have_vanished(self, pure: bool) -> bool:
        """A step's length is about the error before it, which a `pure` Newton step squares.

        Any other step shrinks the error about as much as the steps have been shrinking.
        """
        if self.tolerance is not None:
            return self.length < self.tolerance
        return (
            self.length * (self.length if pure else self.shrinking) < self.accuracy or self.stalls == STALLS
        )


class Hessians:
    """Each step's inverse Hessian: a new one or, if there is a `guess` to start from, the last corrected."""

    def __init__(self, cost: Cost, guess: Array | None) -> None:
        self.cost, self.reuse = cost, guess is not None
        self.inverse = None if guess is None else pseudo_inverse(guess)
        self.age = 0  # the steps taken with it
        self.last: tuple[Array, Array] | None = None  # the weights and the gradient at the last step

    def inverting(self, here: Point, gradient: Array, steps: StepLengths) -> Job[Array]:
        if self.inverse is not None and self.last is not None:
            last_try = steps.stalls == STALLS - 1  # Only a true Hessian shows that rounding is to blame.
            stale = steps.halved >= OVERSHOOTS or is_stale(self.age, steps.shrinking, len(gradient))
            pays = self.reuse and not (last_try or stale)
            move, change = here.w - self.last[0], gradient - self.last[1]
            self.inverse = corrected(self.inverse, move, change) if pays else None
        if self.inverse is None:
            # Far from the optimum the curvature can vanish, and a flat bowl has no bottom to jump to.
            least = 1e-12 if here.value > self.cost.astray else 0.0
            self.inverse, self.age = pseudo_inverse((yield from self.cost.hessian(here.slope, least))), 0
        self.last, self.age = (here.w, gradient), self.age + 1
        return self.inverse


def is_stale(age: Any, shrinking: Any, weights: int) -> Any:
    """A new Hessian costs about D/8 steps, so an old one gets that long to make the steps shrink."""
    return (age > 1 + weights // 8) & (shrinking >= 0.1)


def corrected(inverse: Array, move: Array, change: Array) -> Array:
    """The BFGS formula: make an inverse Hessian, or a stack, turn the gradient's change into the move."""
    predicted, curvature = np.vecdot(inverse, change[..., None, :]), np.vecdot(move, change)[..., None]
    curvature = np.where(curvature > 0, curvature, np.inf)  # Otherwise it is only rounding.
    other = ((1 + np.vecdot(predicted, change)[..., None] / curvature) / 2 * move - predicted) / curvature
    pair = np.stack([move, other], axis=-2)
    return inverse + pair.mT @ pair[..., ::-1, :].copy()


def pseudo_inverse(A: Array) -> Array:
    """A⁻¹ for a Hessian A. Directions in which the cost doesn't curve are left alone."""
    unit = np.sqrt(np.where(A.diagonal() > 1e-300, A.diagonal(), np.inf))
    units = unit * unit[:, None]
    try:
        inverse = np.linalg.inv(A / units)
        if all(0 < each < 1e13 for each in inverse.diagonal().tolist()):
            return inverse / units
    except np.linalg.LinAlgError:
        pass
    return np.linalg.pinv(A / units, 1e-14, hermitian=True) / units
