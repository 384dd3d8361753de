"""Where one prediction comes from: its neighbours, its local weights, or the line solved backwards."""

from typing import Any

import numpy as np

import core
from app.widgets import Choice, Number, Text, h, number, table
from app.widgets.html import Child
from app.workbench.analysis.fitted import gives_probabilities
from app.workbench.analysis.outcomes import as_outcomes, date_unit
from app.workbench.analysis.typed_values import entered, is_percent
from app.workbench.frame.page import Page, note
from app.workbench.results import curves, intervals
from app.workbench.results.row_points import list_classes
from app.workbench.state.parameter_controls import Automatic
from core import Table
from core.checks import Array, Indices

_LISTED = 25
_LIT = 300


def inverse(page: Page, fit: core.Pipeline, query: Table, value: float) -> Child:
    """The value of one input that gives a wanted prediction, for an input that the fit is a line in."""
    project, view = page.project, page.view
    if project.classifies or not hasattr(fit.model_, "coef_") or getattr(fit.model_, "degree", 1) != 1:
        return None
    in_formulas = {c for name in fit.features if name not in query for c in core.columns_used(query, name)}
    slopes = dict(zip(fit.feature_names(), fit.coef_.tolist(), strict=True))
    plain = [n for n in query.columns if slopes.get(n) and n not in in_formulas and query.kind(n) == "number"]
    plain = [name for name in plain if not query.missing(name)[0]]
    if not plain:
        return None

    def content() -> Child:
        scraps = page.bench.scraps.setdefault(f"inverse of {project.target}", {})
        name, label = scraps.get("solve-for"), f"Wanted {project.target}"
        name = name if name in plain else plain[0]
        dated = bool(date_unit(page.study))
        in_text = dated or is_percent(page.study, project.target)
        box: Any = Automatic(label, None, Number(label, 0), "")
        if in_text:
            box = Text(label, "", "2020-12-31" if dated else "50%")

        def want(entry: Any) -> None:
            scraps.update(wanted=_wanted(page, entry) if in_text else entry, entry=entry)

        inputs = Choice("Solve for", "", {each: each for each in plain}, menu=True)
        form = h(
            "div",
            view.control("wanted", box, scraps.get("entry", box.default), want),
            view.control("solve-for", inputs, name, lambda x: scraps.update({"solve-for": x}))
            if plain[1:]
            else None,
            class_="wb-form",
        )
        if (wanted := scraps.get("wanted")) is None:
            return form
        line = core.Line(value - slopes[name] * query[name][0], slopes[name])
        held = ", with the other inputs as above" if len(query.columns) > 1 else ""
        answer = h(
            "p",
            f"The model predicts that at {name} = ",
            number(line.invert(wanted), 6),
            f"{held}.",
            class_="wb-verdict",
            data_inverse=True,
        )
        caveat = note(
            f"This solves the fitted line. Regressing {name} on {project.target} gives another answer."
        )
        return h("div", form, answer, caveat, class_="wb-body")

    return view.disclosure("inverse", "Work backwards from a prediction", content)


def _wanted(page: Page, text: str) -> float | None:
    """A typed value of the target, read as its column was. A date gives a decimal year."""
    target = page.project.target
    column = entered(page.study, target, text)
    return None if column.gaps else float(column.numbers(target)[0])


def _weighed(fit: core.Pipeline, query: Table) -> tuple[Indices, dict[str, Array]] | None:
    """The training rows behind a local model's prediction, weightiest first, and what is known of each."""
    model, point = fit.model_, fit.transform(query)[0]
    if hasattr(model, "neighbors"):
        near = model.neighbors(point)
        return near.rows, {"Distance": near.distances, "Weight": near.weights}
    if hasattr(model, "local_fit"):
        weights = model.local_fit(point).weights
        order = np.argsort(-weights, kind="stable")[: np.count_nonzero(weights)]
        return order, {"Weight": weights[order]}
    return None


def neighbours(page: Page, fit: core.Pipeline, query: Table) -> Child:
    found = _weighed(fit, query)
    if found is None:
        return None
    project, train = page.project, page.study.rows().train
    rows, columns = found[0][:_LISTED], found[1]
    some, inputs = train.table.take(rows), query.columns[:8]
    targets = as_outcomes(page.study, train.y[rows])
    lines = zip(
        train.rows[rows] + 1, *columns.values(), targets, *(some[name] for name in inputs), strict=False
    )
    caption = "Neighbours" if "Distance" in columns else "Local weights"
    if len(found[0]) > len(rows):
        caption += f": the first {len(rows)} of {len(found[0]):,}"
    return [
        table(caption, ["Row", *columns, project.target, *inputs], lines, digits=5),
        note("Rows are counted from 1, not counting the headings."),
    ]


def picture(page: Page, fit: core.Pipeline, query: Table, value: float) -> Child:
    """The prediction on the fitted curve or the map of classes, with the rows that weigh in it lit."""
    project, study = page.project, page.study
    inputs, train = curves.numeric_inputs(study, project.model), study.rows().train
    point = tuple(float(query.numbers(name)[0]) for name in inputs)
    if len(inputs) == 2 and project.classifies:
        plot = curves.class_map(page, "prediction", inputs, point)
        x, y = map(train.table.numbers, inputs)
    elif len(inputs) == 1 and project.classes:
        from app.workbench.results.many_classes import probability_curves

        plot = probability_curves(page, "prediction", inputs[0], *point)
        point += (fit.predict_proba(query).max(),)
        x, y = train.table.numbers(inputs[0]), np.zeros(len(train))
    elif len(inputs) == 1:
        point += (fit.predict_proba(query)[0, 1] if gives_probabilities(fit) else value,)
        plot = curves.data_plot(page, "prediction", inputs[0], point)
        x, y = train.table.numbers(inputs[0]), train.y
        over = curves.extent(curves.plotted_values(study, inputs[0], point[0]))
        along, predicted = curves.curve(study, project.model, inputs[0], over)
        intervals.add_bands(page, plot, along, Table({inputs[0]: along}), role=curves.model_role(page))
        plot.line(along, predicted, role=curves.model_role(page), width=1.5)
    else:
        return None
    if (found := _weighed(fit, query)) and len(found[0]):
        rows, weights = found[0][:_LIT], found[1]["Weight"][:_LIT]
        size = 4 + 9 * np.sqrt(weights / weights.max())
        label = "Rows that count, sized by weight"
        if len(found[0]) > _LIT:
            label += f" (the top {_LIT})"
        plot.points(
            x[rows],
            y[rows],
            role="other",
            marker="circle",
            size=size,
            hollow=True,
            label=label,
            rows=train.rows[rows],
        )
        if len(inputs) == 1:
            list_classes(page, plot.layers[-1:])
    plot.points(
        point[0],
        point[1],
        role="ink" if project.classes else curves.model_role(page),
        marker="diamond",
        size=16,
        alpha=1,
        label="Prediction",
    )
    if project.classes and len(inputs) == 1:
        plot.layers[-1].caption = f"Prediction: {project.classes[int(value)]}"
    return [page.plots(plot), curves.with_data(page, "prediction-data", plot)]
