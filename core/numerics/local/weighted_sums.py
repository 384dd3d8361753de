"""Many local fits at once, from weighted sums.

A weighted fit needs only HᵀKH and HᵀKy. If neighbouring queries write their polynomials about one shared
centre, those sums are a single matrix product: kernel weights (queries × points) times the products
h_a h_b and h_a y (points × products). Sums hold half as many digits as the data, so each fit says whether
it can be trusted; the rest are redone by core.numerics.local.weighted_fit.
"""

from functools import cache
from itertools import accumulate, pairwise

import numpy as np

from core.checks import Array, Indices, Mask

MOST_TERMS = 32  # beyond this, the D²/2 products cost more than they save
FARTHEST = 300  # widths of its window between a query and the shared centre; beyond, the digits are gone
TRUSTED = 1e-5  # the fraction of a term's sum of squares that must be its own


@cache
def product_factors(count: int) -> Indices:
    """Which two of (h_1, ..., h_D, y) make each product, (2, m). The fit has no use for y²."""
    return np.array(np.triu_indices(count + 1))[:, :-1]


def products(h: Array, y: Array, counts: Array | Indices) -> Array:
    """The products of n points with terms h, (D, n), each counted `counts` times: (m, n)."""
    a, b = product_factors(len(h))
    return (h * counts)[a] * np.concatenate([h, y[None]])[b]


def times_powers(first: Array | float, u: Array, count: int) -> Array:
    """first × uᵖ for p = 0, 1, …, (count, n). Each step doubles the number of powers known."""
    powers, known = np.empty((count, len(u))), 1
    powers[0] = first
    while known < count:
        more = min(known, count - known)
        np.multiply(powers[:more], u, out=powers[known : known + more])
        u, known = u * u, known + more
    return powers


def fit_from_sums(sums: Array, at: Array) -> tuple[Array, Array, Mask]:
    """Solve HᵀKH w = HᵀKy for each of B sets of sums, (m, B), and evaluate it at the terms `at`, (D, B).

    Returns ŷ = h(q)ᵀw, the leverage h(q)ᵀ(HᵀKH)⁻¹h(q), and whether each can be trusted. Gaussian elimination
    builds both up a term at a time. A term that repeats earlier ones, at the query too, is passed over.
    Costs O(D³) a fit.
    """
    count = len(at)
    bounds = accumulate(range(count + 1, 1, -1), initial=0)  # row j starts at the diagonal
    rows = [sums[start:stop].copy() for start, stop in pairwise(bounds)]
    sizes, left = [row[0].copy() for row in rows], at.copy()
    predicted, leverage = np.zeros((2, sums.shape[1]))
    trusted = sizes[0] > 1e-200
    with np.errstate(all="ignore"):
        for j, row in enumerate(rows):
            pivot = row[0]
            own = pivot > TRUSTED * sizes[j] + 1e-280
            if not own.all():
                typical = np.sqrt(sizes[j] / sizes[0])
                trusted &= own | (np.abs(pivot) <= 1e-13 * sizes[j]) & (np.abs(left[j]) <= 1e-11 * typical)
                pivot = np.where(own, pivot, np.inf)
            ratios = row[1:] / pivot
            predicted += left[j] * ratios[-1]
            leverage += left[j] ** 2 / pivot
            left[j + 1 :] -= ratios[:-1] * left[j]
            for i in range(1, count - j):
                rows[j + i] -= ratios[i - 1] * row[i:]
        # A leverage far above that of the mean says that the query is far outside the points with weight.
        return predicted, leverage, trusted & (leverage * sizes[0] < 1e6)
