import math
import pickle
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import core
from core import textbook
from core.numerics.iterative.gradient_descent import SCHEDULES, trace_descent
from core.stops import noting_stops
from core.trace import MOST_STEPS_KEPT

pytestmark = pytest.mark.filterwarnings("error")
seeds = st.integers(0, 10_000)


def sample(seed=0, n=40, d=3):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, d))
    return X, 2 + X @ np.arange(d) + rng.normal(size=n)


def bowl(lam=0):
    X, y = sample()
    return core.rss_cost(core.with_constant(X), y, lam)


@pytest.mark.parametrize(
    ("schedule", "second"), [("fixed", 3.75), ("1/t", 3.125), ("1/sqrt(t)", 2.5 + 1.25 / math.sqrt(2))]
)
def test_hill_climbing_by_hand(schedule, second):
    trace = core.hill_climb(lambda w: -((w - 5) ** 2), lambda w: 10 - 2 * w, 0, 0.25, schedule, 0, 2)
    assert trace.path[:, 0] == pytest.approx([0, 2.5, second])
    assert (trace.reason, trace.costs[0]) == ("limit", -25)


def test_hill_climbing_finds_the_nearest_peak_or_valley():
    assert core.hill_climb(math.sin, math.cos, 7, 0.5).w == pytest.approx([2.5 * math.pi], abs=1e-5)
    assert core.hill_climb(math.sin, math.cos, 7, 0.5, descend=True).w == pytest.approx(
        [1.5 * math.pi], abs=1e-5
    )


def test_a_climb_with_no_top_stops():
    trace = core.hill_climb(math.exp, math.exp, 1, 1)
    assert trace.reason == "diverged"
    assert np.isfinite(trace.costs).all()


@given(seeds, st.sampled_from([0, 0.5, 30]))
def test_descent_and_newton_reach_the_ridge_solution(seed, lam):
    X, y = sample(seed)
    H = core.with_constant(X)
    exact = np.linalg.solve(H.T @ H + lam * np.diag([0, 1, 1, 1]), H.T @ y)
    trace = core.gradient_descent(core.rss_cost(H, y, lam))
    assert trace.reason == "converged"
    assert trace.w == pytest.approx(exact, abs=1e-7)
    assert (np.diff(trace.costs) <= 1e-12).all()
    assert core.newton_method(core.rss_cost(H, y, lam)).path[1] == pytest.approx(exact)


def test_it_updates_and_then_tests_that_gradient():
    trace = core.gradient_descent(core.rss_cost([[1.0]], [4]), step=0.25, tolerance=2.5)
    assert trace.path[:, 0].tolist() == [0, 2, 3, 3.5]
    assert [step.gradient[0] for step in trace.steps[1:]] == [-8, -4, -2]


def test_twice_the_safe_step_is_the_edge_of_divergence():
    edge = 2 * core.safe_step(bowl())
    assert core.gradient_descent(bowl(), step=0.99 * edge, max_iterations=3000).reason == "converged"
    assert core.gradient_descent(bowl(), step=1.01 * edge, max_iterations=100).reason == "diverged"


@pytest.mark.parametrize("batch", [None, 1, 7])
@pytest.mark.parametrize("step", [1, 1e10, 1e308])
def test_a_diverging_step_stops_says_so_and_stays_finite(step, batch):
    with pytest.warns(core.FitWarning, match="Diverged"):
        model = core.GradientDescent(step=step, batch=batch).fit(*sample())
    assert "smaller step" in model.notes()[0]
    for numbers in (model.trace_.path, model.trace_.costs, model.predict(sample()[0])):
        assert np.isfinite(numbers).all()


def test_a_stochastic_pass_uses_each_row_once_with_its_share_of_the_penalty():
    cost = bowl(lam=8)
    trace = core.gradient_descent(cost, step=0.01, batch=1, max_iterations=40)
    rows, w = [step.row for step in trace.steps[1:]], np.zeros(4)
    for i in rows:
        w = w - 0.01 * (2 * (cost.H[i] @ w - cost.y[i]) * cost.H[i] + 2 * 8 / 40 * w * [0, 1, 1, 1])
    assert (sorted(rows), trace.passes) == (list(range(40)), 1)
    assert trace.w == pytest.approx(w)


def test_shrinking_steps_calm_stochastic_descent():
    least = core.newton_method(bowl()).costs[-1]
    fixed, shrinking = (
        core.gradient_descent(bowl(), step=0.05, schedule=schedule, batch=1).costs[-200:].mean() - least
        for schedule in ("fixed", "1/sqrt(t)")
    )
    assert 0 < shrinking < fixed / 20


@pytest.mark.parametrize("updates", [2000, 2001, 2002, 4003, 4004, 9001])
def test_a_long_history_is_thinned_but_keeps_its_ends(updates):
    trace = core.hill_climb(lambda w: w, lambda w: 1, 0, 1, max_iterations=updates)
    assert len(trace.steps) <= MOST_STEPS_KEPT + 2
    assert (trace.numbers[0], trace.updates) == (0, updates)
    assert (np.diff(trace.numbers) > 0).all()
    assert trace.path[:, 0].tolist() == trace.numbers.tolist() == trace.costs.tolist()


