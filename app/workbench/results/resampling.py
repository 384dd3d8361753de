"""The bootstrap of the selected model's weights."""

from typing import Any

import numpy as np

import core
from app.widgets import fmt, h, table
from app.widgets.html import Child
from app.workbench.analysis.inference import bootstrap_of, inference_of, obstacle
from app.workbench.frame.page import Page, listed, note
from app.workbench.paper.print_view import PaperView
from app.workbench.results.evidence import blank, digits_for, percent, stacking
from core.checks import Array, counted

_FEW_UNITS = 30
_MUCH_WIDER = 1.5


def draw(page: Page) -> Child:
    if isinstance(page.view, PaperView) and not page.project.resamples:
        return None
    return [
        h("h3", "The bootstrap"),
        note(
            "Draw the training rows again at random, with repeats, and refit: see how much the weights move."
        ),
        h("div", page.setting("resamples"), class_="wb-row"),
        page.section("bootstrap", lambda: _result(page)) if page.project.resamples else None,
    ]


def _result(page: Page) -> Child:
    project, study = page.project, page.study
    names = ["(intercept)", *study.fit(project.model).feature_names()]
    found = bootstrap_of(study, project.model)
    if found.weights.ndim > 1:
        labels = [project.class_names[int(code)] for code in study.fit(project.model).classes_]
        names = [f"{name} ({label})" for label in labels for name in names]
    usable, scarce = found.usable.ravel(), found.scarce.ravel()
    errors = np.where(scarce, np.nan, found.standard_errors.ravel())
    ends = np.where(scarce[:, None], np.nan, found.intervals(project.level).reshape(-1, 2))
    columns: dict[str, Any] = {"Weight": found.weights, "Standard error": errors}
    columns |= {"Low": ends[:, 0], "High": ends[:, 1]}
    if (zeros := (found.estimates == 0).sum(axis=0).ravel()).any():
        columns["Used in (%)"] = np.where(usable, 100 - 100 * zeros / np.maximum(usable, 1), np.nan)
    lines = zip(names, *(map(blank, each.ravel().tolist()) for each in columns.values()), strict=True)
    caption = f"The weights in {project.resamples:,} resamples, with {percent(project)} intervals"
    few = [names[j] for j in np.flatnonzero(scarce & (usable > 0))]
    partly = [names[j] for j in np.flatnonzero(~scarce & (usable < project.resamples - found.failed))]
    return [
        stacking(table(caption, ["Feature", *columns], lines, digits=4)),
        _reading(page, ends, names, found.weights.shape[-1]),
        _against_the_formulas(page, errors, ends, names),
        note(f"No interval for {listed(few, 6)}, which so few rows settle that it would be far too narrow.")
        if few
        else None,
        [h("p", each, class_="wb-warning") for each in found.notes],
        note(f"Some resamples lack the rows that settle {listed(partly, 6)}, and don't count there.")
        if partly
        else None,
        note(" ".join(_conditions(page, found))),
    ]


def _reading(page: Page, ends: Array, names: list[str], width: int) -> Child:
    """`width` is the number of weights for each class."""
    weights = [j for j in range(len(names)) if j % width and not np.isnan(ends[j, 0])]
    if not weights:
        return None
    if not (weights := [j for j in weights if "spline(" not in names[j]]):
        return note("A spline's weights shape its curve together, and mean little one at a time.")
    steady = [names[j] for j in weights if ends[j, 0] > 0 or ends[j, 1] < 0]
    j, level = weights[0], percent(page.project)
    low, high = (fmt(end, digits_for(*ends[j])) for end in ends[j])
    sentence = f"In {level} of the resamples, the weight of {names[j]} lay between {low} and {high}"
    if len(weights) > 1:
        sentence += (
            f"; the interval excludes 0 for {listed(steady, 6)}" if steady else "; every interval includes 0"
        )
    return h("p", f"{sentence}.", class_="wb-verdict")


def _against_the_formulas(page: Page, errors: Array, ends: Array, names: list[str]) -> Child:
    if obstacle(page.study, page.project.model):
        return None
    by_formula, level = inference_of(page.study, page.project.model), page.project.level
    sentences = []
    if len(wider := np.flatnonzero(errors > _MUCH_WIDER * by_formula.standard_errors)):
        sentences.append(
            f"The bootstrap finds more doubt than the formulas about {listed([names[j] for j in wider], 6)}. "
            "That suggests that their assumptions fail, as with uneven noise or a few influential rows."
        )
    signs = [np.sign(each).prod(axis=1) for each in (ends, by_formula.intervals(level))]
    if differing := [names[j] for j in np.flatnonzero(signs[0] * signs[1] < 0) if j]:
        sentences.append(
            f"Only one of the two intervals, by formula and by bootstrap, excludes 0 for "
            f"{listed(differing, 6)}, so treat that as unsettled."
        )
    return note(" ".join(sentences)) if sentences else None


def _conditions(page: Page, found: "core.Bootstrap") -> list[str]:
    """What was drawn, what was held fixed, and what the ranges therefore don't show."""
    project, holding = page.project, page.study.rows().holding
    spec, units = page.study.settled(project.model), found.units
    drawn = {
        "rows": counted(units, "row"),
        "repeats": f"{counted(units, 'row')}, each with its copies",
        "groups": f"{units:,} whole groups of “{holding.by}”",
        "time": f"{units:,} values of “{holding.by}”, in runs of {found.run:,}",
    }[holding.way]
    sentences = [f"Each resample draws {drawn}, with seed {project.seed}."]
    if holding.way == "time":
        sentences.append("A drift that outlasts a run is not allowed for.")
    if units < _FEW_UNITS:
        sentences.append("With so few to draw from, the ranges tend to be too narrow.")
    if project.model.tune:
        sentences.append("The tuned value is held fixed, so the ranges leave out the doubt about it.")
    if spec.values.get("lam") or spec.type.selects:
        cause = "search" if spec.type.selects else "penalty"
        sentences.append(f"The {cause} biases the weights, so these ranges need not hold the true ones.")
    return sentences
