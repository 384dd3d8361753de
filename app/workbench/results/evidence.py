"""P-values and tests in words that claim no more than they show."""

import math

import core
from app.widgets import Html, fmt, h
from app.workbench.state.project import Project

_SMALLEST_P = 1e-300
_NOT_Z = " This is a likelihood-ratio test. Where a weight's own z test gives another p, trust this one."
AS_INTERCEPT = (
    " These weights also stand in for the intercept, so that alone can give a small p. "
    "To test whether the groups differ, fit an intercept."
)


def percent(project: Project) -> str:
    return f"{project.level:.0%}"


def p_cell(p: float) -> float | str:
    """A p-value for a table. The very smallest come out as 0, which no p-value is."""
    return "<\N{NO-BREAK SPACE}10⁻³⁰⁰" if p < _SMALLEST_P else blank(p)


def p_text(project: Project, p: float) -> str:
    """With the digits that show on which side of the project's cut-off it lies."""
    digits = next((n for n in range(2, 10) if fmt(p, n) != fmt(1 - project.level, n)), 2)
    text = f"p {p_cell(p)}" if p < _SMALLEST_P else f"p = {fmt(p, digits)}"
    return text.replace(" ", "\N{NO-BREAK SPACE}")


def digits_for(low: float, high: float) -> int:
    """Enough to show an interval's width, however narrow it is beside its ends."""
    if not 0 < high - low < math.inf:
        return 3
    return min(max(2 + math.ceil(math.log10(max(abs(low), abs(high)) / (high - low))), 3), 15)


def blank(value: float) -> float | str:
    return "" if math.isnan(value) else value


def stacking(numbers: Html) -> Html:
    """A table of names and then numbers, all of which stay in sight on a phone."""
    return h("div", numbers, class_="wb-stacked")


def is_clear(project: Project, p: float) -> bool:
    return p < 1 - project.level


def verdict(project: Project, test: "core.NestedTest", bigger: str, smaller: str) -> str:
    """What a test says of a bigger model against a smaller one."""
    if not test.extra:
        return f"{bigger} fits exactly as {smaller} does, so there is nothing to test."
    which = _NOT_Z if project.classifies and test.extra == 1 else ""
    if is_clear(project, test.p_value):
        return (
            f"{bigger} fits {project.target} better than {smaller}, by more than chance would "
            f"usually give ({p_text(project, test.p_value)}).{which}"
        )
    return (
        f"{bigger} gains no more over {smaller} than chance could give ({p_text(project, test.p_value)}), "
        f"though a real gain may be too small for these rows to show.{which}"
    )
