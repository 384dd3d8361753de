"""Prompts and Reset, used in any order by a student who has made the figure their own."""

import itertools

import pytest

from app.catalog import figure_class
from app.widgets import Cloud, Scene, Seed, Stepper
from tests.app.lessons.figures import FIGURE_IDS, STAGE_IDS, drawn

every_figure = pytest.mark.parametrize("figure_id", FIGURE_IDS + STAGE_IDS)


def send(figure, name):
    figure.handle(name, None)
    assert not figure.problems
    return figure.settle()


def click(figure, words):
    figure.render()
    return send(figure, f"try-{[prompt.prompt for prompt in figure.tries].index(words)}")


def without_plots(figure_id):
    """The figure's controls and prompts alone, which are quick to draw."""
    return type("Bare", (figure_class(figure_id),), {"draw": lambda self, view: None})


def own_state(kind):
    """Every control away from its default, where it has another value to offer."""
    return {
        name: next((value for value in control.extremes() if control.dump(value) != default), default)
        for (name, control), default in zip(kind.controls.items(), kind().state().values(), strict=True)
    }


@every_figure
def test_a_prompt_keeps_what_it_does_not_name_and_a_scene_is_the_same_from_anywhere(figure_id):
    kind = without_plots(figure_id)
    for first, second in itertools.product(kind.tries, repeat=2):
        figure, _ = drawn(kind, own_state(kind))
        click(figure, first.prompt)
        before = figure.state()
        click(figure, second.prompt)
        if isinstance(second, Scene):
            assert figure.state() == drawn(kind, second.changes)[0].state()
        else:
            changed = {name for name, value in figure.state().items() if value != before[name]}
            assert changed <= second.changes.keys()
            assert not any(isinstance(to, Cloud) for to in second.changes.values())


@every_figure
def test_every_prompt_and_reset_can_be_undone_and_redone(figure_id):
    kind = without_plots(figure_id)
    figure, view = drawn(kind, own_state(kind))
    assert "undo" not in view.handlers
    states = [figure.state()]
    for name in [*(f"try-{i}" for i in range(len(kind.tries))), "reset", "reset"]:
        send(figure, name)
        if figure.state() != states[-1]:
            states.append(figure.state())
    assert states[-1] == kind().state()
    for name, expected in (("undo", states[-2::-1]), ("redo", states[1:])):
        for state in expected:
            view = send(figure, name)
            assert figure.state() == state
        assert name not in view.handlers


@every_figure
def test_all_the_prompts_in_turn_leave_a_full_figure(figure_id):
    figure = figure_class(figure_id)()
    for prompt in reversed(figure.tries):
        view = click(figure, prompt.prompt)
        assert view.says
        assert not any(f"× 10⁻¹{digit}" in view.says for digit in "⁶⁷⁸⁹"), prompt.prompt


@every_figure
def test_running_to_the_end_moves_only_the_stepper(figure_id):
    kind = figure_class(figure_id)
    for prompt in kind.tries:
        assert not any(isinstance(kind.controls[name], Seed) for name in prompt.changes)
        if prompt.prompt.startswith(("Run to", "Skip to")):
            assert not isinstance(prompt, Scene)
            assert [type(kind.controls[name]) for name in prompt.changes] == [Stepper]


def test_the_same_degree_is_the_same_degree():
    figure = figure_class("ridge/explosion")()
    click(figure, "Just a cubic")
    click(figure, "The same degree, 30 points")
    assert (figure.degree, figure.rows) == (3, 30)


def test_the_perceptron_runs_on_the_students_own_points():
    crossed = [[-1, -1, 0], [1, 1, 0], [-1, 1, 1], [1, -1, 1]]
    figure, _ = drawn(figure_class("perceptron/mistakes"), {"points": crossed})
    assert click(figure, "Run to the finish").readouts["Points wrong now"][0] > 0
    click(figure, "The same points in reverse order")
    assert figure.points.rows() == crossed[::-1]


def test_work_done_after_a_scene_survives_undo():
    figure = figure_class("perceptron/mistakes")()
    click(figure, "Four corners")
    figure.handle("points", "add:1")
    send(figure, "undo")
    send(figure, "redo")
    assert len(figure.points) == 5


def test_a_scene_that_a_lock_would_make_false_is_not_offered():
    for curve, offered in (("hill", True), ("bowl", False)):
        figure, _ = drawn(figure_class("gradient-descent/climb"), {"curve": curve})
        figure.locked = frozenset(["curve"])
        assert ("Too bold" in figure.render().html) == offered
