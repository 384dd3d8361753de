"""Effect plots: how the prediction changes with each of a model's columns."""

import math
from functools import partial

import numpy as np

from app.widgets import Choice, Html, Plot, h
from app.widgets.html import Child
from app.widgets.plot import PlotOptions
from app.widgets.theme import series
from app.workbench.analysis.effects import MOST_EXPORTED, effect, effect_test, features_with
from app.workbench.analysis.inference import loses_the_constant, obstacle
from app.workbench.analysis.outcomes import date_unit
from app.workbench.frame.page import Page, listed, note
from app.workbench.paper.print_view import PaperView
from app.workbench.results import curves, no_bands, notices
from app.workbench.results import effect_words as words
from app.workbench.results.dates import DateAxis, written
from app.workbench.results.evidence import AS_INTERCEPT, percent, verdict
from core import Effect
from core.checks import Array

_SHOWN = 6  # plots at a time
_MOST_TICKS = 6
_RUG = 150  # rows


def draw(page: Page) -> Child:
    study, spec = page.study, page.project.model
    columns, menu = _some_columns(page, study.inputs(spec))
    blocked = obstacle(study, spec)
    level = None if blocked else page.project.level
    by = "" if page.project.classes else None  # many classes have a curve each already
    effects = [effect(study, spec, column, level, by) for column in columns]
    heights = [each.predicted.ravel() for each in effects]
    y_range = _shared_range(np.concatenate(heights), [each.band for each in effects])
    plots = [_plot(page, f"effect-{i}", each, y_range) for i, each in enumerate(effects)]
    cards = [
        h("div", page.plots(plot), note(plot.summary), None if blocked else note(_test(page, each.column)))
        for plot, each in zip(plots, effects, strict=True)
    ]
    bands = f"Bands and bars are {percent(page.project)} confidence intervals, point by point."
    return [
        note(words.of_method(effects), " Marks along the bottom show where training rows lie."),
        notices.ignored_features(study.fit(spec)),
        menu,
        h("div", cards, class_="wb-pair"),
        no_bands.explained(page, "There are no bands or tests.", blocked) if blocked else note(bands),
        curves.with_data(page, "effect-data", *plots),
    ]


def _some_columns(page: Page, columns: list[str]) -> tuple[list[str], Html | None]:
    """The columns to plot, and a way to reach the others."""
    if isinstance(page.view, PaperView):
        more = note(f"These are the first {MOST_EXPORTED} of {len(columns):,} columns.")
        return columns[:MOST_EXPORTED], more if columns[MOST_EXPORTED:] else None
    if len(columns) <= _SHOWN:
        return columns, None
    sets = {str(i): columns[i : i + _SHOWN] for i in range(0, len(columns), _SHOWN)}
    scraps = page.bench.scraps
    chosen = scraps["effects"] if scraps.get("effects") in sets else "0"
    choice = Choice("Columns", "", {key: listed(names) for key, names in sets.items()}, menu=True)
    menu = page.view.control("effect-columns", choice, chosen, partial(scraps.__setitem__, "effects"))
    return sets[chosen], h("div", menu, class_="wb-form")


def _shared_range(predicted: Array, bands: list[Array | None]) -> curves.Range:
    """One scale for every plot, so that effects can be compared. A very wide band doesn't flatten them."""
    limits = curves.extent(predicted, 1)
    ends = [np.clip(band, *limits).ravel() for band in bands if band is not None]
    return curves.extent(np.concatenate([predicted, *ends]), 0.08)


def _plot(page: Page, key: str, effect: Effect, y_range: curves.Range) -> Plot:
    label, levels = words.outcome(page), effect.levels
    options: PlotOptions = {"y_range": y_range, "height": 230, "title": effect.column}
    if levels:
        options["x_ticks"] = dict(list(enumerate(levels))[:: math.ceil(len(levels) / _MOST_TICKS)])
        options["x_range"] = (-0.5, len(levels) - 0.5)
        plot = page.view.plot(key, effect.column, label, **options)
    else:
        options["x_range"] = curves.extent(effect.x, 0.03)
        plot = curves.columns_plot(page, key, effect.column, label, **options)
        x = page.study.plotted("train").sample(_RUG).table.numbers(effect.column)
        x, (low, high) = x[np.isfinite(x)], y_range
        plot.segments(x, np.full(len(x), low), x, np.full(len(x), low + 0.035 * (high - low)), width=1)
    if date_unit(page.study):
        plot.y = DateAxis.of(plot.y)
    plot.summary = words.sentence(page, effect)
    _add_curves(page, plot, effect)
    return plot


def _add_curves(page: Page, plot: Plot, effect: Effect) -> None:
    names, predicted = words.group_names(effect), effect.predicted
    if predicted.ndim == 3:
        names, predicted = words.class_names(page), predicted[0].T
    for i, (name, y) in enumerate(zip(names, predicted, strict=True)):
        x, role = effect.x[i % len(effect.x)], series(i) if name else curves.model_role(page)
        band = None if effect.band is None else effect.band[i].T
        if effect.levels:
            x = x + 0.5 * (i - (len(names) - 1) / 2) / len(names)
            if band is not None:
                plot.segments(x, band[0], x, band[1], role=role, width=2)
            plot.points(x, y, role=role, label=name or None, size=10 if len(x) < 20 else 6, alpha=1)
            heights = {plot.y.label: y} | ({} if band is None else {"From": band[0], "To": band[1]})
            shown = {key: written(v) if date_unit(page.study) else v for key, v in heights.items()}
            plot.layers[-1].table = {effect.column: list(effect.levels), **shown}
            continue
        if band is not None:
            plot.band(x[np.isfinite(y)], *band[:, np.isfinite(y)], role=role)
        plot.line(x, y, role=role, label=name, label_at=None, dash=curves.DASHES[i % len(curves.DASHES)])


def _test(page: Page, column: str) -> str:
    """Whether the model needs this column at all, in any of the features that use it."""
    project, study = page.project, page.study
    features = features_with(study, project.model, column)
    tested = features[0] if len(features) == 1 else f"the {len(features)} features that use {column}"
    test = effect_test(study, project.model, column)
    caution = AS_INTERCEPT if loses_the_constant(study.fit(project.model), features) else ""
    return verdict(project, test, f"The model with {tested}", "one without") + caution
