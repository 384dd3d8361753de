"""One press of an arrow key changes every slider, from every position."""

import re
from decimal import Decimal
from unittest import mock

import pytest

from app.catalog import figure_class
from app.widgets import Integer, Number, Seed, Slider, Stepper
from app.widgets.sliders import Bounded
from app.workbench.state.kinds import KINDS
from tests.app.lessons.figures import FIGURE_IDS
from tests.app.workbench.student import Student


def track(control, value):
    """The range input as a browser holds it: the number of its step, and the value of each step."""
    tag = re.search(r'<input type="range"[^>]*>', control.render("name", value))
    if tag is None:
        return None
    low, high, step, at = (
        Decimal(re.search(rf' {a}="(.*?)"', tag[0])[1]) for a in ("min", "max", "step", "value")
    )
    last = int((high - low) / step)
    return min(round((at - low) / step), last), last, lambda i: str(low + i * step)


def pressed(control, value, direction):
    """The value after an arrow key, or None if the thumb is against that end."""
    at, last, position = track(control, value)
    return (
        control.receive({"position": position(at + direction)}, value)
        if 0 <= at + direction <= last
        else None
    )


def check(control):
    """Walk up from the low end and back down, a key press at a time."""
    values = [control.load(control.low)]
    while (value := pressed(control, values[-1], 1)) is not None:
        assert value > values[-1], control
        assert pressed(control, value, -1) == values[-1], control
        values.append(value)
    assert values[-1] == pytest.approx(control.high), control
    # A default or a typed value can lie between two positions.
    for value in (control.default, control.nearest(0.37 * control.low + 0.63 * control.high)):
        if control.low < value < control.high:
            assert pressed(control, value, -1) < value < pressed(control, value, 1), control


def sliders(controls):
    bounded = (c for c in controls if isinstance(c, Bounded) and not isinstance(c, Number | Seed | Stepper))
    return {
        (type(c), c.label, c.default, c.low, c.high, c.step, c.log): c for c in bounded if track(c, c.default)
    }.values()


@pytest.mark.parametrize("figure_id", FIGURE_IDS)
def test_a_figures_sliders(figure_id):
    for control in sliders(figure_class(figure_id).controls.values()):
        check(control)


def test_the_workbenchs_sliders():
    with mock.patch.object(Bounded, "render", autospec=True, side_effect=Bounded.render) as render:
        for data in ("concrete", {"simulated": {}}):
            Student(data=data).open_everything()
    shown = [call.args[0] for call in render.call_args_list]
    found = sliders([*shown, *(control for kind in KINDS.values() for control in kind.controls.values())])
    assert {"Neighbours k", "Rows", "Penalty λ"} <= {control.label for control in found}
    for control in found:
        check(control)


@pytest.mark.parametrize("ends", [(1, 2), (1, 3), (2, 300), (10, 10_000), (1, 1.05)])
def test_any_logarithmic_slider(ends):
    check(Slider("x", ends[0], *ends, log=True))
    if isinstance(ends[1], int):
        check(Integer("N", ends[0], *ends, log=True))
