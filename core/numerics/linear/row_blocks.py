"""The rows of A = [1 H y], made a few at a time, and blocks of them, such as folds, to pool in any way."""

from collections.abc import Sequence
from copy import copy

import numpy as np

from core.checks import Array, Indices, Mask
from core.folds import take
from core.jobs import Job, for_each, mapping
from core.linalg import (
    HAS_BLAS,
    WELL_CONDITIONED,
    each_times,
    gram,
    row_slices,
    stack_slices,
    times,
    triangle_of,
)
from core.losses import Loss
from core.numerics.linear.polynomial_basis import Basis

# How many numbers are worked on at a time, and how many are so few that a copy of them all is worth keeping.
PIECE, SMALL = (250_000, 20_000) if HAS_BLAS else (1_000_000, 1_000_000)
# With fewer numbers than this in all, the calls to NumPy take longer than the arithmetic.
FEW = 20_000


class Rows:
    """Inputs X, (N, d), in a basis if one is given, and targets y, (N,), measured from typical values.

    origin   (D + 1,) what is subtracted from [H y], so that a large offset can't swamp the sums of products
    size     (D + 2,) the size of the numbers that each column of A was worked out from
    """

    def __init__(self, X: Array, y: Array, basis: Basis | None = None) -> None:
        self.inputs, self.y = X, y
        self.width = (X.shape[1] if basis is None else len(basis.terms[0])) + 2
        self.small = len(y) * self.width <= SMALL
        self._source, self._basis = X, None if basis is None or basis.plain else basis
        if self.small and self._basis:
            self._source, self._basis = self._basis.expand(X), None

        # The median of a few rows is one of the column's own values, so a constant becomes exactly 0.
        H, targets = self._features(slice(None, None, len(y) // 16 + 1))
        sample = np.zeros((len(H), self.width))
        sample[:, 1:-1], sample[:, -1] = H, targets
        sample.sort(axis=0)
        middle = sample[len(sample) // 2]
        self.origin = middle[1:]
        self._ones = np.ones(0 if self.small else row_slices(len(y), self.width, PIECE)[0].stop)
        # Features that lie around 0 already have no offset to remove, and can be multiplied where they are.
        self._shifted = self.small or not _lie_around_zero(sample[:, 1:-1])
        if not self._shifted:
            self.origin[:-1] = 0.0
        self.size = np.abs(middle)
        if basis is not None and basis.mapped:
            self.size[1:-1] += basis.rounding

    @np.errstate(all="ignore")  # What isn't finite is noticed in the sums.
    def read(self, chosen: slice | Indices) -> Array:
        """Some rows of A, (n, D + 2)."""
        H, y = self._features(chosen)
        A = np.empty((len(y), self.width), order="F")
        A[:, 0] = 1.0
        np.subtract(H.T, self.origin[:-1, None], out=A.T[1:-1])
        np.subtract(y, self.origin[-1], out=A[:, -1])
        return A

    def multiply(self, chosen: slice | Indices) -> Array:
        """AᵀA for some rows. The two outer columns are kept apart, so that H needn't be copied into A."""
        H, y = self._features(chosen)
        H = H - self.origin[:-1] if self._shifted else H
        y, ones, G = y - self.origin[-1], self._ones[: len(y)], np.empty((self.width, self.width))
        G[1:-1, 1:-1] = gram(H)
        G[0, 1:-1] = G[1:-1, 0] = ones @ H
        G[-1, 1:-1] = G[1:-1, -1] = y @ H
        G[0, -1] = G[-1, 0] = ones @ y
        G[0, 0], G[-1, -1] = len(y), y @ y
        return G

    def _features(self, chosen: slice | Indices) -> tuple[Array, Array]:
        X = self._source[chosen] if isinstance(chosen, slice) else take(self._source, chosen)
        return X if self._basis is None else self._basis.expand(X), self.y[chosen]


class RowBlock:
    """The chosen rows of A, or all of them, in pieces. It works out their triangle at most once."""

    _triangle: Array | None = None

    def __init__(self, rows: Rows, chosen: Indices | None = None) -> None:
        self.rows, self.count = rows, len(rows.y if chosen is None else chosen)
        self._A: Array | None = None  # Kept only if it is small, and then the only piece.
        self.places: list[slice | Indices]  # Where each piece is among all the rows.
        parts = row_slices(self.count, rows.width, PIECE)
        if rows.small:
            self.places = [slice(None) if chosen is None else chosen]
            self._A = rows.read(self.places[0])
        elif chosen is None or _is_a_run(chosen):  # Consecutive rows need no gathering.
            first = 0 if chosen is None else int(chosen[0])
            self.places = [slice(first + some.start, first + some.stop) for some in parts]
        else:
            self.places = [chosen[some] for some in parts]

    @classmethod
    def pooling(cls, blocks: Sequence["RowBlock"]) -> Job["RowBlock"]:
        """One block, of at most D + 2 rows, that stands in for all of these."""
        pooled = copy(blocks[0])
        pooled._A = pooled._triangle = _shortened(
            np.concatenate((yield from for_each(blocks, cls.factoring)))
        )
        pooled.places, pooled.count = pooled.places[:1], sum(block.count for block in blocks)
        return pooled

    def piece(self, place: slice | Indices) -> Array:
        """The piece of A at one of the `places`."""
        return self.rows.read(place) if self._A is None else self._A

    def gram(self, place: slice | Indices) -> Array:
        """AᵀA of that piece, (D + 2, D + 2)."""
        return self.rows.multiply(place) if self._A is None else gram(self._A)

    def factoring(self) -> Job[Array]:
        """R of A = QR, folding in one piece after another."""
        R = np.empty((0, self.rows.width))

        def fold_in(place: slice | Indices) -> None:
            nonlocal R
            R = _shortened(np.concatenate([R, self.piece(place)]) if len(R) else self.piece(place))

        if self._triangle is None:
            yield from mapping(self.places, fold_in)
            self._triangle = R
        return self._triangle


class RowBlocks:
    """Several blocks. The short ones come first, in one array padded with zeros, and share each call."""

    _grams: Array | None = None

    def __init__(
        self, rows: Rows, tall: Sequence[RowBlock], short: Array | None = None, real: Mask | None = None
    ) -> None:
        """`short` is (S, rows, D + 2), and `real`, (S, rows), is false for the padding."""
        self.rows, self.tall, self.short, self.real = rows, tall, short, real
        self.dependences: set[bytes] = set()  # Patterns of dependent columns found to hold in every block.
        counts = [] if real is None else real.sum(axis=1).tolist()
        self.counts = np.array(counts + [block.count for block in tall], dtype=float)

    @classmethod
    def of(cls, rows: Rows, sets: Sequence[Indices], more: Sequence[RowBlock] = ()) -> "RowBlocks":
        """The block of each set of rows, followed by some `more`."""
        heights = [len(chosen) for chosen in sets]
        if len(sets) * max(heights) * rows.width > FEW:
            return cls(rows, [*(RowBlock(rows, chosen) for chosen in sets), *more])
        real = np.arange(max(heights)) < np.array(heights)[:, None]
        short = np.zeros((*real.shape, rows.width))
        short[real] = rows.read(np.concatenate(sets))
        return cls(rows, more, short, real)

    def multiplying(self) -> Job[Array]:
        """Each block's AᵀA, (B, D + 2, D + 2), worked out once. An overflow is noticed later."""
        if self._grams is not None:
            return self._grams
        width, first = self.rows.width, len(self.counts) - len(self.tall)
        G = np.zeros((len(self.counts), width, width))
        pieces = [(b, block, place) for b, block in enumerate(self.tall, first) for place in block.places]

        def add(some: slice) -> None:
            with np.errstate(all="ignore"):
                for b, block, place in pieces[some]:
                    G[b] += block.gram(place)

        if self.short is not None:
            with np.errstate(all="ignore"):
                G[:first] = self.short.mT @ self.short
        if pieces:
            work = len(self.rows.y) * width * (width + 20) // len(pieces)
            yield from mapping(stack_slices(len(pieces), work), add)
        self._grams = G
        return G

    def factoring(self) -> Job[tuple[Array, Indices]]:
        """Rows with the same AᵀA as each block, block after block, and the block that each stands for."""
        stack = yield from for_each(self.tall, RowBlock.factoring)
        heights = [len(R) for R in stack]
        if self.short is not None and self.real is not None:
            stack, heights = [self.short[self.real], *stack], self.real.sum(axis=1).tolist() + heights
        return np.concatenate(stack) if len(stack) > 1 else stack[0], np.arange(len(heights)).repeat(heights)

    def largest(self, mixes: Array) -> Array:
        """The largest entry in size of Av, (B, C), for each block and each column v of `mixes`."""
        tall = [
            np.max([np.abs(times(mixes.T, A.T)).max(axis=1) for A in map(block.piece, block.places)], axis=0)
            for block in self.tall
        ]
        return np.vstack(tall if self.short is None else [np.abs(self.short @ mixes).max(axis=1), *tall])

    def costing(self, V: Array, held: Sequence[Indices], loss: Loss) -> Job[Array]:
        """The summed costs, (K, L), of the residuals Av on block k, of rows held[k], for each v in V[k]."""
        y = self.rows.y
        if self.short is not None and self.real is not None:
            residuals = V @ self.short.mT
            if loss.squared:
                return np.vecdot(residuals, residuals)
            truth, fold = y[np.concatenate(held)], self.real.nonzero()[0]
            each = loss.cost(truth, truth - residuals.mT[self.real].T)
            return np.add.reduceat(each.T, np.searchsorted(fold, np.arange(len(held))))
        if loss.squared:
            return (yield from self._squaring(V))

        def of_block(k: int) -> Job[list[Array]]:
            block = self.tall[k]
            return mapping(block.places, lambda at: loss.cost(y[at], y[at] - V[k] @ block.piece(at).T).sum(1))

        return np.array([sum(costs) for costs in (yield from for_each(range(len(held)), of_block))])

    def _squaring(self, V: Array) -> Job[Array]:
        """‖Av‖², (K, L): from vᵀAᵀAv, or from the block's triangle where the terms of that nearly cancel."""
        squares, unsure = np.empty(V.shape[:2]), np.arange(len(V))
        if self._grams is not None:
            G = self._grams[: len(V)]
            with np.errstate(all="ignore"):
                squares, sizes = np.vecdot(V @ G, V), each_times(V * V, G.diagonal(axis1=1, axis2=2))
                unsure = unsure[~(squares * WELL_CONDITIONED > sizes).all(axis=1)]
        triangles = yield from for_each([self.tall[k] for k in unsure.tolist()], RowBlock.factoring)
        for k, R in zip(unsure, triangles, strict=True):
            squares[k] = np.square(V[k] @ R.T).sum(axis=1)
        return squares


def _shortened(A: Array) -> Array:
    """Rows with the same AᵀA, and no more of them than columns."""
    return triangle_of(A) if len(A) > A.shape[1] else A


def _is_a_run(rows: Indices) -> bool:
    return bool(rows[-1] - rows[0] == len(rows) - 1 and (rows[1:] > rows[:-1]).all())


def _lie_around_zero(ordered: Array) -> bool:
    """Whether the median of each sorted column is within four interquartile ranges of 0."""
    low, middle, high = (ordered[len(ordered) * quarter // 4] for quarter in (1, 2, 3))
    with np.errstate(all="ignore"):
        return bool((np.abs(middle) <= 4 * (high - low)).all())
