"""Fresh numbers for a practice problem.

The problem is typeset once, with a run of digits standing for each <<value>>. The page puts one try's
numbers in their place, so a try costs a few bytes and needs no Python.
"""

import hashlib
import math
import re
from collections.abc import Callable
from itertools import combinations
from typing import Any

import numpy as np

from app.assignments import Values
from app.assignments.question import Question
from app.publish.project import BuildError, suggest
from app.publish.questions.reading import check_typable
from app.widgets import fmt
from app.widgets.html import Html

TRIES = 40
_FEWEST = 8
_STAND_IN = "84610973"  # and two more digits; site/assignments/tries.js looks for it
_PLACEHOLDER = re.compile(r"<<(\(?)([A-Za-z_]\w*)((?:\[\d+\])*)\)?>>")


class Template:
    """Renders a problem's texts, and notes the placeholders in them."""

    def __init__(self) -> None:
        self.placeholders: dict[str, re.Match[str]] = {}

    def render(self, text: str, markdown: Callable[[str], Html]) -> Html:
        def stand_in(match: re.Match[str]) -> str:
            self.placeholders.setdefault(match[0], match)
            if len(self.placeholders) > 100:
                raise BuildError("a problem can show at most 100 values")
            return f"{_STAND_IN}{list(self.placeholders).index(match[0]):02}"

        def grouped(formula: re.Match[str]) -> str:
            """In braces, KaTeX keeps the digits in one piece even under a power."""
            return re.sub(rf"{_STAND_IN}\d\d", r"{\g<0>}", formula[0])

        html = markdown(_PLACEHOLDER.sub(stand_in, text))
        return Html(re.sub(r"<tex .*?</tex>", grouped, html, flags=re.DOTALL))

    def record(self, question: Question, values: dict[str, Any]) -> dict[str, Any]:
        """One try, as the page gets it."""
        record: dict[str, Any] = {"shown": [_shown(question, p, values) for p in self.placeholders.values()]}
        if question.kind == "number":
            record["answer"] = _number(values, "answer")
            check_typable(question, record["answer"])
            named = (mistake.value for mistake in question.mistakes)
            record["mistakes"] = [_number(values, name) if isinstance(name, str) else name for name in named]
        return record

    def tries(self, question: Question, draw: Callable[[np.random.Generator], Values]) -> list[Any]:
        rng = np.random.default_rng(list(hashlib.sha256(question.name.encode()).digest()))
        found: dict[tuple[str, ...], Any] = {}
        for _ in range(25 * TRIES):
            values = draw(rng)
            if values is None:
                continue
            if not isinstance(values, dict):
                raise BuildError(f"{question.values} must return a dict of values by name")
            record = self.record(question, values)
            found.setdefault(tuple(record["shown"]), record)
            if len(found) == TRIES:
                break
        if len(found) < _FEWEST:
            raise BuildError(f"{question.values} gives {len(found)} different tries, and needs {_FEWEST}")
        telling = [record for record in found.values() if _tells_mistakes_apart(question, record)]
        return telling if len(telling) >= _FEWEST else list(found.values())


def _tells_mistakes_apart(question: Question, record: dict[str, Any]) -> bool:
    """Whether no listed mistake happens to give the answer, or the same number as another mistake."""
    numbers = [record["answer"], *record["mistakes"]] if question.kind == "number" else []
    return all(abs(a - b) > question.tolerance.around(a) for a, b in combinations(numbers, 2))


def _value(values: dict[str, Any], name: str) -> Any:
    if name not in values:
        advice = suggest(name, list(values)) if values else "Name the function that draws it under values."
        raise BuildError(f"there is no value “{name}”. {advice}")
    return values[name]


def _number(values: dict[str, Any], name: str) -> float:
    value = _value(values, name)
    if isinstance(value, str) or np.ndim(value) or not math.isfinite(value):
        raise BuildError(f"“{name}” must be one finite number, and is {value}")
    return float(value)


def _shown(question: Question, placeholder: re.Match[str], values: dict[str, Any]) -> str:
    bracket, name, indices = placeholder.groups()
    value = _value(values, name)
    for index in re.findall(r"\d+", indices):
        value = value[int(index)]
    if np.ndim(value) > 1:
        raise BuildError(f"“{name}” is a matrix. Show its entries, as in <<{name}[0][1]>>")
    # The answer that a solution shows must itself be marked right.
    within = question.tolerance.around(value) / 2 if name == "answer" and question.kind == "number" else None
    text = ", ".join(_written(item, within) for item in (value if np.ndim(value) else [value]))
    return f"({text})" if bracket and text.startswith("−") else text


def _written(value: Any, within: float | None) -> str:
    """Four significant digits, or all of a short number's."""
    if isinstance(value, str):
        return value
    if not math.isfinite(value):
        raise BuildError(f"a value to show is {value}")
    if abs(value) < 1e-12:  # what rounding leaves of an exact 0
        return "0"
    if math.isclose(float(f"{value:.7g}"), value, rel_tol=1e-11):
        return fmt(value, 7)
    enough = (d for d in range(4, 18) if within is None or abs(float(f"{value:.{d}g}") - value) <= within)
    return fmt(value, next(enough))
