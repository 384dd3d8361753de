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
from typing import Any

import numpy as np

from core.basis import Basis
from core.blocks import WELL_CONDITIONED, Blocks, block_of, origin_of
from core.checks import Array, Mask
from core.jobs import Job
from core.products import between, each_times, lengths, stack_slices, triangle_of
from core.scaling import EPSILON

# A column's rounding error is that of storing numbers of its size, plus this many roundings of its length.
ARITHMETIC = 200
# Where rounding errors could make up this share of a direction, they reach the seventh digit of a fit.
DOUBTFUL = 1e-4


@dataclass(frozen=True)
class Summary:
    """The summaries of K sets of rows, such as the training rows of K folds."""

    rows: Array  # (K,)
    mean: Array  # (K, D + 1): of each feature, then of y
    centered: Array  # (K, M, D + 1): rows that stand in for the centred [H y]; a triangle if M = D + 1
    noise: Array  # (K, D + 1): the length of the rounding error that each column may carry
    found: Mask | None = None  # `independent`, if it came for free and beyond doubt

    def __getitem__(self, chosen: Any) -> "Summary":
        found = None if self.found is None else self.found[chosen]
        return Summary(self.rows[chosen], self.mean[chosen], self.centered[chosen], self.noise[chosen], found)

    @cached_property
    def length(self) -> Array:
        """The length of each centred column, (K, D + 1)."""
        return lengths(self.centered)

    @cached_property
    def _doubts(self) -> Array:
        return self._doubts_in(self.centered)

    @cached_property
    def _uncentered_doubts(self) -> Array:
        return self._doubts_in(self.uncentered)

    @cached_property
    def independent(self) -> Mask:
        """(K, D): false for a feature that is a combination of the constant and earlier features."""
        return self._doubts < 1 if self.found is None else self.found

    def _doubts_in(self, stack: Array) -> Array:
        pairs = zip(stack, self.noise, strict=True)
        return np.array([rounding_shares(A[:, :-1], noise[:-1]) for A, noise in pairs])

    @property
    def uncentered(self) -> Array:
        """Rows that stand in for [H y] itself, by the identity AᵀA = centred AᵀA + N mean meanᵀ."""
        return np.concatenate([(np.sqrt(self.rows)[:, None] * self.mean)[:, None], self.centered], axis=1)

    def independent_given(self, constant: bool) -> Mask:
        """Which features are independent, (K, D), with or without the constant coming before them."""
        return self.independent if constant or self.independent.all() else self._uncentered_doubts < 1

    def doubtful_given(self, constant: bool) -> Mask:
        """Which features, (K, D), are so near the edge of dependence that rounding decides their weight."""
        if not constant and not self.independent.all():
            doubts = self._uncentered_doubts
        elif self.found is None:
            doubts = self._doubts
        else:
            return np.zeros_like(self.found)
        return (doubts > DOUBTFUL) & (doubts < 2)

    def first(self, count: int) -> "Summary":
        """The summary of the first `count` features and y."""
        columns = np.append(np.arange(count), -1)
        found = None if self.found is None else self.found[:, :count]
        return Summary(
            self.rows, self.mean[:, columns], self.centered[:, :, columns], self.noise[:, columns], found
        )


def summarising(blocks: Blocks, uses: Mask, origin: Array, blur: Array | float = 0.0) -> Job[Summary]:
    """Summarise K sets of rows, where set k pools the blocks b for which uses[k, b] is true.

    The blocks hold [H y] − origin, and `blur` is the size of any numbers that H was computed from.
    Costs O(ND² + KD³).
    """
    width, pooling = blocks.width, uses.astype(float)
    heights = (pooling @ blocks.heights).tolist()
    size = np.zeros(width)
    size[1:] = np.abs(origin) + blur
    R = np.zeros((len(uses), min(width, int(max(heights))), width))
    accurate, found = np.zeros(len(uses), dtype=bool), None
    if min(heights) >= width:
        grams = yield from between(blocks.multiplying(), 0, 0.9)
        if np.isfinite(grams).all():
            pooled = (pooling @ grams.reshape(len(grams), -1)).reshape(-1, width, width)
            kept = np.empty(R.shape[:2], dtype=bool)
            for some in stack_slices(len(uses), width**3):
                R[some], kept[some], accurate[some] = _by_cholesky(pooled[some], blocks, uses[some], size)
                yield 0.9
            found = kept[:, 1:-1] if accurate.all() else None
    if found is None:
        stack, owner = yield from between(blocks.factoring(), 0.9, 0.9)
        for k in np.flatnonzero(~accurate):
            A = stack[uses[k, owner]]
            A = triangle_of(A) if R.shape[1] == width else _without_constant(A)
            R[k, : len(A)], R[k, len(A) :] = A, 0.0
            yield 0.9 + 0.1 * k / len(uses)
    # Eliminating the constant column is centring: R's first row is √N (1, means), and the rest is centred.
    centered = R[:, 1:, 1:]
    length = lengths(centered)
    noise = EPSILON * (np.abs(R[:, 0, :1]) * size[1:] + ARITHMETIC * np.hypot(length, R[:, 0, 1:]))
    if (constant := length <= noise).any():
        centered = centered * ~constant[:, None, :]
    return Summary(np.rint(R[:, 0, 0] ** 2), origin + R[:, 0, 1:] / R[:, 0, :1], centered, noise, found)


