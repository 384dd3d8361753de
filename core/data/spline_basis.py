"""The natural cubic spline basis of R's ns, kept as one cubic for each piece so that it is quick to evaluate.

It spans the same curves as `textbook.natural_spline_basis`, which loses digits if knots are close.
"""

import numpy as np

from core.checks import Array

_ROUNDING = 1e-14  # Values that are this near, for their size, are tied: 0.1 + 0.2 and 0.3.
_BLOCK = 4096  # rows at a time, which stay in the processor's cache


def quantile_knots(ordered: Array, pieces: int) -> tuple[float, ...]:
    """The smallest of the sorted values, the largest, and the even quantiles between.

    Knots that tie count once. If there are fewer distinct values than knots, those values are the knots.
    """
    last, quantiles, seen = len(ordered) - 1, [], set()
    for i in range(pieces + 1):
        place, rest = divmod(i * last, pieces)
        below, above = ordered.item(place), ordered.item(min(place + 1, last))
        quantiles.append(below + (above - below) * (rest / pieces))
        seen.add(below)
    knots = _untied(quantiles)
    if len(seen) >= len(knots):
        return knots
    distinct = ordered[np.append(True, ordered[1:] != ordered[:-1])]
    return knots if len(distinct) >= len(knots) else _untied(distinct.tolist())


def are_tied(low: float, high: float, origin: float = 0.0) -> bool:
    """Whether two values differ only by rounding, as they stand or when measured from `origin`."""
    return high - low <= _ROUNDING * max(abs(low), abs(high), abs(origin))


def _untied(values: list[float]) -> tuple[float, ...]:
    kept = values[:1]
    for value in values[1:]:
        if not are_tied(kept[-1], value, kept[0]):
            kept.append(value)
    return tuple(kept)


def write_basis(x: Array, knots: Array, out: Array) -> None:
    """Fill `out`, (N, K − 1), with the basis at x. Costs O(NK + K³)."""
    bases = SplineBases(knots[None])
    for first in range(0, len(x), _BLOCK):
        rows = slice(first, first + _BLOCK)
        out[rows] = bases.at(x[rows])[:, 0].T


class SplineBases:
    """The bases for B sets of 2 to 255 increasing knots, (B, K), such as those of B folds."""

    def __init__(self, knots: Array) -> None:
        first, gaps = knots[:, :1], knots[:, 1:] - knots[:, :-1]
        self.knots = knots
        self._cubics = _cubics((knots - first) / (knots[:, -1:] - first)).reshape(4, gaps.shape[1], -1)
        self._starts = np.concatenate([first, knots], axis=1)
        self._widths = np.concatenate([gaps[:, :1], gaps, gaps[:, -1:]], axis=1)
        self._first_piece = np.arange(0, self._starts.size, self._starts.shape[1])[:, None]

    def at(self, x: Array) -> Array:
        """Each column of each basis at x, (n,): (K − 1, B, n)."""
        # With so few knots, counting those that x has passed is quicker than searching among them.
        passed = (self.knots[:, :, None] <= x).view(np.uint8).sum(axis=1, dtype=np.uint8)
        piece = passed + self._first_piece
        t = (x - self._starts.take(piece, mode="clip")) / self._widths.take(piece, mode="clip")
        values = self._cubics[3].take(piece, axis=1, mode="clip")
        for power in (2, 1, 0):
            values *= t
            values += self._cubics[power].take(piece, axis=1, mode="clip")
        return values


def _cubics(knots: Array) -> Array:
    """c, (4, K − 1, B, K + 1): column j of basis b is Σ_p c[p, j, b, i] tᵖ as t crosses piece i from 0 to 1.

    The first and the last piece are the straight lines beyond the knots.
    """
    values, bends = _at_knots(knots).transpose(0, 2, 1, 3)
    squares = (knots[:, 1:] - knots[:, :-1]) ** 2
    left, right = bends[..., :-1] * squares, bends[..., 1:] * squares
    c = np.zeros((4, *values.shape[:2], knots.shape[1] + 1))
    c[0, ..., 1:] = values
    c[1, ..., 1:-1] = values[..., 1:] - values[..., :-1] - (2 * left + right) / 6
    c[2, ..., 1:-1] = left / 2
    c[3, ..., 1:-1] = (right - left) / 6
    c[1, ..., 0] = c[1, ..., 1]
    c[1, ..., -1] = c[1, ..., -2] + 2 * c[2, ..., -2] + 3 * c[3, ..., -2]
    return c


def _at_knots(knots: Array) -> Array:
    """Each column's value and second derivative at each knot, (2, B, K − 1, K).

    Of the K + 2 cubic B-splines, three are not zero at a knot. The first B-spline is left out, as the
    intercept stands for it, and the rest are mixed so that the second derivative is 0 at both ends.
    """
    B, K = knots.shape
    u, at = knots[:, [0, 0, *range(K), -1, -1]], np.arange(K)
    before, after = u[:, 1:-3], u[:, 3:-1]
    falling = 1 / ((after - u[:, :-4]) * (after - before))
    rising = 1 / ((u[:, 4:] - before) * (after - before))
    values, bends = both = np.zeros((2, B, K + 2, K))
    values[:, at, at], values[:, at + 2, at] = falling * (after - knots) ** 2, rising * (knots - before) ** 2
    values[:, at + 1, at] = 1 - values.sum(axis=1)
    bends[:, at, at], bends[:, at + 2, at] = 6 * falling, 6 * rising
    bends[:, at + 1, at] = -6 * (falling + rising)
    mixes = np.linalg.qr(bends[:, 1:, :: K - 1], mode="complete")[0][:, :, 2:].mT
    bends[:, :, :: K - 1] = 0.0
    return mixes @ both[:, :, 1:]
