"""Exports where models fail, names collide, rows tie, or the threshold has moved."""

import io
import runpy
import sys
from xml.etree import ElementTree

import numpy as np
import pytest

from app.workbench.analysis.study import Study
from tests.app.workbench.test_export import (
    as_file,
    assert_reproduced,
    no_job_asks_first,  # noqa: F401 (a fixture)
    on_page,
    opened,
    project,
    records,
    sample,
    saved,
    unzipped,
)


def run_script(bench, library, folder):
    return runpy.run_path(str(unzipped(bench, library, folder)))


def daily(rows=60):
    days = np.datetime64("2021-01-01") + np.arange(rows)
    return as_file({"day": days, "y": np.random.default_rng(0).normal(size=rows)})


def test_equally_distant_dates_tie_in_scikit_learn_too(tmp_path):
    models = [{"kind": "knn", "k": 3}, {"kind": "knn", "k": 1, "scale": "none", "ties": "first"}]
    bench = opened(project(*models, data=daily(), features=["day"]))
    assert_reproduced(bench, run_script(bench, "sklearn", tmp_path)["results"], "sklearn")


def test_scikit_learns_own_classes_are_used_where_they_give_the_pages_numbers(tmp_path):
    models = [{"kind": "knn", "tune": "k", "grid": "2, 5"}, {"kind": "least_squares", "degree": 4}]
    bench = opened(project(*models, {"kind": "ridge", "degree": 2}, features=["x"]))
    names = run_script(bench, "sklearn", tmp_path)
    assert_reproduced(bench, names["results"], "sklearn")
    steps = [step for model in names["models"].values() for _, step in model.steps]
    assert {type(step).__module__.partition(".")[0] for step in steps} == {"sklearn"}
    assert names["tuning"]["k-NN"][1]([2, 5]) == {"model__n_neighbors": [2, 5]}
    assert not {"Powers", "TiedNeighbors", "Lasso", "KDTree"} & names.keys()


def test_logistic_regression_is_scikit_learns_own_also_when_tuned(tmp_path):
    bench = opened(
        project({"kind": "logistic", "tune": "lam", "grid": "1, 30"}, target="sold", positive="yes")
    )
    names = run_script(bench, "sklearn", tmp_path)
    assert_reproduced(bench, names["results"], "sklearn")
    (grid,) = names["tuning"]["Logistic"][1]([5])
    assert type(grid["model"][0]) is type(names["models"]["Logistic"]["model"]) is names["LogisticRegression"]
    assert "WithLambda" not in names


def test_logistic_regression_gets_alpha_where_that_has_replaced_c(tmp_path, monkeypatch):
    from sklearn import linear_model

    installed = linear_model.LogisticRegression
    if "alpha" not in installed().get_params():

        class Later(installed):
            """Has the parameter of scikit-learn 1.10, whose manual makes alpha 1 / C."""

            def __init__(self, alpha=1.0, solver="lbfgs", tol=1e-4):
                self.alpha = alpha
                super().__init__(solver=solver, tol=tol)

            def fit(self, X, y):
                self.C = 1 / self.alpha
                return super().fit(X, y)

        monkeypatch.setattr(linear_model, "LogisticRegression", Later)
    bench = opened(project({"kind": "logistic", "lam": 3}, target="sold", positive="yes"))
    assert_reproduced(bench, run_script(bench, "sklearn", tmp_path)["results"], "sklearn")


UNFITTABLE = [
    {"kind": "knn", "k": 500, "name": "Too wide"},
    {"kind": "ridge", "features": [], "name": "Empty"},
    {"kind": "knn", "k": 30, "name": "Too wide for a fold"},
    {"kind": "least_squares", "name": "Baseline (the mean)"},
]


@pytest.mark.parametrize("library", ["core", "sklearn"])
def test_scripts_name_the_models_that_fail_and_go_on(library, tmp_path, capsys):
    bench = opened(project(*UNFITTABLE))
    results = run_script(bench, library, tmp_path)["results"]
    printed = capsys.readouterr().out
    assert "Too wide\n  could not be fitted." in printed
    assert "Empty is left out. Choose at least one feature." in printed
    assert "Too wide for a fold could not be scored." in printed
    assert "train" in results["Too wide for a fold"]
    own = on_page(bench, lambda study: study.validation(bench.project.models[3]))
    assert results["Baseline (the mean)"]["cv"] == pytest.approx(own.mean)
    assert results["Fitlab's baseline (the mean)"]["cv"] == pytest.approx(on_page(bench, Study.baseline).mean)


