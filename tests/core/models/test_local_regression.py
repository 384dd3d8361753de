import json
import tracemalloc
from itertools import combinations_with_replacement

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import core
from core.numerics.local import kernel_sums as smoothing

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
seeds, degrees, kernels = st.integers(0, 10_000), st.integers(0, 2), st.sampled_from(core.KERNELS)
FORMULAS = {
    "gaussian": lambda u: np.exp(-(u**2) / 2),
    "uniform": lambda u: 1.0 * (u <= 1),
    "triangular": lambda u: np.maximum(1 - u, 0),
    "epanechnikov": lambda u: np.maximum(1 - u**2, 0),
    "tricube": lambda u: np.maximum(1 - u**3, 0) ** 3,
}


def sample(seed, rows, inputs):
    """Half of the seeds give repeated rows."""
    rng = np.random.default_rng(seed)
    X = rng.uniform(-2, 2, (rows, inputs))
    X = X[rng.integers(0, rows, rows)] if seed % 2 else X
    return X, np.sin(2 * X).sum(axis=1) + rng.normal(0, 0.3, rows)


def by_definition(X, y, q, bandwidth, degree, kernel="gaussian"):
    root = FORMULAS[kernel](np.linalg.norm(X - q, axis=1) / bandwidth) ** 0.5
    picks = [c for p in range(degree + 1) for c in combinations_with_replacement(range(X.shape[1]), p)]
    H = np.column_stack([(X - q)[:, list(c)].prod(axis=1) for c in picks])
    return np.linalg.lstsq(H * root[:, None], y * root, rcond=1e-11)[0][0]


@pytest.mark.parametrize("kernel", core.KERNELS)
def test_kernels_and_their_deviations(kernel):
    u = np.linspace(-8, 8, 16_000)
    weights = core.kernel_weights(u, kernel)
    np.testing.assert_allclose(weights, FORMULAS[kernel](abs(u)), atol=1e-15)
    assert core.kernel_deviation(kernel) ** 2 == pytest.approx(np.average(u**2, weights=weights), rel=1e-3)


@given(seeds, st.integers(1, 3), degrees, kernels)
def test_every_route_follows_the_definition(seed, inputs, degree, kernel):
    (X, y), queries = sample(seed, 400, inputs), 0.7 * sample(seed + 1, 200, inputs)[0]
    bandwidth = 0.25 * inputs / core.kernel_deviation(kernel)
    model = core.LocallyWeighted(bandwidth, "none", degree, kernel).fit(X, y)
    expected = [by_definition(X, y, q, bandwidth, degree, kernel) for q in queries[::20]]
    np.testing.assert_allclose(model.predict(queries)[::20], expected, atol=1e-9)
    fit = model.local_fit(queries[0])
    assert (fit.prediction, model.walk(queries[0]).prediction) == pytest.approx([expected[0]] * 2, abs=1e-9)
    np.testing.assert_allclose(
        fit.weights, FORMULAS[kernel](np.linalg.norm(X - queries[0], axis=1) / bandwidth), atol=1e-12
    )
    assert fit.degree == degree
    assert fit.weights @ ((y - fit.predict(X)) * X[:, 0] ** degree) == pytest.approx(0, abs=1e-8)


@given(seeds, st.integers(1, 3), degrees, kernels, st.sampled_from([0.003, 0.05, 0.3]))
def test_sums_agree_with_single_fits_where_data_is_scarce(seed, inputs, degree, kernel, bandwidth):
    (X, y), queries = sample(seed, 60, inputs), 1.2 * sample(seed + 1, 12, inputs)[0]
    model = core.LocallyWeighted(bandwidth, degree=degree, kernel=kernel).fit(X, y)
    singly = [model.local_fit(q).prediction for q in queries]
    np.testing.assert_allclose(model.predict(queries), singly, rtol=1e-6, atol=1e-7)


@given(
    seeds, st.integers(1, 2), degrees, kernels, st.sampled_from([3, "loo"]), st.sampled_from(["auto", "norm"])
)
def test_all_bandwidths_at_once_equal_refitting(seed, inputs, degree, kernel, folds, scale):
    X, y = sample(seed, 14, inputs)
    if seed % 3 == 0:
        X[:, 0] = np.arange(14) == 3  # constant once row 3 is held out
    model = core.LocallyWeighted(1, scale, degree, kernel)
    job = (X, y, core.make_folds(14, folds), core.mae, "bandwidth", [0.7, 0.1, 4])
    fast, plain = core.run(model.validating(*job)), core.run(core.Model.validating(model, *job))
    np.testing.assert_allclose(fast, plain, rtol=1e-6, atol=1e-8)


