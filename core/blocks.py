"""The rows of A = [1 H y], read a piece at a time so that no copy of all the data is made."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from core.basis import Basis
from core.checks import Array, Indices, Mask
from core.jobs import Job, part
from core.losses import Loss
from core.products import HAS_BLAS, gram, row_slices, times, triangle_of

# Sums of products are used up to this condition number of AᵀA, which leaves ten digits or more.
WELL_CONDITIONED = 1e6
# A piece of this many numbers stays in the processor's cache. Without BLAS, memory is never the bottleneck.
PIECE = 80_000 if HAS_BLAS else 1_000_000
# With fewer numbers than this in all, the calls to NumPy take longer than the arithmetic.
FEW = 20_000


class Block:
    """Some rows of A, which work out their AᵀA and their triangle at most once."""

    _gram: Array | None = None
    _triangle: Array | None = None

    def __init__(self, A: Array) -> None:
        self.A = A
        self.height, self.width = A.shape

    def piece(self, rows: slice) -> Array:
        return self.A[rows]

    def pieces(self) -> Iterator[tuple[slice, Array]]:
        """Each piece of A, with the rows that it covers."""
        for rows in row_slices(self.height, self.width, PIECE):
            yield rows, self.piece(rows)

    def multiplying(self) -> Job[Array]:
        """AᵀA, (D + 2, D + 2)."""
        if self._gram is None:
            total = np.zeros((self.width, self.width))
            for rows, A in self.pieces():
                with np.errstate(all="ignore"):  # An overflow is noticed later, and sends the block to QR.
                    total += gram(A)
                yield rows.stop / self.height
            self._gram = total
        return self._gram

    def factoring(self) -> Job[Array]:
        """R of A = QR, folding in one piece after another."""
        if self._triangle is None:
            R = np.empty((0, self.width))
            for rows, A in self.pieces():
                R = np.concatenate([R, A])
                R = triangle_of(R) if len(R) > self.width else R
                yield rows.stop / self.height
            self._triangle = R
        return self._triangle

    def squaring(self, V: Array) -> Job[Array]:
        """‖Av‖² for each row v of V, (L, D + 2): from vᵀAᵀAv, unless its terms nearly cancel."""
        if self._gram is not None and self.height > self.width and np.isfinite(self._gram).all():
            squares = np.einsum("lj,lj->l", V @ self._gram, V)
            if (squares * WELL_CONDITIONED > (V * V) @ self._gram.diagonal()).all():
                return squares
        return np.square(V @ (yield from self.factoring()).T).sum(axis=1)


class Blocks:
    """Several blocks. The short ones come first, in one array padded with zeros, and share each call."""

    def __init__(self, tall: Sequence[Block], short: Array | None = None, real: Mask | None = None) -> None:
        """`short` is (S, rows, D + 2), and `real`, (S, rows), is false for the padding."""
        self.tall = tall
        self.short = np.empty((0, 1, tall[0].width)) if short is None else short
        self.real = np.ones(self.short.shape[:2], dtype=bool) if real is None else real
        self.width = self.short.shape[2]
        self.dependences: set[bytes] = set()  # Patterns of dependent columns found to hold in every block.
        self.heights = np.array(
            self.real.sum(axis=1).tolist() + [block.height for block in tall], dtype=float
        )

    def multiplying(self) -> Job[Array]:
        """Each block's AᵀA, (B, D + 2, D + 2)."""
        grams = np.empty((len(self.heights), self.width, self.width))
        if len(self.short):
            with np.errstate(all="ignore"):
                np.matmul(self.short.mT, self.short, out=grams[: len(self.short)])
        for b, block in enumerate(self.tall):
            grams[len(self.short) + b] = yield from part(block.multiplying(), b, len(self.tall))
        return grams

    def factoring(self) -> Job[tuple[Array, Indices]]:
        """Rows with the same AᵀA as each block, block after block, and the block that each stands for."""
        rows, owners = [self.short[self.real]], [self.real.nonzero()[0]]
        for b, block in enumerate(self.tall):
            rows.append((yield from part(block.factoring(), b, len(self.tall))))
            owners.append(np.full(len(rows[-1]), len(self.short) + b))
        return np.concatenate(rows), np.concatenate(owners)

    def largest(self, mixes: Array) -> Array:
        """The largest entry in size of Av, (B, C), for each block and each column v of `mixes`."""
        tall = [
            np.max([np.abs(times(A, mixes)).max(axis=0) for _, A in block.pieces()], axis=0)
            for block in self.tall
        ]
        return np.vstack([np.abs(self.short @ mixes).max(axis=1), *tall])

    def costing(self, V: Array, y: Array, held: Sequence[Indices], loss: Loss) -> Job[Array]:
        """The summed costs, (K, L), of the residuals Av on block k, of rows held[k], for each v in V[k]."""
        if len(self.short):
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
                yield (k + rows.stop / block.height) / len(held)
        return costs


