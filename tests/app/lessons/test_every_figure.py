"""What holds for every figure, checked on its description, with no browser."""

import json
import random
import re

import numpy as np
import pytest

from app.catalog import figure_class
from app.widgets import Stepper
from tests.app.lessons.figures import FIGURE_IDS, STAGE_IDS, drawn, prompted

pytestmark = [
    pytest.mark.parametrize("figure_id", FIGURE_IDS + STAGE_IDS),
    pytest.mark.filterwarnings("error"),
]


def visible_marks(plot):
    count = 0
    for layer in plot.layers:
        if layer.glyph in ("Scatter", "Line"):
            x, y = plot.x.fraction(layer.data["x"]), plot.y.fraction(layer.data["y"])
            reach = 0.501 if layer.glyph == "Scatter" else np.inf  # a line may cross the frame from outside
            count += np.sum((abs(x - 0.5) <= reach) & (abs(y - 0.5) <= reach))
        elif layer.glyph != "Text":
            count += len(next(iter(layer.data.values())))
    return count


def check(kind, state):
    figure, view = drawn(kind, state)
    text = re.sub(r"<[^>]*>", " ", view.html)
    assert view.says, state
    assert not figure.problems, state
    assert not re.search(r"\b(nan|inf|undefined)\b|\d\.\d{9}|\bnp\.", text), (state, text)
    assert view.plots or view.above or view.below, state
    for plot in view.plots.values():
        assert visible_marks(plot), (state, plot.key)
        assert np.isfinite([*plot.x.range, *plot.y.range]).all(), (state, plot.key)
    return view


def test_each_control_at_its_extremes_leaves_a_full_figure(figure_id):
    kind = figure_class(figure_id)
    extremes = {name: control.extremes() for name, control in kind.controls.items() if control.extremes()}
    for name, values in extremes.items():
        for value in values:
            check(kind, {name: value})
    rng = random.Random(0)
    for _ in range(3 if kind.stage else 12):
        check(kind, {name: rng.choice(values) for name, values in extremes.items() if rng.random() < 0.7})


def test_each_prompt_gives_a_different_picture(figure_id):
    kind = figure_class(figure_id)
    assert kind.title
    assert kind.tries or kind.stage
    pictures = [check(kind, state).html for state in prompted(kind)]
    assert len(set(pictures)) == len(pictures)


def test_state_survives_json(figure_id):
    kind = figure_class(figure_id)
    for state in prompted(kind):
        figure, view = drawn(kind, state)
        assert drawn(kind, json.loads(json.dumps(figure.state(), allow_nan=False)))[1].html == view.html


def test_steppers_know_their_length(figure_id):
    kind = figure_class(figure_id)
    view = kind().settle()
    steppers = {name for name, control in kind.controls.items() if isinstance(control, Stepper)}
    assert steppers - view.hidden == {name for name, (_, last) in view.steps.items() if last} - view.hidden


def test_no_drag_click_or_prompt_changes_a_locked_control(figure_id):
    kind = figure_class(figure_id)
    figure = kind()
    for name in figure.render().handlers:
        if name.endswith((":drag", ":click")) or name.startswith("try-"):
            for locked in kind.controls:
                figure.locked, before = frozenset([locked]), figure.state()
                figure.handle(name, {"index": 0, "x": 0.37, "y": 0.61})
                assert figure.state()[locked] == before[locked], name
                figure.restore(before)
