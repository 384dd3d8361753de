"""Every point is a row: picking it, predicting it and leaving it out; and the diagnostic plots."""

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import stats

import core
from tests.app.workbench.student import Student, file, run_script

RNG = np.random.default_rng(0)
X = np.append(RNG.uniform(0, 10, 29), 25).round(2)
Y = np.append(2 * X[:29] + RNG.normal(size=29), 5).round(2)
TEXT = "x,y\n" + "".join(f"{x},{y}\n" for x, y in zip(X, Y, strict=True))


def points(plot):
    """{row: (x, y)}"""
    layers = [layer.data for layer in plot.layers if "row" in layer.data]
    return {int(row): (x, y) for d in layers for row, x, y in zip(d["row"], d["x"], d["y"], strict=True)}


def test_samples_hold_the_extreme_and_influential_rows():
    student = Student(test=0)
    houses, shown = core.load("houses"), points(student.view.plots["fit"])
    assert len(shown) == 1500
    assert "Rows in price ($) against sqft_living (sq ft)" in student.view.html
    assert max(x for x, _ in shown.values()) == 13_540
    assert all((houses["sqft_living"][row - 1], houses["price"][row - 1]) == at for row, at in shown.items())
    student.send("features", {"part": "bedrooms", "value": True})
    H = sm.add_constant(np.column_stack([houses["sqft_living"], houses["bedrooms"]]))
    worst = np.argsort(sm.OLS(houses["price"], H).fit().get_influence().cooks_distance[0])[-10:] + 1
    assert set(worst) <= set(points(student.view.plots["fit"]))


def test_a_row_is_left_out_stored_and_put_back():
    student = Student(data=file(TEXT), test=0).send("pick-row", {"plot": "fit", "row": 30})
    assert "Row 30 training row 30y5x25" in student.text
    student.send("leave-out-row").send("left-out", True)
    assert "You left out row 30." in student.text
    assert_allclose(list(student.weights.values()), np.polyfit(X[:29], Y[:29], 1)[::-1])
    assert student.table("How the weights")["x"]["With every row"] == pytest.approx(np.polyfit(X, Y, 1)[0])
    assert {"Left out", "With every row"} <= {layer.label for layer in student.view.plots["fit"].layers}
    assert student.stored and student.bench.state()["left_out_rows"] == [30]
    student.send("tab", "export").send("export-report")
    assert b"Rows that you left out" in student.downloaded().data
    student.send("put-back-30").send("tab", "fit")
    assert student.weights["x"] == pytest.approx(np.polyfit(X, Y, 1)[0])
    assert student.send("undo").project.left_out_rows == (30,)


def test_left_out_rows_belong_to_one_table():
    student = Student(data=file(TEXT), left_out_rows=[2, 99], tab="data")
    assert student.send("types", {"part": "x", "value": "number"}).project.left_out_rows == (2, 99)
    assert student.upload(TEXT.replace("\n", "\n1,1\n", 1)).project.left_out_rows == ()
    assert "no longer left out: 2, 99." in student.text
    assert "no longer left out" not in student.send("undo").text
    everything = Student(data=file(TEXT), left_out_rows=list(range(1, 31)))
    assert "Put back some" in everything.problems[0]
    assert not everything.send("put-back").problems
    with pytest.raises(core.InputError, match="row numbers"):
        Student(left_out_rows=[0])


def test_another_validation_file_loses_no_row_that_was_left_out_of_the_last():
    parts = {"split": "files", "validation_data": file("x,y\n1,2\n2,5\n3,5\n", "first.csv")}
    student = Student(data=file(TEXT), left_out_rows=[2, 32], **parts)
    assert student.send("split", "fractions").send("split", "files").table("Errors")["Validation"]["N"] == 3
    assert student.project.left_out_rows == (2, 32)
    errors = student.upload("x,y\n4,8\n5,9\n7,15\n", "second.csv", to="validation_data").table("Errors")
    assert [errors[part]["N"] for part in ("Training", "Validation")] == [29, 3]
    assert student.project.left_out_rows == (2,)


def test_a_left_out_row_that_a_new_split_holds_out_is_scored(tmp_path):
    student = Student(data=file(TEXT), test=0, shuffle=False, left_out_rows=[3, 30], folds=3)
    student.send("test", 0.2).send("revealed")
    train = np.delete(np.arange(24), 2)
    misses = Y[24:] - np.polyval(np.polyfit(X[train], Y[train], 1), X[24:])
    assert student.table("Errors")["Test"]["RSS"] == pytest.approx(misses @ misses)
    assert "The split now holds out row 30, so it is scored" in student.text
    for which in ("core", "sklearn"):
        parts = run_script(student, which, tmp_path / which)["parts"]
        assert [len(parts[name]) for name in ("train", "test")] == [23, 6]


