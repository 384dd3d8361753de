"""The Fit tab: the selected model over its data, its errors and its weights."""

from functools import partial
from typing import Any

import numpy as np

import core
from app.widgets import Plot, h, table
from app.widgets.html import Child
from app.workbench.analysis.fitted import early_stop, with_class_names
from app.workbench.analysis.inference import inference_of, obstacle
from app.workbench.analysis.outcomes import date_unit
from app.workbench.frame.page import Page, listed, note
from app.workbench.results import conventions, curves, diagnostics, errors, fit_summary, intervals, notices
from app.workbench.results.equations import equations
from app.workbench.results.evidence import blank
from app.workbench.results.predicted import against_actual
from app.workbench.state.sources import Drawn
from core.data.encoders import BASES

_LISTED_WEIGHTS = 200


def draw(page: Page) -> Child:
    project = page.project
    drawn = project.data if isinstance(project.data, Drawn) else None
    return [
        h("h2", project.name, h("small", conventions.settings_of(project.model))),
        page.section("drawn", lambda: _drawn(page, drawn)) if drawn else None,
        page.section("fit", lambda: _picture(page, with_plot=drawn is None)),
        _effects(page),
        page.section("errors", lambda: errors.draw(page)),
        page.section("classes", lambda: _classes(page)) if project.classifies else None,
        page.section("weights", lambda: _weights(page)),
        page.section("summary", lambda: fit_summary.draw(page)),
        diagnostics.details(page),
    ]


def _picture(page: Page, with_plot: bool) -> Child:
    project, study, view = page.project, page.study, page.view
    spec, name = project.model, project.name
    fit, settled = study.fit(spec), study.settled(spec)
    grouped = _group_plot(page) if with_plot else None
    plot = grouped or (_plot(page) if with_plot else None)
    features, rows = listed(project.features_of(spec)), conventions.training_rows(study.rows())
    view.says = f"{name} predicts {project.target} from {features}, fitted to {rows}."
    if spec.tune:
        control = spec.type.controls[spec.tune]
        chosen = conventions.value_text(control, settled.values[spec.tune])
        view.says += f" Tuning chose {conventions.in_lower_case(control.label)} = {chosen}."
    trace = early_stop(fit)
    remarks = [each for each in with_class_names(fit.notes(), project) if not trace or each != trace.message]
    sentence = view.says
    view.says += f" It did not converge. {trace.message}" if trace else ""
    return [
        notices.solver_warning(fit, name),
        _offer_penalty(page) if trace and trace.reason == "separable" and spec.tune != "lam" else None,
        page.plots(plot) if plot else None,
        h("p", grouped.summary, class_="wb-verdict") if grouped else None,
        intervals.switch(page) if grouped or (plot and curves.only_input(study, spec)) else None,
        note(sentence, " ", conventions.of_model(settled)),
        note(f"“{project.target}” is fitted as a decimal year, so errors and weights are in years.")
        if date_unit(study)
        else None,
        h("div", (h("p", remark) for remark in remarks), class_="wb-verdict") if remarks else None,
        curves.with_data(page, "fit-data", plot) if plot else None,
    ]


def _offer_penalty(page: Page) -> Child:
    spec = page.project.model.having(lam=0.1)
    return page.action(
        "add-penalty", "Add a small penalty, λ = 0.1", partial(page.set_model, spec), class_="wb-link"
    )


