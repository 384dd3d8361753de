"""Intervals around predictions: bands on a plot, and numbers on Predict."""

from collections.abc import Hashable
from typing import Any

import numpy as np

import core
from app.widgets import Plot, fmt, h, table
from app.widgets.html import Child
from app.workbench.analysis.inference import obstacle
from app.workbench.analysis.intervals import by_misses, intervals_at, margin_of, misses_of
from app.workbench.analysis.job_cache import NO_RESULT
from app.workbench.analysis.outcomes import as_outcomes, date_unit, logarithm_in
from app.workbench.analysis.query import query_entries
from app.workbench.frame.page import Page, note
from app.workbench.paper.print_view import PaperView
from app.workbench.results import conventions, no_bands
from app.workbench.results.evidence import digits_for, percent
from core import InputError, Table
from core.checks import Array, counted

_FOR = {"mean": "The mean of all such rows", "new": "One new row"}


def _wanted(page: Page, rows: Table, *key: Hashable, without: Any = InputError) -> dict[str, Array]:
    """The selected model's intervals at these rows, if they are asked for.

    There are none while asking for its misses raises `without`. `switch` says why.
    """
    study, spec = page.study, page.project.model
    if not page.project.bands:
        return {}
    if by_misses(study, spec):
        try:
            margin_of(study, spec)
        except without:
            return {}
    return intervals_at(study, spec, rows, *key)


def add_bands(
    page: Page, plot: Plot, x: Array, rows: Table, *, role: str, group: str = "", named: bool = True
) -> None:
    """Shade the intervals along a curve through these rows. `group` tells apart curves with the same x."""
    level, subject = percent(page.project), "the probability" if page.project.classifies else "the mean"
    found = _wanted(page, rows, x.tobytes(), *rows.columns, group, without=NO_RESULT)
    for kind, ends in reversed(found.items()):
        known = np.isfinite(ends).all(axis=1)
        label = f"{level} interval for {subject if kind == 'mean' else 'a new row'}"
        plot.band(
            x[known],
            *ends[known].T,
            role=role,
            alpha=0.3 if kind == "mean" else 0.1,
            label=label if named else "",
        )
        plot.layers[-1].caption = f"{label}: {group}" if group else None


def switch(page: Page) -> Child:
    """The control that asks for intervals, and what they mean or why there are none."""
    project, often = page.project, f"{percent(page.project)} of the time"
    if project.classes or (project.classifies and not project.model.type.is_linear):
        return None
    control = page.setting("bands")
    if not project.bands:
        return control
    if blocked := obstacle(page.study, project.model):
        if not by_misses(page.study, project.model):
            return [control, no_bands.explained(page, "There are no intervals.", blocked)]
        section = page.section("misses", lambda: _from_misses(page, blocked.why))
        return [control, section, no_bands.fixed_copy(page)]
    holds = f"the interval at any one point holds the true probability {often}"
    if not project.classifies:
        holds = (
            f"the narrow interval at any one point holds the mean {project.target} {often}, "
            "and the wide one a new row's"
        )
    return [control, note(f"If the model is right, {holds}.")]


def _from_misses(page: Page, why: str) -> Child:
    """Where such an interval comes from and what it can be trusted for, or why there is none."""
    project, study, rows = page.project, page.study, page.study.rows()
    try:
        margin = margin_of(study, project.model)
    except InputError as error:
        return note(f"{why} Nor is there an interval from held-out misses. {error}")
    size = f"{fmt(margin)} {'years' if date_unit(study) else page.unit(project.target)}".strip()
    source = {
        "folds": f"In {conventions.of_folds(project, rows)}",
        "loo": "In leave-one-out validation",
        "validation": f"On {counted(len(rows.parts['validation']), 'validation row')}",
    }[project.compare_by]
    if rows.holding.way != "rows":
        source += f", and counting each {'time' if rows.holding.way == 'time' else 'group'} once"
    condition = {
        "groups": f"they come from a new “{rows.holding.by}” like the others",
        "time": "they follow soon after the training rows and the misses don't grow, as they do with a drift",
    }.get(rows.holding.way, "they are like the training rows")
    return [
        note(f"{why} This interval comes from held-out misses instead, and is for a new row, not the mean."),
        note(
            f"{source}, at least {percent(project)} of the misses were within {size}. So about "
            f"{percent(project)} of new rows should fall that near their predictions, if {condition}. "
            "That is an average: where the model misses most, the interval is too narrow."
        ),
        map(note, misses_of(study, project.model).notes),
    ]


