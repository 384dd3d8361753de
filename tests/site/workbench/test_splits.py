"""A time series is held out in time order from the first click, and the choice can be changed and kept."""

import pytest

from tests.site.bench import bench_on, open_bench


def test_a_series_is_scored_on_its_latest_rows(site):
    bench = open_bench(site, data="iris")
    bench.step("Data")
    bench.choose("Data set", "Mauna Loa CO₂")
    assert "The target drifts with “date”" in bench.element.inner_text()
    bench.add("k-NN")
    bench.click("Compare")
    bench.click("Reveal the test error")
    assert bench.table("Fitted to all")["k-NN"]["Test MSE"] == pytest.approx(84.8, abs=0.05)

    bench.step("Split")
    bench.choose("Hold out", "Single rows")
    bench.click("Reveal the test error")
    assert bench.table("Fitted to all")["k-NN"]["Test MSE"] == pytest.approx(0.67, abs=0.005)
    bench.click("Hold out the latest rows")
    bench.stored()
    site.page.reload()
    assert "10 folds in time order" in bench_on(site.settle()).summary("Split").inner_text()
