"""Imports the parts of Panel and Bokeh that figures use, and no others. Import it before either.

Imported whole, they load every widget, template, map, notebook hook and server, which is most of the
page's start-up time. Their versions are pinned, and only this package depends on their insides.
"""

import sys
from contextlib import nullcontext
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
# Where to look for a name asked of `bokeh.models`, most needed first.
_MODEL_MODULES = (
    *("css", "ui", "layouts", "sources", "callbacks", "ranges", "scales", "tickers", "formatters"),
    *("axes", "grids", "glyphs", "mappers", "renderers", "annotations", "tools", "plots"),
)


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


def _find_model(name: str) -> Any:
    if name[0].isupper():
        for source in ("bokeh.model", *(f"bokeh.models.{module}" for module in _MODEL_MODULES)):
            if hasattr(import_module(source), name):
                vars(sys.modules["bokeh.models"])[name] = getattr(sys.modules[source], name)
                return getattr(sys.modules[source], name)
    raise AttributeError(name)


for _module in _LEFT_OUT:
    _leave_out(_module)
vars(sys.modules["panel.io.resources"])["stylesheet_scope"] = nullcontext  # figures carry no style sheets
vars(_enter("bokeh.models"))["__getattr__"] = _find_model
_enter("bokeh.io")
vars(sys.modules["bokeh.io"])["curdoc"] = import_module("bokeh.io.doc").curdoc
_enter("panel")
_enter("panel.models")
vars(_enter("panel.io"))["serve"] = None
