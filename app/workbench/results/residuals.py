"""The four diagnostic plots of a fit, each with its worst rows named and a sentence that reads it."""

from collections.abc import Callable
from typing import Any

import numpy as np

import core
from app.widgets import Plot, fmt, h, table
from app.widgets.html import Child
from app.workbench.analysis.influence import influence
from app.workbench.analysis.outcomes import as_outcomes, date_unit
from app.workbench.frame.page import Page, listed, note
from app.workbench.results import curves
from app.workbench.results.predicted import against_actual, label_dates, model_key, predicted_points
from app.workbench.results.row_points import name_rows, part_points
from core import InputError
from core.checks import Array, Indices, counted
from core.data.distribution import finding_normal_quantiles
from core.data.thinning import largest
from core.models._inferential import Influence
from core.textbook.descriptive import binned_means
from core.textbook.inference import cooks_contour

_NAMED, _LISTED, _KEPT = 3, 5, 10
_FAR = 3  # standard deviations, beyond which normal noise has 0.27% of its values
_ENOUGH_TO_COMPARE = 40
_ROWS_IN_A_BIN, _MOST_BINS = 30, 20
_HEIGHT = 260


def draw(page: Page) -> Child:
    project, study, spec = page.project, page.study, page.project.model
    study.fit(spec)
    found, why_not = None, ""
    try:
        found = influence(study, spec)
    except InputError as error:
        why_not = str(error)
    shown: list[tuple[Plot, str]] = []
    if not project.classifies:
        fitted = np.asarray(study.predictions(spec, "train"), dtype=float)
        residuals = study.rows().train.y - fitted
        shown.append(_against_fitted(page, fitted, residuals))
        sizes = found.standardized if found else residuals
        if np.isfinite(sizes).any():
            shown += [_normal(page, sizes, found), _spread(page, fitted, sizes, found)]
    elif found:
        sizes = found.standardized
        shown = [_against_chance(page, found), _normal(page, sizes, found)]
        shown.append(_spread(page, found.fitted, sizes, found))
    if found and np.isfinite(found.cooks_distance).any():
        shown.append(_against_leverage(page, found))
    elif found:
        why_not = "The fit passes through every row, so there is no noise to measure residuals against."
    plots = [plot for plot, _ in shown]
    if not project.classifies and curves.only_input(study, spec):
        plots.append(against_actual(page, "actual", _HEIGHT))
    sample = _unkeyed(plots[: len(shown)])
    cells = [h("div", page.plots(plot), note(sentence)) for plot, sentence in shown]
    return [
        note(f"{sample}. Numbers name the worst rows.") if sample else None,
        h("div", cells, class_="wb-pair"),
        note(why_not) if why_not else _most_influential(page, found) if found else None,
        map(page.plots, plots[len(shown) :]),
        curves.with_data(page, "residual-data", *plots) if plots else None,
    ]


def _unkeyed(plots: list[Plot]) -> str:
    """Take the training rows out of the keys where they are the only points, and give their label once."""
    label = ""
    for plot in plots:
        points = [layer for layer in plot.layers if layer.glyph == "Scatter"]
        if len(points) == 1:
            points[0].in_key, label = False, points[0].label or ""
    return label


def _worst(page: Page, name: str, values: Array) -> Indices:
    """Where the largest few are among the training rows."""
    key = ("worst", page.study.examples_key, name, model_key(page.study))
    return page.study.cache.one_pass(key, len(values), lambda: largest(np.abs(values), _KEPT))


def _name(page: Page, plot: Plot, x: Array, y: Array, worst: Indices) -> None:
    worst = worst[:_NAMED]
    name_rows(plot, page.study.rows().train.rows[worst], x[worst], y[worst])


def _points(page: Page, plot: Plot, x: Array, y: Array, worst: Indices) -> None:
    part_points(page, plot, "train", x, y, (plot.key, model_key(page.study)), worst.tolist())


