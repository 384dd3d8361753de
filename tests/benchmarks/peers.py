"""The routes that scikit-learn, statsmodels, mlxtend and pandas offer for each task of jobs.py.

A route is a peer's own estimator or selector, at most called in a plain loop over folds and values, which
skips GridSearchCV's overhead. Iterative peers keep their default tolerances, so they agree less closely.
"""

import io
from dataclasses import dataclass
from functools import partial
from itertools import combinations

import numpy as np
import pandas as pd
import statsmodels.api as sm
from mlxtend.feature_selection import SequentialFeatureSelector
from mlxtend.regressor import LinearRegression as PlainRegression
from scipy import sparse, stats
from scipy.linalg import block_diag, null_space
from sklearn import linear_model as linear
from sklearn import neighbors
from sklearn.model_selection import KFold
from sklearn.preprocessing import PolynomialFeatures, SplineTransformer
from statsmodels.stats.outliers_influence import variance_inflation_factor

from tests.benchmarks import jobs
from tests.benchmarks.jobs import BANDWIDTH, BANDWIDTHS, DEGREES, FOLDS, NEIGHBORS


@dataclass(frozen=True)
class Peers:
    """Routes by name. Each must match Fitlab's numbers to `tolerance`, relative to their largest.

    A route that tries its own values returns only its least CV error, which must match Fitlab's least.
    """

    routes: dict
    tolerance: float = 1e-8


def fitted(make, target=lambda y: y, method="predict"):
    def route(X, y):
        model, new, t = make(X, y), jobs.queries(X), target(y)
        return lambda: getattr(model.fit(X, t), method)(new)

    return route


def only(when, route):
    """Skip a route at the sizes where it is known to be far slower than another, to keep the run short."""
    return lambda X, y: route(X, y) if when(X) else None


def timed(function):
    return lambda X, y: partial(function, X, y)


def is_tall(X):
    return len(X) > X.shape[1]


def is_small(X):
    return X.size < 5000


def folds_of(X, y):
    for train, held in KFold(FOLDS).split(X):
        yield X[train], y[train], X[held], y[held]


def mse(y, predicted):
    return np.mean((y - predicted) ** 2, axis=-1)


def normal_equations():
    return PlainRegression(method="direct")


def powers(X, degree):
    return PolynomialFeatures(degree, include_bias=False).fit_transform(X / 4)


def polynomial(make):
    return timed(lambda X, y: make().fit(powers(X, 8), y).predict(powers(jobs.queries(X), 8)))


def predicting(model):
    return lambda X, y: partial(model.fit(X, y).predict, X)


def lasso(X, y, kind=linear.Lasso, **options):
    return kind(jobs.lasso_lam(X, y) / (2 * len(X)), **options)


def quantile(X, y):
    return (
        sm.QuantReg(y, sm.add_constant(X))
        .fit(0.753)
        .predict(sm.add_constant(jobs.queries(X), has_constant="add"))
    )


def descent(X, y):
    # mlxtend steps by η Hᵀ(y − Hw), which is half the gradient of the RSS.
    model = PlainRegression("sgd", 2 * jobs.descent_step(X), jobs.DESCENT_STEPS, minibatches=1, random_seed=0)
    return model.fit(X, y).predict(jobs.queries(X))


def perceptron(X, y):
    X, side = jobs.separable(X)

    def call():
        # With no rule for stopping at a clean pass, it is given the first power of two that is enough.
        return linear.Perceptron(max_iter=passes, tol=None, shuffle=False).fit(X, side).predict(X)

    passes = 1
    while (call() != side).any():
        passes *= 2
    return call


def kernel_regression(kind):
    def call(X, y):
        model = sm.nonparametric.KernelReg(y, X, "c" * X.shape[1], kind, [BANDWIDTH] * X.shape[1])
        return model.fit(jobs.queries(X))[0]

    return timed(call)


def gaussian_neighbors(X, y):
    return neighbors.KNeighborsRegressor(
        len(X), weights=lambda d: np.exp(-0.5 * (d / BANDWIDTH) ** 2), algorithm="brute"
    )


def ridge_at_once(X, y):
    """Ridge takes one alpha per target, so a copy of y for each λ shares the products of X."""
    lams, errors = jobs.ridge_lams(X), []
    for train, t, held, truth in folds_of(X, y):
        model = linear.Ridge(lams).fit(train, np.broadcast_to(t[:, None], (len(t), len(lams))))
        errors.append(mse(truth, model.predict(held).T))
    curve = np.mean(errors, axis=0)
    linear.Ridge(lams[curve.argmin()]).fit(X, y)
    return curve


