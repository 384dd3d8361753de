"""Matrix arithmetic, written out."""

from collections.abc import Callable
from typing import Any

import numpy as np

from core.checks import Array, as_numbers, check_finite, check_number, check_whole, counted
from core.errors import InputError


def matrix_sum(A: Any, B: Any) -> Array:
    """Add two matrices of one shape, entry by entry: (A + B)_ij = A_ij + B_ij."""
    A, B = _matrix(A, "A"), _matrix(B, "B")
    if A.shape != B.shape:
        raise InputError(f"A sum needs equal shapes, but these are {_shape(A)} and {_shape(B)}.")
    return A + B


def scalar_multiple(c: float, A: Any) -> Array:
    """Multiply every entry by one number: (cA)_ij = c A_ij."""
    return check_number(c, "c") * _matrix(A, "A")


def matrix_product(A: Any, B: Any) -> Array:
    """Each row of A times each column of B: (AB)_ij = Σ_k A_ik B_kj.

    A is (m, n), B is (n, p) and the product is (m, p). Costs O(mnp).
    """
    A, B = _factors(A, B)
    product = np.zeros((A.shape[0], B.shape[1]))
    for i in range(A.shape[0]):
        for j in range(B.shape[1]):
            product[i, j] = np.sum(A[i, :] * B[:, j])
    return product


def product_terms(A: Any, B: Any, i: int, j: int) -> Array:
    """The n terms A_ik B_kj that add up to (AB)_ij, counting i and j from 0."""
    A, B = _factors(A, B)
    row = A[check_whole(i, "i", least=0, most=len(A) - 1), :]
    column = B[:, check_whole(j, "j", least=0, most=B.shape[1] - 1)]
    return row * column


def determinant(A: Any) -> float:
    """The factor by which a square matrix scales areas or volumes: for 2 × 2, ad − bc.

    It is the product of the pivots from `eliminate`, whose signs allow for any swaps of rows. Costs O(n³).
    """
    pivots, _ = eliminate(_square(A))
    return float(np.prod(pivots)) + 0.0  # Adding 0 turns −0.0 into 0.0.


def inverse(A: Any) -> Array:
    """The matrix A⁻¹ that undoes A: A⁻¹A = I. It exists only if no pivot is zero. Costs O(n³)."""
    pivots, undone = eliminate(_square(A))
    if not pivots.all():
        raise InputError("This matrix has no inverse: its determinant is 0.")
    return undone


def matrix_derivative(M: Callable[[float], Any], t: float, h: float = 1e-5) -> Array:
    """How fast each entry of M(t) changes: dM/dt ≈ (M(t + h) − M(t − h)) / 2h, for a small h."""
    t, h = check_number(t, "t"), check_number(h, "h", above=0)
    return (_matrix(M(t + h), "M") - _matrix(M(t - h), "M")) / (2 * h)


def eliminate(A: Array) -> tuple[Array, Array]:
    """Row operations that turn [A | I] into [I | A⁻¹]. Returns the pivots and the right half.

    Whatever turns A into I undoes A, so doing the same to I writes down A⁻¹. A pivot is what a row is divided
    by to put a 1 on the diagonal, negated if rows were swapped. If it is 0, there is no inverse.
    """
    n = len(A)
    rows, pivots = np.hstack([A, np.eye(n)]), np.zeros(n)
    rounding = 4 * n * np.finfo(float).eps  # One sum or product is wrong by up to eps, 2e-16, of its size.
    size = np.abs(A)  # the total size of all that has gone into each entry
    for k in range(n):
        column = np.abs(rows[k:, k])
        rows[k:, k][column <= rounding * size[k:, k]] = 0  # only rounding error is left of these
        best = k + int(np.argmax(np.abs(rows[k:, k])))
        if rows[best, k] == 0:
            break
        pivots[k] = rows[best, k] if best == k else -rows[best, k]
        rows[[k, best]], size[[k, best]] = rows[[best, k]], size[[best, k]]  # swap the largest up
        rows[k] /= rows[k, k]
        for i in range(n):
            if i != k:  # take away enough of row k to leave a 0 in column k
                size[i] += np.abs(rows[i, k] * rows[k, :n])
                rows[i] -= rows[i, k] * rows[k]
    return pivots, rows[:, n:]


def _matrix(values: Any, name: str) -> Array:
    """The values as an array with rows and columns, or a clear message."""
    matrix = as_numbers(values, name)
    if matrix.ndim != 2 or not matrix.size:
        raise InputError(f"{name} must have rows and columns, such as [[1, 2], [3, 4]].")
    return check_finite(matrix, name)


def _square(values: Any) -> Array:
    """The values as a square matrix, or a clear message."""
    A = _matrix(values, "A")
    if len(A) != A.shape[1]:
        raise InputError(f"Only a square matrix has a determinant or an inverse. This one is {_shape(A)}.")
    return A


def _factors(left: Any, right: Any) -> tuple[Array, Array]:
    """Two matrices whose shapes let them be multiplied, or a clear message."""
    A, B = _matrix(left, "A"), _matrix(right, "B")
    if A.shape[1] != len(B):
        raise InputError(
            f"A {_shape(A)} matrix can't multiply a {_shape(B)} one: the first has "
            f"{counted(A.shape[1], 'column')}, but the second has {counted(len(B), 'row')}."
        )
    return A, B


def _shape(A: Array) -> str:
    """A shape as text, such as 2 × 3."""
    return f"{A.shape[0]} × {A.shape[1]}"
