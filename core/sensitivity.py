"""Whether rounding, rather than the data and the penalty, would decide a penalised fit.

A penalty acts like an extra row for each column of Z, with `roots[j]` in column j. If R is the triangle of
those rows and Z together, each column of R⁻¹ mixes the features into a direction of length 1. Part of that
length is data and the rest is penalty. The same mix of the features' rounding errors says how much of it
is false.
"""

import numpy as np

from core.checks import Array
from core.products import lengths, triangle_of


def fit_errors(Z: Array, z: Array, noise: Array, roots: Array, rows: float, faintest: float) -> Array:
    """How far rounding could move the fit along the direction that each column adds, (D,), as shares of ‖z‖.

    Z is (M, D) and noise is the length of each column's error. The fit goes along a direction as far as z
    does, or could through the false part or by chance, but not at all if it has less data than `faintest`.
    Costs O(D³).
    """
    with np.errstate(all="ignore"):
        inverse = _inverse(Z, roots)
        false, directions = noise @ np.abs(inverse), Z @ inverse
        data = lengths(directions) + false
        along = np.abs(z @ directions) / (lengths(z[:, None])[0] or 1.0) + false + data / np.sqrt(rows)
        return np.where(data < faintest, 0.0, np.nan_to_num(false * along, nan=np.inf))


def are_weights_sure(Z: Array, z: Array, noise: Array, roots: Array, w: Array, tolerance: float) -> bool:
    """Whether rounding leaves ridge's weights w alone. Between duplicates it can move them and not the fit.

    Errors E in the columns change w by (RᵀR)⁻¹Eᵀr, for the residual r. Rows of zeros have no errors.
    """
    with np.errstate(all="ignore"):
        pull = noise * lengths(np.concatenate([(z - Z @ w) * Z.any(axis=1), roots * w])[:, None])
        allowed = tolerance * max(np.abs(w).max(), np.abs(z).max())
        if (pull @ (1 / roots)) / roots.min() <= allowed:  # The penalty alone would hold the weights.
            return True
        inverse = _inverse(Z, roots)
        return bool((np.abs(inverse @ inverse.T) @ pull).max() <= allowed)


def _inverse(Z: Array, roots: Array) -> Array:
    extra = np.diag(np.clip(roots, 1e-100, 1e100))
    return np.asarray(np.linalg.inv(triangle_of(np.concatenate([extra, Z]))), dtype=float)