def ridge_leaving_one_out(X, y):
    return linear.RidgeCV(jobs.ridge_lams(X), store_cv_results=True).fit(X, y).cv_results_.mean(axis=0)


def lasso_cv(X, y):
    alphas = jobs.lasso_lams(X, y) / (2 * len(X) * (FOLDS - 1) / FOLDS)
    return lambda: linear.LassoCV(alphas=alphas, cv=FOLDS).fit(X, y).mse_path_.mean(axis=1)[::-1]


def elastic_net_cv(X, y):
    """Its ‖w‖² counts half, so mix 0.5 is l1_ratio 1/3."""
    alphas = jobs.elastic_net_lams(X, y) * 0.75 / (len(X) * (FOLDS - 1) / FOLDS)
    model = linear.ElasticNetCV(l1_ratio=1 / 3, alphas=alphas, cv=FOLDS)
    return lambda: model.fit(X, y).mse_path_.mean(axis=1)[::-1]


def lasso_lars_cv(X, y):
    return linear.LassoLarsCV(cv=FOLDS).fit(X, y).mse_path_.mean(axis=1).min()


LOGISTIC_SOLVERS = ("lbfgs", "newton-cholesky")


def logistic(target):
    routes = {
        f"scikit-learn LogisticRegression, {solver}": fitted(
            lambda X, y, solver=solver: linear.LogisticRegression(solver=solver), target, "predict_proba"
        )
        for solver in LOGISTIC_SOLVERS
    }
    return Peers(routes, tolerance=1e-2)


def logistic_cv(target):
    def route(solver, X, y):
        t = target(y)
        model = linear.LogisticRegressionCV(
            Cs=1 / (2 * jobs.logistic_lams(X)),
            cv=KFold(FOLDS),
            solver=solver,
            scoring="neg_log_loss",
            use_legacy_attributes=False,
        )
        return lambda: -model.fit(X, t).scores_.mean(axis=0).ravel()

    routes = {
        f"scikit-learn LogisticRegressionCV, {solver}": partial(route, solver) for solver in LOGISTIC_SOLVERS
    }
    return Peers(routes, tolerance=1e-2)


def degrees(make):
    def call(X, y):
        H = powers(X, max(DEGREES))
        errors = [
            [mse(truth, make().fit(train[:, :p], t).predict(held[:, :p])) for p in DEGREES]
            for train, t, held, truth in folds_of(H, y)
        ]
        curve = np.mean(errors, axis=0)
        make().fit(H[:, : DEGREES[curve.argmin()]], y)
        return curve

    return timed(call)


def splines(make):
    """SplineTransformer's B-splines, made natural by mixing them to have no curvature at the ends."""

    def fit(X, y, pieces):
        knots = np.quantile(X, np.linspace(0, 1, pieces + 1), axis=0)
        basis = SplineTransformer(knots=knots, extrapolation="linear", include_bias=False).fit(X)
        bends = (each(ends, 2)[:, :-1] for each, ends in zip(basis.bsplines_, knots[[0, -1]].T, strict=True))
        mixes = block_diag(*map(null_space, bends))
        model = make().fit(basis.transform(X) @ mixes, y)
        return lambda new: model.predict(basis.transform(new) @ mixes)

    def call(X, y):
        errors = [
            [mse(truth, fit(train, t, pieces)(held)) for pieces in jobs.PIECES]
            for train, t, held, truth in folds_of(X, y)
        ]
        curve = np.mean(errors, axis=0)
        fit(X, y, jobs.PIECES[curve.argmin()])
        return curve

    return timed(call)


def neighbor_counts(cached):
    """With `cached`, one search per fold makes a graph that serves every k."""

    def call(X, y):
        errors = []
        for train, t, held, truth in folds_of(X, y):
            model = neighbors.KNeighborsRegressor(max(NEIGHBORS)).fit(train, t)
            if cached:
                held = model.kneighbors_graph(held, mode="distance")
                unused = type(held)(sparse.eye(len(t)))
                model = neighbors.KNeighborsRegressor(metric="precomputed").fit(unused, t)
            errors.append([mse(truth, model.set_params(n_neighbors=k).predict(held)) for k in NEIGHBORS])
        return np.mean(errors, axis=0)

    return timed(call)


def bandwidths(X, y):
    model = sm.nonparametric.KernelReg(y, X, "c" * X.shape[1], "lc", [1.0] * X.shape[1])
    return np.ravel([model.cv_loo(np.full(X.shape[1], width), model.est["lc"]) for width in BANDWIDTHS])


def bandwidths_by_folds(X, y):
    errors, inputs = [], X.shape[1]
    for train, t, held, truth in folds_of(X, y):
        models = (sm.nonparametric.KernelReg(t, train, "c" * inputs, "lc", [w] * inputs) for w in BANDWIDTHS)
        errors.append([mse(truth, model.fit(held)[0]) for model in models])
    return np.mean(errors, axis=0)


