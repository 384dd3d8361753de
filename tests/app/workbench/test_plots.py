"""What the plots show, and how their axes are labelled."""

import datetime as dt
import re

import numpy as np
import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

import core
from app.widgets.plot_data import data_tables
from app.widgets.plot_key import plot_key
from app.workbench.paper.marks import key_symbol
from app.workbench.results.dates import tabulated, ticks
from tests.app.workbench.student import Student, file


def year(text):
    moment = dt.datetime.fromisoformat(text)
    start, end = dt.datetime(moment.year, 1, 1), dt.datetime(moment.year + 1, 1, 1)
    return moment.year + (moment - start) / (end - start)


@pytest.mark.parametrize(
    ("low", "high", "first", "labels"),
    [
        ("1958-03-29", "2001-12-29", "1960-01-01", ["1960", "1970", "1980", "1990", "2000"]),
        ("2014-05-02", "2015-05-27", "2014-07-01", ["Jul 2014", "Oct", "Jan 2015", "Apr"]),
        ("2019-12-30", "2020-01-02", "2019-12-30", ["30 Dec 2019", "31 Dec", "1 Jan 2020", "2 Jan"]),
        (
            "2020-02-29 10:30",
            "2020-03-01 07:00",
            "2020-02-29 12:00",
            ["29 Feb 12:00", "18:00", "1 Mar 00:00", "06:00"],
        ),
    ],
)
def test_date_ticks_are_round_dates(low, high, first, labels):
    found = ticks(year(low), year(high))
    assert list(found.values()) == labels
    assert next(iter(found)) == pytest.approx(year(first), abs=1e-9)


@given(st.floats(1, 5000), st.floats(-6, 3.5))
def test_any_range_of_dates_has_a_few_ticks_within_it(low, digits):
    found = ticks(low, low + 10**digits)
    assert 2 <= len(found) <= 5
    assert low - 1e-7 <= min(found) < max(found) <= low + 10**digits + 1e-7


def test_dates_are_dates_on_the_axis_and_in_tables():
    text = "when,y\n" + "".join(f"2021-{month:02}-15,{month**2}\n" for month in range(1, 13))
    student = Student(data=file(text), test=0).send("fit-data", True)
    assert "Oct" in student.view.plots["fit"].x.ticks.values()
    assert student.table("Training rows")["2021-03-15"]["y"] == 9
    assert student.send("tab", "data").table("Columns")["when"]["Values"] == "2021-01-15 to 2021-12-15"


def test_held_out_rows_join_the_fit_plot_when_they_may_be_seen():
    def counts():
        return {
            layer.role: len(layer.data["x"])
            for layer in student.view.plots["fit"].layers
            if layer.glyph == "Scatter"
        }

    student = Student(data={"simulated": {"rows": 50}}, validation=0.1)
    assert counts() == {"train": 35, "validation": 5}
    student.send("revealed")
    assert counts() == {"train": 35, "validation": 5, "test": 10}


def test_a_prediction_beyond_the_data_is_in_view_and_on_the_line():
    text = "x,y\n" + "".join(f"{x},{2 * x + 1}\n" for x in range(20))
    plot = Student(data=file(text), tab="predict").send("input-0", "100").view.plots["prediction"]
    line = next(layer.data for layer in plot.layers if layer.glyph == "Line")
    assert (line["x"][-1], line["y"][-1]) == pytest.approx((100, 201))
    assert plot.x.range[1] > 100
    assert plot.y.range[1] > 201


def test_a_vote_is_shown_among_its_neighbours():
    student = Student(data="cancer", models=[{"kind": "vote"}], tab="predict")
    *_, lit, query = student.view.plots["prediction"].layers
    listed = [row["mean_radius"] for row in student.table("Neighbours").values()]
    assert lit.data["x"].tolist() == listed
    assert np.abs(lit.data["x"] - query.data["x"]).max() < 1


def test_held_out_rows_are_thinned_as_the_training_rows_are():
    layers = Student(data={"simulated": {"rows": 10_000}}, revealed=True).view.plots["fit"].layers
    assert [layer.label for layer in layers[:2]] == [
        "Training rows (a sample and the extremes: 1,500 of 8,000)",
        "Test rows (a sample and the extremes: 375 of 2,000)",
    ]


