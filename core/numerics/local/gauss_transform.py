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
from core.linalg import chunks, times_transposed
from core.numerics.local.faint_weights import FAINT
from core.numerics.local.kernel_sums import KernelSmoother, QueryBlock, in_blocks
from core.numerics.local.weighted_fit import terms
from core.numerics.local.weighted_sums import fit_from_sums, product_factors, products, times_powers

POWERS = 24  # with |a| and |b| up to 1/2, the rest of the series is below 1e-19
REACH = int(FAINT) + 1  # boxes on each side
MOST_BOXES = 4000  # on each side of the middle query. Further out, a and b have lost too many digits.
PAIRS_PER_BOX = 250  # Fewer weights are quicker to work out directly than one box's polynomial.
CHUNK = 2048  # queries at a time, or twice as many points


def fitting_exactly(smoother: KernelSmoother, asked: QueryBlock, bandwidths: Array) -> Job[Array]:
    """ŷ and the leverage at Q distinct queries, (2, V, Q): by the series where it applies, else in blocks."""

    def directly(asked: QueryBlock, bandwidths: Array) -> Job[Array]:
        return in_blocks(asked, smoother.metric, lambda block: smoother.fitting(block, bandwidths))

    def fit(bandwidth: Array) -> Job[Array]:
        fits, done = yield from part(expanding(smoother, asked, bandwidth.item()), 0, 2)
        if len(left := np.flatnonzero(~done)):
            fits[:, left] = (yield from part(directly(asked[left], bandwidth), 1, 2))[:, 0]
        return fits

    if not suits_series(smoother, asked):
        return (yield from directly(asked, bandwidths))
    return np.stack((yield from for_each(list(bandwidths[:, None]), fit)), axis=1)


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
    if len(boxes) == 0 or pairs.sum(dtype=float) < PAIRS_PER_BOX * len(_runs(boxes)):
        return fits, done
    boxes = np.arange(boxes[0] - REACH, boxes[-1] + REACH + 1)
    occupied = points.searchsorted(boxes + 0.5, "right") > points.searchsorted(boxes - 0.5)
    slots = occupied.cumsum() * occupied  # All the empty boxes share slot 0.
    moments = np.zeros((2, slots.max() + 1, POWERS))  # Σ bʳ and Σ bʳy, by box

    def add(some: slice) -> None:
        b, starts, box = _boxed(points[some], boxes[0])
        powers = times_powers(smoother.counts[some], b, POWERS)
        sums = [np.add.reduceat(each, starts, axis=1).T for each in (powers, powers * smoother.means[some])]
        moments[:, slots[box]] += sums

    def fit(some: slice) -> None:
        a, starts, box = _boxed(queries[some], boxes[0])
        nearby = slots[box[:, None] + np.arange(-REACH, REACH + 1)]
        polynomials = _polynomials(moments.take(nearby, axis=1), smoother.degree)
        polynomials = polynomials.repeat(np.diff(starts, append=len(a)), axis=1)
        sums = np.einsum("mnp,pn->mn", polynomials, times_powers(1.0, a, POWERS))
        at = terms(a[None], smoother.degree)
        if asked.own is not None:  # Query i is point i, one of whose rows doesn't count.
            sums -= products(at, smoother.means[some], np.ones(len(a)))
        predicted, leverage, trusted = fit_from_sums(sums, at)
        # With little weight around a query, the points beyond reach might matter, and so might rounding.
        fits[0, some], fits[1, some], done[some] = predicted, leverage, trusted & (leverage < 2)

    low, high = points.searchsorted([boxes[0] - 0.4, boxes[-1] + 0.4]).tolist()
    yield from mostly(mapping(chunks(low, high, 2 * CHUNK), add))
    yield from lastly(mapping(chunks(first, last, CHUNK), fit))
    return fits, done


def _boxed(x: Array, lowest: float) -> tuple[Array, Indices, Indices]:
    """The step of each sorted value from its box's middle; where each box's values start; and which box."""
    middles = np.rint(x)
    starts = _runs(middles)
    return x - middles, starts, (middles[starts] - lowest).astype(np.intp)


def _polynomials(nearby: Array, degree: int) -> Array:
    """Each sum of a fit as coefficients of aᵖ, (m, B, POWERS), from the moments of B boxes' neighbours."""
    nearby, series = nearby.reshape(2, nearby.shape[1], -1), _series()
    sums = [(1, i) if j > degree else (0, i + j) for i, j in product_factors(degree + 1).T.tolist()]
    return np.array([times_transposed(nearby[with_y], series[power]) for with_y, power in sums])


@cache
def _series() -> Array:
    """The coefficient of bʳaᵖ in (D + b)ʲ G(D + b − a), for j up to 4: (j, p, each D and r)."""
    D, n = np.arange(-REACH, REACH + 1.0), np.arange(POWERS)
    derivatives = [np.exp(-D * D / 2), -D * np.exp(-D * D / 2)]
    for order in range(1, 2 * POWERS):
        derivatives.append(-D * derivatives[-1] - order * derivatives[-2])
    factorials = np.cumprod(np.maximum(n, 1.0))
    tables = [np.transpose(derivatives)[:, n[:, None] + n] * (-1.0) ** n / np.outer(factorials, factorials)]
    for _ in range(4):
        tables.append(D[:, None, None] * tables[-1] + np.eye(POWERS, k=-1) @ tables[-1])
    return np.reshape(tables, (5, -1, POWERS)).mT.copy()


def _runs(values: Array) -> Indices:
    """Where each run of equal values starts."""
    return np.concatenate([[True], values[1:] != values[:-1]]).nonzero()[0]