def test_the_soft_threshold_is_zero_on_the_closed_interval():
    assert core.soft_threshold(np.array([-3, -1, 0.5, 1, 4]), 1).tolist() == [-2, 0, 0, 0, 3]


@given(seeds, st.sampled_from(["cyclic", "random", "greedy"]), st.sampled_from([0, 10, 60]))
def test_coordinate_descent_meets_the_lassos_conditions(seed, order, lam):
    X, y = sample(seed)
    H = core.with_constant(np.column_stack([X, np.zeros(40)]))
    trace = core.coordinate_descent(H, y, lam, order=order, start=[1, 1, 1, 1, 1])
    pull = 2 * (y - H @ trace.w) @ H
    assert (trace.reason, trace.w[4]) == ("converged", 0)
    assert pull[0] == pytest.approx(0, abs=1e-6)
    assert np.abs(pull).max() <= lam + 1e-6
    assert (pull * trace.w)[1:] == pytest.approx(lam * np.abs(trace.w[1:]), abs=1e-6)
    assert (np.diff(trace.costs) <= 1e-10).all()
    step = trace.steps[3]
    assert step.cost == pytest.approx(np.sum((y - H @ step.w) ** 2) + lam * np.abs(step.w[1:]).sum())
    assert step.rho == pytest.approx(core.rho(H, y, step.before)[step.coordinate])
    assert step.w[step.coordinate] == pytest.approx(
        core.coordinate_step(H, y, step.before, step.coordinate, lam)
    )


@given(seeds, st.sampled_from([0, 0.3, 5, 40]), st.sampled_from([5, 30]), st.sampled_from([0, 9]))
def test_leaps_take_the_steps_of_one_update_after_another(seed, lam, rows, power):
    rng = np.random.default_rng(seed)
    X, y = sample(seed, rows, 6)
    H = core.with_constant(X + 2 * rng.normal(size=(rows, 1)))
    H[:, 3] *= 10.0**power
    w, path, rhos = np.zeros(7), [], []
    for _ in range(150):
        for j, h in enumerate(H.T):
            rhos.append(h @ (y - H @ w + w[j] * h))
            w[j] = np.sign(rhos[-1]) * max(abs(rhos[-1]) - lam / 2 * (j > 0), 0) / (h @ h)
            path.append(w.copy())
    trace, size = core.coordinate_descent(H, y, lam, tolerance=0, max_iterations=150), np.abs(H).max(axis=0)
    np.testing.assert_allclose(trace.path[1:] * size, path * size, atol=1e-9)
    np.testing.assert_allclose(
        [s.rho / size[s.coordinate] for s in trace.steps[1:]], rhos / np.tile(size, 150), atol=1e-9
    )
    assert np.array_equal([step.before for step in trace.steps[1:]], trace.path[:-1])
    moves = np.abs(np.diff([0 * w, *path[6::7]], axis=0)).max(axis=1)
    stopped = core.coordinate_descent(H, y, lam, tolerance=1e-3, max_iterations=150)
    assert stopped.passes == np.append(moves[:-1] < 1e-3, True).argmax() + 1


def test_a_long_run_of_leaps_is_thinned_evenly():
    X, y = sample()
    trace = core.coordinate_descent(core.with_constant(X + 30), y, tolerance=0, max_iterations=3001)
    assert trace.numbers.tolist() == [*range(0, 12_004, 8), 12_004]
    assert trace.path[-1].tolist() == trace.w.tolist()


@pytest.mark.parametrize("rows", [40, 110_000])
@pytest.mark.parametrize(
    "model",
    [core.CoordinateDescent(1), core.GradientDescent(batch=1, tolerance=0, max_iterations=60)],
    ids=repr,
)
def test_a_models_steps_survive_pickling_and_changes_to_the_data(model, rows):
    X, y = sample(n=rows)
    expected = model.but().fit(X, y).trace_.costs
    model = model.but().fit(X, y)
    X[:], y[:] = 0, 0
    saved = pickle.dumps(model)
    assert pickle.loads(saved).trace_.costs.tolist() == expected.tolist()
    assert len(saved) < 100_000


@pytest.mark.parametrize("scale", ["none", "standard", "norm", "centered-norm"])
@pytest.mark.parametrize(
    ("slow", "exact"), [(core.GradientDescent, core.Ridge), (core.CoordinateDescent, core.Lasso)]
)
def test_the_models_agree_with_the_exact_ones(slow, exact, scale):
    X, y = sample(d=2)
    model, best = (kind(lam=2, degree=2, scale=scale).fit(X + 0.5, y) for kind in (slow, exact))
    assert [model.intercept_, *model.coef_] == pytest.approx([best.intercept_, *best.coef_], abs=1e-6)
    assert model.scaled_weights_ == pytest.approx(model.trace_.w)
    assert model.but(start=model.scaled_weights_).fit(X + 0.5, y).trace_.passes == 1
    assert model.suggest("lam", X, y) == best.suggest("lam", X, y)