def _against_fitted(page: Page, fitted: Array, residuals: Array) -> tuple[Plot, str]:
    gap = "Actual − predicted (years)" if date_unit(page.study) else "Actual − predicted"
    across, worst = _across(page), _worst(page, "residuals", residuals)
    plot = page.view.plot("residuals", across, gap, title="Residuals against fitted", height=_HEIGHT)
    predicted_points(page, plot, lambda predicted, y: y - predicted, worst.tolist())
    plot.hline(0, role="ink", dash="dashed")
    label_dates(page, plot, "x")
    _name(page, plot, fitted, residuals, worst)
    rows = listed([f"row {row + 1}" for row in page.study.rows().train.rows[worst[:_NAMED]]])
    return plot, (
        "A good fit leaves a shapeless band around zero, and a curve suggests a pattern that it missed."
        + (f" The largest misses in training: {rows}." if rows else "")
    )


def _against_chance(page: Page, found: Influence) -> tuple[Plot, str]:
    """Single residuals of two classes lie on two lines whatever the fit, so their means are drawn too."""
    study, fitted, residuals = page.study, found.fitted, found.residuals
    plot = page.view.plot(
        "residuals", _across(page), "Actual − predicted", title="Residuals against fitted", height=_HEIGHT
    )
    worst, bins = _worst(page, "residuals", residuals), min(max(len(fitted) // _ROWS_IN_A_BIN, 2), _MOST_BINS)
    _points(page, plot, fitted, residuals, worst)
    plot.hline(0, role="ink", dash="dashed")
    key = ("binned residuals", study.examples_key, model_key(study))
    means = study.cache.one_pass(key, len(fitted), lambda: binned_means(fitted, residuals, bins))
    plot.line(*means, label="Mean of nearby rows", label_at=None)
    _name(page, plot, fitted, residuals, worst)
    return plot, (
        "Each class makes a line of its own. In a good fit their mean stays near zero, and a steady bend "
        "suggests a pattern that it missed."
    )


def _across(page: Page) -> str:
    project = page.project
    return (
        f"Probability of {project.positive}"
        if project.classifies
        else f"Predicted {page.axis(project.target)}"
    )


def _normal(page: Page, sizes: Array, found: Influence | None) -> tuple[Plot, str]:
    key = ("quantiles", page.study.examples_key, model_key(page.study))
    quantiles = page.study.cache.need(key, "Ranking the residuals", lambda: finding_normal_quantiles(sizes))
    up = "Standardised residual" if found else "Actual − predicted"
    plot = page.view.plot("normal", "Normal quantile", up, title="Normal Q-Q", height=_HEIGHT)
    worst, about, ends = (
        _worst(page, "sizes", sizes),
        _described(page, "sizes", lambda: sizes),
        curves.extent(quantiles),
    )
    _points(page, plot, quantiles, sizes, worst)
    centre, sd = (0, 1) if found else (about.mean, about.sd)
    plot.line(ends, centre + sd * np.array(ends), role="ink", dash="dashed", width=1.25)
    plot.layers[-1].caption = "The ends of the line that normal noise would follow"
    _name(page, plot, quantiles, sizes, worst)
    if page.project.classifies:
        return plot, "Residuals of two classes are never normal, so look only for rows that stand apart."
    far = int(np.count_nonzero(np.abs(sizes - centre) > _FAR * sd))
    sentence = "Normal noise would keep the points near the line"
    if about.count < _ENOUGH_TO_COMPARE:
        return plot, f"{sentence}, though so few rows can stray from it by chance."
    here = f"{counted(far, 'row')}, or {fmt(100 * far / about.count, 2)}%" if far else "none"
    return (
        plot,
        f"{sentence}, with about 0.3% beyond {_FAR} standard deviations; this fit has {here}.",
    )


def _described(page: Page, name: str, values: Callable[[], Array]) -> core.Description:
    key = ("residual summary", page.study.examples_key, name, model_key(page.study))
    return page.study.cache.one_pass(key, len(page.study.rows().train), lambda: core.describe(values()))


def _spread(page: Page, fitted: Array, sizes: Array, found: Influence | None) -> tuple[Plot, str]:
    up = "√|standardised residual|" if found else "√|actual − predicted|"
    plot = page.view.plot("spread", _across(page), up, title="Scale-location", height=_HEIGHT)
    roots, worst = np.sqrt(np.abs(sizes)), _worst(page, "sizes", sizes)
    _points(page, plot, fitted, roots, worst)
    label_dates(page, plot, "x")
    _name(page, plot, fitted, roots, worst)
    if page.project.classifies:
        return plot, "Two classes always make two crossing curves. The highest rows surprise the model most."
    sentence, about = "Noise of one size would make a level band", _described(page, "fitted", lambda: fitted)
    if about.count < _ENOUGH_TO_COMPARE or about.q1 == about.q3:
        return plot, f"{sentence}, and a slope suggests that its size changes with the prediction."
    low = _described(page, "low", lambda: np.abs(sizes[fitted <= about.q1])).median
    high = _described(page, "high", lambda: np.abs(sizes[fitted >= about.q3])).median
    if not low > 0:
        return plot, f"{sentence}."
    ratio = fmt(high / low, 2)
    size = "about the same as" if ratio == "1" else f"{ratio} times"
    return plot, (
        f"{sentence}; here the median miss in the top quarter of predictions is {size} that in the bottom "
        "quarter."
    )


def _against_leverage(page: Page, found: Influence) -> tuple[Plot, str]:
    leverage, sizes, worst = found.leverage, found.standardized, _worst(page, "cook", found.cooks_distance)
    right = 1.08 * float(leverage[np.isfinite(sizes)].max())
    plot = page.view.plot(
        "leverage",
        "Leverage",
        "Standardised residual",
        title="Residuals against leverage",
        height=_HEIGHT,
        x_range=(-0.02 * right, right),
        y_range=curves.extent(sizes, 0.08),
    )
    _points(page, plot, leverage, sizes, worst)
    grid = np.linspace(right / 100, min(right, 1), 100)
    for distance, dash in zip((0.5, 1), curves.DASHES[1:], strict=False):
        edge = cooks_contour(grid, distance, found.count)
        if edge.min() < np.abs(plot.y.range).max():
            plot.lines(
                [grid, grid], [edge, -edge], role="fit", dash=dash, label=f"Cook's distance {distance:g}"
            )
    _name(page, plot, leverage, sizes, worst)
    rows, most = page.study.rows().train.rows, float(found.cooks_distance[worst[0]])
    verdict = "which is worth a look" if most > 0.5 else "below the 0.5 that is often taken as large"
    sentence = (
        f"Row {rows[worst[0]] + 1} sways the fit most, with a Cook's distance of {fmt(most)}, {verdict}."
    )
    if len(alone := rows[np.isnan(found.cooks_distance)]):
        numbers = listed([str(row + 1) for row in alone.tolist()], 5)
        sentence += f" That leaves aside {'rows' if len(alone) > 1 else 'row'} {numbers}: "
        sentence += "a row with leverage 1 decides a weight alone."
    return plot, sentence


def _most_influential(page: Page, found: Influence) -> Child:
    train, worst = page.study.rows().train, _worst(page, "cook", found.cooks_distance)[:_LISTED]
    columns: dict[str, Any] = {
        "Row": [page.row_button("influential", row + 1) for row in train.rows[worst].tolist()],
        "Cook's distance": found.cooks_distance[worst],
        "Leverage": found.leverage[worst],
        "Standardised residual": found.standardized[worst],
        f"Actual {page.project.target}": as_outcomes(page.study, train.y[worst]),
    }
    return [
        table("The most influential rows", list(columns), zip(*columns.values(), strict=True)),
        page.row_card("influential"),
        note("Cook's distance is how far the fit moves without a row. An influential row need not be wrong."),
    ]
