"""One fitted line for each group, over the rows, for a model that reads one number and one category."""

import numpy as np

from app.widgets import Plot
from app.widgets.theme import series
from app.workbench.analysis.effects import effect, number_and_category
from app.workbench.analysis.fitted import early_stop, gives_probabilities
from app.workbench.analysis.rows import PARTS, Part
from app.workbench.frame.page import Page
from app.workbench.results import curves, effect_words, intervals
from app.workbench.results.row_points import left_out_points, list_classes, look, sample_words, thinned
from core import Effect, Table
from core.checks import Indices


def columns(page: Page) -> tuple[str, str] | None:
    """The number and the category, if the selected model can be drawn in this way."""
    fit = page.study.fit(page.project.model)
    if page.project.classifies and not gives_probabilities(fit):
        return None
    if (trace := early_stop(fit)) and trace.reason == "diverged":
        return None
    return number_and_category(page.study, page.project.model)


def plot_of(page: Page, column: str, by: str) -> Plot:
    project, study = page.project, page.study
    lines = effect(study, project.model, column, None, by)
    assert lines.groups is not None
    parts = {part: study.rows().parts[part] for part in study.visible_parts()}
    shown = {part: thinned(study, part, rows.numbers(column), rows.y, column) for part, rows in parts.items()}
    gone = study.rows().left_out
    targets = np.concatenate([gone.y, *(rows.y[shown[part]] for part, rows in parts.items())])
    plot = curves.columns_plot(
        page,
        "fit",
        column,
        effect_words.outcome(page) if project.classifies else project.target,
        height=380,
        x_range=curves.extent(curves.plotted_values(study, column), 0.05),
        y_range=curves.extent(targets, 0.1),
        title=f"Training rows{sample_words(len(shown['train']), len(parts['train']))}, by {by}",
    )
    plot.summary = effect_words.sentence(page, lines)
    plot.columns = (column, by)
    for part, rows in parts.items():
        _add_rows(plot, lines, part, rows, shown[part])
    left_out_points(plot, gone.rows, gone.numbers(column), gone.y)
    list_classes(page, plot.layers)
    for i, (name, x) in enumerate(zip(effect_words.group_names(lines), lines.x, strict=True)):
        along = Table({column: x, by: lines.groups.take(np.full(len(x), i))})
        intervals.add_bands(page, plot, x, along, role=series(i), group=name, named=i == 0)
        # In the key: where lines run close, a label beside one would seem to name another.
        dash = curves.DASHES[i % len(curves.DASHES)]
        plot.line(x, lines.predicted[i], role=series(i), label=name, label_at=None, dash=dash)
    return plot


def _add_rows(plot: Plot, lines: Effect, name: str, part: Part, shown: Indices) -> None:
    """Each group in its line's colour. Held-out rows are hollow, and grey if training lacked their group."""
    assert lines.groups is not None
    rows, x, y = part.rows[shown], part.numbers(lines.column)[shown], part.y[shown]
    cells = part.source.column(lines.by).take(rows).cells()
    members = {series(i): cells == cell for i, cell in enumerate(lines.groups.cells())}
    groups = dict(zip(members, effect_words.group_names(lines), strict=True))
    members["muted"] = ~np.logical_or.reduce(list(members.values()))
    label, style = None if name == "train" else f"{PARTS[name]} rows are hollow", look(len(rows))
    for role, own in members.items():
        if own.any():
            plot.points(
                x[own], y[own], role=role, label=label, hollow=name != "train", rows=rows[own], **style
            )
            plot.layers[-1].caption = f"{PARTS[name]} rows: {groups.get(role, 'other groups')}"
            label = None
