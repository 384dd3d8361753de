"""The Compare tab: every model on the same rows and folds."""

from contextlib import suppress
from typing import Any

import numpy as np

import core
from app.widgets import Html, Plot, h, table
from app.widgets.html import Child
from app.widgets.theme import series
from app.workbench.analysis.rows import PARTS
from app.workbench.frame.page import Page, listed, note
from app.workbench.results import conventions, curves, nested_models, notices, side_by_side
from app.workbench.results.errors import headline, reveal
from app.workbench.results.evidence import stacking
from app.workbench.state.names import baseline_name
from core import InputError
from core.checks import counted


def draw(page: Page) -> Child:
    return [
        h("h2", "Compare the models"),
        h("div", page.setting("compare_by"), class_="wb-form"),
        page.section("comparison", lambda: _comparison(page)),
        page.detail("side-by-side", "Weights side by side", lambda: side_by_side.weights(page))
        if len(page.project.models) > 1
        else None,
        page.section("held-out", lambda: _held_out(page)),
        page.section("nested", lambda: nested_models.draw(page)),
        page.section("overlay", lambda: _overlay(page)),
    ]


def _comparison(page: Page) -> Child:
    project, study, view = page.project, page.study, page.view
    results, failures = {baseline_name(project): study.baseline()}, []
    for name, spec in zip(project.names, project.models, strict=True):
        try:
            results[name] = study.validation(spec)
            if not results[name].usable:
                reason = " ".join(results.pop(name).notes)
                raise InputError(
                    reason or "Some held-out rows have no training row in their window. Widen it."
                )
        except InputError as error:
            failures.append(page.objection(f"{name} could not be scored. {error}"))
    comparison = core.Comparison(results)
    view.says = comparison.verdict
    own = results.keys() & {project.name}
    nested = " A tuned model is tuned afresh inside each fold, by folds of its own (nested cross-validation)."
    paired = " The noise is that of the gap between the best two, fold by fold: a 95% margin."
    by_folds, rows = project.compare_by == "folds", study.rows()
    method = {
        "folds": f"Every model is scored on the same {conventions.of_folds(project, rows)}.",
        "loo": conventions.of_leaving_one_out(rows),
        "validation": f"Every model is fitted to {conventions.training_rows(rows)} and scored on "
        f"{counted(len(rows.parts['validation']), 'validation row')}.",
    }[project.compare_by]
    if project.compare_by == "validation":
        nested, paired = " A tuned model is tuned here by folds of the training rows alone.", ""
    training = (
        " RSS is a sum, so the training rows' is larger just because there are more of them."
        if project.loss == "rss"
        else " A training error far below the held-out error is a sign of overfitting."
    )
    return [
        failures,
        h("p", view.says, class_="wb-verdict"),
        _table(page, comparison),
        map(note, comparison.notes),
        page.plots(_dots(page, comparison)),
        note(
            method,
            nested if any(spec.tune for spec in project.models) else None,
            paired if len(comparison.ranking) > 1 else None,
            training,
        ),
        view.disclosure("fold-table", "The error in each fold", lambda: _folds(page, comparison))
        if by_folds
        else None,
        headline(page, {f"CV {project.loss_name}, {name}": results[name].mean for name in own}),
    ]


def _table(page: Page, comparison: core.Comparison) -> Html:
    project = page.project
    specs = dict(zip(project.names, project.models, strict=True))
    lines: list[list[Any]] = []
    folded = project.compare_by != "validation"
    squared = project.loss == "mse"  # then its root is shown too, which is in the target's units
    for name in comparison.ranking:
        spec, result = specs.get(name), comparison[name]
        parts = (conventions.settings_of(spec), listed(project.features_of(spec), 2)) if spec else ()
        about = "; ".join(filter(None, parts))
        root = [np.sqrt(result.mean)] if squared else []
        spread = [result.se] if folded else []
        training = None
        with suppress(InputError):  # a fit to all the rows may fail where the folds' did not
            training = page.study.training_error(spec)
        settings = h("span", about or "no features", class_="wb-about")
        lines.append([name, training, result.mean, *spread, *root, settings])
    header = [
        "Model",
        f"Training {project.loss_name}",
        f"{'CV' if folded else 'Validation'} {project.loss_name}",
        *(["Standard error"] if folded else []),
        *(["√MSE"] if squared else []),
        "Settings and features",
    ]
    caption = f"{'Cross-validation' if folded else 'Validation'} error, lowest first"
    return stacking(table(caption, header, lines, digits=4, highlight=0))


