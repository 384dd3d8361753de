"""A student who follows the hints arrives, and on the way is blamed only for what they did."""

import re
import tomllib
from pathlib import Path

import pytest

from tests.app.exercises.test_every_exercise import WORDS, check, every_exercise, exercise

STEPS = tomllib.loads(Path(__file__).with_name("hints.toml").read_text("utf-8"))
# The half-finished answers that do make a listed mistake, which their next hint mends.
ON_THE_WAY = {("lasso/coordinate-sweep", 2): "penalised_intercept"}
BLAME = "broadcast|round|overflow"


def named(key, report):
    return next(
        (n for n, wrong in exercise(key).mistakes.items() if wrong.message == report["diagnosis"]), None
    )


@every_exercise
def test_the_hints_lead_from_the_starter_to_a_pass(key):
    code = WORDS[key]["starter"]
    assert len(STEPS[key]) == len(WORDS[key]["hints"])
    for hint, (old, new) in enumerate(STEPS[key], 1):
        assert code.count(old) == 1
        code = code.replace(old, new)
        report = check(key, code)
        assert "error" not in report
        assert report["passed"] == (hint == len(STEPS[key])), report
        if not report["passed"]:
            assert named(key, report) == ON_THE_WAY.get((key, hint))
            assert "broadcast" not in report["diagnosis"]


@every_exercise
def test_a_first_stab_is_not_blamed_for_what_is_not_in_it(key):
    one = exercise(key)
    for name in one.parameters:
        for result in (name, f"np.sum({name})", f"np.mean({name}), 0", "np.eye(2)"):
            code = f"def {one.function_name()}({', '.join(one.parameters)}):\n    return {result}  # reshape"
            assert not re.search(BLAME, check(key, code)["diagnosis"].replace("way round", "")), result


def test_a_slope_left_at_zero_is_told_from_one_that_broadcasting_made():
    key = "simple-regression/fit-line"
    code = WORDS[key]["starter"].replace("intercept = 0", "intercept = y.mean() - slope * x.mean()")
    assert named(key, check(key, code)) == "level"
    for column in ("dx[:, np.newaxis]", "dx.reshape(-1, 1)", "np.array([dx]).T", "np.vstack(dx)"):
        assert (
            named(key, check(key, WORDS[key]["solution"].replace("dx * dy", f"{column} * dy"))) == "broadcast"
        )


def test_a_short_pi_is_not_called_rounding():
    key = "likelihood/log-likelihood"
    diagnosis = check(key, WORDS[key]["solution"].replace("np.pi", "3.1415"))["diagnosis"]
    assert "off by only" in diagnosis
    assert "round" not in diagnosis


@pytest.mark.parametrize("line", ["print(locals())", "print(*range(9), sep='\\n')"])
@every_exercise
def test_a_debugging_print_in_a_loop_does_not_fail_the_check(key, line):
    head = f"def {exercise(key).function_name()}({', '.join(exercise(key).parameters)}):\n"
    report = check(key, WORDS[key]["solution"].replace(head, f"{head}    for _ in range(300): {line}\n"))
    assert report["passed"]
    assert report["curve"]
    assert "cut" in report or "locals" in line
