"""The workbench's p-values, intervals and tests: their numbers, their words, and where they are withheld."""

import runpy

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from scipy import stats

import core
from tests.app.workbench.student import Student
from tests.app.workbench.test_export import as_file, opened, sample, saved, unzipped

COLUMNS = sample(90)
FRAME = pd.DataFrame(COLUMNS).assign(yes=lambda frame: (frame["sold"] == "yes").astype(int))
SLOPES = ["x", "kind", "x * kind"]
NESTED = [
    {"kind": "least_squares", "name": "Big"},
    {"kind": "least_squares", "name": "Small", "features": ["x"]},
    {"kind": "least_squares", "name": "Other", "features": ["rooms", "log(x)"]},
]
CLASSES = {"target": "sold", "positive": "yes"}


@pytest.fixture(autouse=True)
def no_job_asks_first(monkeypatch):
    monkeypatch.setattr("app.workbench.analysis.job_cache.LONG_SECONDS", np.inf)


def state(**changes):
    usual = {"data": as_file(COLUMNS), "target": "y", "features": SLOPES, "test": 0, "folds": 3}
    return usual | {"tab": "inference"} | changes


def column(table, heading):
    return [row[heading] for row in table.values()]


def test_weights_whole_terms_and_vif():
    student, peer = Student(**state()).send("level", "0.9"), smf.ols("y ~ x * kind", FRAME).fit()
    order = ["Intercept", "x", "kind[T.b]", "kind[T.c]", "x:kind[T.b]", "x:kind[T.c]"]
    weights = student.table("Weights, with 90%")
    assert_allclose(column(weights, "p"), peer.pvalues[order], rtol=1e-8)
    assert_allclose(column(weights, "High"), peer.conf_int(0.1)[1][order], rtol=1e-8)
    (summary,) = student.table("On the training rows").values()
    assert_allclose([summary[k] for k in ("R²", "F", "AIC")], [peer.rsquared, peer.fvalue, peer.aic + 2])
    terms = student.table("Each feature tested")
    assert column(terms, "Together with") == ["x * kind", ""]
    for feature, without in (("kind", "y ~ x"), ("x * kind", "y ~ x + kind")):
        found = [terms[feature][heading] for heading in ("F", "p", "Weights")]
        assert_allclose(found, peer.compare_f_test(smf.ols(without, FRAME).fit()), rtol=1e-8)
    assert (
        f"1 more in x goes with an average change of {peer.params['x']:.3g} in y where kind is “a”"
        in student.text
    )
    assert "in y where x is 0" in student.text and "x never reaches 0" in student.text
    assert "kind “b” rather than “a” adds" in student.text
    vif = student.send("vif", True).table("Variance inflation")["x"]["VIF"]
    assert vif == pytest.approx(
        1 / (1 - smf.ols("x ~ kind + I(x * (kind == 'b')) + I(x * (kind == 'c'))", FRAME).fit().rsquared)
    )


@pytest.mark.parametrize(
    "changes",
    [
        {"features": ["x", "x^2"]},
        {"features": ["spline(x, 3)"]},
        {"features": ["x"], "models": [{"kind": "least_squares", "degree": 2}]},
    ],
)
def test_part_of_a_curve_is_not_read_as_a_slope(changes):
    text = Student(**state(**changes)).text
    assert "read it together" in text
    assert "1 more in" not in text


def test_features_that_make_each_other_up_are_not_read_as_if_one_could_change_alone():
    frame = {**COLUMNS, "total": COLUMNS["x"] + COLUMNS["rooms"]}
    text = Student(**state(data=as_file(frame), features=["x", "rooms", "total"])).text
    assert "No test for total" in text
    assert "1 more in" not in text


@pytest.mark.parametrize(("changes", "name"), [(CLASSES, "x"), ({"target": "kind"}, "x (b)")])
def test_the_bootstrap_of_a_classifier(changes, name):
    student = Student(**state(features=["x"], resamples=200, **changes))
    found = student.table("The weights in 200")[name]
    assert found["Low"] < found["Weight"] < found["High"]


