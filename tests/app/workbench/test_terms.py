"""Products, curves, steps and baselines, from the menus to the scripts."""

import runpy
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose

import core
from app.widgets import fmt
from app.workbench.analysis.effects import effect
from app.workbench.results.evidence import p_text
from app.workbench.state.tabs import TABS
from tests.app.workbench.student import Student
from tests.app.workbench.test_export import (
    as_file,
    assert_reproduced,
    on_page,
    opened,
    project,
    sample,
    saved,
    unzipped,
)

FLIPPER, MASS = "flipper_length_mm", "body_mass_g"


def penguins(*features, **state):
    student = Student(**{"data": "penguins", "target": MASS, "features": list(features), "test": 0} | state)
    return student.send("terms", True)


def measured():
    table = core.load("penguins")
    return table[~table.missing(MASS)]


def test_a_product_brings_its_factors_and_a_baseline_changes_only_the_weights():
    student = penguins(FLIPPER).send("term-by", "species").send("add-term")
    assert student.project.features == (FLIPPER, "species", f"{FLIPPER} * species")
    table = measured()
    gentoo = table[table["species"] == "Gentoo"]
    student.send("baselines", True).send("baseline-0", "Gentoo")
    slope = core.fit_line(gentoo[FLIPPER], gentoo[MASS]).slope
    assert student.weights[FLIPPER] == pytest.approx(slope)
    assert_allclose(list(Student(**student.project.dump()).weights.values()), list(student.weights.values()))
    assert student.send("features", {"part": "species", "value": False}).problems == []
    assert student.send("features", {"part": f"{FLIPPER} * species", "value": False}).problems == []


def test_a_curve_replaces_its_column_and_its_pieces_can_be_set_and_tuned():
    student = penguins(FLIPPER, folds=3)
    assert "pieces" not in student.view.handlers
    student.send("term-kind", "spline").send("add-term").send("pieces", "6")
    assert student.project.features == (f"spline({FLIPPER})",) and len(student.weights) == 7
    student.send("auto-tune").open_everything()
    assert (student.project.model.tune, student.problems) == ("pieces", [])
    assert student.send("tab", "compare").problems == []
    student.send("term-kind", "cut").send("term-pieces", "3").send("add-term")
    assert student.project.features == (f"cut({FLIPPER}, 3)",) and "without a number" in student.problems[0]
    assert len(student.send("untune").send("tab", "fit").weights) == 3


def test_adding_again_or_to_a_column_with_a_like_name_disturbs_nothing():
    data = as_file({"x": sample()["x"], "x2": sample(seed=1)["x"], "g": sample()["kind"], "y": sample()["y"]})
    student = Student(data=data, target="y", features=["spline(x2)", "g * x"]).send("terms", True)
    student.send("term-column", "x").send("term-by", "g").send("add-term")
    assert student.project.features == ("spline(x2)", "g * x", "x", "g")
    student.send("term-kind", "cut").send("add-term").send("add-term")
    assert student.project.features == ("spline(x2)", "g * x", "g", "cut(x)")


def test_every_tab_works_with_terms():
    features = ["spline(x)", "cut(rooms, 2)", "kind", "spline(x) * kind"]
    models = {"kind": "least_squares", "pieces": 2}, {"kind": "ridge", "tune": "pieces", "grid": "1, 2"}
    student = Student(**project(*models, features=features, baselines={"kind": "c"}))
    for tab in TABS:
        assert (tab, student.send("tab", tab).open_everything().problems) == (tab, [])


def test_the_report_has_the_effects():
    bench = opened(project({"kind": "least_squares"}, features=["spline(x, 3)", "rooms"]))
    assert "The model with spline(x, 3) fits y better" in saved(bench, "report").decode()


