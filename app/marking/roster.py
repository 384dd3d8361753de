"""Decides which files can be marked, and says what is wrong with each of the others."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from app.assignments.assignment import Assignment, KeyFailure
from app.assignments.hand_in import HandIn, NewerVersion, read_hand_in
from app.assignments.own_data import normal_id
from app.marking.nesting import leaves
from app.marking.store import Store, Upload
from app.marking.uploads import Sender, sender_of
from core import InputError

# Why a file is not being marked, in the order that the page lists them.
PROBLEMS = {
    "damaged": "Can't be read",
    "newer": "From a newer Fitlab",
    "assignment": "For another assignment",
    "edition": "For another version of the questions",
    "data": "Worked on other data",
    "duplicate": "Duplicate",
    "copy": "Exact copy",
    "aside": "Set aside",
}
WAIVABLE = ("assignment", "edition", "data", "duplicate")
SETTLED = ("copy", "aside")  # these need no decision


@dataclass(frozen=True)
class Reading:
    """What a file holds, and what is wrong with it by kind of problem."""

    hand_in: HandIn | None
    problems: dict[str, str]


@dataclass
class Entry:
    key: str
    upload: Upload
    hand_in: HandIn | None
    problem: str = ""  # one of PROBLEMS
    why: str = ""
    rivals: list[str] = field(default_factory=list)  # the keys of the files that it duplicates

    @cached_property
    def sender(self) -> Sender:
        return sender_of(self.upload.name)

    @property
    def name(self) -> str:
        return (self.hand_in.name.strip() if self.hand_in else "") or self.sender.name

    @property
    def id(self) -> str:
        return self.hand_in.id.strip() if self.hand_in else ""

    @property
    def label(self) -> str:
        return self.name or self.id or self.upload.name


def read_upload(upload: Upload, store: Store, assignment: Assignment) -> Reading:
    if upload.problem:
        return Reading(None, {"damaged": upload.problem})
    try:
        hand_in = read_hand_in(store.content(upload))
    except InputError as error:
        return Reading(None, {"newer" if isinstance(error, NewerVersion) else "damaged": str(error)})
    except FileNotFoundError:
        return Reading(None, {"damaged": "Its stored copy is missing. Add it again."})
    if leaves([answer.value for answer in hand_in.answers.values()]) is None:
        return Reading(None, {"damaged": "This hand-in is damaged."})
    problems = {}
    if (hand_in.course_id, hand_in.route) != (store.course_id, assignment.route):
        problems["assignment"] = (
            f"It answers “{hand_in.route[:60]}” in the course “{hand_in.course_id[:60]}”."
        )
    if hand_in.edition != assignment.edition:
        problems["edition"] = "The questions' words or data were different when it was saved."
    try:
        own = assignment.csv_for(hand_in.id)
        # A page that could not make the data saves the answers without it.
        if hand_in.data is not None and _lines(hand_in.data) != _lines(own):
            problems["data"] = "The data in it is not what its ID gives now."
    except KeyFailure as failure:
        problems["data"] = f"Correct the course: {failure}"
    return Reading(hand_in, problems)


def _lines(csv: str | None) -> list[str]:
    return (csv or "").splitlines()


def roster(readings: Iterable[tuple[str, Upload, Reading]]) -> list[Entry]:
    """Every file, by name. Of two duplicates neither is marked, since either could be someone else's."""
    entries = []
    originals: dict[str, list[Entry]] = defaultdict(list)
    # Of two copies, the one that the course system names is kept.
    for key, upload, reading in sorted(readings, key=lambda item: not sender_of(item[1].name).id):
        entry = Entry(key, upload, reading.hand_in)
        entries.append(entry)
        problems = [item for item in reading.problems.items() if item[0] not in upload.waived]
        same = [other for other in originals[upload.content] if entry.sender.id in ("", other.sender.id)]
        if entry.hand_in:
            originals[upload.content].append(entry)
        if upload.is_aside:
            entry.problem, entry.why = "aside", "You set it aside."
        elif same:
            entry.problem, entry.why = "copy", f"It is the same as {same[0].upload.name}."
        elif problems:
            entry.problem, entry.why = problems[0]
    _hold_duplicates([entry for entry in entries if not entry.problem])
    return sorted(entries, key=lambda entry: (entry.label.casefold(), entry.id, entry.upload.name))


def _hold_duplicates(entries: list[Entry]) -> None:
    """Two people who typed one ID can both be let through. One person is never marked twice."""
    by_id: dict[str, list[Entry]] = defaultdict(list)
    by_sender: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        by_id[normal_id(entry.id)].append(entry)
        if entry.sender.id:
            by_sender[entry.sender.id].append(entry)
    for entry in entries:
        same_id = [other for other in by_id[normal_id(entry.id)] if other is not entry]
        own = [o for o in (*same_id, *by_sender[entry.sender.id]) if o is not entry and _one_person(entry, o)]
        entry.rivals = [other.key for other in (*same_id, *own)]
        if own or (same_id and "duplicate" not in entry.upload.waived):
            entry.problem = "duplicate"
            entry.why = (
                f"{len(same_id) + 1} files have the ID “{entry.id}”."
                if same_id
                else f"It has the ID “{entry.id}”, and its sender also handed in as “{own[0].id}”."
            )


def _one_person(one: Entry, other: Entry) -> bool:
    """Of two files with one ID or one sender. Names are typed in many ways, so one word will do."""
    if one.sender.id and other.sender.id and one.sender.id != other.sender.id:
        return False
    return not _words(one.name).isdisjoint(_words(other.name))


def _words(name: str) -> set[str]:
    letters = (c for c in unicodedata.normalize("NFKD", name.casefold()) if not unicodedata.combining(c))
    return set(re.findall(r"\w+", "".join(letters)))