def test_odds_ratios_and_the_likelihood_ratio():
    student = Student(**state(features=["x", "kind"], **CLASSES))
    peer, small = (smf.logit(formula, FRAME).fit(disp=0) for formula in ("yes ~ x + kind", "yes ~ x"))
    assert student.table("Odds ratios")["x"]["Odds ratio"] == pytest.approx(np.exp(peer.params["x"]))
    assert student.table("Weights, with")["x"]["z"] == pytest.approx(peer.tvalues["x"])
    assert student.table("Each feature")["kind"]["χ²"] == pytest.approx(2 * (peer.llf - small.llf))
    assert f"{np.exp(peer.params['x']):.3g} times the odds of “yes”" in student.text


@pytest.mark.parametrize(
    ("changes", "why"),
    [
        ({"models": [{"kind": "ridge"}]}, "A penalty pulls"),
        ({"models": [{"kind": "logistic", "lam": 1}], **CLASSES}, "A penalty pulls"),
        ({"models": [{"kind": "subset"}]}, "The search chose"),
        ({"models": [{"kind": "least_squares", "tune": "degree", "grid": "1, 2"}]}, "Tuning chose"),
        ({"target": "x > 3", "task": "classes"}, "separable"),
        (
            {"target": "kind", "task": "classes", "positive": "a", "hold_out": "time", "hold_out_by": "day"},
            "close in “day”",
        ),
        ({"hold_out": "groups", "hold_out_by": "rooms"}, "share a “rooms”"),
        ({"target": "2 * x"}, "through every training row"),
    ],
)
def test_no_formula_is_printed_where_it_does_not_hold(changes, why):
    student = Student(**state(features=["x"], bands=True, **changes))
    for tab in ("inference", "fit", "predict"):
        student.send("tab", tab)
        assert why in student.text
        assert not {"p", "Standard error", "AIC"} & {cell.text for cell in student.page.iter("th")}
        bands = [x for plot in student.view.plots.values() for x in plot.layers if x.glyph == "VArea"]
        assert "mean of all" not in student.text
        if bands or "Low" in student.text:
            assert "comes from held-out misses" in student.text
            assert [band.label for band in bands] == ["95% interval for a new row"]


def test_without_an_intercept_the_overall_test_is_against_zero():
    student = Student(**state(features=["x"], models=[{"kind": "least_squares", "intercept": False}]))
    assert "better than always predicting 0" in student.text


def test_odds_ratios_for_a_small_unit_keep_their_digits():
    student = Student(**state(features=["100000 * x"], **CLASSES))
    ratio = np.exp(smf.logit("yes ~ x", FRAME).fit().params["x"] / 100000)
    assert student.text.count(f"{ratio:.7g}") == 2  # in the table and in its sentence


def test_a_level_of_one_row_is_named_where_it_spoils_a_result():
    rare = state(data=as_file(COLUMNS | {"kind": ["z", *COLUMNS["kind"][1:]]}), features=["x", "kind"])
    assert "rows with kind “z” are all of one class" in Student(**rare | CLASSES).text
    student = Student(**rare, resamples=200)
    assert [end == "" for end in column(student.table("The weights in"), "Low")] == [False] * 4 + [True]
    assert "No interval for kind = z" in student.text and "excludes 0 for x, kind = b." in student.text


@pytest.mark.filterwarnings("ignore:.*design matrix")
def test_scikit_learn_follows_the_page_on_powers_of_a_year_and_on_dependent_columns(tmp_path):
    data = as_file(COLUMNS | {"year": 2000 + 4 * COLUMNS["x"], "total": COLUMNS["x"] + COLUMNS["rooms"]})
    models = [{"kind": "least_squares", "degree": degree, "features": ["year"]} for degree in (3, 5)]
    models.append({"kind": "least_squares", "features": ["x", "rooms", "total"]})
    work = state(data=data, models=models, query={"x": "2"})
    script = runpy.run_path(str(unzipped(opened(work), "sklearn", tmp_path)))
    for i, name in enumerate(script["fits"]):
        student = Student(**work, selected=i)
        shown = student.table("Weights, with")
        assert_allclose(script["results"][name]["weights"], column(shown, "Weight"), 1e-6, 1e-12)
        assert_allclose(script["inference"][name]["p"], list(filter(None, column(shown, "p"))), 1e-6)
    assert "The model ignores total" in student.send("tab", "predict").text
    assert script["predictions"][name]["predicted"] == pytest.approx(student.readout("Predicted y"))


