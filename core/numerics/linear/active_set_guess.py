"""Guessing the signs of the weights that minimise ‖z − Zw‖² + Σ c_j w_j² + 2 Σ b_j |w_j|.

Given the signs, the weights that aren't 0 solve (ZᵀZ + diag(c)) w = Zᵀz − b × sign. The guess was right if
they have those signs, and every other feature's correlation z_jᵀ(z − Zw) is within ±b_j.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from core.checks import Array, Indices
from core.linalg import each_times, grams, mixed
from core.numerics.linear.lasso_active_set import meets_conditions

ROUNDS = 100
KEEN = 0.1  # With more features than rows, one must break its condition by this share of the worst to enter.
HASTY = 8  # For so many rounds, features may enter while others leave.


class ActiveSets:
    """K problems, Z (K, M, D) and z (K, M), each to be solved for L penalties and a few guesses at each."""

    def __init__(self, Z: Array, z: Array, L: int) -> None:
        _, M, D = Z.shape
        self.Z, self.z, self.target = Z, z, mixed(z, Z)
        # Every guess needs a part of ZᵀZ, so the whole is worth having unless it is far larger than Z.
        self.G = grams(Z).reshape(-1, D) if M * min(L, 4) >= D else None

    @cached_property
    def columns(self) -> Array:
        return np.ascontiguousarray(self.Z.mT).reshape(-1, self.Z.shape[1])

    def solve(self, k: Indices, sign: Array, b: Array, c: Array, near: Array) -> tuple[Array, Array]:
        """In the problems k, (B,), the weights for these signs, (B, D), and their correlations."""
        # Each problem's active features come first. Others, with the weight 0, pad them to one number.
        j = np.argsort(sign == 0, axis=1, kind="stable")[:, : np.count_nonzero(sign, axis=1).max()]
        (B, n), (_, M, D) = j.shape, self.Z.shape
        at, feature = j + D * np.arange(B)[:, None], j + D * k[:, None]
        active, pull, w = sign.take(at) != 0, (b * sign).take(at), np.zeros((B, D))
        c = np.where(active, c.take(at), 1.0)
        if self.G is not None and n <= 1.5 * M:
            rows = self.G.take(feature, axis=0)
            G = rows[np.arange(B)[:, None], :, j]
            G[~active] = 0.0
            w.put(at, found := _solve_ridged(G, c, self.target.take(feature) * active - pull) * active)
            return w, self.target[k] - mixed(found, rows)
        A, start = self.columns[feature] * active[:, :, None], near.take(at) * active
        slope = each_times(A, self.z[k] - mixed(start, A)) - c * start - pull
        w.put(at, found := (start + _newton_step(A, c, slope)) * active)
        residuals = self.z[k] - mixed(found, A)
        return w, np.array([residual @ self.Z[each] for each, residual in zip(k, residuals, strict=True)])


def guess_active_set(
    sets: ActiveSets, k: Indices, b: Array, c: Array, w: Array, correlation: Array
) -> Iterator[tuple[Indices, Array, Array]]:
    """From rough weights and correlations, (B, D), in the problems k: those that each round gets right.

    A round drops the weights that changed sign, lets in features that break their condition, and solves
    for all the weights at once. That usually settles in a few rounds, but need not.
    """
    going: Indices = np.arange(len(k))
    sign = np.sign(correlation) * (w != 0)
    keen = KEEN if sets.Z.shape[2] > sets.Z.shape[1] else 0.0
    for done in range(ROUNDS):
        if not len(going):
            return
        staying = sign * (w * sign > 0)
        excess = (np.abs(correlation) - b) * (sign == 0)
        entering = excess > keen * excess.max(axis=1, keepdims=True, initial=0)
        if done < HASTY:  # A weight that is far on the wrong side of 0 needn't leave to change its sign.
            staying = np.where(c * np.abs(w) > 2 * b, np.sign(w), staying)
        else:  # Too many changes at once go round in circles.
            entering &= (staying == sign).all(axis=1, keepdims=True)
        sign = np.where(entering, np.sign(correlation), staying)
        w, correlation = sets.solve(k, sign, b, c, w)
        solved = meets_conditions((correlation - c * w)[:, None], b[:, None], w[:, None], sets.z[k])[:, 0]
        yield going[solved], w[solved], correlation[solved]
        left = np.flatnonzero(~solved)
        going, k = going[left], k[left]
        b, c, w, correlation, sign = (each.take(left, axis=0) for each in (b, c, w, correlation, sign))


def _newton_step(A: Array, c: Array, slope: Array) -> Array:
    """(AAᵀ + diag(c))⁻¹ slope, for a stack of A, (B, n, M). If n > M, Woodbury's identity makes it M × M."""
    if A.shape[1] <= A.shape[2]:
        return _solve_ridged(grams(A.mT), c, slope)
    inner = _solve_ridged(grams(A / np.sqrt(c)[:, :, None]), 1.0, mixed(slope / c, A))
    return (slope - each_times(A, inner)) / c


def _solve_ridged(G: Array, c: Array | float, target: Array) -> Array:
    """(G + diag(c))⁻¹ target, for a stack. G is used up."""
    np.einsum("kii->ki", G)[:] += c
    return np.asarray(np.linalg.solve(G, target[:, :, None])[:, :, 0], dtype=float)
