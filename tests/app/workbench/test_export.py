"""Exports hold the page's numbers, and students' text stays text in them."""

import csv
import io
import json
import runpy
import subprocess
import sys
import zipfile
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pytest
from numpy.testing import assert_allclose

import core
from app.publish.project import PACKAGES
from app.widgets import Figure, View
from app.workbench.analysis.study import Study
from app.workbench.export.sklearn_models import lacking
from app.workbench.paper.svg import svg, ticks
from app.workbench.state.kinds import KINDS
from app.workbench.state.names import beside
from app.workbench.state.spec import MOST_MODELS
from app.workbench.workbench import Workbench

HOSTILE = ["<img src=x onerror=alert(1)>", "=1+1", '"); print("', "'''\\\"\"\" # {x} </script>"]


def as_file(columns, name="mine.csv"):
    out = io.StringIO()
    csv.writer(out).writerows([list(columns), *zip(*columns.values(), strict=True)])
    return {"file": name, "text": out.getvalue()}


def sample(rows=40, seed=0):
    rng = np.random.default_rng(seed)
    x, rooms, kind = rng.uniform(1, 5, rows), rng.integers(8, 12, rows), rng.choice(["a", "b", "c"], rows)
    y = x**2 + rooms + 3 * (kind == "b") + rng.normal(0, 2, rows)
    return {
        "x": x,
        "rooms": rooms,
        "kind": kind,
        "gappy": np.where(np.arange(rows) % 7, rng.normal(size=rows).astype(str), "NA"),
        "day": np.datetime64("2020-01-01") + rng.integers(0, 900, rows),
        "set": np.resize(["fit", "fit", "fit", "check", "final"], rows),
        "sold": np.where(y + rng.normal(0, 8, rows) > 20, "yes", "no"),
        "y": y,
    }


def hostile():
    columns = sample()
    kinds = np.array(["=SUM(A1)", "+b\nimport os", "<b>"])[np.unique(columns["kind"], return_inverse=True)[1]]
    data = as_file(
        dict(zip(HOSTILE, [columns["x"], columns["y"], kinds, columns["rooms"]], strict=True)), HOSTILE[0]
    )
    models = [{"kind": "ridge", "name": HOSTILE[2], "tune": "lam", "grid": "1, 10"}]
    return {
        "data": data,
        "target": HOSTILE[1],
        "features": [HOSTILE[0], *HOSTILE[2:]],
        "models": models,
        "folds": 3,
    }


def project(*models, **changes):
    state = {"data": as_file(sample()), "target": "y", "features": ["x", "rooms", "kind"], "folds": 3}
    return state | {"models": list(models), "revealed": True} | changes


@pytest.fixture(autouse=True)
def no_job_asks_first(monkeypatch):
    monkeypatch.setattr("app.workbench.analysis.job_cache.LONG_SECONDS", np.inf)


def opened(state):
    bench = Workbench()
    bench.restore(state | {"tab": "export"})
    bench.settle()
    return bench


def saved(bench, button):
    bench.effects.clear()
    bench.handle(f"export-{button}", None)
    bench.settle()
    assert not bench.problems
    (download,) = [effect for effect in bench.effects if effect.kind == "download"]
    return download.data


def on_page(bench, ask):
    """What the page's own study says, once its jobs have run."""
    found = []
    bench.defer(lambda page: found.append(ask(page.study)))
    bench.settle()
    assert found, bench.problems
    return found[0]


def page_numbers(study: Study, spec):
    fit, classifies = study.fit(spec), study.project.classifies
    numbers = {"folds": study.validation(spec).errors, "cv": study.validation(spec).mean}
    if spec.tune:
        numbers |= {"tuning": study.sweep(spec).mean, "chosen": study.settled(spec).values[spec.tune]}
    if hasattr(fit, "coef_"):
        numbers["weights"] = [fit.intercept_, *fit.coef_.T]
    for part in study.visible_parts():
        measures = [core.error_rate] if classifies else [core.rmse, core.mae, core.mse, core.rss]
        numbers[part] = {
            m.name: m(study.rows().parts[part].y, study.predictions(spec, part)) for m in measures
        }
    return numbers


def unzipped(bench, library, folder):
    zipfile.ZipFile(io.BytesIO(saved(bench, library))).extractall(folder)
    return folder / "analysis.py"


