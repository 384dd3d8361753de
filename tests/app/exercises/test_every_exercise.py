"""Every exercise accepts right answers, refuses its starter and names each of its mistakes."""

import pkgutil
import re
import tomllib
from pathlib import Path

import numpy as np
import pytest

from app.catalog import figure_class
from app.exercises.service import answer
from app.publish.course import all_lessons
from app.publish.exercises import all_exercises, figure_id_of

ANSWERS = tomllib.loads(Path(__file__).with_name("answers.toml").read_text("utf-8"))
WORDS = all_exercises()
MISTAKES = [(key, name) for key, answers in ANSWERS.items() for name in answers if name != "other"]
every_exercise = pytest.mark.parametrize("key", WORDS)


def exercise(key):
    return figure_class(figure_id_of(key))()


def check(key, code):
    return answer({"exercise": figure_id_of(key), "code": code, "check": True}, lambda message: None)


def plotted(key, report):
    figure = exercise(key)
    figure.render()
    figure.handle("curve", report["curve"])
    return figure.render().says


@every_exercise
def test_the_solution_and_a_different_answer_pass_and_lie_on_the_reference(key):
    for code in WORDS[key]["solution"], ANSWERS[key]["other"]:
        report = check(key, code)
        assert report["passed"], report
        assert plotted(key, report) == "Your result lies on the right answer."


@every_exercise
def test_the_starter_runs_and_fails_without_being_blamed_for_a_mistake(key):
    report = check(key, WORDS[key]["starter"])
    assert report["passed"] is False
    assert "error" not in report
    assert report["diagnosis"] not in [wrong.message for wrong in exercise(key).mistakes.values()]


@pytest.mark.parametrize(("key", "name"), MISTAKES)
def test_each_mistake_gets_its_own_message_and_shows_in_the_plot(key, name):
    old, new = ANSWERS[key][name]
    assert old in WORDS[key]["solution"]
    report = check(key, WORDS[key]["solution"].replace(old, new))
    assert report["passed"] is False
    assert report["diagnosis"] == exercise(key).mistakes[name].message, report
    # The order of the columns changes no fit, and along one input all distances are the same.
    assert ("lies on" in plotted(key, report)) == (name in ("descending", "manhattan"))


@every_exercise
def test_it_is_complete(key):
    one = exercise(key)
    assert set(one.mistakes) == set(ANSWERS[key]) - {"other"}
    assert len({wrong.message for wrong in one.mistakes.values()}) == len(one.mistakes) >= 2
    assert any(case.note for case in one.cases(np.random.default_rng(0)))
    assert f"def {one.function_name()}({', '.join(one.parameters)}):" in WORDS[key]["starter"]
    assert len(WORDS[key]["hints"]) >= 2
    assert all(pkgutil.resolve_name(name) for name in WORDS[key]["answered_by"])


@pytest.mark.parametrize("route", all_lessons())
def test_a_lesson_has_exercises_and_shows_them_all(route):
    shown = re.findall(r"^```exercise (\S+)$", all_lessons()[route].path.read_text("utf-8"), re.MULTILINE)
    assert shown
    assert {f"{route}/{name}" for name in shown} == {key for key in WORDS if key.startswith(f"{route}/")}
