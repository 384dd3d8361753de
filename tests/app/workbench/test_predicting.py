"""Intervals from held-out misses, logged targets and a new file's rows: on the page and in the exports."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from sklearn.linear_model import Ridge
from sklearn.model_selection import LeaveOneOut, cross_val_predict

from tests.app.workbench.student import Student, run_script
from tests.app.workbench.test_export import as_file
from tests.app.workbench.test_inference import COLUMNS, FRAME, column, state
from tests.app.workbench.test_results import saved_rows

RIDGE = {"kind": "ridge", "lam": 20, "scale": "none"}
NEW_ROWS = "x,kind,day\n2,a,2021-01-01\n,b,2021-01-01\n3,z,2021-01-01\n9,c,2021-01-01\n1.5,b,2020-06-01\n"
MISSES = "95% interval from held-out misses"


def test_a_penalised_fit_offers_an_interval_from_its_misses():
    student = Student(**state(models=[RIDGE], features=["x"], compare_by="loo", tab="predict"))
    assert "A penalty pulls" in student.text and "Low" not in student.text
    misses = np.abs(FRAME.y - cross_val_predict(Ridge(20), FRAME[["x"]], FRAME.y, cv=LeaveOneOut()))
    margin = np.sort(misses)[86]  # ⌈0.95 × 91⌉ = 87
    (line,) = student.send("bands", True).table(MISSES).values()
    predicted = student.readout("Predicted y")
    assert line == pytest.approx(
        {"For": "One new row", "Low": predicted - margin, "High": predicted + margin}
    )
    assert "no held-out row lay so far" in student.send("input-0", "5.5").text
    assert (
        "at least 99 held-out rows, and here there are 90"
        in student.send("input-0", "2").send("level", "0.99").text
    )
    layers = student.send("level", "0.95").send("tab", "fit").view.plots["fit"].layers
    (band,) = (layer.data for layer in layers if layer.glyph == "VArea")
    assert_allclose(band["y2"] - band["y1"], 2 * margin)


def test_a_few_groups_give_no_interval_however_many_rows_they_have():
    student = Student(**state(features=["x"], hold_out="groups", hold_out_by="rooms", bands=True))
    for tab in ("fit", "predict"):
        assert "at least 19 held-out values of “rooms”, and here there are 4" in student.send("tab", tab).text
        assert student.problems == []


def test_a_forecast_has_an_interval_only_as_far_ahead_as_the_folds_went():
    data = {
        "file": "series.csv",
        "text": pd.DataFrame({"t": range(90), "y": COLUMNS["y"]}).to_csv(index=False),
    }
    in_time = {"data": data, "features": ["t"], "hold_out": "time", "hold_out_by": "t", "bands": True}
    student = Student(**state(**in_time, tab="predict")).upload("t\n104\n105\n", to="new-rows")
    assert [end != "" for end in column(student.table("Predictions for"), "new row, 95% low")] == [
        True,
        False,
    ]
    assert "No interval for 1 row" in student.text and "follow soon after" in student.text


@pytest.mark.filterwarnings("ignore:Found unknown categories")
@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"models": [RIDGE | {"tune": "lam", "grid": "1, 50"}], "hold_out": "time", "hold_out_by": "day"},
        {"hold_out": "groups", "hold_out_by": "round(20 * x)", "compare_by": "validation", "validation": 0.4},
    ],
    ids=["by formula", "tuned in time order", "groups in a validation set"],
)
def test_the_exports_hold_a_new_files_predictions_and_intervals(changes, tmp_path):
    student = Student(**state(features=["x", "kind", "day"], bands=True, level=0.9, tab="export", **changes))
    assert b"mine.csv: 5 rows" not in student.send("export-report").downloaded().data
    student.send("tab", "predict").upload(NEW_ROWS, to="new-rows")
    shown = pd.DataFrame(student.table("Predictions for").values()).drop(1)
    ends = shown[["new row, 90% low", "new row, 90% high"]].map(lambda end: end or np.nan)
    assert ends.iloc[:, 0].notna().tolist() == [True, False, not changes, True]
    report = student.send("tab", "export").send("export-report").downloaded().data.decode()
    assert repr(float(ends.iloc[0, 1])) in report.partition("mine.csv: 5 rows")[2]
    for which in ("core", "sklearn"):
        (found,) = run_script(student, which, tmp_path / which)["file_predictions"].values()
        assert found["rows"] == [1, 3, 4, 5]
        assert_allclose(found["predicted"], shown["predicted y"].tolist())
        assert_allclose(found["new interval"], ends, 1e-6)


def test_a_file_serves_the_models_whose_columns_it_has_until_it_is_closed():
    models = [{"kind": "least_squares", "name": name, "features": [name]} for name in ("x", "rooms")]
    student = Student(**state(models=models, tab="predict")).upload("x\n2\n", to="new-rows")
    report = student.send("tab", "export").send("export-report").downloaded().data.decode()
    assert report.count("<caption>Predictions for") == report.count("has no column called “rooms”") == 1
    student.send("tab", "predict").send("close-new-rows").send("tab", "export")
    assert b"predictions by" not in student.send("export-report").downloaded().data


def test_a_script_is_saved_without_waiting_for_the_page_to_tune(monkeypatch):
    student = Student(**state(models=[RIDGE | {"tune": "lam", "grid": "1, 50"}], bands=True, tab="data"))
    monkeypatch.setattr("app.workbench.analysis.study.Study.sweep", lambda *_: pytest.fail("tuned"))
    student.bench.opened.clear()
    for which in ("core", "sklearn"):
        assert student.send("tab", "export").send(f"export-{which}").downloaded().data.startswith(b"PK")


def test_a_logged_target_is_also_read_in_its_own_terms():
    student = Student(**state(target="log10(y)", features=["log2(x)"], query={"x": "2"}))
    peer = smf.ols("np.log10(y) ~ np.log2(x)", FRAME).fit()
    assert "1 more in log2(x) (2 times the x)" in student.text
    assert f"That is {10 ** peer.params.iloc[1]:.3g} times the typical y" in student.text
    at = peer.get_prediction({"x": [2]})
    line = student.send("tab", "predict").table("95% intervals")["One new row's y"]
    assert_allclose([line["Low"], line["High"]], 10 ** at.conf_int(obs=True)[0])
    assert f"That makes y {10 ** at.predicted[0]:.4g}." in student.text


def test_a_narrow_interval_is_not_rounded_to_nothing():
    text = Student(**state(target="200 + y / 100", features=["x"], tab="predict")).text
    low, high = text.partition("likely to be between ")[2].partition(",")[0].split(" and ")
    assert float(low) < float(high)


def test_saved_intervals_follow_the_folds():
    student = Student(**state(models=[RIDGE], features=["x"], bands=True, tab="predict"))
    student.upload("x\n2\n", to="new-rows")
    lows = set()
    for way in ("loo", "folds"):
        student.send("tab", "compare").send("compare_by", way).send("tab", "predict")
        (shown,) = column(student.table("Predictions for"), "new row, 95% low")
        (saved,) = saved_rows(student, "download-predictions")
        assert float(saved["new row, 95% low"]) == pytest.approx(shown)
        lows.add(shown)
    assert len(lows) == 2


def test_a_prediction_from_a_filled_in_value_says_so():
    student = Student(**state(features=["log(x)", "kind"], missing="impute", tab="predict"))
    assert "stands in" not in student.text
    student.send("input-0", "-4").send("input-2", "a")
    peer = smf.ols("y ~ u + kind", FRAME.assign(u=np.log(FRAME.x))).fit()
    at_the_mean = peer.predict(pd.DataFrame({"u": [np.log(FRAME.x).mean()], "kind": ["a"]}))[0]
    assert student.readout("Predicted y") == pytest.approx(at_the_mean)
    assert "no value for “log(x)”, so the training rows' mean" in student.text
    student.upload("x,kind\n2,a\n,b\n0,\n", to="new-rows")
    assert "no value for “log(x)” in 2 rows, “kind” in 1 row, so" in student.text


@pytest.mark.parametrize(
    ("feature", "values", "typical"),
    [
        ("category(x)", [1, 1, 1, 2, 3, 4, 4, 5], 1),
        ("category(x)", [0.125, 0.125, 0.125, 0.125, 0.125, 5, 50, 50], 0.125),
        ("x", [0, 0, 0, 0, 1, 1, 1, 1], 0),
        ("log(x)", [0.01, 0.02, 0.1, 0.2, 0.3, 4, 60, 900], 0.25),
    ],
)
def test_the_first_inputs_are_ones_that_a_row_could_have(feature, values, typical):
    frame = pd.DataFrame({"x": values, "y": [3, 1, 4, 1, 5, 9, 2, 6]})
    student = Student(**state(data=as_file(frame.to_dict("list")), features=[feature], tab="predict"))
    peer = smf.ols(f"y ~ {feature.replace('category', 'C').replace('log', 'np.log')}", frame).fit()
    assert student.readout("Predicted y") == pytest.approx(peer.predict(pd.DataFrame({"x": [typical]}))[0])


@pytest.mark.parametrize(("tab", "plot"), [("fit", "fit"), ("predict", "prediction")])
def test_a_model_keeps_the_colour_that_it_has_in_compare(tab, plot):
    student = Student(**state(models=[RIDGE, {"kind": "lasso"}], selected=1, features=["x"], tab="compare"))
    _, lasso = (layer.role for layer in student.view.plots["overlay"].layers if layer.glyph == "Line")
    layers = student.send("tab", tab).send("bands", True).view.plots[plot].layers
    assert {layer.role for layer in layers if layer.glyph in ("Line", "VArea")} == {lasso}
