"""One question, as its author wrote it."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from app.assignments.own_data import digest_of
from app.widgets.numbers import parse_number
from core import InputError


@dataclass(frozen=True)
class Tolerance:
    """How far an answer may be from the key: by an amount, or by a percentage of the key."""

    amount: float = 0
    is_percent: bool = False

    def around(self, key: Any) -> Any:
        """The largest miss that is right, with room for rounding in the last digits."""
        allowed = self.amount * abs(key) / 100 if self.is_percent else self.amount
        return allowed + 1e-9 * abs(key) + 1e-12


@dataclass(frozen=True)
class Choice:
    text: str
    feedback: str = ""
    right: bool = False


@dataclass(frozen=True)
class Mistake:
    """A usual wrong answer: a number, or the name of one of the problem's values."""

    value: float | str
    feedback: str


@dataclass(frozen=True)
class Question:
    name: str
    kind: str  # choice, number, written, code or workbench
    ask: str
    points: float | None = None  # None for practice
    solution: str = ""  # Python for code, and otherwise Markdown
    guide: str = ""  # for whoever marks it
    values: str = ""  # the function that draws fresh numbers
    key: str = ""  # the function that gives the answer from the data
    choices: tuple[Choice, ...] = ()
    answer: float | None = None
    tolerance: Tolerance = Tolerance()
    unit: str = ""
    mistakes: tuple[Mistake, ...] = ()
    starter: str = ""
    hints: tuple[str, ...] = ()
    examples: tuple[str, ...] = ()  # expressions that students see
    cases: tuple[str, ...] = ()  # and those that they don't
    after: tuple[str, ...] = ()  # the steps whose code runs first, in order
    state: Mapping[str, Any] = field(default_factory=dict)

    @property
    def is_marked(self) -> bool:
        return self.points is not None

    @property
    def edition(self) -> str:
        """A digest of what is asked, whatever the order of the choices. Answers are stored with it."""
        asked = [self.kind, self.ask.split(), self.unit, sorted(choice.text for choice in self.choices)]
        return digest_of(json.dumps(asked))

    @property
    def all_cases(self) -> tuple[str, ...]:
        return self.examples + self.cases


def read_number(typed: str, unit: str = "") -> float:
    """A number, a fraction or a price, with or without its unit. `site/assignments/numbers.js` agrees."""
    text = typed.strip().removesuffix(unit).strip()
    if re.fullmatch(r"[-−]?[$£¥₹] ?[1-9]\d{0,2},\d{3}", text):  # Nobody writes $1,234 for a dollar and a bit.
        text = text.replace(",", "")
    text = re.sub(r"^([-−]?)[$£¥₹€] ?| ?€$", r"\1", text)
    if fraction := re.fullmatch(r"([^/]+)/([^/]+)", text):
        above, below = (parse_number(part, "Your answer") for part in fraction.groups())
        if below == 0:
            raise InputError("Your answer divides by zero.")
        return above / below
    return parse_number(text, "Your answer")
