"""The automatic mark of one answer, from the answer and the student's ID alone."""

import json
from dataclasses import asdict, dataclass
from typing import Any

from app.assignments.assignment import Assignment, KeyFailure
from app.assignments.hand_in import Answer, HandIn
from app.assignments.own_data import normal_id
from app.assignments.question import Question
from app.assignments.running import Output, agrees
from app.exercises.checking import written
from app.marking.nesting import leaves
from app.marking.store import Mark
from app.widgets import fmt
from core import InputError


@dataclass(frozen=True)
class Case:
    expression: str
    expected: str
    got: str
    passed: bool


@dataclass(frozen=True)
class Verdict:
    points: float | None = None  # None leaves it to the marker
    words: str = ""  # which the student may read
    doubt: str = ""  # why the marker should look
    right: str = ""  # the key: a number, or the right choices' letters
    cases: tuple[Case, ...] = ()


@dataclass(frozen=True)
class Result:
    question: Question
    verdict: Verdict
    mark: Mark
    after: str  # as in a Mark, for this hand-in

    @property
    def points(self) -> float | None:
        return self.verdict.points if self.mark.points is None else self.mark.points

    @property
    def doubt(self) -> str:
        if self.mark.points is None:
            return self.verdict.doubt
        if self.mark.out_of != self.question.points:
            return f"These points were given when the question was out of {self.mark.out_of:g}."
        if self.mark.after not in ("", self.after):
            return "These points were given for another hand-in, whose earlier steps were different."
        return ""

    @property
    def is_open(self) -> bool:
        return self.points is None or bool(self.doubt)


def total(results: list[Result]) -> float | None:
    """None until every question has a mark."""
    points = [result.points for result in results if result.points is not None]
    return round(sum(points), 6) if results and len(points) == len(results) else None


def run_request(assignment: Assignment, question: Question, hand_in: HandIn) -> str | None:
    """What the sandbox is given, if this answer is code. It holds no solution and no expected result."""
    code = {name: answer.value for name, answer in hand_in.answers.items() if answer.kind == "code"}
    if question.kind != "code" or question.name not in code:
        return None
    request = {
        "sources": assignment.sources(question, code),
        "cases": question.all_cases,
        "csv": assignment.csv_for(hand_in.id),
        "shared": assignment.data and asdict(assignment.data),
    }
    return json.dumps(request)


def judge(assignment: Assignment, question: Question, hand_in: HandIn, run: dict[str, Any] | None) -> Verdict:
    answer = hand_in.answers.get(question.name)
    if answer is None:
        return Verdict(0, "Not answered.")
    if answer.kind != question.kind:
        return Verdict(doubt=f"This answers a {answer.kind} question, not a {question.kind} one.")
    try:
        doubt = _mismatch(assignment, question, hand_in, answer)
        outdated = _outdated(assignment, question, hand_in, answer)
        if question.kind in ("written", "workbench"):
            return Verdict(doubt=doubt or outdated)
        key = assignment.key(question, hand_in.id)
        if question.kind == "code":
            return _judge_code(question, key, run)
        points = assignment.score(question, hand_in.id, answer)
    except KeyFailure as failure:
        return Verdict(doubt=f"Correct the course: {failure}")
    except InputError:
        return Verdict(doubt="This can't be read as a number.", right=_in_words(question, key))
    if points:
        return Verdict(points, "Right.", doubt, _in_words(question, key))
    return Verdict(points, "Not right.", doubt or outdated, _in_words(question, key))


def _mismatch(assignment: Assignment, question: Question, hand_in: HandIn, answer: Answer) -> str:
    """Why the answer needs a look, even if it is right."""
    if assignment.has_own_data and normal_id(answer.for_id) not in ("", normal_id(hand_in.id)):
        return f"It was worked on the data of another ID, “{answer.for_id[:60]}”."
    if answer.text and answer.text not in (choice.text for choice in question.choices):
        return f"They chose “{answer.text[:200]}”, which is no longer a choice. It is marked by its place."
    return ""


def _outdated(assignment: Assignment, question: Question, hand_in: HandIn, answer: Answer) -> str:
    """Why the answer may have been right when it was given."""
    if answer.for_data and answer.for_data != assignment.digest_for(hand_in.id):
        return "It was worked before the data changed."
    # A hand-in of another edition is here because the marker has let the changes pass.
    if hand_in.edition == assignment.edition and answer.for_question not in ("", question.edition):
        return "It was given before the question changed."
    return ""


def _in_words(question: Question, key: Any) -> str:
    if question.kind == "choice":
        return " or ".join(chr(ord("A") + i) for i in sorted(key))
    return f"{fmt(key, 7)} {question.unit}".strip()


def _judge_code(question: Question, key: list[dict[str, Any]], run: dict[str, Any] | None) -> Verdict:
    if run is None:
        return Verdict(words="Not run yet.")
    try:
        outputs = json.loads(run.get("outputs", "null"))
    except (ValueError, RecursionError):
        outputs = None
    if not isinstance(outputs, list) or len(outputs) != len(key):
        why = run.get("stopped", "Its results could not be read.")
        return Verdict(0, "The code was stopped.", doubt=why)
    cases = tuple(
        Case(case, written(wanted["value"]), _shown(output), agrees(output, wanted, question.tolerance))
        for case, wanted, output in zip(question.all_cases, key, map(_sound, outputs), strict=True)
    )
    # The examples' results are published, so where there are hidden cases only those earn points.
    counted = cases[len(question.examples) :] or cases
    passed = sum(case.passed for case in counted)
    share = passed / len(counted)
    points = (question.points or 0) if share == 1 else round((question.points or 0) * share, 2)
    is_spent = any("ran out of memory" in case.got for case in cases)
    words = f"{passed} of {len(counted)} {'hidden ' if question.cases else ''}cases passed."
    return Verdict(points, words, "It ran out of memory." if is_spent else "", cases=cases)


def _sound(output: Any) -> Output:
    """Only numbers go on to NumPy, which would pad every entry to the length of one long text."""
    if isinstance(output, dict) and isinstance(output.get("error"), str):
        return {"error": output["error"][:600]}
    numbers = leaves(output["value"]) if isinstance(output, dict) and "value" in output else None
    if numbers is None or not all(isinstance(number, int | float) for number in numbers):
        return {"error": "Its result could not be read."}
    return {"value": output["value"]}


def _shown(output: Output) -> str:
    return output["error"] if "error" in output else written(output["value"])[:600]
