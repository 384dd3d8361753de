"""Which sets of rows can use the basis of all the rows together, and so share their sums of products.

A set can't if an input has only two values in it, and so no powers. Nor can it if it covers so little of an
input's range that Newton's polynomials are nearly parallel there.
"""

import numpy as np

from core.checks import Array, Mask
from core.folds import Folds
from core.numerics.linear.polynomial_basis import Basis, has_three_values

MOST_GROWTH = 6  # The logarithm of how much larger a polynomial may be on all the rows than on a fold's.


def folds_sharing(basis: Basis, X: Array, folds: Folds) -> Mask:
    """The folds, (K,), whose training rows can use this basis of all the rows X."""
    sharing = np.ones(len(folds), dtype=bool)
    if basis.plain or basis.degrees.max(initial=0) < 2:
        return sharing
    X = np.asfortranarray(X[:, basis.degrees > 1])
    # A fold that leaves one smallest, one largest and one value between them changes nothing.
    inputs = np.arange(X.shape[1])
    lowest, highest = X.argmin(axis=0), X.argmax(axis=0)
    low, high = X[lowest, inputs], X[highest, inputs]
    inner = ((low < X) & (high > X)).argmax(axis=0)
    for k in set(folds.fold_of[np.concatenate([lowest, highest, inner])].tolist()) - {-1}:
        training = X.T.compress(folds.fold_of != k, axis=1).T
        sharing[k] = has_three_values(training).all()
        if basis.mapped and sharing[k]:
            # A polynomial that stays within ±1 on [−1, 1] can reach cosh(p arccosh t) at t.
            farthest = (2 * (high - low) / (training.max(axis=0) - training.min(axis=0)) - 1).max()
            sharing[k] = basis.degrees.max() * np.arccosh(farthest) <= MOST_GROWTH
    return sharing


def samples_sharing(X: Array, degree: int, penalized: bool) -> Mask:
    """The training sets, (R,), that can use the basis of their pooled inputs X, (R, N, d)."""
    if degree < 2:
        return np.ones(len(X), dtype=bool)
    varied = has_three_values(X.transpose(1, 0, 2)) == has_three_values(X.reshape(-1, X.shape[2]))
    # The same bound, but twice as loose. A penalised model keeps the raw powers, which need no map.
    wide = np.ptp(X, axis=1) * (1 + np.cosh(2 * MOST_GROWTH / degree)) >= 2 * np.ptp(X, axis=(0, 1))
    return np.asarray((varied & (wide | penalized)).all(axis=1))
