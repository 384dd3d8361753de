import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import core
from core import textbook
from core.textbook.scaling import SCALES, learn_scaling

seeds = st.integers(0, 10_000)
shapes = st.sampled_from([(40, 5), (12, 11), (8, 30)])
mixes = st.sampled_from([0.05, 0.5, 0.99])


def sample(seed, rows=40, inputs=5):
    rng = np.random.default_rng(seed)
    X = (rng.normal(size=(rows, inputs)) + rng.normal(size=(rows, 1)) + 1) * rng.uniform(0.2, 5, inputs)
    return X, 3 + X[:, :3] @ rng.normal(size=3) + rng.normal(size=rows)


def assert_optimal(model, X, y):
    H, w = learn_scaling(X, model.scale).apply(X), model.scaled_coef_
    slope = 2 * (y - model.predict(X)) @ H - 2 * model.lam * (1 - model.mix) * w
    l1, slack = model.lam * model.mix, 1e-9 * np.linalg.norm(y) * np.linalg.norm(H, axis=0)
    assert (np.abs(slope - l1 * np.sign(w)) <= l1 * (w == 0) + slack).all()


@settings(max_examples=10)
@given(seeds, st.sampled_from([0.3, 5.0, 60.0]), mixes)
def test_it_equals_the_textbook_form(seed, lam, mix):
    X, y = sample(seed)
    H, centred = learn_scaling(X, "standard").apply(X), y - y.mean()
    w = textbook.elastic_net_weights(H, centred, lam, mix)
    np.testing.assert_allclose(core.ElasticNet(lam, mix).fit(X, y).scaled_coef_, w, atol=1e-7)
    least = textbook.elastic_net_cost(H, centred, w, lam, mix)
    for move in 1e-3 * np.vstack([np.eye(5), -np.eye(5)]):
        assert textbook.elastic_net_cost(H, centred, w + move, lam, mix) > least


@given(seeds, shapes, st.sampled_from([1e-9, 1e-3, 0.3, 60.0, 1e300]), mixes, st.sampled_from(SCALES))
def test_it_meets_the_optimality_conditions(seed, shape, lam, mix, scale):
    X, y = sample(seed, *shape)
    X[:, -1] = 0.1
    assert_optimal(core.ElasticNet(lam, mix, scale=scale).fit(X, y), X, y)


@settings(max_examples=10)
@given(seeds, shapes, mixes)
def test_the_lassos_solver_gives_the_same_weights_as_the_guess(seed, shape, mix):
    X, y = sample(seed, *shape)
    guessed = core.elastic_net_path(X, y, [0.01, 30, 1], mix).coef
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("core.numerics.linear.active_set_guess.ROUNDS", 0)
        np.testing.assert_allclose(core.elastic_net_path(X, y, [0.01, 30, 1], mix).coef, guessed, atol=1e-7)


@pytest.mark.parametrize("intercept", [True, False, "penalized", "centered"])
@pytest.mark.parametrize(("mix", "near", "kind"), [(0, 1e-10, core.Ridge), (1, 1 - 1e-10, core.Lasso)])
def test_its_ends_are_ridge_and_the_lasso(mix, near, kind, intercept):
    X, y = sample(0)
    expected = kind(9, 2, intercept=intercept).fit(X, y).coef_
    np.testing.assert_array_equal(core.ElasticNet(9, mix, 2, intercept=intercept).fit(X, y).coef_, expected)
    np.testing.assert_allclose(
        core.ElasticNet(9, near, 2, intercept=intercept).fit(X, y).coef_, expected, atol=1e-7
    )


@pytest.mark.parametrize("lam", [1e-20, 1e-12, 1e-8, 1])
def test_duplicates_share_their_weight(lam):
    X, y = sample(1)
    w = core.ElasticNet(lam).fit(X[:, [0, 1, 2, 0]], y).coef_
    assert w[0] != 0
    assert w[3] == pytest.approx(w[0], rel=1e-5)


@pytest.mark.parametrize("shape", [(40, 5), (10, 30)])
@pytest.mark.parametrize(
    ("name", "values"), [("lam", [3, 0, 0.01, 100]), ("mix", [0.5, 0, 1, 0.9]), ("degree", [0, 2])]
)
def test_tuning_equals_refits(shape, name, values):
    X, y = sample(2, *shape)
    model = core.ElasticNet(2, 0.7)
    tuned = core.Tuned(model, name, values, 4).fit(X, y)
    plain = core.run(core.Model.validating(model, X, y, tuned.sweep_.folds, core.mse, name, values))
    np.testing.assert_allclose(tuned.sweep_.errors, plain, rtol=1e-7)
    np.testing.assert_allclose(tuned.coef_, model.but(**{name: tuned.best_}).fit(X, y).coef_, atol=1e-8)


def test_the_default_path_runs_from_almost_no_weights_to_least_squares():
    X, y = sample(3)
    path, free = core.elastic_net_path(X, y), core.LeastSquares().fit(X, y).coef_
    assert np.abs(path.coef[0]).max() < 0.02 * np.abs(free).max()
    np.testing.assert_allclose(path.coef[-1], free, atol=1e-3)
    for i in (20, 50):
        np.testing.assert_allclose(path.coef[i], core.ElasticNet(path.lams[i]).fit(X, y).coef_, atol=1e-9)


@pytest.mark.parametrize("mix", [-0.1, 1.5, "half", np.nan])
def test_a_bad_mix_is_named(mix):
    with pytest.raises(core.InputError, match="mix"):
        core.ElasticNet(1, mix).fit(*sample(4))


@pytest.mark.parametrize("shape", [(60, 6), (15, 40)])
def test_it_agrees_with_scikit_learn(shape):
    linear = pytest.importorskip("sklearn.linear_model")
    X, y = sample(5, *shape)
    theirs = linear.ElasticNet(20 * 1.7 / (2 * len(y)), l1_ratio=0.3 / 1.7, tol=1e-13, max_iter=10**5).fit(
        X, y
    )
    np.testing.assert_allclose(
        core.ElasticNet(20, 0.3, scale="none").fit(X, y).coef_, theirs.coef_, atol=1e-8
    )
