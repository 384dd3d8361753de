"""What each patch to Panel and Bokeh gains: python -m tests.benchmarks.patches [python|browser]."""

import sys
import tempfile
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from app.runtime.patches import PATCHES
from tests.pyodide.page_python import in_page_python
from tests.site.browser import launch
from tests.site.driver import Site
from tests.site.hosting import built_site, serve

MEASURE = """
import gc, js, json
gc.set_threshold(50_000)
def timed(act):
    before = js.process.cpuUsage()
    act()
    used = js.process.cpuUsage(before)
    return (used.user + used.system) / 1000

import numpy
js.XMLHttpRequest = None  # which Panel imports, and Node.js lacks
from app.runtime import patches
patches.PATCHES[:] = [patch for patch in patches.PATCHES if patch.__name__ not in left_out]
def start():
    global server
    patches.apply()
    from app.runtime.server import Server
    server = Server(lambda text, data: None)
    mount(0)
def mount(key):
    server.receive(json.dumps({"kind": "mount", "id": key, "figure": "home/opening", "request": 0}))
result = {"start": timed(start), "open a figure": min(timed(lambda: mount(key)) for key in range(1, 25))}
"""

SWITCH = """(leftOut) => {
  const owners = [
    ["_get_css_value", Bokeh.require("core/visuals/visual").VisualProperties.prototype],
    ["_apply_stylesheets", Bokeh.require("models/renderers/renderer").RendererView.prototype],
    ["_apply_stylesheets", Bokeh.require("models/canvas/canvas_panel").CanvasPanelView.prototype],
    ["_apply_stylesheets", Bokeh.require("models/ui/panel").PanelView.prototype],
    ["stylesheets", Bokeh.require("models/canvas/canvas").CanvasView.prototype],
  ];
  for (const [name, owner] of owners) {
    const patched = (owner[`patched ${name}`] ??= owner[name]);
    owner[name] = leftOut !== "nothing" ? patched.original : patched;
  }
}"""
DRAG = """async () => {
  const slider = document.querySelector("[data-figure] input[type=range]");
  const element = slider.closest("[data-figure]");
  for (let i = 0; i < 30; i++) {
    const drawn = new Promise((done) => element.addEventListener("fitlab:drawn", done, { once: true }));
    slider.value = i % 2 ? slider.min : (+slider.min + +slider.max) / 2;
    slider.dispatchEvent(new Event("input", { bubbles: true }));
    await drawn;
    await element.figure.caughtUp();
  }
}"""


def in_python():
    for left_out in ["nothing", *(patch.__name__ for patch in PATCHES)]:
        report(left_out, [in_page_python(MEASURE, left_out=left_out) for _ in range(3)])


def in_browser():
    """Processor time is the page's own thread's."""
    with (
        tempfile.TemporaryDirectory() as folder,
        serve(built_site(Path(folder))) as origin,
        sync_playwright() as playwright,
        launch(playwright) as browser,
        Site(browser, f"{origin}/") as site,
    ):
        site.open("ridge")  # which applies the patch
        session = site.context.new_cdp_session(site.page)
        session.send("Performance.enable", {"timeDomain": "threadTicks"})

        def busy():
            metrics = session.send("Performance.getMetrics")["metrics"]
            return 1000 * next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")

        runs = {name: [] for name in ("nothing", "skipStyleSheets")}
        for left_out in list(runs) * 9:
            site.page.evaluate(SWITCH, left_out)
            before = busy()
            site.open("ridge")
            opened = busy()
            site.page.evaluate(DRAG)
            runs[left_out].append({"open": opened - before, "drag": (busy() - opened) / 30})
    for left_out, times in runs.items():
        report(left_out, times)


def report(left_out, runs):
    times = ", ".join(f"{name} {median(run[name] for run in runs):.1f} ms" for name in runs[0])
    print(f"Without {left_out}: {times}", flush=True)


if __name__ == "__main__":
    for part in sys.argv[1:] or ("python", "browser"):
        {"python": in_python, "browser": in_browser}[part]()
