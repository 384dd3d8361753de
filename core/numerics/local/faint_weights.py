"""Gaussian weights far from the query, where they are too faint to matter or to store."""

import numpy as np

from core.checks import Array
from core.textbook.kernels import kernel_weights

FAINT = 11.0  # a Gaussian weight this many τ out is 5e-27, which changes no digit next to a weight of 1
UNDERFLOW = 38.6  # and from here on it rounds to 0


def relative_weights(distances: Array, nearest: Array, kernel: str, bandwidth: Array | float) -> Array:
    """Kernel weights, up to a factor for each query, which a weighted fit doesn't notice.

    Far from the data every Gaussian weight would round to 0. Dividing by the weight of the nearest point,

        exp(−d² / (2τ²)) / exp(−d₁² / (2τ²)) = exp(−(d − d₁)(d + d₁) / (2τ²)),

    keeps that point's weight at 1, so the prediction tends to its value.
    """
    with np.errstate(over="ignore"):
        if kernel != "gaussian":
            return kernel_weights(distances / bandwidth, kernel)
        return np.exp((nearest - distances) / bandwidth * (distances + nearest) / (2 * bandwidth))
