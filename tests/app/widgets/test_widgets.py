from html.parser import HTMLParser

import param
import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.widgets import Choice, Cloud, Figure, Integer, Points, Slider, Try, fmt, h
from app.widgets.axis import Axis
from app.widgets.numbers import parse_number, typed
from core import InputError

finite = st.floats(allow_nan=False, allow_infinity=False)


class Example(Figure):
    tries = (Try("Large", lam=100), Try("Other", kind="b"))
    lam = Slider("λ", 1.0, 0.01, 100, log=True)
    k = Integer("k", 3, 1, 9)
    kind = Choice("Kind", "a", {"a": "A", "b": "B"})
    cloud = Points("Cloud", Cloud([1, 2], [3, 4]), (0, 10), (0, 10))

    def draw(self, view):
        plot = view.plot("p", "x", "y", x_range=(0, 10), y_range=(0, 10))
        plot.points(self.cloud.x, self.cloud.y)
        view.editable(plot, "cloud")


def after(*inputs, locked=()):
    figure = Example()
    figure.locked = frozenset(locked)
    for name, value in inputs:
        figure.render()
        figure.handle(name, value)
    return figure


@given(st.text(st.characters(min_codepoint=32)) | st.just('"><img src=x onerror=alert(1)>'))
def test_text_stays_text(text):
    class Reader(HTMLParser):
        def handle_starttag(self, tag, attributes):
            seen.append((tag, attributes))

        def handle_data(self, data):
            content.append(data)

    seen, content = [], []
    Reader().feed(h("p", [text], title=text))
    assert seen == [("p", [("title", text)])]
    assert "".join(content) == text


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.012345, "0.0123"),
        (540088.14, "540,088"),
        (-4.5, "−4.5"),
        (2.754e14, "2.75 × 10¹⁴"),
        (99.99, "100"),
        (7e-12, "7 × 10⁻¹²"),
    ],
)
def test_numbers_are_rounded_for_reading(value, text):
    assert fmt(value) == text


@given(finite)
def test_a_box_shows_its_exact_value(value):
    assert parse_number(typed(value), "x") == value


@pytest.mark.parametrize(
    ("text", "value"), [("0,5", 0.5), (" −3 ", -3), ("1,000,000", 1e6), ("1,234.5", 1234.5), ("0,125", 0.125)]
)
def test_numbers_as_people_type_them(text, value):
    assert parse_number(text, "x") == value


@pytest.mark.parametrize("text", ["1,000", "", "nan", "1e999", "two", "1,2,3"])
def test_unclear_numbers_are_refused_by_name(text):
    with pytest.raises(InputError, match="Penalty"):
        parse_number(text, "Penalty")


@given(st.floats(0, 1), st.booleans())
def test_an_axis_finds_a_value_to_within_a_pixel(fraction, log):
    axis = Axis("x", (0.5, 4000), log)
    assert axis.fraction(axis.at(fraction)) == pytest.approx(fraction, abs=1e-3)


def test_a_slider_of_whole_numbers_moves_by_one():
    assert 'step="1"' in Example.controls["k"].render("k", 3)


def test_a_log_slider_is_even_in_ratios():
    assert [after(("lam", {"position": p})).lam for p in (0, 50, 100, 200)] == [0.01, 0.1, 1, 100]


@pytest.mark.parametrize(
    ("name", "value"), [("lam", "0"), ("k", "2.5"), ("kind", "c"), ("cloud", {"part": "x:0", "value": "11"})]
)
def test_a_refused_input_is_explained_and_changes_nothing(name, value):
    figure = after((name, value))
    assert figure.state() == Example().state()
    assert figure.problems[name] in figure.render().html


@given(
    st.dictionaries(
        st.sampled_from(["lam", "k", "kind", "cloud", "other"]),
        st.recursive(st.none() | st.floats() | st.text(), st.lists),
    )
)
def test_any_link_is_taken_whole_or_not_at_all(state):
    figure = after(("k", "7"))
    try:
        figure.restore(state)
    except InputError:
        assert figure.state() == after(("k", "7")).state()
    else:
        assert 0.01 <= figure.lam <= 100
        assert figure.k == int(float(state.get("k", 3)))


def test_points_are_moved_added_and_removed_but_one_stays():
    figure = after(("cloud:drag", {"index": 0, "x": 0.5, "y": 1}), ("cloud:click", {"x": 0.1, "y": 0.2}))
    assert figure.cloud.rows() == [[5, 10, 0], [2, 4, 0], [1, 2, 0]]
    assert after(*[("cloud:drag", {"index": 0})] * 3).cloud.rows() == [[2, 4, 0]]


def test_a_locked_control_resists_inputs_and_prompts():
    figure = after(("lam", "5"), ("try-0", None), ("try-1", None), locked=["lam"])
    assert (figure.lam, figure.kind) == (1, "b")


def test_a_job_runs_in_slices_and_can_be_cancelled():
    def counting():
        yield from (0.25, 0.5)
        return "done"

    figure, heard = Example(), []
    figure.start("Counting", counting(), heard.append, heard.append)
    assert not figure.advance(0)
    assert figure.task.done == 0.25
    figure.cancel()
    figure.start("Counting", counting(), heard.append)
    figure.settle()
    assert heard == [None, "done"]


def test_controls_are_parameters_whose_bounds_and_labels_decide_what_is_shown_and_taken():
    figure = Example(k=4)
    assert (figure.k, figure.param.k.bounds, figure.param.kind.get_range()) == (
        4,
        (1, 9),
        {"A": "a", "B": "b"},
    )
    figure.param.k.bounds, figure.param.k.label = (1, 20), "Neighbours"
    assert 'aria-label="Neighbours"' in figure.render().html
    figure.handle("k", "21")
    assert figure.problems == {"k": "Neighbours must be between 1 and 20, not 21."}
    figure.k = 15
    with pytest.raises(InputError, match="k must be between 1 and 9, not 15"):
        Example(k=15)


def test_a_watcher_hears_of_each_input_once_and_a_control_can_follow_another():
    figure, heard = Example(), []
    follower = Example(k=figure.param.k)
    figure.param.watch(lambda *events: heard.append({e.name: e.new for e in events}), ["lam", "k"])
    for name, value in [("k", "7"), ("k", "70"), ("lam", "0,5"), ("reset", None)]:
        figure.render()
        figure.handle(name, value)
        assert follower.k == figure.k
    assert heard == [{"k": 7}, {"lam": 0.5}, {"k": 3, "lam": 1}]


def test_params_own_parameters_are_controls_too():
    class Plain(Figure):
        noise_level = param.Number(0.5, bounds=(0, 2))
        rows = param.Integer(5, bounds=(1, None), label="N")
        pick = param.Selector(objects={"Least": min, "Most": max})
        unseen = param.Boolean(precedence=-1)

        def draw(self, view):
            view.readout("Picked", self.pick(self.noise_level, self.rows))

    figure = Plain()
    for name, value in [("noise_level", {"position": "1.5"}), ("pick", "Most"), ("rows", "0")]:
        figure.render()
        figure.handle(name, value)
    assert figure.problems == {"rows": "N must be at least 1, not 0."}
    assert figure.state() == {"noise_level": 1.5, "rows": 5, "pick": "Most"}
    assert 'aria-label="Noise level"' in figure.render().html
    figure.restore({"pick": "Least"})
    assert (figure.pick, figure.noise_level) == (min, 0.5)