def rss(X, y):
    return len(y) * mse(y, normal_equations().fit(X, y).predict(X))


def every_subset(X, y):
    columns = range(X.shape[1])
    return [min(rss(X[:, chosen], y) for chosen in combinations(columns, size + 1)) for size in columns]


def stepwise(X, y, forward=True):
    selector = SequentialFeatureSelector(
        normal_equations(),
        X.shape[1] if forward else 1,
        forward=forward,
        scoring=lambda model, X, y: -len(y) * mse(y, model.predict(X)),
        cv=0,
        clone_estimator=False,
    )
    return [subset for _, subset in sorted(selector.fit(X, y).subsets_.items())]


def stepwise_rss(forward):
    return timed(lambda X, y: [-subset["avg_score"] for subset in stepwise(X, y, forward)])


def subset_sizes(X, y):
    errors = []
    for train, t, held, truth in folds_of(X, y):
        subsets = [subset["feature_idx"] for subset in stepwise(train, t)]
        errors.append(
            [mse(truth, normal_equations().fit(train[:, s], t).predict(held[:, s])) for s in subsets]
        )
    stepwise(X, y)
    return np.mean(errors, axis=0)


def summary(method):
    def call(X, y):
        fit = sm.OLS(y, sm.add_constant(X)).fit(method)
        overall = [fit.rsquared, fit.rsquared_adj, fit.fvalue, fit.f_pvalue, fit.llf]
        return np.concatenate([fit.tvalues, fit.pvalues, fit.conf_int().ravel(), overall])

    return timed(call)


def logistic_summary(X, y):
    fit = sm.Logit(jobs.labels(y), sm.add_constant(X)).fit(disp=0)
    return np.concatenate(
        [fit.tvalues, fit.pvalues, fit.conf_int().ravel(), [fit.llr_pvalue, fit.aic, fit.bic]]
    )


def inflation(X, y):
    H = sm.add_constant(X)
    return [variance_inflation_factor(H, j, standardize=False) for j in range(1, H.shape[1])]


def resampled_weights(X, y, rows):
    fit = normal_equations().fit(X.take(rows, axis=0), y[rows])
    return np.append(fit.b_, fit.w_)


def bootstrap_loop(X, y):
    rng, N = np.random.default_rng(0), len(y)
    drawn = [resampled_weights(X, y, rng.integers(N, size=N)) for _ in range(jobs.RESAMPLES)]
    return np.std(drawn, axis=0, ddof=1)


def scipy_bootstrap(X, y):
    options = {
        "n_resamples": jobs.RESAMPLES,
        "batch": 100,
        "method": "percentile",
        "vectorized": False,
        "rng": 0,
    }
    return stats.bootstrap([np.arange(len(y))], partial(resampled_weights, X, y), **options).standard_error


def reading(X, y):
    text = jobs.as_csv(X, y)
    return lambda: pd.read_csv(io.BytesIO(text))["y"].to_numpy()


def reading_workbook(engine, X, y):
    content = jobs.as_xlsx(X, y)
    return lambda: pd.read_excel(io.BytesIO(content), engine=engine)["y"].to_numpy()


def nearest(kind, k, target=lambda y: y):
    def route(algorithm, when):
        return only(when, fitted(lambda X, y: kind(k, algorithm=algorithm), target))

    return Peers(
        {
            f"scikit-learn {kind.__name__}, kd-tree": route("kd_tree", lambda X: X.shape[1] <= 8),
            f"scikit-learn {kind.__name__}, brute": route("brute", lambda X: len(X) <= 20_000),
        }
    )


LASSO = Peers(
    {
        "scikit-learn Lasso": fitted(lasso),
        "scikit-learn Lasso, Gram": only(is_tall, fitted(partial(lasso, precompute=True))),
        "scikit-learn LassoLars": fitted(partial(lasso, kind=linear.LassoLars, fit_path=False)),
    },
    tolerance=1e-2,
)

