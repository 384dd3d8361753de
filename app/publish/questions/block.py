"""The question block. A marked question's markup and record are built from its public fields alone."""

import ast
import builtins
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from app.assignments.assignment import Assignment
from app.assignments.question import Question
from app.assignments.running import outputs
from app.publish.course_code import running
from app.publish.exercises import editor_pad, hint_list, pad_button, pad_foot
from app.publish.page import Page
from app.publish.project import BuildError
from app.publish.questions.python_files import functions_in, private_file, require
from app.publish.questions.reading import read_question
from app.publish.questions.tries import Template
from app.widgets import fmt
from app.widgets.html import Child, Html, h

Markdown = Callable[[str], Html]
Record = dict[str, Any]  # what the page's scripts know of a question


def question(page: Page, argument: str, body: dict[str, Any], inline: Markdown) -> Html:
    """```question NAME. docs/assignments.md lists its keys."""
    asked = read_question(argument, body)
    if page.assignment is not None:
        asked = page.assignment.questions[asked.name]
    elif asked.is_marked or asked.key or asked.kind in ("code", "workbench"):
        raise BuildError("points, key, code and workbench need a page that is listed under [[assignment]]")
    records = page.extras.setdefault("questions", {})
    if asked.name in records:
        raise BuildError(f"this page has a question “{argument or asked.ask[:40]}” already")
    record = records[asked.name] = {"kind": asked.kind, "marked": asked.is_marked}
    writer = _Writer(page, asked, record, inline)
    parts = [
        h("p", writer.heading(), class_="eyebrow", id=f"{writer.id}-title"),
        h("div", writer.prose(asked.ask), class_="ask"),
        getattr(writer, asked.kind)(),
        None if asked.is_marked else writer.practice(),
    ]
    return h(
        "div",
        parts,
        class_=f"question {asked.kind}-question",
        role="group",
        aria_labelledby=f"{writer.id}-title",
        data_question=asked.name,
    )


def in_points(points: float) -> str:
    return f"{fmt(points, 6)} point{'' if points == 1 else 's'}"


def _tries_a_function(example: str) -> bool:
    """Whether it gives the student's code inputs. If not, as with `best_degree`, it is the answer."""
    return any(
        isinstance(node, ast.Call)
        and isinstance(node.func, ast.Name)
        and not hasattr(builtins, node.func.id)
        and bool(node.args or node.keywords)
        for node in ast.walk(ast.parse(example, mode="eval"))
    )


