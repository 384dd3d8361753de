"""Course assignments done through the page alone, from uploaded files, against their known answers."""

import json

import pytest

import core
from tests.site.bench import open_bench

pytestmark = pytest.mark.reference
COURSE_NORM = "Divide by 2-norm"


@pytest.fixture(scope="module")
def answers(reference):
    return {
        name: entry
        for book in ("course.json", "textbook.json")
        for name, entry in json.loads((reference / book).read_text()).items()
    }


@pytest.fixture
def assignment(site, reference):
    def begin(train, validation=None, test=None, features=None):
        bench = open_bench(site)
        bench.step("Data")
        bench.upload(reference / train)
        bench.step("Split")
        bench.choose("Split by", "Files")
        for part, path in (("Validation", validation), ("Test", test)):
            if path:
                bench.upload(reference / path, f"{part} file…")
        if features:
            bench.pick(features)
        bench.click("Fit")
        return bench

    return begin


def revealed_errors(bench):
    bench.click("Fit")
    bench.click("Reveal the test error")
    return bench.table("Errors")


def tune(bench, parameter, values, by=None):
    bench.click("Tune")
    bench.choose("Parameter", parameter)
    if by:
        bench.choose("Score by", by)
    bench.type("Values to try", values)
    bench.show("Every value and fold")
    return bench.table("Validation error of each value").values()


def test_week_1_a_line_a_prediction_and_its_inverse(assignment, answers):
    expected = answers["w1_simple_sqft"]["expected"]
    bench = assignment("course/kc_house_train_data.csv", test="course/kc_house_test_data.csv")
    assert bench.weights() == pytest.approx(expected["weights"], rel=1e-9)
    assert "Test" not in bench.table("Errors")
    errors = revealed_errors(bench)
    assert errors["Training"]["RSS"] == pytest.approx(expected["train_rss"], rel=1e-9)
    assert errors["Test"]["RSS"] == pytest.approx(expected["test_rss"], rel=1e-9)

    bench.click("Predict")
    bench.type("sqft_living", 2650)
    bench.toggle("Full precision")
    assert float(bench.element.locator("[data-readout] dd").inner_text()) == pytest.approx(
        expected["prediction_2650_sqft"], rel=1e-9
    )
    bench.show("Work backwards")
    bench.type("Wanted price", 800000)
    solved = float(bench.element.locator("[data-inverse] data").inner_text())
    assert solved == pytest.approx(expected["sqft_for_price_800000"], rel=1e-9)


def test_week_1_filtering_out_a_high_leverage_town(assignment, answers):
    bench = assignment("course/Philadelphia_Crime_Rate_noNA.csv")
    bench.choose("Target", "HousePrice")
    bench.pick(["CrimeRate"])
    bench.show("Filter rows")
    bench.type("Keep only rows where", "MilesPhila != 0")
    assert bench.weights() == pytest.approx(answers["w1_philadelphia_no_center_city"]["expected"]["weights"])


def test_week_2_a_product_feature_and_gradient_descent(assignment, answers):
    features = answers["w2_ols_model1"]["settings"]["features"]
    bench = assignment("course/kc_house_train_data.csv", None, "course/kc_house_test_data.csv", features)
    bench.type("Add a formula", "bedrooms * bathrooms")
    expected = answers["w2_ols_model2"]["expected"]
    shown = bench.table("Weights")
    weights = [shown[name]["Weight"] for name in (*features, "bedrooms * bathrooms")]
    assert weights == pytest.approx(expected["weights_without_intercept"], rel=1e-8)
    assert revealed_errors(bench)["Test"]["RSS"] == pytest.approx(expected["test_rss"], rel=1e-9)

    bench.pick(["sqft_living"])
    start = "Starting weights, intercept first"
    bench.add(
        "Gradient descent", {"Step η": "7e-12", "Tolerance": "2.5e7", "Scaling": "None", start: "-47000, 1"}
    )
    expected = answers["w2_gd_model1"]["expected"]
    assert bench.weights() == pytest.approx(expected["weights"], rel=1e-9)
    bench.show("The solver's progress")
    assert list(bench.table("Work done")) == [expected["updates"]]


def test_week_3_the_degree_by_a_validation_set(assignment, answers):
    expected = answers["w3_polynomial_degree"]["expected"]
    bench = assignment(*(f"course/wk3_kc_house_{part}_data.csv" for part in ("train", "valid", "test")))
    bench.choose("Error measure", "RSS")
    rows = tune(bench, "Degree", "1 to 15", "Validation set")
    assert [row["RSS"] for row in rows] == pytest.approx(expected["validation_rss"], rel=1e-5)
    assert bench.readout("Chosen degree") == expected["best_degree"]
    assert revealed_errors(bench)["Test"]["RSS"] == pytest.approx(expected["test_rss"][4], rel=1e-8)