@pytest.mark.parametrize("degree", [0, 1, 2])
@pytest.mark.parametrize("kind", ["skewed", "rounded", "far from the origin", "far rows", "sorted", "few"])
def test_validating_by_the_gauss_transform_equals_refitting(kind, degree):
    rng = np.random.default_rng(degree)
    x = rng.lognormal(0, 0.7, 25 if kind == "few" else 2500)
    y = np.sin(3 * x) + rng.normal(0, 0.3, len(x))
    far = np.append(x[2:], [90, -1e7])
    x = {"rounded": x.round(1), "far from the origin": x + 1e9, "far rows": far, "sorted": np.sort(x)}.get(
        kind, x
    )
    model, folds = core.LocallyWeighted(degree=degree), core.make_folds(len(x), 5, shuffle=kind != "sorted")
    job = (x, y, folds, core.mae, "bandwidth", [0.3, 1e-5, 0.04, 5])
    fast, plain = core.run(model.validating(*job)), core.run(core.Model.validating(model, *job))
    np.testing.assert_allclose(fast, plain, rtol=1e-8)
    assert np.diff([0, *model.validating(*job), 1]).min() > -1e-9


@pytest.mark.parametrize("degree", [0, 1])
@pytest.mark.parametrize("bandwidth", [0.002, 0.02, 0.1])
def test_narrow_gaussians_on_several_inputs_agree_with_single_fits(degree, bandwidth):
    (X, y), queries = sample(1, 900, 2), 1.1 * sample(2, 400, 2)[0]
    model = core.LocallyWeighted(bandwidth, degree=degree).fit(X, y)
    singly = [model.local_fit(q).prediction for q in queries[::4]]
    np.testing.assert_allclose(model.predict(queries)[::4], singly, rtol=1e-6, atol=1e-7)


@given(seeds, degrees)
def test_row_order_units_and_origin_change_nothing(seed, degree):
    X, y = sample(seed, 150, 2)
    X, order = np.round(X * 64) / 64, np.random.default_rng(seed).permutation(120)
    moved = (X + np.array([0, 2.0**30])) * [1e-12, 1]
    model = core.LocallyWeighted(0.4, degree=degree)
    plain = model.fit(X[:120], y[:120]).predict(X[120:])
    np.testing.assert_allclose(model.fit(moved[order], y[order]).predict(moved[120:]), plain, atol=1e-9)


@pytest.mark.parametrize("degree", [0, 1, 2])
@pytest.mark.parametrize("offset", [0, 1e9])
def test_crowded_queries_on_one_input_follow_the_definition(degree, offset):
    X, y = sample(1, 1500, 1)
    X = np.vstack([X[1:] ** 3, [[11]]]) + offset
    queries, model = np.linspace(-9, 12, 2000)[:, None] + offset, core.LocallyWeighted(0.5, degree=degree)
    expected = [by_definition(X, y, q, 0.5, degree) for q in queries[::80]]
    np.testing.assert_allclose(model.fit(X, y).predict(queries)[::80], expected, atol=1e-9)
    errors = core.tune(model, "bandwidth", [0.5, 5], X, y, folds="loo", loss="mae").errors
    for i in range(0, 1400, 100):
        left_out = [by_definition(np.delete(X, i, 0), np.delete(y, i), X[i], tau, degree) for tau in (0.5, 5)]
        np.testing.assert_allclose(errors[:, i], abs(y[i] - np.array(left_out)), atol=1e-10)


@pytest.mark.parametrize(
    "model", [core.LocallyWeighted(0.5), core.LocallyWeighted(0.5, degree=2), core.Lowess(0.2, 0)]
)
def test_a_far_cluster_does_not_disturb_a_near_one(model):
    X, y = sample(0, 50, 1)
    X = np.round(X * 1024) / 1024
    both = np.vstack([X, X + 2.0**40])
    fitted = model.fit(both, np.tile(y, 2)).predict(both)
    np.testing.assert_allclose(fitted, np.tile([model.local_fit(x).prediction for x in X], 2), atol=1e-9)


def test_a_quadratic_in_many_inputs_is_recovered():
    X = np.random.default_rng(0).normal(size=(205, 8))
    y = X[:, 0] * X[:, 7] - X[:, 3] ** 2 + X.sum(axis=1)
    model = core.LocallyWeighted(2, degree=2).fit(X[:200], y[:200])
    np.testing.assert_allclose(model.predict(X[200:]), y[200:], atol=1e-10)


