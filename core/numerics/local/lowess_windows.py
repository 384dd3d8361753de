"""Local lines over one sorted input, in windows that hold a fixed number of rows."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import comb

import numpy as np

from core.checks import Array, Indices, Mask
from core.jobs import Job, afterwards, for_each, mapping
from core.linalg import HAS_BLAS, chunks
from core.numerics.local.weighted_fit import fit_at_queries, terms
from core.numerics.local.weighted_sums import FARTHEST, fit_from_sums, times_powers
from core.numerics.neighbors.candidates import by_length, padded, radius_on_a_line
from core.numerics.neighbors.duplicate_rows import Distinct, distinct
from core.textbook.kernels import EDGE, kernel_weights

# Pairs of a query and a point held at once. Outside the browser, larger arrays are slow to allocate.
CELLS = 10_000 if HAS_BLAS else 32_768
WORTH_POWERS = 16_000  # Weighing this many pairs takes as long as setting up the running totals.
TRICUBE = {0: 1, 3: -3, 6: 3, 9: -1}  # (1 − t³)³, as the coefficient of each power of t
BINOMIALS = {n: np.array([[comb(n, p)] for p in range(n + 1)], dtype=float) for n in TRICUBE}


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
        first, last = self.x.searchsorted(queries - reach), self.x.searchsorted(queries + reach, "right")
        sums, at, widths = np.empty((5, len(queries))), np.empty(len(queries)), last - first
        accurate = np.empty(len(queries), dtype=bool)

        def summing(piece: tuple[slice, bool]) -> Job[None]:
            block, by_powers = piece
            points = slice(first[block].min(), last[block].max())
            center, unit = queries[(block.start + block.stop) // 2], radius[block].max() or 1.0
            at[block] = (queries[block] - center) / unit
            if by_powers:
                v, weighted = (self.x[points] - center) / unit, np.stack([s[points] for s in self.robust])
                sums[:, block], accurate[block] = yield from _summing_powers(
                    v, weighted, at[block], radius[block] / unit
                )
            else:
                sums[:, block] = self._sums(queries[block], radius[block], points, center, unit)
                accurate[block] = np.abs(at[block]) * unit <= FARTHEST * radius[block]

        def refit(some: Indices) -> None:
            smooth[some] = self._fit(queries[some], radius[some], *padded(first[some], widths[some]))

        yield from for_each(list(_blocks(queries, radius, widths)), summing)
        smooth, _, trusted = fit_from_sums(sums, terms(at[None], 1))
        yield from afterwards(mapping(by_length(widths * ~(trusted & accurate), CELLS), refit))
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


class Windows:
    """The training inputs x, (N,), in order, and the window of the nearest `span` × N around any query."""

    def __init__(self, x: Array, span: float) -> None:
        self.data = distinct(x[:, None], x[:, None])
        self.ordered = x[self.data.rows]
        self.size = min(max(int(span * len(x) + 1e-10), 2), len(x))

    def radius(self, queries: Array) -> Array:
        """The half-width h of each query's window, (Q,)."""
        return radius_on_a_line(self.ordered, queries, self.size)

    def weighted(self, y: Array, robustness: Array) -> Spans:
        """What the local lines are fitted to, given each row's target and robustness weight, (N,)."""
        sums = self.data.sums
        plain = self.data.counts.astype(np.float64), sums(y)
        return Spans(self.data.points[:, 0], (sums(robustness), sums(robustness * y)), plain)

    def smoothing(self, lines: Spans, asked: Distinct | None = None) -> Job[Array]:
        """The local line's value at each of the rows `asked`, or else at each training row."""
        asked = asked or self.data
        queries = asked.points[:, 0]
        return (yield from lines.smoothing(queries, self.radius(queries)))[asked.point_of_row()]


def _blocks(queries: Array, radius: Array, widths: Indices) -> Iterator[tuple[slice, bool]]:
    """Runs of sorted queries that can share a centre, and whether each is worth running totals."""
    start = 0
    while start < len(queries):
        width = int(widths[start])
        stop = int(np.searchsorted(queries, queries[start] + radius[start] / 4, "right"))
        by_powers = stop - start > 24 and (stop - start) * width > WORTH_POWERS
        if not by_powers:
            stop = min(start + min(128, 4 + CELLS // width), len(queries))
        yield slice(start, stop), by_powers
        start = stop


def _summing_powers(v: Array, weighted: Array, at: Array, radius: Array) -> Job[tuple[Array, Mask]]:
    """The same sums, (5, B), in O(n + B) for queries `at` that are close together, and which are accurate.

    On each side of a query the tricube is a polynomial, 1 ∓ 3t³ + 3t⁶ ∓ t⁹ for t = (v − at) / radius. By the
    binomial theorem its sums are combinations of Σ vᵖ, and those are differences of running totals.
    """
    edges = np.searchsorted(v, [at - radius, at, at + radius])
    both, excess = np.empty((2, 12, 2, len(at)))  # over both sides; the right side less the left
    powers = times_powers(1.0, v, 12)

    def total_up(some: slice) -> None:
        running = np.zeros((len(powers[some]), 2, len(v) + 1))
        np.cumsum(powers[some, None] * weighted, axis=2, out=running[:, :, 1:])
        low, middle, high = running.take(edges, axis=2).transpose(2, 0, 1, 3)
        both[some], excess[some] = high - low, high + low - 2 * middle

    yield from mapping(chunks(0, 12, 1 + 100_000 // len(v)), total_up)
    # (v − at)ⁿ = Σ_p (n choose p) (−at)ⁿ⁻ᵖ vᵖ. The odd powers n change sign at the query.
    shifts, inverse_cubes = times_powers(1.0, -at, 10), times_powers(1.0, 1 / radius / radius / radius, 4)
    even, odd = np.zeros((2, 10, len(at)))
    for n, factor in TRICUBE.items():
        coefficients = odd if n % 2 else even
        coefficients[: n + 1] += BINOMIALS[n] * shifts[n::-1] * (factor * inverse_cubes[n // 3])
    moments = [  # Σ K vᵐ (1, y)
        np.einsum("pb,pyb->yb", even, both[m : m + 10]) + np.einsum("pb,pyb->yb", odd, excess[m : m + 10])
        for m in range(3)
    ]
    (total, y), (v1, vy), (v2, _) = moments
    # The terms of the polynomial cancel near the window's edge, so weight that lies only there is inexact.
    least = 1e-4 * weighted[0].sum()
    exact = (total > least) & (v2 * total - v1 * v1 > least * total)
    return np.array([total, v1, y, v2, vy]), exact
