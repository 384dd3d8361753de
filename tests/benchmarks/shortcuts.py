"""The routes that exist only for speed, each with a job that takes it and a way to switch it off.

It needs only NumPy and core, so that routes.py can run it in the page's Python.
"""

import pkgutil
import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

import core


class Shortcut(NamedTuple):
    name: str
    rows: int
    columns: int
    job: Callable  # of X and y; returns numbers
    switch: str  # an attribute, as "module:name"
    off: Callable  # given the attribute's value, one that leaves the route unused


def never(original):
    return lambda *arguments: False


def ridge_errors(folds, scale="none"):
    return lambda X, y: core.tune(core.Ridge(scale=scale), "lam", np.geomspace(1, 1e4, 30), X, y, folds).mean


def no_bootstrap_shortcut(original):
    def whitening(*arguments):
        yield 0.0

    return whitening


def k_errors(folds):
    return lambda X, y: core.tune(core.NearestNeighbors(scale="none"), "k", range(1, 21), X, y, folds).mean


def kernel_errors(X, y):
    return core.cross_validate(core.KernelRegression(1.0), X, y).errors


def pieces_errors(X, y):
    table = core.Table({f"x{j}": x for j, x in enumerate(X.T)})
    model = core.Pipeline([f"spline({name})" for name in table.columns], core.LeastSquares())
    return core.tune(model, "pieces", range(1, 11), table, y).mean


def classes(y, count):
    return np.searchsorted(np.quantile(y, np.arange(1, count) / count), y)


def logistic_weights(count):
    return lambda X, y: core.Logistic(1).fit(X, classes(y, count)).coef_


def logistic_errors(X, y):
    return core.tune(core.Logistic(), "lam", None, X, classes(y, 2), loss="log-loss").mean


def lam_errors(model, folds=10):
    return lambda X, y: core.tune(model, "lam", None, X, y, folds).mean


def infinite(original):
    return np.inf


ONE_FIT = "core.numerics.linear.fold_summaries:Trial._suits_one_fit"
SHORTCUTS = [
    Shortcut(
        "Ridge by one solve with HHᵀ + λI",
        500,
        600,
        lambda X, y: core.Ridge(10).fit(X, y).coef_,
        "core.numerics.linear.ridge_solvers:by_decomposing",
        lambda original: lambda H, y, lams: original(H, y, lams.repeat(2))[:, :1],
    ),
    Shortcut("Ridge by the leave-one-out identity", 5000, 16, ridge_errors("loo"), ONE_FIT, never),
    Shortcut("Ridge by that identity on whole folds", 200, 500, ridge_errors(10), ONE_FIT, never),
    Shortcut(
        "Short folds in one array",
        2000,
        4,
        ridge_errors("loo", "standard"),
        "core.numerics.linear.row_blocks:FEW",
        lambda original: 0,
    ),
    Shortcut(
        "The bootstrap of least squares without refits",
        1000,
        8,
        lambda X, y: core.bootstrap(core.LeastSquares(), X, y, 300).standard_errors,
        "core.validation.resampling:_whitening",
        no_bootstrap_shortcut,
    ),
    Shortcut(
        "Solvers: the elastic net by guessing its active set",
        1000,
        16,
        lam_errors(core.ElasticNet()),
        "core.numerics.linear.active_set_guess:ROUNDS",
        lambda original: 0,
    ),
    Shortcut(
        "Solvers: coordinate descent by leaps",
        1000,
        8,
        lambda X, y: core.CoordinateDescent(scale="norm").fit(X + 5, y).coef_,
        "core.numerics.iterative.leaps:WORK_PER_STEP",
        lambda original: 0,
    ),
    Shortcut(
        "Solvers: coordinate descent on all folds and λ at once",
        1000,
        16,
        lam_errors(core.CoordinateDescent()),
        "core.models.descent:MAX_FEATURES",
        lambda original: 0,
    ),
    Shortcut(
        "Solvers: Newton's Hessian corrected by BFGS",
        10_000,
        60,
        logistic_weights(4),
        "core.numerics.iterative.logistic_path:LARGE",
        infinite,
    ),
    Shortcut(
        "Solvers: Newton's start from a sample",
        50_000,
        100,
        logistic_weights(4),
        "core.numerics.iterative.logistic_path:ENOUGH",
        infinite,
    ),
    Shortcut(
        "Solvers: logistic folds fitted together",
        1000,
        8,
        logistic_errors,
        "core.models._logistic_folds:MOST_CELLS",
        lambda original: 0,
    ),
    Shortcut(
        "Solvers: logistic fits started from the λ before",
        100,
        120,
        logistic_errors,
        "core.models.logistic:Logistic._free",
        lambda original: False,
    ),
    Shortcut(
        "Neighbours: one tree for 20 folds",
        20_000,
        2,
        k_errors(20),
        "core.numerics.neighbors.fold_search:suits_tree",
        never,
    ),
    Shortcut(
        "Neighbours: one tree for 10 folds",
        100_000,
        2,
        k_errors(10),
        "core.numerics.neighbors.fold_search:suits_tree",
        never,
    ),
    Shortcut(
        "Neighbours: each pair measured once",
        5000,
        16,
        k_errors(10),
        "core.numerics.neighbors.fold_search:suits_pairs",
        never,
    ),
    Shortcut(
        "Gaussian distances by one product",
        3000,
        16,
        kernel_errors,
        "core.numerics.local.kernel_sums:KernelSmoother.may_expand",
        never,
    ),
    Shortcut(
        "Gaussian fits by the Gauss transform",
        5000,
        1,
        kernel_errors,
        "core.numerics.local.gauss_transform:suits_series",
        never,
    ),
    Shortcut(
        "LOWESS by running totals",
        4000,
        1,
        lambda X, y: core.Lowess(0.3).fit(X, y).fitted_,
        "core.numerics.local.lowess_windows:WORTH_POWERS",
        lambda original: np.inf,
    ),
    Shortcut(
        "Splines: all folds from sums",
        200,
        3,
        pieces_errors,
        "core.models._spline_folds:suits_spline_sums",
        never,
    ),
    Shortcut(
        "Splines: sums of powers between knots",
        20_000,
        1,
        pieces_errors,
        "core.numerics.linear.spline_folds:cell_edges",
        lambda original: lambda *arguments: None,
    ),
]


def timed(job, X, y):
    """The job's answer, and the shorter of two times."""
    times = []
    for _ in range(2):
        start = time.perf_counter()
        answer = job(X, y)
        times.append(time.perf_counter() - start)
    return answer, min(times)


def with_and_without(shortcut):
    """The seconds that the job takes with the route and without it. Its answer must be the same."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(shortcut.rows, shortcut.columns)) + 0.7 * rng.normal(size=(shortcut.rows, 1))
    y = X[:, :5].sum(axis=1) + rng.normal(size=len(X))
    module, _, path = shortcut.switch.partition(":")
    holder, _, name = path.rpartition(".")
    owner = pkgutil.resolve_name(f"{module}:{holder}")
    answer, quick = timed(shortcut.job, X, y)
    original = getattr(owner, name)
    setattr(owner, name, shortcut.off(original))
    try:
        plain_answer, slow = timed(shortcut.job, X, y)
    finally:
        setattr(owner, name, original)
    np.testing.assert_allclose(answer, plain_answer, rtol=1e-5, atol=1e-8)
    return quick, slow
