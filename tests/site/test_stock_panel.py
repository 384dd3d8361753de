"""Figures under `panel serve` and in JupyterLab, by real clicks and drags, against native core."""

import json
import re
import zipfile
from io import BytesIO

import numpy as np
import pytest
from playwright.sync_api import expect

import core
from tests.app.lessons.figures import FIGURE_IDS
from tests.site.access import axe_findings
from tests.site.bench import Bench, Patient
from tests.site.stock import App, jupyter_lab, panel_mirror, panel_serve
from tests.site.test_every_figure import BLANK

FIGURES = """
import panel as pn
import param
import app
from app.widgets import Figure

pn.extension(inline=True)


class Waiting(Figure):
    title = "A job that runs until it is told to finish"
    finish = param.Boolean()

    def job(self):
        while not self.finish:
            yield 0.5
        return b"done"

    def draw(self, view):
        save = lambda result: self.download("result.txt", "text/plain", result)
        view.above.append(view.button("start", "Start", lambda: self.start("Waiting", self.job(), save)))


waiting = app.figure(Waiting)
sales = app.figure("simple-regression/leverage")
prices = pn.bind(lambda cloud: f"Dearest: {cloud.y.max():.0f}", sales.param.sales)
"""
SCRIPTS = {
    "layout": FIGURES
    + """
ridge = app.figure("ridge/shrink", lam=0.1)
heavy = pn.widgets.Button(name="Heavy")
heavy.on_click(lambda _: setattr(ridge, "lam", 100))
tabs = pn.Tabs(("Once", ridge), ("Steps", app.figure("perceptron/mistakes")), dynamic=True)
pn.Column(prices, sales, heavy, pn.Row(tabs, ridge), waiting, sizing_mode="stretch_width").servable()
""",
    "bench": """
import panel as pn
import app

bench = app.figure("workbench", data="concrete")
pn.Column(pn.bind(lambda state: f"Target: {state.get('target')}", bench.param.settings), bench).servable()
""",
    "every": f"""
import panel as pn
import app

which = pn.widgets.Select(name="Figure", options={FIGURE_IDS})
pn.Column(which, pn.bind(app.figure, which), sizing_mode="stretch_width").servable()
""",
}


@pytest.fixture(scope="module")
def origin(tmp_path_factory):
    folder = tmp_path_factory.mktemp("apps")
    for name, script in SCRIPTS.items():
        (folder / f"{name}.py").write_text(script)
    with panel_serve(folder) as address:
        yield address


@pytest.fixture
def served(browser, origin):
    with App(browser, origin) as tab:
        yield lambda name: (tab.page.goto(f"{origin}/{name}"), tab)[1]
        tab.check()


def drag_a_sale(tab):
    """To the top of its plot, whose prices end at 1,200."""
    figure = tab.figure("leverage")
    figure.drag("sales", 9, (0.8, 0.9))
    points = figure.marks("sales", "Scatter")[0]
    assert points["y"][9] > 900
    assert figure.readout("Slope") == pytest.approx(np.polyfit(points["x"], points["y"], 1)[0])
    expect(tab.page.get_by_text(f"Dearest: {points['y'][9]:.0f}")).to_be_visible()
    figure.element.locator(".handles").press("ArrowDown")
    tab.settle()
    assert figure.marks("sales", "Scatter")[0]["y"][9] < points["y"][9]


def run_a_long_job(tab):
    """Inputs are answered while it runs. It is cancelled once, and then ends in a download."""
    figure = tab.figure("Waiting")
    start, cancel = (figure.element.get_by_role("button", name=name) for name in ("Start", "Cancel"))
    start.click()
    cancel.click()
    tab.settle()
    start.click()
    expect(figure.element.get_by_role("progressbar")).to_have_attribute("value", "0.5")
    with tab.page.expect_download() as download:
        figure.toggle("Finish")
    assert download.value.path().read_bytes() == b"done"
    expect(cancel).to_have_count(0)


