"""Packs Python for the page: what start-up needs in a few files, and the rest one package to a file."""

import json
import re
from collections import defaultdict
from typing import Any

from app.publish.assets import Assets
from app.publish.cache import cached, digest, pack
from app.publish.course import Course
from app.publish.downloads import npm, wheel
from app.publish.prerender import Rendered, loader_source
from app.publish.project import HERE, PINS, Files, read_files, say
from app.publish.pyodide import libraries, stdlib_zip
from app.runtime.loader import module_name
from app.runtime.patches import DEFERRED_IMPORTS

_QUICK = 12  # the level of compression for files that start-up doesn't wait for


def add_runtime(assets: Assets, rendered: Rendered, course: Course) -> dict[str, Any]:
    """Add Python, its libraries, Fitlab's code and the data sets, and return their addresses."""
    recipe = read_files(HERE, "runtime.py", "assets.py", "pyodide.py", "guest/*.*"), DEFERRED_IMPORTS
    key = digest(PINS, rendered.at_start, rendered.used, recipe)
    files, addresses, elsewhere = cached(key, lambda: _third_party(rendered))
    assets.files |= files
    data = {
        name: assets.add_zstd(f"data/{name}", content, _QUICK)
        for name, content in course.all_data_files().items()
    }
    shared, pages = _split_by_page(rendered.own)
    code = {package: assets.add_zstd(f"python/{package}", pack(files)) for package, files in pages.items()}
    elsewhere = elsewhere | {
        module: code[package]
        for package, files in pages.items()
        for module in map(module_name, files)
        if module
    }
    index = {
        "loader": loader_source(),
        "elsewhere": elsewhere,
        "datasets": data,
        "descriptions": course.descriptions(),
    }
    return addresses | {
        "index": assets.add_compressed("index", json.dumps(index).encode()),
        "fitlab": assets.add_zstd("fitlab", pack(shared)),
        "datasets": data,
        "code": code,
        "modules": {name: pack for name, pack in elsewhere.items() if pack != addresses["panel"]},
        "reading": {elsewhere[name] for name in map(module_name, rendered.reading) if name in elsewhere},
    }


def _split_by_page(own: Files) -> tuple[Files, dict[str, Files]]:
    """Fitlab's shared code, and by package the code that only one page needs."""
    shared: Files = {}
    pages: dict[str, Files] = defaultdict(dict)
    for path, content in own.items():
        folder = re.match(r"(app/(lessons/\w+|workbench|assignments))/", path)
        if not path.startswith(("app/", "core/")):
            pages["course"][path] = content
        else:
            (pages[folder[1].replace("/", ".")] if folder else shared)[path] = content
    return shared, pages


def _third_party(rendered: Rendered) -> tuple[Files, dict[str, str], dict[str, str]]:
    say("Packing the runtime")
    assets, pyodide = Assets(), npm("pyodide")
    at_start, used = set(rendered.at_start), set(rendered.used)
    first: dict[str, Files] = {"stdlib": {}, "numpy": {}, "panel": {}}
    later: dict[str, Files] = defaultdict(dict)
    for name, files in libraries().items():
        for path, content in files.items():
            if name == "stdlib" and module_name(path) in at_start:
                first["stdlib"][path] = content
            elif path in used:
                first["numpy" if name in ("stdlib", "numpy", "param") else "panel"][path] = content
            else:
                later[_package(path)][path] = content
    elsewhere: dict[str, str] = {}
    for name, files in later.items():
        if modules := [module for module in map(module_name, files) if module]:
            elsewhere |= dict.fromkeys(
                modules, assets.add_zstd(f"python/{name.strip('_')}", pack(files), _QUICK)
            )
    lock = {"info": json.loads(pyodide["pyodide-lock.json"])["info"], "packages": {}}
    addresses = {
        "bokeh": assets.add_compressed("bokeh", wheel("bokeh").read("bokeh/server/static/js/bokeh.min.js")),
        "pyodide": assets.add("pyodide.js", pyodide["pyodide.mjs"]),
        "glue": assets.add_compressed("pyodide-glue", pyodide["pyodide.asm.mjs"]),
        "wasm": assets.add_zstd("pyodide-wasm", pyodide["pyodide.asm.wasm"]),
        "stdlib": assets.add_zstd("stdlib", stdlib_zip(first["stdlib"])),
        "numpy": assets.add_zstd("numpy", pack(first["numpy"])),
        "panel": assets.add_zstd("panel", pack(first["panel"])),
        "lock": json.dumps(lock),
    }
    # The worker for students' code starts without this pack.
    elsewhere |= {module: addresses["panel"] for module in map(module_name, first["panel"]) if module}
    return assets.files, addresses, elsewhere


def _package(path: str) -> str:
    """The package whose pack holds this file. A wheel's metadata goes with the package of the same name."""
    return re.split(r"/|-|\.py$", path)[0]