def listed_under(plot):
    """The rows of a plot's data tables, each as {heading: text}."""
    found = []
    for table in BeautifulSoup(data_tables(tabulated(plot)), "html.parser").find_all("table"):
        header, *rows = ([cell.text for cell in row.find_all(["th", "td"])] for row in table.find_all("tr"))
        found += [dict(zip(header, row, strict=True)) for row in rows]
    return found


@pytest.mark.parametrize(
    ("state", "heading"),
    [
        ({"tab": "explore", "charts": [{"view": "scatter", "x": "species", "y": "island"}]}, "species"),
        ({"tab": "explore", "charts": [{"view": "scatter", "x": "island", "y": "species"}]}, "species"),
        ({"target": "species", "all_classes": True, "features": ["sex", "body_mass_g"]}, "Actual class"),
    ],
)
def test_scattered_points_are_listed_under_their_categorys_name(state, heading):
    (plot,) = Student(data="penguins", **state).view.plots.values()
    species = core.load("penguins")["species"]
    rows = [row for row in listed_under(plot) if "Row" in row]
    assert len(rows) >= 100
    assert [row[heading] for row in rows] == [species[int(row["Row"]) - 1] for row in rows]


def test_rows_under_the_probability_curves_are_listed_without_a_probability():
    student = Student(data="penguins", target="species", all_classes=True, features=["body_mass_g"])
    rows = [row for row in listed_under(student.view.plots["fit"]) if "Row" in row]
    assert rows and not any("Probability" in row for row in rows)


def test_a_histogram_of_dates_lists_each_bin_in_dates_with_its_count():
    student = Student(tab="explore", test=0, charts=[{"view": "histogram", "x": "date"}])
    bins = listed_under(student.view.plots["explore"])
    assert list(bins[0]) == ["date, from", "date, to", "Rows"]
    assert bins[1]["date, from"].startswith("2014-0")
    assert sum(int(each["Rows"].replace(",", "")) for each in bins) == 21_613


def test_each_table_under_a_line_for_each_group_names_its_part_and_group():
    features = ["flipper_length_mm", "species"]
    student = Student(data="penguins", target="body_mass_g", features=features, validation=0.2, bands=True)
    penguins, named = core.load("penguins"), set()
    for table in BeautifulSoup(data_tables(student.view.plots["fit"]), "html.parser").find_all("table"):
        (species,) = (name for name in penguins.levels("species") if name in table.caption.text)
        named.add((table.caption.text.split(":")[0], species))
        if "Row" in table.thead.text:
            rows = [int(row.find_all(["th", "td"])[-1].text) - 1 for row in table.tbody.find_all("tr")]
            assert set(penguins["species"][rows]) == {species}
    kinds = ["Training rows", "Validation rows", "95% interval for the mean", "95% interval for a new row"]
    assert {(kind, name) for kind in kinds for name in penguins.levels("species")} <= named


def test_a_categorys_effect_on_a_date_is_listed_in_dates():
    text = "due,kind\n2021-07-01,a\n2021-07-03,a\n2021-08-10,b\n2021-08-14,b\n"
    student = Student(data=file(text), target="due", features=["kind"], test=0, folds=2).open_everything()
    (plot,) = (plot for key, plot in student.view.plots.items() if key.startswith("effect"))
    assert [row["Predicted due"][:10] for row in listed_under(plot)] == ["2021-07-02", "2021-08-12"]


@pytest.mark.parametrize(
    "state",
    [
        {"features": ["body_mass_g"], "left_out_rows": [1, 2, 3]},
        {"features": ["body_mass_g", "species"], "validation": 0.2},
        {"features": ["body_mass_g"], "models": [{"kind": "vote"}], "tab": "predict"},
    ],
)
def test_rows_of_two_classes_are_listed_with_their_label(state):
    plot, *_ = Student(data="penguins", target="sex", **state).view.plots.values()
    sex = core.load("penguins")["sex"]
    rows = [row for row in listed_under(plot) if "Row" in row]
    assert {row["Class"] for row in rows} == {"female", "male"}
    assert [row["Class"] for row in rows] == [sex[int(row["Row"]) - 1] for row in rows]


def test_a_saved_key_shows_the_bands_as_the_page_does():
    plot = Student(bands=True).view.plots["fit"]
    bands = [layer for layer in plot.layers if layer.glyph == "VArea"]
    on_page, saved = (
        re.findall('fill-opacity="([^"]*)"', key)
        for key in (plot_key(plot), "".join(key_symbol(band, 0, 0) for band in bands))
    )
    assert on_page == saved
    assert len(set(saved)) == 2