def test_compare_says_when_models_are_the_same_fit_and_share_their_gaps():
    models = [{"kind": "least_squares", "features": f} for f in (["x", "gappy"], ["2 * x", "gappy"])]
    text = Student(**state(models=models, tab="compare")).text
    assert "” alike; a gap under 2" in text and "left out of every model" in text


def test_the_bootstrap_draws_whole_groups():
    student = Student(**state(features=["x"], hold_out="groups", hold_out_by="rooms")).send(
        "resamples", "200"
    )
    expected = core.bootstrap(core.LeastSquares(), COLUMNS["x"], COLUMNS["y"], 200, groups=COLUMNS["rooms"])
    assert_allclose(column(student.table("The weights in 200"), "Standard error"), expected.standard_errors)
    assert "4 whole groups of “rooms”" in student.text
    assert "With so few" in student.text


def test_bands_and_both_intervals():
    student = Student(**state(features=["x"], tab="fit", query={"x": "2"})).send("bands", True)
    peer = smf.ols("y ~ x", FRAME).fit()
    bands = [layer.data for layer in student.view.plots["fit"].layers if layer.glyph == "VArea"]
    for band, new in zip(bands, (True, False), strict=True):
        expected = peer.get_prediction(pd.DataFrame({"x": band["x"]})).conf_int(obs=new)
        assert_allclose(np.column_stack([band["y1"], band["y2"]]), expected)
    found, at = (
        student.send("tab", "predict").table("95% intervals"),
        peer.get_prediction(pd.DataFrame({"x": [2]})),
    )
    assert_allclose(column(found, "Low"), [at.conf_int()[0, 0], at.conf_int(obs=True)[0, 0]])
    row = student.upload("x\n2\n", to="new-rows").table("Predictions for")[1]
    assert row["new row, 95% high"] == pytest.approx(at.conf_int(obs=True)[0, 1])


def test_an_unseen_category_gets_no_interval():
    student = Student(**state(tab="predict", bands=True)).upload("x,kind\n2,a\n2,z\n", to="new-rows")
    known, unseen = column(student.table("Predictions for"), "mean, 95% low")
    assert (known > 0, unseen) == (True, "")


def test_compare_tests_only_the_nested_pairs():
    tests = Student(**state(models=NESTED, tab="compare")).table("Tests of nested")
    expected = smf.ols("y ~ x * kind", FRAME).fit().compare_f_test(smf.ols("y ~ x", FRAME).fit())
    assert (list(tests), tests["Small"]["Bigger"]) == (["Small"], "Big")
    assert_allclose([tests["Small"][k] for k in ("F", "p", "Extra weights")], expected, rtol=1e-8)


def test_the_report_holds_it_all():
    report = saved(opened(state(models=NESTED[:2], resamples=200, bands=True)), "report").decode()
    for words in (
        "95% confidence",
        "as a whole",
        "Variance inflation",
        "200 resamples",
        "Tests of nested",
        "for a new row",
    ):
        assert words in report


@pytest.mark.parametrize(
    "changes",
    [
        {
            "models": [
                *NESTED,
                {"kind": "least_squares", "degree": 2, "intercept": False, "features": ["x", "kind"]},
            ]
        },
        {"models": [{"kind": "logistic"}, {"kind": "logistic", "features": ["x"]}], "level": 0.8, **CLASSES},
        {
            "models": [{"kind": "ridge", "tune": "lam", "grid": "1, 9"}],
            "features": ["x"],
            "resamples": 200,
            "hold_out": "time",
            "hold_out_by": "day",
        },
        {
            "data": as_file(COLUMNS | {"kind": ["_rare", "_rare", *COLUMNS["kind"][2:]]}),  # a rare baseline
            "models": [{"kind": "least_squares", "degree": 2}],
            "features": ["x", "kind"],
            "resamples": 200,
        },
    ],
)
@pytest.mark.filterwarnings("ignore:.*(design matrix|separable)")
def test_both_scripts_give_the_pages_numbers(changes, tmp_path):
    bench, student = opened(state(**changes)), Student(**state(**changes))
    ours, theirs = (
        runpy.run_path(str(unzipped(bench, each, tmp_path / each))) for each in ("core", "sklearn")
    )
    kept, caption = (
        ("bootstraps", "The weights in") if "resamples" in changes else ("inference", "Weights, with")
    )
    assert list(ours[kept]) == list(theirs[kept]) == student.project.names
    on_page = [end or np.nan for end in column(student.table(caption), "High")]
    assert_allclose(ours[kept][student.project.name]["intervals"][:, 1], on_page)
    for name, results in ours[kept].items():
        assert results.keys() == theirs[kept][name].keys()
        for what, numbers in results.items():
            numbers, other = np.ravel(numbers), np.ravel(theirs[kept][name][what])
            numbers, other = numbers[~np.isnan(numbers)], other[~np.isnan(other)]
            assert_allclose(numbers[np.isfinite(numbers)], other[np.isfinite(numbers)], 1e-6, err_msg=what)