def _plot(page: Page) -> Plot:
    project, study = page.project, page.study
    spec, inputs = project.model, curves.numeric_inputs(study, project.model)
    if project.classes and len(inputs) != 2:
        from app.workbench.results.many_classes import probability_curves, true_class_plot

        return probability_curves(page, "fit", inputs[0]) if len(inputs) == 1 else true_class_plot(page)
    if len(inputs) == 1:
        plot = curves.data_plot(page, "fit", inputs[0])
        x, predicted = curves.curve(study, spec, inputs[0])
        intervals.add_bands(page, plot, x, core.Table({inputs[0]: x}), role=curves.model_role(page))
        if project.left_out_rows:
            from app.workbench.results.left_out import add_curve

            add_curve(page, plot, inputs[0])
        plot.line(x, predicted, role=curves.model_role(page), label=project.name)
        return plot
    if not project.classifies:
        return against_actual(page, "fit")
    if len(inputs) == 2:
        return curves.class_map(page, "fit", inputs)
    from app.workbench.results.classes import score_plot

    return score_plot(page)


def _group_plot(page: Page) -> Plot | None:
    if len(page.study.inputs(page.project.model)) != 2:
        return None
    from app.workbench.results import groups

    columns = groups.columns(page)
    return groups.plot_of(page, *columns) if columns else None


def _effects(page: Page) -> Child:
    """For several columns, or for one that the plot above doesn't show as a curve, or that is in pieces."""

    def applies() -> bool:
        spec = page.project.model
        in_pieces = any(
            name.startswith(tuple(f"{basis}(" for basis in BASES)) for name in page.project.features_of(spec)
        )
        return in_pieces or bool(page.study.inputs(spec) and not curves.only_input(page.study, spec))

    def draw_effects() -> Child:
        from app.workbench.results import effects

        return effects.draw(page)

    return (
        page.detail("effects", "The effect of each column", draw_effects)
        if page.when_ready(applies, False)
        else None
    )


def _classes(page: Page) -> Child:
    from app.workbench.results import classes, many_classes

    return many_classes.confusion(page) if page.project.classes else classes.draw(page)


def _drawn(page: Page, source: Drawn) -> Child:
    from app.workbench.results.drawn_points import editor

    return editor(page, source)


def _weights(page: Page) -> Child:
    if page.project.classes:
        from app.workbench.results.many_classes import weights as of_each_class

        return of_each_class(page)
    fit = page.study.fit(page.project.model)
    model = fit.model_
    if not hasattr(model, "coef_"):
        return None
    columns: dict[str, Any] = {"Feature": ["(intercept)", *fit.feature_names()]}
    columns["Weight"] = [fit.intercept_, *fit.coef_]
    columns |= _more_columns(page, model)
    lines = list(zip(*columns.values(), strict=True))
    caption = "Weights, in the data's own units"
    if zeros := len(fit.coef_) - np.count_nonzero(fit.coef_):
        caption += f" ({len(fit.coef_) - zeros:,} of {len(fit.coef_):,} are not zero, besides the intercept)"
    unchosen = []
    if page.project.model.type.selects:
        unchosen = [line[0] for line in lines[1:] if line[1] == 0]
        lines = [lines[0], *(line for line in lines[1:] if line[1] != 0)]
    project, equation = page.project, fit.equation()
    if project.classifies:
        equation = equation.replace("(y is 1)", f"({project.target} is {project.positive})", 1)
    weights = partial(table, caption, list(columns), lines, digits=5)
    return [
        equations(equation),
        weights() if len(lines) <= _LISTED_WEIGHTS else page.view.disclosure("all-weights", caption, weights),
        note(f"Not chosen: {listed(unchosen, 30)}.") if unchosen else None,
    ]


def _more_columns(page: Page, model: Any) -> dict[str, Any]:
    """What else a kind of model knows about each weight, the intercept first."""
    columns: dict[str, Any] = {}
    if obstacle(page.study, page.project.model) is None:
        columns["Standard error"] = map(blank, inference_of(page.study, page.project.model).standard_errors)
    elif getattr(model, "scale", "none") != "none":
        if hasattr(model, "scaled_weights_"):
            columns["After scaling"] = model.scaled_weights_
        elif hasattr(model, "scaled_coef_"):
            columns["After scaling"] = ["", *model.scaled_coef_]
    if hasattr(model, "rho_"):
        columns["ρ"] = model.rho_
    return columns
