"""Ridge's weights from a Problem, by two routes.

The plain one is least squares with extra rows, for one λ at a time. The fast one gets every λ from a single
decomposition, which also needs nothing D × D when there are few rows, but it takes columns of like length.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from core.checks import Array, Indices
from core.jobs import Job, for_each, mapping
from core.linalg import grams, lengths, stack_slices, triangle_of
from core.numerics.linear.leave_one_out import HatFactors
from core.numerics.linear.penalized_problem import Problem
from core.numerics.linear.summary import unreflect
from core.textbook.scaling import EPSILON

# The largest condition number of HHᵀ + λI at which HHᵀ is decomposed. It leaves nine digits or more.
SQUARING_LIMIT = 1e7


def solving_ridge(problem: Problem, lams: Array) -> Job[Array]:
    """The w, (K, L, D), that minimise ‖z − Zw‖² + λ‖p × w‖², for K problems and each λ > 0."""
    M, D = problem.z.shape[1], problem.penalty_weight.shape[1]
    if (len(lams) > 2 or D > M) and _is_even(problem):
        weights = yield from _all_at_once(problem, lams)
    else:
        weights = yield from _one_at_a_time(problem, lams)
    return weights * problem.live[:, None]


def _all_at_once(problem: Problem, lams: Array) -> Job[Array]:
    H, z, p = problem.scaled, problem.z, problem.penalty_weight
    K, M, D = H.shape
    stacks = stack_slices(K, 6 * M * M * D)
    weights = yield from mapping(stacks, lambda some: by_decomposing(H[some], z[some], lams))
    return np.concatenate(weights) / p[:, None]


def _one_at_a_time(problem: Problem, lams: Array) -> Job[Array]:
    Z, z, p = problem.Z, problem.z, problem.penalty_weight
    K, M, D = Z.shape

    def of_stack(some: slice) -> Job[list[Array]]:
        return mapping(np.sqrt(lams), lambda root: by_extra_rows(Z[some], z[some], root * p[some]))

    def of_very_wide(k: int) -> Job[list[Array]]:
        narrow = Narrowed.of(Z[k], p[k])
        return mapping(np.sqrt(lams), lambda root: narrow.ridge_weights(z[k], root)[None])

    if is_very_wide(M, D):
        weights = yield from for_each(range(K), of_very_wide)
    else:
        weights = yield from for_each(stack_slices(K, 3 * D**3), of_stack)
    return np.concatenate(weights, axis=1).swapaxes(0, 1)


def by_extra_rows(H: Array, y: Array, roots: Array) -> Array:
    """Ridge weights, (K, D), by least squares: a row with √λ in column j and target 0 adds λw_j²."""
    K, M, D = H.shape
    A = np.zeros((K, D + M, D + 1))
    A[:, np.arange(D), np.arange(D)] = np.minimum(roots, 1e150)
    A[:, D:, :D], A[:, D:, D] = H, y
    R = triangle_of(A)
    return np.asarray(np.linalg.solve(R[:, :D, :D], R[:, :D, D:])[:, :, 0], dtype=float)


def by_decomposing(H: Array, y: Array, lams: Array) -> Array:
    """Ridge weights, (K, L, D), for K problems and every λ from one decomposition H = U diag(σ) Vᵀ:

        w = V diag(σ / (σ² + λ)) Uᵀy

    One λ needs only the identity (HᵀH + λI)⁻¹Hᵀ = Hᵀ(HHᵀ + λI)⁻¹, which more than halves a large wide fit.
    """
    if len(lams) == 1 and np.einsum("kmj,kmj->k", H, H).max() < SQUARING_LIMIT * lams[0]:
        G = grams(H.mT)
        np.einsum("kii->ki", G)[:] += lams[0]
        return np.linalg.solve(G, y[:, :, None]).mT @ H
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
    squares, U = np.linalg.eigh(grams(H.mT))
    if (squares[:, -1] < SQUARING_LIMIT * (squares[:, 0] + lam)).all():
        return U, squares, None
    U, sigma, Vt = np.linalg.svd(H, full_matrices=False)
    sigma *= sigma > 4 * EPSILON * sigma[:, :1]
    return U, sigma**2, Vt.mT * sigma[:, None]


def ridge_hat_factors(problem: Problem, lams: Array) -> HatFactors | None:
    """The directions are the singular vectors of H, of which ridge leaves out the shares λ / (σ² + λ)."""
    H, lams = problem.scaled, lams[:, None]
    if not H.size or not _is_even(problem):
        return None
    U, squares, V = decompose(H, 0.0)
    rank = slice(None) if squares.all() else squares[0] > 0
    left, squares = U[0][:, rank], squares[0][rank]
    left = left / lengths(left)
    target, shrinkage = problem.z[0] @ left, lams / (squares + lams)
    if V is not None and H.shape[1] > H.shape[2]:
        right = V[0][:, rank]
        return HatFactors(target, shrinkage, directions=right / (lengths(right) * np.sqrt(squares)))
    if problem.intercept:
        left = np.concatenate([np.zeros((1, len(squares))), left])
    return HatFactors(target, shrinkage, coordinates=unreflect(left).T)


def _is_even(problem: Problem) -> bool:
    """Whether the scaled columns are alike in length. An SVD's error is relative to the longest of them."""
    largest = np.maximum.reduce(problem.penalty_weight, axis=1, where=problem.live, initial=0.0)
    smallest = np.minimum.reduce(problem.penalty_weight, axis=1, where=problem.live, initial=np.inf)
    return bool((largest <= 1e6 * smallest).all())


def is_very_wide(rows: int, columns: int) -> bool:
    """Whether a matrix with a row for each column would dwarf the data."""
    return columns > max(2 * rows, 200)


class Narrowed(NamedTuple):
    """One very wide ridge problem, as an equal one with few columns.

    Rotating weights that share a penalty leaves it as it is. So the columns are put in bands of like penalty
    weight, and QR turns each band of any width into at most M columns and a rest that is all zeros.
    """

    Z: Array
    penalty_weight: Array
    bands: list[tuple[Indices, Array]]  # Each band's columns, and what turns its new weights into theirs.

    @classmethod
    def of(cls, Z: Array, p: Array) -> Narrowed:
        """Narrow Z, (M, D), whose columns have the penalty weights p. Costs O(M²D)."""
        band = np.floor(np.log10(p / p.min()) / 3)
        columns, weights, bands = [], [], []
        for each in np.unique(band):
            own = np.flatnonzero(band == each)
            least = p[own].min()
            Q, R = np.linalg.qr((Z[:, own] * (least / p[own])).T)
            columns.append(R.T)
            weights.append(np.full(len(R), least))
            bands.append((own, Q * (least / p[own])[:, None]))
        return cls(np.hstack(columns), np.concatenate(weights), bands)

    def ridge_weights(self, z: Array, root: float) -> Array:
        """The best weights of the original columns, (D,), where `root` is √λ."""
        w = by_extra_rows(self.Z[None], z[None], root * self.penalty_weight[None])[0]
        wide = np.empty(sum(len(own) for own, _ in self.bands))
        for own, Q in self.bands:
            wide[own], w = Q @ w[: Q.shape[1]], w[Q.shape[1] :]
        return wide
