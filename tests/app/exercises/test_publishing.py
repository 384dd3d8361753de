"""Exercises in a built course, with solutions and without."""

import re
from html import unescape

import pytest

from app.publish.article import render
from app.publish.course import Course
from app.publish.exercises import all_exercises
from app.publish.page import Page
from app.publish.pages import lay_out
from app.publish.project import PACKAGES, BuildError, read_files


def text_of(course):
    return unescape(re.sub(r"<[^>]+>", "", "".join(page.html for page in lay_out(course))))


def test_a_course_without_solutions_shows_neither_them_nor_the_code_that_matches():
    shown, hidden = text_of(Course()), text_of(Course(solutions=False))
    for words in all_exercises().values():
        assert words["starter"] in hidden
        assert words["solution"] in shown
        assert words["solution"] not in hidden
    assert "def fit_line(x: " in shown
    assert "def fit_line(x: " not in hidden
    assert "def line_leverage(" in hidden


def test_no_line_of_a_solution_is_in_the_python_that_the_page_downloads():
    shipped = b"".join(read_files(PACKAGES, "app/exercises/*.py", "app/lessons/*/exercises/*.py").values())
    for words in all_exercises().values():
        own = (line.strip() for line in words["solution"].splitlines() if line not in words["starter"])
        assert [line for line in own if len(line) > 24 and line.encode() in shipped] == []


def test_an_instructors_page_can_hold_an_exercise():
    html = render(Page("notes", "Notes"), "```exercise simple-regression/rss\n```", "notes.md")
    assert 'data-exercise="exercise-rss"' in html


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("```exercise rss\n```", "no exercise “notes/rss”. There are: .*simple-regression/rss"),
        ("```exercise simple-regression/rss\nhints = 1\n```", "remove “hints”"),
        (2 * "```exercise simple-regression/rss\n```\n", "line 3: .* already"),
    ],
)
def test_a_bad_block_is_reported_with_its_place(text, cause):
    with pytest.raises(BuildError, match=f"notes.md, exercise block at .*{cause}"):
        render(Page("notes", "Notes"), text, "notes.md")
