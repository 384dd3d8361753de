"""The Tune tab: validation error against one parameter of the selected model."""

from functools import partial
from typing import Any

import numpy as np

from app.widgets import Choice, Html, Plot, fmt, h, table
from app.widgets.html import Child
from app.widgets.theme import series
from app.workbench.frame.page import Page, note
from app.workbench.paper.print_view import PaperView
from app.workbench.results import conventions
from app.workbench.results.curves import DASHES
from app.workbench.results.diagnostics import is_log
from app.workbench.state.spec import ModelSpec
from app.workbench.state.tuning_values import EXAMPLES
from core import Job, Sweep
from core.checks import Array, counted
from core.jobs import part
from core.models._linear import LinearModel

_NAMED_PATHS = 7


def draw(page: Page) -> Child:
    project = page.project
    spec, name = project.model, project.name
    tunable = {key: spec.type.controls[key].label for key in page.study.tunable(spec)}
    parameters = Choice("Parameter", "", {"": "Nothing: set by hand"} | tunable, menu=True)
    parameter = page.view.control("tune", parameters, spec.tune, lambda p: page.change_model(tune=p, grid=""))
    heading = h("h2", f"Tune {name}")
    if not spec.tune:
        advice = (
            "Tuning tries many values of one parameter, and scores each on rows that the fit has not seen."
        )
        first = next(iter(tunable))
        label = f"Choose {conventions.in_lower_case(tunable[first])} by cross-validation"
        begin = page.action("auto-tune", label, partial(page.change_model, tune=first), class_="primary")
        return [heading, note(advice), begin, h("div", parameter, class_="wb-form")]
    settings = ["tune_by"] if spec.tune_by == "validation" else ["tune_by", "rule"]
    if _is_numeric(spec):
        settings.append("grid")
    typed = _is_numeric(spec) and not isinstance(page.view, PaperView)
    has_paths = (
        _is_numeric(spec) and spec.tune not in ("degree", "pieces") and isinstance(spec.build(), LinearModel)
    )
    return [
        heading,
        h("div", parameter, map(page.model_setting, settings), class_="wb-form"),
        note(f"Type the values as {EXAMPLES}.") if typed else None,
        page.section("sweep", partial(_sweep, page)),
        page.detail("paths", "Coefficient paths", partial(_paths, page)) if has_paths else None,
    ]


def _is_numeric(spec: ModelSpec) -> bool:
    return not hasattr(spec.type.controls[spec.tune], "options")


def _chosen(spec: ModelSpec, sweep: Sweep) -> int:
    return sweep.best_index if spec.rule == "best" else sweep.one_se_index


def _sweep(page: Page) -> Child:
    project, view = page.project, page.view
    spec = project.model
    sweep, control = page.study.sweep(spec), spec.type.controls[spec.tune]
    chosen = _chosen(spec, sweep)
    text = conventions.value_text(control, sweep.values[chosen])
    label = f"Chosen {conventions.in_lower_case(control.label)}"
    view.readout(label, sweep.values[chosen] if _is_numeric(spec) else text, role="fit")
    view.readout(f"Its {project.loss_name}", sweep.mean[chosen], role="validation")
    view.says = f"{control.label} = {text} is chosen, with {project.loss_name} {fmt(sweep.mean[chosen])}."
    plot = _curve(page, sweep, chosen)
    return [
        view.show_readouts(),
        page.plots(plot),
        note(
            _method(page), " This score chose the value, so it is a little hopeful; Compare scores it afresh."
        ),
        _warnings(page, sweep),
        view.disclosure("sweep-table", "Every value and fold", lambda: _table(page, sweep, chosen)),
    ]


def _along(page: Page, key: str, y: str, sweep: Sweep, **options: Any) -> tuple[Plot, Array]:
    """A plot whose x axis holds the values tried, and where each one falls on it."""
    spec = page.project.model
    control = spec.type.controls[spec.tune]
    if _is_numeric(spec):
        x = np.array(sweep.values, dtype=float)
        options["x_log"] = is_log(x.tolist())
    else:
        x = np.arange(len(sweep.values), dtype=float)
        options["x_ticks"] = {i: conventions.value_text(control, v) for i, v in enumerate(sweep.values)}
        options["x_range"] = (-0.5, len(x) - 0.5)
    return page.view.plot(key, control.label, y, **options), x


def _curve(page: Page, sweep: Sweep, chosen: int) -> Plot:
    y_log = is_log(sweep.mean.tolist())
    plot, x = _along(page, "sweep", f"Validation {page.project.loss_name}", sweep, y_log=y_log, height=340)
    low, high = sweep.mean - sweep.se, sweep.mean + sweep.se
    if y_log:
        low = np.maximum(low, np.nanmin(sweep.mean) / 2)
    numeric, usable = _is_numeric(page.project.model), sweep.usable
    if sweep.errors.shape[1] > 1 and numeric:
        plot.band(x[usable], low[usable], high[usable], role="validation", label="± 1 standard error")
    elif sweep.errors.shape[1] > 1:
        plot.segments(x, low, x, high, role="validation", label="± 1 standard error")
    if numeric:
        plot.line(x, sweep.mean, role="validation")
    plot.points(x, sweep.mean, role="validation", label="Mean error", size=7)
    plot.vline(x[chosen], role="fit", dash="dashed")
    plot.points(x[chosen], sweep.mean[chosen], role="fit", label="Chosen", size=14)
    return plot