def test_the_data_tab_shows_no_test_row_until_it_is_revealed():
    test = core.split(30, 0, 0.2, seed=0).test
    y = np.where(np.isin(np.arange(30), test), 777, np.arange(30) % 5)
    text = "x,y\n" + "".join(f"{'' if i == test[0] else X[i]},{y[i]}\n" for i in range(30))
    student = Student(data=file(text), tab="data", filter="x > 5")
    assert list(student.table("The first rows")) == [str(i + 1) for i in range(30) if i not in test][:8]
    assert "777" not in student.text
    assert student.table("Columns")["x"]["Missing"] == 1
    student.send("tab", "fit").send("revealed").send("tab", "data")
    assert list(student.table("The first rows")) == list("12345678")
    assert student.table("Columns")["y"]["Values"].startswith("0 to 777")
    unsplit = Student(data=file(text), tab="data", split="column")
    assert len(unsplit.table("The first rows")) == 8


def test_a_filter_that_makes_other_rows_the_latest_hides_the_test_error_again():
    for hold_out, stays in (("rows", True), ("time", False)):
        student = Student(data=file(TEXT), hold_out=hold_out, hold_out_by="x", folds=3, revealed=True)
        assert student.send("filter", "x < 7").project.revealed == stays


def test_leaving_a_row_out_of_a_sample_draws_no_other_sample():
    student = Student(data=file(TEXT), sample=10)
    before = set(points(student.view.plots["fit"]))
    student.send("pick-row", {"plot": "fit", "row": min(before)}).send("leave-out-row")
    assert set(points(student.view.plots["fit"])) == before
    assert student.table("Errors")["Training"]["N"] == 9


def test_a_test_row_is_predicted_and_its_answer_waits():
    split = core.split(30, 0, 0.2, seed=0)
    row, line = split.test[2], np.polyfit(X[split.train], Y[split.train], 1)
    student = Student(data=file(TEXT)).send("pick-row", {"plot": "fit", "row": row + 1})
    assert "predict-row" not in student.view.handlers
    student.send("tab", "predict").send("query_row", "Test row 3")
    assert student.readout("Predicted y") == pytest.approx(np.polyval(line, X[row]))
    assert f"row {row + 1} of the data, and test row 3. Its y stays hidden" in student.text
    assert student.send("query_row", "test row 7").problems == [
        "There is no test row 7: the data has 6 test rows."
    ]
    assert (
        f"Its actual y is {Y[row]:g}."
        in student.send("tab", "fit").send("revealed").send("tab", "predict").text
    )
    assert student.send("input-0", "4").readout("Predicted y") == pytest.approx(np.polyval(line, 4))
    assert "actual y" not in student.text


def test_the_diagnostic_plots_agree_with_statsmodels():
    student = Student(data=file(TEXT), test=0).send("residuals", True)
    fit = sm.OLS(Y, sm.add_constant(X)).fit()
    theirs = fit.get_influence()
    r = theirs.resid_studentized_internal
    expected = {
        "residuals": (fit.fittedvalues, fit.resid),
        "normal": (stats.norm.ppf((stats.rankdata(r) - 0.5) / 30), r),
        "spread": (fit.fittedvalues, np.sqrt(np.abs(r))),
        "leverage": (theirs.hat_matrix_diag, r),
    }
    for key, columns in expected.items():
        plot = student.view.plots[key]
        assert_allclose(list(points(plot).values()), np.column_stack(columns), rtol=1e-8)
        assert ["30"] in [layer.data["text"] for layer in plot.layers if layer.glyph == "Text"]
    contour = next(layer.data for layer in plot.layers if layer.label == "Cook's distance 0.5")
    assert_allclose(contour["ys"][0] ** 2 * contour["xs"][0] / (1 - contour["xs"][0]) / 2, 0.5)
    assert student.table("The most")["30"]["Cook's distance"] == pytest.approx(theirs.cooks_distance[0][29])
    assert "Row 30 sways the fit most" in student.text
    assert student.send("row-of-influential", "30").send("predict-row").project.query_row == "row 30"


@pytest.mark.parametrize(
    ("state", "plots", "words"),
    [
        ({"models": [{"kind": "knn"}]}, {"residuals", "normal", "spread"}, "worked out for least squares"),
        (
            {"data": file("x,y\n" + "".join(f"{x},{2 * x}\n" for x in range(9)))},
            {"residuals"},
            "through every row",
        ),
        ({"data": "cancer"}, {"residuals", "normal", "spread", "leverage"}, "sways the fit most"),
    ],
)
def test_each_model_gets_the_diagnostics_that_hold_for_it(state, plots, words):
    student = Student(**{"data": file(TEXT)} | state).send("residuals", True)
    assert student.view.plots.keys() & {"residuals", "normal", "spread", "leverage"} == plots
    assert words in student.text
