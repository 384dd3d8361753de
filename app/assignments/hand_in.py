"""Reads the file that a student hands in, which `site/assignments/hand-in-file.js` writes."""

import json
import re
from dataclasses import dataclass
from typing import Any

from core import InputError

FORMAT = "fitlab-hand-in"
VERSION = 1
_OPENING = re.compile(rb'<script type="application/json" id="fitlab-hand-in">')
_VALUES = {"choice": int, "number": str, "written": str, "code": str, "workbench": dict}
_TEXTS = ("text", "for_id", "report", "for_data", "for_question")  # in the order of Answer's fields


class Damaged(InputError):
    pass


class NewerVersion(InputError):
    pass


@dataclass(frozen=True)
class Answer:
    kind: str
    value: Any  # a choice's place; what was typed; or the workbench's state
    text: str = ""  # of the choice
    for_id: str = ""  # whose data it was worked on
    report: str = ""  # the workbench's, as HTML that must not be trusted
    for_data: str = ""  # the digest of the data that it was worked on
    for_question: str = ""  # the edition of the question that it answered


@dataclass(frozen=True)
class HandIn:
    course_id: str
    route: str
    edition: str
    name: str
    id: str
    saved: str
    data: str | None
    answers: dict[str, Answer]


def read_hand_in(content: bytes) -> HandIn:
    """Every field's type is checked. Only the record is read, never the markup around it."""
    opening = _OPENING.search(content)
    if opening is None:
        raise Damaged("This is not a Fitlab hand-in.")
    try:
        record = json.loads(content[opening.end() : content.index(b"</script>", opening.end())])
        if record["format"] != FORMAT or _typed(record["version"], int) < 1:
            raise ValueError(record["format"])
        is_newer = record["version"] > VERSION
        if not is_newer:
            return _version_1(record)
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise Damaged("This hand-in is damaged.") from None
    raise NewerVersion("This hand-in comes from a newer Fitlab.")


def _version_1(record: dict[str, Any]) -> HandIn:
    assignment, student = record["assignment"], record["student"]
    words = [record["course"]["id"], assignment["route"], assignment["edition"]]
    words += [student["name"], student["id"], record["saved"]]
    course_id, route, edition, name, student_id, saved = (_typed(word, str) for word in words)
    if not student_id.strip():
        raise ValueError("no ID")
    answers = {
        question: Answer(
            answer["kind"],
            _typed(answer["value"], _VALUES[answer["kind"]]),
            *(_typed(answer.get(key, ""), str) for key in _TEXTS),
        )
        for question, answer in record["answers"].items()
    }
    data = None if record["data"] is None else _typed(record["data"], str)
    return HandIn(course_id, route, edition, name, student_id, saved, data, answers)


def _typed(value: Any, kind: type) -> Any:
    if type(value) is not kind:
        raise TypeError(kind)
    return value.encode(errors="replace").decode() if isinstance(value, str) else value  # half an emoji
