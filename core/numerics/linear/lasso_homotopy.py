"""The lasso's exact path: the weights are straight lines in λ between the knots where features come or go.

Write c = Zᵀ(z − Zw) for the correlations with the residual and μ = λ/2. The optimum has

    c_j = μ p_j sign(w_j)  where w_j ≠ 0,        |c_j| ≤ μ p_j  where w_j = 0

for a penalty λ Σ p_j |w_j|. While the active features and their signs stay the same these equations are
linear, so each active weight and each inactive correlation is u_j + μ q_j. Lowering μ, the next knot is where
a weight reaches 0 or a correlation reaches its bound.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from core.checks import Array, Indices, Mask
from core.jobs import Job, listing
from core.linalg import WORK_PER_STEP, grams, mixed


@dataclass(frozen=True)
class Segments:
    """The paths of K problems. On segment s, from λ = ends[s − 1] down to ends[s], w = base + μ slope."""

    ends: Array  # (S, K)
    base: Array  # (S, K, D)
    slope: Array  # (S, K, D)

    def at(self, lams: Array) -> Array:
        """The weights at each λ, (K, L, D)."""
        segment = (self.ends[:-1, :, None] > lams).sum(axis=0)
        problem = np.arange(len(segment))[:, None]
        return self.base[segment, problem] + lams[:, None] / 2 * self.slope[segment, problem]


class Tableau:
    """For K problems, the line u_j + μ q_j of each feature: its weight if active, or else its correlation.

    A feature comes or goes by one sweep of ZᵀZ, which subtracts a rank-one matrix. Only the swept column is
    ever needed, so the rank-one terms are stored instead of applied, and sweep s costs O(sD).
    """

    def __init__(self, Z: Array, z: Array, p: Array) -> None:
        K, M, D = Z.shape
        self.Z, self.p = Z, np.ascontiguousarray(p)
        self.u, self.q, self.sign = mixed(z, Z), np.zeros((K, D)), np.zeros((K, D))
        self._bound = self.p.copy()  # Where each line ends, over μ: ±p for a correlation and 0 for a weight.
        # What is left of each column beside the active ones, squared.
        self._pivots = np.einsum("kmj,kmj->kj", Z, Z)
        self._negligible = 1e-13 * np.abs(self.u).max(axis=1, keepdims=True)
        # Of a very wide ZᵀZ few columns are needed, so each is worked out when its turn comes.
        self._G = grams(Z).reshape(K * D, D) if 2 * M >= D else None
        self._each = np.arange(K)
        # With the problems laid end to end, feature j of each is at _starts + j.
        self._starts = self._each * D
        room = 2 * min(M, D) + 2
        self._terms, self._divisors, self._sweeps = np.empty((K, room, D)), np.empty((K, room)), 0

    def next_knot(self, mu: Array) -> tuple[Array, Indices]:
        """The next μ below these, (K,), where a weight reaches 0 or a correlation its bound, and whose."""
        size = np.abs(self.u)
        # Only what would break its condition at μ = 0 can reach a knot on the way there.
        heading = ((self._pivots > 1e-13) | (self.u * self.sign < 0)) & (size > self._negligible)
        rate = self._bound - np.copysign(1.0, self.u) * self.q
        knots = size * heading / np.maximum(rate, (size + 1) * 1e-300)
        mu = np.minimum(np.maximum.reduce(knots, axis=1), mu)
        return mu, (knots >= ((1 - 1e-12) * mu)[:, None]).argmax(axis=1)  # Of tied features, the first.

    def pivot(self, j: Indices, going: Mask) -> None:
        """In each problem that is still `going`, let feature j in if it is out, and out if it is in."""
        at = self._starts + j
        column, pivot = self._column(j, at), np.where(going, self._pivots.take(at), np.inf)
        u_j, was, p = self.u.take(at), self.sign.take(at), self.p.take(at)
        entering = was == 0
        sign, way = np.sign(u_j) * entering, np.where(entering, 1.0, -1.0)
        u_j, q_j = u_j / pivot, (self.q.take(at) - sign * p) / pivot

        # The other features make room for it, and it changes from a correlation to a weight, or back.
        column.put(at, 0.0)
        self.u -= column * u_j[:, None]
        self.q -= column * q_j[:, None]
        self._pivots -= column * column / pivot[:, None]
        self.u.put(at, way * u_j)
        self.q.put(at, way * q_j + was * p)
        self._pivots.put(at, -1 / pivot)
        self.sign.put(at, sign)
        self._bound.put(at, p * ~entering)
        column.put(at, np.where(going, pivot - way, 0.0))
        self._store(column, pivot)

    def _column(self, j: Indices, at: Indices) -> Array:
        """Column j of each ZᵀZ after the sweeps so far, (K, D)."""
        terms, divisors = self._terms[:, : self._sweeps], self._divisors[:, : self._sweeps]
        column = mixed(self.Z[self._each, :, j], self.Z) if self._G is None else self._G.take(at, axis=0)
        return column - mixed(terms[self._each, :, j] / divisors, terms)

    def _store(self, term: Array, divisor: Array) -> None:
        if self._sweeps == self._terms.shape[1]:
            self._terms, self._divisors = np.tile(self._terms, (1, 2, 1)), np.tile(self._divisors, 2)
        self._terms[:, self._sweeps], self._divisors[:, self._sweeps] = term, divisor
        self._sweeps += 1


def segments(Z: Array, z: Array, p: Array, lowest: float) -> Iterator[tuple[Array, Array, Array]]:
    """The end, base and slope of each segment of K paths, from w = 0 down to λ = lowest.

    Z is (K, M, D) with columns of length 1 or 0, z is (K, M) and the penalty weights p are (K, D).
    """
    K, M, D = Z.shape
    tableau, mu = Tableau(Z, z, p), np.full(K, np.inf)
    # Rounding could make ties cycle, so the knots are limited. Whatever is then left undone is repaired.
    for _ in range(8 * min(M, D) + 50):
        mu, j = tableau.next_knot(mu)
        active = np.abs(tableau.sign)
        yield 2 * mu, tableau.u * active, tableau.q * active
        going = mu > lowest / 2
        if not np.count_nonzero(going):
            return
        tableau.pivot(j, going)


def lasso_homotopy(Z: Array, z: Array, p: Array, lowest: float) -> Job[Segments]:
    """All the `segments`, as a job."""
    K, M, D = Z.shape
    pause = max(WORK_PER_STEP // (4 * K * D * min(M, D) + 200_000), 1)
    found = yield from listing(segments(Z, z, p, lowest), min(M, D), pause)
    return Segments(*(np.array(each) for each in zip(*found, strict=True)))
