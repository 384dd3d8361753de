import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import core
from core import textbook

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "error::core.FitWarning")
seeds = st.integers(0, 10_000)
CLASSIFIERS = [core.Logistic, core.GradientAscent, core.Perceptron]


def sample(seed=0, n=80, d=3):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, d))
    return X, (X[:, 0] + 0.5 + rng.logistic(size=n) > 0).astype(int)


def quietly(model, X, y):
    return core.run(model.fitting(X, y))


def test_two_groups_by_hand():
    model = core.Logistic().fit([0] * 4 + [1] * 6, [1, 0, 0, 0, 1, 1, 1, 1, 0, 0])
    assert model.predict_proba([0, 1])[:, 1] == pytest.approx([1 / 4, 2 / 3], abs=1e-12)
    assert model.standard_errors_ == pytest.approx(np.sqrt([1 + 1 / 3, 1 + 1 / 3 + 1 / 4 + 1 / 2]))
    assert model.log_likelihood_ == pytest.approx(np.log(1 / 4 * (3 / 4) ** 3 * (2 / 3) ** 4 / 9))
    assert model.equation(target="sold") == "log-odds(sold is 1) = −1.09861 + 1.79176·x"


@given(seeds, st.sampled_from([0, 1e-3, 5]), st.sampled_from([core.Logistic, core.GradientAscent]))
def test_the_gradient_vanishes_at_the_fit(seed, lam, kind):
    X, y = sample(seed)
    model = kind(lam, scale="none").fit(X, y)
    miss = y - 1 / (1 + np.exp(-model.intercept_ - X @ model.coef_))
    assert [miss.sum(), *(miss @ X - 2 * lam * model.coef_)] == pytest.approx([0] * 4, abs=1e-7)


def test_it_agrees_with_scikit_learn_and_statsmodels():
    linear = pytest.importorskip("sklearn.linear_model")
    Logit = pytest.importorskip("statsmodels.discrete.discrete_model").Logit
    X, y = sample(d=2)
    peer = linear.LogisticRegression(C=1 / 6, solver="newton-cholesky", tol=1e-12).fit(X, y)
    assert core.Logistic(3, scale="none").fit(X, y).predict_proba(X) == pytest.approx(peer.predict_proba(X))
    peer = Logit(y, core.with_constant(np.column_stack([x**p for x in X.T + 3 for p in (1, 2)]))).fit(disp=0)
    model = core.Logistic(degree=2).fit(X + 3, y)
    assert [model.intercept_, *model.coef_] == pytest.approx(peer.params)
    assert model.standard_errors_ == pytest.approx(peer.bse)


@pytest.mark.parametrize("kind", CLASSIFIERS)
def test_they_work_inside_scikit_learn(kind):
    selection = pytest.importorskip("sklearn.model_selection")
    X, y = sample()
    with pytest.warns(core.FitWarning):
        scores = selection.cross_val_score(
            kind(max_iterations=2), X, X[:, 0] + y > 0.5, cv=3, scoring="roc_auc"
        )
    assert scores.mean() > 0.8


@pytest.mark.parametrize("kind", CLASSIFIERS)
@pytest.mark.parametrize("names", [(-1, 1), ("no", "yes"), (False, True), (2.5, 7)])
def test_any_two_labels_work(kind, names):
    X, y = sample()
    named, plain = (quietly(kind(max_iterations=20), X, labels) for labels in (np.array(names)[y], y))
    assert named.classes_.tolist() == list(names)
    assert named.predict(X).tolist() == np.array(names)[plain.predict(X)].tolist()


@pytest.mark.parametrize("kind", CLASSIFIERS)
@pytest.mark.parametrize(
    ("y", "cause"), [(["a"] * 3, "needs rows of both"), ([1.5, 2.5, 3], "has 3"), ([0, 1], "3 rows")]
)
def test_labels_that_are_not_two_classes(kind, y, cause):
    with pytest.raises(core.InputError, match=cause):
        kind().fit([1, 2, 3], y)


@pytest.mark.parametrize("kind", [core.Logistic, core.GradientAscent])
@pytest.mark.parametrize(
    ("x", "y"),
    [([1, 2, 3, 4], [0, 0, 1, 1]), ([1, 2, 2, 3], [0, 0, 1, 1]), ([0, 0, 0, 0, 1], [0, 1, 0, 1, 1])],
)
def test_separable_labels_have_no_finite_optimum(kind, x, y):
    with pytest.warns(core.FitWarning, match="no finite optimum"):
        model = kind(max_iterations=100).fit(x, y)
    assert model.separable_
    assert "no finite optimum" in model.notes()[0]
    assert model.predict(x)[-1] == 1
    assert not kind(0.5).fit(x, y).separable_


