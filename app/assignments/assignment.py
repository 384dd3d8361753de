"""An assignment: its questions, each student's data, and the keys that follow from it."""

import json
import math
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from numbers import Integral
from pathlib import Path
from typing import Any

import core
from app.assignments.hand_in import Answer
from app.assignments.own_data import Data, digest_of, normal_id, table_from
from app.assignments.question import Question, read_number
from app.assignments.running import outputs
from core import InputError


class KeyFailure(Exception):
    """The instructor's own code failed. That is never the student's fault."""


@dataclass
class Assignment:
    route: str
    title: str
    path: Path  # of its Markdown
    questions: dict[str, Question]
    data: Data | None = None
    public: str = ""  # the source of the Python that is published
    functions: Mapping[str, Callable[..., Any]] = field(default_factory=dict)  # public and private
    _tables: dict[str, "core.Table"] = field(default_factory=dict, repr=False)
    _digests: dict[str, str] = field(default_factory=dict, repr=False)

    @property
    def marked(self) -> list[Question]:
        return [question for question in self.questions.values() if question.is_marked]

    @property
    def points(self) -> float:
        return sum(question.points or 0 for question in self.marked)

    @property
    def has_own_data(self) -> bool:
        return self.data is not None and self.data.is_own

    @property
    def edition(self) -> str:
        """A digest of what students are asked. Correcting a key or the points leaves it as it is."""
        asked = [(q.name, q.kind, q.ask, q.unit, [choice.text for choice in q.choices]) for q in self.marked]
        return digest_of(json.dumps([asked, self.data and asdict(self.data)]))

    def csv_for(self, student_id: str) -> str | None:
        if self.data is None or not self.data.is_own:
            return None
        with self._blaming("the data", student_id):
            return self.data.csv_for(student_id, self.functions)

    def data_for(self, student_id: str) -> "core.Table | None":
        if self.data is None:
            return None
        owner = normal_id(student_id) if self.data.is_own else ""
        if owner not in self._tables:
            csv = self.csv_for(student_id)
            with self._blaming("the data", student_id):
                self._tables[owner] = self.data.shared() if csv is None else table_from(csv)
        return self._tables[owner]

    def digest_for(self, student_id: str) -> str:
        """Of the data that this student has, or empty if there is none."""
        owner = normal_id(student_id) if self.has_own_data else ""
        if owner not in self._digests and (table := self.data_for(student_id)) is not None:
            self._digests[owner] = digest_of(self.csv_for(student_id) or table.to_csv().decode("utf-8-sig"))
        return self._digests.get(owner, "")

    def key(self, question: Question, student_id: str) -> Any:
        """The right choices' indices, the number, or each case's output. None where a person marks."""
        data = self.data_for(student_id)
        with self._blaming(f"the key of “{question.name}”", student_id):
            if question.key:
                return checked_key(question, self.functions[question.key](data))
            if question.kind == "code":
                return self._expected(question, data)
        if question.kind == "choice":
            return frozenset(i for i, choice in enumerate(question.choices) if choice.right)
        return question.answer

    def score(self, question: Question, student_id: str, answer: Answer | None) -> float | None:
        """The points for a choice or a number. Raises InputError for a number that can't be read."""
        if question.kind not in ("choice", "number"):
            return None
        if answer is None or answer.kind != question.kind:
            return 0
        key = self.key(question, student_id)
        if question.kind == "choice":
            is_right = chosen(question, answer) in key
        else:
            is_right = abs(read_number(answer.value, question.unit) - key) <= question.tolerance.around(key)
        return (question.points or 0) if is_right else 0

    def sources(self, question: Question, code: Mapping[str, str]) -> list[str]:
        """What to run for a coding question, given each step's code by name."""
        return [code.get(name, self.questions[name].starter) for name in (*question.after, question.name)]

    def solutions(self, question: Question) -> list[str]:
        return self.sources(question, {name: step.solution for name, step in self.questions.items()})

    def workbench_state(self, question: Question) -> dict[str, Any]:
        """A task's set-up. Where it names no data, the student's own goes in."""
        is_shared = self.data is not None and not self.data.is_own
        return ({"data": self.data.set} if self.data and is_shared else {}) | dict(question.state)

    def _expected(self, question: Question, data: "core.Table | None") -> list[dict[str, Any]]:
        results = outputs(self.solutions(question), question.all_cases, data)
        for case, result in zip(question.all_cases, results, strict=True):
            if "error" in result:
                raise InputError(f"The solution fails on {case}. {result['error']}")
        return results

    @contextmanager
    def _blaming(self, what: str, student_id: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            own = [frame for frame in frames if Path(frame.filename).parent == self.path.parent]
            place = f"{Path(own[-1].filename).name}, line {own[-1].lineno}: " if own else ""
            cause = error if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
            whose = f" for the ID “{student_id}”" if self.has_own_data else ""
            raise KeyFailure(f"{what} fails{whose}. {place}{cause}") from error


def chosen(question: Question, answer: Answer) -> int | None:
    """Which choice an answer is: by its words, or by its place if those have been corrected since."""
    texts = [choice.text for choice in question.choices]
    if answer.text in texts:
        return texts.index(answer.text)
    return answer.value if 0 <= answer.value < len(texts) else None


def checked_key(question: Question, given: Any) -> float | frozenset[int]:
    """What a key function returned, as `Assignment.key` gives it."""
    if question.kind == "number":
        if isinstance(given, str) or getattr(given, "shape", ()) != () or not hasattr(given, "__float__"):
            raise InputError(f"It must return one number, not {repr(given)[:60]}.")
        if not math.isfinite(given):
            raise InputError(f"It returned {given}.")
        return float(given)
    texts = [choice.text for choice in question.choices]
    rights = given if isinstance(given, list | tuple | set) else [given]
    found = {texts.index(right) if isinstance(right, str) and right in texts else right for right in rights}
    if not found or not all(isinstance(i, Integral) and 0 <= int(i) < len(texts) for i in found):
        raise InputError(f"It must return a choice's text, or its place from 0, not {repr(given)[:60]}.")
    return frozenset(map(int, found))
