"""Newton's method: fit a bowl to the cost where you stand, and jump to the bottom of the bowl."""

import numpy as np

from core.checks import Array, counted
from core.costs import Cost
from core.jobs import Job, part
from core.scaling import EPSILON
from core.trace import History, Trace


def newton_stepping(
    cost: Cost, start: Array, step: float = 1.0, tolerance: float = 1e-8, max_iterations: int = 100
) -> Job[Trace]:
    """Repeat w ← w − η Hessian⁻¹ ∇cost until that step's 1-norm is under the tolerance.

    The Hessian is Hᵀ diag(curvature) H, so each step is a least-squares fit with new weights on the rows:
    iteratively reweighted least squares. η is halved while the step would raise the cost. A step costs
    O(ND² + D³).
    """
    w, score = start, cost.H @ start
    value = cost.value(w, score)
    history = History(w, lambda _: value)
    for t in range(max_iterations):
        slope = cost.slope(score, cost.y)
        gradient = cost.gradient(w, slope)
        hessian = yield from part(cost.curving(cost.curvature(slope)), t, t + 4)
        direction = solve_symmetric(hessian, gradient)
        change, eta, before, ceiling = cost.H @ direction, step, w, value * (1 + 64 * EPSILON)
        while True:
            w, moved = before - eta * direction, score - eta * change
            value = cost.value(w, moved)
            if value <= ceiling or eta < 1e-300:
                break
            eta /= 2
        score = moved
        history.add(w, value, before=before, gradient=gradient, eta=eta)
        if np.abs(direction).sum() < tolerance or np.array_equal(w, before):
            return history.end(
                "converged", f"Converged after {counted(t + 1, 'update')}: the weights stopped moving."
            )
    return history.end(
        "limit", f"Stopped at the limit of {counted(max_iterations, 'update')}, before converging."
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
