"""Ridge regression: least squares with a price on the squared size of the weights."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from core.basis import Basis
from core.checks import Array, Mask, check_number
from core.exact import Exact, ridge_exactly, solving_exactly
from core.jobs import Job
from core.penalized import Penalized, Problem
from core.products import lengths, stack_slices, triangle_of
from core.scaling import EPSILON
from core.sensitivity import are_weights_sure
from core.summary import Summary

# The largest condition number of HHᵀ + λI that is solved directly. It leaves nine digits or more.
SQUARING_LIMIT = 1e7


class Ridge(Penalized):
    """Minimise RSS + λ‖w‖², where w are the weights of the scaled features H:

        w = (HᵀH + λI)⁻¹ Hᵀy

    This exists for every λ > 0, even with more features than rows. Costs O(ND² + D³).
    """

    def _minimising(self, Z: Array, z: Array, price: Array, lams: Array) -> Job[Array]:
        K, M, D = Z.shape
        weights, live = np.empty((K, len(lams), D)), _live(Z)
        if (D <= M and len(lams) <= 2) or not _is_even(live, price):
            for i, lam in enumerate(lams):
                weights[:, i] = by_extra_rows(Z, z, np.sqrt(lam) * price)
                yield (i + 1) / len(lams)
        else:
            for some in stack_slices(K, 6 * M * M * D):
                weights[some] = by_decomposing(Z[some] / price[some, None], z[some], lams) / price[some, None]
                yield some.stop / K
        weights *= live[:, None]
        return weights

    def is_smoother(self, name: str) -> bool:
        """A learned scaling changes when a row is left out, so the identity holds only without one."""
        fixed = self.scale == "none" and name == "lam" and not isinstance(self.intercept, str)
        return fixed or not self.is_penalized()

    def smoother(
        self, summary: Summary, basis: Basis, name: str, values: Sequence[Any]
    ) -> tuple[Array, Array, Array] | None:
        if not self.is_penalized():
            return self.unpenalized().smoother(summary, basis, name, values)
        Z, z, price = self.problem(summary, basis)[:3]
        if not Z.size or not _is_even(_live(Z), price):
            return None
        lams = np.array(values, dtype=float)[:, None]
        H = Z / price[:, None]
        U, squares, V = decompose(H, 0.0)
        rank = slice(None) if squares.all() else squares[0] > 0
        left, right, squares = U[0][:, rank], (H.mT @ U if V is None else V)[0][:, rank], squares[0][rank]
        return (
            right / (lengths(right) * np.sqrt(squares)),
            z[0] @ left / lengths(left),
            lams / (squares + lams),
        )

    def _firmness(self, z: Array, lams: Array) -> Array:
        return np.sqrt(lams)[None].repeat(len(z), axis=0)

    def _minimising_exactly(self, G: Exact, spread: Exact) -> Job[Exact]:
        return solving_exactly(G, Fraction(float(self.lam)) * spread**2, ridge_exactly)

    def _are_weights_sure(self, problem: Problem, w: Array, tolerance: float) -> bool:
        roots = np.sqrt(self.lam) * problem.price[0]
        return are_weights_sure(problem.Z[0], problem.z[0], problem.noise[0], roots, w, tolerance)

    def _useful_range(self, Z: Array, z: Array, price: Array) -> tuple[float, float]:
        """λ halves the weight of a lone feature when it equals ‖h‖²."""
        squares = price[Z.any(axis=0)] ** -2.0
        return 1e-6 * float(squares.min()), 1e2 * float(squares.max())


class ThresholdedRidge(Ridge):
    """Ridge, after which every scaled weight smaller than `threshold` is set to 0. Nothing is refitted.

    This is the tempting way to select features, and a poor one: ridge splits a weight among redundant
    features, so all of them can fall under the threshold although together they matter.
    """

    def __init__(
        self, lam: float = 1.0, threshold: float = 0.0, degree: int = 1, scale: str = "standard"
    ) -> None:
        super().__init__(lam, degree, scale)
        self.threshold = threshold

    def check(self, inputs: int) -> None:
        super().check(inputs)
        check_number(self.lam, "lam", above=0)
        check_number(self.threshold, "threshold", least=0)

    def is_smoother(self, name: str) -> bool:
        return False

    def _minimising(self, Z: Array, z: Array, price: Array, lams: Array) -> Job[Array]:
        weights = yield from super()._minimising(Z, z, price, lams)
        return np.where(np.abs(weights) * price[:, None] < self.threshold, 0.0, weights)

    def _minimising_exactly(self, G: Exact, spread: Exact) -> Job[Exact]:
        weights = yield from super()._minimising_exactly(G, spread)
        return weights * (np.abs(weights) * spread >= self.threshold)

    def suggest(self, name: str, X: Any, y: Any) -> list[Any]:
        """For the threshold: 0, and a value between each pair of neighbouring weights."""
        if name != "threshold":
            return super().suggest(name, X, y)
        sizes = np.unique(np.abs(self.but(threshold=0.0).fit(X, y).scaled_coef_))
        return sorted({0.0, *(float(f"{value:.3g}") for value in (sizes[:-1] + sizes[1:]) / 2)})


def by_decomposing(H: Array, y: Array, lams: Array) -> Array:
    """Ridge weights, (K, L, D), for K problems and every λ from one decomposition H = U diag(σ) Vᵀ:

        w = V diag(σ / (σ² + λ)) Uᵀy

    One λ needs only the identity (HᵀH + λI)⁻¹Hᵀ = Hᵀ(HHᵀ + λI)⁻¹, which is small when there are few rows.
    """
    if len(lams) == 1:
        G = H @ H.mT
        if np.einsum("kii->k", G).max() < SQUARING_LIMIT * lams[0]:
            return np.linalg.solve(G + lams[0] * np.eye(len(G[0])), y[:, :, None]).mT @ H
    U, squares, V = decompose(H, lams.min())
    shrunk = (y[:, None] @ U) / (squares[:, None] + lams[:, None])
    return shrunk @ U.mT @ H if V is None else shrunk @ V.mT


def decompose(H: Array, lam: float) -> tuple[Array, Array, Array | None]:
    """U, σ² and V for a stack of H, with σ multiplied into U or V, so that H = UVᵀ.

    The eigenvectors of HHᵀ or HᵀH are quicker than an SVD, and serve wherever they are accurate at this λ.
    V is None where it is HᵀU, since applying those two in turn can cost less than forming it.
    """
    if H.shape[1] > H.shape[2]:
        V, squares, U = decompose(H.mT, lam)
        return H @ V if U is None else U, squares, V
    squares, U = np.linalg.eigh(H @ H.mT)
    if (squares[:, -1] < SQUARING_LIMIT * (squares[:, 0] + lam)).all():
        return U, squares, None
    U, sigma, Vt = np.linalg.svd(H, full_matrices=False)
    sigma *= sigma > 4 * EPSILON * sigma[:, :1]
    return U, sigma**2, Vt.mT * sigma[:, None]


def by_extra_rows(H: Array, y: Array, roots: Array) -> Array:
    """Ridge weights, (K, D), by least squares: a row with √λ in column j and target 0 adds λw_j²."""
    K, M, D = H.shape
    A = np.zeros((K, D + M, D + 1))
    A[:, np.arange(D), np.arange(D)] = roots
    A[:, D:, :D], A[:, D:, D] = H, y
    R = triangle_of(A)
    return np.asarray(np.linalg.solve(R[:, :D, :D], R[:, :D, D:])[:, :, 0], dtype=float)


def _live(Z: Array) -> Mask:
    """Which columns have length 1, and not 0."""
    return np.einsum("kmj,kmj->kj", Z, Z) > 0


def _is_even(live: Mask, price: Array) -> bool:
    """Whether the scaled columns are alike in length. An SVD's error is relative to the longest of them."""
    return bool(
        (np.where(live, price, 0).max(axis=1) <= 1e6 * np.where(live, price, np.inf).min(axis=1)).all()
    )
