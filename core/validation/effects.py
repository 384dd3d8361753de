"""How a fitted Pipeline's prediction changes with one column, while the others stay at typical values."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from core.checks import Array, check_fitted
from core.data.effect_grid import EffectGrid, effect_grid
from core.data.features import listed
from core.data.table import as_table
from core.errors import InputError
from core.jobs import Job, run
from core.model import Model
from core.models.pipeline import Pipeline
from core.validation.tuned import Tuned


@dataclass(frozen=True, eq=False)
class Effect(EffectGrid):
    """The predictions on a grid of G curves of P points.

    `predicted` is (G, P): a number, the probability of the second class, or else the classifier's score.
    With K > 2 classes it is (G, P, K). It is NaN where a formula has no value, or a group no rows.
    """

    predicted: Array
    band: Array | None  # (G, P, 2): the confidence interval of each mean prediction

    @property
    def slopes(self) -> Array | None:
        """Each curve's rise for one unit of the column, (G,), if they are all straight lines."""
        y = self.predicted
        if self.levels or y.ndim > 2 or not (np.isfinite(y).all() and np.ptp(self.x, axis=1).all()):
            return None
        chords = np.linspace(y[:, 0], y[:, -1], y.shape[1], axis=1)
        straight = np.abs(y - chords).max() <= 1e-9 * np.ptp(y) + 1e-12 * np.abs(y).max()
        return (y[:, -1] - y[:, 0]) / np.ptp(self.x, axis=1) if straight else None


def tracing_effect(
    fit: Model, X: Any, column: str, by: str | None = None, level: float | None = None
) -> Job[Effect]:
    """Predict across one column of the training rows X, with the others at their median or commonest value.

    `by` is a column whose values each get a curve. By default it is one that shares a feature with
    `column`, as in a product; "" gives one curve. `level` asks for confidence intervals.
    """
    pipeline = _pipeline_of(fit)
    if level is not None and not hasattr(pipeline, "predict_interval"):
        raise InputError(f"{pipeline.model!r} has no formula for confidence intervals. Leave out the level.")
    grid = effect_grid(as_table(X), listed(pipeline.features), column, by, pipeline.missing)
    if not pipeline.classifies:
        values = yield from pipeline.predicting(grid.rows)
    elif hasattr(pipeline, "predict_proba"):
        values = pipeline.predict_proba(grid.rows)
        values = values[:, 1] if values.shape[1] == 2 else values
    else:
        values = pipeline.decision_function(grid.rows)

    def as_curves(found: Array) -> Array:
        whole = np.full((grid.x.size, *found.shape[1:]), np.nan)
        whole[grid.places] = found
        return whole.reshape(*grid.x.shape, *found.shape[1:])

    band = None if level is None else as_curves(pipeline.predict_interval(grid.rows, "mean", level))
    return Effect(**vars(grid), predicted=as_curves(values), band=band)


def effect(fit: Model, X: Any, column: str, by: str | None = None, level: float | None = None) -> Effect:
    """The numbers of an effect plot, for any model: see `tracing_effect`."""
    return run(tracing_effect(fit, X, column, by, level))


def _pipeline_of(fit: Model) -> Pipeline:
    while isinstance(fit, Tuned):
        check_fitted(fit, "model_")
        fit = fit.model_
    if not isinstance(fit, Pipeline):
        raise InputError("Effects go by the names of columns, so they need a fitted Pipeline.")
    check_fitted(fit, "encoding_")
    return fit
