"""A solver's update, written out with its real numbers."""

import math
from collections.abc import Iterable

from app.widgets.numbers import fmt
from core import Step

SCHEDULES = {"fixed": "α", "1/sqrt(t)": "α/√t", "1/t": "α/t"}


def vector(values: Iterable[float]) -> str:
    """In brackets. An entry that is only the rounding error of the others is written as 0."""
    entries = list(values)
    largest = max((abs(entry) for entry in entries if math.isfinite(entry)), default=0)
    noise = min(1e-13 * largest, 1e-9)  # One weight may diverge while another stays of ordinary size.
    return f"({', '.join(fmt(0 if abs(entry) < noise else entry) for entry in entries)})"


def factor(value: float, digits: int = 3) -> str:
    """A number that can follow a sign: bracketed if it is negative."""
    return f"({fmt(value, digits)})" if value < 0 else fmt(value, digits)


def gradient_update(step: Step, rule: str, climbing: bool = False) -> tuple[str, str]:
    """The rule in symbols, and the same with the numbers of this step. Climbing turns the gradient round."""
    if step.before is None or step.gradient is None or step.eta is None:
        return rule, f"Start at w = {vector(step.w)}."
    sign, gradient = ("+", -step.gradient) if climbing else ("−", step.gradient)
    return rule, f"{vector(step.before)} {sign} {fmt(step.eta)} × {vector(gradient)} = {vector(step.w)}"
