"""The rows of A = [1 H y], made a few at a time, and blocks of them, such as folds, to pool in any way."""

from collections.abc import Iterator, Sequence
from copy import copy

import numpy as np

from core.checks import Array, Indices, Mask
from core.folds import take
from core.jobs import Job, for_each, part
from core.linalg import HAS_BLAS, WELL_CONDITIONED, gram, row_slices, times, triangle_of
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
        self._ones = np.ones(0 if self.small else next(row_slices(len(y), self.width, PIECE)).stop)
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
    """The chosen rows of A, or all of them. It works out their AᵀA and their triangle at most once."""

    _gram: Array | None = None
    _triangle: Array | None = None
    _A: Array | None = None  # Kept only if it is small.

    def __init__(self, rows: Rows, chosen: Indices | None = None) -> None:
        self.rows, self.width = rows, rows.width
        self.count = len(rows.y if chosen is None else chosen)
        self._chosen = chosen
        if rows.small:
            self._A = rows.read(slice(None) if chosen is None else chosen)

    def _places(self) -> list[tuple[slice, slice | Indices]]:
        """Each piece's place in the block, and its place among all the rows."""
        chosen, parts = self._chosen, row_slices(self.count, self.width, PIECE)
        if chosen is not None and not _is_a_run(chosen):
            return [(some, chosen[some]) for some in parts]
        first = 0 if chosen is None else int(chosen[0])  # Consecutive rows need no gathering.
        return [(some, slice(first + some.start, first + some.stop)) for some in parts]

    @classmethod
    def pooling(cls, blocks: Sequence["RowBlock"]) -> Job["RowBlock"]:
        """One block, of at most D + 2 rows, that stands in for all of these."""
        pooled = copy(blocks[0])
        A = np.concatenate((yield from for_each(blocks, cls.factoring)))
        pooled._A = pooled._triangle = triangle_of(A) if len(A) > pooled.width else A
        pooled._gram, pooled.count = None, sum(block.count for block in blocks)
        return pooled

    def pieces(self) -> Iterator[tuple[slice, Array]]:
        """Each piece of A, with the part of the block that it covers."""
        if self._A is not None:
            yield slice(0, self.count), self._A
            return
        for some, chosen in self._places():
            yield some, self.rows.read(chosen)

    def multiplying(self) -> Job[Array]:
        """AᵀA, (D + 2, D + 2). An overflow is noticed later, and sends the block to QR."""
        if self._gram is None and self._A is not None:
            with np.errstate(all="ignore"):
                self._gram = gram(self._A)
            yield 1.0
        if self._gram is None:
            total = np.zeros((self.width, self.width))
            for some, chosen in self._places():
                with np.errstate(all="ignore"):
                    total += self.rows.multiply(chosen)
                yield some.stop / self.count
            self._gram = total
        return self._gram

    def factoring(self) -> Job[Array]:
        """R of A = QR, folding in one piece after another."""
        if self._triangle is None:
            R = np.empty((0, self.width))
            for rows, A in self.pieces():
                R = np.concatenate([R, A]) if len(R) else A
                R = triangle_of(R) if len(R) > self.width else R
                yield rows.stop / self.count
            self._triangle = R
        return self._triangle

    def squaring(self, V: Array) -> Job[Array]:
        """‖Av‖² for each row v of V, (L, D + 2): from vᵀAᵀAv, unless its terms nearly cancel."""
        if self._gram is not None and self.count > self.width and np.isfinite(self._gram).all():
            squares = np.einsum("lj,lj->l", V @ self._gram, V)
            if (squares * WELL_CONDITIONED > (V * V) @ self._gram.diagonal()).all():
                return squares
        return np.square(V @ (yield from self.factoring()).T).sum(axis=1)


class RowBlocks:
    """Several blocks. The short ones come first, in one array padded with zeros, and share each call."""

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
        """Each block's AᵀA, (B, D + 2, D + 2)."""
        grams, first = np.empty((len(self.counts), *[self.rows.width] * 2)), len(self.counts) - len(self.tall)
        if self.short is not None:
            with np.errstate(all="ignore"):
                np.matmul(self.short.mT, self.short, out=grams[:first])
        for b, block in enumerate(self.tall):
            grams[first + b] = yield from part(block.multiplying(), b, len(self.tall))
        return grams

    def factoring(self) -> Job[tuple[Array, Indices]]:
        """Rows with the same AᵀA as each block, block after block, and the block that each stands for."""
        stack, owners = [], []
        if self.short is not None and self.real is not None:
            stack, owners = [self.short[self.real]], [self.real.nonzero()[0]]
        for b, block in enumerate(self.tall):
            stack.append((yield from part(block.factoring(), b, len(self.tall))))
            owners.append(np.full(len(stack[-1]), len(self.counts) - len(self.tall) + b))
        return np.concatenate(stack) if len(stack) > 1 else stack[0], np.concatenate(owners)

    def largest(self, mixes: Array) -> Array:
        """The largest entry in size of Av, (B, C), for each block and each column v of `mixes`."""
        tall = [
            np.max([np.abs(times(mixes.T, A.T)).max(axis=1) for _, A in block.pieces()], axis=0)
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
        costs = np.zeros(V.shape[:2])
        for k, block in enumerate(self.tall[: len(held)]):
            if loss.squared:
                costs[k] = yield from part(block.squaring(V[k]), k, len(held))
                continue
            for rows, A in block.pieces():
                truth = y[held[k][rows]]
                costs[k] += loss.cost(truth, truth - V[k] @ A.T).sum(axis=1)
                yield (k + rows.stop / block.count) / len(held)
        return costs


def _is_a_run(rows: Indices) -> bool:
    return bool(rows[-1] - rows[0] == len(rows) - 1 and (rows[1:] > rows[:-1]).all())


def _lie_around_zero(ordered: Array) -> bool:
    """Whether the median of each sorted column is within four interquartile ranges of 0."""
    low, middle, high = (ordered[len(ordered) * quarter // 4] for quarter in (1, 2, 3))
    with np.errstate(all="ignore"):
        return bool((np.abs(middle) <= 4 * (high - low)).all())