def test_a_model_that_fails_is_named_and_the_others_predictions_are_saved():
    bench = opened(project(*UNFITTABLE))
    rows = records(saved(bench, "csv"))
    assert {row["predicted by Too wide (could not be fitted)"] for row in rows} == {""}
    assert all(row["predicted by Baseline (the mean)"] for row in rows)
    assert "Too wide could not be fitted, so its column is empty. k is 500" in bench.settle().html


@pytest.mark.parametrize("library", ["core", "sklearn"])
def test_scripts_survive_output_that_is_not_unicode(library, tmp_path, monkeypatch):
    bench = opened(project({"kind": "ridge", "name": "λ 房价", "degree": 2}, features=["x"]))
    output = io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True)
    monkeypatch.setattr(sys, "stdout", output)
    results = run_script(bench, library, tmp_path)["results"]
    assert rb"\u03bb \u623f\u4ef7: " + f"{results['λ 房价']['cv']:.10g}".encode() in output.buffer.getvalue()


@pytest.mark.parametrize("library", ["core", "sklearn"])
def test_exported_classes_follow_the_threshold(library, tmp_path):
    bench = opened(project({"kind": "logistic"}, target="sold", positive="yes", negative="no", threshold=0.8))
    rows = [row for row in records(saved(bench, "csv")) if row["part"] == "training"]
    chances = np.array([float(row["probability of yes by Logistic"]) for row in rows])
    assert ((chances > 0.5) & (chances < 0.8)).any()
    assert [row["predicted by Logistic"] == "yes" for row in rows] == (chances >= 0.8).tolist()
    wrong = np.mean([row["predicted by Logistic"] != row["sold"] for row in rows])
    errors = run_script(bench, library, tmp_path)["results"]["Logistic"]["train"]
    assert errors["error rate at threshold 0.8"] == pytest.approx(wrong)


def test_a_picture_names_its_model_and_data():
    models = [{"kind": "least_squares"}, {"kind": "ridge", "name": "Mine", "tune": "lam", "grid": "7"}]
    bench = opened(project(*models, selected=1))
    for tab, words in {"fit": "chosen: 7", "tune": "Tuning Mine", "compare": "Least squares"}.items():
        bench.handle(f"export-{tab}", True)
        bench.settle()
        picture = ElementTree.fromstring(saved(bench, f"{tab}-1-svg"))
        heading, below, *_ = (text.text for text in picture.findall("{*}text"))
        assert "Mine" in heading
        assert words in heading
        assert "mine.csv" in below


def test_scikit_learn_keeps_nearly_dependent_features(tmp_path):
    bench = opened(project({"kind": "least_squares", "degree": 3, "intercept": False}, features=["day"]))
    assert_reproduced(bench, run_script(bench, "sklearn", tmp_path)["results"], "sklearn")


def test_scikit_learn_follows_the_page_where_a_fold_has_one_row_of_a_level(tmp_path):
    columns = sample()
    columns["kind"][[0, -1]] = "z"
    work = project({"kind": "least_squares"}, data=as_file(columns), features=["x", "kind", "x * kind"])
    bench = opened(work | {"test": 0, "shuffle": False})
    assert_reproduced(bench, run_script(bench, "sklearn", tmp_path)["results"], "sklearn")


def test_scikit_learn_reaches_the_logistic_optimum_beside_a_dependent_feature(tmp_path):
    rng = np.random.default_rng(1)
    t, x = 2010 + 10 * rng.random(200), 5 + rng.normal(size=200)
    y = np.where(rng.logistic(size=200) < (t - 2015) ** 2 / 9 - x + 4, "yes", "no")
    features = ["t", "t^2", "x", "x^2", "x^3", "x * t", "x + t"]
    work = project({"kind": "logistic", "lam": 0}, data=as_file({"t": t, "x": x, "y": y}), features=features)
    bench = opened(work | {"loss": "log-loss"})
    assert_reproduced(bench, run_script(bench, "sklearn", tmp_path)["results"], "sklearn")
