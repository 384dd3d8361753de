"""Fitlab's side of every benchmark. It needs only NumPy and core, so it also runs inside the page's runtime.

A job is a task on a data set. A task takes (X, y), prepares, and returns the call to time.
That call returns numbers, which the peers in peers.py must reproduce.

The inputs come standardised and shuffled, and the models use scale="none" and unshuffled folds, because the
peers' fastest routes can't learn a scaling inside each fold.
"""

import io
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

import core

FOLDS = 10
DEGREES = range(1, 11)
PIECES = range(1, 11)
NEIGHBORS = range(1, 21)
BANDWIDTHS = np.geomspace(0.15, 1.5, 8)
BANDWIDTH = 0.5
DESCENT_STEPS = 200
RESAMPLES = 1000


@lru_cache(maxsize=4)
def data(source, rows, columns):
    """X and y: "simulated" (correlated inputs, five of which matter), "curve", "concrete" or "houses"."""
    rng = np.random.default_rng(0)
    if source in ("simulated", "curve"):
        X = rng.normal(size=(rows, columns)) + 0.7 * rng.normal(size=(rows, 1))
        signal = X[:, :5].sum(axis=1) if source == "simulated" else 3 * np.sin(1.5 * X).sum(axis=1)
        y = signal + rng.normal(size=rows)
    else:
        table, target = core.load(source), core.DATASETS[source].target
        # sqft_basement is a difference of two other columns, which some peers can't fit.
        names = [
            name for name in table.columns if name not in (target, "id", "date", "zipcode", "sqft_basement")
        ]
        X = np.column_stack([table.numbers(name) for name in names])
        if columns > len(names):
            zipcode = np.asarray(table["zipcode"])
            X = np.column_stack([X, zipcode[:, None] == np.unique(zipcode)[1:]])
        chosen = rng.permutation(len(table))[:rows]
        X, y = X[chosen, :columns], table.numbers(target)[chosen]
    assert X.shape == (rows, columns)
    return np.ascontiguousarray((X - X.mean(axis=0)) / X.std(axis=0)), y