@pytest.mark.parametrize("order", ["cyclic", "random", "greedy"])
@pytest.mark.parametrize(
    ("rows", "settings"),
    [
        (40, {"max_iterations": 60}),
        (40, {"scale": "none", "tolerance": 0.01}),
        (40, {"scale": "norm", "degree": 2, "max_iterations": 4}),
        (8, {"degree": 3, "tolerance": 0, "max_iterations": 5}),
        (40, {"max_iterations": 0}),
    ],
)
def test_tuning_coordinate_descent_stops_each_run_where_a_refit_would(order, rows, settings):
    X, y = sample(n=rows)
    X = np.column_stack([X + X[:, :1] + 1, np.zeros(rows), np.arange(rows) == 3])
    model, lams = core.CoordinateDescent(order=order, seed=2, **settings), [3, 0, 0.1, 0.5, 1, 8, 20, 1e4]
    sweep = core.run(core.tuning(model, "lam", lams, X, y, 5))
    refits = core.Model.validating(model, X, y, sweep.folds, sweep.loss, "lam", lams)
    errors, notes = core.run(noting_stops(refits))
    assert sweep.errors == pytest.approx(errors, rel=1e-9)
    assert sweep.notes == notes


@pytest.mark.parametrize("order", ["cyclic", "greedy"])
def test_tuning_coordinate_descent_can_pause_within_a_long_sweep(order, monkeypatch):
    X = np.random.default_rng(0).normal(size=(60, 40))
    model = core.CoordinateDescent(order=order, tolerance=0, max_iterations=2)
    monkeypatch.setattr("core.numerics.iterative.many_descents.WORK_PER_STEP", 1)
    progress = list(core.tuning(model, "lam", [1, 2], X, X[:, 0], 3))
    assert len(progress) > 2 * 40 and (np.diff(progress) > -1e-12).all()


def test_the_model_takes_the_same_steps_as_the_function():
    model = core.GradientDescent(3, scale="none", step=1e-3, tolerance=0, max_iterations=20).fit(*sample())
    plain = core.gradient_descent(bowl(3), step=1e-3, max_iterations=20)
    assert model.trace_.path == pytest.approx(plain.path)
    assert model.trace_.costs == pytest.approx(plain.costs)


def test_unscaled_features_are_not_mistaken_for_convergence():
    X, y = sample()
    with pytest.warns(core.FitWarning, match="limit"):
        core.GradientDescent(scale="none", max_iterations=200).fit(X * [1, 1, 1e12], y)


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (core.GradientDescent(step=0), "step"),
        (core.GradientDescent(lam=-1), "lam"),
        (core.GradientDescent(batch=0), "batch"),
        (core.GradientDescent(schedule="slow"), "schedule"),
        (core.GradientDescent(start=[1, 2]), "needs 4 numbers"),
        (core.GradientDescent(start=[1e200] * 4), "too large"),
        (core.CoordinateDescent(order="best"), "order"),
        (core.CoordinateDescent(tolerance=-1), "tolerance"),
        (core.CoordinateDescent(max_iterations=2.5), "max_iterations"),
    ],
)
def test_impossible_settings_are_named(model, cause):
    with pytest.raises(core.InputError, match=cause):
        model.fit(*sample())


def test_a_target_far_from_zero_is_not_mistaken_for_convergence():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(30, 2)) @ [[1, 0.8], [0, 0.6]]
    y = X @ [1, -2] + rng.normal(size=30)
    exact = np.linalg.lstsq(core.with_constant(X), y)[0][1:]
    assert core.GradientDescent().fit(X, y + 1e9).coef_ == pytest.approx(exact, abs=1e-3)


@given(seeds, st.sampled_from(SCHEDULES), st.sampled_from([0.002, 0.01, 0.1]))
def test_batch_descent_takes_the_textbooks_steps_and_stops_where_it_does(seed, schedule, alpha):
    X, y = sample(seed)
    H = core.with_constant(X)
    path = textbook.batch_descent(partial(textbook.rss_gradient, H, y), np.zeros(4), alpha, schedule, 0.1, 60)
    plain = trace_descent(path, partial(textbook.rss_of_weights, H, y), alpha, schedule, 0.1)
    model = core.GradientDescent(
        scale="none", step=alpha, schedule=schedule, tolerance=0.1, max_iterations=60
    )
    trace = core.run(model.fitting(X, y)).trace_
    assert trace.message == plain.message
    assert trace.path == pytest.approx(plain.path)
    assert trace.costs == pytest.approx(plain.costs)
    assert trace.steps[1].gradient == pytest.approx(plain.steps[1].gradient)


@given(seeds, st.sampled_from(SCHEDULES), st.sampled_from([1, 7]))
def test_stochastic_descent_takes_the_textbooks_steps(seed, schedule, size):
    X, y = sample(seed)
    batches = list(textbook.shuffled_batches(40, size, 2, seed))
    path = list(textbook.stochastic_descent(core.with_constant(X), y, np.zeros(4), batches, 0.01, schedule))
    model = core.GradientDescent(0, 1, "none", 0.01, schedule, size, None, 0, len(batches), seed)
    assert model.fit(X, y).trace_.path == pytest.approx(np.array(path))
