"""The yardstick: a one-slider Panel page, from unmodified wheels and the source standard library."""

import json
import sys

from app.publish.cache import folder, store
from app.publish.downloads import npm, run, wheel
from app.publish.project import PINS

PINNED = ["bokeh", "narwhals", "numpy", "packaging", "panel", "param", "pyviz_comms", "typing_extensions"]
ALSO_NEEDED = ["jinja2", "markupsafe", "pyyaml", "xyzservices", "requests", "tqdm"]

APP = """
import os
os.environ["PANEL_CDN_ROOT"] = root
import panel as pn
from panel.io.pyodide import _model_json
slider = pn.widgets.FloatSlider(label="x", end=1)
_model_json(pn.Column(slider, pn.pane.Str(slider)), "app")[1]
"""
WORKER = """
import { loadPyodide } from "./pyodide.mjs";
const wheels = %s.map((name) => fetch(name).then((response) => response.arrayBuffer()));
const pyodide = await loadPyodide();
for (const wheel of wheels)
  pyodide.unpackArchive(await wheel, "wheel", { extractDir: "/lib/python3.14/site-packages" });
postMessage(pyodide.runPython(%s, { globals: pyodide.toPy({ root: new URL("./", location).href }) }));
"""
PAGE = """<!doctype html><div id="app"></div>
<script>const worker = new Worker("worker.js", { type: "module" });
const reply = new Promise((r) => (worker.onmessage = r));</script>
<script src="bokeh.min.js"></script><script src="bokeh-widgets.min.js"></script>
<script src="panel.min.js"></script>
<script>reply.then(({ data }) => Bokeh.embed.embed_item(JSON.parse(data)))
  .then(() => performance.mark("interactive"));</script>
"""


def plain_panel_page():
    """Its folder."""
    home = folder() / "plain-panel"
    if not (home / "index.html").exists():
        pip = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:", "--dest", home]
        pip += [f"--python-version={PINS['python']}", "--platform=manylinux_2_28_x86_64"]
        run([*pip, *ALSO_NEEDED], "download Panel's other needs")
        files = {f"{name}.whl": wheel(name).fp.getvalue() for name in PINNED}
        names = [*files, *(path.name for path in home.glob("*-*.whl"))]
        files |= npm("pyodide") | {"panel.min.js": wheel("panel").read("panel/dist/panel.min.js")}
        for name in ("bokeh.min.js", "bokeh-widgets.min.js"):
            files[name] = wheel("bokeh").read(f"bokeh/server/static/js/{name}")
        files |= {
            "worker.js": (WORKER % (json.dumps(names), json.dumps(APP))).encode(),
            "index.html": PAGE.encode(),
        }
        for name, content in files.items():
            store(home / name, content)
    return home
