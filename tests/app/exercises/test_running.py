"""What a student is told about code that prints, fails or misbehaves."""

import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import core
from app.exercises.program import MOST_CHARACTERS, MOST_LINES, Printer
from app.exercises.service import answer

RSS = "def rss(y, y_hat):\n    "
STEP = "def gradient_step(x, y, w, eta):\n    r = y - w[0] - w[1] * x\n    new = w + 2 * eta * np.array([r.sum(), r @ x])\n    "  # noqa: E501


def run(code, exercise="simple-regression/exercises.rss", check=True):
    """The report, and what was printed as (line, text)."""
    messages = []
    report = answer({"exercise": exercise, "code": code, "check": check}, messages.append)
    return report, [(message["line"], message["printed"]) for message in messages if "printed" in message]


def test_the_smallest_failing_input_is_shown_with_only_its_own_output():
    code = RSS + "print(len(y))\n    return ((y - y_hat) ** 2)[:3].sum()\nprint('top')"
    report, printed = run(code)
    y, y_hat = (np.array(eval(value)) for _, value in report["inputs"])
    assert len(y) == 4
    assert float(report["expected"]) == pytest.approx(((y - y_hat) ** 2).sum())
    assert float(report["got"]) == pytest.approx(((y - y_hat) ** 2)[:3].sum())
    assert (report["failures"], report["diagnosis"]) == (3, "")
    assert printed == [(4, "top"), (2, "4")]


def test_run_tries_the_example_and_passes_nothing():
    report, _ = run(RSS + "return 5", check=False)
    assert (report["expected"], report["got"], report["agrees"]) == ("5", "5", True)
    assert "passed" not in report


def test_a_traceback_holds_the_students_lines_alone():
    report, _ = run("def helper(a):\n    return np.linalg.inv(a)\n\n" + RSS + "return helper(y)")
    assert report["error"]["lines"] == [[5, "return helper(y)"], [2, "return np.linalg.inv(a)"]]
    assert "LinAlgError" in report["error"]["message"]


@pytest.mark.parametrize(
    ("body", "message", "advice"),
    [
        ("return (y - y_hat", "SyntaxError", ""),
        ("return y − y_hat", "SyntaxError", "Type symbols"),
        ("return sum((y - y_hat) ^ 2)", "TypeError", "**"),
        ("return y_hatt", "NameError", ""),
        ("import pandas_and_friends", "ModuleNotFoundError", "Only NumPy"),
        ("return input()", "input() can't be used", ""),
        ("return rss(y, y_hat)", "RecursionError", ""),
        ("raise SystemExit", "SystemExit", ""),
        ("return bytearray(2 ** 62)", "ran out of memory", ""),
    ],
)
def test_an_error_names_its_cause_and_line(body, message, advice):
    error = run(RSS + body)[0]["error"]
    assert message in error["message"]
    assert advice in error["advice"]
    assert error["lines"] == [[2, body]]


@pytest.mark.parametrize(
    ("result", "diagnosis"),
    [
        ("None", "returns nothing"),
        ("'done'", "not made of numbers"),
        ("[new, 1]", "not made of numbers"),
        ("-new", "opposite sign"),
        ("2 * new", "extra factor of 2"),
        ("new / 2", "missing factor of 2"),
        ("new[:, None]", "A column, (N, 1)"),
        ("new[:, None] + 0 * w", "broadcasts"),
        ("new * np.nan", "nan or inf"),
        ("new.astype(int)", "decimals are lost"),
        ("new.round(4)", "Don't round"),
    ],
)
def test_mistakes_that_any_exercise_can_have_are_named(result, diagnosis):
    report, _ = run(f"{STEP}return {result}", "gradient-descent/exercises.gradient-step")
    assert diagnosis in report["diagnosis"]


def test_a_renamed_function_is_asked_for():
    assert "def rss(y, y_hat):" in run("def RSS(a, b):\n    return 0")[0]["diagnosis"]


@pytest.mark.parametrize("line", ["print('again')", "print('a', end='')", "print('a' * 10 ** 7)"])
def test_a_flood_is_stopped_even_inside_a_try(line):
    report, printed = run(f"while True:\n    try:\n        {line}\n    except Exception:\n        pass")
    assert "stopped" in report["error"]["message"]
    assert report["error"]["lines"] == [[3, line]]
    assert 0 < len(printed) <= MOST_LINES
    assert sum(len(text) for _, text in printed) <= MOST_CHARACTERS


@settings(max_examples=50, derandomize=True)
@given(st.lists(st.text("ab \n")))
def test_printing_in_any_pieces_loses_nothing(pieces):
    shown = []
    printer = Printer(lambda line, text: shown.append(text))
    for piece in pieces:
        printer.write(piece)
    printer.finish()
    assert "\n".join(shown) == "".join(pieces).removesuffix("\n")


def test_code_that_changes_its_inputs_or_numpy_spoils_nothing():
    mean = np.mean
    assert run(RSS + "y -= y_hat\n    np.mean = np.allclose = y @ y\n    return np.mean")[0]["passed"]
    assert np.mean is mean
    assert run("x = 1")[0]["diagnosis"].startswith("There is no function")


@pytest.mark.parametrize(
    ("slip", "later", "shown"),
    [
        ("np.random.seed = 42", "callable(np.random.seed)", "True"),
        ("np.linalg.norm = 3", "float(np.linalg.norm([3, 4]))", "5.0"),
        ("import math\nmath.pi = 3", "import math\nround(math.pi, 2)", "3.14"),
        ("np.set_printoptions(precision=1)", "print(np.array([0.125]))", "[0.125]"),
        ("np.seterr(under='raise')", "float(np.exp(-800.0))", "0.0"),
    ],
)
def test_a_run_changes_nothing_for_the_next(slip, later, shown):
    messages = []
    answer({"code": slip}, messages.append)
    assert answer({"code": later}, messages.append) == {}
    assert messages[-1]["printed"] == shown


def test_the_scratchpad_has_its_names_and_shows_a_last_expression():
    messages = []
    data = pickle.dumps({"table": core.Table({"a": [1, 2, 6]})})
    assert answer({"code": "a = table['a']\ncore.rss(a, np.zeros(3))"}, messages.append, data) == {}
    assert messages[-1] == {"printed": "41.0", "line": 2}


def test_long_output_is_cut_and_the_code_goes_on():
    report, printed = run(RSS + "return sum((y - y_hat) ** 2)\nfor i in range(5000): print(i)")
    assert report["passed"]
    assert "Only the first" in report["cut"]
    assert [text for _, text in printed] == [str(i) for i in range(MOST_LINES)]


def test_an_endless_print_is_stopped_where_its_output_is_not_shown():
    assert "never ends" in run(RSS + "while True: print(y)")[0]["error"]["message"]
