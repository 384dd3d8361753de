"""Tests, intervals and resampling for a project's models, and whether the usual formulas hold for each."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from itertools import permutations

import core
from app.workbench.analysis.held_out import column_of
from app.workbench.analysis.job_cache import Key
from app.workbench.analysis.study import Study
from app.workbench.state.spec import ModelSpec
from core import InputError, Job
from core.data.encoders import OneHot, Steps
from core.jobs import for_each

WITH_FORMULAS = ("least_squares", "logistic")
RESAMPLING = "The Inference tab's bootstrap shows how much the weights vary from sample to sample."
_TUNED = "Tuning chose this model for its fit, so the usual p-values and intervals would flatter it."


@dataclass(frozen=True)
class Obstacle:
    """Why a fit has no standard errors, p-values or intervals by formula, and what is valid instead."""

    why: str
    instead: str = RESAMPLING


def obstacle(study: Study, spec: ModelSpec) -> Obstacle | None:
    """None if the formulas hold. Everything that shows or exports their results asks here first."""
    if holds_untuned(study, spec):
        return Obstacle(
            _TUNED,
            "Compare gives an honest error. A copy fixed at the chosen value has bands and tests, but they "
            "leave out the doubt about that choice, so read them as a little too sure.",
        )
    if found := _of_model(spec) or _of_rows(study):
        return found
    model = study.fit(spec).model_
    if model.classifies:
        if model.separable_:
            instead = "With a penalty, the bootstrap shows how much the weights vary."
            if not (pure := _levels_of_one_class(study, spec)):
                return Obstacle(model.no_inference_, instead)
            why = (
                f"The training rows with {pure[0]} are all of one class, which makes the classes partly "
                "separable: some weights have no finite best value and no standard error."
            )
            return Obstacle(why, f"Filter out those rows, or drop that feature. {instead}")
        if study.project.classes:
            return Obstacle(
                "P-values and intervals by formula are for one class against another, or against the rest: "
                "under Features, choose a positive class."
            )
        return Obstacle(model.no_inference_) if model.no_inference_ else None
    if model.inference_.perfect:
        why = "The model passes through every training row, which leaves no noise to measure."
        return Obstacle(why, "If that is for want of rows, use fewer features.")
    return None


def holds_untuned(study: Study, spec: ModelSpec) -> bool:
    """Whether tuning a curve's flexibility is all that stands in the formulas' way."""
    return spec.tune in ("pieces", "degree") and obstacle(study, study.settled(spec)) is None


def _levels_of_one_class(study: Study, spec: ModelSpec) -> list[str]:
    """The categories among a classifier's inputs that leave no doubt about the class."""
    train, names = study.rows().train, tuple(study.categories(study.project.features_of(spec)))

    def find() -> list[str]:
        found = []
        for name in names:
            column = column_of(train.table, name).as_category()
            for code, level in enumerate(column.levels or ()):
                if len(labels := train.y[column.values == code]) and (labels == labels[0]).all():
                    found.append(f"{name} “{level}”")
        return found

    return study.cache.value(("levels of one class", study.examples_key, names), find)


def _of_model(spec: ModelSpec) -> Obstacle | None:
    if not spec.type.is_linear:
        why = f"{spec.type.label} has no weights to test, and no formula for intervals."
        return Obstacle(why, "Compare scores it on held-out rows.")
    if spec.tune:
        return Obstacle(_TUNED, "The test rows, or Compare, give an honest error.")
    if spec.type.selects:
        return Obstacle(
            "The search chose these features because they fit these rows, so the usual p-values would be too "
            "small and the intervals too narrow.",
            "The bootstrap repeats the search, and shows how often each feature is chosen.",
        )
    if spec.values.get("lam"):
        return Obstacle(
            "A penalty pulls the weights towards 0, so the usual p-values and intervals don't hold."
        )
    if spec.kind not in WITH_FORMULAS:
        return Obstacle("P-values and intervals by formula come with the models Least squares and Logistic.")
    return None