def _dots(page: Page, comparison: core.Comparison) -> Plot:
    names, project = comparison.ranking, page.project
    key = {"folds": " (small marks: each fold; large: their mean)", "loo": " (± 1 standard error)"}
    plot = page.view.plot(
        "comparison",
        f"{project.loss_label} on held-out rows{key.get(project.compare_by, '')}",
        "",
        y_range=(-len(names) + 0.5, 0.75),
        y_ticks=[],
        height=60 + 52 * len(names),
    )
    plot.hline(-np.arange(len(names)), role="grid")
    left = np.inf
    for i, name in enumerate(names):
        role, result = (
            series(project.names.index(name)) if name in project.names else "muted",
            comparison[name],
        )
        if project.compare_by == "loo":  # a mark for each row would hide the means
            spread = np.array([result.mean - result.se, result.mean + result.se])
            plot.segments(spread[0], -i, spread[1], -i, role=role, width=2.5, dash="solid")
        else:
            spread = result.errors
            plot.points(spread, np.full(len(spread), -i), role=role, size=7, alpha=0.45)
        left = min(left, float(spread.min()))
        plot.points(result.mean, -i, role=role, size=15, alpha=1)
    plot.text(left, 0.12 - np.arange(len(names)), names, side="above right")
    return plot


def _folds(page: Page, comparison: core.Comparison) -> Html:
    names = comparison.ranking
    lines = zip(
        range(1, len(comparison.folds) + 1), *(comparison[name].errors for name in names), strict=True
    )
    return table(f"{page.project.loss_label} in each fold", ["Fold", *names], lines, digits=4)


def _held_out(page: Page) -> Child:
    """The fitted models' errors on the validation rows, and on the test rows once they are revealed."""
    project, study = page.project, page.study
    parts = [name for name in study.visible_parts() if name != "train"]
    loss = core.error_rate if project.classifies else core.LOSSES[project.loss]
    lines, warnings = [], []
    for name, spec in zip(project.names, project.models if parts else (), strict=False):
        with suppress(InputError):  # the table above says why
            warnings.append(notices.solver_warning(study.trusted(spec), name))
            errors = [loss(study.rows().parts[part].y, study.predictions(spec, part)) for part in parts]
            lines.append([name, *errors])
    header = ["Model", *(f"{PARTS[part]} {loss.name}" for part in parts)]
    chose = "validation" in parts and any(
        spec.tune and spec.tune_by == "validation" for spec in project.models
    )
    return [
        table("Fitted to all the training rows", header, lines, digits=4) if lines else None,
        warnings,
        note("A model that was tuned on the validation rows has an unfair advantage on them.")
        if chose
        else None,
        reveal(page),
    ]


def _overlay(page: Page) -> Child:
    project, study = page.project, page.study
    columns = {curves.only_input(study, spec) for spec in project.models}
    column = columns.pop()
    if columns or column is None or project.classes:
        return None
    plot = curves.data_plot(page, "overlay", column)
    for i, spec in enumerate(project.models):
        with suppress(InputError):
            study.trusted(spec)
            plot.line(
                *curves.curve(study, spec, column),
                role=series(i),
                label=project.names[i],
                label_at=1 - i / len(project.models),
            )
    return [h("h3", "The fits, overlaid"), page.plots(plot), curves.with_data(page, "overlay-data", plot)]
