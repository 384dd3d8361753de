"""The natural cubic spline basis of R's ns, by the recurrence of Cox and de Boor.

It spans the same curves as `textbook.natural_spline_basis`, which loses digits if knots are close.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from core.checks import Array, Indices

_ROUNDING = 1e-14  # Values that are this near, for their size, are tied: 0.1 + 0.2 and 0.3.
_BLOCK = 4096  # rows at a time, which stay in the processor's cache
_NO_ROWS = np.arange(0)


def quantile_knots(
    ordered: Array, tried: Sequence[int], left_out: Indices = _NO_ROWS
) -> Iterator[tuple[float, ...]]:
    """For each number of pieces: the smallest of the sorted values, the largest, and the even quantiles.

    Knots that tie count once. If there are fewer distinct values than knots, those values are the knots.
    The values at the increasing positions `left_out` don't count.
    """
    last, per = len(ordered) - len(left_out) - 1, np.array(tried).repeat(np.add(tried, 1))
    rank, rest = np.divmod([i * last for pieces in tried for i in range(pieces + 1)], per)
    ranks, kept_before = np.array([rank, rank + (rest > 0)]), left_out - np.arange(len(left_out))
    below, above = ordered[ranks + kept_before.searchsorted(ranks, side="right")]
    quantiles, seen, stop = (below + (above - below) * (rest / per)).tolist(), below.tolist(), 0
    for pieces in tried:
        start, stop = stop, stop + pieces + 1
        knots = _untied(quantiles[start:stop])
        if len(set(seen[start:stop])) < len(knots):
            kept = np.delete(ordered, left_out)
            distinct = kept[np.append(True, kept[1:] != kept[:-1])]
            knots = knots if len(distinct) >= len(knots) else _untied(distinct.tolist())
        yield knots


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
    """Fill `out`, (N, K − 1), with the basis at x. Costs O(NK)."""
    mixes, work = _last_columns(knots), np.empty((len(knots) - 1, 1, min(len(x), _BLOCK)))
    for first in range(0, len(x), _BLOCK):
        rows = slice(first, first + _BLOCK)
        rising = rising_splines(x[rows], knots[None], work[..., : len(x) - first])[:, 0]
        out[rows, :-3], out[rows, -3:] = (rising[1:-2] - rising[2:-1]).T, (mixes @ rising).T


@np.errstate()  # This puts the size of NumPy's buffer back afterwards.
def rising_splines(x: Array, knots: Array, out: Array) -> Array:
    """Fill `out`, (K − 1, B, n), with natural splines at x, (n,), for B sets of increasing knots ξ, (B, K).

    Each rises from 0 to 1 across a few pieces, as the sum of the B-splines from some j on. With degree d,

        I_j = w I′_j + (1 − w) I′_{j+1},    w = (x − ξ_j) / (ξ_{j+d} − ξ_j),    where I′ has degree d − 1.

    The first and the last are instead integrals of 1 − I′ and I′, which run on straight beyond the knots.
    """
    np.setbufsize(128)  # A larger buffer copies these short rows, which takes longer than the arithmetic.
    knots = knots.T[:, :, None]
    past, gaps = x - knots, knots[1:] - knots[:-1]
    linear = np.divide(past[:-1], gaps, out=out)
    if len(gaps) == 1:
        return linear
    quadratic = _rises(linear.clip(0.0, 1.0, out=linear), past[:-2], knots[2:] - knots[:-2])
    quadratic += linear[1:]
    first = past[0] * (2 - quadratic[0] - linear[1]) + gaps[0] * linear[1]
    first += past[0].clip(-np.inf, gaps[0] + gaps[1])
    last = past[-3] * quadratic[-1] + past[-2] * linear[-1] + past[-1].clip(0.0, np.inf)
    out[0], out[-1] = first / (2 * gaps[0] + gaps[1]), last / (gaps[-2] + 2 * gaps[-1])
    np.add(_rises(quadratic, past[:-3], knots[3:] - knots[:-3]), quadratic[1:], out=out[1:-1])
    return out


def _rises(lower: Array, past: Array, spans: Array) -> Array:
    """w (I′_j − I′_{j+1}), worked out in one array."""
    rises = lower[:-1] - lower[1:]
    rises *= past
    rises /= spans
    return rises


def _last_columns(knots: Array) -> Array:
    """How much of each rising spline is in the last three columns of ns. The others are single B-splines.

    Of the K + 2 cubic B-splines, the first is left out, as the intercept stands for it. The rest are mixed so
    that the second derivative is 0 at both ends.
    """
    K, bends = len(knots), np.zeros((len(knots) + 2, 2))
    left, right = ((ends[1] - ends[0]) / (ends[:3][-1] - ends[0]) for ends in (knots, knots[::-1]))
    bends[:3, 0], bends[-3:, 1] = (1, -1 - left, left), (right, -1 - right, 1)
    mixes = np.linalg.qr(bends[1:], mode="complete")[0][:, 2:][:, -3:]
    return np.diff(mixes[[*range(1, K - 1), K]], axis=0, prepend=0.0).T
