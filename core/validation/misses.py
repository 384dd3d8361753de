"""Intervals for new rows from a model's misses on held-out rows, for fits that have no formula for them."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.checks import Array, Indices, check_number
from core.data.divisions import check_groups
from core.errors import InputError
from core.folds import Folds, take
from core.jobs import Job, part, run
from core.losses import mae
from core.model import Model
from core.stops import noting_stops, report_stop, warn_of
from core.textbook.cross_validation import miss_margin
from core.validation.cross_validation import fold_errors, prepare


@dataclass(frozen=True, eq=False)
class Misses:
    """How far each held-out row was from its prediction, listed like `folds.order`."""

    sizes: Array
    units: Indices  # each one's group or time, from 0; a number of its own if the folds have neither
    notes: tuple[str, ...] = ()

    @property
    def count(self) -> int:
        """How many rows, groups or times were held out."""
        return int(self.units.max()) + 1

    def margin(self, level: float = 0.95) -> float:
        """How near its prediction about the share `level` of new rows fall. Infinite for too few units."""
        return miss_margin(self.sizes, self.units, check_number(level, "level", above=0, below=1))

    @staticmethod
    def fewest(level: float) -> int:
        """The least `count` that gives a finite margin."""
        return math.ceil(level / (1 - level) - 1e-9)


def measuring_misses(
    model: Model,
    X: Any,
    y: Any,
    folds: Folds | float | str = 10,
    shuffle: bool = True,
    seed: int = 0,
    groups: Any = None,
    time: Any = None,
) -> Job[Misses]:
    """Predict each fold with a copy of the model that never saw it. Costs K fits.

    `groups` or `time` says which rows go together, also where ready-made Folds don't know it.
    """
    dealt_by = () if isinstance(folds, Folds) else (groups, time)
    X, y, folds, _ = prepare(model, X, y, folds, shuffle, seed, None, *dealt_by)
    if model.classifies:
        raise InputError("Misses give intervals for a number, and this model predicts a class.")

    def fold(training: Indices, held: Indices) -> Job[Array]:
        job = model.for_rows(folds, training).fitting(take(X, training), y[training])
        fit: Any = yield from part(job, 0, 2)
        if getattr(fit, "stopped_short_", False):
            report_stop(fit.trace_.reason)
            if fit.trace_.reason == "diverged":
                return np.full(len(held), np.nan)
        return np.abs(y[held] - (yield from part(fit.predicting(take(X, held)), 1, 2)))

    def missing() -> Job[Array]:
        if len(folds) == len(folds.order):  # Each fold's MAE is then a miss, and models have shortcuts.
            return (yield from fold_errors(model, X, y, folds, mae, None, [None]))[0]
        return np.concatenate((yield from folds.each(fold)))

    sizes, notes = yield from noting_stops(missing())
    if not np.isfinite(sizes).all():
        raise InputError(" ".join(["Some held-out rows get no prediction.", *notes]))
    alone = np.arange(len(y))
    ties = next(each for each in (groups, time, folds.groups, folds.time, alone) if each is not None)
    units = np.unique(check_groups(ties, len(y))[folds.order], return_inverse=True)[1]
    return Misses(sizes, units, notes)


def held_out_misses(
    model: Model,
    X: Any,
    y: Any,
    folds: Folds | float | str = 10,
    shuffle: bool = True,
    seed: int = 0,
    groups: Any = None,
    time: Any = None,
) -> Misses:
    """The model's misses on held-out rows. A prediction ± their `margin` is an interval for a new row."""
    result = run(measuring_misses(model, X, y, folds, shuffle, seed, groups, time))
    warn_of(result.notes)
    return result


def furthest_ahead(x: Array, folds: Folds) -> float:
    """How far above all its training rows' x a held-out row lay. Only forecasts and validation sets count."""
    if len(folds.order) == folds.rows:
        return 0.0
    tops = np.fmax.reduceat(x[folds.order], folds.bounds[:-1])
    known = np.fmax.accumulate(np.append(np.fmax.reduce(x[folds.fold_of < 0]), tops[:-1]))
    return float(np.fmax.reduce(tops - known, initial=0.0))
