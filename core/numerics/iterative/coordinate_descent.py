"""Coordinate descent: minimise RSS + λ‖w‖₁ one weight at a time, with the others held still."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import count, cycle
from typing import Any, TypeAlias

import numpy as np

from core.checks import Array, check_choice, check_data, check_whole, counted, seeded
from core.jobs import Job, run
from core.numerics.iterative.costs import penalties
from core.numerics.iterative.leaps import Leaper
from core.textbook.lasso import soft_threshold
from core.textbook.scaling import EPSILON
from core.trace import History, Trace, check_start, check_stopping

# The rule that picks the weight to update, given w and the residual.
Chooser: TypeAlias = Callable[[Array, Array], int]

ORDERS = ("cyclic", "random", "greedy")
CONVERGED = "Converged after {}: no weight changed by the tolerance or more."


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
    each, spread = penalties(lam, H.shape[1], intercept), float(np.linalg.norm(y - y.mean()))
    return run(
        coordinate_sweeps(H, y, each, start, order, tolerance, max_iterations, seed, spread)
    ).recalled()


def coordinate_sweeps(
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
    """`coordinate_descent` as a job, with a λ for each weight. `spread` is that of y."""
    limit, w = check_stopping(tolerance, max_iterations), check_start(start, len(lam))
    H, z = np.asfortranarray(H), np.einsum("nj,nj->j", H, H)
    units, tolerance = measure_of_change(tolerance, z, y, spread)
    cost_of, choose = partial(lasso_cost, H, y, lam), _chooser(order, seed, H, z, lam)
    history, leaper = History(w, cost_of(w), H.size), Leaper(H, y, lam, units, tolerance)
    features, done = list(zip(H.T, z.tolist(), lam.tolist(), strict=True)), 0
    while done < limit:
        began, largest = w, 0.0
        for j, rho_j, after in _sweep(features, began, y - H.dot(began), choose):
            history.add(after, cost_of, before=w, coordinate=j, rho=rho_j)
            largest, w = max(largest, abs(after.item(j) - w.item(j)) * units.item(j)), after
            if H.size > 10_000:
                yield done / limit
        done += 1
        if largest < tolerance:
            return history.end("converged", CONVERGED.format(counted(done, "sweep")), done)
        if order == "cyclic":  # While no sign changes, the next sweeps can be made all at once.
            w, leapt = leaper.leap(began, w, limit - done, history, cost_of)
            done += leapt
        yield done / limit
    return history.at_limit(limit, "sweep", limit)


def _sweep(
    features: list[tuple[Array, float, float]], w: Array, residual: Array, choose: Chooser
) -> Iterator[tuple[int, float, Array]]:
    """D updates w_j ← soft(ρ_j, λ_j/2) / z_j, each as j, ρ_j and the new weights.

    A feature is (h_j, z_j, λ_j). Keeping the residual up to date makes an update O(N).
    """
    for _ in features:
        j = choose(w, residual)
        (h_j, z_j, lam_j), old = features[j], w.item(j)
        rho_j = float(h_j.dot(residual)) + old * z_j
        new = soft_threshold(rho_j, lam_j / 2) / z_j if z_j else 0.0
        if new != old:
            w, residual = w.copy(), residual - (new - old) * h_j
            w[j] = new
        yield j, rho_j, w


@np.errstate(over="ignore", invalid="ignore")
def lasso_cost(H: Array, y: Array, lam: Array, w: Array) -> float:
    """RSS + Σ λ_j |w_j|. Costs O(ND)."""
    residual = y - H.dot(w)
    return float(residual.dot(residual) + lam.dot(np.abs(w)))


def measure_of_change(tolerance: float | None, z: Array, y: Array, spread: Any) -> tuple[Array, Any]:
    """What a change of 1 in each weight counts as, and the tolerance. By default, the predictions' move."""
    if tolerance is not None:
        return np.ones_like(z), tolerance
    return np.sqrt(z), 1e-10 * spread + 64 * EPSILON * np.linalg.norm(y, axis=-1) + 1e-300


def check_order(order: str, seed: int) -> None:
    """Refuse an unknown order of updates, or an impossible seed."""
    check_whole(seed, "seed", least=0)
    check_choice(order, "order", ORDERS)


def turns(order: str, seed: int, weights: int) -> Iterator[int]:
    """The weight that each update changes, for ever, in "cyclic" or "random" order."""
    if order == "cyclic":
        return cycle(range(weights))
    rng = seeded(seed)
    return (j for _ in count() for j in rng.permutation(weights).tolist())


def _chooser(order: str, seed: int, H: Array, z: Array, lam: Array) -> Chooser:
    check_order(order, seed)
    if order != "greedy":
        in_turn = turns(order, seed, len(z))
        return lambda w, residual: next(in_turn)
    divisor, length = np.where(z > 0, z, np.inf), np.where(z > 0, np.sqrt(z), 1.0)

    def greedily(w: Array, residual: Array) -> int:
        best = soft_threshold(residual @ H + w * z, lam / 2) / divisor  # A column of zeros gets weight 0.
        return int((np.abs(best - w) * length).argmax())

    return greedily
