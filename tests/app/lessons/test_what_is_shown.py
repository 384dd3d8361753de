"""Tables, regions and formulas say what their labels claim."""

import re

import numpy as np
import pytest

from app.catalog import figure_class
from app.lessons.logistic_regression.boundary import CORNERS
from app.lessons.nearest_neighbors.regions import AGE, AREA, fitted
from app.widgets.plot_data import data_tables
from app.widgets.updates import vector
from tests.app.lessons.figures import drawn


def test_the_table_of_squared_residuals_lists_them_and_they_add_up_to_the_rss():
    _, view = drawn(figure_class("simple-regression/your-line"), {"intercept": 100, "slope": 0.2})
    table = re.search(r"squared residuals</caption>.*?</table>", data_tables(view.plots["sales"]))[0]
    area, price, *rest = np.array(re.findall(r'<data value="(.*?)"', table), float).reshape(-1, 5).T
    misses = price - 100 - 0.2 * area
    np.testing.assert_allclose(rest, [price - misses, misses, misses**2])
    assert rest[2].sum() == pytest.approx(view.readouts["Your RSS"][0])


@pytest.mark.parametrize("scale", ["none", "standard"])
@pytest.mark.parametrize("distance", ["euclidean", "manhattan"])
@pytest.mark.parametrize("weight", [0.01, 1, 100])
def test_the_regions_leave_no_part_of_the_map_unowned(weight, distance, scale):
    x, y = fitted(weight, distance, scale)[1].T
    area = (x * np.roll(y, -1, 0) - y * np.roll(x, -1, 0)).sum() / 2
    assert area == pytest.approx(np.ptp(AREA) * np.ptp(AGE), rel=5e-4)


@pytest.mark.parametrize("points", [CORNERS, [[-2, -2, 0], [2, 2, 0], [-2.2, 2.2, 1], [2.2, -2.2, 1]]])
def test_a_weight_of_zero_is_printed_as_zero(points):
    _, view = drawn(figure_class("logistic-regression/boundary"), {"points": points})
    assert "× 10⁻" not in view.html


def test_separation_is_told_in_terms_of_points():
    on_the_line = [[-2, 0, 0], [0, 0, 0], [0, 0, 1], [2, 0, 1]]
    _, view = drawn(figure_class("logistic-regression/boundary"), {"points": on_the_line})
    assert "no finite optimum" in view.says
    assert not re.search(r"\brows\b|category", view.says)


def test_the_ring_goes_to_a_sale_that_decides_the_slope_alone():
    sales = [[1500, 300, 0], [3000, 610, 0], [1500, 380, 0], [1500, 520, 0]]
    _, view = drawn(figure_class("simple-regression/leverage"), {"sales": sales})
    assert view.plots["sales"].layers[-1].data["x"].tolist() == [3000]
    assert view.readouts["Its leverage"][0] == 1
    assert "no line" in view.says


@pytest.mark.parametrize(
    ("figure_id", "state", "words"),
    [
        ("logistic-regression/species", {"bill": 36}, "a probability of more than 0.99."),
        ("logistic-regression/your-curve:shape", {"intercept": 0, "slope": 2}, "of more than 0.999."),
        ("logistic-regression/race", {"update": 1}, "Newton: (0, 0) + (0, 1.46) = (0, 1.46)"),
        ("linear-algebra/arithmetic", {"a": [[0.1, 0.2, -0.3]], "b": [[1], [1], [1]]}, "column 1 is 0:"),
        ("ridge/tradeoff", {"power": -2.0, "seed": 28}, "0.139 here, which all but ties"),
        ("nearest-neighbors/dimensions", {}, "up to 1 mile from"),
    ],
)
def test_rounding_leaves_nothing_false_in_the_words(figure_id, state, words):
    assert words in drawn(figure_class(figure_id), state)[1].html


def test_a_diverging_weight_does_not_hide_an_ordinary_one():
    assert vector([3, 1e15]).startswith("(3, ")
