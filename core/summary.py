"""Replacing N rows by a small triangle that gives every linear model the same answer.

Put the constant, the features and the target side by side: A = [1 H y]. If RᵀR = AᵀA, then

    RSS(w) = ‖A (w, −1)‖² = ‖R (w, −1)‖²

so the D + 2 rows of R stand in for the data. The rows are touched once, in O(ND²), and trying another
λ, degree or subset costs nothing that grows with N. Stacking two triangles pools their rows.

Cholesky's factor of AᵀA is the quick way to R, but it squares the condition number. It is kept only
where it is measured to be accurate; everywhere else R comes from a QR decomposition of the rows.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.checks import Array, Mask
from core.jobs import Job, part
from core.products import between, gram, lengths, row_slices, triangle_of
from core.scaling import EPSILON

# Cholesky's factor is used up to this condition number of AᵀA, which leaves ten digits or more.
WELL_CONDITIONED = 1e6


@dataclass(frozen=True)
class Summary:
    """The summaries of K sets of rows, such as the training rows of K folds."""

    rows: Array  # (K,)
    mean: Array  # (K, D + 1): of each feature, then of y
    centered: Array  # (K, M, D + 1): M ≤ D + 1 rows that stand in for the centred [H y]
    noise: Array  # (K, D + 1): the length of the rounding error that each column may carry
    independent: Mask  # (K, D): false for a combination of the constant and earlier features

    def __getitem__(self, chosen: Any) -> "Summary":
        return Summary(*(field[chosen] for field in vars(self).values()))

    @property
    def uncentered(self) -> Array:
        """Rows that stand in for [H y] itself, by the identity AᵀA = centred AᵀA + N mean meanᵀ."""
        return np.concatenate([(np.sqrt(self.rows)[:, None] * self.mean)[:, None], self.centered], axis=1)

    def independent_given(self, constant: bool) -> Mask:
        """Which features are independent, (K, D), with or without the constant coming before them."""
        if constant or self.independent.all():
            return self.independent
        pairs = zip(self.uncentered, self.noise, strict=True)
        return np.array([independent_columns(A[:, :-1], noise[:-1]) for A, noise in pairs])

    def first(self, count: int) -> "Summary":
        """The summary of the first `count` features and y."""
        columns = np.append(np.arange(count), -1)
        centered = self.centered[:, :, columns]
        return Summary(
            self.rows, self.mean[:, columns], centered, self.noise[:, columns], self.independent[:, :count]
        )


class Block:
    """Some rows of A = [1 H y], which work out their AᵀA and their triangle at most once."""

    def __init__(self, A: Array) -> None:
        self.A = A
        self._gram: Array | None = None
        self._triangle: Array | None = None

    def multiplying(self) -> Job[Array]:
        """AᵀA, (D + 2, D + 2)."""
        if self._gram is None:
            total = np.zeros((self.A.shape[1],) * 2)
            for rows in row_slices(*self.A.shape):
                with np.errstate(all="ignore"):  # An overflow is noticed later, and sends the block to QR.
                    total += gram(self.A[rows])
                yield rows.stop / len(self.A)
            self._gram = total
        return self._gram

    def factoring(self) -> Job[Array]:
        """R of A = QR, folding in a slice of rows at a time."""
        if self._triangle is None:
            R = self.A[:0]
            for rows in row_slices(*self.A.shape):
                R = triangle_of(np.concatenate([R, self.A[rows]]))
                yield rows.stop / len(self.A)
            self._triangle = R
        return self._triangle

    def squaring(self, V: Array) -> Job[Array]:
        """‖Av‖² for each row v of V, (L, D + 2): from vᵀAᵀAv, unless its terms nearly cancel."""
        if self._gram is not None and np.isfinite(self._gram).all():
            squares = np.einsum("lj,lj->l", V @ self._gram, V)
            if (squares * WELL_CONDITIONED > (V * V) @ self._gram.diagonal()).all():
                return squares
        A = self.A if len(self.A) <= self.A.shape[1] else (yield from self.factoring())
        return np.square(V @ A.T).sum(axis=1)


def summarising(
    blocks: Sequence[Block], uses: Mask, origin: Array, blur: Array | float = 0.0
) -> Job[Summary]:
    """Summarise K sets of rows, where set k pools the blocks b for which uses[k, b] is true.

    The blocks hold [H y] − origin, and `blur` is the size of any numbers that H was computed from.
    Costs O(ND² + KD³).
    """
    width = blocks[0].A.shape[1]
    heights = uses @ np.array([len(block.A) for block in blocks], dtype=float)
    size = np.concatenate([[0.0], np.abs(origin) + blur])
    R = np.zeros((len(uses), min(width, int(heights.max())), width))
    independent = np.zeros((len(uses), width), dtype=bool)
    accurate = np.zeros(len(uses), dtype=bool)
    if heights.min() >= width:
        grams = np.empty((len(blocks), width, width))
        for b, block in enumerate(blocks):
            grams[b] = yield from part(block.multiplying(), b, len(blocks) / 0.9)
        if np.isfinite(grams).all():
            pooled = (uses.astype(float) @ grams.reshape(len(blocks), -1)).reshape(-1, width, width)
            R, independent, accurate = _by_cholesky(pooled, blocks, uses, size)
    if not accurate.all():
        triangles = []
        for block in blocks:
            triangles.append((yield from between(block.factoring(), 0.9, 0.9)))
        stack = np.concatenate(triangles)
        owner = np.repeat(np.arange(len(blocks)), [len(triangle) for triangle in triangles])
        for k in np.flatnonzero(~accurate):
            triangle = triangle_of(stack[uses[k, owner]]) if len(blocks) > 1 else stack
            R[k] = 0.0
            R[k, : len(triangle)] = triangle
            independent[k] = independent_columns(triangle, _noise(lengths(triangle), size))
            yield 0.9 + 0.1 * k / len(uses)
    # Eliminating the constant column is centring: R's first row is √N (1, means), and the rest is centred.
    noise = _noise(lengths(R), size)[:, 1:]
    centered = R[:, 1:, 1:]
    centered = centered * (lengths(centered) > noise)[:, None, :]
    mean = origin + R[:, 0, 1:] / R[:, 0, :1]
    return Summary(np.rint(R[:, 0, 0] ** 2), mean, centered, noise, independent[:, 1:-1])


def independent_columns(A: Array, noise: Array) -> Mask:
    """Which columns of A are not combinations of earlier ones, going from left to right.

    Column j of R⁻¹ holds the weights that mix columns 1..j into a new direction of length 1. If rounding
    errors alone, mixed likewise, could be that long, the direction isn't real. No fixed cut-off is involved.
    """
    length = lengths(A)
    kept = np.flatnonzero(length > noise)
    while len(kept):
        head = kept[: len(A)]
        R = triangle_of(A[:, head] / length[head])
        relative = noise[head] / length[head]
        tiny = np.abs(R.diagonal()) <= relative
        sound = int(tiny.argmax()) if tiny.any() else len(head)
        unreal = relative[:sound] @ np.abs(np.linalg.inv(R[:sound, :sound])) >= 1
        first = int(unreal.argmax()) if unreal.any() else sound
        if first == len(head):
            kept = head
            break
        kept = np.delete(kept, first)
    independent = np.zeros(A.shape[1], dtype=bool)
    independent[kept] = True
    return independent


def _noise(length: Array, size: Array) -> Array:
    """Rounding in each column: from storing numbers of this size, and from arithmetic on its length."""
    return EPSILON * (length[..., :1] * size + 200 * length)


def _by_cholesky(G: Array, blocks: Sequence[Block], uses: Mask, size: Array) -> tuple[Array, Mask, Mask]:
    """R for each G = AᵀA, (K, W, W), with its independent columns and whether both can be trusted."""
    identity = np.eye(G.shape[1])
    length = np.sqrt(G.diagonal(axis1=1, axis2=2))
    unit = np.where(length > 1e-140, length, np.inf)  # The squares of anything smaller have vanished.
    G = G / unit[:, :, None] / unit[:, None, :]
    try:
        L = np.linalg.cholesky(G + 1e-12 * identity)
        kept = L.diagonal(axis1=1, axis2=2) > 1e-4
        L = np.linalg.cholesky(np.where(kept[:, :, None] & kept[:, None, :], G, identity))
    except np.linalg.LinAlgError:
        return np.zeros_like(G), np.zeros(G.shape[:2], dtype=bool), np.zeros(len(G), dtype=bool)
    inverse = np.linalg.inv(L) * kept[:, :, None]
    noise = _noise(length, size)
    accurate = np.einsum("kij,kij->k", inverse, inverse) < WELL_CONDITIONED
    accurate &= np.einsum("kij,kj->ki", np.abs(inverse), noise / unit).max(axis=1) < 1
    R = L.mT * kept[:, :, None]

    # AᵀA can't tell a dependent column from a nearly dependent one, so each is checked against the rows.
    everywhere = set()
    for k in np.flatnonzero(accurate & ~kept.all(axis=1)):
        dropped = np.flatnonzero(~kept[k])
        R[k][:, dropped] = (inverse[k] @ G[k][:, dropped]) * (np.arange(len(identity))[:, None] < dropped)
        if kept[k].tobytes() not in everywhere:
            mixes = -(inverse[k].T @ R[k][:, dropped]) / unit[k][:, None] * length[k, dropped]
            mixes[dropped, np.arange(len(dropped))] = 1.0
            left = np.array([np.abs(block.A @ mixes).max(axis=0) for block in blocks])
            exact = (left * length[k, 0] <= 4 * noise[k] @ np.abs(mixes)).all(axis=1)
            accurate[k] = exact[uses[k]].all()
            if exact.all():
                everywhere.add(kept[k].tobytes())
    return R * length[:, None, :], kept, accurate


def origin_of(H: Array, y: Array) -> Array:
    """A typical value of each column of [H y], to measure it from.

    Measuring from the median of a few rows stops a large offset from swamping the sums of products. It is
    one of the column's own values, so a constant column becomes exactly 0.
    """
    every = len(y) // 16 + 1
    sample = np.sort(np.concatenate([H[::every], y[::every, None]], axis=1), axis=0)
    return sample[len(sample) // 2]


def block_of(H: Array, y: Array, origin: Array) -> Block:
    """The block [1, H − origin, y − origin], stored column by column."""
    A = np.empty((H.shape[1] + 2, len(y)))
    A[0] = 1.0
    np.subtract(H.T, origin[:-1, None], out=A[1:-1])
    np.subtract(y, origin[-1], out=A[-1])
    return Block(A.T)


def summarising_rows(H: Array, y: Array, blur: Array | float = 0.0) -> Job[Summary]:
    """The summary (K = 1) of features H, (N, D), and targets y, (N,)."""
    origin = origin_of(H, y)
    return (yield from summarising([block_of(H, y, origin)], np.ones((1, 1), dtype=bool), origin, blur))
