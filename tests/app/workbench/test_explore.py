"""The Explore tab shows pandas' numbers, hides the test rows, and goes into the exports."""

import io
import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import core
from app.workbench.state.chart import VIEWS
from tests.app.workbench.student import Student, file, run_script
from tests.app.workbench.test_export import HOSTILE, as_file, hostile, sample
from tests.app.workbench.test_rows import points

STATE = {"data": as_file(sample()), "target": "y", "features": ["x", "gappy"], "folds": 3, "tab": "explore"}
ALL = pd.read_csv(io.StringIO(STATE["data"]["text"])).set_axis(range(1, 41))
SEEN = ALL.iloc[core.split(40, 0, 0.2, seed=0).train]
COLUMNS = ["N", "Mean", "SD", "Lowest", "Q1", "Median", "Q3", "Highest"]


def numbers(line):
    return [line[name] for name in COLUMNS]


def test_the_table_sorts_pages_and_derives_without_the_test_rows():
    student = Student(**STATE).send("explore-derive", True).send("explore-formula", "y / x")
    student.send("explore-sort", "y / x").send("explore-sort", "y / x")
    rows = student.table("Rows 1 to 20 of 32") | student.send("explore-page", "2").table("Rows 21 to 32")
    ratios = (SEEN.y / SEEN.x).sort_values(ascending=False)
    assert list(map(int, rows)) == ratios.index.tolist()
    assert_allclose([float(row["y / x"]) for row in rows.values()], ratios, rtol=1e-6)
    assert student.project.features == ("x", "gappy")
    assert student.send("explore-page", "3").problems
    assert "no column" in student.send("explore-formula", "log(nothing)").problems[0]
    student.send("tab", "fit").send("revealed").send("tab", "explore")
    assert len(student.table("Rows 21 to 40 of 40")) == 20


def test_each_view_has_the_numbers_of_pandas():
    student = Student(**STATE).send("explore-view", "summary")
    for name in ("x", "gappy"):
        assert_allclose(numbers(student.table("Numbers")[name]), SEEN[name].describe())
    assert student.table("Categories")["kind"]["Its rows"] == SEEN.kind.value_counts().max()
    student.send("explore-view", "box").send("explore-group", "kind")
    for kind, values in SEEN.groupby("kind").y:
        assert_allclose(numbers(student.table("y")[kind]), values.describe())
    student.send("explore-view", "histogram").send("explore-group", "sold")
    bars = [layer.data for layer in student.view.plots["explore"].layers if layer.glyph == "Quad"]
    for bar, (_, y) in zip(bars, SEEN.groupby("sold").y, strict=True):
        assert bar["top"].tolist() == [
            y.between(*ends, "left").sum() for ends in zip(bar["left"], bar["right"], strict=True)
        ]
    assert student.send("explore-x", "kind").table("Rows by")["b"]["yes"] == len(
        SEEN.query("kind == 'b' and sold == 'yes'")
    )
    student.send("explore-view", "scatter").send("explore-x", "gappy").send("explore-group", "kind")
    known, shown = SEEN.dropna(), points(student.view.plots["explore"])
    assert sorted(shown) == known.index.tolist()
    assert_allclose([shown[row] for row in known.index], known[["gappy", "y"]])
    assert set(points(student.send("explore-view", "matrix").view.plots["explore"])) == set(SEEN.index)
    student.send("explore-view", "correlations").send("explore-method", "spearman")
    assert student.table("Correlations")["y"]["gappy"] == pytest.approx(SEEN.y.corr(SEEN.gappy, "spearman"))


@pytest.mark.parametrize("group", ["", "word", "same", "none", "day"])
def test_every_view_copes_with_awkward_columns(group):
    text = "y,word,same,none,day\n1,a,0.1,,2020-01-01\n2,,0.1,,2020-01-01\n5,b,0.1,,\n3,b,0.1,,2021-03-04\n"
    names = ["word", "same", "none", "day"]
    charts = [
        {"view": view, "x": x, "y": y, "columns": names, "group": group}
        for view in VIEWS
        for x, y in zip(names, names[::-1], strict=True)
    ]
    student = Student(
        data=file(text), target="y", features=["same"], test=0, folds=2, kept_charts=charts, tab="export"
    )
    report = student.send("export-report").downloaded().data.decode()
    explored = report[report.index("Exploring the data") :].split("<h2")[0]
    assert explored.count("<svg") >= 11
    assert 'class="problem"' not in explored
    assert '"nan' not in explored


