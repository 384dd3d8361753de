"""Recombining features in long decimals, where what tells them apart lies beyond the 16th digit.

Gauss's elimination takes from each column of A = [1 H] the mix of earlier columns that matches it at their
peaks, and scales what is left to a peak of 1. The columns of AT are then far from parallel, and as T is a
triangle, the first k of them span the same fits as the first k of A. Rounding them to floats loses nothing.
"""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import MAX_PREC, Context, Decimal, localcontext
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.checks import Array, Mask
from core.jobs import Job, mapping
from core.textbook.scaling import EPSILON

decimals: Callable[[Any], NDArray[Any]] = np.frompyfunc(Decimal, 1, 1)
fractions: Callable[[Any], NDArray[Any]] = np.frompyfunc(Fraction, 1, 1)
UNROUNDED = Context(prec=MAX_PREC)  # For sums and products only: a quotient might never end.


@dataclass(frozen=True)
class Mixing:
    """The triangle T, (D + 1, D + 1), in decimals. It turns weights of mixed features into the originals'."""

    triangle: NDArray[Any]
    digits: int
    real: Mask  # (D,): false for a dependent feature, of which only rounding is left

    @property
    def rounding(self) -> Array:
        """The rounding error of each mixed feature, in units of EPSILON: all of it, for a dependent one."""
        return np.where(self.real, 10.0, 1 / EPSILON)

    def apply(self, A: NDArray[Any]) -> NDArray[Any]:
        """The mixed features, (N, D), of the rows [1 H]. Costs O(ND²)."""
        with localcontext(Context(prec=self.digits)):
            return np.column_stack([A[:, : j + 1] @ self.triangle[: j + 1, j] for j in range(1, A.shape[1])])

    def undo(self, weights: NDArray[Any]) -> NDArray[Any]:
        """T⁻¹ weights, in fractions."""
        T, mixed = fractions(self.triangle), weights.copy()
        for j in reversed(range(len(T))):
            mixed[j] /= T[j, j]
            mixed[:j] -= mixed[j] * T[:j, j]
        return mixed


def eliminating(A: NDArray[Any], real: Mask, constant: bool, digits: int) -> Job[Mixing]:
    """The mixing of the rows [1 H], (N, D + 1), with or without the constant in it. Costs O(ND²)."""
    rows, real = len(A), np.append(constant, real)
    # Whatever is done to the columns of A is also done to the identity below it, which becomes T.
    A = np.concatenate([A, decimals(np.eye(A.shape[1]))])

    def eliminate(j: int) -> None:
        with localcontext(Context(prec=digits)):
            peak = np.abs(A[:rows, j]).argmax()
            real[j] = abs(A[peak, j]) > Decimal(10) ** (25 - digits)
            if real[j]:
                A[:, j] /= A[peak, j]
                A[:, j + 1 :] -= np.outer(A[:, j], A[peak, j + 1 :])

    yield from mapping(np.flatnonzero(real).tolist(), eliminate)
    return Mixing(A[rows:], digits, real[1:])
