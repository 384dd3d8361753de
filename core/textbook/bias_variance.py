"""Where prediction error comes from, for simulated data, whose truth f(x) and noise σ are known."""

import numpy as np

from core.checks import Array
from core.textbook.cross_validation import Predict
from core.textbook.error_measures import mse


def true_error(truth: Array, y_hat: Array, sigma: float) -> float:
    """A fit's mean squared error over all possible new rows, from f(x) and ŷ(x) at evenly spread x.

    E[(y − ŷ(x))²] = σ² + the average over x of (f(x) − ŷ(x))²
    """
    return sigma**2 + mse(truth, y_hat)


def fit_each_sample(predict: Predict, inputs: Array, targets: Array, grid: Array) -> Array:
    """Fit R training sets, one to each row of `inputs` and `targets`. Row r of the result is ŷ_r on the grid.

    `predict(x, y, x_new)` fits x and y, and returns its predictions for x_new.
    """
    return np.array([predict(x, y, grid) for x, y in zip(inputs, targets, strict=True)])


def bias_and_variance(truth: Array, fits: Array) -> tuple[Array, Array]:
    """The bias and the variance at each x, from the truth f(x) and R fits ŷ_r(x), one to a row.

        average(x)  = (1/R) Σ ŷ_r(x)
        bias(x)     = f(x) − average(x)
        variance(x) = (1/R) Σ (ŷ_r(x) − average(x))²

    The expected prediction error at x is σ² + bias² + variance, where σ² is the variance of the noise in y.
    """
    average = fits.mean(axis=0)
    bias = truth - average
    variance = np.mean((fits - average) ** 2, axis=0)
    return bias, variance
