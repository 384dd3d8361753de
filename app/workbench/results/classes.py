"""A classifier's confusion matrix, ROC curve and scores."""

import numpy as np

import core
from app.widgets import Html, Plot, fmt, h, number, table
from app.widgets.html import Child
from app.workbench.analysis.fitted import gives_probabilities
from app.workbench.analysis.outcomes import decided
from app.workbench.analysis.rows import PARTS
from app.workbench.frame.page import Page, note
from app.workbench.results.curves import DASHES, extent

_ROC_POINTS = 500
_BINS = 25


def draw(page: Page) -> Child:
    project, study = page.project, page.study
    graded = gives_probabilities(study.fit(project.model))
    plot = page.view.plot(
        "roc",
        "False positive rate",
        "True positive rate",
        x_range=(-0.02, 1.02),
        y_range=(-0.02, 1.02),
        title="ROC curve",
    )
    plot.line([0, 1], [0, 1], role="muted", dash="dashed", width=1)
    plot.layers[-1].caption = "The diagonal of guessing at random"
    matrices = []
    for part in study.visible_parts():
        y, scores = study.rows().parts[part].y, study.scores(project.model, part)
        predicted = study.predictions(project.model, part)
        if study.unpredicted(project.model, part):
            matrices.append(note(f"Some {PARTS[part].lower()} rows have no prediction. Widen the window."))
            continue
        if y.min() == y.max():
            matrices.append(note(f"The {PARTS[part].lower()} rows hold one class only."))
            continue
        if graded:
            predicted = decided(project, predicted, scores).astype(int)
        confusion, roc = (
            core.confusion_matrix(y, predicted, positive=1),
            core.roc_curve(y, scores, positive=1),
        )
        count = len(roc.thresholds)
        kept = np.linspace(0, count - 1, min(count, _ROC_POINTS)).round().astype(int)
        label = f"{PARTS[part]}: AUC {fmt(roc.auc)}"
        plot.line(
            roc.false_positive_rate[kept],
            roc.true_positive_rate[kept],
            role=part,
            label=label,
            label_at=None,
            dash=DASHES[list(PARTS).index(part)],
        )
        plot.points(confusion.false_positive_rate, confusion.recall, role=part, size=11)
        matrices.append(_matrix(page, part, confusion, roc.auc))
    threshold = page.setting("threshold") if graded else None
    scope = (
        "The threshold decides this matrix, the mark on the curve, and the classes on the Predict tab and in "
        "saved predictions. Error rates, tuning and Compare score every model at 0.5."
    )
    aside = note(scope) if graded and project.threshold != 0.5 else None
    return [
        h("div", h("div", matrices, threshold, aside, class_="wb-body"), page.plots(plot), class_="wb-pair"),
        page.view.show_data("roc-data", plot),
    ]


def _matrix(page: Page, part: str, confusion: core.Confusion, auc: float) -> Html:
    names, threshold = page.project.class_names, page.project.threshold
    lines = ([name, *counts] for name, counts in zip(names, confusion.counts.tolist(), strict=True))
    moved = threshold != 0.5 and gives_probabilities(page.study.fit(page.project.model))
    caption = f"Confusion matrix: {PARTS[part].lower()} rows"
    if moved:
        caption += f", at threshold {fmt(threshold)}"
    return h(
        "div",
        table(caption, ["Actual", *(f"Predicted {name}" for name in names)], lines),
        note(
            "Precision ",
            number(confusion.precision),
            ", recall ",
            number(confusion.recall),
            ", AUC ",
            number(auc),
            ".",
        ),
    )


def score_plot(page: Page) -> Plot:
    """How far apart the model puts the two classes."""
    project, study = page.project, page.study
    scores, y = study.scores(project.model, "train"), study.rows().train.y
    graded = gives_probabilities(study.fit(project.model))
    low, high = (0, 1) if graded else extent(scores, 0.01)
    edges = np.linspace(low, high, _BINS + 1)
    axis = f"Predicted probability of {project.positive}" if graded else "Score wᵀx"
    plot = page.view.plot("fit", axis, "Training rows", height=300)
    middles = (edges[:-1] + edges[1:]) / 2
    for label, role in enumerate(("negative", "positive")):
        left, right = (middles, edges[1:]) if label else (edges[:-1], middles)
        counts = np.histogram(scores[y == label], edges)[0]
        plot.boxes(left, right, 0, counts, role=role, label=project.class_names[label], alpha=0.85)
        plot.layers[-1].listed = {"left": edges[:-1], "right": edges[1:], "y": counts}
    return plot
