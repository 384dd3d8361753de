"""A far outlier must not make real features look dependent. The answers are worked out in fractions."""

from fractions import Fraction

import numpy as np
import pytest

import core

exact = np.frompyfunc(Fraction, 1, 1)
KINDS = ["one", "two", "marker", "beside", "shared", "flagged", "typed", "skewed"]


def hard_set(kind, seed):
    """Inputs, targets and a degree."""
    rng = np.random.default_rng([seed, KINDS.index(kind)])
    N, degree = int(rng.integers(16, 24)), int(rng.integers(2, 6))
    x, other = rng.uniform(1, 10, (2, N)).round(2)
    y = 5 * np.sin(x) + other + rng.normal(size=N)
    far = float(rng.choice([-1, 1]) * (10 ** int(rng.integers(3, 10)) - 1))
    x[3] = far
    if kind == "two":
        x[8] = far * rng.choice([-1, 0.5, 1e-2, 1e3])
    elif kind == "marker":
        x[[0, 7, 8, 12]] = far
    elif kind == "skewed":
        x = np.exp(4 * rng.normal(size=N))
    elif kind in ("beside", "shared"):
        other[3 if kind == "shared" else 5] = far
        return np.column_stack([x, other]), y, min(degree, 4)
    elif kind == "flagged":
        return np.column_stack([x, (np.arange(N) == 3) * 1.0]), y, degree
    elif kind == "typed":
        return x[:, None] ** np.arange(1, degree + 1), y, 1
    return x[:, None], y, degree


def design(X, degree, training, intercept=True):
    powers = [exact(x) ** p for x in X.T for p in range(1, (degree if len(set(x[training])) > 2 else 1) + 1)]
    return np.column_stack([exact(np.ones(len(X)))] * intercept + powers)


def solved(X, y, degree, lam=0.0, training=slice(None), intercept=True):
    """The weights of unscaled ridge or least squares, and its predictions for every row."""
    H = design(X, degree, training, intercept)
    A = H[training].T @ np.column_stack([H[training], exact(y[training])])
    for j in range(intercept, len(A)):
        A[j, j] += Fraction(lam)
    for j in range(len(A)):
        row = A[j] / A[j, j] if A[j, j] else 0 * A[j]
        A -= np.outer(A[:, j], row)
        A[j] = row
    return A[:, -1].astype(float), (H @ A[:, -1]).astype(float)


def check_least_squares(kind, seed):
    X, y, degree = hard_set(kind, seed)
    for intercept in (True, False):
        weights, fitted = solved(X, y, degree, intercept=intercept)
        model = core.LeastSquares(degree, intercept).fit(X, y)
        assert model.dependent_ == []
        np.testing.assert_allclose(model.predict(X), fitted, atol=1e-5)
        np.testing.assert_allclose([model.intercept_, *model.coef_][not intercept :], weights, rtol=1e-5)
        assert model.inference_.rss == pytest.approx(core.rss(y, fitted), rel=1e-5)
        assert model.leverage(X).sum() == pytest.approx(len(weights))


def check_penalties(kind, seed):
    X, y, degree = hard_set(kind, seed)
    for lam in (1e-60, 1e-6, 1.0):
        found = core.Ridge(lam, degree, "none").fit(X, y).predict(X)
        np.testing.assert_allclose(found, solved(X, y, degree, lam)[1], atol=1e-4)
    for model in (core.Ridge(1e-200, degree), core.Lasso(1e-100, degree)):
        np.testing.assert_allclose(model.fit(X, y).predict(X), solved(X, y, degree)[1], atol=1e-4)


def check_folds(kind, seed):
    X, y, degree = hard_set(kind, seed)
    for model, lam in ((core.LeastSquares(degree), 0.0), (core.Ridge(1e-9, degree, "none"), 1e-9)):
        for folds in (4, "loo"):
            sweep = core.tune(model, "degree", [1, degree], X, y, folds)
            for k in range(len(sweep.folds)):
                held = sweep.folds.held_out(k)
                if folds == 4 or held[0] in (2, 3, 5, 8):
                    predicted = solved(X, y, degree, lam, sweep.folds.training(k))[1]
                    assert sweep.errors[1, k] == pytest.approx(core.mse(y[held], predicted[held]), rel=1e-3)


def check_tilted(kind, seed):
    X, y, degree = hard_set(kind, seed)
    fitted = solved(X, y, degree)[1]
    np.testing.assert_allclose(core.Expectile(0.5, degree).fit(X, y).predict(X), fitted, atol=1e-5)
    median = core.Quantile(0.5, degree).fit(X, y)
    assert core.mae(y, median.predict(X)) <= core.mae(y, fitted)
    assert np.count_nonzero(np.abs(y - median.predict(X)) < 1e-5) > len(median.coef_)


@pytest.mark.parametrize("check", [check_least_squares, check_penalties, check_folds, check_tilted])
@pytest.mark.parametrize("kind", KINDS)
def test_fits_equal_exact_arithmetic(check, kind):
    for seed in range(1 if check is check_folds else 3):
        check(kind, seed)


def test_degree_four_keeps_every_power_beside_999999():
    x, y = np.append(np.arange(1.0, 11), 999999), np.append((np.arange(10) - 4.0) ** 3, 7)
    fitted = solved(x[:, None], y, 4)[1]
    for model in (core.LeastSquares(4), core.Ridge(0, 4), core.Ridge(1e-60, 4)):
        np.testing.assert_allclose(model.fit(x, y).predict(x), fitted, atol=1e-6)
        assert model.notes() == []