def test_what_was_explored_is_in_the_report_and_both_scripts(tmp_path):
    gone = int(SEEN.index[0])
    student = Student(**STATE, left_out_rows=[gone], filter="x > 1.2", formulas=["log(x)"])
    seen = SEEN.drop(gone).query("x > 1.2")
    student.send("explore-sort", "gappy").send("explore-view", "box").send("explore-group", "kind")
    student.send("explore-keep").send("explore-x", "log(x)")
    for view in ("summary", "histogram", "scatter", "matrix", "correlations"):
        student.send("explore-view", view)
    student.send("explore-report", True).send("explore-remove-3")
    report = student.send("tab", "export").send("export-report").downloaded().data.decode()
    ours, theirs = (run_script(student, which, tmp_path / which) for which in ("core", "sklearn"))
    assert ours["LEFT_OUT_ROWS"] == theirs["LEFT_OUT_ROWS"] == [gone]
    assert len(ours["train"]) == len(theirs["train"]) == len(seen.dropna())
    ours, theirs = ours["explored"], theirs["explored"]
    assert list(ours) == list(theirs)
    assert len(ours) == 7
    assert all(f"<h3>{title}</h3>" in report for title in ours)
    assert "Summary of the columns" not in report
    box, order = "Box plot of log(x), by kind", "The rows, by gappy from the lowest"
    median = np.log(seen.x[seen.kind == "a"]).median()
    assert_allclose([ours[box]["log(x)", "a"].median, theirs[box].loc[("log(x)", "a"), "50%"]], median)
    assert (
        ours[order].tolist()
        == theirs[order].index.tolist()
        == seen.gappy.sort_values(kind="stable").index[:20].tolist()
    )
    assert_allclose(ours["Pearson correlations"], theirs["Pearson correlations"])
    assert_allclose(ours["Histogram of y"]["All rows"], theirs["Histogram of y"]["All rows"])


def test_both_scripts_summarise_categories_by_group(tmp_path):
    student = Student(**STATE, charts=[{"view": "summary", "group": "sold"}])
    title = "Summary of the columns, by sold: categories"
    ours, theirs = (run_script(student, which, tmp_path / which)["explored"] for which in ("core", "sklearn"))
    for sold, kinds in SEEN.groupby("sold").kind:
        expected = [len(kinds), kinds.nunique(), kinds.mode()[0], kinds.value_counts().max()]
        assert theirs[title].loc[("kind", sold)].tolist() == expected
        assert [
            ours[title]["kind", sold][key] for key in ("N", "different", "commonest", "its rows")
        ] == expected


def test_names_stay_text_in_the_explored_steps(tmp_path):
    charts = [
        {"view": "histogram", "x": HOSTILE[2], "group": HOSTILE[3]},
        {"view": "scatter", "x": HOSTILE[2]},
    ]
    student = Student(**hostile() | {"models": [{"kind": "least_squares"}]}, charts=charts, tab="explore")
    assert "<img" not in student.view.html
    ours, theirs = (run_script(student, which, tmp_path / which)["explored"] for which in ("core", "sklearn"))
    assert next(iter(ours.values())) == next(iter(theirs.values())).to_dict()


def test_the_report_has_no_section_until_something_is_explored():
    student = Student(**STATE).send("tab", "export").send("export-report")
    assert b"Exploring the data" not in student.downloaded().data


@pytest.mark.parametrize(("tab", "caption"), [("explore", "Rows 1 to"), ("data", "The first rows")])
def test_a_code_keeps_its_zeros(tab, caption):
    student = Student(data=file("code,y\n007,1.50\n12,2\nNA,4\n010,3\n"), test=0, tab=tab)
    cells = [(row["code"], row["y"]) for row in student.table(caption).values()]
    assert cells == [("007", "1.5"), ("12", "2"), ("", "4"), ("010", "3")]


def test_each_chart_has_its_own_note_and_the_report_loses_none():
    student = Student(**STATE, notes={"explore": "On the whole."}).send("add-note", True)
    assert "On the whole." in student.text

    def write(text):
        assert "Your note:" not in student.text
        (key,) = re.findall('<textarea[^>]* data-part="(explore[^"]*)"', student.view.html)
        student.send("note", {"part": key, "value": text})

    student.send("explore-view", "histogram").send("explore-x", "x")
    write("Kept.")
    student.send("explore-keep").send("explore-x", "gappy")
    write("Replaced.")
    student.send("explore-x", "y")
    write("Latest.")
    report = student.send("tab", "export").send("export-report").downloaded().data.decode()
    assert re.findall('<h3>([^<]*)</h3>(?:(?!<h3>).)*?<p class="wb-own-note">([^<]*)', report, re.S) == [
        ("Histogram of x", "Kept."),
        ("Histogram of y", "Latest."),
        ("Histogram of gappy", "Replaced."),
        ("The data as a whole", "On the whole."),
    ]


@pytest.mark.parametrize("view", ["histogram", "box", "scatter", "matrix"])
def test_a_chart_with_a_note_stays_when_the_target_changes(view):
    student = Student(**STATE).send("explore-view", view).send("add-note", True)
    (key,) = re.findall('<textarea[^>]* data-part="(explore[^"]*)"', student.view.html)
    before = student.view.says
    student.send("note", {"part": key, "value": "Skewed."}).send("target", "gappy")
    assert student.view.says == before
    assert "Your note: Skewed." in student.text
