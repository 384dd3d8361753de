"""The effect of each of a model's columns, worked out on demand and remembered."""

from functools import partial

import core
from app.workbench.analysis.study import Study
from app.workbench.state.spec import ModelSpec
from core.data.effect_grid import MOST_GROUPS, discrete_columns

MOST_EXPORTED = 24  # of a model's effect plots


def discrete(study: Study, spec: ModelSpec) -> dict[str, int]:
    """The model's columns that put rows into groups, and how many groups each makes in the training rows."""
    features, train = study.project.features_of(spec), study.rows().train
    key = ("discrete", study.examples_key, features)
    return study.cache.value(key, lambda: discrete_columns(train.table, list(features)))


def number_and_category(study: Study, spec: ModelSpec) -> tuple[str, str] | None:
    """The columns of a model that reads one of each, with few enough groups to draw a line for each."""
    if len(study.inputs(spec)) != 2 or study.project.classes:
        return None
    groups = discrete(study, spec)
    if len(groups) != 1 or not 1 < max(groups.values()) <= MOST_GROUPS:
        return None
    (number,) = (name for name in study.inputs(spec) if name not in groups)
    return number, next(iter(groups))


def effect(
    study: Study, spec: ModelSpec, column: str, level: float | None, by: str | None = None
) -> core.Effect:
    job = partial(core.tracing_effect, study.trusted(spec), study.rows().train.table, column, by, level)
    return study.need("effect", study.settled(spec), "Tracing effects in", job, column, by, level)


def features_with(study: Study, spec: ModelSpec, column: str) -> tuple[str, ...]:
    table = study.table()
    return tuple(name for name in study.project.features_of(spec) if column in core.columns_used(table, name))


def effect_test(study: Study, spec: ModelSpec, column: str) -> core.NestedTest:
    """The test of every feature that uses the column, all at once."""
    train, dropped = study.rows().train, features_with(study, spec, column)
    job = partial(core.testing_drop, study.trusted(spec), train.table, train.y, dropped)
    return study.need("effect test", study.settled(spec), "Testing the terms of", job, dropped)
