"""Imports the parts of Panel and Bokeh that figures use, and no others. Import it before either.

Imported whole, they load every widget, template, map, notebook hook and server, which is most of the
page's start-up time. Their versions are pinned, and only this package depends on their insides.
"""

import sys
from contextlib import nullcontext
from functools import partial
from importlib import import_module
from importlib.util import find_spec, module_from_spec
from types import ModuleType
from typing import Any, NoReturn

# Imported by Panel and Bokeh for servers, notebooks, templates and theme files; never called here.
_LEFT_OUT = (
    *("bokeh.application.application", "bokeh.protocol.messages.patch_doc"),
    *("bokeh.core.templates", "jinja2", "yaml"),
    *("panel.io.embed", "panel.io.notebook", "panel.io.resource_spec", "panel.io.resources", "panel.io.save"),
)
# Packages that import every model in them, and where to look for a name asked of each, most needed first.
_SEARCHED = {
    "bokeh.models": (
        *("css", "ui", "layouts", "sources", "callbacks", "ranges", "scales", "tickers", "formatters"),
        *("axes", "grids", "glyphs", "mappers", "plots", "tools"),
    ),
    "bokeh.models.annotations": ("annotation", "labels", "geometry", "legends"),
    "bokeh.models.renderers": ("renderer", "glyph_renderer", "tile_renderer"),
    "bokeh.models.ui": ("ui_element", "menus"),
}


def _enter(package: str) -> ModuleType:
    """Make a package's modules importable without running its `__init__`."""
    spec = find_spec(package)
    assert spec is not None
    sys.modules[package] = module_from_spec(spec)
    parent, _, name = package.rpartition(".")
    if parent:
        setattr(sys.modules[parent], name, sys.modules[package])
    return sys.modules[package]


def _leave_out(module: str) -> None:
    """Let any name be imported from a module, and fail only if that name is used."""

    def stand_in(name: str) -> type:
        if name.startswith("__"):
            raise AttributeError(name)

        def refuse(*args: object, **kwargs: object) -> NoReturn:
            raise RuntimeError(f"{module}.{name} is left out of the page by app/runtime/slim.py")

        return type(name, (), {"__init__": refuse})

    sys.modules[module] = ModuleType(module)
    vars(sys.modules[module])["__getattr__"] = stand_in


def _find_model(package: str, name: str) -> Any:
    if name[0].isupper():
        for source in ("bokeh.model", *(f"{package}.{module}" for module in _SEARCHED[package])):
            if hasattr(import_module(source), name):
                vars(sys.modules[package])[name] = getattr(sys.modules[source], name)
                return getattr(sys.modules[source], name)
    raise AttributeError(name)


for _module in _LEFT_OUT:
    _leave_out(_module)
vars(sys.modules["panel.io.resources"])["stylesheet_scope"] = nullcontext  # figures carry no style sheets
for _package in _SEARCHED:
    vars(_enter(_package))["__getattr__"] = partial(_find_model, _package)
import_module("app.runtime.shortcuts")
_enter("bokeh.io")
vars(sys.modules["bokeh.io"])["curdoc"] = import_module("bokeh.io.doc").curdoc
_enter("panel")
_enter("panel.models")
vars(_enter("panel.io"))["serve"] = None
