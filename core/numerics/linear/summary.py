"""Replacing N rows by a small triangle that gives every linear model the same answer.

Put the constant, the features and the target side by side: A = [1 H y]. If RᵀR = AᵀA, then

    RSS(w) = ‖A (w, −1)‖² = ‖R (w, −1)‖²

so the D + 2 rows of R stand in for the data. The rows are touched once, in O(ND²), and trying another
λ, degree or subset costs nothing that grows with N. Stacking two triangles pools their rows.

Cholesky's factor of AᵀA is the quick way to R, but it squares the condition number. It is kept only
where it is measured to be accurate; everywhere else R comes from a QR decomposition of the rows.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.checks import Array, Mask, check_finite
from core.jobs import Job, afterwards, lastly, mapping, mostly, silently
from core.linalg import lengths, stack_slices, triangle_of
from core.numerics.linear.cholesky import Factors, factor
from core.numerics.linear.polynomial_basis import Basis
from core.numerics.linear.rank import ILL_CONDITIONED, noise_of, rounding_shares
from core.numerics.linear.row_blocks import RowBlock, RowBlocks, Rows


@dataclass(frozen=True)
class Summary:
    """The summaries of K sets of rows, such as the training rows of K folds."""

    rows: Array  # (K,)
    mean: Array  # (K, D + 1): of each feature, then of y
    centered: Array  # (K, M, D + 1): rows that stand in for the centred [H y]; a triangle if M = D + 1
    length: Array  # (K, D + 1): of each centred column
    noise: Array  # (K, D + 1): the length of the rounding error that each column may carry
    found: Mask | None = None  # `independent`, if it came for free and beyond doubt
    inverse: Array | None = None  # (K, D, D): of the features' triangle, if that is well conditioned

    def __getitem__(self, chosen: slice) -> "Summary":
        return Summary(
            self.rows[chosen],
            self.mean[chosen],
            self.centered[chosen],
            self.length[chosen],
            self.noise[chosen],
            None if self.found is None else self.found[chosen],
            None if self.inverse is None else self.inverse[chosen],
        )

    @cached_property
    def _rounding_shares(self) -> Array:
        return self._rounding_shares_in(self.centered)

    @cached_property
    def _uncentered_rounding_shares(self) -> Array:
        return self._rounding_shares_in(self.uncentered)

    @cached_property
    def independent(self) -> Mask:
        """(K, D): false for a feature that is a combination of the constant and earlier features."""
        return self._rounding_shares < 1 if self.found is None else self.found

    def _rounding_shares_in(self, stack: Array) -> Array:
        pairs = zip(stack, self.noise, strict=True)
        return np.array([rounding_shares(A[:, :-1], noise[:-1]) for A, noise in pairs])

    @property
    def uncentered(self) -> Array:
        """Rows that stand in for [H y] itself, by the identity AᵀA = centred AᵀA + N mean meanᵀ."""
        return np.concatenate([(np.sqrt(self.rows)[:, None] * self.mean)[:, None], self.centered], axis=1)

    def independent_given(self, constant: bool) -> Mask:
        """Which features are independent, (K, D), with or without the constant coming before them."""
        return (
            self.independent if constant or self.independent.all() else self._uncentered_rounding_shares < 1
        )

    def ill_conditioned_given(self, constant: bool) -> Mask:
        """Which features, (K, D), are so near the edge of dependence that rounding decides their weight."""
        if not constant and not self.independent.all():
            shares = self._uncentered_rounding_shares
        elif self.found is None:
            shares = self._rounding_shares
        else:
            return np.zeros_like(self.found)
        return (shares > ILL_CONDITIONED) & (shares < 2)

    def first(self, count: int) -> "Summary":
        """The summary of the first `count` features and y."""
        columns = [*range(count), -1]
        return Summary(
            self.rows,
            self.mean.take(columns, axis=1),
            self.centered.take(columns, axis=2),
            self.length.take(columns, axis=1),
            self.noise.take(columns, axis=1),
            None if self.found is None else self.found[:, :count],
            None if self.inverse is None else self.inverse[:, :count, :count],
        )


@dataclass(frozen=True)
class Fits:
    """Fits to K summaries with V settings each, as ŷ = prediction_at_mean + (h − mean h)ᵀ weights."""

    prediction_at_mean: Array  # (K, V)
    weights: Array  # (K, V, D)

    @classmethod
    def of(cls, summary: Summary, weights: Array, intercept: bool) -> "Fits":
        """A free intercept sends the fit through the means; having none sends it through the origin."""
        if intercept:
            return cls(summary.mean[:, -1:].repeat(weights.shape[1], axis=1), weights)
        return cls(np.einsum("kvj,kj->kv", weights, summary.mean[:, :-1]), weights)


def summarising_rows(X: Array, y: Array, basis: Basis | None = None) -> Job[Summary]:
    """The summary (K = 1) of targets y, (N,), and inputs X, (N, d), in the basis if one is given."""
    rows = Rows(X, y, basis)
    return summarising(RowBlocks(rows, [RowBlock(rows)]), np.array([[True]]))


def summarising(blocks: RowBlocks, uses: Mask) -> Job[Summary]:
    """Summarise K sets of rows, where set k pools the blocks b for which uses[k, b]. Costs O(ND² + KD³)."""
    rows, width = blocks.rows, blocks.rows.width
    counts, factors = uses @ blocks.counts, None
    if min(counts.tolist()) >= width:
        factors = yield from mostly(_by_cholesky(blocks, uses))
    if factors is not None and (factors.inverse is not None or factors.accurate.all()):
        R, found = factors.R, factors.kept[:, 1:-1]
    else:
        check_finite(rows.inputs, "X")  # Elsewhere, finite sums of products have shown it.
        R, found = (yield from lastly(_by_qr(blocks, uses, factors))), None

    # Eliminating the constant column is centring: R's first row is √N (1, means), and the rest is centred.
    top, centered = R[:, 0], R[:, 1:, 1:]
    length, mean = lengths(centered), rows.origin + top[:, 1:] / top[:, :1]
    whole = np.abs(top)
    whole[:, 1:] = np.hypot(length, top[:, 1:])
    noise = noise_of(whole, rows.size)[:, 1:]
    if factors is not None and factors.inverse is not None:
        return Summary(counts, mean, centered, length, noise, found, factors.inverse[:, 1:-1, 1:-1])
    if (constant := length <= noise).any():
        centered, length = centered * ~constant[:, None, :], length * ~constant
    return Summary(counts, mean, centered, length, noise, found)


def _by_cholesky(blocks: RowBlocks, uses: Mask) -> Job[Factors | None]:
    """The triangles from sums of products, unless those overflow or the inputs aren't finite."""
    G = yield from blocks.multiplying()
    if np.count_nonzero(np.isfinite(G)) < G.size:
        return None
    if uses.size > 1:
        G = (uses @ G.reshape(len(G), -1)).reshape(-1, *G.shape[1:])
    stacks = stack_slices(len(uses), G.shape[1] ** 3)
    parts = yield from afterwards(mapping(stacks, lambda some: factor(G[some], blocks, uses[some])))
    return parts[0] if len(parts) == 1 else Factors.joined(parts)


