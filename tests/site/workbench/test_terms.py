"""A slope for each species, and then a tuned curve, without typing a formula."""

import numpy as np
import pytest

import core
from tests.site.bench import open_bench

FLIPPER, MASS = "flipper_length_mm", "body_mass_g"


def test_a_slope_per_species(site):
    table = core.load("penguins")
    table = table[~table.missing(MASS)]
    groups = [table[table["species"] == name] for name in ("Adelie", "Chinstrap", "Gentoo")]
    slopes = [np.polyfit(each[FLIPPER], each[MASS], 1)[0] for each in groups]

    bench = open_bench(site, data="penguins", target=MASS, features=[FLIPPER], test=0, folds=3)
    bench.step("Features")
    bench.show("Add a product, a curve or steps")
    bench.choose("By", "species")
    bench.click("Add the product")
    lines = bench.marks("fit", "Line")
    assert [np.polyfit(line["x"], line["y"], 1)[0] for line in lines] == pytest.approx(slopes, rel=1e-5)
    assert f"{slopes[1]:.1f} for Chinstrap and {slopes[2]:.1f} for Gentoo" in bench.element.inner_text()

    bench.show("Baselines of the categories")
    bench.choose("Baseline of species", "Gentoo")
    weights = bench.table("Weights")
    assert weights[FLIPPER]["Weight"] == pytest.approx(slopes[2])
    assert weights[f"{FLIPPER} × (species = Adelie)"]["Weight"] == pytest.approx(slopes[0] - slopes[2])

    bench.choose("Add", "A curve")
    bench.choose("Of the column", "bill_depth_mm")
    bench.click("Add the curve")
    assert len(bench.marks("effect-0", "VArea")) == 3 and len(bench.marks("effect-2", "Line")) == 1
    bench.step("Models")
    bench.click("Choose pieces by cross-validation")
    features = [FLIPPER, "species", f"{FLIPPER} * species", "spline(bill_depth_mm)"]
    sweep = core.tune(core.Pipeline(features, core.LeastSquares()), "pieces", None, table, table[MASS], 3)
    assert bench.readout("Its MSE") == pytest.approx(sweep.mean.min())
