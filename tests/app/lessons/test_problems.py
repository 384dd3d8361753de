"""Every lesson's practice problems: each try can be answered from what it shows."""

import re
from itertools import combinations

import pytest

from app.assignments.question import Tolerance, read_number
from app.publish.course import Course, all_lessons
from app.publish.mathematics import typeset
from app.publish.pages import lay_out

STAND_IN = r"84610973\d\d"


@pytest.mark.parametrize("route", all_lessons())
def test_a_lessons_problems_are_whole(route):
    lesson = all_lessons()[route]
    page = next(page for page in lay_out(Course(pages={route: lesson})) if page.route == route)
    assert page.extras["questions"]
    assert not re.search(r"(<<|&lt;&lt;)\(?[A-Za-z_]", page.html), "a placeholder is mistyped"
    for name, record in page.extras["questions"].items():
        if record["kind"] != "number":
            continue
        block = re.split(r"data-question=", page.html.partition(f'data-question="{name}"')[2])[0]
        assert 'class="worked-solution"' in block, f"{name} has no worked solution"
        tolerance, tries = Tolerance(**record["tolerance"]), record["tries"]

        def is_right(number, one, tolerance=tolerance):
            return abs(number - one["answer"]) <= tolerance.around(one["answer"])

        for one in tries:
            assert not any(is_right(n, one) for n in one["mistakes"]), f"{name}: a mistake is right"
            for a, b in combinations(one["mistakes"], 2):
                assert abs(a - b) > tolerance.around(a), f"{name}: two mistakes give {a}"
        if len(tries) > 1:
            assert not all(is_right(tries[0]["answer"], one) for one in tries), f"{name} has one answer"
            for one in tries:
                assert any(is_right(n, one) for n in numbers(one["shown"])), f"{name} never shows its answer"


def numbers(texts):
    plain = (text.strip("()") for text in texts if re.fullmatch(r"\(?−?[\d,.]+\)?", text))
    return [read_number(text.replace(",", "")) for text in plain]


def test_typesetting_keeps_each_value_in_one_piece():
    lesson = {"simple-regression": all_lessons()["simple-regression"]}
    html = "".join(page.html for page in lay_out(Course(pages=lesson)))
    in_formulas = re.findall(STAND_IN, "".join(re.findall(r"<tex .*?</tex>", html, re.DOTALL)))
    assert "}^2" in html and len(in_formulas) > 10
    # Once for the eye, once in MathML and once in the TeX that it quotes.
    extra = len(re.findall(STAND_IN, typeset(html, "a lesson"))) - len(re.findall(STAND_IN, html))
    assert extra == 2 * len(in_formulas)
