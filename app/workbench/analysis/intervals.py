"""Intervals around a model's predictions: by formula where that holds, or else from held-out misses."""

from collections.abc import Hashable
from functools import partial

import numpy as np

import core
from app.workbench.analysis.fitted import predictable
from app.workbench.analysis.held_out import column_of
from app.workbench.analysis.inference import inference_of, obstacle
from app.workbench.analysis.job_cache import later
from app.workbench.analysis.study import Study
from app.workbench.state.spec import ModelSpec
from core import InputError, Job, Table
from core.checks import Array, Indices
from core.jobs import for_each, silently
from core.validation.misses import furthest_ahead

Ranges = dict[str, tuple[float, float]]
_ROWS_AT_ONCE = 5000


def by_misses(study: Study, spec: ModelSpec) -> bool:
    """Whether held-out misses stand in for the formulas. A fit through every row is too unlike its folds'."""
    if study.project.classifies or obstacle(study, spec) is None:
        return False
    if spec.kind not in ("least_squares", "subset"):
        return True
    found = inference_of(study, spec)
    return isinstance(found, core.LeastSquaresInference) and not found.perfect


def misses_of(study: Study, spec: ModelSpec) -> "core.Misses":
    """On the rows and folds that Compare uses, where a tuned model is tuned afresh in each."""
    p, model, (rows, folds) = study.project, study.honest(spec), study.compared_on()
    job = partial(core.measuring_misses, model, rows.table, rows.y, folds, **rows.ties)
    return study.need("misses", spec, "Measuring the misses of", job, p.compare_by, *study.scoring_key)


def margin_of(study: Study, spec: ModelSpec) -> float:
    """How far an interval from misses reaches on each side. Raises InputError if there are too few."""
    p, misses, holding = study.project, misses_of(study, spec), study.rows().holding
    if misses.count < (fewest := misses.fewest(p.level)):
        units = {"rows": "rows", "repeats": "different rows"}.get(holding.way, f"values of “{holding.by}”")
        raise InputError(
            f"At {p.level:.0%}, that takes at least {fewest} held-out {units}, and here there are "
            f"{misses.count}."
        )
    job = partial(later, partial(misses.margin, p.level))
    return study.need("margin", spec, "Ranking the misses of", job, p.level, p.compare_by, *study.scoring_key)


def tested_ranges(study: Study, spec: ModelSpec) -> Ranges:
    """The inputs that the misses speak for: the training rows' range, and as far beyond as folds forecast."""
    if not by_misses(study, spec):
        return {}
    train, (rows, folds) = study.rows().train, study.compared_on()

    def ends(name: str) -> tuple[float, float]:
        seen, x = train.numbers(name), rows.numbers(name)
        below, above = furthest_ahead(-x, folds), furthest_ahead(x, folds)
        return np.fmin.reduce(seen) - below, np.fmax.reduce(seen) + above

    names = tuple(name for name in study.inputs(spec) if study.table().kind(name) != "category")
    key = ("tested ranges", study.examples_key, names, study.project.compare_by, *study.scoring_key)
    return study.cache.value(key, lambda: {name: ends(name) for name in names})


def bounded_rows(fit: core.Pipeline, rows: Table, ranges: Ranges) -> Indices:
    """The rows that get an interval: those with a prediction, known categories and inputs in `ranges`."""
    usable = predictable(rows, fit).rows
    for name, levels in fit.unseen(rows.take(usable)).items() if len(usable) else ():
        cells = column_of(rows, name).as_category().cells()
        usable = usable[~np.isin(cells[usable], levels)]
    for name, (low, high) in ranges.items():
        x = rows.numbers(name)[usable]
        usable = usable[~((x < low) | (x > high))]
    return usable


def intervals_at(study: Study, spec: ModelSpec, rows: Table, *key: Hashable) -> dict[str, Array]:
    """Those that are valid, for the "mean" or a "new" row: (N, 2), with NaN for a row that has none.

    `key` stands for the rows.
    """
    margin = margin_of(study, spec) if by_misses(study, spec) else None
    if margin is None and obstacle(study, spec):
        return {}
    fit, level, ranges = study.fit(spec), study.project.level, tested_ranges(study, spec)
    kinds = ["new"] if margin is not None else ["mean"] if fit.classifies else ["mean", "new"]

    def bounding() -> Job[dict[str, Array]]:
        usable = bounded_rows(fit, rows, ranges)
        ends = {kind: np.full((len(rows), 2), np.nan) for kind in kinds}

        def bound(start: int) -> Job[None]:
            some = usable[start : start + _ROWS_AT_ONCE]
            matrix = yield from silently(fit.transforming(rows.take(some)))
            for kind, each in ends.items():
                if margin is None:
                    each[some] = fit.model_.predict_interval(matrix, kind, level)
                else:
                    each[some] = np.add.outer((yield from fit.model_.predicting(matrix)), [-margin, margin])

        yield from for_each(range(0, len(usable), _ROWS_AT_ONCE), bound)
        return ends

    depends_on = (level, margin, *ranges.items(), *key)
    return study.need("intervals", study.settled(spec), "Finding the intervals of", bounding, *depends_on)
