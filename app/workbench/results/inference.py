"""The Inference tab: how far to trust the selected model's weights."""

from typing import Any

import numpy as np

import core
from app.widgets import Choice, Html, fmt, h, table
from app.widgets.html import Child
from app.workbench.analysis.effects import features_with
from app.workbench.analysis.inference import (
    inference_of,
    loses_the_constant,
    obstacle,
    term_tests,
    whole_terms,
)
from app.workbench.analysis.intervals import by_misses
from app.workbench.frame.page import Page, listed, note
from app.workbench.paper.print_view import PaperView
from app.workbench.results import conventions, fit_summary, no_bands, resampling
from app.workbench.results.evidence import AS_INTERCEPT, blank, digits_for, p_cell, percent, stacking, verdict
from app.workbench.results.weight_sentences import sentences
from core.checks import counted

_READ_AT_ONCE, _READ_ON_PAPER = 6, 30
_ROWS_FOR_A_WEIGHT = 10  # of the rarer class
_HIGH_VIF = 5


def draw(page: Page) -> Child:
    project = page.project
    return [
        h("h2", f"Inference for {project.name}", h("small", conventions.settings_of(project.model))),
        h("div", page.setting("level"), class_="wb-row") if project.model.type.is_linear else None,
        page.section("weight-tests", lambda: _weights(page)),
        page.section("term-tests", lambda: _terms(page)),
        page.section("inflation", lambda: _inflation(page)),
        resampling.draw(page) if project.model.type.is_linear else None,
    ]


def _weights(page: Page) -> Child:
    project, study, view = page.project, page.study, page.view
    if blocked := obstacle(study, project.model):
        view.says = f"{blocked.why} {blocked.instead}"
        offered = by_misses(study, project.model) and not isinstance(view, PaperView)
        return [
            h("p", view.says, class_="wb-verdict"),
            note("Predict offers an interval for a new row, from held-out misses.") if offered else None,
            no_bands.fixed_copy(page),
        ]
    fit, found = study.fit(project.model), inference_of(study, project.model)
    names, level = ["(intercept)", *fit.feature_names()], percent(project)
    columns: dict[str, Any] = {"Weight": found.estimates, "Standard error": found.standard_errors}
    columns |= {"z" if project.classifies else "t": found.t, "p": found.p_values}
    ends = dict(zip(("Low", "High"), found.intervals(project.level).T, strict=True))
    if isinstance(view, PaperView):  # One table would be cut between the two ends.
        tables = [
            _by_weight("Weights and their tests", names, columns),
            _by_weight(f"{level} confidence intervals", names, ends),
        ]
    else:
        tables = [_by_weight(f"Weights, with {level} confidence intervals", names, columns | ends)]
    if isinstance(found, core.LogisticInference) and names[1:]:
        low, high = found.odds_ratio_intervals(project.level)[1:].T
        odds = {"Odds ratio": found.odds_ratios[1:], "Low": low, "High": high}
        caption = f"Odds ratios for “{project.positive}”, with {level} intervals"
        tables.append(_by_weight(caption, names[1:], odds, max(4, *map(digits_for, low, high))))
    view.says = f"{project.name} has no feature to test."
    if found.overall.extra:
        plainest = "one with no features" if getattr(found, "centered", True) else "always predicting 0"
        view.says = verdict(project, found.overall, "The model", plainest)
    unfitted = [names[j + 1] for j in fit.dependent_]
    return [
        h("p", view.says, class_="wb-verdict"),
        tables,
        note(f"No test for {listed(unfitted, 6)}: constant, or made up by other features.")
        if unfitted
        else None,
        _read_out(page, sentences(page, fit, found)),
        note(
            "A p-value is how often chance would give a weight this far from 0 if the true one were 0. ",
            "It doesn't show that a feature is a cause, or that it matters much.",
        ),
        map(note, _cautions(page, found)),
        None if isinstance(view, PaperView) else fit_summary.draw(page),  # On paper it is with the fit.
        None if project.classifies else note(fit_summary.AS_IN_R),
    ]


def _by_weight(caption: str, names: list[str], columns: dict[str, Any], digits: int = 4) -> Html:
    cells = (map(p_cell if name == "p" else blank, values.tolist()) for name, values in columns.items())
    return stacking(table(caption, ["Feature", *columns], zip(names, *cells, strict=True), digits=digits))