def test_week_4_ridge_by_ten_folds_in_file_order(assignment, answers):
    expected = answers["w4_ridge_10fold"]["expected"]
    bench = assignment(
        "course/wk3_kc_house_train_valid_shuffled.csv", test="course/wk3_kc_house_test_data.csv"
    )
    assert "1,967" in bench.element.inner_text()  # of the 2,217 test rows are in the training file too
    bench.choose("Hold out", "Single rows")  # the course's answer counts them
    bench.toggle("Shuffle before splitting and folding")
    bench.choose("Error measure", "RSS")
    bench.add("Ridge", {"Degree": 15, "Scaling": "Centre, then 2-norm"})
    rows = tune(bench, "Penalty λ", "1e3 to 1e9, 13 log")
    assert [row["RSS"] for row in rows] == pytest.approx(expected["cv_rss"], rel=1e-8)
    assert bench.readout("Chosen penalty λ") == expected["best_l2"]
    assert revealed_errors(bench)["Test"]["RSS"] == pytest.approx(expected["test_rss_refit"], rel=1e-8)


def test_week_5_the_lasso_by_coordinate_descent(assignment, answers):
    expected = answers["w5_lasso_cd_simple"]["expected"]
    bench = assignment("course/kc_house_data.csv", features=["sqft_living", "bedrooms"])
    bench.add("Coordinate descent", {"Penalty λ": "1e7", "Tolerance": 1, "Scaling": COURSE_NORM})
    shown = bench.table("Weights")
    scaled = [shown[name]["After scaling"] for name in ("(intercept)", "sqft_living", "bedrooms")]
    assert scaled == pytest.approx(expected["normalized_weights"], rel=1e-6)
    assert bench.table("Errors")["Training"]["RSS"] == pytest.approx(expected["rss"], rel=1e-7)


def test_week_6_nearest_neighbours(assignment, answers, reference):
    settings, expected = answers["w6_knn"]["settings"], answers["w6_knn"]["expected"]
    bench = assignment(settings["train"], settings["validation"], settings["test"], settings["features"])
    bench.choose("Error measure", "RSS")
    bench.click("Predict")
    bench.add("k-NN", {"Neighbours k": 10, "Scaling": COURSE_NORM, "Tied neighbours": "First row wins"})
    bench.upload(reference / settings["test"], "Open a file to predict…")
    shown = [row["predicted price"] for row in bench.table("Predictions for").values()]
    assert shown[:10] == pytest.approx(expected["predictions_test0to9_k10"])
    saved = core.read_table(bench.download("Download all the predictions"))
    assert saved["predicted price"][:10] == pytest.approx(expected["predictions_test0to9_k10"])

    tune(bench, "Neighbours k", "1 to 15", "Validation set")
    assert bench.readout("Chosen neighbours k") == expected["best_k"]
    assert revealed_errors(bench)["Test"]["RSS"] == pytest.approx(expected["test_rss_best_k"], rel=1e-9)


def test_cs229_logistic_regression(assignment, answers):
    expected = answers["cs229_q1_logistic"]["expected"]
    bench = assignment("cs229/q1_logistic.csv")
    assert bench.weights() == pytest.approx(expected["theta"], rel=1e-7)
    errors = bench.table("Errors")["Training"]
    assert errors["Correct"] == expected["correct_of_99"]
    assert errors["Log loss"] == pytest.approx(expected["mean_log_loss"], rel=1e-9)
    confusion = bench.table("Confusion matrix")
    assert confusion["0"]["Predicted 0"] + confusion["1"]["Predicted 1"] == expected["correct_of_99"]


def test_cs229_locally_weighted_regression(assignment, answers):
    expected = answers["cs229_2018_ps1_lwr"]["expected"]
    bench = assignment("cs229/ds5_lwr.csv")
    bench.choose("Split by", "A column")
    bench.add("Locally weighted")
    rows = tune(bench, "Bandwidth τ", "0.03, 0.05, 0.1, 0.5, 1, 10", "Validation set")
    assert [row["MSE"] for row in rows] == pytest.approx(expected["validation_mse"], rel=1e-7)
    assert [bench.readout("Chosen bandwidth τ")] == expected["best_tau"]
    assert revealed_errors(bench)["Test"]["MSE"] == pytest.approx(expected["test_mse"], rel=1e-7)
