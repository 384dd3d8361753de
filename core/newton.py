"""Newton's method: fit a bowl to the cost where you stand, and jump to the bottom of the bowl."""

from dataclasses import replace
from typing import Any

import numpy as np

from core.checks import Array, check_number, counted
from core.costs import Cost
from core.jobs import Job
from core.products import between, lengths
from core.scaling import EPSILON
from core.trace import History, Trace, check_start, check_stopping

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
) -> Job[Trace]:
    """Repeat w ← w − η Hessian⁻¹ ∇cost until the full step's 1-norm is under the tolerance.

    The Hessian is Hᵀ diag(curvature) H, so each step is a least-squares fit with new weights on the rows:
    iteratively reweighted least squares. η is halved while the step would raise the cost. With no
    tolerance, it stops when the error left in the scores is about 10⁻¹¹. A step costs O(ND² + D³).

    Given a `guess` at the Hessian, it corrects that instead for as long as doing so pays: O(ND + D³) a step.
    """
    limit, step = check_stopping(tolerance, max_iterations), check_number(step, "step", above=0)
    w = check_start(start, cost.H.shape[1])
    sizes = lengths(cost.H) / np.sqrt(len(cost.H)) if tolerance is None else np.ones_like(w)
    with np.errstate(over="ignore", invalid="ignore"):
        score = cost.H @ w
        value, slope = cost.measure(w, score)
    history, gradient = History(w, lambda _: value), cost.gradient(w, slope)
    hessian, age, stalls, length = guess, 0, 0, 0.0
    for t in range(1, limit + 1):
        if hessian is None:
            # Far from the optimum the curvature can vanish, and a flat bowl has no bottom to jump to.
            curvature = cost.curvature(slope) + (1e-12 if value > len(slope) else 0.0)
            hessian, age = (yield from between(cost.curving(curvature), (t - 1) / (t + 3), t / (t + 4))), 0
        direction = solve_symmetric(hessian, gradient)
        stalls = stalls + 1 if abs(gradient @ direction) <= 4 * EPSILON * value else 0
        before = w
        eta, w, score, value, slope = _backtrack(cost, w, score, value, direction, step)
        history.add(w, value, before=before, gradient=gradient, eta=eta)
        if cost.is_perfect(score):
            return history.end("separable", SEPARABLE)
        previous, length = length, float(np.abs(direction) @ sizes)
        # Each step's length is about the error before it, and the error shrinks as the steps did.
        shrinking = min(length / previous, 1.0) if previous else 1.0
        left = length * (length if guess is None and eta == 1 else shrinking)
        if (length < tolerance) if tolerance is not None else (left < 1e-11 or stalls == 4):
            message = f"Converged after {counted(t, 'update')}: the steps vanished."
            return replace(history.end("converged", message), hessian=hessian)
        old, gradient, age = gradient, cost.gradient(w, slope), age + 1
        if guess is not None and (age <= 1 + len(w) // 8 or shrinking < 0.1):
            hessian = _corrected(hessian, w - before, gradient - old)
        else:
            hessian = None
        yield t / (t + 4)
    return history.at_limit(limit)


def _backtrack(
    cost: Cost, w: Array, score: Array, value: float, direction: Array, eta: float
) -> tuple[float, Array, Array, float, Array]:
    """The first of η, η/2, η/4, … that doesn't raise the cost, with its weights, scores, cost and slopes."""
    change = cost.H @ direction
    with np.errstate(over="ignore", invalid="ignore"):
        while eta > 0:
            moved, scores = w - eta * direction, score - eta * change
            lower, slope = cost.measure(moved, scores)
            if lower <= value * (1 + 1e-13):
                return eta, moved, scores, lower, slope
            eta /= 2
    return eta, w, score, value, cost.slope(score)


def _corrected(hessian: Array, move: Array, change: Array) -> Array | None:
    """The BFGS formula: adjust the Hessian so that it predicts the change of gradient over the last move."""
    predicted = hessian @ move
    if not (move @ change > 0 and move @ predicted > 0):
        return None
    return (
        hessian
        + np.outer(change, change / (move @ change))
        - np.outer(predicted, predicted / (move @ predicted))
    )


def solve_symmetric(A: Array, b: Array) -> Array:
    """Solve Ax = b for a Hessian A. Directions in which the cost doesn't curve are left alone."""
    unit = np.sqrt(A.diagonal())
    unit = np.where(unit > 1e-150, unit, np.inf)
    A, b = A / unit / unit[:, None], (b.T / unit).T
    try:
        regular = np.linalg.cholesky(A).diagonal().min() > 3e-7
    except np.linalg.LinAlgError:
        regular = False
    x = np.linalg.solve(A, b) if regular else np.linalg.lstsq(A, b, rcond=1e-14)[0]
    return (x.T / unit).T
