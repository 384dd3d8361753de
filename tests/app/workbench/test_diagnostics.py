"""The diagnostic plots: their numbers and pictures from both scripts, and how they wait on many rows."""

import runpy
import sys

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from scipy import stats

import core
from core.data.distribution import finding_normal_quantiles
from tests.app.workbench.student import Student, run_script
from tests.app.workbench.test_export import as_file, sample
from tests.app.workbench.test_rows import points

COLUMNS = sample(60)
FRAME = pd.DataFrame(COLUMNS).drop(4).assign(yes=lambda frame: (frame.sold == "yes") * 1)
STATE = {"data": as_file(COLUMNS), "test": 0, "folds": 3, "left_out_rows": [5]}
NUMBER = STATE | {"target": "y", "features": ["x", "kind", "2 * x"]}
CLASSES = STATE | {"target": "sold", "positive": "yes", "features": ["x", "kind"]}


@pytest.mark.parametrize("which", ["core", "sklearn"])
@pytest.mark.parametrize("state", [NUMBER, CLASSES], ids=["number", "classes"])
def test_the_scripts_diagnose_as_statsmodels_does(state, which, tmp_path):
    kinds = ["least_squares", "ridge", "subset"] if state is NUMBER else ["logistic", "vote"]
    student = Student(**state, models=[{"kind": kind} for kind in kinds], tab="export")
    found, *others = run_script(student, which, tmp_path)["diagnostics"].values()
    fit = smf.ols("y ~ x + kind", FRAME) if state is NUMBER else smf.logit("yes ~ x + kind", FRAME)
    sway = fit.fit().get_influence()
    assert found["rows"].tolist() == (FRAME.index + 1).tolist()
    assert_allclose(found["leverage"], sway.hat_matrix_diag, 1e-5)
    assert_allclose(found["Cook's distance"], sway.cooks_distance[0], 1e-5)
    assert_allclose(found["quantiles"], stats.norm.ppf((stats.rankdata(found["standardised"]) - 0.5) / 59))
    assert ["leverage" in each for each in others] == ([False, True] if state is NUMBER else [])
    if state is NUMBER:
        assert_allclose(others[1]["leverage"], smf.ols("y ~ x", FRAME).fit().get_influence().hat_matrix_diag)


def test_a_logistic_fit_has_the_four_plots_and_the_mean_of_its_residuals():
    plots = Student(**CLASSES, open=["residuals"]).view.plots
    fit = smf.logit("yes ~ x + kind", FRAME).fit()
    assert {"residuals", "normal", "spread", "leverage"} <= plots.keys()
    shown = points(plots["residuals"])
    assert_allclose([shown[row + 1] for row in FRAME.index], np.c_[fit.predict(), fit.resid_response], 1e-6)
    (means,) = (layer.data["y"] for layer in plots["residuals"].layers if layer.glyph == "Line")
    ordered = fit.resid_response.to_numpy()[np.argsort(fit.predict())]
    assert_allclose(means, [ordered[:29].mean(), ordered[29:].mean()], 1e-6)


@pytest.mark.parametrize("which", ["core", "sklearn"])
def test_plots_py_draws_what_was_explored_and_the_diagnostics(which, tmp_path, monkeypatch):
    charts = [
        {"view": "histogram", "x": "gappy", "group": "kind"},
        {"view": "histogram", "x": "kind", "group": "sold"},
        {"view": "box", "x": "y", "group": "kind"},
        {"view": "scatter", "x": "kind", "y": "y", "group": "sold"},
        {"view": "matrix", "columns": ["x", "y"]},
        {"view": "correlations"},
        {"view": "summary"},
    ]
    student = Student(**NUMBER, kept_charts=charts, tab="export")
    run_script(student, which, tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr("matplotlib.figure.Figure.savefig", lambda figure, path, dpi: path.touch())
    monkeypatch.setenv("MPLBACKEND", "agg")
    try:
        drawn = runpy.run_path(str(tmp_path / "plots.py"))
    finally:
        sys.modules.pop("analysis", None)
    histogram, bars, boxes, scatter, matrix, _, effects, diagnostics = drawn["figures"].values()
    assert len(list((tmp_path / "plots").iterdir())) == 8
    assert sum(bar.get_height() for bar in histogram.axes[0].patches) == (FRAME.gappy != "NA").sum()
    heights = [bar.get_height() for bar in bars.axes[0].patches]
    assert heights == pd.crosstab(FRAME.sold, FRAME.kind).to_numpy().ravel().tolist()
    assert [label.get_text() for label in boxes.axes[0].get_xticklabels()] == ["a", "b", "c"]
    unsold = FRAME[FRAME.sold == "no"]
    across, up = scatter.axes[0].collections[0].get_offsets().T
    assert_allclose(up, unsold.y)
    assert ["abc"[round(place)] for place in across] == unsold.kind.tolist()
    assert_allclose(matrix.axes[2].collections[0].get_offsets(), FRAME[["x", "y"]])
    peer = smf.ols("y ~ x + kind", FRAME).fit()
    for kind, line, band in zip("abc", effects.axes[0].lines, effects.axes[0].collections, strict=True):
        at = peer.get_prediction(pd.DataFrame({"x": line.get_xdata(), "kind": kind}))
        assert_allclose(line.get_ydata(), at.predicted)
        assert band.get_paths()[0].vertices[:, 1].max() == pytest.approx(at.conf_int().max())
    distances = peer.get_influence().cooks_distance[0]
    assert len(diagnostics.axes) == 4
    assert int(diagnostics.axes[3].texts[0].get_text()) == FRAME.index[distances.argmax()] + 1
    diagnostics.axes[3].set_ylim(-9, 9)
    drawn["draw_cooks_contours"](diagnostics.axes[3], 4)
    leverage, residual = diagnostics.axes[3].lines[-1].get_data()
    assert_allclose(residual**2 * leverage / (4 * (1 - leverage)), 1)
    drawn["plt"].close("all")


@pytest.mark.parametrize("count", [0, 1, 2, 7, 11, 40_003])
def test_quantiles_in_pieces_are_the_textbooks(count):
    values = np.append(np.random.default_rng(count).normal(size=count).round(2), np.nan)
    assert_allclose(core.run(finding_normal_quantiles(values)), core.normal_quantiles(values), 1e-9)


def test_on_many_rows_no_draw_goes_through_them_all_more_than_once(monkeypatch):
    state = {"data": {"simulated": {"rows": 2000}}, "open": ["residuals"]}
    expected = Student(**state)
    monkeypatch.setattr("app.workbench.analysis.job_cache._MANY_ROWS", 100)
    student = Student(**state | {"open": []})
    monkeypatch.setattr(core, "thin", lambda *_: pytest.fail("thinned while drawing"))
    student.bench.opened.add("residuals")
    monkeypatch.setattr("app.workbench.analysis.job_cache._DRAW_SECONDS", 0)
    thin, labels = core.data.thinning.thin, []
    while student.bench.render() and (task := student.bench.task):
        labels.append(task.label)
        with monkeypatch.context() as in_a_job:
            in_a_job.setattr(core, "thin", thin)
            student.bench.advance(60)
    assert "Ranking the residuals" in labels
    assert points(student.settle().view.plots["normal"]) == points(expected.view.plots["normal"])