def _method(page: Page) -> str:
    project, rows = page.project, page.study.rows()
    return {
        "folds": f"The mean over {conventions.of_folds(project, rows)}.",
        "loo": conventions.of_leaving_one_out(rows),
        "validation": f"Fitted to {conventions.training_rows(rows)} and scored on the validation set.",
    }[project.model.tune_by]


def _at_an_end(page: Page, sweep: Sweep) -> Child:
    """What it means if the best value is the smallest or the largest that was tried."""
    spec, best = page.project.model, sweep.best
    if not _is_numeric(spec) or len(sweep.values) < 3 or min(sweep.values) < best < max(sweep.values):
        return None
    if spec.tune == "lam" and best == min(sweep.values) and not spec.grid:
        return note("The smallest penalty does best, so a penalty does not help on these rows.")
    if spec.tune == "size" and best >= len(page.study.fit(spec).feature_names()):
        return note("Keeping every feature does best.")
    limits = {"k": (1,), "degree": (0, 2) if spec.kind == "local" else (0, 1), "span": (1,), "mix": (0, 1)}
    limits["pieces"] = (1, 2)
    if best in limits.get(spec.tune, (0,)):
        return None
    return note("The lowest error is at an end of the values tried: one beyond it may do better.")


def _warnings(page: Page, sweep: Sweep) -> Child:
    unusable = int((~sweep.usable).sum())
    return [
        map(note, sweep.notes),
        _at_an_end(page, sweep),
        note(f"{unusable} of the values got no score: a row had no prediction, or the solver diverged.")
        if unusable
        else None,
    ]


def _table(page: Page, sweep: Sweep, chosen: int) -> Html:
    spec, count = page.project.model, sweep.errors.shape[1]
    control = spec.type.controls[spec.tune]
    values = sweep.values if _is_numeric(spec) else [conventions.value_text(control, v) for v in sweep.values]
    columns: dict[str, Any] = {control.label: values, page.project.loss_label: sweep.mean}
    if count > 1:
        columns["Standard error"] = sweep.se
    if spec.tune_by == "folds":
        columns |= {f"Fold {i + 1}": sweep.errors[:, i] for i in range(count)}
    lines = zip(*columns.values(), strict=True)
    return table("Validation error of each value", list(columns), lines, digits=5, highlight=chosen)


def _paths(page: Page) -> Child:
    study, spec = page.study, page.project.model
    sweep, fit, train = study.sweep(spec), study.fit(spec), study.rows().train
    scaled = hasattr(fit.model_, "scaled_coef_") and spec.values["scale"] != "none"

    def tracing() -> Job[Array]:
        matrix = yield from part(fit.transforming(train.table), 0, 50)
        weights = []
        for i, value in enumerate(sweep.values):
            fitting = fit.model_.but(**{spec.tune: value}).fitting(matrix, train.y)
            model = yield from part(fitting, i, len(sweep.values))
            weights.append(np.ravel(model.scaled_coef_ if scaled else model.coef_))
        return np.array(weights)

    weights = study.need(
        "paths", spec.fixed(), "Tracing the weights of", tracing, spec.tune, tuple(sweep.values)
    )
    names, counts, at = fit.feature_names(), np.count_nonzero(weights, axis=1), _chosen(spec, sweep)
    if fit.coef_.ndim == 2:
        names = [f"{name}, for {page.project.classes[code]}" for code in fit.classes_ for name in names]
    paths, x = _along(page, "paths", "Weight after scaling" if scaled else "Weight", sweep, wide=True)
    by_size = np.argsort(-np.abs(weights).max(axis=0), kind="stable")
    if len(rest := by_size[_NAMED_PATHS:]):
        paths.lines([x] * len(rest), list(weights.T[rest]), alpha=0.5, label=counted(len(rest), "other"))
    for i, j in enumerate(by_size[:_NAMED_PATHS]):
        paths.line(
            x,
            weights[:, j],
            role=series(i),
            label=names[j],
            label_at=None,
            width=2,
            dash=DASHES[i % len(DASHES)],
        )
    plots, remark = [paths], "No weight is zero at any of these values."
    if (counts < len(names)).any():
        ticks = sorted({0, len(names) // 2, len(names)})
        whole = {"y_range": (-0.08 * len(names), 1.08 * len(names)), "y_ticks": ticks}
        nonzero, _ = _along(page, "nonzero", "Non-zero weights", sweep, height=170, wide=True, **whole)
        nonzero.line(x, counts, role="ink", width=1.5)
        plots, remark = [paths, nonzero], "The count leaves out the intercept."
    for plot in plots:
        plot.vline(x[at], role="fit", dash="dashed")
    header = [spec.type.controls[spec.tune].label, "Non-zero", *(names[j] for j in by_size[:50])]
    lines = zip(sweep.values, counts, *weights.T[by_size[:50]], strict=True)
    caption = "Paths: each value fitted to all the training rows"
    return [
        page.plots(*plots),
        note(remark),
        page.view.disclosure(
            "path-table", "Data as a table", lambda: table(caption, header, lines, digits=5, highlight=at)
        ),
    ]
