"""Every change that the page makes to the insides of Panel and Bokeh's Python.

One for speed stays only while it gains 10% on a wait that users feel. `python -m tests.benchmarks.patches`
measures that in processor time: "starting" is from NumPy to the first figure. The tests in tests/pyodide
fail if a target is gone.
"""

import sys
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from importlib import import_module
from typing import Any

from app.runtime.lazy_package import import_lazily

# By module, the imports at its top that the build moves to where their names are used.
DEFERRED_IMPORTS = {
    "bokeh.core.has_props": ("difflib",),
    "bokeh.document.document": ("jinja2", "..core.templates"),
    "bokeh.io.state": ("..resources",),
    "bokeh.server.session": ("..util.token",),
    "bokeh.settings": ("yaml",),
    "bokeh.themes.theme": ("yaml",),
    "panel.io.datamodel": (".notebook",),
    "panel.io.model": ("bokeh.protocol.messages.patch_doc",),
    "panel.reactive": ("difflib", "jinja2", "pprint", ".io.notebook", ".io.resource_spec", ".io.resources"),
    "panel.viewable": (".io", ".io.embed", ".io.notebook", ".io.resources", ".io.save"),
}
# Packages whose `__init__` imports all that they hold, and the homes of the names that figures ask of them.
LAZY_PACKAGES = {
    "bokeh.models": (
        *("..model", ".css", ".ui.ui_element", ".layouts", ".sources", ".callbacks", ".ranges", ".scales"),
        *(".tickers", ".formatters", ".axes", ".grids", ".glyphs", ".mappers", ".plots", ".tools"),
    ),
    "bokeh.models.annotations": (".annotation", ".labels", ".geometry", ".legends"),
    "bokeh.models.renderers": (".renderer", ".glyph_renderer", ".tile_renderer"),
    "bokeh.models.ui": (".ui_element", ".menus"),
    "bokeh.io": (".doc",),
    "panel": (),
    "panel.io": (),
    "panel.models": (),
}


def load_lazily() -> None:
    """Import widgets, templates, maps, notebook hooks and servers when they are first used.

    Without this, starting takes 930 ms in place of 500.
    """
    for package, homes in LAZY_PACKAGES.items():
        import_lazily(package, homes)


def put_off_help_and_html() -> None:
    """Stop the three uses, none of which a figure needs, that would still load modules at start-up.

    Without this, starting takes 540 ms in place of 440.
    """
    # Each model's class lists its parameters for help(), which imports every model that they mention.
    model: Any = import_module("bokeh.model").Model
    assert "__init_subclass__" in vars(model)
    del model.__init_subclass__

    # A document's HTML template and Panel's style sheets need Jinja.
    document: Any = import_module("bokeh.document.document")
    document.FILE = None
    template = document.Document.template
    document.Document.template = template.getter(
        lambda self: template.fget(self) or import_module("bokeh.core.templates").FILE
    )

    def stylesheet_scope(document: object) -> Any:
        resources = sys.modules.get("panel.io.resources")  # without which there are no style sheets to share
        return resources.stylesheet_scope(document) if resources else nullcontext()

    vars(import_module("panel.reactive"))["stylesheet_scope"] = stylesheet_scope


def cache_unstable_defaults() -> None:
    """The answer depends on the model's class alone, and is asked thousands of times for each figure.

    Without this, opening a figure takes 22.5 ms in place of 18.
    """
    descriptor: Any = import_module("bokeh.core.property.descriptors").PropertyDescriptor
    work_out = descriptor.has_unstable_default
    answers: dict[tuple[object, type], bool] = {}

    def has_unstable_default(self: object, model: object) -> bool:
        key = self, type(model)
        if key not in answers:
            answers[key] = work_out(self, model)
        return answers[key]

    descriptor.has_unstable_default = has_unstable_default


def validate_plain_defaults_once() -> None:
    """Bokeh copies and validates a default whenever it needs one, even a number or an empty list.

    Without this, opening a figure takes 23.5 ms in place of 18.
    """
    descriptor: Any = import_module("bokeh.core.property.descriptors").PropertyDescriptor
    work_out = descriptor.instance_default
    makers: dict[tuple[object, type], Callable[[], object]] = {}

    def instance_default(self: Any, model: Any) -> object:
        if model.themed_values():
            return work_out(self, model)
        key = self, type(model)
        if key in makers:
            return makers[key]()
        default = work_out(self, model)
        if callable(model._overridden_defaults().get(self.name, self.property._default)):
            return default  # which may be another next time
        if isinstance(default, list | dict) and not default:
            makers[key] = type(default)
        elif isinstance(default, str | float | int | None):
            makers[key] = lambda: default
        return default

    descriptor.instance_default = instance_default


def find_themes_quickly() -> None:
    """Bokeh's own way to find that a model has no theme raises an exception and catches it.

    Without this, opening a figure takes 21 ms in place of 18.
    """
    model: Any = import_module("bokeh.model").Model
    assert callable(model.themed_values)
    model.themed_values = lambda self: vars(self).get("__themed_values__")


PATCHES = [
    load_lazily,
    put_off_help_and_html,
    cache_unstable_defaults,
    validate_plain_defaults_once,
    find_themes_quickly,
]


def apply() -> None:
    """Call this before anything imports Panel or Bokeh."""
    for patch in PATCHES:
        patch()


def escape_for_sanitizer() -> None:
    """For instructors' apps, and not for speed: Panel's sanitizer, nh3, has no wheel for the page.

    Layouts such as FlexBox pass their text through it. Escaping leaves plain text as nh3 would.
    """
    sanitizer = import_module("panel.util").HTML_SANITIZER
    assert sanitizer._sanitize is None
    sanitizer._sanitize = partial(import_module("html").escape, quote=False)
