"""The Tune tab: validation error against one parameter of the selected model."""

import numpy as np

from app.widgets import Choice, Html, Plot, fmt, h, table
from app.widgets.html import Child
from app.workbench.page import Page, note
from app.workbench.results import conventions
from core import Sweep


def draw(page: Page) -> Child:
    project = page.project
    spec, name = project.model, project.names[project.selected]
    options = {"": "Nothing: set by hand"} | {
        key: control.label for key, control in spec.type.tunable.items()
    }
    parameter = page.view.control(
        "tune",
        Choice("Parameter", "", options, menu=True),
        spec.tune,
        lambda p: page.change_model(tune=p, grid=""),
    )
    heading = h("h2", f"Tune {name}")
    if not spec.tune:
        advice = "Choose a parameter. Each of its values is scored on rows that the fit has not seen."
        return [heading, h("div", parameter, class_="wb-form"), note(advice)]
    settings = [page.model_setting(setting) for setting in ("tune_by", "rule", "grid")]
    return [
        heading,
        h("div", parameter, settings, class_="wb-form"),
        page.section("sweep", lambda: _sweep(page)),
    ]


def _sweep(page: Page) -> Child:
    project, view = page.project, page.view
    spec = project.model
    sweep, label = page.study.sweep(spec), spec.type.controls[spec.tune].label
    chosen = sweep.best_index if spec.rule == "best" else sweep.one_se_index
    view.readout(f"Chosen {label[0].lower()}{label[1:]}", sweep.values[chosen], role="fit")
    view.readout(f"Its {project.loss_label}", sweep.mean[chosen], role="validation")
    error = f"{project.loss_label} {fmt(sweep.mean[chosen])}"
    view.says = f"{label} = {fmt(sweep.values[chosen])} is chosen, with {error}."
    plot = _curve(page, sweep, label, chosen)
    return [
        view.show_readouts(),
        page.plots(plot),
        note(
            _method(page), " This score chose the value, so it is a little hopeful; Compare scores it afresh."
        ),
        _warnings(sweep),
        view.disclosure("sweep-table", "Every value and fold", lambda: _table(page, sweep, label, chosen)),
    ]


def is_log(values: list[float]) -> bool:
    """Whether values are spread over so many orders of magnitude that they need a log axis."""
    return min(values) > 0 and max(values) / min(values) > 50


def _curve(page: Page, sweep: Sweep, label: str, chosen: int) -> Plot:
    x = np.array(sweep.values, dtype=float)
    means = sweep.mean[sweep.usable].tolist()
    plot = page.view.plot(
        "sweep",
        label,
        f"Validation {page.project.loss_label}",
        x_log=is_log(x.tolist()),
        y_log=is_log(means),
        height=340,
    )
    if sweep.errors.shape[1] > 1:
        low, high = sweep.mean - sweep.se, sweep.mean + sweep.se
        plot.band(x, low, high, role="validation", label="± 1 standard error")
    plot.line(x, sweep.mean, role="validation")
    plot.points(x, sweep.mean, role="validation", label="Mean error", size=7)
    plot.vline(x[chosen], role="fit", dash="dashed")
    plot.points(x[chosen], sweep.mean[chosen], role="fit", label="Chosen", size=14)
    return plot


def _method(page: Page) -> str:
    project, rows = page.project, page.study.rows()
    return {
        "folds": f"The mean over {conventions.of_folds(project, rows)}.",
        "loo": f"Each of {conventions.training_rows(rows)} is left out in turn.",
        "validation": f"Fitted to {conventions.training_rows(rows)} and scored on the validation set.",
    }[project.model.tune_by]


def _warnings(sweep: Sweep) -> Child:
    unusable = int((~sweep.usable).sum())
    return [
        note("The lowest error is at an end of the values tried, so a value beyond it may do better.")
        if len(sweep.values) > 2 and sweep.best_index in (0, len(sweep.values) - 1)
        else None,
        note(f"{unusable} of the values leave some rows with no prediction, so they have no score.")
        if unusable
        else None,
    ]


def _table(page: Page, sweep: Sweep, label: str, chosen: int) -> Html:
    count = sweep.errors.shape[1]
    folds = range(count if 1 < count <= page.project.folds else 0)
    spread = [sweep.se] if count > 1 else []
    header = [
        label,
        page.project.loss_label,
        *["Standard error"] * len(spread),
        *(f"Fold {i + 1}" for i in folds),
    ]
    lines = zip(sweep.values, sweep.mean, *spread, *(sweep.errors[:, i] for i in folds), strict=True)
    return table("Validation error of each value", header, lines, digits=5, highlight=chosen)
