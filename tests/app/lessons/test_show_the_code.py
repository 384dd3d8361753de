"""What “Show the code” promises of every figure."""

import ast
import inspect
import re
import sys
import textwrap
from functools import cache
from html import unescape

import numpy as np
import pytest

from app.catalog import figure_class
from app.publish.code_key import called_by
from app.publish.example_script import example_of
from app.publish.exercises import all_exercises, gives_away
from app.publish.source_code import code_panel
from app.widgets import number
from core import textbook
from tests.app.lessons.figures import FIGURE_IDS, drawn, printed_by, prompted, usual_states

pytestmark = [pytest.mark.parametrize("figure_id", FIGURE_IDS), pytest.mark.filterwarnings("error")]

PLUMBING = r"\bout=|errstate|\bJob\b|yield from|einsum|\[\.\.\.|\.\.\.\]|\bprogress\b|\bnumerics\b"


def text_of(markup):
    return unescape(re.sub(r"<[^>]*>", "", markup))


def pasted(kind, state):
    """The script as a student would copy it in this state, and the figure's view."""
    figure, _ = drawn(kind, state)
    figure.handle("code", True)
    view = figure.settle()
    values = re.search(r'<code class="example-values"[^>]*>(.*?)</code>', view.html, re.DOTALL)
    if not values:
        return None, view
    script = re.search(r"<code>(.*?)</code>", code_panel(kind, lambda part: True), re.DOTALL)[1]
    return re.sub(r"# The figure's values go here.*\n", lambda _: text_of(values[1]), text_of(script)), view


def is_written_in(text, value):
    if isinstance(value, str):
        return value in text
    forms = (number(value), f"{value:g}", f"{value:g}".replace("-", "−"))
    return any(re.search(rf"(?<![\d.−]){re.escape(form)}(?!\.?\d)", text) for form in forms)


def test_the_example_runs_as_it_stands_and_gives_the_figures_numbers(figure_id):
    kind = figure_class(figure_id)
    assert example_of(kind)
    for state in [{}, *prompted(kind)]:
        script, view = pasted(kind, state)
        if script is None:  # as when the matrices' shapes don't fit
            assert state
            assert not view.readouts, state
            continue
        assert not re.search(r"^(from|import) app\b", script, re.MULTILINE)
        assert len(script) < 25_000
        printed = printed_by(script)
        shown = {label: view.readouts[label][0] for label in printed.keys() & view.readouts.keys()}
        for label, value in shown.items():
            if isinstance(value, str):
                assert is_written_in(value, printed[label]), (state, label, printed[label])
            else:
                assert printed[label] == pytest.approx(value, rel=1e-6, abs=1e-9), (state, label)
        if view.readouts:
            assert shown, state
        else:
            words = re.sub(r"<[^>]*>", " ", drawn(kind, state)[1].html)
            assert printed, state
            assert all(is_written_in(words, v) for value in printed.values() for v in np.ravel(value)), state


def test_the_listings_are_plain(figure_id):
    kind = figure_class(figure_id)
    assert kind.code
    for part in [*kind.code, *called_by([example_of(kind), *kind.code], lambda part: True)]:
        source = inspect.getsource(part)
        assert part.__module__.startswith("core.textbook."), part
        assert inspect.getdoc(part), part
        assert len([line for line in source.splitlines() if line.strip()]) <= 28, part
        assert not re.search(PLUMBING, source), part
    example = inspect.getsource(example_of(kind))
    assert len(example.splitlines()) <= 24
    assert not re.search(PLUMBING, example)


def test_each_name_of_core_that_is_called_is_listed_or_explained(figure_id):
    panel = code_panel(figure_class(figure_id), lambda part: True)
    code = text_of("\n".join(re.findall(r"<code>(.*?)</code>", panel, re.DOTALL)))
    code = re.sub(r'""".*?"""|#[^\n]*', "", code, flags=re.DOTALL)
    explained = re.findall(r"(?:def|class) (\w+)", code) + re.findall(r"<dt>(\w+)</dt><dd>[^<]", panel)
    called = re.findall(r"\b(?:core|textbook)\.(\w+)\(", code)
    called += [name for name in re.findall(r"(?<![\w.])(\w+)\(", code) if hasattr(textbook, name)]
    assert "<dd></dd>" not in panel
    assert set(called + re.findall(r"\b(check_\w+)\(", code)) <= set(explained)


def test_the_figure_is_drawn_by_what_it_lists_or_says_otherwise(figure_id):
    """Run in a fresh copy of the lessons' modules, so that nothing is answered from a cache."""
    kind = figure_class(figure_id)
    package = kind.__module__.rpartition(".")[0]
    # By a faster route, it is the example that ties the listed code to the figure's numbers.
    left = [part for part in kind.code if not (kind.faster_route and reaches(example_of(kind), part))]
    saved = {name: sys.modules.pop(name) for name in list(sys.modules) if name.startswith(f"{package}.")}
    called = set()
    sys.setprofile(lambda frame, event, arg: called.add(frame.f_code))
    try:
        for state in usual_states(kind):
            if left := [part for part in left if not ran(part, called)]:
                drawn(figure_class(figure_id), state)
    finally:
        sys.setprofile(None)
        sys.modules.update(saved)
    assert [part for part in left if not ran(part, called)] == []
    assert ('class="route"' in code_panel(kind, lambda part: True)) == kind.faster_route


def ran(part, called):
    functions = vars(part).values() if inspect.isclass(part) else [inspect.unwrap(part)]
    return any(getattr(function, "__code__", None) in called for function in functions)


def reaches(function, part):
    """Whether the function names this part, itself or through other textbook functions."""
    waiting, names = [function], set()
    while waiting:
        function = waiting.pop()
        tree = ast.parse(textwrap.dedent(inspect.getsource(function)))
        for name in {getattr(node, "id", getattr(node, "attr", "")) for node in ast.walk(tree)} - names:
            names.add(name)
            found = getattr(textbook, name, None) or vars(inspect.getmodule(function)).get(name)
            if inspect.isfunction(found) and found.__module__.startswith("core.textbook."):
                waiting.append(found)
    return part.__name__ in names


@cache
def calculations(source):
    """Each expression of three or more operations, with the variables' names taken out."""
    tree = ast.parse(textwrap.dedent(source))
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            node.id = "_"
    return {
        ast.unparse(node)
        for node in ast.walk(tree)
        if isinstance(node, ast.BinOp | ast.Call)
        and sum(isinstance(inner, ast.BinOp | ast.Call) for inner in ast.walk(node)) >= 3
    }


def test_without_solutions_no_answer_is_shown(figure_id):
    kind = figure_class(figure_id)
    panel = text_of(code_panel(kind, lambda part: not gives_away(part)) or "")
    own = [example_of(kind), *kind.code]
    for part in own + called_by(own, lambda part: True):
        is_example = part is example_of(kind)
        if part in own:
            assert ("import numpy" if is_example else f" {part.__name__}") in panel or gives_away(part)
        if gives_away(part):
            assert ("import numpy" if is_example else inspect.getsource(part).strip()) not in panel
            continue
        for key, words in all_exercises().items():
            answer = calculations(words["solution"])
            copied = calculations(inspect.getsource(part)) & answer
            assert len(copied) <= len(answer) / 3, f"{part.__module__}.{part.__qualname__} answers {key}"