def test_the_report_holds_a_prediction_once_one_is_asked_for():
    student = Student(**state(features=["x"]))
    assert b"A prediction by" not in student.send("tab", "export").send("export-report").downloaded().data
    student.send("tab", "predict").send("input-0", "3.25").send("add-note", True).send(
        "note", {"part": "predict number 0", "value": "Wide."}
    )
    high = student.table("95% intervals")["One new row"]["High"]
    report = student.send("tab", "export").send("export-report").downloaded().data.decode()
    printed = report.partition("A prediction by")[2]
    assert all(each in printed for each in ("3.25", repr(high), "The mean of all such rows", "Wide."))


@pytest.mark.parametrize(
    "changes",
    [
        {"features": ["spline(x, 2)", "kind", "day", "gappy"], "missing": "impute", "query_row": "row 8"},
        {"target": "sold", "positive": "yes", "features": ["log(x)", "rooms"], "query": {"x": "2.5"}},
    ],
)
def test_both_scripts_predict_for_the_inputs_on_the_page(changes, tmp_path):
    kind = "logistic" if "target" in changes else "least_squares"
    changes = state(models=[{"kind": kind}], types={"rooms": "category"}) | changes
    rows = Student(**changes | {"tab": "predict"}).table("95% intervals").values()
    for which in ("core", "sklearn"):
        script = runpy.run_path(str(unzipped(opened(changes), which, tmp_path / which)))
        (found,) = script["predictions"].values()
        ends = [each for what, each in found.items() if what.endswith("interval")]
        assert_allclose(ends, [[row["Low"], row["High"]] for row in rows], 1e-6)


def test_the_page_says_where_the_bootstrap_and_the_formulas_disagree_about_zero():
    x = np.linspace(-1, 1, 61)
    y = 0.7 * x + 0.01 * np.cos(40 * x)
    y[30] = 20  # which widens the formulas' interval, but can't tilt the line
    student = Student(data=as_file({"x": x, "y": y}), target="y", test=0, tab="inference", resamples=200)
    by_formula, by_bootstrap = (
        student.table(caption)["x"] for caption in ("Weights, with", "The weights in")
    )
    assert by_formula["Low"] < 0 < by_bootstrap["Low"]
    assert "by formula and by bootstrap, excludes 0 for x" in student.text


@pytest.mark.parametrize(("p", "words"), [(0.0498, "would usually give"), (0.0503, "could be chance")])
def test_a_p_value_is_never_rounded_to_the_cut_off(p, words):
    x, noise = np.tile([-1.0, 1.0], 6), np.tile([1.0, 1.0, -1.0, -1.0], 3)
    y = stats.t.isf(p / 2, 10) / np.sqrt(10) * x + noise
    text = Student(**state(data=as_file({"x": x, "y": y}), features=["x"], hold_out="rows")).text
    assert f"{words} (p = {p})" in text.replace("\N{NO-BREAK SPACE}", " ")


def test_a_category_that_stands_in_for_the_intercept_is_not_passed_off_as_mattering():
    work = state(
        target="y + 100", features=["x", "set"], models=[{"kind": "least_squares", "intercept": False}]
    )
    assert smf.ols("y ~ x + set", FRAME).fit().compare_f_test(smf.ols("y ~ x", FRAME).fit())[1] > 0.1
    student = Student(**work)
    assert student.table("Each feature tested")["set"]["p"] < 1e-20
    assert "stand in for the intercept" in student.text
    assert student.send("tab", "fit").send("effects", True).text.count("stand in for the intercept") == 1
    for changes in ({"features": ["set"]}, {"features": ["x", "set", "kind"]}, {"models": NESTED[:1]}):
        assert "stand in for" not in Student(**work | changes).text
