"""Closer looks at a fit, each worked out when it is opened."""

from dataclasses import replace

import numpy as np

import core
from app.widgets import h, table
from app.widgets.html import Child
from app.workbench.frame.page import Page, note
from app.workbench.results import model_details

_LEARNING_FOLDS = 5


def details(page: Page) -> Child:
    project = page.project
    return h(
        "div",
        page.detail("residuals", "Residuals and diagnostic plots", lambda: _residuals(page))
        if not project.classifies or (project.model.kind == "logistic" and not project.classes)
        else None,
        model_details.draw(page),
        page.detail("solver", "The solver's progress", lambda: _solver(page))
        if "max_iterations" in project.model.values
        else None,
        page.detail("learning", "Learning curve", lambda: _learning(page)),
        class_="wb-body",
        id="wb-details",
    )


def _residuals(page: Page) -> Child:
    from app.workbench.results import residuals

    return residuals.draw(page)


def _solver(page: Page) -> Child:
    trace = page.study.fit(page.project.model).model_.trace_
    costs = np.asarray(trace.costs, dtype=float)
    plot = page.view.plot("solver", "Update", page.project.model.type.cost, y_log=is_log(costs.tolist()))
    plot.line(trace.numbers, costs, role="train", label="Training cost", label_at=None)
    return [
        page.plots(plot),
        note(trace.message),
        table("Work done", ["Updates", "Passes"], [[trace.updates, trace.passes]]),
        page.view.show_data("solver-data", plot),
    ]


def _learning(page: Page) -> Child:
    project, study = page.project, page.study
    spec, train = study.settled(project.model), study.rows().train
    model, loss = study.pipeline(spec), "mse" if project.loss == "rss" else project.loss
    folds = study.folds(max(min(_LEARNING_FOLDS, train.most_folds()), 2))

    def tracing() -> core.Job[core.LearningCurve]:
        return core.tracing_learning_curve(
            model, train.table, train.y, None, folds, project.shuffle, project.seed, loss
        )

    found = study.need("learning", spec, "Tracing the learning curve of", tracing, study.scoring_key)
    both = [*found.training.tolist(), *found.validation.tolist()]
    name, ticks = found.loss.name, sorted(found.sizes[::-2].tolist())
    plot = page.view.plot(
        "learning",
        "Training rows used",
        name[0].upper() + name[1:],
        x_log=True,
        x_ticks=ticks,
        y_log=is_log(both),
    )
    for role, errors in (("train", found.training), ("validation", found.validation)):
        plot.line(
            found.sizes, errors, role=role, label="Training" if role == "train" else "Held out", label_at=0
        )
        plot.points(found.sizes, errors, role=role, size=6)
    lines = replace(plot, layers=[layer for layer in plot.layers if layer.glyph == "Line"])
    return [
        page.plots(plot),
        note(f"The mean over {len(folds)} folds. Once the curves meet, more rows won't help."),
        map(note, found.notes),
        page.view.show_data("learning-data", lines),
    ]


def is_log(values: list[float]) -> bool:
    """Whether values are spread over so many orders of magnitude that they need a log axis."""
    finite = [value for value in values if np.isfinite(value)]
    return bool(finite) and min(finite) > 0 and max(finite) / min(finite) > 50