@pytest.mark.parametrize("degree", [1, 2])
def test_dependent_and_yes_or_no_inputs_keep_the_degree(degree):
    X, y = sample(0, 200, 2)
    X = np.column_stack([X, X.sum(axis=1), X[:, 0] > 0, np.full(200, 0.1)])
    model = core.LocallyWeighted(1, "none", degree).fit(X[5:], y[5:])
    expected = [by_definition(X[5:], y[5:], q, 1, degree) for q in X[:5]]
    np.testing.assert_allclose(model.predict(X[:5]), expected, atol=1e-9)
    assert model.local_fit(X[0]).degree == degree


@pytest.mark.parametrize("degree", [0, 1, 2])
@pytest.mark.parametrize("tolerance", [0, 0.1])
@pytest.mark.parametrize("bandwidth", [1e-3, 1e-300])
def test_where_every_gaussian_weight_underflows_the_nearest_points_answer(degree, tolerance, bandwidth):
    model = core.LocallyWeighted(bandwidth, degree=degree, tolerance=tolerance)
    model.fit([0.1, 0.3, 2, 2], [1, 2, 5, 7])
    assert model.predict([-50, 0.2, 1e6, 1e12]) == pytest.approx([1, 1.5, 6, 6])
    assert model.local_fit(1e6).weights.tolist() == [0, 0, 1, 1]


@pytest.mark.parametrize("kernel", core.KERNELS[1:])
def test_an_empty_window_is_no_data(kernel):
    x, y = [0, 0.1, 0.2, 5], [1, 2, 3, 4]
    model = core.KernelRegression(0.5, kernel).fit(x, y)
    np.testing.assert_allclose(model.predict([0.1, 2.5, 5.2]), [2, np.nan, 4])
    assert np.isnan(model.predict([99])).all()
    assert model.local_fit(2.5).degree == -1
    sweep = core.tune(model, "bandwidth", [0.5, 6], x, y, folds="loo")
    assert (sweep.usable.tolist(), sweep.best) == ([False, True], 6)


def test_the_edge_of_a_window_does_not_depend_on_rounding():
    x, y = [0.2, 0.4], [0, 10]
    assert core.KernelRegression(0.1, "uniform").fit(x, y).predict([0.3]) == pytest.approx(5)
    assert np.isnan(core.KernelRegression(0.1, "triangular").fit(x, y).predict([0.3])).all()


def test_a_singular_fit_takes_the_next_lower_degree():
    model = core.LocallyWeighted(1, degree=2, kernel="uniform").fit([0, 0, 1, 5, 5], [1, 3, 4, 7, 9])
    assert model.predict([0.25, 5.5]) == pytest.approx([2.5, 8])
    assert [model.local_fit(q).degree for q in (0.25, 5.5)] == [1, 0]
    t = np.linspace(0, 1, 9)
    plane = core.LocallyWeighted(1).fit(np.column_stack([t, t]), 3 * t)
    mean = core.KernelRegression(1).fit(np.column_stack([t, t]), 3 * t)
    assert plane.predict([[0.1, 0.1], [0.1, 0.3]]) == pytest.approx([0.3, *mean.predict([[0.1, 0.3]])])


@pytest.mark.parametrize("degree", [0, 1, 2])
def test_a_tolerance_trades_error_for_work(degree):
    X, y = sample(0, 3000, 2)
    model = core.LocallyWeighted(0.3, degree=degree).fit(X, y)
    exact = model.predict(X[:40])
    errors, work = [], []
    for tolerance in (1e-9, 1e-3, 0.1):
        predicted, walk = model.set_params(tolerance=tolerance).predict(X[:40]), model.walk(X[0])
        assert walk.prediction == pytest.approx(predicted[0], abs=1e-9)
        assert walk.rows.sum() == 3000
        errors.append(abs(predicted - exact).max())
        work.append(walk.work)
    assert errors[0] < 1e-6 < errors[1] < errors[2] < 0.3
    assert work[0] > work[1] > 2 * work[2]


def test_cached_sums_are_exact_inside_a_uniform_window():
    X, y = sample(0, 3000, 1)
    walk = core.LocallyWeighted(1, degree=2, kernel="uniform").fit(X, y).walk(0.3)
    assert walk.prediction == pytest.approx(by_definition(X, y, 0.3, 1, 2, "uniform"), abs=1e-12)
    assert walk.work < 100


def test_validating_with_a_tolerance_scores_the_approximate_model():
    X, y = sample(0, 200, 1)
    model = core.KernelRegression(0.3)
    sweep = core.tune(model, "tolerance", [0, 0.5], X, y, folds=0.3, shuffle=False)
    rough = model.but(tolerance=0.5).fit(X[:140], y[:140]).predict(X[140:])
    assert sweep.mean[1] == pytest.approx(core.mse(y[140:], rough))
    assert sweep.mean[0] != pytest.approx(sweep.mean[1])


