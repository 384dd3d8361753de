import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import core
from core import textbook
from tests.core.models.test_logistic import quietly, seeds

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "error::core.FitWarning")
SIZES = ["sepal_length", "sepal_width", "petal_length", "petal_width"]


def sample(seed=0, n=120, d=3, K=3):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, d))
    y = (X @ rng.normal(size=(d, K)) / np.sqrt(d) + rng.gumbel(size=(n, K))).argmax(axis=1)
    y[:K] = range(K)
    return X, y


def weights(model):
    return np.column_stack([model.intercept_, model.coef_])


def test_two_groups_get_their_own_shares():
    model = core.Logistic().fit([0] * 4 + [1] * 6, list("aabc" + "abbccc"))
    assert model.predict_proba([0, 1]) == pytest.approx(
        np.array([[2, 1, 1], [1, 2, 3]]) / [[4], [6]], abs=1e-12
    )
    assert model.predict([0, 1]).tolist() == ["a", "c"]
    assert model.equation(target="kind").splitlines()[0] == "score(kind is a) = 0.462098 − 1.05935·x"
    assert (model.notes(), model.separable_, model.standard_errors_) == ([], False, None)
    assert model.fit([0, 1, 0, 1, 1], list("aabbb")).decision_function([0]).shape == (1,)


@given(seeds, st.sampled_from([0, 1e-3, 5]), st.integers(3, 5))
def test_the_textbooks_gradient_vanishes_at_the_fit(seed, lam, K):
    X, y = sample(seed, n=200, K=K)
    model, H = core.Logistic(lam, scale="none").fit(X, y), core.with_constant(X)
    W = weights(model)
    assert np.abs(textbook.softmax_gradient(H, y, W, lam)).max() < 1e-7
    assert np.abs(W.sum(axis=0)).max() < 1e-10
    assert model.log_likelihood_ == pytest.approx(textbook.softmax_log_likelihood(H, y, W))
    assert model.predict_proba(X) == pytest.approx(textbook.class_probabilities(H @ W.T))


def test_the_textbooks_ascent_ends_at_the_fit():
    X, y = sample()
    *_, W = textbook.softmax_ascent(core.with_constant(X), y, np.zeros((3, 4)), 0.01, lam=2)
    assert weights(core.Logistic(2, scale="none").fit(X, y)) == pytest.approx(W, abs=1e-6)


@pytest.mark.parametrize("n", [150, 3000])
def test_it_agrees_with_scikit_learn_and_statsmodels(n):
    linear = pytest.importorskip("sklearn.linear_model")
    MNLogit = pytest.importorskip("statsmodels.discrete.discrete_model").MNLogit
    X, y = sample(n=n, K=4)
    peer = linear.LogisticRegression(C=1 / 6, solver="newton-cholesky", tol=1e-12).fit(X, y)
    assert weights(core.Logistic(3, scale="none").fit(X, y)) == pytest.approx(weights(peer), abs=1e-8)
    peer = MNLogit(y, core.with_constant(np.column_stack([x**p for x in X.T + 3 for p in (1, 2)]))).fit(
        disp=0
    )
    W = weights(core.Logistic(degree=2).fit(X + 3, y))
    assert W[1:] - W[0] == pytest.approx(peer.params.T, abs=1e-7)


@pytest.mark.parametrize("lam", [0, 2])
def test_units_order_and_idle_columns_do_not_matter(lam):
    X, y = sample()
    odd = np.column_stack([X * [1e-12, 1e12, 1] + [0, 0, 1e6], np.full(len(X), 0.1)])
    model = core.Logistic(lam).fit(odd[::-1], 2 - y[::-1])
    assert model.predict_proba(odd)[:, ::-1] == pytest.approx(
        core.Logistic(lam).fit(X, y).predict_proba(X), abs=1e-8
    )
    assert "x4 has the same value" in model.notes()[0]


def test_it_starts_from_its_own_scaled_weights_and_recovers_from_wild_ones():
    X, y = sample()
    model = core.Logistic(1).fit(X, y)
    assert model.but(start=model.scaled_weights_).fit(X, y).trace_.updates == 1
    assert model.but(start=-300 * model.scaled_weights_).fit(X, y).coef_ == pytest.approx(model.coef_)
    with pytest.raises(core.InputError, match="each of the 3 classes"):
        model.but(start=[0, 0, 0, 0]).fit(X, y)


def test_a_reused_hessian_that_converges_slowly_still_ends_at_the_optimum():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(3000, 5))
    y = (1.5 * X[:, :3] @ rng.normal(size=(3, 100)) + rng.gumbel(size=(3000, 100))).argmax(axis=1)
    model = core.Logistic(1, scale="none").fit(X, y)
    miss = (y[:, None] == model.classes_) - model.predict_proba(X)
    assert 2 * model.coef_ == pytest.approx(miss.T @ X, abs=1e-9)


def test_many_nearly_separable_rows_under_a_faint_penalty_reach_the_optimum():
    rng = np.random.default_rng(0)
    X = rng.lognormal(sigma=2, size=(1000, 25))
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    y = (30 * X @ rng.normal(size=(25, 6)) + rng.gumbel(size=(1000, 6))).argmax(axis=1)
    model = core.Logistic(1e-7, scale="none").fit(X, y)
    miss = (y[:, None] == model.classes_) - model.predict_proba(X)
    assert 2e-7 * model.coef_ == pytest.approx(miss.T @ X, abs=1e-9)