def _of_rows(study: Study) -> Obstacle | None:
    holding = study.rows().holding
    if holding.way == "rows":
        return None
    tie, drawn = {
        "repeats": ("some rows are copies of others", "each row with its copies"),
        "groups": (f"rows that share a “{holding.by}” may be alike", "whole groups"),
        "time": (f"rows close in “{holding.by}” may be alike", "runs of consecutive rows"),
    }[holding.way]
    return Obstacle(
        f"The usual p-values and intervals take every row as fresh evidence, but {tie}, so they could be far "
        "too sure.",
        f"The bootstrap draws {drawn} instead. If the rows are independent, hold out single rows "
        "under Split.",
    )


def inference_of(study: Study, spec: ModelSpec) -> "core.Inference":
    fit = study.fit(spec)
    return study.cache.value(("inference", study.examples_key, fit), lambda: fit.inference_)


def sound_models(study: Study) -> dict[str, ModelSpec]:
    """The models that can be fitted, and for which the formulas hold, by name."""
    found = {}
    for name, spec in zip(study.project.names, study.project.models, strict=True):
        with suppress(InputError):
            if obstacle(study, spec) is None:
                found[name] = spec
    return found


def whole_terms(study: Study, spec: ModelSpec) -> dict[str, list[str]]:
    """The features that no single weight speaks for, each with all the features that are made from it.

    Testing a category without its products would give an answer that depends on its baseline.
    """
    fit, table = study.fit(spec), study.table()
    columns = {feature: set(core.columns_used(table, feature)) for feature in fit.features}
    categories = {term.feature for term in fit.encoding_ if isinstance(term.encoders[0], OneHot)}
    found: dict[str, list[str]] = {}
    for feature, positions in fit.terms().items():
        group = [
            feature,
            *(other for other in columns if other != feature and columns[other] >= columns[feature]),
        ]
        is_new = all(set(group) != set(each) for each in found.values())
        if is_new and (len(positions) > 1 or (feature in categories and len(group) > 1)):
            found[feature] = group
    return found


def loses_the_constant(fit: core.Pipeline, dropped: Collection[str]) -> bool:
    """Whether these features hold all the categories and steps that stand in for an intercept."""
    levels = {t.feature for t in fit.encoding_ if all(isinstance(e, OneHot | Steps) for e in t.encoders)}
    return fit.drop is None and bool(levels) and levels <= set(dropped) < set(fit.features)


def term_tests(study: Study, spec: ModelSpec) -> "dict[str, core.NestedTest]":
    fit, train, groups = study.fit(spec), study.rows().train, whole_terms(study, spec)

    def testing() -> "Job[list[core.NestedTest]]":
        return for_each(
            list(groups.values()), lambda group: core.testing_drop(fit, train.table, train.y, group)
        )

    tests = study.need("term tests", spec.fixed(), "Testing the features of", testing) if groups else []
    return dict(zip(groups, tests, strict=True))


def nested_tests(study: Study) -> "dict[tuple[str, str], core.NestedTest]":
    """The test of each pair of sound models, smaller then bigger, in which one is nested in the other."""
    table, models, found = study.rows().train.table, sound_models(study), {}
    fits = {name: study.fit(spec) for name, spec in models.items()}

    def testing(pair: tuple[str, str]) -> "Job[core.NestedTest | None]":
        try:
            return (yield from core.testing_nested(fits[pair[0]], fits[pair[1]], table))
        except InputError:
            return None

    counts = {name: inference_of(study, spec).count for name, spec in models.items()}
    if pairs := [(small, big) for small, big in permutations(fits, 2) if counts[small] < counts[big]]:
        key: Key = ("nested", study.examples_key, tuple(fits.items()))
        tests = study.cache.need(key, "Testing the nested models", lambda: for_each(pairs, testing))
        found = {pair: test for pair, test in zip(pairs, tests, strict=True) if test is not None}
    return found


def bootstrap_of(study: Study, spec: ModelSpec) -> "core.Bootstrap":
    project, train, spec = study.project, study.rows().train, study.settled(spec)
    model, settings = study.pipeline(spec), (project.resamples, project.seed)

    def resampling() -> "Job[core.Bootstrap]":
        return core.bootstrapping(model, train.table, train.y, *settings, **train.ties)

    return study.need("bootstrap", spec, "Resampling", resampling, *settings)
