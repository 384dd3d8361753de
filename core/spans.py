"""Local lines over one sorted input, in windows that hold a fixed number of rows."""

from dataclasses import dataclass
from math import comb

import numpy as np

from core.candidates import padded
from core.checks import Array, Indices, Mask
from core.jobs import Job, part
from core.kernels import EDGE, kernel_weights
from core.local_fit import fit_at_queries, terms
from core.local_sums import FARTHEST, fit_from_sums

CELLS = 32_768  # pairs of a query and a point held at once


def span_weights(steps: Array, radius: Array) -> Array:
    """Tricube weights for steps x − q, (B, n), in windows of half-width `radius`, (B,).

    If a window is filled by rows that are all equally far away, none is inside it. Then all of them count.
    """
    distances, radius = np.abs(steps), radius[:, None]
    weights = kernel_weights(distances / np.where(radius > 0, radius, np.nan), "tricube")
    return np.where(weights.any(axis=1, keepdims=True), weights, distances <= radius * (1 + 2 * EDGE))


@dataclass(frozen=True)
class Spans:
    """Distinct sorted points x, (P,), with the sums over each one's rows of their weights and weighted y.

    A window in which every `robust` weight is 0 uses the `plain` sums instead.
    """

    x: Array
    robust: tuple[Array, Array]
    plain: tuple[Array, Array]

    def smoothing(self, queries: Array, radius: Array) -> Job[Array]:
        """The local line's value at each sorted query, (Q,), given its window's half-width, (Q,)."""
        reach = radius * (1 + 2 * EDGE)
        first, last = (
            np.searchsorted(self.x, queries - reach),
            np.searchsorted(self.x, queries + reach, "right"),
        )
        sums, at = np.empty((5, len(queries))), np.empty(len(queries))
        start = 0
        while start < len(queries):
            width = int(last[start] - first[start])
            stop = int(np.searchsorted(queries, queries[start] + radius[start] / 4, "right"))
            by_powers = stop - start > 24 and (stop - start) * width > CELLS
            if not by_powers:
                stop = min(start + min(128, 4 + CELLS // width), len(queries))
            block = slice(start, stop)
            points = slice(first[block].min(), last[block].max())
            center, unit = queries[(start + stop) // 2], radius[block].max() or 1.0
            at[block] = (queries[block] - center) / unit
            if by_powers:
                v, weighted = (self.x[points] - center) / unit, np.stack([s[points] for s in self.robust])
                job = _summing_powers(v, weighted, at[block], radius[block] / unit)
                sums[:, block] = yield from part(job, start / len(at[block]), len(at) / len(at[block]))
            else:
                sums[:, block] = self._sums(queries[block], radius[block], points, center, unit)
                sums[:, block][:, np.abs(at[block]) * unit > FARTHEST * radius[block]] = np.nan
                yield stop / len(queries)
            start = stop
        smooth, _, trusted = fit_from_sums(sums, terms(at[None], 1))
        redo = np.flatnonzero(~trusted)
        for which, points_of, real in padded(first[redo], (last - first)[redo], CELLS):
            smooth[redo[which]] = self._fit(queries[redo[which]], radius[redo[which]], points_of, real)
            yield 1.0
        return smooth

    def _sums(self, queries: Array, radius: Array, points: slice, center: float, unit: float) -> Array:
        """Σ K (1, v, y, v², vy) for v = (x − center) / unit, (5, B), by weighing every point."""
        x, (w, wy) = self.x[points], (sums[points] for sums in self.robust)
        v = (x - center) / unit
        weights = kernel_weights(
            (x - queries[:, None]) / np.where(radius > 0, radius, np.nan)[:, None], "tricube"
        )
        return np.stack([w, w * v, wy, w * v * v, wy * v]) @ weights.T

    def _fit(self, queries: Array, radius: Array, points: Indices, real: Mask) -> Array:
        """From the definition, for queries whose sums can't be trusted."""
        steps = self.x[points] - queries[:, None]
        window = span_weights(steps, radius) * real
        robust = (window * self.robust[0][points]).any(axis=1, keepdims=True)
        w, wy = (np.where(robust, a[points], b[points]) for a, b in zip(self.robust, self.plain, strict=True))
        steps /= np.where(radius > 0, radius, 1.0)[:, None]
        return fit_at_queries(steps[None], wy / np.where(w > 0, w, 1.0), window * w, 1)[0]


def _summing_powers(v: Array, weighted: Array, at: Array, radius: Array) -> Job[Array]:
    """The same sums, (5, B), in O(n + B) instead of O(nB), for queries `at` that are close together.

    On each side of a query the tricube is a polynomial, 1 ∓ 3t³ + 3t⁶ ∓ t⁹ for t = (v − at) / radius. By the
    binomial theorem its sums are combinations of Σ vᵖ, and those are differences of running totals.
    """
    edges = np.searchsorted(v, [at - radius, at, at + radius])
    both, excess = np.empty((2, 12, 2, len(at)))  # over both sides; the right side less the left
    running, term = np.zeros((2, len(v) + 1)), weighted
    for p in range(12):
        np.cumsum(term, axis=1, out=running[:, 1:])
        low, middle, high = running.take(edges, axis=1).swapaxes(0, 1)
        both[p], excess[p], term = high - low, high + low - 2 * middle, term * v
        yield p / 12
    shifts = np.cumprod([np.ones_like(at), *[-at] * 9], axis=0)
    moments = both[:3].copy()  # Σ K vᵐ (1, y) for m = 0, 1, 2
    for power, factor, totals in ((3, -3, excess), (6, 3, both), (9, -1, excess)):
        binomials = np.array([comb(power, p) for p in range(power + 1)])[:, None]
        coefficients = binomials * shifts[power::-1] * (factor / radius**power)
        for m in range(3):
            moments[m] += np.einsum("pb,pyb->yb", coefficients, totals[m : m + power + 1])
    (total, y), (v1, vy), (v2, _) = moments
    # The terms of the polynomial cancel near the window's edge, so weight that lies only there is inexact.
    least = 1e-4 * weighted[0].sum()
    exact = (total > least) & (v2 * total - v1 * v1 > least * total)
    return np.where(exact, [total, v1, y, v2, vy], np.nan)
