"""Fitting one model to many small training sets, to see how much its fit depends on the sample."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from core.checks import Array, Mask
from core.jobs import Job, between, for_each, part
from core.model import Model
from core.models._direct import DirectModel
from core.models._local import DistanceModel
from core.numerics.linear.many_samples import predicting_together
from core.numerics.linear.shared_basis import samples_sharing

BATCH = 50


def refitting(
    model: Model, name: str | None, values: Sequence[Any], X: Array, Y: Array, queries: Array
) -> Job[Array]:
    """Predictions, (V, R, Q), of the model at V values of `name`, fitted to each of R training sets.

    Set r has inputs X[r], (N, d), and targets Y[r], (N,), and is asked about queries[r], (Q, d).
    Costs V × R fits. Least squares, ridge and the lasso fit many sets and all values at once, and
    local models take one fit per set for every k or bandwidth.
    """
    models = model.variants(name, values)
    predictions = np.empty((len(models), *queries.shape[:2]))
    stacked = np.flatnonzero(_can_stack(model, name, values, X))
    batches = [stacked[start : start + BATCH] for start in range(0, len(stacked), BATCH)]
    job = for_each(batches, lambda sets: _together(models, name, X[sets], Y[sets], queries[sets]))
    settled = np.zeros(len(X), dtype=bool)
    for sets, found in zip(batches, (yield from between(job, 0, len(stacked) / len(X))), strict=True):
        predictions[:, sets], settled[sets] = found
    alone = np.flatnonzero(~settled).tolist()
    rest = for_each(alone, lambda r: _alone(model, name, values, X[r], Y[r], queries[r]))
    for r, predicted in zip(alone, (yield from between(rest, len(stacked) / len(X), 1)), strict=True):
        predictions[:, r] = predicted
    return predictions


def _alone(
    model: Model, name: str | None, values: Sequence[Any], X: Array, y: Array, queries: Array
) -> Job[Array]:
    """The predictions from one training set, (V, Q)."""
    if isinstance(model, DistanceModel) and model.shares(name):
        models = model.variants(name, values)
        fitted = yield from part(models[0].fitting(X, y), 0, 2)
        return (yield from part(fitted.collecting(queries, models), 1, 2))

    def predicting(variant: Model) -> Job[Array]:
        fitted = yield from part(variant.fitting(X, y), 0, 2)
        fitted.warn()
        return (yield from part(fitted.predicting(queries), 1, 2))

    return np.array((yield from for_each(model.variants(name, values), predicting)))


def _can_stack(model: Model, name: str | None, values: Sequence[Any], X: Array) -> Mask:
    """Which sets, (R,), can be solved in one stack, at all the values."""
    if isinstance(model, DirectModel) and (name is None or name in model.swept):
        models = model.variants(name, values)
        for each in models:
            each.check(X.shape[2])
        if len({each.is_penalized() for each in models}) == 1:
            return samples_sharing(X, max(each.degree for each in models), models[0].is_penalized())
    return np.zeros(len(X), dtype=bool)


def _together(
    models: Sequence[Any], name: str | None, X: Array, Y: Array, queries: Array
) -> Job[tuple[Array, Mask]]:
    """The predictions from one stack of sets, (V, R, Q), and which sets they settle."""
    widest: DirectModel = max(models, key=lambda each: each.degree)
    name = name or widest.swept[0]
    return predicting_together(widest, name, [getattr(each, name) for each in models], X, Y, queries)
