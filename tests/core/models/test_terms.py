"""Products, baselines, splines and steps in a Pipeline."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import core
from core.data.spline_basis import quantile_knots
from core.losses import mse


def sample(rows=120, seed=0):
    rng = np.random.default_rng(seed)
    x, z = rng.uniform(0, 6, rows), rng.normal(size=rows)
    g, h = rng.choice(["a", "b", "c"], rows), rng.choice(["p", "q"], rows)
    y = 2 * np.sin(x) + z * (g == "b") + (h == "q") + rng.normal(0, 1, rows)
    return {"x": x, "z": z, "g": g, "h": h}, y


def frame(X, y):
    return pytest.importorskip("pandas").DataFrame(X | {"y": y})


def fit_of(features, X, y, **options):
    return core.Pipeline(features, core.LeastSquares(), **options).fit(X, y)


def test_products_and_baselines_agree_with_statsmodels():
    formulas = pytest.importorskip("statsmodels.formula.api")
    X, y = sample()
    fit = fit_of(["g", "h", "g * h", "z", "g * z"], X, y, baselines={"g": "c"})
    G = "C(g, Treatment('c'))"
    theirs = formulas.ols(f"y ~ {G} * h + z + z:{G}", frame(X, y)).fit()
    assert_allclose(fit.inference_.estimates, theirs.params, rtol=1e-9)
    assert_allclose(fit.inference_.standard_errors, theirs.bse, rtol=1e-9)
    assert fit.terms() == {"g": [0, 1], "h": [2], "g * h": [3, 4], "z": [5], "g * z": [6, 7]}
    assert fit.feature_names()[3::3] == ["(g = a) × (h = q)", "z × (g = a)"]


@pytest.mark.parametrize("classes", [False, True])
def test_an_additive_model_agrees_with_statsmodels_on_patsys_basis(classes):
    formulas = pytest.importorskip("statsmodels.formula.api")
    X, y = sample(300)
    y = (y > 0.5).astype(float) if classes else y
    inner = {name: np.quantile(X[name], np.arange(1, df) / df) for name, df in (("x", 5), ("z", 3))}
    curves = " + ".join(f"cr({n}, knots={k.tolist()}, constraints='center')" for n, k in inner.items())
    theirs = (formulas.logit if classes else formulas.ols)(f"y ~ {curves} + g", frame(X, y))
    theirs = theirs.fit(disp=0, tol=1e-12) if classes else theirs.fit()
    model = core.Logistic() if classes else core.LeastSquares()
    fit = core.Pipeline(["spline(x, 5)", "spline(z, 3)", "g"], model).fit(X, y)
    assert_allclose(fit.predict_proba(X)[:, 1] if classes else fit.predict(X), theirs.predict(), atol=1e-8)


@pytest.mark.parametrize("outliers", [[], [-1e9]])
@pytest.mark.parametrize("df", [1, 2, 3, 4, 8])
def test_the_columns_are_b_splines_without_curvature_at_the_ends_and_straight_beyond(df, outliers):
    interpolate = pytest.importorskip("scipy.interpolate")
    x = np.append(np.random.default_rng(df).lognormal(size=5000), outliers)
    knots = np.quantile(x, np.linspace(0, 1, df + 1))
    splines = interpolate.BSpline(np.pad(knots, 3, mode="edge"), np.eye(df + 3)[:, 1:], 3)
    mixes = np.linalg.qr(splines(knots[[0, -1]], 2).T, mode="complete")[0][:, 2:]
    new = np.append(x, [-50, -1, 200, 1e4])
    end = np.clip(new, knots[0], knots[-1])
    expected = (splines(end) + (new - end)[:, None] * splines(end, 1)) @ mixes
    assert_allclose(fit_of(f"spline(x, {df})", {"x": x}, x).transform({"x": new}), expected, atol=1e-9)


@pytest.mark.parametrize(("shift", "scale"), [(1e9, 1), (0, 1e-150), (0, 1e150)])
def test_a_spline_does_not_depend_on_the_units(shift, scale):
    x = np.arange(40.0) ** 2
    columns, moved = (core.encode({"x": each}, ["spline(x, 4)"])[0] for each in (x, shift + scale * x))
    assert_allclose(moved, columns, atol=1e-12)


def test_ties_and_empty_steps_give_fewer_columns_and_say_so():
    x = np.append(np.zeros(60), np.arange(1.0, 41))
    fit = fit_of("spline(x, 4)", {"x": x}, x**2)
    assert len(fit.coef_) == 2 and "Tied values leave no room for 4" in fit.notes()[0]
    few = {"x": np.resize([1.0, 2, 4], 12)}
    fit = fit_of("spline(x, 9)", few, few["x"] ** 3)
    assert_allclose(fit.predict(few), few["x"] ** 3)
    assert len(fit.coef_) == 2 and not fit.dependent_
    fit = fit_of("cut(x, 4)", {"x": [0, 1, 2, 7, 8]}, [1, 2, 3, 10, 20])
    assert fit.names_ == ["x > 2"] and "2 of them joined the next" in fit.notes()[0]
    assert_allclose(fit.predict({"x": [-9, 2, 5, 99]}), [2, 2, 15, 15])
    assert_allclose(fit_of(["spline(x)", "cut(x)"], {"x": [3, 3]}, [1, 2]).predict({"x": [9]}), 1.5)


def test_values_that_differ_only_by_rounding_are_tied():
    x = np.array([0.3, 0.1 + 0.2] * 10 + [1, 2, 3, 4, 5, 6, 7, 8])
    rounded = core.encode({"x": x.round(9)}, ["spline(x, 4)"])[0]
    assert_allclose(core.encode({"x": x}, ["spline(x, 4)"])[0], rounded, atol=1e-12)
    assert fit_of(["spline(x)", "cut(x, 2)"], {"x": x[:4]}, [0, 1, 0, 1]).coef_.tolist() == [0, 0]


@pytest.mark.parametrize("seed", range(20))
def test_knots_that_skip_some_values_are_those_of_the_others(seed):
    rng = np.random.default_rng(seed)
    x, left_out = np.sort(rng.normal(size=25).round(seed % 3)), np.flatnonzero(rng.random(25) < 0.4)
    one_by_one = [next(quantile_knots(np.delete(x, left_out), [pieces])) for pieces in (4, 1, 30)]
    assert list(quantile_knots(x, [4, 1, 30], left_out)) == one_by_one


def test_steps_are_those_of_pandas():
    pandas = pytest.importorskip("pandas")
    x = np.arange(21.0)
    expected = pandas.get_dummies(pandas.cut(x, 5), drop_first=True)
    assert_array_equal(core.encode({"x": x}, ["cut(x, 5)"])[0], expected)


@pytest.mark.parametrize("folds", [4, "loo"])
@pytest.mark.parametrize(
    ("model", "name", "values"),
    [
        (core.LeastSquares(), "pieces", [2, 4]),
        (core.Ridge(), "lam", [0.1, 9]),
        (core.Subset(1), "size", [2, 9]),
    ],
    ids=["pieces", "lam", "size"],
)
def test_every_fold_places_its_own_knots(model, name, values, folds):
    X, y = sample(30)
    table, folds = core.Table(X), core.make_folds(30, folds)
    pipeline = core.Pipeline(["spline(x)", "cut(z)", "z * g"], model)
    plain = core.run(core.Model.validating(pipeline, table, y, folds, mse, name, values))
    assert_allclose(core.tune(pipeline, name, values, table, y, folds).errors, plain, rtol=1e-7)


SHAPES = {
    "even": lambda x: x,
    "skewed": np.exp,
    "tied": np.rint,
    "far from 0": lambda x: 1e9 + x / 100,
    "an outlier": lambda x: np.append(x[1:], 1e7),
    "two clusters": lambda x: x + 1e5 * (x > 3),
    "constant but for one row": lambda x: 1.0 * (x == x[0]),
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(
    ("features", "rows", "folds", "noise"),
    [
        (["spline(x)"], 1500, 4, 1),
        (["spline(x)"], 1500, 0.3, 1e-7),
        (["spline(x)", "g", "spline(z, 2)", "z * g"], 1000, 3, 1),
        (["spline(x)", "x"], 50, 2, 1),
        (["spline(x)"], 13, "loo", 1),
    ],
)
def test_least_squares_on_splines_validates_like_refitting(shape, features, rows, folds, noise):
    X, y = sample(rows)
    table, y = core.Table(X | {"x": SHAPES[shape](X["x"])}), 1e3 + X["x"] + noise * y
    model = core.Pipeline(features, core.LeastSquares())
    job = (table, y, core.make_folds(rows, folds), mse, "pieces", [5, 1, 2])
    assert_allclose(core.run(model.validating(*job)), core.run(core.Model.validating(model, *job)), rtol=1e-6)


@pytest.mark.parametrize("features", [["spline(x)"], ["spline(x)", "spline(z)", "g"]])
def test_ordinary_splines_are_tuned_without_a_refit(features, monkeypatch):
    monkeypatch.delattr(core.LeastSquares, "solving")
    assert core.tune(core.Pipeline(features, core.LeastSquares()), "pieces", None, *sample(3000)).best > 2


@pytest.mark.parametrize(("model", "name"), [(core.LeastSquares(), "pieces"), (core.Ridge(), "lam")])
def test_nested_tuning_equals_tuning_each_fold_by_hand(model, name):
    X, y = sample(60)
    table, folds = core.Table(X), core.make_folds(60, 3)
    tuned = core.Tuned(core.Pipeline(["spline(x)"], model), name, [1, 3, 6], folds=3)
    by_hand = [
        mse(y[held], tuned.but().fit(table[rows], y[rows]).predict(table[held]))
        for rows, held in ((folds.training(i), folds.held_out(i)) for i in range(3))
    ]
    assert_allclose(core.cross_validate(tuned, table, y, folds).errors, by_hand)


def test_tuning_finds_that_a_wave_needs_pieces():
    sweep = core.tune(core.Pipeline(["spline(x)"], core.LeastSquares()), "pieces", None, *sample(400))
    assert sweep.values == list(range(1, 11)) and 3 <= sweep.one_se <= sweep.best


def test_terms_count_powers_and_a_curve_for_each_group():
    X, y = sample()
    fit = core.Pipeline(["g", "z", "season(x, 6)"], core.Tuned(core.Ridge(degree=2), "lam", [1])).fit(X, y)
    assert fit.terms() == {"g": [0, 1], "z": [2, 3], "season(x, 6)": [4, 5, 6, 7]}
    fit = fit_of(["spline(x, 3)", "h", "spline(x, 3) * h"], X, y)
    columns = fit.transform(X)
    assert_array_equal(columns[:, 4:], columns[:, :3] * columns[:, 3:4])


def test_gaps_in_a_product_are_dropped_or_filled_factor_by_factor():
    table = core.Table({"x": [1, None, 3, 8], "g": ["a", "b", "", "b"], "y": [1, 2, 3, 4]})
    assert core.usable_rows(table, "y", ["x * g"]).rows.tolist() == [0, 3]
    fit = fit_of(["x * g"], table, table["y"], missing="impute")
    assert fit.transform(table).ravel().tolist() == [0, 4, 3, 8]
    assert "add “x” as a feature too" in " ".join(fit.notes())
    assert fit.unseen({"x": [1], "g": ["z"]}) == {"g": ["z"]}


def test_a_baseline_that_the_training_rows_lack_gives_way_to_the_first():
    table = core.Table({"g": ["a", "b", "c"], "n": [1, 2, 3]})[:2]
    fit = fit_of(["g", "category(n)"], table, [1, 2], baselines={"g": "c", "n": 3})
    assert fit.names_ == ["g = b", "n = 2"] and "No training row has “c”" in fit.notes()[1]


@pytest.mark.parametrize(
    ("feature", "options", "message"),
    [
        ("spline(g, 3)", {}, "“g” holds categories"),
        ("spline(x, 0)", {}, "pieces of a spline"),
        ("spline(x, 2.5)", {}, "pieces of a spline"),
        ("cut(x)", {"pieces": 1}, "pieces of a cut"),
        ("cut(x, z)", {}, r"Write cut\(x, 4\)"),
        ("log(spline(x, 3))", {}, "makes several columns"),
        ("g * x * g", {}, "multiplies “g” by itself"),
        ("spline(log(z))", {}, r"“log\(z\)” has no finite value"),
        ("g", {"baselines": {"g": "A"}}, "no category “A”.*It has: a, b, c"),
        ("x", {"baselines": {"x": 1}}, "not a category among the features"),
        ("g", {"baselines": "a"}, "baselines by column"),
    ],
)
def test_bad_input_is_refused_with_its_cause(feature, options, message):
    with pytest.raises(core.InputError, match=message):
        fit_of([feature], *sample(), **options)


def test_pieces_are_tuned_only_where_a_feature_leaves_them_open():
    with pytest.raises(core.InputError, match="without a number"):
        core.tune(core.Pipeline(["spline(x, 4)"], core.LeastSquares()), "pieces", [2, 3], *sample())
