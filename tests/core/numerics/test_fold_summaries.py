"""Every shortcut against the definition: a plain refit for each fold and value."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import core
from core.folds import make_folds
from core.losses import mae, mse
from core.textbook.scaling import SCALES

seeds = st.integers(0, 10_000)
splits = st.sampled_from([2, 5, "loo", 0.3])
intercepts = st.sampled_from([True, False, "penalized", "centered"])
losses = st.sampled_from([mse, mae])


def sample(seed, rows=14, inputs=3):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, inputs)) + rng.normal(size=(rows, 1)) + 2
    return X, X[:, 0] ** 2 + X @ rng.normal(size=inputs) + rng.normal(size=rows)


def assert_equals_refits(model, name, values, X, y, folds=5, loss=mse, rtol=1e-7):
    folds = make_folds(len(y), folds)
    job = model.validating(X, y, folds, loss, name, values)
    plain = core.run(core.Model.validating(model, X, y, folds, loss, name, values))
    np.testing.assert_allclose(core.run(job), plain, rtol=rtol)


@given(seeds, st.sampled_from([core.Ridge, core.Lasso]), st.sampled_from(SCALES), intercepts, splits, losses)
def test_lam(seed, kind, scale, intercept, folds, loss):
    model = kind(degree=1 + seed % 2, scale=scale, intercept=intercept)
    assert_equals_refits(model, "lam", [3, 0, 0.01, 100], *sample(seed), folds, loss)


@settings(max_examples=12)
@given(seeds, st.sampled_from([core.LeastSquares(), core.Ridge(0.1), core.Lasso(0.1)]), st.booleans(), splits)
def test_degree(seed, model, intercept, folds):
    assert_equals_refits(model.but(intercept=intercept), "degree", [3, 0, 1, 2], *sample(seed, 20, 2), folds)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("loss", [mse, mae])
def test_the_leave_one_out_identity(intercept, loss):
    X, y = sample(0)
    X = np.column_stack([X, np.arange(len(y)) == 3])  # Row 3 has leverage 1.
    assert_equals_refits(
        core.Ridge(scale="none", intercept=intercept), "lam", [1e-6, 1, 9], X, y, "loo", loss
    )
    assert_equals_refits(core.LeastSquares(intercept=intercept), "degree", [0, 1, 2], X, y, "loo", loss)


def test_parameters_that_share_no_work():
    assert_equals_refits(core.Ridge(2), "scale", SCALES, *sample(1))
    assert_equals_refits(core.Lasso(2), None, [None], *sample(1))


def test_many_folds_are_halved():
    assert_equals_refits(core.Ridge(), "lam", [5], *sample(2, rows=140), "loo")


@pytest.mark.parametrize("model", [core.LeastSquares(), core.Ridge(0.5), core.Lasso(0.5)])
@pytest.mark.parametrize("folds", [4, "loo"])
def test_dependent_columns_and_a_category_with_one_row(model, folds):
    X, y = sample(3, rows=30)
    category = np.append(np.arange(29) % 2, 2)
    X = np.column_stack([X, X[:, 0] + X[:, 1], np.full(30, 0.1), category == 2, category == 1])
    assert_equals_refits(model, None, [None], X, y, folds)


@pytest.mark.parametrize("model", [core.Ridge(), core.Lasso()])
def test_more_features_than_rows(model):
    assert_equals_refits(model, "lam", [0.01, 1, 10], *sample(4, rows=12, inputs=40), 4)


def test_a_fold_that_leaves_an_input_with_two_values():
    x = np.array([0.0, 2] * 6 + [1])
    assert_equals_refits(core.Ridge(degree=3), "lam", [0.1, 1, 2], x, np.sin(np.arange(13)), 4)


@pytest.mark.parametrize("folds", [5, "loo"])
def test_high_degrees_with_a_far_outlier(folds):
    x = np.append(np.linspace(1900, 1950, 29), 2400)
    y = np.sin(x / 7) + np.cos(np.arange(30)) / 9
    assert_equals_refits(core.LeastSquares(), "degree", [1, 3, 5], x, y, folds, rtol=1e-5)


def test_a_nearly_perfect_fit_keeps_its_tiny_error():
    X, noise = sample(5, rows=60)
    assert_equals_refits(core.LeastSquares(), None, [None], X, X.sum(axis=1) + 1e-9 * noise, rtol=1e-4)


def test_progress_only_rises():
    X, y = sample(6, rows=30)
    for model in (core.Ridge(degree=9), core.Lasso(degree=9)):
        steps = list(model.validating(X, y, make_folds(30, 3), mse, "lam", [0, 1e-4, 1]))
        assert steps[0] >= 0
        assert steps[-1] <= 1
        assert (np.diff(steps) > -1e-12).all()


@pytest.mark.parametrize("intercept", [True, False])
def test_the_leave_one_out_identity_with_more_features_than_rows(intercept):
    X, y = sample(7, rows=10, inputs=30)
    model = core.Ridge(scale="none", intercept=intercept)
    assert_equals_refits(model, "lam", [1e-7, 1, 50], X, y, "loo")
    assert_equals_refits(model, "lam", [1e-4, 1, 50], X[[0, *range(9)]], y, "loo", rtol=1e-6)


@pytest.mark.parametrize("degree", [1, 12])
def test_rows_read_in_several_pieces(monkeypatch, degree):
    X, y = sample(8, rows=400, inputs=2)
    X = np.column_stack([X, X[:, 0] > 2, X[:, 0] <= 2])
    model = core.Ridge(degree=degree)
    whole = [core.tune(model, "lam", [0, 1], X, y, 2, loss=loss).errors for loss in (mse, mae)]
    monkeypatch.setattr("core.numerics.linear.row_blocks.PIECE", 200)
    monkeypatch.setattr("core.numerics.linear.row_blocks.SMALL", 200)
    pieces = [core.tune(model, "lam", [0, 1], X, y, 2, loss=loss).errors for loss in (mse, mae)]
    np.testing.assert_allclose(pieces, whole, rtol=1e-6)


@pytest.mark.parametrize("model", [core.LeastSquares(), core.Ridge(), core.Lasso(), core.Subset(2)])
def test_folds_solved_one_at_a_time(monkeypatch, model):
    monkeypatch.setattr("core.linalg.WORK_PER_STEP", 1)
    X, y = sample(9, rows=40)
    assert_equals_refits(model, None, [None], np.column_stack([X, X[:, 0] + X[:, 1]]), y)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("folds", [5, "loo"])
def test_a_column_that_rounding_barely_tells_from_another(intercept, folds):
    X, y = sample(10, rows=12)
    for gap in np.geomspace(3e-14, 3e-11, 7):  # from dependent, through the edge, to independent
        near = np.column_stack([X[:, :2], 2 * X[:, 0] + gap * X[:, 2]])
        assert_equals_refits(core.Ridge(intercept=intercept), "lam", [0, 1], near, y, folds, rtol=1e-6)


def test_only_the_degrees_in_doubt_are_refitted(monkeypatch):
    X, y = sample(11, rows=30)
    X = np.column_stack([X[:, 0], X[:, 0] ** 3 + 1e-10 * X[:, 1]])
    assert_equals_refits(core.LeastSquares(), "degree", [1, 2, 3], X, y)
    refitted, fitting = [], core.LeastSquares.fitting
    monkeypatch.setattr(
        core.LeastSquares, "fitting", lambda m, *data: refitted.append(m.degree) or fitting(m, *data)
    )
    core.tune(core.LeastSquares(), "degree", [1, 2, 3], X, y, 5)
    assert refitted == [3] * 5


@pytest.mark.parametrize("rows", [8, 40, 6000])
@pytest.mark.parametrize(
    ("model", "name", "values"),
    [
        (core.Ridge(degree=2), "lam", None),
        (core.Ridge(degree=2), "lam", [0, 1e9]),
        (core.Lasso(intercept=False), "lam", None),
        (core.Lasso(0.1), "degree", [1, 2, 4]),
        (core.LeastSquares(), "degree", [1, 2, 3, 6]),
        (core.LeastSquares(intercept=False), "degree", [0, 1]),
        (core.Subset(search="backward"), "size", None),
    ],
)
def test_a_tuned_model_is_the_plain_fit_at_its_best_value(model, name, values, rows):
    X, y = sample(12, rows)
    X[:, 2] = X[:, 2] > np.median(X[:, 2])
    for folds in (4, 0.25, "loo" if rows < 100 else 12):
        tuned = core.Tuned(model, name, values, folds).fit(X, y)
        tried = values or core.suggest_values(model, name, X, y)
        assert tuned.sweep_.values == tried
        errors = core.run(model.validating(X, y, tuned.sweep_.folds, mse, name, tried))
        np.testing.assert_allclose(tuned.sweep_.errors, errors, rtol=1e-7)
        plain = model.but(**{name: tuned.best_}).fit(X, y)
        np.testing.assert_allclose(tuned.coef_, plain.coef_, rtol=1e-7, atol=1e-10)
        np.testing.assert_allclose(tuned.predict(X), plain.predict(X), rtol=1e-7)
        assert tuned.notes() == plain.notes()


@given(
    seeds,
    st.sampled_from(
        [
            (core.Lasso(), "lam"),
            (core.Lasso(degree=2, scale="none"), "lam"),
            (core.ElasticNet(), "lam"),
            (core.ElasticNet(), "mix"),
            (core.Subset(), "size"),
            (core.Subset(search="both"), "size"),
        ]
    ),
    st.sampled_from(["independent", "copy", "sum", "constant"]),
)
def test_the_final_fit_made_beside_the_folds_is_the_plain_one(seed, tuning, last):
    (model, name), (X, y) = tuning, sample(seed, 40, 5)
    X[:, 4] = {"independent": X[:, 4], "copy": X[:, 0], "sum": X[:, 0] + X[:, 1], "constant": 0.1}[last]
    tuned = core.Tuned(model, name, folds=4).fit(X, y)
    plain = model.but(**{name: tuned.best_}).fit(X, y)
    np.testing.assert_allclose(tuned.coef_, plain.coef_, rtol=1e-7, atol=1e-10)
    np.testing.assert_allclose(tuned.intercept_, plain.intercept_, rtol=1e-7, atol=1e-10)
    np.testing.assert_array_equal(tuned.coef_ == 0, plain.coef_ == 0)
    assert tuned.notes() == plain.notes()


@pytest.mark.parametrize("loss", [mse, mae])
def test_folds_too_tall_to_share_an_array(monkeypatch, loss):
    monkeypatch.setattr("core.numerics.linear.row_blocks.FEW", 0)
    X, y = sample(13, rows=43)
    X = np.column_stack([X, X[:, 0] + X[:, 1]])
    for folds in (5, 0.3, make_folds(43, 4, shuffle=False)):
        assert_equals_refits(core.Ridge(), "lam", [0, 1], X, y, folds, loss)


@pytest.mark.parametrize(
    "extra", [np.arange(40.0) % 7, ["a", "b", "c", "d"] * 10, ["a"] * 39 + ["b"], [np.nan, *range(39)]]
)
def test_nested_validation_of_a_pipeline_equals_tuning_and_fitting_each_fold(extra):
    X, y = sample(14, rows=40)
    table = core.Table({"u": X[:, 0], "v": X[:, 1], "extra": extra})
    pipeline = core.Pipeline(["u", "v * u", "extra"], core.Ridge(), missing="impute")
    nested = core.cross_validate(core.Tuned(pipeline, "model__lam", folds=3), table, y, 4)
    for k, error in enumerate(nested.errors):
        train, held = nested.folds.training(k), nested.folds.held_out(k)
        lams = core.suggest_values(pipeline, "lam", table[train], y[train])
        job = core.Model.validating(pipeline, table[train], y[train], make_folds(30, 3), mse, "lam", lams)
        fit = pipeline.but(lam=lams[core.run(job).mean(axis=1).argmin()]).fit(table[train], y[train])
        assert error == pytest.approx(mse(y[held], fit.predict(table[held])), rel=1e-8)


def test_the_lasso_on_unscaled_powers_of_a_year():
    year = np.array([1998.289, 1900.222, 1922.778, 2004.081, 1921.189])
    X = np.column_stack([[1, 1, 1, 1, 0], [1.2, -0.5, -0.46, -0.26, -1.9], year])
    model = core.Lasso(degree=5, scale="none")
    assert_equals_refits(model, "lam", [0.01, 1, 50], X, np.array([1.0, 1, 0, 0, 1]), "loo", rtol=1e-6)


@pytest.mark.parametrize("kind", [core.Ridge, core.Lasso])
def test_a_penalty_that_is_lost_in_rounding(kind):
    for seed in range(2):
        rng = np.random.default_rng(seed)
        X = rng.uniform(1900, 2015, (5, 2))
        X, y = np.column_stack([X, 2 * X[:, 0]]), X[:, 0] + rng.normal(size=5)
        assert_equals_refits(kind(degree=5, scale="none"), "lam", [0.01, 1, 50], X, y, "loo", rtol=1e-6)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("loss", [mse, mae])
@pytest.mark.parametrize("inputs", [13, 14, 15, 40])
def test_whole_folds_left_out_of_one_wide_fit(intercept, loss, inputs):
    X, y = sample(15, rows=14, inputs=inputs)
    model = core.Ridge(scale="none", intercept=intercept)
    for folds in (4, "loo"):
        assert_equals_refits(model, "lam", [1e-5, 1, 50], X, y, folds, loss, rtol=1e-6)
    assert_equals_refits(model, "lam", [1e-3, 1], X[[0, *range(13)]], y, 4, loss, rtol=1e-6)
