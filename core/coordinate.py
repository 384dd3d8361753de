"""Coordinate descent: minimise RSS + λ‖w‖₁ one weight at a time, with the others held still."""

from typing import Any

import numpy as np

from core.checks import Array, as_numbers, check_choice, check_data, check_whole, counted, seeded
from core.costs import penalties
from core.jobs import Job, run
from core.scaling import EPSILON
from core.trace import History, Trace, check_start, check_stopping

ORDERS = ("cyclic", "random", "greedy")


def rho(H: Any, y: Any, w: Any) -> Array:
    """How well each feature matches what the other features leave unexplained, (D,). Costs O(ND).

    ρ_j = h_jᵀ(y − Hw + w_j h_j)
    """
    H, y = check_data(H, y)
    w = check_start(w, H.shape[1])
    return (y - H @ w) @ H + w * np.einsum("nj,nj->j", H, H)


def soft_threshold(rho: Any, threshold: Any) -> Any:
    """Move ρ towards 0 by the threshold, stopping at 0: exactly 0 from −threshold to +threshold."""
    rho = rho if isinstance(rho, float) else as_numbers(rho, "rho")
    return (rho - threshold) * (rho > threshold) + (rho + threshold) * (rho < -threshold)


def coordinate_step(H: Any, y: Any, w: Any, j: int, lam: float = 0.0, intercept: bool = True) -> float:
    """The best value of w_j while the other weights stay as they are. Costs O(ND).

    w_j = soft(ρ_j, λ/2) / z_j,    z_j = ‖h_j‖²
    """
    H, y = check_data(H, y)
    j = check_whole(j, "j", least=0, most=H.shape[1] - 1)
    threshold = penalties(lam, H.shape[1], intercept)[j] / 2
    return float(soft_threshold(rho(H, y, w)[j], threshold) / (H[:, j] @ H[:, j] or np.inf))


def coordinate_descent(
    H: Any,
    y: Any,
    lam: float = 0.0,
    start: Any = None,
    order: str = "cyclic",
    tolerance: float | None = None,
    max_iterations: int = 1000,
    intercept: bool = True,
    seed: int = 0,
) -> Trace:
    """Sweep the weights until a sweep's largest change is under the tolerance. λ = 0 is least squares.

    A sweep is D updates: in column order, in a new random order, or greedily, always to the weight whose
    change moves the predictions most. With `intercept`, the first column of H goes unpenalised. With no
    `tolerance`, it stops once no change moves the predictions by a ten-billionth of the spread of y.
    """
    H, y = check_data(H, y)
    each = penalties(lam, H.shape[1], intercept)
    return run(
        sweeping(
            H, y, each, start, order, tolerance, max_iterations, seed, float(np.linalg.norm(y - y.mean()))
        )
    )


def sweeping(
    H: Array,
    y: Array,
    lam: Array,
    start: Any,
    order: str,
    tolerance: float | None,
    max_iterations: int,
    seed: int,
    spread: float,
) -> Job[Trace]:
    """Set w_j = soft(ρ_j, λ_j/2) / z_j, again and again. Keeping the residual makes an update O(N)."""
    limit, w, rng = check_stopping(tolerance, max_iterations), check_start(start, len(lam)), seeded(seed)
    check_choice(order, "order", ORDERS)
    H, D = np.asfortranarray(H), len(w)
    z = np.einsum("nj,nj->j", H, H)
    divisor, length = np.where(z > 0, z, np.inf), np.sqrt(z)  # A column of zeros gets weight 0.
    if tolerance is None:
        units, tolerance = length, 1e-10 * spread + 64 * EPSILON * float(np.linalg.norm(y)) + 1e-300
    else:
        units = np.ones(D)
    history = History(w, lambda w: float(np.sum((y - H @ w) ** 2) + lam @ np.abs(w)))
    each = list(zip(H.T, z.tolist(), lam.tolist(), units.tolist(), strict=True))
    for sweep in range(1, limit + 1):
        residual, largest = y - H @ w, 0.0
        cost = float(residual @ residual + lam @ np.abs(w))
        for j in rng.permutation(D).tolist() if order == "random" else range(D):
            if order == "greedy":
                best = soft_threshold(residual @ H + w * z, lam / 2) / divisor
                j = int((np.abs(best - w) * np.where(z > 0, length, 1.0)).argmax())
            (h, z_j, lam_j, unit), before, old = each[j], w, w.item(j)
            rho_j = float(h.dot(residual)) + old * z_j
            new = soft_threshold(rho_j, lam_j / 2) / z_j if z_j else 0.0
            if new != old:
                w = w.copy()
                w[j] = new
                residual -= (new - old) * h
                # As a function of w_j alone, the cost is z_j w_j² − 2ρ_j w_j + λ|w_j| plus a constant.
                cost += (new - old) * (z_j * (new + old) - 2 * rho_j) + lam_j * (abs(new) - abs(old))
                largest = max(largest, abs(new - old) * unit)
            history.add(w, max(cost, 0.0), before=before, coordinate=j, rho=rho_j)
            if H.size > 10_000:
                yield (sweep - 1) / limit
        if largest < tolerance:
            message = (
                f"Converged after {counted(sweep, 'sweep')}: no weight changed by the tolerance or more."
            )
            return history.end("converged", message, sweep)
        yield sweep / limit
    return history.at_limit(limit, "sweep", limit)