def columns(page: Page, rows: Table, *key: Hashable) -> dict[str, Any]:
    """The ends of the intervals for each of these rows, by heading."""
    project, found = page.project, {}
    for kind, ends in _wanted(page, rows, *key).items():
        subject = "probability" if project.classifies else {"mean": "mean", "new": "new row"}[kind]
        for side, values in zip(("low", "high"), ends.T, strict=True):
            shown = values if project.classifies else as_outcomes(page.study, values)
            found[f"{subject}, {percent(project)} {side}"] = shown
    return found


def of_query(page: Page, fit: core.Pipeline, query: Table) -> Child:
    """Those by formula are always shown. One from misses takes refitting, so it waits to be asked for."""
    project, study = page.project, page.study
    if project.classifies and not project.model.type.is_linear:
        return None
    if not (blocked := obstacle(study, project.model)):
        return _at_query(page, fit, query)
    if not by_misses(study, project.model):
        return no_bands.explained(page, "There is no interval around this prediction.", blocked)
    if project.bands:
        section = page.section("misses", lambda: _missed_query(page, fit, query, blocked.why))
        return [page.setting("bands"), section, no_bands.fixed_copy(page)]
    offer = None if isinstance(page.view, PaperView) else " Held-out misses can give an interval instead."
    return [page.setting("bands"), note(blocked.why, offer), no_bands.fixed_copy(page)]


def _missed_query(page: Page, fit: core.Pipeline, query: Table, why: str) -> Child:
    try:
        margin_of(page.study, page.project.model)
    except InputError:
        return [_from_misses(page, why), h("div", page.setting("level"), class_="wb-row")]
    return [_at_query(page, fit, query), _from_misses(page, why)]


def _at_query(page: Page, fit: core.Pipeline, query: Table) -> Child:
    project, study, spec = page.project, page.study, page.project.model
    if fit.unseen(query):
        return note("There is no interval for a category that training never saw.")
    found = intervals_at(study, spec, query, *query_entries(study, spec).items())
    ends = {kind: each[0] for kind, each in found.items()}
    if np.isnan(list(ends.values())).any():
        return note("There is no interval here, since no held-out row lay so far from its training rows.")
    digits = max(digits_for(*each) for each in ends.values())
    if date_unit(study):
        ends = {kind: as_outcomes(study, each) for kind, each in ends.items()}
    spans = {
        kind: " and ".join(end if isinstance(end, str) else fmt(end, digits) for end in each)
        for kind, each in ends.items()
    }
    if project.classifies:
        lines = [(f"The probability of {project.positive}", *ends["mean"])]
        sentence = f"the chance of “{project.positive}” for such rows is likely to be between {spans['mean']}"
    else:
        lines = [(_FOR[kind], *each) for kind, each in ends.items()]
        sentence = ""
        if "mean" in ends:
            sentence = (
                f"the mean {page.axis(project.target)} of such rows is likely to be between {spans['mean']}, "
                f"and that of a single one between {spans['new']}"
            )
    if not project.classifies and (log := logarithm_in(study, project.target)):
        lines.append((f"One new row's {log.column}", *log.undo(ends["new"])))
    caption = f"{percent(project)} interval{'s' if sentence else ' from held-out misses'}"
    numbers = table(caption, ["For", "Low", "High"], lines, digits=max(digits, 4))
    return [
        h("div", numbers, page.setting("level"), class_="wb-intervals"),
        note(f"If the model is right, {sentence}.") if sentence else None,
    ]
