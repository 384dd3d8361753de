"""Imports code on demand: a figure by its id, such as `simple-regression/your-line`, or the rest of core."""

import sys
from importlib import import_module
from types import ModuleType

import core
from app.widgets import Figure
from app.widgets.figure import at_stage


def package_of(route: str) -> str:
    if route == "course":  # an instructor's own figures
        return route
    return f"app.{route}" if route in ("home", "workbench") else f"app.lessons.{route.replace('-', '_')}"


def figure_class(figure_id: str) -> type[Figure]:
    """The one Figure that the id's module defines. The workbench is `workbench`; `:name` adds a stage."""
    whole, _, stage = figure_id.partition(":")
    if stage:
        return at_stage(figure_class(whole), stage)
    route, _, name = figure_id.partition("/")
    if route == "workbench":
        return import_module("app.workbench").Workbench
    module = import_module(f"{package_of(route)}.{name.replace('-', '_')}")
    (found,) = figures_in(module)
    return found


def figures_in(module: ModuleType) -> list[type[Figure]]:
    return [
        item
        for item in vars(module).values()
        if isinstance(item, type) and issubclass(item, Figure) and item.__module__ == module.__name__
    ]


def empty_caches(route: str) -> None:
    """Those of the functions in a lesson's modules, which keep simulations and fits between draws."""
    package = f"{package_of(route)}."
    for name in [name for name in sys.modules if name.startswith(package)]:
        for item in vars(sys.modules[name]).values():
            if hasattr(item, "cache_clear") and item.__module__ == name:
                item.cache_clear()


def import_all_of_core() -> None:
    """In the page, each of core's names is imported when it is first used."""
    for name in dir(core):
        getattr(core, name)
