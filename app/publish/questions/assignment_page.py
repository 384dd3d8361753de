"""What an assignment has around its questions: who the student is, their data, and handing in."""

from collections.abc import Sequence
from dataclasses import asdict

from app.assignments.assignment import Assignment
from app.assignments.own_data import READING
from app.publish.exercises import pad_button
from app.publish.page import Page
from app.publish.questions.block import in_points
from app.widgets.html import Html, h, join


def around(page: Page, assignment: Assignment, text: Html) -> Html:
    page.extras["assignment"] = {
        "edition": assignment.edition,
        "data": assignment.data and asdict(assignment.data),
        "isOwn": assignment.has_own_data,
        "sharedDigest": "" if assignment.has_own_data else assignment.digest_for(""),
        "public": assignment.public,
        "reading": READING,
    }
    return join(_student(assignment), text, _handing_in())


def list_practice(pages: Sequence[Page]) -> None:
    """Tell each page of all the course's practice questions, as route/name."""
    listed = [
        f"{page.route}/{name}"
        for page in pages
        for name, record in page.extras.get("questions", {}).items()
        if not record["marked"]
    ]
    for page in pages:
        page.extras["practice"] = listed


def _student(assignment: Assignment) -> Html:
    count = len(assignment.marked)
    size = f"{count} marked question{'' if count == 1 else 's'} · {in_points(assignment.points)}"
    plain = {"type": "text", "maxlength": 100, "spellcheck": "false"}
    own = h(
        "div",
        h("p", role="status"),
        h("div", class_="table", tabindex=0, role="group", aria_label="Your first rows", hidden=True),
        h("button", "Download my data", type="button", class_="download", hidden=True),
        h("button", "Try again", type="button", class_="retry", hidden=True),
        class_="own-data",
    )
    return h(
        "section",
        h("p", size, class_="eyebrow"),
        h("p", "Your answers are kept in this browser as you type. At the end, save one file to hand in."),
        h(
            "div",
            h("label", "Your name", h("input", id="student-name", autocomplete="name", **plain)),
            h("label", "Your student ID", h("input", id="student-id", autocapitalize="off", **plain)),
            pad_button("use-id", "Use this ID", "primary"),
            class_="fields",
        ),
        own if assignment.has_own_data else None,
        class_="student",
        aria_label="About you",
    )


def _handing_in() -> Html:
    return h(
        "section",
        h("h2", "Hand in"),
        h("div", class_="outstanding"),
        h(
            "div",
            pad_button("save", "Save my hand-in", "primary"),
            pad_button("choose", "Reopen a saved hand-in"),
            h("input", type="file", class_="reopen", accept=".html,.htm", hidden=True),
            class_="reply",
        ),
        h("p", class_="verdict", role="status"),
        h(
            "p",
            "Saving sends nothing: give the file to your instructor, in the way that they ask. "
            "You can read it in a browser, and reopen it here on any device to go on.",
            class_="within",
        ),
        class_="handing-in",
    )