@pytest.mark.parametrize("inputs", [1, 2])
@pytest.mark.parametrize(("degree", "kind"), [(0, "lc"), (1, "ll")])
@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_agrees_with_statsmodels(inputs, degree, kind):
    peers = pytest.importorskip("statsmodels.nonparametric.kernel_regression")
    X, y = sample(0, 80, inputs)
    peer = peers.KernelReg(y, X, "c" * inputs, kind, bw=[0.5] * inputs)
    model = core.LocallyWeighted(0.5, "none", degree)
    np.testing.assert_allclose(model.fit(X, y).predict(X), peer.fit()[0], atol=1e-10)
    assert core.cross_validate(model, X, y, folds="loo").mean == pytest.approx(
        peer.cv_loo(peer.bw, peer.est[kind])
    )


@pytest.mark.parametrize("kernel", ["gaussian", "tricube"])
@pytest.mark.parametrize("inputs", [1, 3])
def test_suggested_bandwidths_surround_the_best(kernel, inputs):
    X, y = sample(0, 200, inputs)
    model = core.KernelRegression(kernel=kernel)
    values = core.suggest_values(model, "bandwidth", 1000 * X, y)
    assert values[0] < core.tune(model, "bandwidth", values, 1000 * X, y, folds="loo").best < values[-1]


@pytest.mark.parametrize(
    ("model", "name"), [(core.NearestNeighbors(), "k"), (core.LocallyWeighted(), "bandwidth")]
)
def test_bias_and_variance_come_from_the_same_fits_as_refitting(model, name):
    parts = core.bias_variance(model, core.Simulation(high=9), 20, 3, name=name, values=[1, 4], points=9)
    refit = model.but(**{name: 4}).fit(parts.inputs[2], parts.targets[2])
    np.testing.assert_allclose(parts.fits[1, 2], refit.predict(parts.x))


def test_many_blocks_stay_small_and_report_progress():
    X, y = sample(0, 3000, 2)
    model = core.LocallyWeighted(0.5).fit(X, y)
    tracemalloc.start()
    progress = list(model.predicting(X))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3000**2 * 8 / 10
    assert len(progress) > 3000 / smoothing.BLOCK
    assert (np.diff([0, *progress, 1]) >= -1e-12).all()


@pytest.mark.parametrize(
    "model",
    [core.NearestNeighbors(3), core.KernelRegression(0.5), core.LocallyWeighted(0.5), core.Lowess(0.4)],
)
def test_works_inside_scikit_learn(model):
    selection = pytest.importorskip("sklearn.model_selection")
    X, y = sample(0, 60, 1)
    scores = selection.cross_val_score(model, X, y, cv=3, scoring="neg_mean_squared_error")
    np.testing.assert_allclose(-scores, core.cross_validate(model, X, y, folds=3, shuffle=False).errors)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"bandwidth": -1}, "bandwidth must be greater than 0"),
        ({"degree": 3}, "at most 2"),
        ({"degree": 2}, "1,326 terms"),
        ({"kernel": "box"}, "tricube"),
        ({"scale": "z"}, "auto"),
        ({"tolerance": -1}, "tolerance"),
    ],
)
def test_impossible_parameters_are_named(changes, message):
    with pytest.raises(core.InputError, match=message):
        core.LocallyWeighted(**changes).fit(*sample(0, 9, 50))


@pytest.mark.reference
def test_the_cs229_problem_set(reference):
    entry = json.loads((reference / "textbook.json").read_text())["cs229_2018_ps1_lwr"]
    table, expected = core.read_table(reference / entry["data"]), entry["expected"]
    known, test = table[table["split"] != "test"], table[table["split"] == "test"]
    folds = core.hold_out(len(known), np.flatnonzero(known["split"] != "train"))
    grid = [0.03, 0.05, 0.1, 0.5, 1, 10]
    sweep = core.tune(core.LocallyWeighted(), "bandwidth", grid, known["x"], known["y"], folds=folds)
    assert sweep.mean == pytest.approx(expected["validation_mse"], rel=1e-9)
    assert [sweep.best] == expected["best_tau"]
    train = known[folds.training(0)]
    predicted = core.LocallyWeighted(sweep.best).fit(train["x"], train["y"]).predict(test["x"])
    assert predicted[:5] == pytest.approx(expected["first_5_test_predictions"], abs=1e-10)
    published = core.read_table(reference / "cs229" / "ds5_lwr_test_predictions_tau0.05.csv")["prediction"]
    assert predicted == pytest.approx(published, abs=expected["max_abs_diff_all_200_predictions"] + 1e-12)
    assert core.mse(test["y"], predicted) == pytest.approx(expected["test_mse"], rel=1e-9)
