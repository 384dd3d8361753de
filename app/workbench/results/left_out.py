"""The rows that the student has left out, and what that did to the fit."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

import core
from app.widgets import Html, Plot, h, table
from app.widgets.html import Child
from app.workbench.analysis.job_cache import NO_RESULT
from app.workbench.analysis.row_names import cell_texts
from app.workbench.analysis.study import Study
from app.workbench.frame.page import Page, listed, note
from app.workbench.results import curves
from app.workbench.results.evidence import stacking
from core.checks import counted

_MOST_BUTTONS = 12
_MOST_WEIGHTS = 200
_CAUTION = (
    "Leave a row out for good only if it is wrong or doesn't belong. "
    "Dropping rows because they fit badly makes errors and p-values look better than they are."
)


def notice(page: Page) -> Child:
    """It needs no results, so rows can be put back even when nothing can be fitted without them."""
    numbers = page.project.left_out_rows
    if not numbers:
        return None

    def put_back(name: str, label: str, *back: int) -> Html:
        kept = tuple(number for number in numbers if number not in back)
        return page.action(name, label, partial(page.change, left_out_rows=kept), class_="wb-link")

    names = listed([str(number) for number in numbers], 40)
    buttons = [put_back(f"put-back-{n}", f"Put back row {n}", n) for n in numbers[:_MOST_BUTTONS]]
    if len(numbers) > 1:
        buttons.append(put_back("put-back", "Put them all back", *numbers))
    return h(
        "div",
        h(
            "p",
            f"You left out {'rows' if len(numbers) > 1 else 'row'} {names}.",
            page.when_ready(partial(_held_out, page), None),
        ),
        h("div", buttons, class_="wb-row"),
        page.detail("left-out", "What that changes", lambda: [values(page), changes(page), note(_CAUTION)]),
        class_="wb-notice wb-body",
    )


def _held_out(page: Page) -> str:
    """Says which of the rows a later split has taken out of training."""
    parts = page.study.rows().parts
    scored = np.concatenate([parts["validation"].rows, parts["test"].rows]) + 1
    if not (numbers := [str(n) for n in np.intersect1d(scored, page.project.left_out_rows)]):
        return ""
    which = f"rows {listed(numbers, 40)}, so they are" if numbers[1:] else f"row {numbers[0]}, so it is"
    return f" The split now holds out {which} scored like the rest: only training rows can be left out."


def values(page: Page) -> Child:
    """The rows' targets and inputs."""
    project, study, rows = page.project, page.study, page.study.rows().left_out
    absent = [str(number) for number in project.left_out_rows if number - 1 not in rows.rows]
    used = [name for spec in project.models for name in study.inputs(spec)]
    names = list(dict.fromkeys([*core.columns_used(rows.table, project.target), *used]))[:8]
    lines = zip(map(str, rows.rows + 1), *(cell_texts(rows.table.column(n)) for n in names), strict=True)
    used_for = "sampled" if study.rows().sampled_from else "training"
    return [
        table("Rows that you left out", ["Row", *names], lines) if len(rows) else None,
        note(f"Not among the {used_for} rows in any case: {listed(absent, 40)}.") if absent else None,
    ]


def _every_row(study: Study) -> str:
    return "With every sampled row" if study.rows().sampled_from else "With every row"


def _with_every_row(study: Study) -> Study:
    return Study(replace(study.project, left_out_rows=()), study.cache)


def changes(page: Page) -> Child:
    """The selected model's weights with the rows and without them."""
    study, spec = page.study, page.project.model
    count = len(study.rows().left_out)
    if not count or not hasattr(study.fit(spec).model_, "coef_") or study.fit(spec).coef_.ndim > 1:
        return None
    before, after = (
        dict(zip(["(intercept)", *fit.feature_names()], [fit.intercept_, *fit.coef_], strict=True))
        for fit in (_with_every_row(study).fit(spec), study.fit(spec))
    )
    lines = [(name, weight, after.get(name)) for name, weight in before.items()][:_MOST_WEIGHTS]
    header = ["Feature", _every_row(study), f"Without {counted(count, 'row')}"]
    return [
        stacking(table(f"How the weights of {page.project.name} change", header, lines, digits=5)),
        note(
            "The two fits don't have the same features, as when a category has lost its last row. If that "
            "was the baseline, the other weights are now measured from another."
        )
        if before.keys() != after.keys()
        else None,
    ]


def add_curve(page: Page, plot: Plot, column: str) -> None:
    """The fit as it would be with every row, once that is known."""
    if len(page.study.rows().left_out):
        with suppress(*NO_RESULT):
            x, y = curves.curve(_with_every_row(page.study), page.project.model, column)
            plot.line(
                x, y, role="muted", dash="dashed", width=1.5, label=_every_row(page.study), label_at=None
            )