def assert_reproduced(bench, results, library):
    tolerance = 1e-12 if library == "core" else 1e-6
    for name, spec in zip(bench.project.names, bench.project.models, strict=True):
        if library == "sklearn" and lacking(spec):
            assert name not in results
            continue
        expected = on_page(bench, lambda study, spec=spec: page_numbers(study, spec))
        assert results[name].keys() == expected.keys(), name
        for key, value in expected.items():
            if key == "chosen":
                assert results[name][key] == value, name
            elif isinstance(value, dict):
                assert results[name][key] == pytest.approx(value, rel=tolerance), (name, key)
            else:
                assert_allclose(results[name][key], value, tolerance, tolerance, err_msg=f"{name}: {key}")
    (baseline,) = results.keys() - set(bench.project.names)
    assert_allclose(results[baseline]["folds"], on_page(bench, Study.baseline).errors)


PROJECTS = {
    "linear": project(
        {"kind": "least_squares", "tune": "degree", "grid": "0, 1, 2"},
        {"kind": "ridge", "tune": "lam", "grid": "0.1, 3, 10, 30", "rule": "one-se"},
        {"kind": "lasso", "lam": 30, "features": ["log(x)", "gappy", "season(day, 1)", "category(rooms)"]},
        {"kind": "subset", "tune": "size", "grid": "0, 2, 4", "features": ["x", "rooms", "gappy", "day"]},
        {"kind": "quantile", "q": 0.31, "features": ["x"]},
        missing="impute",
    ),
    "elastic net": project(
        {"kind": "elastic_net", "lam": 9, "tune": "mix", "grid": "0, 0.4, 1", "features": ["x", "rooms"]},
        {"kind": "elastic_net", "mix": 0.8, "tune": "lam", "grid": "0, 3, 40", "features": ["x", "kind"]},
        {"kind": "elastic_net", "lam": 5, "intercept": False, "features": ["x", "sold"]},
        folds=3,
    ),
    "groups": project(
        {"kind": "knn", "tune": "k", "grid": "1, 4", "tune_by": "loo", "features": ["x"]},
        hold_out="groups",
        hold_out_by="round(x)",
        folds=12,
    ),
    "groups of classes": project(
        {"kind": "vote", "tune": "k", "grid": "1, 3", "features": ["x"]},
        target="sold",
        positive="yes",
        hold_out="groups",
        hold_out_by="round(10 * x)",
    ),
    "time": project(
        {"kind": "knn", "tune": "k", "features": ["x"]},
        {"kind": "ridge", "tune": "lam", "grid": "0.1, 30", "tune_by": "loo", "features": ["x"]},
        hold_out="time",
        hold_out_by="gappy",
        filter="x > 1.2",
        loss="rmse",
        folds=2,
    ),
    "repeats in given parts": project(
        {"kind": "knn", "tune": "k", "grid": "1, 4", "features": ["x"]},
        data=as_file({n: v if n == "set" else np.resize(v[:27], 40) for n, v in sample().items()}),
        hold_out="repeats",
        split="column",
        split_column="set",
        train_value="fit",
        validation_value="check",
        test_value="final",
    ),
    "conventions": project(
        {"kind": "ridge", "lam": 2, "scale": "norm", "tune": "intercept"},
        {"kind": "ridge", "lam": 2, "degree": 2, "tune": "scale"},
        {"kind": "ridge", "lam": 2, "intercept": False, "scale": "centered-norm"},
        {"kind": "lasso", "lam": 9, "intercept": "centered"},
        {"kind": "least_squares", "intercept": False, "degree": 2},
        shuffle=False,
        loss="rss",
    ),
    "local": project(
        {"kind": "knn", "tune": "k", "grid": "1, 4", "features": ["rooms", "kind"]},
        {"kind": "knn", "ties": "first", "scale": "norm", "features": ["rooms"]},
        {
            "kind": "knn",
            "weights": "distance",
            "distance": "manhattan",
            "feature_weights": [1, 4],
            "features": ["x", "rooms"],
        },
        {"kind": "knn", "weights": "kernel"},
        {"kind": "kernel", "kernel": "tricube", "bandwidth": 2, "features": ["x"]},
        {"kind": "local", "tune": "degree", "features": ["x", "rooms"]},
        loss="mae",
    ),
    "classes": project(
        {"kind": "logistic", "features": ["x"]},
        {"kind": "logistic", "tune": "lam", "grid": "0.1, 10"},
        {"kind": "vote", "k": 4},
        target="sold",
        positive="yes",
        loss="log-loss",
    ),
    "two of three classes": project(
        {"kind": "vote", "k": 2},
        {"kind": "perceptron"},
        target="kind",
        positive="a",
        negative="c",
        features=["x", "y"],
    ),
    "many classes, one of them rare": project(
        {"kind": "logistic", "tune": "lam", "grid": "0.1, 10"},
        {"kind": "vote", "k": 4, "features": ["rooms"]},
        data=as_file(sample() | {"kind": ["rare", *sample()["kind"][1:]]}),
        target="kind",
        features=["x", "y"],
        loss="log-loss",
    ),
    "compared on the validation set": project(
        {"kind": "knn", "tune": "k", "features": ["x"]},
        compare_by="validation",
        validation=0.25,
        hold_out="groups",
        hold_out_by="round(4 * x)",
    ),
    "compared by leave-one-out": project(
        {"kind": "ridge", "tune": "lam", "grid": "1, 50", "features": ["x"]},
        compare_by="loo",
        sample=8,
        loss="rmse",
    ),
    "column split": project(
        {"kind": "ridge", "tune": "lam", "grid": "1, 50", "tune_by": "validation"},
        split="column",
        split_column="set",
        train_value="fit",
        validation_value="check",
        test_value="final",
        types={"rooms": "category"},
        filter="x > 1.2",
        target="log(y)",
    ),
    "files": project(
        {"kind": "ridge", "tune": "lam", "grid": "1, 50", "tune_by": "loo", "features": ["x"]},
        split="files",
        test_data=as_file(sample(9, 1), "test.csv"),
        sample=7,
        folds=7,
        loss="rmse",
        revealed=False,
    ),
    "bundled": {"data": "penguins", "folds": 2, "validation": 0.1, "seed": 5, "loss": "rmse"},
    "suggested values": {
        "data": {"simulated": {"rows": 30}},
        "folds": 2,
        "models": [{"kind": "kernel", "tune": "bandwidth"}],
    },
    "drawn": {"data": {"points": [[i, i * i % 7 + 0.125] for i in range(10)]}, "folds": 2},
    "hostile": hostile(),
}


