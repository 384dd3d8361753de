"""The workbench's main job, by real clicks, against native core."""

import pytest

import core
from tests.site.bench import open_bench

FEATURES = ["bedrooms", "sqft_living", "grade", "lat"]


def test_fit_tune_and_compare_equal_native_core(site):
    bench = open_bench(site)
    assert "21,613 rows" in bench.element.inner_text()
    houses = core.load("houses")
    train = houses.take(core.split(len(houses), validation=0, test=0.2)[0])
    y = train["price"]
    first = core.Pipeline(core.DATASETS["houses"].features, core.LeastSquares()).fit(train, y)
    assert bench.weights() == pytest.approx([first.intercept_, *first.coef_], rel=1e-9)

    bench.pick(FEATURES)
    bench.choose("Add a model", "Ridge")
    bench.click("Choose by cross-validation")
    bench.type("Values to try", "1, 100, 10000")
    ridge = core.Pipeline(FEATURES, core.Ridge())
    sweep = core.tune(ridge, "lam", [1, 100, 10000], train, y)
    assert bench.readout("Chosen penalty λ") == sweep.best
    curve = next(layer for layer in bench.layers("sweep") if layer["glyph"] == "Line")
    assert curve["y"] == pytest.approx(sweep.mean, rel=1e-6)

    bench.choose("Add a model", "Lasso")
    bench.type("Penalty λ", "2e8")
    bench.choose("Add a model", "k-NN")
    bench.type("Neighbours k", 15)
    bench.toggle("Give this model its own features")
    bench.pick(["lat", "long"], own=True)
    bench.click("Compare")
    bench.run_if_asked()
    models = {
        "Least squares": core.Pipeline(FEATURES, core.LeastSquares()),
        "Ridge": core.Tuned(ridge, "lam", [1, 100, 10000]),
        "Lasso": core.Pipeline(FEATURES, core.Lasso(2e8)),
        "k-NN": core.Pipeline(["lat", "long"], core.NearestNeighbors(15)),
    }
    expected = core.compare(models, train, y)
    shown = bench.table("Cross-validation error")
    for name in models:
        assert shown[name]["CV MSE"] == pytest.approx(expected[name].mean, rel=1e-9)
    dots = [layer["x"] for layer in bench.layers("comparison") if layer["glyph"] == "Scatter"]
    assert dots[0] == pytest.approx(expected[expected.best].errors, rel=1e-6)


def test_a_long_job_asks_first_can_be_cancelled_and_offers_a_sample(site):
    bench = open_bench(site)
    bench.click("Data")
    bench.step("Features")
    bench.click("All")
    bench.choose("Add a model", "k-NN")
    bench.click("Choose by cross-validation")
    bench.click("Compare")
    assert "would take about" in bench.element.locator(".wb-notice").inner_text()

    bench.element.get_by_role("button", name="Run it anyway").click()
    bench.element.get_by_role("progressbar").wait_for()
    bench.click("Cancel")
    assert "was cancelled" in bench.element.locator(".wb-notice").inner_text()

    bench.click("Use a sample of 2,000 rows for every model")
    bench.run_if_asked()
    assert "Every model uses a sample of 2,000 of the 17,290 training rows" in bench.element.inner_text()
    assert {"Least squares", "k-NN"} < bench.table("Cross-validation error").keys()
