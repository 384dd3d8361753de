"""What the build makes sure of: that every key works, and that none is published."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from app.assignments.assignment import Assignment, KeyFailure
from app.assignments.own_data import READING
from app.assignments.question import Question
from app.assignments.running import agrees, outputs
from app.publish.blocks import check_state
from app.publish.page import Page
from app.publish.project import BuildError
from app.publish.questions.python_files import private_file
from app.publish.questions.reading import check_typable

TRIAL_IDS = ("1", "20481234", "s0093317", "ab12cde", "a.student@example.org", "0007", "é-42", "z" * 30)
# NumPy's whole numbers have 32 bits in a browser, where students' code runs, and 64 where the keys are made.
_AS_IN_A_BROWSER = """
def _narrowed(make):
    def narrow(*given, **options):
        made = make(*given, **options)
        return made.astype(np.int32) if made.dtype == np.int64 and "dtype" not in options else made

    return narrow
"""


def try_keys(assignment: Assignment) -> None:
    ids = TRIAL_IDS if assignment.has_own_data else TRIAL_IDS[:1]
    try:
        if assignment.csv_for(ids[0]) != assignment.csv_for(ids[0]):
            raise BuildError("one ID gives different data each time. Draw every random number from rng")
        if assignment.has_own_data and len({assignment.csv_for(each) for each in ids}) == 1:
            raise BuildError("every ID gives the same data. Draw it from rng")
        for question in assignment.questions.values():
            try:
                _try(assignment, question, ids)
            except BuildError as error:
                raise BuildError(f"question “{question.name}”: {error}") from error
    except (BuildError, KeyFailure) as error:
        raise BuildError(f"{assignment.path.name}, {error}") from error


def _try(assignment: Assignment, question: Question, ids: Sequence[str]) -> None:
    keys = [assignment.key(question, student_id) for student_id in ids]
    if assignment.key(question, ids[0]) != keys[0]:
        raise BuildError("its key differs from run to run, so no answer could be marked by it")
    if question.kind == "number" and not question.values:
        for key in keys:
            check_typable(question, key)
    if question.kind == "code":
        sources = [*assignment.solutions(question)[:-1], question.starter]
        results = outputs(sources, question.all_cases, assignment.data_for(ids[0]))
        if all(agrees(*pair, question.tolerance) for pair in zip(results, keys[0], strict=True)):
            raise BuildError("its starter passes every case already")
        _refuse_overflow(assignment, question, ids[0])
    if question.kind == "workbench":
        csv = assignment.csv_for(ids[0])
        own = {"data": {"file": "data.csv", "text": csv, "read": READING}} if csv else {}
        check_state("workbench", own | assignment.workbench_state(question))


def _refuse_overflow(assignment: Assignment, question: Question, student_id: str) -> None:
    cases = [re.sub(r"\bnp\.(array|arange)\(", r"_narrowed(np.\1)(", case) for case in question.all_cases]
    sources = [_AS_IN_A_BROWSER, *assignment.solutions(question)]
    results = outputs(sources, cases, assignment.data_for(student_id))
    for case, result, key in zip(
        question.all_cases, results, assignment.key(question, student_id), strict=True
    ):
        if not agrees(result, key, question.tolerance):
            raise BuildError(
                f"the whole numbers of {case} overflow in a browser, so a right answer would fail. "
                "Write them with a decimal point"
            )


def refuse_keys_in(out: Path, assignments: Iterable[Assignment]) -> None:
    """The site's folder is uploaded whole."""
    for assignment in assignments:
        if out.resolve() in assignment.path.parents:
            raise BuildError(f"{out} holds {assignment.path.name} and its keys. Choose another --out.")


def refuse_leaks(assignments: Iterable[Assignment], pages: Sequence[Page]) -> None:
    """A link, an image, a figure or an app would publish the file that it names or imports."""
    for assignment in assignments:
        for secret in filter(lambda path: path.is_file(), (assignment.path, private_file(assignment.path))):
            content = secret.read_bytes()
            for page in pages:
                if secret in (*page.code.values(), *page.apps.values()) or content in page.files.values():
                    raise BuildError(f"“{page.title}” would publish {secret.name}, which holds marked keys.")