@pytest.mark.filterwarnings("ignore:Found unknown categories")
@pytest.mark.parametrize("library", ["core", "sklearn"])
@pytest.mark.parametrize("name", PROJECTS)
def test_scripts_reproduce_the_page(name, library, tmp_path):
    bench = opened(PROJECTS[name])
    assert_reproduced(bench, runpy.run_path(str(unzipped(bench, library, tmp_path)))["results"], library)


@pytest.mark.parametrize("kind", KINDS)
def test_the_script_for_core_reproduces_every_kind_of_model(kind, tmp_path):
    target = {"target": "sold", "positive": "yes"} if KINDS[kind].classifies else {}
    bench = opened(project({"kind": kind}, features=["x"], **target))
    assert_reproduced(bench, runpy.run_path(str(unzipped(bench, "core", tmp_path)))["results"], "core")


@pytest.mark.parametrize("library", ["core", "sklearn"])
def test_the_notebook_does_what_the_script_does(library, tmp_path, monkeypatch):
    bench = opened(hostile())
    unzipped(bench, library, tmp_path)
    monkeypatch.chdir(tmp_path)
    names = {}
    for cell in json.loads((tmp_path / "analysis.ipynb").read_text("utf-8"))["cells"]:
        if cell["cell_type"] == "code":
            exec(cell["source"], names)
        else:
            assert not any(text in cell["source"] for text in HOSTILE)
    assert_reproduced(bench, names["results"], library)


def test_a_script_runs_by_itself_and_keeps_the_test_error_hidden(tmp_path, monkeypatch):
    bench = opened(project({"kind": "ridge"}, revealed=False))
    monkeypatch.setenv("PYTHONPATH", str(PACKAGES))
    printed = subprocess.check_output([sys.executable, unzipped(bench, "core", tmp_path)], encoding="utf-8")
    assert (
        f"Ridge: {on_page(bench, lambda study: study.validation(bench.project.model)).mean:.10g}" in printed
    )
    assert "  train:" in printed
    assert "  test:" not in printed


def test_a_model_that_scikit_learn_lacks_is_named():
    bench = opened(project({"kind": "lowess"}, features=["x"]))
    assert "scikit-learn has no LOWESS" in bench.settle().html
    bench.handle("export-sklearn", None)
    bench.settle()
    assert "none of these models" in bench.problems["export-sklearn"]


