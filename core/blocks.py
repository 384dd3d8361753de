"""The rows of A = [1 H y], read a piece at a time so that no copy of all the data is made."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from core.basis import Basis
from core.checks import Array, Indices
from core.jobs import Job
from core.products import HAS_BLAS, gram, row_slices, triangle_of

# Sums of products are used up to this condition number of AᵀA, which leaves ten digits or more.
WELL_CONDITIONED = 1e6
# A piece of this many numbers stays in the processor's cache. Without BLAS, memory is never the bottleneck.
PIECE = 100_000 if HAS_BLAS else 1_000_000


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
            yield rows, self.A if rows.stop - rows.start == self.height else self.piece(rows)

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


class _Shifted(Block):
    def __init__(self, X: Array, y: Array, origin: Array, rows: Indices | None, basis: Basis | None) -> None:
        self.X, self.y, self.origin, self.rows, self.basis = X, y, origin, rows, basis
        self.height, self.width = len(y if rows is None else rows), len(origin) + 1

    @cached_property
    def A(self) -> Array:  # type: ignore[override]
        return self.piece(slice(None))

    def piece(self, rows: slice) -> Array:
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
