"""Rotating features that nearly depend on each other into ones that don't, which leaves ‖w‖² as it is."""

import numpy as np

from core.checks import Array
from core.linalg import lengths

EVEN = 1e3  # An SVD's error is relative to the longest column, so it takes lengths within this ratio.
ROUNDING = 1e-14  # With less than this share of its length left, a column is a combination of others.


def rotation_apart(R: Array) -> Array:
    """Orthonormal V, (D, r), such that RV spans the columns of R, (M, D), with none near the others' span."""
    length = lengths(R)
    if length.max() > EVEN * length[length > 0].min():
        return _longest_first(R, length)
    _, sigma, Vt = np.linalg.svd(R, full_matrices=False)
    return Vt[sigma > 1e-15 * sigma[0]].T


def _longest_first(R: Array, length: Array) -> Array:
    """Gram-Schmidt on the columns, longest first, gives R = QT, and on the rows of T it gives V.

    Each column's rounding error is relative to its own length, so x⁵ doesn't drown a 0/1 feature.
    """
    unit = np.where(length > 0, length, 1.0)
    rest, Vt = R / unit, np.empty((0, R.shape[1]))
    while len(Vt) < min(R.shape) and (kept := (left := lengths(rest)) > ROUNDING).any():
        rest *= kept
        j = (left * unit * kept).argmax()
        q = rest[:, j] / left[j]
        shares = q @ rest
        rest -= np.outer(q, shares)
        rest[:, j] = 0.0
        row = shares * unit / (left[j] * unit[j])
        for _ in range(2):  # The second pass removes the first one's rounding.
            row -= (Vt @ row) @ Vt
        Vt = np.vstack([Vt, row / np.linalg.norm(row)])
    return Vt.T
