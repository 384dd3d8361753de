"""Resample the linear models, drawing the same rows as the page. The numbers are left in `bootstraps`.

The encoding and any tuned value come from all the training rows, and are held fixed.
"""

import numpy as np
import pandas as pd
from scipy.linalg import null_space
from scipy.optimize import linprog
from sklearn.base import clone

from .. import given
from ..settings import CLASSES, LEVEL, SEED
from .conventions.weights import expanded
from .data import TARGET, TIES, train
from .fit import fits, reason, weights

if given.by_row:
    unit_of, RUN = np.arange(len(train)), 1
if given.by_group:
    unit_of, RUN = pd.factorize(train[TIES])[0], 1  # Groups are drawn whole.
if given.by_time:
    unit_of = np.unique(train[TIES], return_inverse=True)[1]
    RUN = round((unit_of.max() + 1) ** 0.5)  # Times are drawn in runs, which wrap around.
penalised = given.penalised


def resamples():
    rng, units = np.random.default_rng(SEED), unit_of.max() + 1
    for _ in range(given.resamples):
        starts = rng.integers(units, size=-(-units // RUN))
        counts = np.bincount((starts[:, None] + np.arange(RUN)).ravel()[:units] % units, minlength=units)
        yield np.arange(len(train)).repeat(counts[unit_of])


def unsettled(H, y):
    """Which weights these rows don't settle without a penalty, as when they lack a category."""
    if CLASSES and y.max() == 1:  # If a line separates the two classes, no weight has a best value.
        signed = H * (2 * y - 1)[:, None]
        if linprog(-signed.sum(axis=0), -signed, np.zeros(len(y)), bounds=(-1, 1)).fun < -1e-6:
            return np.ones(H.shape[1], dtype=bool)
    return (np.abs(null_space(np.linalg.qr(H, mode="r"), 1e-11)) > 1e-6).any(axis=1)


def resampled_weights(name):
    """Each resample's weights, with NaN for those that it doesn't settle."""
    X, y = fits[name]["encode"].transform(train), train[TARGET].to_numpy()
    names, whole = weights(fits[name], X)
    constant = np.full(len(X), float(np.any(whole[0])))
    H = np.column_stack([constant, expanded(fits[name], X)[0]])[:, : len(names)]
    if "independent" in fits[name].named_steps:
        H[:, 1:] *= fits[name]["independent"].support_
    H /= np.where(H.any(axis=0), np.abs(H).max(axis=0), 1)
    model = clone(fits[name])
    model["encode"].fit(train)
    for rows in resamples():
        drawn = np.full(np.shape(whole), np.nan)
        lost = ~H.any(axis=0) if name in penalised else unsettled(H[rows], y[rows])
        if not lost.all() and not (CLASSES and set(y[rows]) < set(y)):
            model[1:].fit(X[rows], y[rows])
            for feature, weight in zip(*weights(model, X), strict=True):
                drawn[names.index(feature)] = weight
            drawn[lost] = np.nan
        yield drawn.T


bootstraps = {}
for name in filter(fits.__contains__, given.resampled):
    print(f"\nBootstrap of {name}")
    try:
        drawn = np.array(list(resampled_weights(name)))
    except ValueError as error:
        print(f"  could not be resampled. {reason(error)}")
        continue
    each, shape = pd.DataFrame(drawn.reshape(len(drawn), -1)), drawn.shape[1:]
    each.loc[:, each.count() < 0.98 * each.count().max()] = np.nan  # These rest on too few rows to resample.
    ends = each.quantile([(1 - LEVEL) / 2, (1 + LEVEL) / 2]).to_numpy().T.reshape(*shape, 2)
    bootstraps[name] = {"standard errors": each.std().to_numpy().reshape(shape), "intervals": ends}
    for what, numbers in bootstraps[name].items():
        print(f"  {what}: {numbers.tolist()}")
