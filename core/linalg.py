"""Sums of products over many rows, arranged to be quick with or without a BLAS library."""

import sys

import numpy as np

from core.checks import Array, Indices

# NumPy in the browser has no BLAS, and its matrix product is far slower than `einsum` down columns.
HAS_BLAS = sys.platform != "emscripten"
WORK_PER_STEP = 200_000_000 if HAS_BLAS else 20_000_000
# A piece of this many numbers stays in the processor's cache. Without BLAS, memory is never the bottleneck.
PIECE = 80_000 if HAS_BLAS else 1_000_000
# Sums of products are used up to this condition number of AᵀA, which leaves ten digits or more.
WELL_CONDITIONED = 1e6


def gram(A: Array) -> Array:
    """AᵀA for a tall A, (N, D). It is symmetric, so half is enough: ND²/2."""
    return A.T @ A if HAS_BLAS else gram_without_blas(np.asfortranarray(A))


def gram_without_blas(A: Array) -> Array:
    """AᵀA a column at a time. A column that is mostly 0, as a category's is, meets only its own rows."""
    N, D = A.shape
    G = np.zeros((D, D))
    dense, full = np.arange(D), A
    if D > 32 and N > 100:
        nonzero = A.T != 0
        rare = nonzero[:, :: N // 100].mean(axis=1) < 0.1
        which, rows = np.divmod(np.flatnonzero(nonzero[rare]), N)
        if 0 < len(rows) <= 4 * N:
            starts = np.flatnonzero(np.diff(which, prepend=-1))
            columns = np.flatnonzero(rare)[which]
            sums = np.add.reduceat(A[rows] * A[rows, columns][:, None], starts)
            G[:, columns[starts]], G[columns[starts]] = sums.T, sums
            dense = np.flatnonzero(~rare)
            full = A.T[dense].T
    inner = np.empty((len(dense), len(dense)))
    for j, column in enumerate(full.T):
        inner[j, j:] = inner[j:, j] = np.einsum("n,nj->j", column, full[:, j:])
    G[dense[:, None], dense] = inner
    return G


def grams(A: Array) -> Array:
    """AᵀA, (K, D, D), for a stack of matrices, (K, N, D)."""
    if HAS_BLAS or A.shape[1] * A.shape[2] < 20_000:
        return A.mT @ A
    return np.array([gram(each) for each in A])


def times(A: Array, B: Array) -> Array:
    """AB for a B with long rows, (D, N), stored row by row."""
    return A @ B if HAS_BLAS else np.einsum("cj,jn->cn", A, B)


def times_transposed(A: Array, B: Array) -> Array:
    """ABᵀ for an A and a B with long rows, (C, N) and (D, N), stored row by row."""
    return A @ B.T if HAS_BLAS else np.einsum("cn,jn->cj", A, B)


def each_times(A: Array, v: Array) -> Array:
    """A_k v_k, (K, J), for a stack of matrices, (K, J, M), and one of vectors, (K, M)."""
    return (A @ v[:, :, None])[:, :, 0]


def mixed(v: Array, A: Array) -> Array:
    """v_kᵀA_k, (K, M), for a stack of vectors, (K, J), and one of matrices, (K, J, M)."""
    return (v[:, None] @ A)[:, 0] if HAS_BLAS else np.einsum("kj,kjm->km", v, A)


def triangle_of(A: Array) -> Array:
    """R of the decomposition A = QR, so that RᵀR = AᵀA. A is (..., N, D), and it costs O(ND²)."""
    return np.asarray(np.linalg.qr(A, mode="r"))


def inverse_of(R: Array) -> Array:
    """R⁻¹ for upper triangles, (..., D, D). Going by halves skips most of the work on the zeros:

    [A B; 0 C]⁻¹ = [A⁻¹  −A⁻¹BC⁻¹; 0  C⁻¹]
    """
    if (half := R.shape[-1] // 2) < 16:
        return np.asarray(np.linalg.inv(R), dtype=float)
    inverse = np.zeros(R.shape)
    inverse[..., :half, :half] = first = inverse_of(R[..., :half, :half])
    inverse[..., half:, half:] = last = inverse_of(R[..., half:, half:])
    with np.errstate(all="ignore"):  # Like `inv`, leave an overflow for the caller to find.
        inverse[..., :half, half:] = -first @ R[..., :half, half:] @ last
    return inverse


def lengths(A: Array) -> Array:
    """The 2-norm of each column of A, (..., N, D), even where the squares would overflow or vanish."""
    if A.size <= 400:
        return np.hypot.reduce(A, axis=-2, initial=0.0)  # Safe but slow for each number, in a single call.
    length = np.sqrt(np.einsum("...nj,...nj->...j", A, A))
    extreme = ~((length > 1e-140) & (length < 1e140))
    if np.count_nonzero(extreme):
        length[extreme] = np.hypot.reduce(A.mT[extreme], axis=-1, initial=0.0)
    return length


def median(values: Array) -> float:
    """The middle of (N,) values. NumPy's own would make the page load its masked arrays."""
    middle = [(len(values) - 1) // 2, len(values) // 2]
    return float(np.partition(values, middle)[middle].mean())


def order_of(values: Array | Indices, limit: int) -> Indices:
    """The order that sorts whole numbers from 0 to `limit`. NumPy sorts small integers in linear time."""
    return np.argsort(values.astype(np.min_scalar_type(limit)), kind="stable")


def chunks(first: int, last: int, size: int) -> list[slice]:
    """The numbers from `first` up to `last`, `size` at a time."""
    return [slice(start, min(start + size, last)) for start in range(first, last, size)]


def row_slices(rows: int, columns: int, cells: int = sys.maxsize) -> list[slice]:
    """Cut the rows into slices that hold up to `cells` numbers, and make O(ND²) work one step of a job."""
    return chunks(0, rows, max(min(WORK_PER_STEP // (columns + 20), cells) // columns, 2 * columns))


def stack_slices(count: int, work: int) -> list[slice]:
    """Cut a stack of problems, each of about `work` multiplications, into steps of a job."""
    return chunks(0, count, max(WORK_PER_STEP // max(work, 1), 1))
