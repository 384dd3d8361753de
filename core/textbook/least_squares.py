"""Least squares and its relatives in textbook form, for one small problem at a time.

The models reach the same answers by routes that are quicker on large data and keep more digits on hard data.
"""

from typing import Any

import numpy as np

from core.checks import Array, check_data, check_target, check_whole
from core.errors import InputError


def polynomial_features(x: Any, degree: int) -> Array:
    """The feature matrix H, (N, degree + 1), whose row i is 1, x_i, x_i², … for the inputs x, (N,)."""
    x, degree = check_target(x, name="x"), check_whole(degree, "degree", least=0)
    return np.column_stack([x**power for power in range(degree + 1)])


def least_squares_weights(H: Any, y: Any) -> Array:
    """The weights, (D,), with the least RSS for the features H, (N, D). Costs O(ND²).

        HᵀH w = Hᵀy

    Forming HᵀH would magnify rounding errors, so the features are first untangled. From each column in turn,
    take away its fit by the earlier ones, and scale what is left to length 1. The new columns, Q, are at
    right angles (QᵀQ = I) and can make all the same fits. R holds the recipe for getting H back: H = QR.

    For the weights v of Q's columns, the equation above is QᵀQv = Qᵀy, or just v = Qᵀy. So ŷ = Q(Qᵀy).
    We want that same fit as Hw = Q(Rw), so we need Rw = Qᵀy. R is zero below its diagonal: the last of these
    equations has one unknown, the one above it has one more, and so on up.
    """
    H, y = check_data(H, y)
    Q, R = np.linalg.qr(H)
    # R's diagonal says how much was left of each column. If nothing, the earlier ones had it all.
    if len(H) < H.shape[1] or (np.abs(R.diagonal()) <= 1e-13 * np.linalg.norm(H, axis=0)).any():
        raise InputError("One feature is a weighted sum of the others, so many weights fit equally well.")
    return np.linalg.solve(R, Q.T @ y)


def left_out_residuals(residuals: Any, leverage: Any) -> Array:
    """Each row's miss, (N,), had it been left out, from one fit to all the rows. Costs O(N).

        miss_i = (y_i − ŷ_i) / (1 − h_i),    where h_i is row i's leverage

    If y_i lay on the curve fitted without it, adding the row would change nothing. Moving y_i from there
    by miss_i pulls the fit along by h_i × miss_i, which leaves (1 − h_i) × miss_i as its residual.
    This needs fitted values that move in proportion to y. So it holds for least squares, and for ridge with
    ridge's own leverages, but not for the lasso.
    """
    residuals = check_target(residuals, name="residuals")
    leverage = check_target(leverage, len(residuals), "leverage")
    if leverage.max() > 1 - 1e-9:
        raise InputError("A row has leverage 1: the other rows alone can't settle the fit there.")
    return residuals / (1 - leverage)


def leverages(H: Array) -> Array:
    """How far each row's fitted value moves, (N,), when that row's y moves by 1. Costs O(ND²).

    Q's columns make the same fits as H's, but have length 1 and are at right angles. So ŷ = QQᵀy.
    Entry (i, k) of QQᵀ is then how much y_k counts in ŷ_i, so the leverages h_i are its diagonal.
    That entry is row i of Q times row k of Q, which on the diagonal is the row's sum of squares.
    """
    Q, _ = np.linalg.qr(H)
    return np.sum(Q**2, axis=1)


def predict_linear(X: Array, y: Array, X_new: Array) -> Array:
    """Fit an intercept and a weight for each column of X by least squares, and predict for X_new."""
    H = np.column_stack([np.ones(len(X)), X])
    w = least_squares_weights(H, y)
    return w[0] + X_new @ w[1:]


def predict_polynomial(x: Array, y: Array, x_new: Array, degree: int) -> Array:
    """Fit a polynomial to the points x, y by least squares, and return its values at x_new.

    Measuring x from its mean gives the same curve, and keeps high powers from drowning out the low ones.
    """
    H = polynomial_features(x - x.mean(), degree)
    w = least_squares_weights(H, y)
    return polynomial_features(x_new - x.mean(), degree) @ w
