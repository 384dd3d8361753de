"""Newton's method: fit a bowl to the cost where you stand, and jump to the bottom of the bowl."""

from typing import Any

import numpy as np

from core.checks import Array, check_number, counted
from core.costs import Cost
from core.jobs import Job, part
from core.products import lengths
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
) -> Job[Trace]:
    """Repeat w ← w − η Hessian⁻¹ ∇cost until the full step's 1-norm is under the tolerance.

    The Hessian is Hᵀ diag(curvature) H, so each step is a least-squares fit with new weights on the rows:
    iteratively reweighted least squares. η is halved while the step would raise the cost. With no
    tolerance, the step is measured on features of size 1, against 10⁻⁶: the error left is about its
    square. A step costs O(ND² + D³).
    """
    limit, step = check_stopping(tolerance, max_iterations), check_number(step, "step", above=0)
    w = check_start(start, cost.H.shape[1])
    sizes = np.ones_like(w)
    if tolerance is None:
        sizes, tolerance = lengths(cost.H) / np.sqrt(len(cost.H)), 1e-6 if step == 1 else 1e-10
    score = cost.H @ w
    history = History(w, lambda w: cost.value(w, score))
    value, stalls = history.first, 0
    for t in range(limit):
        slope = cost.slope(score, cost.y)
        gradient = cost.gradient(w, slope)
        # Far from the optimum the curvature can vanish, and a flat bowl has no bottom to jump to.
        curvature = np.maximum(cost.curvature(slope), 1e-12 * np.abs(slope).max() * (value > len(slope)))
        hessian = yield from part(cost.curving(curvature), t, t + 4)
        direction = solve_symmetric(hessian, gradient)
        before, previous = w, value
        eta, w, score, value = _backtrack(cost, w, score, value, direction, step)
        history.add(w, value, before=before, gradient=gradient, eta=eta)
        if cost.is_perfect(score):
            return history.end("separable", SEPARABLE)
        stalls = stalls + 1 if abs(gradient @ direction) <= 4 * EPSILON * previous else 0
        if np.abs(direction) @ sizes < tolerance or (stalls == 3 and tolerance > 0):
            return history.end(
                "converged", f"Converged after {counted(t + 1, 'update')}: the steps vanished."
            )
    return history.at_limit(limit)


def _backtrack(
    cost: Cost, w: Array, score: Array, value: float, direction: Array, eta: float
) -> tuple[float, Array, Array, float]:
    """The first of η, η/2, η/4, … that doesn't raise the cost, with its weights, scores and cost."""
    change = cost.H @ direction
    with np.errstate(over="ignore", invalid="ignore"):
        while eta > 0:
            moved, scores = w - eta * direction, score - eta * change
            if (lower := cost.value(moved, scores)) <= value * (1 + 64 * EPSILON):
                return eta, moved, scores, lower
            eta /= 2
    return eta, w, score, value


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
