"""Panel and Bokeh, as the page patches them, still do all that they do unpatched."""

from tests.pyodide.page_python import in_page_python

START_THEN_USE_THE_REST = """
import inspect, sys
from app.runtime import patches
patches.apply()
from app.catalog import figure_class
from app.runtime.server import Server
replies = []
Server(lambda text, data: replies.append(text)).receive(
    '{"kind": "mount", "id": 1, "figure": "home/opening", "request": 1}'
)
result = {"reply": replies[-1], "at start": sorted(sys.modules)}
early = {
    (package, name): value
    for package in patches.LAZY_PACKAGES
    for name, value in vars(sys.modules[package]).items()
    if not name.startswith("_")
}

import bokeh.document, bokeh.embed, bokeh.models, bokeh.plotting, bokeh.themes
import js
js.XMLHttpRequest = None  # which Panel imports, and Node.js lacks
import panel as pn
plot = bokeh.plotting.figure()
plot.scatter([1, 2], [3, 4], 17)
result["size given by position"] = plot.renderers[0].glyph.size
result["page"] = bokeh.embed.file_html(plot, "cdn", "A title")
result["template"] = type(bokeh.document.Document().template).__module__
open("/theme.yaml", "w").write("attrs: {Plot: {width: 123}}")
document = bokeh.document.Document(theme=bokeh.themes.Theme("/theme.yaml"))
document.add_root(themed := bokeh.models.Plot())
result["themed width"] = themed.width
result["config"] = type(pn.config).__name__
result["markdown"] = pn.pane.Markdown("**bold**").get_root().text
result["changed"] = [key for key, value in early.items() if getattr(sys.modules[key[0]], key[1]) is not value]
for package in patches.LAZY_PACKAGES:
    exec(f"from {package} import *", {})
for module in patches.DEFERRED_IMPORTS:
    for name in sys.modules[module]._DEFERRED:
        getattr(sys.modules[module], name)
"""


def test_what_start_up_leaves_out_works_when_it_is_used():
    result = in_page_python(START_THEN_USE_THE_REST)
    assert '"document"' in result["reply"]
    left_out = {"jinja2", "yaml", "bokeh.models.widgets", "bokeh.embed", "panel.io.resources", "panel.pane"}
    assert left_out.intersection(result["at start"]) == set()
    assert result["size given by position"] == 17
    assert "<title>A title</title>" in result["page"]
    assert result["template"].startswith("jinja2")
    assert result["themed width"] == 123
    assert result["config"] == "_config"
    assert "strong" in result["markdown"]
    assert result["changed"] == []


DEFAULTS = """
import itertools, json
from app.runtime import patches
patches.PATCHES[:] = [patch for patch in patches.PATCHES if patch.__name__ != left_out]
patches.apply()
from app.runtime.server import Server
replies = []
server = Server(lambda text, data: replies.append(json.loads(text)["document"]))
for figure in ("ridge/shrink", "logistic-regression/boundary"):
    server.receive(json.dumps({"kind": "mount", "id": figure, "figure": figure, "request": 1}))

from bokeh.core.properties import Int, List
from bokeh.model import DataModel
counter = itertools.count()
class Own(DataModel):
    counted = Int(default=lambda: next(counter))
    items = List(Int)
models = [Own() for _ in range(3)]
models[1].items.append(1)
result = {"documents": replies, "own": [[model.counted, list(model.items)] for model in models]}
"""


def test_remembered_defaults_are_those_that_bokeh_works_out():
    patched, plain = (
        in_page_python(DEFAULTS, left_out=name) for name in ("", "validate_plain_defaults_once")
    )
    assert patched == plain
    assert [items for _, items in patched["own"]] == [[], [1], []]
