"""Ridge regression: least squares with a price on the squared size of the weights."""

import numpy as np

from core.jobs import Job
from core.penalized import Penalized
from core.scaling import EPSILON, Array


class Ridge(Penalized):
    """Minimise RSS + λ‖w‖², where w are the weights of the scaled features H:

        w = (HᵀH + λI)⁻¹ Hᵀy

    This exists for every λ > 0, even with more features than rows. Costs O(ND² + D³).
    """

    def _minimising(self, Z: Array, z: Array, price: Array, lams: Array) -> Job[Array]:
        K, M, D = Z.shape
        weights = np.empty((K, len(lams), D))
        live = Z.any(axis=1)
        # An SVD's error is relative to the longest column, so it would lose a far shorter one.
        even = np.where(live, price, 0).max(axis=1) <= 1e6 * np.where(live, price, np.inf).min(axis=1)
        if even.all() and (len(lams) > 2 or D > M):
            weights = by_svd(Z / price[:, None], z, lams) / price[:, None]
        else:
            for i, lam in enumerate(lams):
                weights[:, i] = by_extra_rows(Z, z, np.sqrt(lam) * price)
                yield (i + 1) / len(lams)
        return weights * live[:, None]

    def _useful_range(self, Z: Array, z: Array, price: Array) -> tuple[float, float]:
        """λ halves the weight of a lone feature when it equals ‖h‖²."""
        squares = price[Z.any(axis=0)] ** -2.0
        return 1e-6 * float(squares.min()), 1e2 * float(squares.max())


def by_svd(H: Array, y: Array, lams: Array) -> Array:
    """Ridge weights, (K, L, D), for K problems and every λ from one decomposition H = U diag(σ) Vᵀ:

    w = V diag(σ / (σ² + λ)) Uᵀy
    """
    U, sigma, Vt = np.linalg.svd(H, full_matrices=False)
    sigma = (sigma * (sigma > 4 * EPSILON * sigma[:, :1]))[:, None]
    return (sigma / (sigma**2 + lams[:, None]) * (y[:, None] @ U)) @ Vt


def by_extra_rows(H: Array, y: Array, roots: Array) -> Array:
    """Ridge weights, (K, D), by least squares: a row with √λ in column j and target 0 adds λw_j² to the RSS."""
    K, M, D = H.shape
    A = np.zeros((K, D + M, D + 1))
    A[:, np.arange(D), np.arange(D)] = roots
    A[:, D:, :D], A[:, D:, D] = H, y
    R = np.linalg.qr(A, mode="r")
    return np.linalg.solve(R[:, :D, :D], R[:, :D, D:])[:, :, 0]