def test_a_hair_of_overlap_has_an_optimum():
    x, y = np.array([-2, -1, 1e-7, -1e-7, 1, 2]), np.array([0, 0, 0, 1, 1, 1])
    model = core.Logistic().fit(x, y)
    assert 2 * core.sigmoid(-model.coef_[0]) == pytest.approx(1e-7, rel=1e-4)


@given(seeds, st.integers(4, 40), st.integers(1, 6), st.booleans())
def test_separation_agrees_with_a_linear_program(seed, n, d, tied):
    linprog = pytest.importorskip("scipy.optimize").linprog
    X, y = sample(seed, n, d)
    X, y[:2] = X.round() if tied else X, (0, 1)
    S = core.with_constant(X) * (2 * y - 1)[:, None]
    separable = linprog(-S.sum(axis=0), A_ub=-S, b_ub=np.zeros(n), bounds=(-1, 1)).fun < -1e-7
    assert quietly(core.Logistic(), X, y).separable_ == separable
    assert (
        core.newton_method(core.logistic_cost(core.with_constant(X), y)).reason == "separable"
    ) == separable


@pytest.mark.parametrize("lam", [0, 2])
def test_units_row_order_and_constant_columns_do_not_matter(lam):
    X, y = sample()
    odd = np.column_stack([X * [1e-12, 1e12, 1] + [0, 0, 1e6], np.full(80, 0.1)])
    plain = core.Logistic(lam).fit(X, y).predict_proba(X)
    assert core.Logistic(lam).fit(odd[::-1], y[::-1]).predict_proba(odd) == pytest.approx(plain, abs=1e-8)


def test_dependent_and_nearly_dependent_columns():
    X, y = sample()
    plain = core.Logistic().fit(X, y).predict_proba(X)
    summed = np.column_stack([X, X[:, 0] + X[:, 1]])
    model = core.Logistic().fit(summed, y)
    assert model.predict_proba(summed) == pytest.approx(plain)
    assert (model.dependent_, np.isnan(model.standard_errors_).tolist()) == ([3], [False] * 4 + [True])
    close = np.column_stack([X[:, 1], X[:, 1] + 1e-8 * X[:, 0], X[:, 2]])
    assert core.Logistic().fit(close, y).predict_proba(close) == pytest.approx(plain, abs=1e-6)


def test_more_features_than_rows():
    X, y = sample(n=12, d=40)
    model = core.Logistic(0.5, scale="none").fit(X, y)
    assert (y - model.predict_proba(X)[:, 1]) @ X == pytest.approx(model.coef_)
    assert model.standard_errors_ is None


@pytest.mark.parametrize("size", [3, 50, 5000])
def test_newton_recovers_from_a_wild_start(size):
    X, y = sample()
    model = core.Logistic(start=np.array([1, -1, 1, 1]) * size).fit(X, y)
    assert model.coef_ == pytest.approx(core.Logistic().fit(X, y).coef_)


@pytest.mark.parametrize("loss", ["error-rate", "log-loss"])
@pytest.mark.parametrize(("d", "degree"), [(3, 1), (2, 3), (50, 1)])
def test_tuning_equals_plain_refits(loss, d, degree):
    X, y = sample(n=45, d=d)
    y, lams, model = np.array(["no", "yes"])[y], [0.01, 0, 30, 1], core.Logistic(degree=degree)
    sweep = core.run(core.tuning(model, "lam", lams, X, y, folds=3, loss=loss))
    plain = core.run(core.Model.validating(model, X, y, sweep.folds, sweep.loss, "lam", lams))
    assert sweep.errors == pytest.approx(plain, rel=1e-9)


@pytest.mark.parametrize("scale", ["none", "standard", "norm"])
@pytest.mark.parametrize("folds", [4, "loo"])
@pytest.mark.parametrize("odd", ["nothing", "outlier", "one row's category", "near copy", "separable"])
def test_folds_fitted_together_equal_refits_on_their_own_rows(odd, folds, scale):
    X, y = sample(n=16 if folds == "loo" else 60)
    X[:, 2] = {
        "outlier": np.append(X[1:, 2], 1e5),
        "one row's category": np.arange(len(y)) == 5,
        "near copy": X[:, 0] + 1e-7 * X[:, 2],
        "separable": X[:, 2] + 9 * y,
    }.get(odd, X[:, 2] + 5)
    model, lams = core.Logistic(scale=scale), [1e-9, 0.5]
    sweep = core.run(core.tuning(model, "lam", lams, X, y, folds, loss="log-loss"))
    plain = core.run(core.Model.validating(model, X, y, sweep.folds, sweep.loss, "lam", lams))
    assert sweep.errors == pytest.approx(plain, rel=1e-7, abs=1e-10)


