"""The Predict tab: the selected model's prediction for typed inputs, or for every row of a new file."""

from functools import partial
from typing import Any

import numpy as np

import core
from app.widgets import Choice, Html, Text, fmt, h, number, table
from app.widgets.html import Child
from app.workbench.analysis.fitted import gives_probabilities, predictable
from app.workbench.analysis.outcomes import as_outcomes, date_unit, decided, logarithm_in
from app.workbench.analysis.query import query_entries, query_of, row_entries
from app.workbench.analysis.typed_values import entered
from app.workbench.frame.page import Page, listed, note
from app.workbench.paper.print_view import PaperView
from app.workbench.results import explain, intervals, many_classes, notices, predict_file, predict_row
from app.workbench.results.curves import model_role
from app.workbench.state.notes import note_on
from core import InputError

_MENU_LEVELS = 100


def draw(page: Page) -> Child:
    project = page.project
    if isinstance(page.view, PaperView):
        return [_printed(page), predict_file.draw(page)]
    return [
        h("h2", f"Predict with {project.name}"),
        page.section("query-row", partial(predict_row.box, page)),
        page.section("query", partial(_form, page)),
        page.section("prediction", partial(_prediction, page)),
        predict_file.draw(page),
    ]


def _printed(page: Page) -> Child:
    """Only once the student has asked for a prediction, or written about one."""
    project = page.project
    if not (project.query or project.query_row or note_on(project, "predict", project.selected)):
        return None

    def inputs() -> Html:
        lines = [
            (page.axis(name), text) for name, text in query_entries(page.study, page.project.model).items()
        ]
        return table("The inputs", ["Input", "Value"], lines)

    return [
        h("h2", f"A prediction by {project.name}"),
        page.section("query", inputs),
        page.section("prediction", partial(_prediction, page)),
    ]


def _form(page: Page) -> Html:
    study = page.study

    def change(name: str, text: str) -> None:
        entered(study, name, text)
        given = dict(page.bench.project.query) | row_entries(study, page.project.model) | {name: text}
        page.change(query=tuple(sorted(given.items())), query_row="")

    def control(name: str, text: str) -> Html:
        levels = study.levels(name) if study.table().kind(name) == "category" else ()
        box: Any = Text(page.axis(name), "")
        if 0 < len(levels) <= _MENU_LEVELS:
            box = Choice(name, "", {level: level for level in (*levels, text)}, menu=True)
        return page.view.control(
            f"input-{study.table().columns.index(name)}", box, text, partial(change, name)
        )

    return h(
        "div",
        (control(name, text) for name, text in query_entries(page.study, page.project.model).items()),
        class_="wb-form",
    )


def _prediction(page: Page) -> Child:
    project, study, view = page.project, page.study, page.view
    fit = study.trusted(project.model)
    query = query_of(study, project.model)
    if gaps := predictable(query, fit).dropped:
        if empty := [name for name in query.columns if query.missing(name)[0]]:
            raise InputError(f"Give a value for {listed(empty, 6)}.")
        raise InputError(f"There is no prediction here, because {next(iter(gaps))}.")
    value = fit.predict(query)[0]
    label = f"Predicted {project.target}"
    if np.isnan(value):
        raise InputError("There is no prediction here: the window holds no training row.")
    graded = project.classifies and not project.classes and gives_probabilities(fit)
    if graded:
        probability = fit.predict_proba(query)[:, 1]
        value = decided(project, [value], probability)[0]
    if project.classifies or date_unit(study):
        if not (text := as_outcomes(study, [value])[0]):
            raise InputError(f"The prediction is the year {fmt(value)}, which is beyond the calendar.")
        view.says = f"{label}: {text}."
        view.readout(label, text, role=model_role(page))
        if graded:
            view.readout(f"Probability of {project.positive}", probability[0])
    else:
        view.says = f"{label}: {fmt(value)}."
        view.readout(label, value, page.unit(project.target), role=model_role(page))
    inverse = None if isinstance(view, PaperView) else explain.inverse(page, fit, query, value)
    return [
        notices.solver_warning(fit, project.name),
        view.show_readouts(),
        None if project.classifies else _without_logarithm(page, value),
        predict_row.answer(page),
        many_classes.probabilities(page, fit, query) if project.classes else _threshold(page, fit),
        intervals.of_query(page, fit, query),
        notices.unlike_training(page, fit, query),
        inverse,
        explain.picture(page, fit, query, value),
        explain.neighbours(page, fit, query),
    ]


def _without_logarithm(page: Page, value: float) -> Child:
    if not (log := logarithm_in(page.study, page.project.target)):
        return None
    return note(
        f"That makes {log.column} ",
        number(log.undo(value), 4),
        f" {page.unit(log.column)}".rstrip(),
        ". Undoing a logarithm gives a typical value, not the mean.",
    )


def _threshold(page: Page, fit: core.Pipeline) -> Child:
    project = page.project
    if project.threshold == 0.5 or not project.classifies or not gives_probabilities(fit):
        return None
    return note(
        f"“{project.positive}” is predicted where its probability is at least {fmt(project.threshold)}, "
        "the threshold set on the Fit tab."
    )
