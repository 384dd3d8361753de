"""Scoring a way of fitting on rows that it has not seen, and choosing by that score.

A way of fitting is a function `predict(X, y, X_new)`, which fits X and y and returns ŷ for the rows of X_new.
"""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from core.checks import Array, Indices
from core.textbook.error_measures import mse

Predict = Callable[[Array, Array, Array], Array]


def cross_validate(predict: Predict, X: Array, y: Array, folds: Sequence[Indices]) -> Array:
    """The K held-out errors: for each fold, fit to all the other rows and score on that fold.

        CV = (error₁ + … + error_K) / K,    which is the mean of the K mean squared errors returned here

    An error on the fitted rows would flatter a flexible model, which can follow their noise.
    `predict(X, y, X_new)` fits X and y, and returns its predictions for X_new. Costs K fits.
    """
    errors = []
    for held in folds:
        rest = np.delete(np.arange(len(y)), held)
        y_hat = predict(X[rest], y[rest], X[held])
        errors.append(mse(y[held], y_hat))
    return np.array(errors)


def cross_validate_in_time(predict: Predict, X: Array, y: Array, folds: Sequence[Indices]) -> Array:
    """The K errors of forecasting each fold from the rows before it. The rows are in time order."""
    errors = []
    for held in folds:
        past = np.arange(held[0])
        errors.append(mse(y[held], predict(X[past], y[past], X[held])))
    return np.array(errors)


def held_out_predictions(predict: Predict, X: Array, y: Array, folds: Sequence[Indices]) -> Array:
    """Each row's prediction, (N,), by the fit that did not see the row's fold. Costs K fits."""
    y_hat = np.zeros(len(y))
    for held in folds:
        rest = np.delete(np.arange(len(y)), held)
        y_hat[held] = predict(X[rest], y[rest], X[held])
    return y_hat


def leave_one_out(predict: Predict, X: Array, y: Array) -> Array:
    """Each row's miss y − ŷ, (N,), when the fit is to all the other rows. Costs N fits."""
    misses = np.zeros(len(y))
    for i in range(len(y)):
        others = np.arange(len(y)) != i
        misses[i] = y[i] - predict(X[others], y[others], X[[i]])[0]
    return misses


def miss_margin(misses: Array, groups: Indices, level: float = 0.95) -> float:
    """The m for which ŷ ± m holds about the share `level` of new rows, from n held-out misses |y − ŷ|.

    A new row's miss is as likely to take any place among those n, so m is the ⌈level (n + 1)⌉-th smallest.
    Rows of one group, numbered from 0, are not fresh evidence: they share one place, and n counts groups.
    """
    rows_in = np.bincount(groups)
    order = np.argsort(misses)
    places = np.cumsum(1 / rows_in[groups[order]])
    enough = misses[order][places >= level * (len(rows_in) + 1) - 1e-9]
    return float(enough[0]) if len(enough) else np.inf


def standard_error(errors: Array) -> float:
    """How unsure the mean of K folds' errors is: SE = s / √K, where s is their standard deviation."""
    return float(np.std(errors, ddof=1) / np.sqrt(len(errors)))


def one_standard_error_rule(errors: Sequence[Array]) -> int:
    """The number of the simplest model whose CV error is at most the lowest plus its standard error.

    `errors` holds each model's K held-out errors, from the most flexible model to the simplest.
    """
    cv = np.mean(errors, axis=1)
    best = int(np.argmin(cv))
    cut_off = cv[best] + standard_error(errors[best])
    return max(i for i in range(len(cv)) if cv[i] <= cut_off)


def choose_and_test(
    models: Sequence[Predict], X: Array, y: Array, train: Indices, validation: Indices, test: Indices
) -> tuple[float, float]:
    """Fit each model to the training rows, and choose the one with the lowest validation error.

    Returns the winner's validation error and its test error. The first is the least of several noisy
    numbers, so it tends to be too small. The test rows had no say in the choice, so the second is fair.
    """
    errors = [mse(y[validation], predict(X[train], y[train], X[validation])) for predict in models]
    winner = models[errors.index(min(errors))]
    return min(errors), mse(y[test], winner(X[train], y[train], X[test]))


def learning_curve(
    predict: Predict, X: Array, y: Array, X_new: Array, y_new: Array, sizes: Sequence[int]
) -> Iterator[tuple[float, float]]:
    """For each size N, fit to the first N rows. Yields the error on those rows, and that on the new ones."""
    for N in sizes:
        yield mse(y[:N], predict(X[:N], y[:N], X[:N])), mse(y_new, predict(X[:N], y[:N], X_new))


def most_correlated(X: Array, y: Array, count: int) -> Indices:
    """The `count` columns of X whose correlation with y is furthest from 0.

    correlation = Σ(x − x̄)(y − ȳ) / √(Σ(x − x̄)² Σ(y − ȳ)²)
    """
    dX, dy = X - X.mean(axis=0), y - y.mean()
    correlations = dy @ dX / np.sqrt(np.sum(dX**2, axis=0) * np.sum(dy**2))
    return np.sort(np.argsort(-np.abs(correlations))[:count])