@pytest.mark.parametrize("seed", range(5))
def test_huge_unscaled_powers_that_tell_little_about_the_classes_reach_the_optimum(seed):
    rng = np.random.default_rng(seed)
    x, y = 1000 * rng.lognormal(sigma=3, size=200), rng.integers(0, 6, 200)
    model = core.Logistic(1, scale="none", degree=3).fit(x[:, None], y)
    miss = (y[:, None] == model.classes_) - model.predict_proba(x[:, None])
    assert miss.sum(axis=0) == pytest.approx(0, abs=1e-6)


def test_the_irises_have_no_finite_optimum_and_it_says_which_are_apart():
    iris = core.load("iris")
    with pytest.warns(core.FitWarning, match="no finite optimum"):
        model = core.Pipeline(SIZES, core.Logistic()).fit(iris, iris["species"])
    assert model.notes()[1] == "A boundary separates setosa from versicolor; setosa from virginica."
    assert model.score(iris, iris["species"]) == pytest.approx(148 / 150)
    assert not model.but(lam=0.1).fit(iris, iris["species"]).separable_


@given(seeds, st.integers(5, 40), st.integers(1, 4), st.booleans())
def test_separation_agrees_with_a_linear_program(seed, n, d, tied):
    linprog = pytest.importorskip("scipy.optimize").linprog
    X, y = sample(seed, n, d)
    X, E = X.round() if tied else X, np.eye(3)
    S = np.array(
        [np.kron(E[own] - E[k], h) for h, own in zip(core.with_constant(X), y, strict=True) for k in range(3)]
    )
    separable = linprog(-S.sum(axis=0), A_ub=-S, b_ub=np.zeros(len(S)), bounds=(-1, 1)).fun < -1e-7
    assert quietly(core.Logistic(), X, y).separable_ == separable


@pytest.mark.parametrize("apart", [False, True])
def test_separation_is_judged_where_the_linear_program_would_be_too_large(apart):
    X, y = sample(n=5000, d=8, K=8)
    X[:, 0] += 20 * apart * (y == 0)
    model = quietly(core.Logistic(), X, y)
    assert (model.separable_, model.separated_) == (apart, [(0, k) for k in range(1, 8)] * apart)


@pytest.mark.parametrize("loss", ["error-rate", "log-loss"])
@pytest.mark.parametrize(
    ("n", "d", "K", "rare"), [(60, 3, 4, False), (60, 2, 2, True), (30, 40, 3, True), (2000, 12, 3, False)]
)
def test_tuning_equals_plain_refits(loss, n, d, K, rare):
    X, y = sample(n=n, d=d, K=K)
    y, lams, model = np.array(list("abcd"))[y], [0.01, 30, 1], core.Logistic()
    y[-1] = "z" if rare else y[-1]
    sweep = core.run(core.tuning(model, "lam", lams, X, y, folds=3, loss=loss))
    plain = core.run(core.Model.validating(model, X, y, sweep.folds, sweep.loss, "lam", lams))
    assert sweep.errors == pytest.approx(plain, rel=1e-8)


def test_tuned_classifiers_are_compared_on_all_the_irises():
    iris = core.load("iris")
    models = {
        "softmax": core.Tuned(core.Pipeline(SIZES, core.Logistic()), "lam", [0.01, 1, 100], folds=3),
        "vote": core.Tuned(core.Pipeline(SIZES, core.NeighborVote()), "k", [3, 9], folds=3),
    }
    *errors, baseline = core.compare(models, iris, iris["species"], folds=3).mean.values()
    assert max(errors) < 0.08
    assert baseline > 0.6


@pytest.mark.parametrize(
    ("model", "labels", "cause"),
    [
        (core.Logistic(), np.arange(120), "quantity"),
        (core.Logistic(), np.arange(120) % 80 / 7, "quantity"),
        (core.Logistic(degree=12), np.arange(120) % 60, "too many"),
        (core.Perceptron(), np.arange(120) % 3, "two classes apart"),
        (core.GradientAscent(), np.arange(120) % 3, "two classes apart"),
    ],
)
def test_labels_that_it_cannot_take(model, labels, cause):
    with pytest.raises(core.InputError, match=cause):
        model.fit(sample()[0], labels)


@pytest.mark.parametrize("model", [core.Logistic(1), core.NeighborVote(5)], ids=repr)
def test_a_class_that_a_fold_never_saw_is_a_mistake_and_is_named(model):
    X, y = sample(n=60)
    y = np.array(["a", "b", "c", "rare"])[np.append(y[:-1], 3)]
    with pytest.warns(core.FitWarning, match=r"no example of rare \(1 row\)"):
        result = core.cross_validate(model, X, y, folds=3, shuffle=False, loss="log-loss")
    chances = model.but().fit(X[:40], y[:40]).predict_proba(X[40:])
    assert result.errors[2] == pytest.approx(core.log_loss(y[40:], chances, classes=["a", "b", "c"]))
    assert result.errors[2] > 36 / 20
    assert core.run(core.comparing({"it": model}, X, y, folds=3)).notes == list(result.notes)
    assert core.run(core.tuning(model, "scale", ["none"], X, y, folds=3)).notes == result.notes


def test_a_class_that_comes_late_is_named_and_one_class_alone_is_refused():
    X, y = sample(n=60)
    y[[35, 55]] = 3
    in_time = core.make_folds(60, 3, time=np.arange(60))
    assert "3 (2 rows)" in core.run(core.cross_validating(core.Logistic(1), X, y, in_time)).notes[0]
    assert core.cross_validate(core.Logistic(1), X, y, 3).notes == ()
    with pytest.raises(core.InputError, match="all the classes but one"):
        core.cross_validate(core.Logistic(1), X, [0] * 50 + [1, 2] * 5, 3, shuffle=False)