def _without_constant(A: Array) -> Array:
    """The first step of QR, one reflection, in place. With fewer rows than columns the rest saves nothing."""
    norm = np.copysign(np.linalg.norm(A[:, 0]), A[0, 0])
    top = A[:, 0] @ A / norm
    A[1:] -= A[1:, :1] * ((A[0] + top) / (norm + A[0, 0]))
    A[0] = top
    return A


def independent_columns(A: Array, noise: Array) -> Mask:
    """Which columns of A are not combinations of earlier ones, going from left to right."""
    return rounding_shares(A, noise) < 1


def rounding_shares(A: Array, noise: Array) -> Array:
    """How much of the direction that each column of A adds to the earlier ones could be rounding error.

    Column j of R⁻¹ holds the weights that mix columns 1..j into a new direction of length 1. If rounding
    errors alone, mixed likewise, could be that long, the direction isn't real: its share is 1 or more, and
    later columns are judged without it. No fixed cut-off is involved.
    """
    length = lengths(A)
    shares = np.full(len(length), np.inf)
    kept = np.flatnonzero(length > noise)
    while len(kept):
        head = kept[: len(A)]
        R = triangle_of(A[:, head] / length[head])
        relative = noise[head] / length[head]
        tiny = 2 * np.abs(R.diagonal()) <= relative
        sound = int(tiny.argmax()) if tiny.any() else len(head)
        share = relative[:sound] @ np.abs(np.linalg.inv(R[:sound, :sound]))
        first = int((share >= 1).argmax()) if (share >= 1).any() else sound
        shares[head[:first]] = share[:first]
        if first == len(head):
            break
        shares[head[first]] = share[first] if first < sound else np.inf
        kept = np.delete(kept, first)
    return shares


def _by_cholesky(G: Array, blocks: Blocks, uses: Mask, size: Array) -> tuple[Array, Mask, Mask]:
    """R for each G = AᵀA, (K, W, W), with its independent columns and whether both can be trusted."""
    identity = np.eye(G.shape[1])
    length = np.sqrt(G.diagonal(axis1=1, axis2=2))
    unit = np.where(length > 1e-140, length, np.inf)  # The squares of anything smaller have vanished.
    G = G / unit[:, :, None] / unit[:, None, :]
    try:
        kept = np.linalg.cholesky(G + 1e-12 * identity).diagonal(axis1=1, axis2=2) > 1e-4
        whole = kept.all()
        L = np.linalg.cholesky(G if whole else np.where(kept[:, :, None] & kept[:, None, :], G, identity))
    except np.linalg.LinAlgError:
        return np.zeros_like(G), np.zeros(G.shape[:2], dtype=bool), np.zeros(len(G), dtype=bool)
    inverse, R = np.linalg.inv(L), L.mT
    if not whole:
        inverse, R = inverse * kept[:, :, None], R * kept[:, :, None]
    noise = EPSILON * (length[:, :1] * size + ARITHMETIC * length)
    flat = inverse.reshape(len(G), -1)
    accurate = np.vecdot(flat, flat) < WELL_CONDITIONED
    accurate &= each_times(np.abs(inverse), noise / unit).max(axis=1) < DOUBTFUL
    if whole:
        return R * length[:, None, :], kept, accurate

    for j in np.flatnonzero(~kept.all(axis=0)).tolist():
        R[:, :j, j] = np.where(kept[:, j, None], R[:, :j, j], each_times(inverse[:, :j], G[:, :, j]))
    # AᵀA can't tell a dependent column from a nearly dependent one, so each is checked against the rows.
    for k in np.flatnonzero(accurate & ~kept.all(axis=1)).tolist():
        if kept[k].tobytes() not in blocks.dependences:
            dropped = np.flatnonzero(~kept[k])
            mixes = -(inverse[k].T @ R[k][:, dropped]) / unit[k][:, None] * length[k, dropped]
            mixes[dropped, np.arange(len(dropped))] = 1.0
            exact = (blocks.largest(mixes) * length[k, 0] <= 4 * noise[k] @ np.abs(mixes)).all(axis=1)
            accurate[k] = exact[uses[k]].all()
            if exact.all():
                blocks.dependences.add(kept[k].tobytes())
    return R * length[:, None, :], kept, accurate


def summarising_rows(X: Array, y: Array, basis: Basis | None = None) -> Job[Summary]:
    """The summary (K = 1) of targets y, (N,), and inputs X, (N, d), in the basis if one is given."""
    origin = origin_of(X, y, basis)
    blocks = Blocks([block_of(X, y, origin, None, basis)])
    return (yield from summarising(blocks, np.ones((1, 1), dtype=bool), origin, basis.blur if basis else 0.0))
