"""Coordinate descent on K problems at V penalties each, with every update made in all of them at once.

    ρ_j = h_jᵀy − Σ_{i ≠ j} h_jᵀh_i w_i

needs only HᵀH and Hᵀy, and one product gives it for every λ. Each run takes the steps of
`coordinate_descent` from w = 0, and its answer is where its own stopping rule ends it.
"""

from collections.abc import Iterator

import numpy as np

from core.checks import Array, Mask
from core.jobs import Job, for_each, lastly, mostly, part
from core.linalg import WORK_PER_STEP, grams
from core.numerics.iterative.coordinate_descent import coordinate_sweeps, measure_of_change, turns

# The last few cyclic runs are finished one at a time, where they can leap, after so many sweeps for each.
FEW, SLOW = 30, 40


class Descents:
    """For H, (K, M, D), y, (K, M), and penalties, (D, V), the weights w, (K, D, V), as they are swept."""

    @np.errstate(all="ignore")  # An overflow leaves NaN weights, for the caller to find.
    def __init__(self, H: Array, y: Array, lam: Array) -> None:
        K, _, D = H.shape
        G = grams(np.concatenate([-H, y[:, :, None]], axis=2))[:, :D]
        self.z = G.diagonal(axis1=1, axis2=2)
        divisor = np.where(self.z > 0, self.z, np.inf)[:, :, None]  # A column of zeros gets weight 0.
        # Row j of `pull`, times the weights followed by a 1, is ρ_j / z_j.
        self.pull, self.threshold = G * (np.eye(D, D + 1) - 1) / divisor, lam / 2 / divisor
        self.padded = np.zeros((D + 1, K, lam.shape[1])).swapaxes(0, 1)  # Each update writes one block.
        self.padded[:, D] = 1.0
        self.w, high = self.padded[:, :D], self.threshold.swapaxes(0, 1).copy()[:, :, None]
        self.features = [(self.pull[:, [j]], self.w[:, j, None], -high[j], high[j]) for j in range(D)]

    def sweeping_in_turn(self, turns: Iterator[int]) -> Job[Array]:
        """One sweep, where `turns` says whose update is next. Returns the size of each weight's change."""
        before, pause = self.w.copy("K"), WORK_PER_STEP // (10 * self.w.size) + 1
        for done in range(1, len(self.features) + 1):
            pull, w_j, low, high = self.features[next(turns)]
            _soft(pull @ self.padded, low, high, w_j)
            if done % pause == 0:
                yield 0.0
        return np.abs(self.w - before)

    def sweeping_greedily(self) -> Job[Array]:
        """The same, for updates of whichever weight moves the predictions most: each one's largest change."""
        D, largest = len(self.features), np.zeros_like(self.w)
        length, places = np.sqrt(self.z)[:, :, None], np.arange(D)[:, None]
        pause = WORK_PER_STEP // ((D + 100) * self.w.size) + 1
        for done in range(1, D + 1):
            best = _soft(self.pull @ self.padded, -self.threshold, self.threshold, np.empty_like(self.w))
            change = np.abs(best - self.w)
            chosen = places == (change * length).argmax(axis=1, keepdims=True)
            np.copyto(self.w, best, where=chosen)
            largest = np.maximum(largest, change * chosen)
            if done % pause == 0:
                yield 0.0
        return largest


def descending_together(
    H: Array, y: Array, lam: Array, order: str, tolerance: float | None, limit: int, seed: int
) -> Job[tuple[Array, Mask]]:
    """The final weights, (K, V, D), and which runs were still moving after `limit` sweeps, (K, V).

    The rows stand in for others, as those of a summary do: y[:, 0] holds the mean, and the rest the spread.
    """
    runs, spread = Descents(H, y, lam), np.linalg.norm(y[:, 1:], axis=1)
    units, least = measure_of_change(tolerance, runs.z, y, spread)
    with np.errstate(divide="ignore"):
        least = np.full_like(runs.w, np.reshape(least, (-1, 1, 1)) / units[:, :, None])
    final, moving = runs.w.copy("K"), np.ones((len(H), lam.shape[1]), dtype=bool)
    in_turn = turns(order, seed, len(lam))

    def sweeping() -> Job[int]:
        for done in range(limit):
            if np.count_nonzero(moving) <= (min(done // SLOW, FEW) if order == "cyclic" else 0):
                return limit - done
            sweep = runs.sweeping_greedily() if order == "greedy" else runs.sweeping_in_turn(in_turn)
            changes = yield from part(sweep, done, limit)
            np.copyto(final, runs.w, where=moving[:, None])
            moving[:] &= (changes >= least).any(axis=1)
            yield done / limit
        return 0

    def finishing(run: list[int]) -> Job[None]:
        k, v = run
        trace = yield from coordinate_sweeps(
            H[k], y[k], lam[:, v], final[k, :, v], order, tolerance, left, seed, spread[k]
        )
        final[k, :, v], moving[k, v] = trace.w, trace.reason != "converged"

    if left := (yield from mostly(sweeping())):
        yield from lastly(for_each(np.argwhere(moving).tolist(), finishing))
    return final.mT, moving


def _soft(x: Array, low: Array, high: Array, out: Array) -> Array:
    """The soft threshold: what is left of x beyond the interval from low to high."""
    return np.subtract(x, np.minimum(np.maximum(x, low, out=out), high, out=out), out=out)