@pytest.mark.parametrize("K", [2, 3])
def test_ordinary_folds_need_no_fit_of_their_own(monkeypatch, K):
    X, y = sample(n=4000)
    y[:400] = K - 1
    monkeypatch.setattr("core.models._logistic_folds.warm_started_path", None)
    model, lams = core.Logistic(), [0.01, 1, 100]
    sweep = core.tune(model, "lam", lams, X, y, loss="log-loss")
    plain = core.run(core.Model.validating(model, X, y, sweep.folds, sweep.loss, "lam", lams))
    assert sweep.errors == pytest.approx(plain, rel=1e-11)


@pytest.mark.parametrize(("K", "folds"), [(2, 7), (4, 7), (2, 127), (3, 128)])
def test_folds_in_several_stacks_and_pieces_equal_refits(monkeypatch, K, folds):
    X, y = sample(n=300)
    y[:90] = np.arange(90) % K
    monkeypatch.setattr("core.models._logistic_folds.warm_started_path", None)
    for name, value in {"STACKED": 1000, "PIECE": 1, "ROWS": 70}.items():
        monkeypatch.setattr(f"core.numerics.iterative.logistic_folds.{name}", value)
    model, lams = core.Logistic(), [0.1, 10]
    sweep = core.tune(model, "lam", lams, X, y, folds, loss="log-loss")
    plain = core.run(core.Model.validating(model, X, y, sweep.folds, sweep.loss, "lam", lams))
    assert sweep.errors == pytest.approx(plain, rel=1e-10)


@pytest.mark.parametrize("lam", [0, 1])
@pytest.mark.parametrize("K", [2, 3])
def test_a_start_from_a_sample_that_misses_a_category_or_a_class_ends_at_the_same_fit(K, lam):
    X, y = sample(n=25_000, d=10)
    X[:, 9], y[1:8] = np.isin(np.arange(len(y)), [1, 2, 11, 12, 13, 14]), K - 1
    y[11:15] = 0, 1, 0, 1
    quick, plain = (core.Logistic(lam, tolerance=each).fit(X, y) for each in (None, 1e-10))
    assert quick.trace_.costs[0] < 0.9 * len(y) * core.log_loss(y > 0, np.full(len(y), np.mean(y > 0)))
    assert quick.coef_ == pytest.approx(plain.coef_, abs=1e-8)


def test_suggested_penalties_run_from_no_effect_to_no_weights():
    X, y = sample()
    lams = core.Logistic().suggest("lam", X, y)
    free, least, most = (core.Logistic(lam).fit(X, y).coef_[0] for lam in (0, lams[0], lams[-1]))
    assert (least, most) == (pytest.approx(free, rel=1e-3), pytest.approx(0, abs=0.02))


@pytest.mark.parametrize("lam", [0, 1])
def test_large_fits_that_reuse_the_hessian_equal_plain_newton(lam):
    X, y = sample(n=1500, d=30)
    X = np.exp(X)
    plain = core.Logistic(lam, tolerance=1e-10)
    assert core.Logistic(lam).fit(X, y).coef_ == pytest.approx(plain.fit(X, y).coef_, abs=1e-9)
    quick, slow = (
        core.tune(m, "lam", [0.1, 50], X, y, folds=4, loss="log-loss") for m in (core.Logistic(), plain)
    )
    assert quick.errors == pytest.approx(slow.errors, rel=1e-9)


@pytest.mark.parametrize("gap", [0, 3, 40])
def test_the_cost_of_many_rows_keeps_its_digits(gap):
    rng = np.random.default_rng(0)
    y = rng.integers(0, 2, 3000)
    score = 2 * rng.normal(size=3000) + gap * (2 * y - 1)
    exact = np.logaddexp(0, score * (1 - 2 * y)).sum()
    assert core.logistic_cost(score, y).value([1]) == pytest.approx(exact, rel=1e-13, abs=0)


def test_a_large_fit_notices_a_category_with_one_class():
    X, y = sample(n=3000, d=12)
    X[:, 5] = (np.arange(3000) < 10) & (y == 1)
    assert quietly(core.Logistic(), X, y).separable_