def _read_out(page: Page, written: dict[str, str]) -> Child:
    """Every weight's sentence or, where they are many, that of the one chosen."""
    scraps, on_paper = page.bench.scraps, isinstance(page.view, PaperView)
    if on_paper or len(written) <= _READ_AT_ONCE:
        items = [h("li", each) for each in list(written.values())[:_READ_ON_PAPER]]
        return h("ul", items, class_="wb-readings") if items else None
    name = scraps["read-weight"] if scraps.get("read-weight") in written else next(iter(written))
    menu = Choice("Read the weight of", "", {each: each for each in written}, menu=True)
    control = page.view.control("read-weight", menu, name, lambda new: scraps.update({"read-weight": new}))
    return [h("div", control, class_="wb-form"), h("ul", h("li", written[name]), class_="wb-readings")]


def _cautions(page: Page, found: "core.Inference") -> list[str]:
    project, rows = page.project, page.study.rows()
    taken = "the log-odds to follow the equation" if project.classifies else "normal noise of even spread"
    cautions = [
        f"From {conventions.training_rows(rows)}. The formulas assume independent rows, features chosen "
        f"beforehand, and {taken}: the diagnostic plots on Fit help to check."
    ]
    if (suggested := page.study.suggested(project.target)).way != "rows":
        cautions.append(f"{conventions.of_sign(suggested)}, so these results may be far too sure.")
    if len(rows.left_out):
        cautions.append("If rows were left out because they fit badly, these results are too sure.")
    if found.count > 10:
        by_luck = round(1 / (1 - project.level))
        cautions.append(f"Of every {by_luck} features that do nothing, about one passes its test by luck.")
    if any(rows.imputed.get(name) for name in project.features_of(project.model)):
        cautions.append(
            "Filled-in gaps count as if they had been measured, so the intervals may be too narrow."
        )
    if project.classifies:
        rarer = int(np.bincount(rows.train.y.astype(np.intp)).min())
        if rarer < _ROWS_FOR_A_WEIGHT * (found.count - 1):
            cautions.append(f"With only {counted(rarer, 'row')} of the rarer class, these are rough.")
    return cautions


def _terms(page: Page) -> Child:
    project, study, spec = page.project, page.study, page.project.model
    if obstacle(study, spec) or not (tests := term_tests(study, spec)):
        return None
    groups = whole_terms(study, spec)
    others = {
        feature: listed([name for name in group if name != feature]) for feature, group in groups.items()
    }
    columns: dict[str, Any] = {"Feature": tests}
    if any(others.values()):
        columns["Together with"] = others.values()
    columns["Weights"] = [test.extra for test in tests.values()]
    columns[next(iter(tests.values())).name] = [blank(test.statistic) for test in tests.values()]
    columns["p"] = [p_cell(test.p_value) for test in tests.values()]
    lines = zip(*columns.values(), strict=True)
    subjects = {name: " and ".join(filter(None, (name, others[name]))) for name in tests}
    readings = (
        h(
            "li",
            verdict(project, test, f"The model with {subjects[name]}", "the one without"),
            AS_INTERCEPT if loses_the_constant(study.fit(spec), groups[name]) else None,
        )
        for name, test in tests.items()
    )
    return [
        stacking(table("Each feature tested as a whole", list(columns), lines, digits=4)),
        h("ul", readings, class_="wb-readings"),
    ]


def _inflation(page: Page) -> Child:
    """VIF describes the features alone, so it holds even where the tests don't."""
    study, spec = page.study, page.project.model
    if not fit_summary.applies(page) or len(names := study.fit(spec).feature_names()) < 2:
        return None

    def content() -> Child:
        vif = inference_of(study, spec).vif
        used = np.flatnonzero(~np.isnan(vif))
        if not len(used):
            return note("The model uses no feature.")
        worst = used[vif[used].argmax()]
        if np.isinf(vif[worst]):
            exact = [names[j] for j in used if np.isinf(vif[j])]
            sentence = f"The other features and a constant make up each of these exactly: {listed(exact, 6)}."
        elif vif[worst] >= _HIGH_VIF:
            sentence = (
                f"{names[worst]} overlaps most with the other features, which makes its weight about "
                f"{fmt(np.sqrt(vif[worst]), 2)} times as uncertain; predictions need not suffer."
            )
            uses = [len(features_with(study, spec, column)) for column in study.inputs(spec)]
            if max(*uses, study.settled(spec).values.get("degree", 1)) > 1:
                sentence += " Products and powers overlap with their own columns by nature."
        else:
            sentence = f"No VIF reaches {_HIGH_VIF}, so no feature is close to being a mix of the others."
        lines = [(names[j], vif[j]) for j in used]
        return [table("Variance inflation factors", ["Feature", "VIF"], lines, digits=4), note(sentence)]

    return page.view.disclosure("vif", "How much the features overlap (VIF)", content)
