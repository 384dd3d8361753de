"""Gaussian fits over one input in O(N + Q) instead of O(NQ): the fast Gauss transform.

Cut the line into boxes of width τ. Let a query be a from the middle of its box, and a point b from the middle
of a box D further on, in units of τ. With G(u) = exp(−u²/2), Taylor's series of their weight is

    G(D + b − a) = Σ_p Σ_r  (−a)ᵖ / p!  ×  G⁽ᵖ⁺ʳ⁾(D)  ×  bʳ / r!

So each box's sums of bʳ are found once, and give every box nearby a polynomial in a for all of its queries.
"""

from functools import cache

import numpy as np

from core.checks import Array, Indices, Mask
from core.jobs import Job, for_each, lastly, mapping, mostly, part
from core.numerics.local.faint_weights import FAINT
from core.numerics.local.kernel_sums import KernelSmoother, QueryBlock
from core.numerics.local.weighted_fit import terms
from core.numerics.local.weighted_sums import fit_from_sums, product_factors, products, times_powers

POWERS = 24  # with |a| and |b| up to 1/2, the rest of the series is below 1e-19
REACH = int(FAINT) + 1  # boxes on each side
MOST_BOXES = 4000  # on each side of the middle query. Further out, a and b have lost too many digits.
PAIRS_PER_BOX = 2000  # So many weights are as quick to work out directly as one box's polynomial.
CHUNK = 2048  # points or queries at a time


def fitting_exactly(smoother: KernelSmoother, asked: QueryBlock, bandwidths: Array) -> Job[Array]:
    """ŷ and the leverage at Q distinct queries, (2, V, Q): by the series where it applies, else in blocks."""
    if not suits_series(smoother, asked):
        return (yield from smoother.covering(asked, bandwidths))

    def fit(bandwidth: float) -> Job[Array]:
        fits, done = yield from part(expanding(smoother, asked, bandwidth), 0, 2)
        if len(left := np.flatnonzero(~done)):
            directly = yield from part(smoother.covering(asked[left], np.array([bandwidth])), 1, 2)
            fits[:, left] = directly[:, 0]
        return fits

    return np.stack((yield from for_each(bandwidths.tolist(), fit)), axis=1)


def suits_series(smoother: KernelSmoother, asked: QueryBlock) -> bool:
    """Whether the kernel is a Gaussian along one line, and there are many pairs to weigh."""
    factor = smoother.metric.factor
    one_line = len(factor) == 1 and factor[0] > 0 and (asked.factors == factor).all()
    many = len(asked.queries) * len(smoother.counts) >= 100_000
    return bool(smoother.kernel == "gaussian" and one_line and many)


def expanding(smoother: KernelSmoother, asked: QueryBlock, bandwidth: float) -> Job[tuple[Array, Mask]]:
    """ŷ and the leverage, (2, Q), at those of the sorted queries that this suits, and which they are."""
    origin, per_tau = asked.center[0], smoother.metric.factor[0] / bandwidth
    points, queries = (smoother.columns[0] - origin) * per_tau, (asked.queries[:, 0] - origin) * per_tau
    fits, done = np.full((2, len(queries)), np.nan), np.zeros(len(queries), dtype=bool)
    first, last = queries.searchsorted([-MOST_BOXES, MOST_BOXES]).tolist()
    boxes = np.rint(queries[first:last])
    pairs = points.searchsorted(boxes + REACH) - points.searchsorted(boxes - REACH)
    if pairs.sum(dtype=float) < PAIRS_PER_BOX * len(_runs(boxes)):
        return fits, done
    lowest = boxes[0] - REACH
    moments = yield from mostly(_summing_powers(smoother, points, lowest, boxes[-1] + REACH))

    def fit(start: int) -> None:
        some = slice(start, min(start + CHUNK, last))
        box = np.rint(queries[some])
        a, starts = queries[some] - box, _runs(box)
        nearby = moments[:, (box[starts, None] - lowest).astype(np.intp) + np.arange(-REACH, REACH + 1)]
        polynomials = _polynomials(nearby, smoother.degree).repeat(np.diff(starts, append=len(a)), axis=1)
        sums, at = (
            np.einsum("mnp,pn->mn", polynomials, times_powers(1.0, a, POWERS)),
            terms(a[None], smoother.degree),
        )
        if asked.own is not None:  # Query i is point i, and one of that point's rows doesn't count.
            sums -= products(at, smoother.means[some], np.ones(len(a)))
        fits[0, some], fits[1, some], trusted = fit_from_sums(sums, at)
        # With little weight around a query, the points beyond reach might matter, and so might rounding.
        done[some] = trusted & (fits[1, some] < 2)

    yield from lastly(mapping(range(first, last, CHUNK), fit))
    return fits, done


def _summing_powers(smoother: KernelSmoother, points: Array, lowest: float, highest: float) -> Job[Array]:
    """Σ bʳ and Σ bʳy over the rows in each box from `lowest` to `highest`: (2, boxes, POWERS)."""
    moments = np.zeros((2, int(highest - lowest) + 1, POWERS))
    first, last = points.searchsorted([lowest - 0.4, highest + 0.4]).tolist()

    def add(start: int) -> None:
        some = slice(start, min(start + 2 * CHUNK, last))
        box = np.rint(points[some])
        powers, starts = times_powers(smoother.counts[some], points[some] - box, POWERS), _runs(box)
        sums = [np.add.reduceat(each, starts, axis=1).T for each in (powers, powers * smoother.means[some])]
        moments[:, (box[starts] - lowest).astype(np.intp)] += sums

    yield from mapping(range(first, last, 2 * CHUNK), add)
    return moments


def _polynomials(nearby: Array, degree: int) -> Array:
    """Each sum of a fit as coefficients of aᵖ, (m, B, POWERS), from the moments of B boxes' neighbours."""
    first, second = product_factors(degree + 1)
    with_y = second > degree
    return nearby.reshape(2, nearby.shape[1], -1)[with_y.astype(int)] @ _series()[first + second * ~with_y]


@cache
def _series() -> Array:
    """The coefficient of bʳaᵖ in (D + b)ʲ G(D + b − a), for j up to 4: (j, each D and r, p)."""
    D, n = np.arange(-REACH, REACH + 1.0), np.arange(POWERS)
    derivatives = [np.exp(-D * D / 2), -D * np.exp(-D * D / 2)]
    for order in range(1, 2 * POWERS):
        derivatives.append(-D * derivatives[-1] - order * derivatives[-2])
    factorials = np.cumprod(np.maximum(n, 1.0))
    tables = [np.transpose(derivatives)[:, n[:, None] + n] * (-1.0) ** n / np.outer(factorials, factorials)]
    for _ in range(4):
        tables.append(D[:, None, None] * tables[-1] + np.eye(POWERS, k=-1) @ tables[-1])
    return np.reshape(tables, (5, -1, POWERS))


def _runs(values: Array) -> Indices:
    """Where each run of equal values starts."""
    return np.flatnonzero(np.append(True, values[1:] != values[:-1]))