def _by_qr(blocks: RowBlocks, uses: Mask, factors: Factors | None) -> Job[Array]:
    """The triangles from the rows themselves, for each set that `factors` has no accurate one for."""
    stack, owner = yield from silently(blocks.factoring())
    width = stack.shape[1]
    height = min(width, int((uses @ blocks.counts).max()))
    R = np.zeros((len(uses), height, width))

    def decompose(k: int) -> None:
        if factors is not None and factors.accurate[k]:
            R[k] = factors.R[k]
        else:
            A = stack if uses[k].all() else stack[uses[k][owner]]
            R[k, : len(A)] = triangle_of(A) if height == width else _reflect(A)

    yield from mapping(range(len(uses)), decompose)
    return R


def _reflect(A: Array) -> Array:
    """The first step of QR, which clears the constant column. With few rows the rest saves nothing."""
    norm = np.copysign(np.linalg.norm(A[:, 0]), A[0, 0])
    first = A[:, 0] @ A / norm
    reflected = A - A[:, :1] * ((A[0] + first) / (norm + A[0, 0]))
    reflected[0] = first
    return reflected


def unreflect(R: Array) -> Array:
    """The N rows, in their own order, that the N rows R stand for in the summary of fewer than D + 2."""
    root = np.sqrt(len(R))
    first = (R[0] - R[1:].sum(axis=0)) / root
    return np.concatenate([first[None], R[1:] + (first + R[0]) / (root + 1)])
