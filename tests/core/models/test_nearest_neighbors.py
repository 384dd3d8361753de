import json
import tracemalloc
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import core
from core.losses import LOSSES
from core.numerics.neighbors import all_pairs, search, tree_search

SCALES = ["none", "standard", "norm", "centered-norm"]
seeds = st.integers(0, 10_000)
options = st.fixed_dictionaries(
    {
        "scale": st.sampled_from(SCALES),
        "distance": st.sampled_from(["euclidean", "manhattan"]),
        "weights": st.sampled_from(["uniform", "distance", "kernel"]),
        "ties": st.sampled_from(["share", "first"]),
    }
)


@pytest.fixture(autouse=True, scope="module")
def small_leaves():
    """Grow deep trees, and take many turns, with few rows."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(search, "LEAF_SIZE", 12)
        patch.setattr(all_pairs, "BLOCK", 4)
        yield


def sample(seed, rows, inputs):
    """Half of the seeds give a lattice, which is full of ties and duplicates."""
    rng = np.random.default_rng(seed)
    X = rng.integers(0, 4, (rows, inputs)) if seed % 2 else rng.normal(size=(rows, inputs))
    return X * 3.0 ** np.arange(inputs), rng.normal(size=rows)


def by_definition(X, y, q, k, scale, distance, weights, ties, feature_weights=1.0):
    spread = {
        "none": 1,
        "standard": X.std(0),
        "norm": np.linalg.norm(X, axis=0),
        "centered-norm": np.linalg.norm(X - X.mean(0), axis=0),
    }[scale]
    power = 2 if distance == "euclidean" else 1
    d = (feature_weights * np.abs((X - q) / spread) ** power).sum(1) ** (1 / power)
    tied = np.isclose(d, np.sort(d)[k - 1], rtol=1e-12, atol=0)
    c = 1.0 * ((d < np.sort(d)[k - 1]) & ~tied)
    left = k - int(c.sum())
    if ties == "share":
        c[tied] = left / tied.sum()
    else:
        c[np.flatnonzero(tied)[:left]] = 1
    if weights == "distance":
        c = c * (d == 0) if d.min() == 0 else c / d
    if weights == "kernel":
        c = c * np.exp((d.min() ** 2 - d**2) / 2)
    return c @ y / c.sum()


@given(seeds, st.integers(1, 5), st.sampled_from([1, 2, 7, 40, 150]), options)
def test_predictions_and_neighbours_follow_the_definition(seed, inputs, k, options):
    X, y = sample(seed, 170, inputs)
    X, y, queries = X[:150], y[:150], X[145:]
    a = np.random.default_rng(seed).integers(0, 3, inputs) + np.eye(inputs)[seed % inputs]
    model = core.NearestNeighbors(k, feature_weights=a, **options).fit(X, y)
    expected = [by_definition(X, y, q, k, feature_weights=a, **options) for q in queries]
    np.testing.assert_allclose(model.predict(queries), expected, atol=1e-9)
    near = model.neighbors(queries[-1])
    assert near.weights @ y[near.rows] == pytest.approx(expected[-1], abs=1e-9)
    np.testing.assert_allclose(near.distances, np.sort(model.distances(queries[-1]))[: len(near.rows)])


@given(seeds, st.integers(1, 4), st.integers(1, 30))
def test_row_order_and_units_change_nothing(seed, inputs, k):
    X, y = sample(seed, 120, inputs)
    rng = np.random.default_rng(seed)
    order, units = rng.permutation(100), 10.0 ** rng.integers(-12, 12, inputs)
    plain = core.NearestNeighbors(k).fit(X[:100], y[:100]).predict(X[100:])
    changed = core.NearestNeighbors(k).fit(X[order] * units, y[order]).predict(X[100:] * units)
    np.testing.assert_allclose(changed, plain, atol=1e-12)


@given(seeds, st.integers(1, 3), st.sampled_from([3, "loo", 0.3]), options)
def test_one_search_for_every_k_equals_refitting(seed, inputs, folds, options):
    X, y = sample(seed, 20, inputs)
    X[:, 0] = np.arange(20) == 3 if seed % 3 == 0 else X[:, 0]  # constant once row 3 is held out
    model = core.NearestNeighbors(**options)
    job = (X, y, core.make_folds(20, folds), core.mae, "k", [4, 1, 13])
    np.testing.assert_allclose(
        core.run(model.validating(*job)), core.run(core.Model.validating(model, *job)), atol=1e-12
    )


@given(seeds, st.sampled_from([1, 2, 3, 9]), st.sampled_from([5, 12]), st.booleans(), st.booleans(), options)
def test_one_search_for_every_fold_equals_refitting(seed, inputs, count, in_order, votes, options):
    X, y = sample(2 * seed, 90, inputs)
    X = np.round(X * 200 ** (1 / inputs)) if seed % 2 else X  # many ties, but few duplicates
    X[:, 0] = np.arange(90) == 3 if seed % 5 == 0 else np.sort(X[:, 0])
    X[80:] = X[seed % 70 :][:10]
    model, loss = core.NearestNeighbors(**options), core.mae
    if votes:  # with a class that one fold holds all of
        model, loss, y = core.NeighborVote(**options), LOSSES["error-rate"], (y > 0) + 2 * (y == y.max())
    job = (X, y, core.make_folds(90, count, shuffle=not in_order), loss, "k", [1, 3 + seed % 3 * 30])
    np.testing.assert_allclose(
        core.run(model.validating(*job)), core.run(core.Model.validating(model, *job)), atol=1e-12
    )


@pytest.mark.parametrize("most", [1000, 10**6], ids=["too many to hold", "held"])
@pytest.mark.parametrize("kind", ["lattice", "close together far from the origin", "unequal groups"])
def test_measuring_each_pair_once_equals_refitting(kind, most, monkeypatch):
    monkeypatch.setattr(all_pairs, "MOST_CANDIDATES", most)
    rng = np.random.default_rng(0)
    X, y = rng.integers(0, 2, (300, 11)) / 10, rng.normal(size=300)
    if kind.startswith("close"):
        X = rng.choice([-1e9, 1e9], (300, 1)) + 1e-2 * rng.normal(size=X.shape)
    groups = np.sqrt(np.arange(300)).astype(int) if kind == "unequal groups" else None
    folds = core.make_folds(300, 6 if groups is None else "loo", groups=groups)
    model, job = core.NearestNeighbors(scale="none"), (X, y, folds, core.mae, "k", [1, 4])
    errors = core.run(model.validating(*job))
    np.testing.assert_allclose(errors, core.run(core.Model.validating(model, *job)), atol=1e-12)
    assert np.diff([0, *model.validating(*job), 1]).min() > -1e-9


@pytest.mark.parametrize("seed", [0, 1])
def test_progress_only_grows_when_folds_need_their_own_fits(seed):
    X, y = sample(seed, 300, 2)
    job = core.cross_validating(core.NearestNeighbors(), np.sort(X, axis=0), y, shuffle=False)
    assert np.diff([0, *job, 1]).min() > -1e-9


@pytest.mark.parametrize(("shuffle", "sizes"), [(True, [2000]), (False, [2000] + [1800] * 10)])
def test_folds_share_one_tree_unless_they_hold_their_own_neighbours(shuffle, sizes, monkeypatch):
    built, build = [], search.build_tree
    monkeypatch.setattr(search, "build_tree", lambda X, size: built.append(len(X)) or build(X, size))
    X, y = sample(0, 2000, 2)
    core.tune(core.NearestNeighbors(scale="none"), "k", [1, 10], np.sort(X, axis=0), y, shuffle=shuffle)
    assert built == sizes


@pytest.mark.parametrize("inputs", [2, 9])
def test_a_shared_search_of_correlated_inputs_equals_the_definition(inputs):
    X, y = sample(0, 400, inputs)
    X, folds = X + 5 * X[:, -1:], core.make_folds(400, 10)
    options = {"scale": "standard", "distance": "euclidean", "weights": "distance", "ties": "share"}
    errors = core.cross_validate(core.NearestNeighbors(4, **options), X, y, folds).errors
    training, held = folds.training(3), folds.held_out(3)
    expected = [by_definition(X[training], y[training], q, 4, **options) for q in X[held]]
    assert errors[3] == pytest.approx(core.mse(y[held], expected), rel=1e-9)


@pytest.mark.parametrize("gap", [0, 30, 1e4])
def test_neighbours_closer_in_distance_than_single_precision_can_tell(gap):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(400, 12))
    radii = 1 + 1e-8 * rng.permutation(400)
    X *= (radii / np.linalg.norm(X, axis=1))[:, None]
    X = np.vstack([X, gap + 5 + rng.normal(size=(500, 12))])
    near = core.NearestNeighbors(7, scale="none").fit(X, np.zeros(900)).neighbors(np.zeros(12))
    assert near.rows.tolist() == np.argsort(radii)[:7].tolist()


@pytest.mark.parametrize(
    ("name", "values"),
    [("bandwidth", [0.05, 3]), ("weights", ["uniform", "distance"]), ("scale", ["none", "norm"])],
)
@pytest.mark.parametrize("loss", ["mse", "error-rate", "log-loss"])
@pytest.mark.parametrize("folds", [4, "loo"])
def test_other_parameters_and_votes_validate_like_refitting(name, values, loss, folds):
    X, y = sample(2, 16, 2)
    kind, y = (core.NearestNeighbors, y) if loss == "mse" else (core.NeighborVote, np.where(y > 0, "a", "b"))
    model = kind(4, weights="kernel", kernel="tricube")
    job = (X, y, core.make_folds(16, folds), LOSSES[loss], name, values)
    np.testing.assert_allclose(core.run(model.validating(*job)), core.run(core.Model.validating(model, *job)))


@pytest.mark.parametrize("distance", ["euclidean", "manhattan"])
@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize("leaf_size", [12, 1000])
def test_agrees_with_scikit_learn(distance, weights, leaf_size, monkeypatch):
    monkeypatch.setattr(search, "LEAF_SIZE", leaf_size)
    peers = pytest.importorskip("sklearn.neighbors")
    X, y = sample(0, 600, 6)
    ours = {"scale": "none", "distance": distance, "weights": weights}
    theirs = {"metric": distance, "weights": weights}
    np.testing.assert_allclose(
        core.NearestNeighbors(7, **ours).fit(X[:500], y[:500]).predict(X[500:]),
        peers.KNeighborsRegressor(7, **theirs).fit(X[:500], y[:500]).predict(X[500:]),
    )
    labels = np.array(["low", "middle", "high"])[np.digitize(y[:500], [-0.5, 0.5])]
    vote = core.NeighborVote(6, **ours).fit(X[:500], labels)
    peer = peers.KNeighborsClassifier(6, **theirs).fit(X[:500], labels)
    np.testing.assert_allclose(vote.predict_proba(X[500:]), peer.predict_proba(X[500:]))
    assert vote.predict(X[500:]).tolist() == peer.predict(X[500:]).tolist()


def test_thousands_of_ties_share_the_weight():
    x, y = np.repeat([2.0, 3.0, 4.0], [3, 9000, 500]), np.random.default_rng(0).normal(size=9503)
    model = core.NearestNeighbors(5).fit(x, y)
    expected = [y[x == 3].mean(), y[x >= 3].mean(), (y[:3].sum() + 2 * y[x == 3].mean()) / 5]
    np.testing.assert_allclose(model.predict([3, 3.5, 2]), expected)
    assert len(model.neighbors(3).rows) == 9000
    assert model.but(ties="first").fit(x, y).neighbors(3.5).rows.tolist() == [3, 4, 5, 6, 7]


@pytest.mark.parametrize("x", [[0.1, 0.2, 0.3], [47.5111, 47.5112, 47.5113], [-1.1, 0.1, 1.3]])
@pytest.mark.parametrize("inputs", [1, 2])
def test_distances_equal_as_decimals_are_tied(x, inputs):
    X = np.tile(np.array(x)[:, None], inputs)
    assert core.NearestNeighbors(1).fit(X[::2], [0, 10]).predict(X[1:2]) == 5


@pytest.mark.parametrize("inputs", [1, 3, 20])
def test_points_close_together_far_from_the_origin(inputs):
    rng = np.random.default_rng(1)
    X = rng.choice([-1e9, 1e9], (90, 1)) + 1e-2 * rng.normal(size=(90, inputs))
    model = core.NearestNeighbors(1, scale="none").fit(X[:80], np.arange(80))
    exact = np.vectorize(Fraction)(X)
    assert model.predict(X[80:]).tolist() == [((exact[:80] - q) ** 2).sum(1).argmin() for q in exact[80:]]


def test_one_enormous_value_hides_no_neighbour():
    X, y = sample(0, 300, 2)
    X[0] = 1e15, -1e15
    options = {"scale": "none", "distance": "euclidean", "weights": "uniform", "ties": "share"}
    predicted = core.NearestNeighbors(3, **options).fit(X[:200], y[:200]).predict(X[200:])
    np.testing.assert_allclose(predicted, [by_definition(X[:200], y[:200], q, 3, **options) for q in X[200:]])


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_squares_neither_vanish_nor_overflow(unit):
    X, y = sample(0, 60, 2)
    model = core.NearestNeighbors(3, scale="none", weights="distance")
    expected = model.fit(X[:50], y[:50]).predict(X[50:])
    np.testing.assert_allclose(model.fit(X[:50] * unit, y[:50]).predict(X[50:] * unit), expected)


def test_a_constant_column_adds_nothing_and_a_tiny_one_counts_fully():
    X, y = sample(0, 60, 2)
    odd = np.column_stack([X[:, 0], np.full(60, 0.1), X[:, 1] * 1e-12])
    odd[50:, 1] = 7
    expected = core.NearestNeighbors(3).fit(X[:50], y[:50]).predict(X[50:])
    np.testing.assert_allclose(core.NearestNeighbors(3).fit(odd[:50], y[:50]).predict(odd[50:]), expected)
    assert core.NearestNeighbors(1).fit(np.ones((4, 2)), [1, 2, 3, 6]).predict([[0, 5]]) == 3


def test_a_query_on_training_points_gets_the_mean_of_the_exact_matches():
    model = core.NearestNeighbors(4, weights="distance").fit([1, 1, 2, 3], [10, 20, 70, 90])
    assert model.predict([1, 2]).tolist() == [15, 70]


@pytest.mark.parametrize("ties", ["share", "first"])
def test_leave_one_out_drops_the_row_and_keeps_its_duplicate(ties):
    job = core.NearestNeighbors(1, ties=ties).validating(
        [1, 1, 5, 5], np.array([0.0, 2, 10, 13]), core.make_folds(4, "loo"), core.mse, None, [None]
    )
    assert core.run(job).tolist() == [[4, 4, 9, 9]]


def test_kernel_weights_far_from_the_data():
    model = core.NearestNeighbors(2, scale="none", weights="kernel", bandwidth=0.01)
    assert model.fit([0, 1, 2], [5, 6, 7]).predict([1000]) == 7
    model.set_params(kernel="epanechnikov")
    assert np.isnan(model.predict([1000])).all()
    assert not model.neighbors(1000).weights.any()


def test_a_block_with_too_many_candidates_is_split(monkeypatch):
    X, y = np.eye(40), np.arange(40.0)  # every row ties with every other
    monkeypatch.setattr(tree_search, "WORK", 1000)
    monkeypatch.setattr(tree_search, "MOST_CANDIDATES", 100)
    np.testing.assert_allclose(core.NearestNeighbors(2).fit(X, y).predict(X), (y + (y.sum() - y) / 39) / 2)


@pytest.mark.parametrize("distance", ["euclidean", "manhattan"])
def test_regions_tile_the_box_and_end_where_another_row_is_as_near(distance):
    X = np.random.default_rng(0).uniform(0, 1, (8, 2)) * [1000, 10]
    model = core.NearestNeighbors(1, distance=distance, feature_weights=[1, 5]).fit(X, np.arange(8))
    outlines = core.nearest_regions(model, [0, 0], [1000, 10])
    x, y = outlines.T
    assert (x * np.roll(y, -1, 0) - y * np.roll(x, -1, 0)).sum() / 2 == pytest.approx(10_000, rel=0.02)
    for row, outline in enumerate(outlines):
        assert (model.predict(X[row] + 0.98 * (outline - X[row])) == row).all()
    ring = core.equally_far(model, [500, 5], 0.7)
    distances = [model.distances(X[0] + point - [500, 5])[0] for point in ring]
    np.testing.assert_allclose(distances, 0.7)


def test_the_search_works_in_blocks_and_reports_progress():
    X, y = sample(0, 6000, 3)
    model = core.NearestNeighbors(5).fit(X, y)
    tracemalloc.start()
    progress = list(model.predicting(X))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 6000**2 * 8 / 10
    assert len(progress) > 3
    assert (np.diff([0, *progress, 1]) >= -1e-12).all()


def test_a_fit_keeps_its_own_copy_of_the_data():
    X, y = sample(0, 30, 2)
    model = core.NearestNeighbors(1, ties="first").fit(X, y)
    queries, expected = X.copy(), y.copy()
    X[:], y[:] = 0, 0
    assert model.predict(queries).tolist() == expected.tolist()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"k": 5}, "only 4 training rows"),
        ({"k": 0}, "k must be at least 1"),
        ({"k": 1.5}, "whole number"),
        ({"scale": "z"}, "standard"),
        ({"distance": "cosine"}, "manhattan"),
        ({"weights": "gaussian"}, "kernel"),
        ({"bandwidth": 0}, "bandwidth"),
        ({"ties": "last"}, "share"),
        ({"feature_weights": [1]}, "1 value for 2 inputs"),
        ({"feature_weights": [1, -1]}, "negative"),
        ({"feature_weights": [0, 0]}, "above 0"),
    ],
)
def test_impossible_parameters_are_named(changes, message):
    with pytest.raises(core.InputError, match=message):
        core.NearestNeighbors(1).but(**changes).fit(*sample(0, 4, 2))


def test_bad_queries_and_labels_are_named():
    model = core.NearestNeighbors(1)
    with pytest.raises(core.InputError, match="not been fitted"):
        model.neighbors(1)
    model.fit(*sample(0, 4, 2))
    for query, message in [([1], "2 columns"), ([1, np.nan], "NaN"), ([1, 1e300], "too far")]:
        with pytest.raises(core.InputError, match=message):
            model.predict([query])
    with pytest.raises(core.InputError, match="two classes"):
        core.NeighborVote(1).fit([1, 2], ["a", "a"])
    with pytest.raises(core.InputError, match="use NearestNeighbors"):
        core.NeighborVote(1).fit(np.arange(200), np.arange(200) / 7)


@pytest.mark.reference
def test_the_course_assignment(reference):
    entry = json.loads((reference / "course.json").read_text())["w6_knn"]
    settings, expected = entry["settings"], entry["expected"]

    def read(name):
        lines = (reference / settings[name]).read_text().splitlines()
        columns = [lines[0].split(",").index(column) for column in ["price", *settings["features"]]]
        table = np.loadtxt(lines[1:], delimiter=",", usecols=columns, quotechar='"')
        return table[:, 1:], table[:, 0]

    (X, y), (X_valid, y_valid), (X_test, y_test) = map(read, ["train", "validation", "test"])
    model = core.NearestNeighbors(4, scale="norm", ties="first").fit(X, y)
    distances = model.distances(X_test[0])
    assert distances[:10] == pytest.approx(expected["distances_test0_train0to9"], rel=1e-12)
    assert distances[9] == pytest.approx(expected["distance_test0_train9"], rel=1e-12)
    assert distances[100] == pytest.approx(expected["distance_test0_train100"], rel=1e-12)
    assert model.neighbors(X_test[2]).rows.tolist() == expected["four_nearest_to_test2"]
    assert model.predict(X_test[2:3]) == expected["prediction_test2_k4"]
    assert model.set_params(k=1).predict(X_test[2:3]) == expected["prediction_test2_k1"]
    assert model.set_params(k=10).predict(X_test[:10]) == pytest.approx(expected["predictions_test0to9_k10"])
    test_rss = core.rss(y_test, model.set_params(k=8).predict(X_test))
    assert test_rss == pytest.approx(expected["test_rss_best_k"], rel=1e-12)
    low, high = expected["test_rss_range_over_tie_rules"]
    assert low < core.rss(y_test, core.NearestNeighbors(8, scale="norm").fit(X, y).predict(X_test)) < high

    X, y = np.vstack([X, X_valid]), np.concatenate([y, y_valid])
    folds = core.hold_out(len(y), np.arange(len(y) - len(y_valid), len(y)))
    errors = core.run(model.validating(X, y, folds, core.rss, "k", range(1, 16)))[:, 0]
    assert errors.argmin() + 1 == expected["best_k"]
    assert errors.min() == pytest.approx(expected["validation_rss_best_k"], rel=1e-12)
    assert (errors >= np.array(expected["validation_rss_min_over_tie_rules"]) * (1 - 1e-12)).all()
    assert (errors <= np.array(expected["validation_rss_max_over_tie_rules"]) * (1 + 1e-12)).all()