class _Writer:
    """Has a method for each kind, which gives its markup and fills in its record."""

    def __init__(self, page: Page, asked: Question, record: Record, inline: Markdown) -> None:
        self.page, self.asked, self.record, self._inline = page, asked, record, inline
        self.id = f"question-{asked.name}"
        self.template = Template()
        self._has_values = not asked.is_marked and (bool(asked.values) or asked.kind == "number")

    @property
    def assignment(self) -> Assignment:
        assert self.page.assignment is not None
        return self.page.assignment

    def line(self, text: str) -> Html:
        return self.template.render(text, self._inline) if self._has_values else self._inline(text)

    def prose(self, text: str) -> Html:
        return self.template.render(text, self.page.prose) if self._has_values else self.page.prose(text)

    def heading(self) -> str:
        if self.asked.points is None:
            return "Predict, then check" if self.asked.kind == "choice" else "Practice"
        self.record["edition"] = self.asked.edition
        self.record["label"] = f"Question {self.assignment.marked.index(self.asked) + 1}"
        return f"{self.record['label']} · {in_points(self.asked.points)}"

    def choice(self) -> Child:
        choices = self.asked.choices
        self.record["choices"] = [choice.text for choice in choices]
        if self.asked.is_marked:
            radios = (
                h("label", h("input", type="radio", name=self.id, value=i), h("span", self.line(choice.text)))
                for i, choice in enumerate(choices)
            )
            return h("div", radios, class_="options")
        return [
            h(
                "div",
                h(
                    "button",
                    h("b", f"{chr(ord('A') + i)} "),
                    self.line(choice.text),
                    type="button",
                    aria_expanded="false",
                ),
                h("p", h("strong"), self.line(choice.feedback), hidden=True),
                class_="answer",
            )
            for i, choice in enumerate(choices)
        ]

    def number(self) -> Child:
        asked, tolerance = self.asked, self.asked.tolerance
        self.record |= {"unit": asked.unit, "tolerance": asdict(tolerance)}
        box = h("input", type="text", class_="typed", autocomplete="off", spellcheck="false", maxlength=100)
        within = f"To within {fmt(tolerance.amount, 6)}{'%' if tolerance.is_percent else ''}"
        mistakes = () if asked.is_marked else asked.mistakes
        return [
            h(
                "div",
                h("label", h("span", "Your answer"), box, asked.unit and h("span", asked.unit)),
                None if asked.is_marked else pad_button("check", "Check", "primary"),
                h("span", within, class_="within") if tolerance.amount else None,
                class_="reply",
            ),
            h("p", class_="verdict", role="status"),
            [h("p", self.line(mistake.feedback), class_="mistake", hidden=True) for mistake in mistakes],
        ]

    def written(self) -> Child:
        return h("textarea", rows=5, class_="typed", aria_label="Your answer")

    def code(self) -> Child:
        asked, assignment = self.asked, self.assignment
        self.record |= {
            "after": {name: assignment.questions[name].starter for name in asked.after},
            "examples": asked.examples,
            "tolerance": asdict(asked.tolerance),
        }
        if asked.is_marked:
            # What an example gives on the data is an answer, so only those that need none show a result.
            results = outputs(assignment.solutions(asked), asked.examples, None)
            self.record["expected"] = [
                result if "value" in result and _tries_a_function(example) else None
                for example, result in zip(asked.examples, results, strict=True)
            ]
        else:
            self.record |= {"cases": asked.cases, "solutions": assignment.solutions(asked)}
        check = None if asked.is_marked else pad_button("check", "Check", "primary")
        shown = asked.solution if self.page.solutions and not asked.is_marked else None
        return [
            editor_pad(asked.starter, f"Your code: {asked.name}", check),
            hint_list([self._inline(hint) for hint in asked.hints], shown),
            pad_foot("Download this code", None),
        ]

    def workbench(self) -> Child:
        self.record["state"] = self.assignment.workbench_state(self.asked)
        return [
            h("div", pad_button("open", "Open the workbench", "primary"), class_="reply"),
            h("p", class_="verdict", role="status"),
            h("details", h("summary", "See what is attached"), class_="attached", hidden=True),
        ]

    def practice(self) -> Child:
        """The worked solution and the tries. Call it last, once every placeholder has been seen."""
        asked = self.asked
        solution = asked.kind != "code" and asked.solution and self.prose(asked.solution)
        self.record |= self._key()
        summary = "Show a worked solution" if asked.kind == "number" else "Show an answer"
        return [
            h("details", h("summary", summary), h("div", solution), class_="worked-solution")
            if solution
            else None,
            h("div", pad_button("again", "Try new numbers"), class_="reply") if asked.values else None,
        ]

    def _key(self) -> Record:
        asked = self.asked
        rights = [i for i, choice in enumerate(asked.choices) if choice.right]
        answer: Any = asked.answer
        if asked.values:
            assert self.page.source is not None
            path = private_file(self.page.source)
            functions = functions_in(path)
            require(asked.values, functions, path)
            with running(path, {}):
                return {"rights": rights, "tries": self.template.tries(asked, functions[asked.values])}
        if asked.key and self.assignment.has_own_data:
            tried = self.template.record(asked, {"answer": 0})  # the page works it out from the data
            if self.template.placeholders:
                raise BuildError("a question on a student's own data can't show <<values>>")
            return {"key": asked.key, "tries": [tried]}
        if asked.key:
            answer = self.assignment.key(asked, "")
            rights = sorted(answer) if asked.kind == "choice" else []
        known = {"answer": answer} if asked.kind == "number" else {}
        return {"rights": rights, "tries": [self.template.record(asked, known)]}
