"""The Fit tab: the selected model over its data, its errors and its weights."""

import core
from app.widgets import Plot, fmt, h, table
from app.widgets.html import Child
from app.workbench.page import Page, listed, note
from app.workbench.results import conventions, curves
from app.workbench.rows import PARTS


def draw(page: Page) -> Child:
    project = page.project
    return [
        h("h2", project.names[project.selected], h("small", conventions.settings_of(project.model))),
        page.section("fit", lambda: _picture(page)),
        page.section("errors", lambda: _errors(page)),
        page.section("weights", lambda: _weights(page)),
    ]


def _picture(page: Page) -> Child:
    project, study, view = page.project, page.study, page.view
    spec, name = project.model, project.names[project.selected]
    fit = study.fit(spec)
    if column := curves.only_input(study, spec):
        plot = curves.data_plot(page, "fit", column)
        plot.line(*curves.curve(study, spec, column), label=name)
    else:
        plot = _against_actual(page)
    features = listed(project.features_of(spec))
    rows = conventions.training_rows(study.rows())
    view.says = f"{name} predicts {project.target} from {features}, fitted to {rows}."
    return [
        page.plots(plot),
        note(view.says, " ", conventions.of_model(spec), [f" {sentence}" for sentence in fit.notes()]),
        view.show_data("fit-data", plot),
    ]


def _against_actual(page: Page) -> Plot:
    study, target = page.study, page.axis(page.project.target)
    predicted = study.predictions(page.project.model, "train", plotted=True)
    actual = study.plotted("train").y
    plot = page.view.plot("actual", f"Predicted {target}", f"Actual {target}", height=380)
    curves.cloud(page, plot, "train", predicted, actual)
    ends = [actual.min(), actual.max()]
    plot.line(ends, ends, role="muted", dash="dashed", width=1.5, label="Perfect predictions")
    return plot


def _errors(page: Page) -> Child:
    project, study = page.project, page.study
    parts = study.rows().parts
    measures = (core.rmse, core.mae, core.mse, core.rss)
    lines = []
    for name, part in parts.items():
        if len(part) and (name != "test" or project.revealed):
            predicted = study.predictions(project.model, name)
            lines.append([PARTS[name], len(part), *(measure(part.y, predicted) for measure in measures)])
    page.view.says += f" Its training RMSE is {fmt(lines[0][2])}."
    return [
        table("Errors", ["Rows", "N", "RMSE", "MAE", "MSE", "RSS"], lines, digits=4),
        reveal(page) if len(parts["test"]) else None,
    ]


def reveal(page: Page) -> Child:
    revealed = page.project.revealed
    advice = (
        "Choosing a model by its test error makes that error too hopeful."
        if revealed
        else "The test error is hidden. Look once, when you have chosen your model."
    )
    label = "Hide it again" if revealed else "Reveal the test error"
    action = page.action("revealed", label, lambda: page.change(revealed=not revealed), class_="wb-link")
    return h("div", note(advice), action, class_="wb-row")


def _weights(page: Page) -> Child:
    fit = page.study.fit(page.project.model)
    if not hasattr(fit.model_, "coef_"):
        return None
    lines = [("(intercept)", fit.intercept_), *zip(fit.feature_names(), fit.coef_, strict=True)]
    return [
        h("p", fit.equation(), class_="wb-equation", tabindex=0),
        table("Weights, in the data's own units", ["Feature", "Weight"], lines, digits=5),
    ]