def test_tied_rows_do_not_send_the_separation_check_round_in_circles():
    X = np.repeat([[1, 0, 0], [0, 0, 0], [0, 0, 1], [0, 0, 0], [0, 1, 0]], [3, 3, 1, 2, 2], axis=0)
    y = np.repeat([0, 1, 1, 0, 0], [3, 3, 1, 2, 2])
    rng = np.random.default_rng(0)
    for order in (rng.permutation(11) for _ in range(10)):
        assert quietly(core.Logistic(), X[order], y[order]).separable_


@pytest.mark.parametrize("kind", [core.Logistic, core.GradientAscent])
@pytest.mark.parametrize("lam", [0, 1])
@pytest.mark.parametrize(("degree", "x"), [(0, [1, 2, 3]), (1, [0.1] * 3)])
def test_with_no_features_the_probability_is_the_share(kind, lam, degree, x):
    assert kind(lam, degree=degree).fit(x, [0, 1, 1]).predict_proba([7])[0] == pytest.approx([1 / 3, 2 / 3])


def test_a_wrapper_passes_the_warning_on():
    with pytest.warns(core.FitWarning, match="no finite optimum"):
        core.Tuned(core.Logistic(), "degree", [1], folds=2).fit(np.arange(8), np.arange(8) > 3)


@given(seeds, st.sampled_from([0, 0.01, 5]))
def test_the_models_take_the_textbooks_steps(seed, lam):
    X, y = sample(seed)
    H, start = core.with_constant(X), np.zeros(4)
    newton = list(textbook.newton_ascent(H, y, start, lam))
    model = core.Logistic(lam, scale="none").fit(X, y)
    assert [model.intercept_, *model.coef_] == pytest.approx(newton[-1], abs=1e-9)
    assert model.log_likelihood_ == pytest.approx(textbook.logistic_log_likelihood(H, y, newton[-1]))
    assert model.but(tolerance=1e-9).fit(X, y).trace_.path[:4] == pytest.approx(np.array(newton[:4]))
    ascent = (
        core.GradientAscent(lam, scale="none", step=0.01, tolerance=0, max_iterations=20).fit(X, y).trace_
    )
    path = np.array(list(textbook.gradient_ascent(H, y, start, 0.01, lam, tolerance=0, limit=20)))
    assert ascent.path == pytest.approx(path)
    assert -ascent.costs == pytest.approx([textbook.logistic_log_likelihood(H, y, w, lam) for w in path])


@given(seeds, st.sampled_from([1, 30]))
def test_stochastic_ascent_takes_the_textbooks_steps(seed, size):
    X, y = sample(seed)
    batches = list(textbook.shuffled_batches(80, size, 2, seed))
    path = list(textbook.stochastic_ascent(core.with_constant(X), y, np.zeros(4), batches, 0.05))
    model = core.GradientAscent(
        scale="none", step=0.05, batch=size, tolerance=0, max_iterations=len(batches), seed=seed
    )
    assert model.fit(X, y).trace_.path == pytest.approx(np.array(path))


def test_the_progress_of_a_fold_that_is_fitted_alone_never_goes_back():
    X = np.random.default_rng(0).normal(size=(40, 2))
    progress = list(core.cross_validating(core.Logistic(1.0), X, X[:, 0] > 0, 0.25))
    assert (np.diff(progress) > -1e-12).all()


@pytest.mark.parametrize(("degree", "cost"), [(3, 979.72345075), (4, 978.94325890), (5, 977.60296124)])
def test_large_unscaled_powers_drown_no_other_feature(degree, cost):
    """The costs are from Newton's method on standardised features, each with the penalty λ / its variance."""
    houses = core.load("houses")[np.arange(0, 21_613, 10)]
    X = np.column_stack([houses[name] for name in ("sqft_lot", "yr_built", "grade", "waterfront")])
    model = core.Logistic(1, "none", degree).fit(X, houses["price"] > 500_000)
    assert model.coef_ @ model.coef_ - model.log_likelihood_ == pytest.approx(cost, abs=1e-6)


@pytest.mark.parametrize("classes", [2, 3])
def test_copies_of_a_huge_feature_share_its_weight_and_drown_no_other(classes):
    X, y = sample()
    y = y + (X[:, 1] > 1) * (classes - 2)
    X[:, 2] *= 1e18
    once = core.Logistic(1, "none").fit(X, y)
    twice = core.Logistic(1, "none").fit(X[:, [0, 1, 2, 2]], y)
    assert twice.coef_ == pytest.approx(once.coef_[..., [0, 1, 2, 2]] / [1, 1, 2, 2], rel=1e-7, abs=0)
