"""Intervals from held-out misses: their definition, and how often they hold a new row."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import Ridge
from sklearn.model_selection import LeaveOneOut, cross_val_predict

import core
from core import textbook
from core.validation.misses import furthest_ahead


@pytest.mark.parametrize("folds", [5, "loo"])
def test_the_margin_is_an_order_statistic_of_the_misses(folds):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(39, 3)), rng.normal(size=39)
    made = core.make_folds(39, folds)
    cv = LeaveOneOut() if folds == "loo" else [(made.training(i), made.held_out(i)) for i in range(5)]
    expected = np.sort(np.abs(y - cross_val_predict(Ridge(2), X, y, cv=cv)))
    found = core.held_out_misses(core.Ridge(2, scale="none"), X, y, folds)
    assert_allclose([found.margin(level) for level in (0.5, 0.91, 0.95)], expected[[19, 36, 37]])
    assert found.margin(0.98) == math.inf


@pytest.mark.parametrize("level", [0.5, 0.8, 0.9, 0.95, 0.98, 0.99])
def test_a_margin_needs_enough_groups_however_many_rows_they_have(level):
    fewest = core.Misses.fewest(level)
    groups = np.arange(fewest).repeat(3)
    assert textbook.miss_margin(1.0 * groups, groups, level) == fewest - 1
    assert textbook.miss_margin(1.0 * groups[:-3], groups[:-3], level) == math.inf


def test_the_groups_of_a_validation_set_count_once():
    x, groups = np.arange(20.0), np.arange(20) // 5
    found = core.held_out_misses(core.Ridge(), x, x**2, core.hold_out(20, range(10, 20)), groups=groups)
    assert (len(found.sizes), found.count) == (10, 2)


def sparse(rng):
    """Two of 12 features matter, and the noise is skewed."""
    X = rng.normal(size=(260, 12))
    return X, X[:, 0] - X[:, 1] + rng.exponential(size=260), 60, {}


def grouped(rng):
    """Most of the noise is shared within groups of unequal size. Each new row is of a new group."""
    groups = np.append(np.arange(39).repeat(rng.integers(1, 9, 39)), np.arange(39, 239))
    x, shared = rng.normal(size=(2, 239))[:, groups]
    return x, x + shared + rng.normal(0, 0.3, len(x)), len(x) - 200, {"groups": groups[:-200]}


def in_time(rng):
    """A trend, and noise that carries over. The new rows reach as far ahead as a fold does."""
    time, noise = np.arange(220.0), np.convolve(rng.normal(size=240), 0.7 ** np.arange(21), "valid")
    return time, 0.1 * time + noise, 200, {"time": time[:200]}


@pytest.mark.parametrize(
    ("model", "world"),
    [
        (core.Ridge(30), sparse),
        (core.Subset(4), sparse),
        (core.Tuned(core.Ridge(), "lam", [1, 30], folds=2), sparse),
        (core.LeastSquares(), grouped),
        (core.LeastSquares(), in_time),
    ],
    ids=["penalised", "selected", "tuned", "grouped", "in time order"],
)
def test_95_percent_intervals_hold_about_95_percent_of_new_rows(model, world):
    rng, held = np.random.default_rng(1), []
    for _ in range(60):
        X, y, n, ties = world(rng)
        margin = core.held_out_misses(model, X[:n], y[:n], 5, **ties).margin()
        held.append(np.abs(y[n:] - model.but().fit(X[:n], y[:n]).predict(X[n:])) <= margin)
    assert 0.93 < np.mean(held) < 0.98


def test_what_has_no_misses_is_refused():
    x = np.arange(20.0)
    with pytest.raises(core.InputError, match="predicts a class"):
        core.held_out_misses(core.Logistic(1), x, x % 2)
    with pytest.raises(core.InputError, match=r"no prediction.*diverged"):
        core.held_out_misses(core.GradientDescent(step=10), x, x, 2)


def test_only_forecasts_reach_beyond_their_training_rows():
    x = np.array([1, 2, 3, 4, 5, 6, np.nan, 9])
    assert furthest_ahead(x, core.make_folds(8, 2, time=np.arange(8))) == 3
    assert furthest_ahead(-x, core.make_folds(8, 2, time=np.arange(8))) == 0
    assert furthest_ahead(x, core.make_folds(8, 2)) == 0


def test_binned_means_keep_ties_together():
    x, y = np.array([3.0, 1, 1, 1, 2, 4]), np.array([5.0, 1, 2, 3, 6, 9])
    assert_allclose(textbook.binned_means(x, y, 3), [[1.25, 3.5], [3, 7]])
