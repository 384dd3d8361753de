"""What a student without a mouse, without colour or without sight needs, in every figure."""

import re
from html import unescape
from itertools import combinations

import numpy as np
import pytest

from app.catalog import figure_class
from app.publish.exercises import all_exercises, figure_id_of
from app.widgets import Points
from app.widgets.plot_data import data_tables
from tests.app.lessons.figures import FIGURE_IDS, STAGE_IDS, pictures

EXERCISE_IDS = [figure_id_of(key) for key in all_exercises()]


def colourless(layer):
    """What tells a layer from another in grey: a kind of mark, and a weight that must differ clearly."""
    style = {name: value for name, value in layer.style.items() if name not in layer.data}
    if layer.glyph == "Scatter":
        return (style["marker"], style["fill_color"] is None), style.get("size", 8)
    if "line_dash" in style:
        return style["line_dash"], style["line_width"] * style["line_alpha"]
    return "area", max(style["fill_alpha"], 0.01)


@pytest.mark.parametrize("figure_id", FIGURE_IDS + STAGE_IDS + EXERCISE_IDS)
def test_no_two_entries_of_a_key_differ_in_colour_alone(figure_id):
    alike = set()
    for _, view in pictures(figure_id):
        for plot in view.plots.values():
            keyed = {layer.label: colourless(layer) for layer in plot.layers if layer.label and layer.in_key}
            for (one, (kind, weight)), (other, (its_kind, its_weight)) in combinations(keyed.items(), 2):
                if kind == its_kind and max(weight / its_weight, its_weight / weight) < 1.6:
                    alike.add((plot.key, one, other))
    assert alike == set()


@pytest.mark.parametrize("figure_id", FIGURE_IDS + STAGE_IDS + EXERCISE_IDS)
def test_every_plot_has_a_summary_and_a_table(figure_id):
    for _, view in pictures(figure_id):
        for plot in view.plots.values():
            assert plot.summary or view.says
            assert "<td" in data_tables(plot), plot.key


def test_a_table_holds_what_the_axes_show():
    def rows(figure_id, key, caption):
        tables = data_tables(pictures(figure_id)[0][1].plots[key]).split("<caption>")
        (table,) = (table for table in tables if table.startswith(caption))
        return [re.findall(r">([^<>]+)</(?:td|data)>", row) for row in table.split("<tr>")[2:]]

    assert [name for name, _ in rows("feature-selection/bathrooms", "weights", "kept")] == [
        "floor area",
        "view",
    ]
    weights = [
        abs(float(w.replace("−", "-"))) for _, w in rows("ridge/shrink", "weights", "The weights: now")
    ]
    assert f" to {max(weights):.3g}." in pictures("ridge/shrink")[0][1].says


def handle_groups(view):
    """Each group's attributes, and its handles' places as fractions of the frame, by the group's name."""
    groups = {}
    for tag, inside in re.findall(r'<div class="handles([^>]*)>(.*?)</div>', view.html):
        attributes = {name: unescape(value) for name, value in re.findall(r'data-(\w+)="([^"]*)"', tag)}
        percents = np.array(re.findall(r"left:([\d.]+)%;top:([\d.]+)%", inside), dtype=float)
        groups[attributes["drag"]] = attributes, percents * [0.01, -0.01] + [0, 1]
    return groups


@pytest.mark.parametrize("figure_id", FIGURE_IDS)
def test_each_arrow_key_moves_each_handle_and_what_it_sets_can_be_typed(figure_id):
    """The keys as site/figures/dragging.js sends them. tests/site presses real ones."""
    seen = set()
    for state, view in pictures(figure_id):
        for name, (attributes, places) in handle_groups(view).items():
            if name in seen:
                continue
            seen.add(name)
            steps = np.maximum(np.array(attributes["steps"].split(), dtype=float), 0.01)
            for axis in map("xy".index, attributes["along"]):
                towards_middle = np.eye(2)[axis] * (1 if places[0, axis] < 0.5 else -1)
                figure = figure_class(figure_id)()
                figure.restore(state)
                figure.render()
                before, (x, y) = figure.state(), places[0] + steps * towards_middle
                figure.handle(name, {"index": 0, "x": x, "y": y})
                after = figure.render()
                assert (handle_groups(after)[name][1][0] - places[0]) @ towards_middle > 0, (name, axis)
                for control in (key for key, value in figure.state().items() if value != before[key]):
                    send = f"{control}:list" if isinstance(figure.controls[control], Points) else control
                    assert f'data-send="{send}"' in after.html, (name, control)