def records(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


@pytest.mark.parametrize("revealed", [False, True])
def test_predictions_are_in_file_order_and_hide_the_test_rows(revealed):
    rows = records(
        saved(opened(project({"kind": "least_squares"}, features=["x"], revealed=revealed)), "csv")
    )
    assert {row["part"] for row in rows} == ({"training", "test"} if revealed else {"training"})
    at = np.array([int(row["row"]) - 1 for row in rows])
    assert (np.diff(at) > 0).all()
    x, y, training = (
        sample()["x"][at],
        sample()["y"][at],
        np.array([row["part"] == "training" for row in rows]),
    )
    line = np.polyfit(x[training], y[training], 1)
    assert [float(row["actual"]) for row in rows] == y.tolist()
    assert_allclose([float(row["predicted by Least squares"]) for row in rows], np.polyval(line, x))


def test_predicted_classes_have_their_names_and_probabilities():
    for row in records(
        saved(opened(project({"kind": "logistic"}, target="sold", positive="yes", negative="no")), "csv")
    ):
        assert row["actual"] == row["sold"]
        assert (row["predicted by Logistic"] == "yes") == (
            float(row["probability of yes by Logistic"]) >= 0.5
        )


def test_predictions_stay_text_in_a_spreadsheet_and_replace_no_column():
    rows = records(saved(opened(hostile()), "csv"))
    assert "'=1+1" in rows[0]
    assert not any(cell.startswith(("=", "+", "@")) for row in rows for cell in (*row, *row.values()))
    assert records(beside(core.Table({"p": [1]}), {"p": [2]}).to_csv()) == [{"p": "1", "p 2": "2"}]


class Document(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.attributes, self.text = set(), [], ""
        self.feed(markup)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("revealed", [False, True])
def test_the_report_has_the_numbers_and_nothing_that_runs_or_loads(revealed):
    bench = opened(hostile() | {"revealed": revealed})
    report = Document(saved(bench, "report").decode())
    assert "svg" in report.tags
    assert not report.tags & {"script", "img", "link", "iframe", "b", "button", "input"}
    assert not [name for name, _ in report.attributes if name.startswith("on") or name in ("src", "href")]
    assert all(name in report.text for name in HOSTILE)
    exact = {float(value) for name, value in report.attributes if name == "value" and value}
    spec = bench.project.model
    numbers = on_page(bench, lambda study: page_numbers(study, spec))
    assert {numbers["train"]["RMSE"], *numbers["weights"], *numbers["folds"], *numbers["tuning"]} <= exact
    test = on_page(bench, lambda s: core.rmse(s.rows().parts["test"].y, s.predictions(spec, "test")))
    assert (test in exact) == revealed


@pytest.mark.parametrize(
    "state", [hostile(), project({"kind": "logistic"}, target="sold", positive="yes", features=["x", "y"])]
)
def test_pictures_are_well_formed(state):
    bench = opened(state)
    for tab in ("fit", "compare"):
        bench.handle(f"export-{tab}", True)
        bench.settle()
        picture = ElementTree.fromstring(saved(bench, f"{tab}-1-svg"))
        assert len(list(picture.iter())) > 20
        assert not [element for element in picture.iter() if element.tag.endswith(("img", "script"))]


def test_marks_sit_on_their_ticks_and_nan_leaves_a_gap():
    plot = View(Figure()).plot("p", "a\x01<b>", "y", x_range=(0, 10), y_range=(1, 1000), y_log=True)
    plot.points([4, np.nan], [100, 5])
    plot.line([0, 1, 2, 3, 4], [1, 2, np.nan, 4, 5])
    picture = ElementTree.fromstring(svg(plot))
    labels = {element.text: element.attrib for element in picture.findall(".//{*}text")}
    (point,) = picture.findall(".//{*}circle")
    assert float(point.get("cx")) == float(labels["4"]["x"])
    assert float(point.get("cy")) == pytest.approx(float(labels["100"]["y"]) - 4)
    assert picture.find(".//{*}g/{*}g/{*}path").get("d").count("M") == 2
    assert list(ticks(plot.y).values()) == ["1", "10", "100", "1,000"]


@pytest.mark.parametrize("button", ["report", "csv"])
def test_the_most_models_fit_in_the_pages_memory_of_results(button):
    models = [{"kind": "ridge", "lam": lam + 2} for lam in range(MOST_MODELS)]
    bench = opened(
        project(*models, data={"simulated": {"rows": 9000}}, features=["x"], validation=0.3, test=0.3)
    )
    bench.handle(f"export-{button}", None)
    bench.settle(30)  # If one model's results pushed out another's, this would never finish.
    assert [effect for effect in bench.effects if effect.kind == "download"]