def queries(X):
    """New rows to predict: a tenth as many as the training rows, up to 2,000."""
    return X[: min(len(X) // 10, 2000)] * 0.9 + 0.01


def labels(y):
    return (y > np.median(y)).astype(int)


def grades(y):
    """Four classes of equal size."""
    return np.searchsorted(np.quantile(y, [0.25, 0.5, 0.75]), y)


def logistic_lams(X):
    return np.geomspace(1, 1e-4, 10) * len(X)


def separable(X):
    """The rows of X moved apart along one direction, and which side each is on."""
    side = X.sum(axis=1) > 0
    return X + np.where(side, 0.02, -0.02)[:, None], side.astype(int)


def ridge_lams(X):
    return np.geomspace(1e-4, 10, 30) * len(X)


def lasso_lams(X, y):
    """Thirty values over the three decades below the λ that leaves no features, like scikit-learn's."""
    return np.geomspace(1e-3, 1, 30) * 2 * np.abs((y - y.mean()) @ X).max()


def lasso_lam(X, y):
    return float(lasso_lams(X, y)[15])


def elastic_net_lams(X, y):
    """At mix 0.5, from where the ridge part hardly shrinks a weight to where few weights are left."""
    return 2 * lasso_lams(X, y / y.std())


def descent_step(X):
    return 0.4 / X.size


def as_csv(X, y):
    lines = [",".join(f"x{j}" for j in range(X.shape[1])) + ",kind,y"]
    for row, target in zip(X.tolist(), y.tolist(), strict=True):
        lines.append(",".join([*(f"{x:.5g}" for x in row), "ab"[target > 0], f"{target:.7g}"]))
    return "\n".join(lines).encode()


def as_xlsx(X, y):
    """The same table as a workbook. The page can't write one, so in_browser.py hands it over."""
    import openpyxl

    book, saved = openpyxl.Workbook(write_only=True), io.BytesIO()
    sheet, table = book.create_sheet(), core.read_table(as_csv(X, y))
    for row in [table.columns, *zip(*(table[name].tolist() for name in table.columns), strict=True)]:
        sheet.append(row)
    book.save(saved)
    return saved.getvalue()


def fitted(make, target=lambda y: y, method="predict"):
    """The task of fitting make(X, y), then predicting the queries."""

    def task(X, y):
        model, new, t = make(X, y), queries(X), target(y)
        return lambda: getattr(model.but().fit(X, t), method)(new)

    return task


def tuned(model, name, values, folds=FOLDS):
    """The task of finding the CV error of each of values(X, y), then refitting the best."""

    def task(X, y):
        tuner = core.Tuned(model, name, values(X, y), folds, shuffle=False)
        return lambda: tuner.but().fit(X, y).sweep_.mean

    return task


def splines_tuned(X, y):
    """The task of finding the CV error of each number of pieces, with a spline an input, then refitting."""
    table = core.Table({f"x{j}": x for j, x in enumerate(X.T)})
    model = core.Pipeline([f"spline({name})" for name in table.columns], core.LeastSquares())
    tuner = core.Tuned(model, "pieces", PIECES, FOLDS, shuffle=False)
    return lambda: tuner.but().fit(table, y).sweep_.mean


def logistic_tuned(target):
    """The task of finding the CV log loss of each penalty, then refitting the best."""

    def task(X, y):
        tuner = core.Tuned(
            core.Logistic(scale="none"), "lam", logistic_lams(X), FOLDS, shuffle=False, loss="log-loss"
        )
        t = target(y)
        return lambda: tuner.but().fit(X, t).sweep_.mean

    return task


def searched(search):
    """The task of finding the RSS of the search's subset of each size."""
    return lambda X, y: lambda: core.search_subsets(X, y, search).rss[1:]


def predicting(X, y):
    model = core.LeastSquares().fit(X, y)
    return lambda: model.predict(X)


def perceptron(X, y):
    X, side = separable(X)
    return lambda: core.Perceptron(scale="none").fit(X, side).predict(X)


def lowess(X, y):
    return lambda: core.Lowess(span=0.1).fit(X, y).fitted_


def summary(X, y):
    found = core.LeastSquares().fit(X, y).inference_
    overall = [found.r_squared, found.adjusted_r_squared, found.f, found.f_p_value, found.log_likelihood]
    return np.concatenate([found.t, found.p_values, found.intervals().ravel(), overall])


def logistic_summary(X, y):
    found = core.Logistic().fit(X, labels(y)).inference_
    overall = [found.overall.p_value, found.aic, found.bic]
    return np.concatenate([found.z, found.p_values, found.intervals().ravel(), overall])


def reading(content):
    return lambda: core.read_table(content)["y"]


TASKS = {
    "least squares": fitted(lambda X, y: core.LeastSquares()),
    "polynomial": fitted(lambda X, y: core.LeastSquares(degree=8)),
    "ridge": fitted(lambda X, y: core.Ridge(10, scale="none")),
    "lasso": fitted(lambda X, y: core.Lasso(lasso_lam(X, y), scale="none")),
    "linear predict": predicting,
    "quantile": fitted(lambda X, y: core.Quantile(0.753)),
    "gradient descent": fitted(
        lambda X, y: core.GradientDescent(
            scale="none", step=descent_step(X), tolerance=0, max_iterations=DESCENT_STEPS
        )
    ),
    "coordinate descent": fitted(lambda X, y: core.CoordinateDescent(lasso_lam(X, y), scale="none")),
    "logistic": fitted(lambda X, y: core.Logistic(0.5, scale="none"), labels, "predict_proba"),
    "softmax": fitted(lambda X, y: core.Logistic(0.5, scale="none"), grades, "predict_proba"),
    "perceptron": perceptron,
    "k-NN": fitted(lambda X, y: core.NearestNeighbors(10, scale="none")),
    "k-NN vote": fitted(lambda X, y: core.NeighborVote(11, scale="none"), labels),
    "kernel regression": fitted(lambda X, y: core.KernelRegression(BANDWIDTH, scale="none")),
    "locally weighted": fitted(lambda X, y: core.LocallyWeighted(BANDWIDTH, scale="none")),
    "LOWESS": lowess,
    "ridge by CV": tuned(core.Ridge(scale="none"), "lam", lambda X, y: ridge_lams(X)),
    "ridge by leave-one-out": tuned(core.Ridge(scale="none"), "lam", lambda X, y: ridge_lams(X), "loo"),
    "lasso by CV": tuned(core.Lasso(scale="none"), "lam", lasso_lams),
    "coordinate descent by CV": tuned(core.CoordinateDescent(scale="none"), "lam", lasso_lams),
    "logistic by CV": logistic_tuned(labels),
    "softmax by CV": logistic_tuned(grades),
    "elastic net by CV": tuned(core.ElasticNet(scale="none"), "lam", elastic_net_lams),
    "degree by CV": tuned(core.LeastSquares(), "degree", lambda X, y: DEGREES),
    "spline pieces by CV": splines_tuned,
    "k by CV": tuned(core.NearestNeighbors(scale="none"), "k", lambda X, y: NEIGHBORS),
    "bandwidth by leave-one-out": tuned(
        core.KernelRegression(scale="none"), "bandwidth", lambda X, y: BANDWIDTHS, "loo"
    ),
    "bandwidth by CV": tuned(core.KernelRegression(scale="none"), "bandwidth", lambda X, y: BANDWIDTHS),
    "all subsets": searched("all"),
    "forward stepwise": searched("forward"),
    "backward stepwise": searched("backward"),
    "subset size by CV": tuned(core.Subset(), "size", lambda X, y: range(1, X.shape[1] + 1)),
    "least squares with its summary": lambda X, y: lambda: summary(X, y),
    "logistic with its summary": lambda X, y: lambda: logistic_summary(X, y),
    "VIF": lambda X, y: lambda: core.LeastSquares().fit(X, y).inference_.vif,
    "bootstrap": lambda X, y: lambda: core.bootstrap(core.LeastSquares(), X, y, RESAMPLES).standard_errors,
    "read CSV": lambda X, y: reading(as_csv(X, y)),
    "read workbook": lambda X, y: reading(as_xlsx(X, y)),
}


@dataclass(frozen=True)
class Job:
    kind: str  # "fit", "tuning" (with selection), "inference" or "reading"
    task: str
    source: str
    rows: int
    columns: int

    @property
    def name(self):
        return f"{self.task}, {self.source} {self.rows:,} × {self.columns}"

    def data(self):
        return data(self.source, self.rows, self.columns)

    def ours(self) -> Callable:
        return TASKS[self.task](*self.data())


def _jobs(kind, sets_by_task):
    return [Job(kind, task, *each) for tasks, sets in sets_by_task for task in tasks for each in sets]


SMALL, HOUSES, ONE_HOT = ("concrete", 200, 8), ("houses", 20_000, 16), ("houses", 20_000, 85)
WIDE, TALL = ("simulated", 200, 500), ("simulated", 200_000, 8)
LINEAR = [SMALL, WIDE, HOUSES, ONE_HOT, TALL]
CURVES = [("curve", rows, 1) for rows in (200, 20_000, 200_000)]
NEAR = [("simulated", 200, 8), ("curve", 20_000, 2), ("simulated", 20_000, 16), ("curve", 200_000, 2)]

JOBS = [
    *_jobs(
        "fit",
        [
            (["least squares"], [SMALL, HOUSES, ONE_HOT, TALL]),
            (["polynomial"], CURVES),
            (["ridge", "lasso"], LINEAR),
            (["ridge"], [("simulated", 1000, 1200)]),
            (["linear predict"], [SMALL, HOUSES, TALL]),
            (["quantile", "gradient descent", "coordinate descent"], [SMALL, HOUSES]),
            (["logistic"], [SMALL, HOUSES, ONE_HOT, TALL]),
            (["softmax"], [SMALL, HOUSES, ("simulated", 50_000, 100)]),
            (["perceptron"], [("simulated", 200, 8), ("simulated", 20_000, 8)]),
            (["k-NN"], NEAR),
            (["k-NN vote"], NEAR[:2]),
            (["kernel regression", "locally weighted"], [*CURVES, ("curve", 5000, 3), ("curve", 200_000, 3)]),
            (["LOWESS"], [CURVES[0], ("curve", 5000, 1), CURVES[1]]),
        ],
    ),
    *_jobs(
        "tuning",
        [
            (["ridge by CV", "ridge by leave-one-out", "lasso by CV", "elastic net by CV"], LINEAR),
            (["coordinate descent by CV"], [HOUSES]),
            (["logistic by CV", "softmax by CV"], [SMALL, HOUSES]),
            (["degree by CV"], CURVES),
            (["spline pieces by CV"], [*CURVES, ("curve", 5000, 3)]),
            (["k by CV"], [*NEAR[:2], ("simulated", 5000, 16), NEAR[3]]),
            (["bandwidth by leave-one-out"], [CURVES[0], ("curve", 1000, 3)]),
            (["bandwidth by CV"], [("curve", 3000, 1), ("curve", 3000, 3)]),
            (["all subsets"], [SMALL, ("simulated", 200, 11), ("houses", 20_000, 8)]),
            (["forward stepwise", "backward stepwise"], [SMALL, ("simulated", 200, 40), HOUSES, TALL]),
            (["subset size by CV"], [SMALL, ("houses", 20_000, 8)]),
        ],
    ),
    *_jobs(
        "inference",
        [
            (["least squares with its summary"], [SMALL, HOUSES, ONE_HOT, TALL]),
            (["logistic with its summary", "VIF"], [SMALL, HOUSES]),
            (["bootstrap"], [SMALL, ("concrete", 1030, 8), HOUSES]),
        ],
    ),
    *_jobs("reading", [(["read CSV"], [SMALL, HOUSES, TALL]), (["read workbook"], [SMALL, HOUSES])]),
]

# Each job at a size and at ten times the rows, with how much longer the algorithm says that should take.
GROWTH = [
    *(
        (Job("fit", task, "simulated", 20_000, 16), "10")
        for task in ("least squares", "ridge", "lasso", "logistic")
    ),
    *(
        (Job("tuning", task, "simulated", 20_000, 16), "10")
        for task in (
            "ridge by CV",
            "ridge by leave-one-out",
            "lasso by CV",
            "all subsets",
            "forward stepwise",
        )
    ),
    (Job("tuning", "degree by CV", "curve", 20_000, 1), "10"),
    (Job("tuning", "k by CV", "curve", 5000, 2), "13 (N log N)"),
    (Job("tuning", "bandwidth by leave-one-out", "curve", 500, 3), "100"),
    (Job("fit", "LOWESS", "curve", 1000, 1), "100"),
    (Job("reading", "read CSV", "simulated", 10_000, 8), "10"),
]


def houses_comparison():
    """The call that tunes ridge, the lasso and forward selection by 10-fold CV on all the houses, fits them,
    and compares them by nested CV. As in the workbench, each is a Pipeline whose values core suggests."""
    table = core.load("houses")
    names, y = [name for name in table.columns if name not in ("price", "id", "date")], table["price"]

    def call():
        searches = {
            "ridge": (core.Ridge(), "lam"),
            "lasso": (core.Lasso(), "lam"),
            "forward": (core.Subset(), "size"),
        }
        models = {}
        for title, (model, name) in searches.items():
            pipeline = core.Pipeline(names, model)
            sweep = core.tune(pipeline, name, core.suggest_values(pipeline, name, table, y), table, y)
            pipeline.but(**{name: sweep.best}).fit(table, y)
            models[title] = core.Tuned(pipeline, name)
        return list(core.compare(models, table, y).mean.values())

    return call


def seconds(call, clock=time.perf_counter):
    start = clock()
    call()
    return clock() - start


def median_seconds(call, runs=5):
    """The median time of a call, after one run to warm up."""
    call()
    return statistics.median(seconds(call) for _ in range(runs))