class _Shifted(Block):
    def __init__(self, X: Array, y: Array, origin: Array, rows: Indices | None, basis: Basis | None) -> None:
        self.X, self.y, self.origin, self.rows, self.basis = X, y, origin, rows, basis
        self.height, self.width = len(y if rows is None else rows), len(origin) + 1
        if rows is not None and rows[-1] - rows[0] == len(rows) - 1 and (rows[1:] > rows[:-1]).all():
            run = slice(rows[0], rows[-1] + 1)  # Consecutive rows need no gathering.
            self.X, self.y, self.rows = X[run], y[run], None
        self._small = len(y) * self.width <= PIECE  # A copy of so few numbers is worth keeping.

    @cached_property
    def A(self) -> Array:  # type: ignore[override]
        return self._read(slice(None))

    def piece(self, rows: slice) -> Array:
        return self.A[rows] if self._small else self._read(rows)

    def _read(self, rows: slice) -> Array:
        if self.rows is None:
            H, y = self.X[rows], self.y[rows]
        else:
            chosen = self.rows[rows]
            H = self.X.take(chosen, axis=0) if self.X.flags.c_contiguous else self.X[chosen]
            y = self.y.take(chosen)
        if self.basis:
            H = self.basis.expand(H)
        # Long rows are quickest left as rows, but only BLAS multiplies them quickly.
        by_rows = HAS_BLAS and self.width > 20 and H.flags.c_contiguous
        A = np.empty((len(y), self.width), order="C" if by_rows else "F")
        A[:, 0] = 1.0
        if by_rows:
            np.subtract(H, self.origin[:-1], out=A[:, 1:-1])
        else:
            np.subtract(H.T, self.origin[:-1, None], out=A.T[1:-1])
        np.subtract(y, self.origin[-1], out=A[:, -1])
        return A


def block_of(
    X: Array, y: Array, origin: Array, rows: Indices | None = None, basis: Basis | None = None
) -> Block:
    """The block [1, H − origin, y − origin] of these rows, or of all. H is X in the basis, if given."""
    return _Shifted(X, y, origin, rows, basis)


def blocks_of(
    X: Array, y: Array, origin: Array, sets: Sequence[Indices], basis: Basis, more: Sequence[Block]
) -> Blocks:
    """The block of each set of rows, followed by some `more`."""
    heights = np.array([len(rows) for rows in sets])
    tallest, width = int(heights.max()), len(origin) + 1
    if len(sets) * tallest * width > FEW:
        return Blocks([*(block_of(X, y, origin, rows, basis) for rows in sets), *more])
    real = np.arange(tallest) < heights[:, None]
    short = np.zeros((len(sets), tallest, width))
    short[real] = block_of(X, y, origin, np.concatenate(sets), basis).A
    return Blocks(more, short, real)


def origin_of(X: Array, y: Array, basis: Basis | None = None) -> Array:
    """A typical value of each column of [H y], to measure it from.

    Measuring from the median of a few rows stops a large offset from swamping the sums of products. It is
    one of the column's own values, so a constant column becomes exactly 0.
    """
    every = len(y) // 16 + 1
    H = basis.expand(X[::every]) if basis else X[::every]
    sample = np.concatenate([H, y[::every, None]], axis=1)
    sample.sort(axis=0)
    return sample[len(sample) // 2]