TERMS = {
    "number": project(
        {"kind": "least_squares", "tune": "pieces", "grid": "1, 3", "features": ["spline(x)", "kind"]},
        {"kind": "least_squares", "features": ["spline(x, 3)", "cut(day, 3)", "sold", "x * sold"]},
        {"kind": "ridge", "pieces": 3, "features": ["spline(gappy)", "spline(rooms, 6)", "cut(day)"]},
        {"kind": "ridge", "features": ["x", "kind", "x * kind", "kind * sold", "category(rooms)"]},
        {"kind": "knn", "features": ["cut(x, 3)", "spline(x, 2) * sold"]},
        baselines={"kind": "b", "rooms": "10"},
        missing="impute",
    ),
    "classes": project(
        {"kind": "logistic", "lam": 1, "tune": "pieces", "grid": "2, 3", "features": ["spline(x)", "cut(y)"]},
        target="sold",
        positive="yes",
        loss="log-loss",
    ),
    "many classes": project(
        {"kind": "logistic", "lam": 1, "features": ["spline(x, 2)", "x * sold"]},
        target="kind",
        all_classes=True,
    ),
}


@pytest.mark.parametrize("library", ["core", "sklearn"])
@pytest.mark.parametrize("name", TERMS)
def test_scripts_reproduce_the_page(name, library, tmp_path, monkeypatch):
    monkeypatch.setattr("app.workbench.analysis.job_cache.LONG_SECONDS", float("inf"))
    bench = opened(TERMS[name])
    names = runpy.run_path(str(unzipped(bench, library, tmp_path)))
    assert_reproduced(bench, names["results"], library)
    usual = "" if name == "many classes" else None
    for name, spec in zip(bench.project.names, bench.project.models, strict=True):
        assert list(names["effects"][name]) == on_page(bench, lambda study, spec=spec: study.inputs(spec))
        for column, found in names["effects"][name].items():
            by = "kind" if (spec.features, column) == (("spline(x)", "kind"), "x") else usual
            shown = on_page(bench, partial(effect, spec=spec, column=column, level=None, by=by)).predicted
            assert_allclose(found["predicted"].ravel(), shown[np.isfinite(shown)], rtol=1e-6, err_msg=column)


def with_effects(*features, **state):
    return penguins(*features, **state).send("effects", True)


def test_an_additive_model_shows_each_effect_with_its_band_and_test():
    features = [f"spline({FLIPPER}, 3)", "bill_depth_mm", "species"]
    student, table = with_effects(*features), measured()
    fit = core.Pipeline(features, core.LeastSquares()).fit(table, table[MASS])
    layers = {layer.glyph: layer.data for layer in student.view.plots["effect-0"].layers}
    rows = {FLIPPER: layers["Line"]["x"], "bill_depth_mm": [17.3] * 200, "species": ["Adelie"] * 200}
    assert_allclose(layers["Line"]["y"], fit.predict(rows))
    assert_allclose(layers["VArea"]["y1"], fit.predict_interval(rows, "mean")[:, 0])
    for feature in features:
        test = core.drop_test(fit, table, table[MASS], [feature])
        assert f"with {feature} fits {MASS} better" in student.text
        assert p_text(student.project, test.p_value) in student.text
    assert f"of bill_depth_mm, the predicted {MASS} rises by {fmt(fit.coef_[3])}." in student.text


@pytest.mark.parametrize(
    "state",
    [
        {"models": [{"kind": "ridge"}]},
        {"models": [{"kind": "knn"}]},
        {"models": [{"kind": "least_squares", "tune": "pieces", "grid": "1, 2"}]},
        {"hold_out": "groups", "hold_out_by": "year"},
    ],
    ids=str,
)
def test_effects_have_no_band_or_test_where_the_formulas_fail(state):
    student = with_effects(f"spline({FLIPPER})", "bill_depth_mm", **state)
    assert [layer.glyph for layer in student.view.plots["effect-1"].layers] == ["Segment", "Line"]
    assert "There are no bands or tests" in student.text and "p = " not in student.text


