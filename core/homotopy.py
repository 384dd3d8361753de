"""The lasso's exact path: the weights are straight lines in λ between the knots where features come or go.

Write c = Zᵀ(z − Zw) for the correlations with the residual and μ = λ/2. The optimum has

    c_j = μ p_j sign(w_j)  where w_j ≠ 0,        |c_j| ≤ μ p_j  where w_j = 0

for a penalty λ Σ p_j |w_j|. While the active features and their signs stay the same these equations are
linear, so each active weight and each inactive correlation is u_j + μ q_j. Lowering μ, the next knot is where
a weight reaches 0 or a correlation reaches its bound.
"""

from dataclasses import dataclass

import numpy as np

from core.checks import Array
from core.jobs import Job
from core.products import WORK_PER_STEP, mixed


@dataclass(frozen=True)
class Segments:
    """The paths of K problems. On segment s, from λ = ends[s − 1] down to ends[s], w = base + λ slope."""

    ends: Array  # (K, S)
    base: Array  # (K, S, D)
    slope: Array  # (K, S, D)

    def at(self, lams: Array) -> Array:
        """The weights at each λ, (K, L, D)."""
        segment = (self.ends[:, None, :-1] > lams[:, None]).sum(axis=2)
        problem = np.arange(len(self.ends))[:, None]
        return self.base[problem, segment] + lams[:, None] * self.slope[problem, segment]


def following(Z: Array, z: Array, price: Array, lowest: float) -> Job[Segments]:
    """Follow K paths together, from w = 0 down to λ = lowest.

    Z is (K, M, D) with columns of length 1 or 0, z is (K, M) and price is (K, D). A knot is one sweep of
    ZᵀZ, which subtracts a rank-one matrix. Only the swept column is ever needed, so the rank-one terms are
    stored instead of applied, and knot s costs O(sD).
    """
    K, M, D = Z.shape
    G = (Z.mT @ Z).reshape(K * D, D) if 2 * M >= D else None
    each, starts, price = np.arange(K), np.arange(K) * D, np.ascontiguousarray(price)
    u, q = np.einsum("kmj,km->kj", Z, z), np.zeros((K, D))
    negligible = 1e-13 * np.abs(u).max(axis=1, keepdims=True)
    pivots = np.einsum("kmj,kmj->kj", Z, Z)  # What is left of each column beside the active ones, squared.
    sign = np.zeros((K, D))
    terms, divisors = np.empty((K, 32, D)), np.empty((K, 32))
    mu = np.full(K, np.inf)
    ends, bases, slopes = [], [], []
    most = 8 * min(M, D) + 50  # Rounding could make ties cycle. Whatever is then left undone is repaired.
    pause = max(WORK_PER_STEP // (4 * K * D * min(M, D) + 200_000), 1)

    for s in range(most):
        active = sign != 0
        side, size = np.sign(u), np.abs(u)
        # Only what would break its condition at μ = 0 can reach a knot on the way there.
        heading = np.where(active, side != sign, pivots > 1e-13) & (size > negligible)
        rate = np.where(active, 0.0, price) - side * q
        knots = size * heading / np.maximum(rate, size * 1e-300 + 1e-300)
        mu = np.minimum(np.maximum.reduce(knots, axis=1), mu)
        j = (knots >= ((1 - 1e-12) * mu)[:, None]).argmax(axis=1)  # Of tied features, the first.
        ends.append(mu)
        bases.append(u * active)
        slopes.append(q * active)
        going = mu > lowest / 2
        if not np.count_nonzero(going):
            break

        if s == terms.shape[1]:
            terms, divisors = (
                np.concatenate([terms, terms], axis=1),
                np.concatenate([divisors, divisors], axis=1),
            )
        at = starts + j  # Where feature j is once the problems are laid end to end.
        column = G.take(at, axis=0) if G is not None else (Z[each, None, :, j] @ Z)[:, 0]
        column -= mixed(terms[each, :s, j] / divisors[:, :s], terms[:, :s])
        pivot = np.where(going, pivots.take(at), np.inf)
        was, cost = sign.take(at), price.take(at)
        entering = was == 0
        now, way = side.take(at) * entering, np.where(entering, 1.0, -1.0)  # Sweep in, or back out.
        column.put(at, 0.0)
        u_j, q_j = u.take(at) / pivot, (q.take(at) - now * cost) / pivot
        u -= column * u_j[:, None]
        q -= column * q_j[:, None]
        pivots -= column * column / pivot[:, None]
        u.put(at, way * u_j)
        q.put(at, way * q_j + was * cost)
        pivots.put(at, -1 / pivot)
        sign.put(at, now)
        column.put(at, np.where(going, pivot - way, 0.0))
        terms[:, s], divisors[:, s] = column, pivot
        if s % pause == pause - 1:
            yield s / (s + min(M, D))
    return Segments(2 * np.array(ends).T, np.stack(bases, axis=1), np.stack(slopes, axis=1) / 2)
