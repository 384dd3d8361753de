"""The marking of one assignment: its files, their automatic marks, and the marker's own."""

from collections import Counter
from collections.abc import Iterable
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

from app.assignments.assignment import Assignment, KeyFailure
from app.assignments.hand_in import HandIn
from app.assignments.own_data import normal_id
from app.assignments.question import Question, read_number
from app.marking.roster import WAIVABLE, Entry, Reading, read_upload, roster
from app.marking.scoring import Result, Verdict, judge, run_request
from app.marking.store import Mark, Store, Upload, fingerprint
from app.marking.wording import Wording, wording_of
from core import InputError

Sheet = list[tuple[Entry, list[Result]]]  # each student who is being marked


class Session:
    """It is replaced when the course changes, and all that it has worked out goes with it."""

    def __init__(self, assignment: Assignment, store: Store, seconds: float) -> None:
        self.assignment, self.store, self.seconds = assignment, store, seconds
        self._readings: dict[tuple[str, str], Reading] = {}
        self._verdicts: dict[str, dict[str, Verdict]] = {}  # by file, then by question
        self._runs: dict[str, dict[str, tuple[str, str]]] = {}

    @cached_property
    def wording(self) -> dict[str, Wording]:
        return wording_of(self.assignment)

    def entries(self) -> list[Entry]:
        return roster((key, upload, self._read(upload)) for key, upload in self.store.uploads.items())

    def question(self, name: str) -> Question:
        if name not in (question.name for question in self.assignment.marked):
            raise InputError(f"The assignment has no marked question “{name}” now.")
        return self.assignment.questions[name]

    def hand_in(self, file: str) -> HandIn:
        hand_in = self._read(self._upload(file)).hand_in
        if hand_in is None:
            raise InputError("That file can't be read.")
        return hand_in

    def waiting(self) -> list[str]:
        """The files whose automatic marks are yet to be worked out."""
        return [
            entry.key for entry in self.entries() if not entry.problem and entry.key not in self._verdicts
        ]

    def check(self, file: str) -> list[dict[str, str]]:
        """The runs that the sandbox must still do for this file. Once there are none, it is marked."""
        wanted = self._runs_of(file)
        runs = {name: self.store.run(key) for name, (key, _) in wanted.items()}
        missing = [{"key": key, "request": request} for n, (key, request) in wanted.items() if not runs[n]]
        if not missing:
            hand_in = self.hand_in(file)
            self._verdicts[file] = {
                question.name: judge(self.assignment, question, hand_in, runs.get(question.name))
                for question in self.assignment.marked
            }
        return missing

    def ran(self, file: str, key: str, reply: dict[str, Any]) -> None:
        if key in (wanted for wanted, _ in self._runs_of(file).values()):  # or the course has changed since
            kind = "outputs" if "outputs" in reply else "stopped"
            self.store.keep_run(key, {kind: str(reply[kind])})
            self.check(file)

    def run_again(self, file: str) -> None:
        for key, _ in self._runs_of(file).values():
            self.store.forget_run(key)
        self._verdicts.pop(file, None)

    def sheet(self) -> Sheet:
        return [(entry, self.results(entry.key)) for entry in self.entries() if not entry.problem]

    def results(self, file: str) -> list[Result]:
        verdicts = self._verdicts.get(file, {})
        return [
            Result(
                question,
                verdicts.get(question.name, Verdict(words="Not marked yet.")),
                self.store.marks.get(self._mark_key(file, question), Mark()),
                self._after(file, question),
            )
            for question in self.assignment.marked
        ]

    def mark(self, files: Iterable[str], name: str, points: str | None, comment: str | None) -> None:
        """`points` is as typed, and empty for the automatic mark. None leaves either as it is."""
        question = self.question(name)
        most = question.points or 0
        given = _read_points(points, most) if points else None
        for file, key in [(file, self._mark_key(file, question)) for file in files]:
            mark = self.store.marks.setdefault(key, Mark())
            if points is not None:
                mark.points, mark.out_of, mark.after = given, most, self._after(file, question)
            if comment is not None:
                mark.comment = comment
            mark.changed = datetime.now(UTC).isoformat(timespec="microseconds")
        self.store.save()

    def decide(self, files: Iterable[str], decision: str) -> None:
        """Set files aside, take them back, or waive one kind of problem."""
        entries = self.entries()
        for file in files:
            upload = self._upload(file)
            if decision == "duplicate":
                for entry in entries:
                    entry.upload.is_aside |= entry.problem == "duplicate" and file in entry.rivals
            upload.is_aside = decision == "aside"
            if decision in WAIVABLE:
                upload.waived.append(decision)
        self.store.save()

    def _upload(self, file: str) -> Upload:
        if file not in self.store.uploads:
            raise InputError("That file is no longer among the hand-ins.")
        return self.store.uploads[file]

    def _read(self, upload: Upload) -> Reading:
        key = upload.content, upload.problem
        if key not in self._readings:
            self._readings[key] = read_upload(upload, self.store, self.assignment)
        return self._readings[key]

    def _runs_of(self, file: str) -> dict[str, tuple[str, str]]:
        """Each coding answer's key and request. The key names the file, so no two students share a run."""
        if file not in self._runs:
            hand_in = self.hand_in(file)
            try:
                requests = {q.name: run_request(self.assignment, q, hand_in) for q in self.assignment.marked}
            except KeyFailure:  # `judge` reports it
                requests = {}
            data = self.assignment.data
            shared = self.assignment.digest_for("") if data and not data.is_own else ""
            self._runs[file] = {
                name: (fingerprint([file, request, shared, self.seconds]), request)
                for name, request in requests.items()
                if request
            }
        return self._runs[file]

    def _after(self, file: str, question: Question) -> str:
        steps = [self.hand_in(file).answers.get(name) for name in question.after]
        return fingerprint([step and step.value for step in steps]) if steps else ""

    def _mark_key(self, file: str, question: Question) -> str:
        """A mark follows its answer into a later hand-in, and never lands on an answer that has changed."""
        hand_in = self.hand_in(file)
        answer = hand_in.answers.get(question.name)
        stem = f"{normal_id(hand_in.id)}/{question.name}"
        key = f"{stem}/{fingerprint(answer and [answer.kind, answer.value])}"
        # A choice's place changes if the choices are reordered. Older marks are stored under it all the same.
        if answer and answer.text and key not in self.store.marks:
            return f"{stem}/{fingerprint([answer.kind, answer.text])}"
        return key


def comments_on(results: Iterable[Result]) -> list[tuple[str, float | None, int]]:
    """Each comment that has been given, with its points and how often, the most used first."""
    used = Counter(
        (result.mark.comment, result.mark.points) for result in results if result.mark.comment.strip()
    )
    return [(comment, points, count) for (comment, points), count in used.most_common()]


def _read_points(typed: str, most: float) -> float:
    try:
        points = read_number(typed)
    except InputError:
        points = -1
    if not 0 <= points <= most:
        raise InputError(f"“{typed[:20]}” was not stored. Points must be a number from 0 to {most:g}.")
    return round(points, 4)