def test_figures_in_a_layout_are_dragged_set_from_python_and_stepped(served):
    tab = served("layout")
    drag_a_sale(tab)
    run_a_long_job(tab)
    first, second = tab.figure("shrink"), tab.figure("shrink", 1)
    boxes = [figure.element.get_by_role("textbox", name="Penalty λ") for figure in (first, second)]
    expect(boxes[0]).to_have_value("0.1")
    tab.page.get_by_role("button", name="Heavy").click()
    expect(boxes[1]).to_have_value("100")
    second.type("Penalty λ", "-1")
    assert "Penalty λ must be between 0 and" in second.element.inner_text()
    second.type("Penalty λ", "2")
    expect(boxes[0]).to_have_value("2")
    expect(boxes[1]).to_be_focused()
    assert axe_findings(tab.page, within=".fitlab") == []

    tab.page.get_by_text("Steps", exact=True).click()
    steps = tab.figure("mistakes")
    scrubber = steps.element.locator(".stepper input")
    steps.click("Step forward")
    expect(scrubber).to_have_attribute("aria-valuetext", re.compile("^3 of"))
    steps.click("Play")
    expect(scrubber).to_have_attribute("aria-valuetext", re.compile("^4 of"))
    tab.page.get_by_text("Once", exact=True).click()
    expect(tab.page.get_by_role("textbox", name="Penalty λ")).to_have_count(2)
    expect(boxes[0]).to_have_value("2")


def test_the_workbench_takes_a_file_larger_than_a_message_runs_its_jobs_and_saves(served):
    tab = served("bench?theme=dark")
    bench = Bench(Patient(tab), tab.figure("workbench").element)
    expect(tab.page.get_by_text(f"Target: {core.DATASETS['concrete'].target}")).to_be_visible()
    expect(tab.page.locator(".fitlab")).to_have_attribute("data-theme", "dark")
    x = np.random.default_rng(0).normal(size=(60_000, 2))
    content = ("a,b,y\n" + "".join(f"{a!r},{b!r},{1 + 2 * a - 3 * b!r}\n" for a, b in x.tolist())).encode()
    assert len(content) > 3 * 2**20
    bench.step("Data")
    bench.upload(("plane.csv", content))
    expect(tab.page.get_by_text("Target: y")).to_be_visible()
    bench.click("Fit")
    assert bench.weights() == pytest.approx([1, 2, -3])
    bench.show("Save and open")
    assert axe_findings(tab.page, within=".fitlab") == []
    with zipfile.ZipFile(BytesIO(bench.download("Save a project file"))) as saved:
        assert content in map(saved.read, saved.namelist())


def test_every_figure_mounts(served):
    tab = served("every")
    for figure_id in FIGURE_IDS:
        tab.page.get_by_label("Figure", exact=True).select_option(figure_id)
        figure = tab.figure(figure_id.partition("/")[2])
        assert figure.says
        assert figure.element.evaluate(BLANK) == [], figure_id


def test_a_point_is_dragged_and_a_job_runs_in_jupyterlab(browser, tmp_path):
    code = FIGURES + "pn.Column(prices, sales, waiting)"
    cell = {"cell_type": "code", "id": "a", "metadata": {}, "outputs": [], "execution_count": None}
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = {"cells": [cell | {"source": code}], "metadata": kernel, "nbformat": 4, "nbformat_minor": 5}
    (tmp_path / "sales.ipynb").write_text(json.dumps(notebook))
    with (
        panel_mirror(tmp_path / "mirror") as mirror,
        jupyter_lab(tmp_path, mirror) as address,
        App(browser, address, [mirror]) as tab,
    ):
        tab.page.goto(address.replace("/lab?", "/lab/tree/sales.ipynb?"))
        tab.page.get_by_text("| Idle").wait_for()
        tab.page.locator(".jp-Cell .cm-content").press("Control+Enter")
        drag_a_sale(tab)
        run_a_long_job(tab)
        tab.check()