@pytest.mark.parametrize("kind", ["logistic", "vote", "perceptron"])
@pytest.mark.parametrize("positive", ["a", ""])
def test_classifiers_dates_and_gaps_have_effects_too(kind, positive):
    features = ["spline(day, 2)", "log(x - 2)", "gappy", "sold", "gappy * sold", "category(rooms)"]
    state = project({"kind": kind}, target="kind", features=features, missing="impute")
    classes = {"positive": positive} if positive or kind == "perceptron" else {"all_classes": True}
    student = Student(**state | classes).send("effects", True).send("effect-data", True)
    assert student.problems == [] and "effect-4" in student.view.plots


def test_a_tuned_spline_offers_a_fixed_copy_with_bands():
    student = with_effects("spline(bill_depth_mm)", models=[{"kind": "least_squares", "tune": "pieces"}])
    weights = student.weights
    assert "leave out the doubt about that choice" in student.text
    student.send("fixed-copy")
    assert student.project.name.startswith("Fixed after tuning (pieces ")
    assert student.weights == pytest.approx(weights)
    assert "confidence intervals, point by point" in student.text
    student.bench.project = replace(student.project, selected=0)
    assert len(student.settle().send("fixed-copy").project.models) == 2


def test_the_bootstrap_reads_out_no_single_weight_of_a_spline():
    text = penguins("spline(bill_depth_mm, 2)", "bill_length_mm", tab="inference", resamples=200).text
    assert "resamples, the weight of bill_length_mm lay" in text


@pytest.mark.parametrize("chosen", [{}, {"species": "Adelie"}])
def test_the_menu_shows_the_baseline_that_the_fit_has(chosen):
    work = penguins("species").project.dump() | {"filter": 'species != "Adelie"', "baselines": chosen}
    student = Student(**work).send("baselines", True)
    (menu,) = student.page.iterfind(".//select[@data-send='baseline-0']")
    assert {each.text: "selected" in each.attrib for each in menu} == {"Chinstrap": True, "Gentoo": False}
    table = measured()
    assert student.weights["(intercept)"] == pytest.approx(
        table[MASS][table["species"] == "Chinstrap"].mean()
    )


def effects_of(x, y, feature):
    rows = "".join(f"{a},{'ab'[i % 2]},{b}\n" for i, (a, b) in enumerate(zip(x, y, strict=True)))
    data = {"file": "mine.csv", "text": f"x,kind,y\n{rows}"}
    return Student(data=data, target="y", features=[feature, "kind"], test=0).send("effects", True)


def test_effects_on_a_date_are_read_as_dates():
    x = np.arange(1, 13)
    days = np.datetime64("2021-03-01") + x**2
    student = effects_of(x, days, "x^2")
    assert "rises from 2021-03-02 to 2021-07-23 as x goes from 1 to 12" in student.text
    assert "Mar 2021" in student.view.plots["effect-0"].y.ticks.values()
    assert "rises by 0.2 years" in effects_of(x, np.datetime64("2021-01-01") + 73 * x, "x").text


def test_the_ends_of_an_effect_have_the_digits_that_tell_them_apart():
    x = 52.52 + np.arange(11) / 10_000
    student = effects_of(x, 1013 + 2e5 * (x - 52.52) ** 2, "(x - 52.52)^2")
    assert "rises from 1,013 to 1,013.2 as x goes from 52.52 to 52.521" in student.text
    hours = [f"2021-03-01 {hour:02}:30" for hour in range(8, 20)]
    text = effects_of(hours, np.arange(12) ** 2, "spline(x, 3)").text
    assert "from 2021-03-01 08:30 to 2021-03-01 19:30" in text


def test_a_step_in_a_column_of_percentages_is_spelled_out():
    x = np.arange(10, 70, 5)
    student = effects_of([f"{each}%" for each in x], 2 * x + np.resize([1, 1, -1, -1], 12) / 1000, "x")
    assert "each extra unit of x (100 percentage points), the predicted y rises by 200" in student.text
    reading = "1 more in x (100 percentage points) goes with an average change of 199.99"
    assert reading in student.send("tab", "inference").text
