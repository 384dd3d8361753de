"""Weights in the data's own units."""

import numpy as np
from numpy.polynomial import Chebyshev, Polynomial
from sklearn.preprocessing import StandardScaler

from ...settings import CLASSES


def input_names(model):
    return [name.partition("__")[2] for name in model["encode"].get_feature_names_out()]


def expanded(model, X):
    """Encoded rows with any powers added, and the steps that follow."""
    if "powers" not in model.named_steps:
        return X, model[1:]
    end = list(model.named_steps).index("powers") + 1
    return model[1:end].transform(X), model[end:]


def linear_weights(model, X):
    """The intercept and the weights, by name, read off predictions. `coef_` is for scaled inputs."""
    names, (H, rest) = ["(intercept)", *input_names(model)], expanded(model, X)
    sizes = np.where(H.any(axis=0), np.abs(H).max(axis=0), 1)
    scores = (rest.decision_function if CLASSES else rest.predict)(np.vstack([0 * sizes, np.diag(sizes)]))
    return names, [scores[0], *((scores[1:] - scores[0]).T / sizes).T]


def power_terms(model):
    """For each input: the names of its powers, and the kind of series and the domain that they are in."""
    powers, center = model.named_steps.get("powers"), model.named_steps.get("center")
    degree = getattr(powers, "degree", 1)
    for j, name in enumerate(input_names(model)):
        varied = powers.varied_[j] if hasattr(powers, "varied_") else True
        base, top = name if name.isidentifier() else f"({name})", degree if varied else min(degree, 1)
        names = [name, *(f"{base}^{power}" for power in range(2, top + 1))][:top]
        if varied and getattr(powers, "stable", False):
            yield names, Chebyshev, [powers.low_[j], powers.high_[j]]
        elif isinstance(center, StandardScaler):
            yield names, Polynomial, center.mean_[j] + center.scale_[j] * np.array([-1, 1])
        else:
            yield names, Polynomial, [-1, 1]


def plain_powers(model):
    """The weights' names, and the matrix that turns those of `expanded` into those of x, x², and so on."""
    terms, names = list(power_terms(model)), ["(intercept)"]
    matrix = np.eye(1 + sum(len(own) for own, _, _ in terms))
    for own, series, domain in terms:
        first = len(names)
        for k in range(len(own)):
            plain = series.basis(k + 1, domain).convert(kind=Polynomial).coef
            matrix[[0, *range(first, first + k + 1)], first + k] = plain
        names += own
    return names, matrix


def power_weights(model, X):
    """As `linear_weights`, for a model that may have powers."""
    names, matrix = plain_powers(model)
    return names, list(matrix @ np.array(linear_weights(model, X)[1][: len(names)]))
