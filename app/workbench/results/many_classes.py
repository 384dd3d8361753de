"""Results for three or more classes: the pictures, the confusion matrix and each class's weights."""

from functools import partial
from typing import Any

import numpy as np

import core
from app.widgets import Html, Plot, fmt, table
from app.widgets.html import Child
from app.workbench.analysis.fitted import gives_probabilities
from app.workbench.analysis.rows import PARTS
from app.workbench.frame.page import Page, note
from app.workbench.results import curves
from app.workbench.results.equations import equations
from app.workbench.results.predicted import model_key
from app.workbench.results.row_points import sample_words, thinned

_LISTED_WEIGHTS = 200
_RUG = 0.05  # the height of each class's row of marks, under the curves of probability


def probability_curves(page: Page, key: str, column: str, *more: float) -> Plot:
    """Each class's probability along a model's only input, over the training rows. The range holds `more`."""
    project, study, train = page.project, page.study, page.study.rows().train
    shown = train.take(thinned(study, "train", train.numbers(column), train.y, column))
    over = curves.extent(curves.plotted_values(study, column, *more))
    grid, probabilities = curves.curve(study, project.model, column, over)
    present = study.fit(project.model).classes_
    step = min(_RUG, 8 * _RUG / len(present))
    plot = curves.columns_plot(
        page,
        key,
        column,
        "Probability",
        x_range=curves.extent(grid, 0.05),
        y_range=(-step * (len(present) + 1), 1.05),
        y_ticks=[0, 0.25, 0.5, 0.75, 1],
        height=380,
        title=f"Each class's probability, over the training rows{sample_words(len(shown), len(train))}",
    )
    roles = curves.class_roles(project.classes)
    for code in present:
        plot.line(grid, probabilities[:, code], role=roles[code], label=project.classes[code], label_at=None)
    heights = -step * (1 + np.searchsorted(present, shown.y)).astype(np.float64)
    curves.class_clouds(plot, shown.numbers(column), heights, shown.y, project.classes, 7, shown.rows)
    for layer in plot.layers[len(present) :]:  # Their heights only keep the classes apart.
        layer.listed = {name: layer.data[name] for name in ("x", "row")}
    return plot


def true_class_plot(page: Page) -> Plot:
    """A strip for each class, with each of its rows at the probability that the model gives that class."""
    project, study = page.project, page.study
    train = study.rows().train
    chances = study.scores(project.model, "train")[np.arange(len(train)), train.y]
    at = thinned(study, "train", chances, train.y, ("chances", model_key(study)))
    shown, chances = train.take(at), chances[at]
    predicted = study.predictions(project.model, "train")[at].astype(float)
    present, strip = np.unique(shown.y, return_inverse=True)
    plot = page.view.plot(
        "fit",
        "Probability given to the row's actual class",
        "",
        x_range=(-0.03, 1.03),
        y_range=(0.6 - len(present), 0.7),
        y_ticks=[],
        height=min(60 + 70 * len(present), max(480, 22 * len(present))),
        title=f"Training rows{sample_words(len(shown), len(train))} by actual class, "
        "marked by the predicted class",
    )
    plot.hline(-np.arange(len(present)), role="grid")
    heights = np.random.default_rng(0).uniform(-0.22, 0.22, len(strip)) - strip
    curves.class_clouds(plot, chances, heights, predicted, project.classes, 7, shown.rows)
    names = [project.classes[code] for code in present]
    for layer in plot.layers:
        if "row" in layer.data:
            actual = np.array(names)[-layer.data["y"].round().astype(int)]
            layer.table = {"Row": layer.data["row"], "Actual class": actual, plot.x.label: layer.data["x"]}
    plot.text(0, 0.2 - np.arange(len(present)), names, side="above right")
    return plot


def confusion(page: Page) -> Child:
    return [
        [_matrix(page, part) for part in page.study.visible_parts()],
        note(
            "A class's recall is the share of its rows that the model finds. Its precision is the share of "
            "the rows predicted to be in it that are."
        ),
    ]


def _matrix(page: Page, part: str) -> Child:
    project, study, rows = page.project, page.study, f"{PARTS[part].lower()} rows"
    if study.unpredicted(project.model, part):
        return note(f"Some {rows} have no prediction. Widen the window.")
    y, predicted = study.rows().parts[part].y, study.predictions(project.model, part).astype(np.intp)
    found = core.confusion_matrix(y, predicted, classes=np.union1d(study.fit(project.model).classes_, y))
    names = [project.classes[code] for code in found.classes]
    recalls, precisions = (
        [None if np.isnan(rate) else rate for rate in rates] for rates in (found.recalls, found.precisions)
    )
    lines = (
        [name, *counts, *rates]
        for name, counts, *rates in zip(names, found.counts.tolist(), recalls, precisions, strict=True)
    )
    header = ["Actual", *(f"Predicted {name}" for name in names), "Recall", "Precision"]
    mistakes = found.counts - np.diag(found.counts.diagonal())
    actual, given = np.unravel_index(mistakes.argmax(), mistakes.shape)
    worst = f"Commonest mistake: {names[actual]} taken for {names[given]}"
    return [
        table(f"Confusion matrix: {rows}", header, lines),
        note(f"{worst}, in {mistakes.max():,} of its {found.counts[actual].sum():,} {rows}.")
        if mistakes.any()
        else None,
    ]


def weights(page: Page) -> Child:
    """Where training holds only two of the classes, one score sets the second against the first."""
    project, fit = page.project, page.study.fit(page.project.model)
    if not hasattr(fit, "coef_"):
        return None
    by_class = np.column_stack([np.atleast_1d(fit.intercept_), np.atleast_2d(fit.coef_)])
    codes = fit.classes_[-len(by_class) :]
    names = [project.classes[code] for code in codes]
    scores = [
        line.replace(f"(y is {code})", f"({project.target} is {name})", 1)
        for line, code, name in zip(_equation_lines(fit, len(codes)), codes, names, strict=True)
    ]
    lines = list(zip(["(intercept)", *fit.feature_names()], *by_class, strict=True))
    caption = "Weights of each class, in the data's own units"
    listing = partial(table, caption, ["Feature", *names], lines, digits=5)
    return [
        equations(*scores),
        listing() if len(lines) <= _LISTED_WEIGHTS else page.view.disclosure("all-weights", caption, listing),
        note(
            "Softmax turns the scores into probabilities, so the class with the highest is predicted. Only "
            "the differences between classes matter, so each feature's weights add up to 0."
        )
        if len(codes) > 1
        else None,
    ]


def _equation_lines(fit: core.Pipeline, count: int) -> list[str]:
    """One for each score. A feature's own name may hold a line break."""
    first, *others = fit.equation().split("\nscore(y is ", count - 1)
    return [first, *(f"score(y is {line}" for line in others)]


def probabilities(page: Page, fit: core.Pipeline, query: core.Table) -> Html | None:
    """Those of one prediction, likeliest first."""
    if not gives_probabilities(fit):
        return None
    pairs = zip(fit.classes_, fit.predict_proba(query)[0], strict=True)
    lines: list[Any] = [(page.project.classes[code], p) for code, p in sorted(pairs, key=lambda at: -at[1])]
    page.view.says += f" Its probability is {fmt(lines[0][1])}."
    return table("Probability of each class", ["Class", "Probability"], lines, highlight=0)
