"""Checks instructors' Panel apps by running them, and adds the scripts and styles that they need."""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from app.publish.assets import Assets
from app.publish.cache import digest, pack, recall, remember
from app.publish.course import Course
from app.publish.course_code import imported_by, mistake, read_source
from app.publish.downloads import npm, wheel
from app.publish.page import Page
from app.publish.prerender import loader_source
from app.publish.project import HERE, PINS, BuildError, Files, say
from app.publish.pyodide import PANEL_STYLES, libraries, run_script

_ROOT = "https://panel.invalid/"  # stands for the site's copy of Panel's files, whose address the page knows
# BokehJS's further parts, and the text in a document that calls for each.
_SCRIPTS = {
    "gl": '"webgl"',
    "widgets": "",
    "tables": '"DataTable"|"DataCube"',
    "mathjax": r'\$\$|"TeX"|"MathML"',
}


def add_apps(
    assets: Assets, pages: list[Page], course: Course, own: Files, addresses: Mapping[str, str]
) -> None:
    """Tell each page's scripts about its apps. `addresses` are those of modules and of data sets."""
    paths = sorted({path for page in pages for path in page.apps.values()})
    if not paths:
        return
    runs = run_apps(paths, course, own)
    for path, run in runs.items():
        for error in mistakes(path, run):
            raise error
    root, styles = _add_styles(assets)
    for page in (page for page in pages if page.apps):
        used = [runs[path] for path in page.apps.values()]
        documents = "".join(run["document"] for run in used)
        names = {name for run in used for name in (*run["modules"], *run["datasets"])}
        page.extras["apps"] = {
            "files": {name: [path.name, read_source(path)] for name, path in page.apps.items()},
            "root": root,
            "scripts": _add_scripts(assets, documents),
            "needs": sorted({addresses[name] for name in names if name in addresses}),
        }
        page.offline |= {*styles, *page.extras["apps"]["needs"]}


def run_apps(paths: list[Path], course: Course, own: Files) -> dict[Path, dict[str, Any]]:
    script = HERE / "guest" / "run_apps.py"
    task: dict[str, Any] = {
        "root": _ROOT,
        "datasets": course.all_data_files(),
        "descriptions": course.descriptions(),
    }
    shared = {name: code for name, code in own.items() if name.startswith(("core/", "app/"))}
    base = digest(PINS, script.read_bytes(), task, shared)
    keys = {
        path: digest(base, [(file.name, read_source(file)) for file in (path, *imported_by(path).values())])
        for path in paths
    }
    runs = {path: recall(key) for path, key in keys.items()}
    if missing := [path for path in paths if not runs[path]]:
        say(f"Running {', '.join(path.name for path in missing)}")
        packs = [pack(files) for files in (*libraries().values(), own)]
        apps = {keys[path]: (path.name, read_source(path)) for path in missing}
        task |= {"loader": loader_source(), "packs": packs, "apps": apps}
        results = run_script(script, task, "run the course's Panel apps")
        runs |= {path: remember(keys[path], results[keys[path]]) for path in missing}
    return runs


def mistakes(path: Path, run: dict[str, Any]) -> Iterator[BuildError]:
    if "error" in run:
        yield mistake(path, *run["error"])
        return
    for model, address in _outside_files(json.loads(run["document"])):
        yield BuildError(
            f"{path.name}: {model} needs {address.removeprefix(_ROOT)}, which the site does not carry. "
            "A page makes no request to another origin."
        )


def _outside_files(value: Any, model: str = "The app", key: str = "") -> Iterator[tuple[str, str]]:
    """The scripts and style sheets that a document's models load, other than Panel's own styles."""
    if isinstance(value, str):
        carried = value.startswith(_ROOT) and any(f"/dist/{folder}" in value for folder in PANEL_STYLES)
        if key and re.match(r"(https?:)?//", value) and not carried:
            yield model, value
    elif isinstance(value, list):
        for item in value:
            yield from _outside_files(item, model, key)
    elif isinstance(value, dict):
        if value.get("type") == "object" and value["name"] != "ImportedStyleSheet":
            model = value["name"].rpartition(".")[2]
        for name, item in value.items():
            loads = name in ("stylesheets", "external_resources")
            yield from _outside_files(item, model, name if loads else key)


def _add_styles(assets: Assets) -> tuple[str, list[str]]:
    """Panel's files and its icons, in one folder as Panel expects. Returns it and the style sheets."""
    panel, icons = wheel("panel"), npm("@tabler/icons-webfont")
    files = {
        f"{PINS['wheels']['panel']['version']}/{path.removeprefix('panel/')}": panel.read(path)
        for path in panel.namelist()
        if path.startswith(tuple(f"panel/dist/{folder}" for folder in PANEL_STYLES))
    }
    sheets = [name for name in files if name.endswith(".css")]
    for name in ("tabler-icons.min.css", "fonts/tabler-icons.woff2"):
        files[f"icons/{name}"] = icons[f"dist/{name}"]
    root = f"assets/panel/{digest(files)}/"
    assets.files |= {root + name: content for name, content in files.items()}
    return root, [root + name for name in sheets]


def _add_scripts(assets: Assets, documents: str) -> list[str]:
    scripts = {
        f"bokeh-{part}": wheel("bokeh").read(f"bokeh/server/static/js/bokeh-{part}.min.js")
        for part, sign in _SCRIPTS.items()
        if re.search(sign, documents)
    }
    scripts["panel-models"] = wheel("panel").read("panel/dist/panel.min.js")
    return [assets.add_compressed(name, script) for name, script in scripts.items()]