PEERS = {
    "least squares": Peers(
        {
            "scikit-learn LinearRegression": fitted(lambda X, y: linear.LinearRegression()),
            "mlxtend LinearRegression": fitted(lambda X, y: normal_equations()),
        }
    ),
    "polynomial": Peers(
        {
            "scikit-learn LinearRegression": polynomial(linear.LinearRegression),
            "mlxtend LinearRegression": polynomial(normal_equations),
        },
        tolerance=1e-6,
    ),
    "ridge": Peers({"scikit-learn Ridge": fitted(lambda X, y: linear.Ridge(10))}),
    "lasso": LASSO,
    "linear predict": Peers(
        {
            "scikit-learn LinearRegression": predicting(linear.LinearRegression()),
            "mlxtend LinearRegression": predicting(normal_equations()),
        }
    ),
    "quantile": Peers({"statsmodels QuantReg": timed(quantile)}, tolerance=1e-3),
    "gradient descent": Peers({"mlxtend LinearRegression, sgd": timed(descent)}, tolerance=1e-3),
    "coordinate descent": LASSO,
    "logistic": logistic(jobs.labels),
    "softmax": logistic(jobs.grades),
    "perceptron": Peers({"scikit-learn Perceptron": perceptron}),
    "k-NN": nearest(neighbors.KNeighborsRegressor, 10),
    "k-NN vote": nearest(neighbors.KNeighborsClassifier, 11, jobs.labels),
    "kernel regression": Peers(
        {
            "statsmodels KernelReg": kernel_regression("lc"),
            "scikit-learn KNeighborsRegressor, Gaussian weights": only(
                lambda X: len(X) <= 5000, fitted(gaussian_neighbors)
            ),
        }
    ),
    "locally weighted": Peers({"statsmodels KernelReg": kernel_regression("ll")}, tolerance=1e-6),
    "LOWESS": Peers(
        {
            "statsmodels lowess": timed(
                lambda X, y: sm.nonparametric.lowess(y, X[:, 0], 0.1, return_sorted=False)
            )
        },
        tolerance=1e-6,
    ),
    "ridge by CV": Peers({"scikit-learn Ridge, all λ per fold": timed(ridge_at_once)}),
    "ridge by leave-one-out": Peers(
        {"scikit-learn RidgeCV": timed(ridge_leaving_one_out)},
        tolerance=1e-6,
    ),
    "lasso by CV": Peers(
        {
            "scikit-learn LassoCV": lasso_cv,
            "scikit-learn LassoLarsCV": timed(lasso_lars_cv),
        },
        tolerance=1e-2,
    ),
    "coordinate descent by CV": Peers({"scikit-learn LassoCV": lasso_cv}, tolerance=1e-2),
    "logistic by CV": logistic_cv(jobs.labels),
    "softmax by CV": logistic_cv(jobs.grades),
    "elastic net by CV": Peers({"scikit-learn ElasticNetCV": elastic_net_cv}, tolerance=1e-2),
    "spline pieces by CV": Peers(
        {
            "SplineTransformer with mlxtend LinearRegression": splines(normal_equations),
            "SplineTransformer with LinearRegression": only(is_small, splines(linear.LinearRegression)),
        },
        tolerance=1e-6,
    ),
    "degree by CV": Peers(
        {
            "mlxtend LinearRegression": degrees(normal_equations),
            "scikit-learn LinearRegression": only(is_small, degrees(linear.LinearRegression)),
        },
        tolerance=1e-4,
    ),
    "k by CV": Peers(
        {
            "scikit-learn KNeighborsRegressor": only(is_small, neighbor_counts(cached=False)),
            "scikit-learn KNeighborsRegressor, cached graph": neighbor_counts(cached=True),
        }
    ),
    "bandwidth by leave-one-out": Peers({"statsmodels KernelReg.cv_loo": timed(bandwidths)}),
    "bandwidth by CV": Peers({"statsmodels KernelReg": timed(bandwidths_by_folds)}),
    "all subsets": Peers({"mlxtend LinearRegression on each": timed(every_subset)}),
    "forward stepwise": Peers({"mlxtend SequentialFeatureSelector": stepwise_rss(forward=True)}),
    "backward stepwise": Peers({"mlxtend SequentialFeatureSelector": stepwise_rss(forward=False)}),
    "subset size by CV": Peers({"mlxtend SequentialFeatureSelector": timed(subset_sizes)}),
    "least squares with its summary": Peers(
        {f"statsmodels OLS, {way}": summary(way) for way in ("pinv", "qr")}
    ),
    "logistic with its summary": Peers({"statsmodels Logit": timed(logistic_summary)}, tolerance=1e-6),
    "VIF": Peers({"statsmodels variance_inflation_factor": timed(inflation)}),
    "bootstrap": Peers(
        {
            "a loop of mlxtend LinearRegression": timed(bootstrap_loop),
            "scipy.stats.bootstrap of mlxtend LinearRegression": only(is_small, timed(scipy_bootstrap)),
        }
    ),
    "read CSV": Peers({"pandas read_csv": reading}),
    "read workbook": Peers(
        {f"pandas read_excel, {each}": partial(reading_workbook, each) for each in ("calamine", "openpyxl")}
    ),
}
