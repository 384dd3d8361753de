"""The selected model's prediction for every row of a new file."""

import math
from functools import partial
from pathlib import PurePath
from typing import Any

import numpy as np

import core
from app.widgets import h, table
from app.widgets.html import Child
from app.workbench.analysis.fitted import gives_probabilities, predictable, scoring
from app.workbench.analysis.intervals import by_misses
from app.workbench.analysis.other_tables import conformed, other_spellings
from app.workbench.analysis.outcomes import as_outcomes, by_class, decided, logarithm_in
from app.workbench.files.upload import NEW_ROWS, bring, read_new_rows
from app.workbench.frame.page import Page, listed, note
from app.workbench.paper.print_view import PaperView
from app.workbench.results import intervals, notices
from app.workbench.state.names import beside
from app.workbench.state.sources import Upload
from core import InputError, Job, Table
from core.checks import Array, counted

_SHOWN_ROWS, _PRINTED_ROWS = 20, 200


def draw(page: Page) -> Child:
    def take(file: Upload) -> None:
        bring(page, file, *NEW_ROWS)

    results = page.section("new-predictions", partial(_results, page))
    if isinstance(page.view, PaperView):
        return (
            [h("h2", f"A file's predictions by {page.project.name}"), results]
            if page.bench.new_rows
            else None
        )
    opener = page.file_button("new-rows", "Open a file to predict…", take)
    closer = None
    if file := page.bench.new_rows:
        close = partial(setattr, page.bench, "new_rows", None)
        closer = page.action("close-new-rows", f"Close {file.name}", close, class_="wb-link")
    return [h("h3", "For every row of a new file"), h("div", opener, closer, class_="wb-row"), results]


def _predicted(page: Page, file: Upload) -> tuple[Table, dict[str, Any]]:
    """The file's rows, and the columns to add to them. A row that lacks an input gets no prediction."""
    project, study = page.project, page.study
    rows, fit = read_new_rows(study, file), study.trusted(project.model)
    if lacking := [f"“{name}”" for name in study.inputs(project.model) if name not in rows]:
        raise InputError(
            f"“{file.name}” has no column called {listed(lacking, 6)}, which {project.name} needs."
        )

    def predicting() -> Job[tuple[Array, Array | None]]:
        typed_rows = conformed(study.table(), fit, rows)
        usable = predictable(typed_rows, fit).rows
        values, some = np.full(len(rows), np.nan), typed_rows.take(usable)
        if len(usable):
            values[usable] = yield from fit.predicting(some)
        if not project.classifies or not gives_probabilities(fit):
            return values, None
        probabilities = np.full((len(rows), len(project.classes)) if project.classes else len(rows), np.nan)
        if len(usable):
            probabilities[usable] = yield from scoring(fit, some, project.classes)
        return values, probabilities

    values, probabilities = study.need(
        "new", study.settled(project.model), "Predicting with", predicting, file
    )
    more = {}
    if probabilities is not None:
        values, more = (
            decided(project, values, probabilities),
            {f"probability of {name}": each for name, each in by_class(project, probabilities).items()},
        )
        if project.threshold != 0.5:
            more["threshold"] = np.full(len(rows), project.threshold)
    if not project.classifies and (log := logarithm_in(study, project.target)):
        more[f"typical {log.column}"] = log.undo(values)
    if project.bands:
        more |= intervals.columns(page, conformed(study.table(), fit, rows), file)
    return rows, {f"predicted {project.target}": as_outcomes(study, values)} | more


def _results(page: Page) -> Child:
    file = page.bench.new_rows
    if file is None:
        return None
    study, spec, on_paper = page.study, page.project.model, isinstance(page.view, PaperView)
    rows, added = _predicted(page, file)
    fit, inputs = study.fit(spec), study.inputs(spec)[:8]
    names, outcomes = list(added), Table(added)
    gaps = int(outcomes.missing(names[0]).sum())
    unbounded = max(int(outcomes.missing(names[-1]).sum()) - gaps, 0)  # Any intervals come last.
    first = rows.take(slice(0, _PRINTED_ROWS if on_paper else _SHOWN_ROWS))
    cells = zip(range(1, len(first) + 1), *added.values(), *(first[name] for name in inputs), strict=False)
    lines = (
        [None if isinstance(cell, float) and math.isnan(cell) else cell for cell in row] for row in cells
    )
    some = f"the first {len(first)} of " if len(first) < len(rows) else ""
    caption = f"Predictions for {file.name}: {some}{counted(len(rows), 'row')}"

    def download(page: Page) -> None:
        whole, columns = _predicted(page, file)
        spec = page.study.settled(page.project.model)
        saved = page.study.need(
            "saved",
            spec,
            "Writing the predictions of",
            lambda: core.writing_csv(beside(whole, columns), as_written=True),
            file,
            page.project,  # The threshold, the level and the folds all change the columns.
        )
        page.bench.download(f"{PurePath(file.name).stem}-predictions.csv", "text/csv", saved)

    return [
        table(caption, ["Row", *added, *inputs], lines, digits=6),
        # For an interval from misses, the prediction above has the switch already.
        intervals.switch(page) if on_paper or not by_misses(study, spec) else None,
        note(" ".join(rows.notes)) if rows.notes else None,
        note(f"No interval for {counted(unbounded, 'row')}, unlike any that the model was tried on.")
        if unbounded
        else None,
        note(f"No prediction for {counted(gaps, 'row')}, for want of an input or of nearby training rows.")
        if gaps
        else None,
        [
            note(f"In “{name}”, “{theirs}” counts as “{ours}”.")
            for name in fit.kinds_
            for theirs, ours in list(other_spellings(study.table(), rows, name).items())[:5]
        ],
        notices.unlike_training(page, fit, conformed(study.table(), fit, rows)),
        page.action(
            "download-predictions", "Download all the predictions", partial(page.when_done, download)
        ),
    ]
