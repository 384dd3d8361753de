"""A first lab in applied regression, by clicks alone, against statsmodels."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from tests.site.bench import open_bench


def close(expected):
    return pytest.approx(expected, rel=1e-8, abs=0)


@pytest.mark.reference
def test_advertising_from_a_scatter_plot_to_intervals(site, reference):
    path = reference / "textbook/advertising.csv"
    frame = pd.read_csv(path)
    small, big = (smf.ols(f"Sales ~ TV {join} Radio", frame).fit() for join in "+*")

    bench = open_bench(site, data="iris")
    bench.step("Data")
    bench.upload(path)
    bench.step("Split")
    bench.type("Share for testing", 0)
    bench.click("Explore")
    bench.click("Scatter plot")
    bench.choose("Across", "Radio")
    bench.choose("Up", "Sales")
    assert sorted(bench.marks("explore", "Scatter")[0]["x"]) == pytest.approx(sorted(frame["Radio"]))

    bench.pick(["TV", "Radio"])
    bench.show("Add a product, a curve or steps")
    bench.choose("Multiply", "TV")
    bench.choose("By", "Radio")
    bench.click("Add the product")
    bench.click("Inference")
    assert [row["p"] for row in bench.table("Weights, with 95%").values()] == close(list(big.pvalues))
    assert "1 more in Radio adds 0.00109 to the change in Sales" in bench.element.inner_text()
    bench.choose("Resamples", "1,000")
    product = bench.table("The weights in 1,000 resamples")["TV * Radio"]
    assert product["Standard error"] == pytest.approx(big.HC0_se["TV:Radio"], rel=0.15)

    bench.click("Fit")
    bench.show("Residuals and diagnostic plots")
    distances = big.get_influence().cooks_distance[0]
    row, worst = next(iter(bench.table("The most influential rows").items()))
    assert (int(row), worst["Cook's distance"]) == (distances.argmax() + 1, close(distances.max()))

    bench.click("Predict")
    bench.type("TV", 100)
    bench.type("Radio", 20)
    at = big.get_prediction(pd.DataFrame({"TV": [100], "Radio": [20]}))
    ends = [row[side] for row in bench.table("95% intervals").values() for side in ("Low", "High")]
    assert ends == close(list(np.append(at.conf_int(), at.conf_int(obs=True))))

    bench.add("Least squares")
    bench.toggle("Give this model its own features")
    bench.pick(["TV", "Radio"], own=True)
    bench.click("Compare")
    (test,) = bench.table("Tests of nested models").values()
    assert [test["F"], test["p"], test["Extra weights"]] == close(list(big.compare_f_test(small)))
