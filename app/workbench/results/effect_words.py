"""An effect plot, read out in the data's own terms."""

import numpy as np

from app.widgets import fmt
from app.workbench.analysis.fitted import gives_probabilities
from app.workbench.analysis.outcomes import as_outcomes, date_unit
from app.workbench.analysis.typed_values import in_points
from app.workbench.frame.page import Page, listed
from app.workbench.results.dates import A_WEEK, written
from app.workbench.results.evidence import digits_for
from core import Effect
from core.checks import Array
from core.data.column import Column


def outcome(page: Page) -> str:
    """What the curves show, as an axis is labelled."""
    project = page.project
    if not project.classifies:
        return f"Predicted {project.target}"
    if project.classes:
        return "Probability"
    probable = gives_probabilities(page.study.fit(project.model))
    return f"{'Probability of' if probable else 'Score for'} {project.positive}"


def texts(values: Column) -> list[str]:
    return [fmt(value, 4) for value in values.values] if values.kind == "number" else list(values.cells())


def group_names(effect: Effect) -> list[str]:
    """A name for each curve; empty text if there is only one."""
    if effect.groups is None:
        return [""]
    named = effect.groups.kind == "category"
    return [text if named else f"{effect.by} = {text}" for text in texts(effect.groups)]


def holding(effect: Effect) -> list[str]:
    return [f"{name} = {texts(effect.held.column(name))[0]}" for name in effect.held.columns]


def sentence(page: Page, effect: Effect) -> str:
    label, names = outcome(page), group_names(effect)
    what = f"the {label[0].lower()}{label[1:]}"
    if effect.predicted.ndim == 3:  # of many classes, the one that moves most
        y = effect.predicted[0]
        moves = int(np.argmax(np.fmax.reduce(y) - np.fmin.reduce(y)))
        course = _course(page, effect, effect.x[0], y[:, moves])
        return f"The probability of {class_names(page)[moves]} changes most: it {course}."
    if (slopes := effect.slopes) is not None and slopes.any():
        dated = page.study.table().kind(effect.column) == "date"
        unit = "year" if dated else page.unit(effect.column) or "unit"
        step = f"each extra {unit} of {effect.column}{in_points(page.study, effect.column)}"
        years = " years" if date_unit(page.study) else ""
        if np.allclose(slopes, slopes[0], rtol=1e-7, atol=0):
            way, alike = "rises" if slopes[0] > 0 else "falls", effect.by and f", whatever the {effect.by}"
            return f"With {step}, {what} {way} by {fmt(abs(slopes[0]))}{years}{alike}."
        each = [f"{fmt(slope)}{years} for {name}" for slope, name in zip(slopes, names, strict=True)]
        return f"With {step}, {what} changes by {', '.join(each[:-1])} and {each[-1]}."
    courses = [_course(page, effect, x, y) for x, y in zip(effect.x, effect.predicted, strict=True)]
    if not effect.by:
        return f"T{what[1:]} {courses[0]}."
    subjects = [what, *["it"] * (len(names) - 1)]
    return " ".join(
        f"For {n}, {it} {course}." for n, it, course in zip(names, subjects, courses, strict=True)
    )


def class_names(page: Page) -> list[str]:
    """Those of many classes that the training rows have."""
    return [page.project.classes[code] for code in page.study.fit(page.project.model).classes_]


def _prediction(page: Page, value: float, digits: int = 3) -> str:
    """As a date, if the target is one and the calendar has it."""
    return (date_unit(page.study) and as_outcomes(page.study, [value])[0]) or fmt(value, digits)


def _moments(years: Array) -> list[str]:
    """Days, or times where they all lie within a week."""
    return [text if np.ptp(years) <= A_WEEK else text[:10] for text in written(years)]


def _course(page: Page, effect: Effect, x: Array, y: Array) -> str:
    """How one curve runs, without its subject."""
    x, y = x[np.isfinite(y)], y[np.isfinite(y)]
    if not len(y):
        return "has no value"
    if np.ptp(y) <= 1e-12 * np.abs(y).max():
        return f"is {_prediction(page, y[0])} at {'every' if np.ptp(x) else 'its only'} {effect.column}"
    is_chance = outcome(page).startswith("Probability")

    def height(value: float) -> str:
        if is_chance:
            return f"nearly {round(value)}" if 0 < min(value, 1 - value) < 0.0005 else fmt(value)
        return _prediction(page, value, digits_for(y.min(), y.max()))

    least, most, column = height(y.min()), height(y.max()), effect.column
    if effect.levels:
        low, high = (effect.levels[int(x[at])] for at in (y.argmin(), y.argmax()))
        return f"is lowest ({least}) where {column} is {low}, and highest ({most}) where it is {high}"
    dated = page.study.table().kind(effect.column) == "date"
    places = x[[0, -1, int(y.argmin()), int(y.argmax())]]
    digits = max(digits_for(x[0], x[-1]), 4)
    first, last, low, high = _moments(places) if dated else [fmt(place, digits) for place in places]
    steps = np.diff(y) / np.ptp(y)
    if steps.min() > -1e-9 or steps.max() < 1e-9:
        way = "rises" if y[-1] > y[0] else "falls"
        return f"{way} from {height(y[0])} to {height(y[-1])} as {effect.column} goes from {first} to {last}"
    return f"is lowest ({least}) near {column} = {low}, and highest ({most}) near {high}"


def of_method(effects: list[Effect]) -> str:
    """What is held still in these plots."""
    caveat = "The curves show what the model predicts, which need not be cause and effect."
    if held := list(dict.fromkeys(each for effect in effects for each in holding(effect))):
        return f"Each plot moves one column. The rest stay at typical values: {listed(held, 8)}. {caveat}"
    return caveat