@pytest.mark.parametrize("kind", ["one", "shared", "typed"])
def test_paths_and_tuned_fits_equal_plain_fits(kind):
    X, y, degree = hard_set(kind, 0)
    fitted = solved(X, y, degree)[1]
    np.testing.assert_allclose(core.ridge_path(X, y, [1e-200], degree).predict(X)[0], fitted, atol=1e-4)
    tuned = core.Tuned(core.LeastSquares(), "degree", [degree], folds=4).fit(X, y)
    np.testing.assert_allclose(tuned.predict(X), fitted, atol=1e-6)


@pytest.mark.parametrize("kind", ["one", "shared"])
def test_a_copy_in_other_units_is_still_dependent(kind):
    X, y, _ = hard_set(kind, 1)
    both = np.column_stack([X, 1.8 * X[:, 0] + 32])
    model = core.LeastSquares(4).fit(both, y)
    assert model.dependent_ == list(range(4 * X.shape[1], 4 * X.shape[1] + 4))
    np.testing.assert_allclose(model.predict(both), solved(X, y, 4)[1], atol=1e-5)


def test_values_that_differ_by_rounding_are_one_value():
    x = np.array([0.3, 0.1 + 0.2, 1, 1, 2, 2])
    model = core.LeastSquares(3).fit(x, [0, 2, 3, 5, 1, 1])
    assert model.predict(x) == pytest.approx([1, 1, 4, 4, 1, 1])
    assert model.notes()[0].startswith("x³ can be worked out from x and x²")


def test_what_cannot_be_recovered_is_refused_by_its_value():
    rng = np.random.default_rng(0)
    X, y = rng.uniform(1, 10, (300, 30)), rng.normal(size=300)
    X[5] = 999999
    with pytest.raises(core.InputError, match="value 999999 is so far"):
        core.LeastSquares(4).fit(X, y)
    with pytest.raises(core.InputError, match=r"value 9\.9999\d*e\+29 is so far"):
        core.Subset(5).fit(X[:, :1] ** np.arange(1, 6), y)


def labelled_beside_a_far_row(model, classes, far):
    """Rows, labels, and the fit to all but the first, which is certain of it and so is the optimum of all."""
    rng = np.random.default_rng(1)
    X = rng.normal(size=(120, 2))
    y = np.digitize(X.sum(axis=1) + rng.logistic(size=120), [0] if classes == 2 else [-1, 1])
    X[0, 0], near = far, model.but().fit(X[1:], y[1:])
    y[0] = near.predict(X[:1])[0]
    assert near.predict_proba(X[:1]).max() == 1
    return X, y, near


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(("degree", "far"), [(1, 1e9), (1, -1e15), (2, 999999), (3, 9999)])
@pytest.mark.parametrize("model", [core.Logistic(), core.Logistic(1, "none")], ids=repr)
def test_a_far_row_on_its_own_side_does_not_stop_a_logistic_fit_short(model, degree, far, classes):
    model = model.but(degree=degree)
    X, y, near = labelled_beside_a_far_row(model, classes, far)
    fit = model.fit(X, y)
    assert fit.notes() == []
    np.testing.assert_allclose(fit.coef_, near.coef_, rtol=1e-7)
    assert fit.deviance_ == pytest.approx(near.deviance_)


def test_inference_and_folds_count_that_row():
    X, y, near = labelled_beside_a_far_row(core.Logistic(degree=2), 2, 999999)
    fit = core.Logistic(degree=2).fit(X, y)
    np.testing.assert_allclose(fit.inference_.p_values, near.inference_.p_values, rtol=1e-6)
    assert fit.inference_.bic == pytest.approx(near.deviance_ + 5 * np.log(120))
    assert fit.inference_.null_deviance == pytest.approx(-2 * np.log(np.bincount(y)[y] / 120).sum())
    assert fit.influence(X, y).leverage == pytest.approx([0, *near.influence(X[1:], y[1:]).leverage])

    model = core.Logistic(1, "none", 2)
    found = core.cross_validate(model, X, y, 4, loss="log-loss")
    for k, error in enumerate(found.errors):
        training, held = found.folds.training(k), found.folds.held_out(k)
        chances = model.but().fit(X[training], y[training]).predict_proba(X[held])
        assert error == pytest.approx(core.log_loss(y[held], chances))


def test_a_feature_that_only_a_far_row_has_still_separates_it():
    X, y, _ = labelled_beside_a_far_row(core.Logistic(), 2, 1e9)
    with pytest.warns(core.FitWarning, match="separated"):
        core.Logistic().fit(np.column_stack([X, np.arange(120) == 0]), y)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(("degree", "far"), [(2, 1e9), (3, 999999), (4, -999999)])
def test_a_far_row_on_the_wrong_side_is_named_and_not_taken_for_separation(degree, far, classes):
    model = core.Logistic(degree=degree)
    X, y, near = labelled_beside_a_far_row(model, classes, far)
    y[0] = near.decision_function(X[:1]).argmin() if classes > 2 else 1 - y[0]
    with pytest.warns(core.FitWarning, match=f"value {far:.0f} is so far"):
        fit = model.fit(X, y)
    assert not fit.separable_
    # Sparing that row costs the highest power of its input, and nothing else.
    powers = np.column_stack([X[1:, :1] ** np.arange(1, degree), X[1:, 1:] ** np.arange(1, degree + 1)])
    assert near.deviance_ < fit.deviance_ < core.Logistic().fit(powers, y[1:]).deviance_ + 1e-3
    with pytest.warns(core.FitWarning, match="far from the rest"):
        core.cross_validate(model, X, y, 4)
