"""Compiles Fitlab and draws each figure's first state, redoing only what an edit affects."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from app.catalog import package_of
from app.publish.cache import digest, pack, recall, remember
from app.publish.course import Course
from app.publish.lazy_core import lazily
from app.publish.project import HERE, PACKAGES, PINS, Files, read_files, say
from app.publish.pyodide import libraries, run_script

Wanted = tuple[str, str | None]  # a figure's id, and its state as JSON unless that is the default

# The library files that these two use are downloaded at start-up, whatever the course; others on demand.
_START_UP: list[Wanted] = [("home/opening", None), ("workbench", None)]
_HOST_ONLY = ("app/marking/", "app/publish/", "app/stock_panel/")


@dataclass
class Rendered:
    own: Files  # app and core, compiled
    at_start: list[str]  # the modules that Python itself starts with
    used: list[str]  # the library files that start-up needs
    reading: list[str]  # and the further ones that reading a student's file does
    previews: dict[Wanted, dict[str, Any]]  # state, markup, document and datasets


def wanted(figure_id: str, state: Mapping[str, Any] | None = None) -> Wanted:
    return figure_id, None if state is None else json.dumps(state)


def loader_source() -> str:
    return (PACKAGES / "app/runtime/loader.py").read_text("utf-8")


def own_sources() -> Files:
    """The source of app and core, as the page runs it."""
    sources = read_files(PACKAGES, "core/**/*.py", "app/**/*.py")
    sources = {path: code for path, code in sources.items() if not path.startswith(_HOST_ONLY)}
    sources = {path: code for path, code in sources.items() if not path.endswith("/problems.py")}
    for package in ("core", "core/textbook"):
        sources[f"{package}/__init__.py"] = lazily(sources[f"{package}/__init__.py"])
    return sources


def prerender(figures: list[Wanted], course: Course, course_code: Files) -> Rendered:
    datasets, sources = course.all_data_files(), own_sources()
    script = HERE / "guest" / "render.py"
    shared = {path: code for path, code in sources.items() if path.count("/") < 3 or "/lessons/" not in path}
    base = digest(PINS, read_files(HERE, "guest/*.*"), shared, Course(pages={}).all_data_files())
    sources |= course_code

    def key(figure: Wanted) -> str:
        folder = package_of(figure[0].partition("/")[0]).replace(".", "/") + "/"
        own_data: Any = None
        if folder == "course/":
            own_data = course.data_files, course.descriptions(), course_code
        elif figure[0] == "workbench" and course.datasets:
            own_data = course.data_files, course.descriptions()
        return digest(
            base, figure, own_data, {path: code for path, code in sources.items() if path.startswith(folder)}
        )

    previews = {figure: recall(key(figure)) for figure in [*_START_UP, *figures]}
    own, trace = recall(digest(base, sources)), recall(base)
    missing = [
        figure for figure, found in previews.items() if not found or (not trace and figure in _START_UP)
    ]
    if missing or not own:
        packs = [pack(files) for files in libraries().values()]
        say(f"Compiling Fitlab and drawing {len(missing)} of {len(previews)} figures")
        task = {
            "loader": loader_source(),
            "packs": packs,
            "sources": sources,
            "datasets": datasets,
            "descriptions": course.descriptions(),
            "figures": {key(figure): figure for figure in missing},
            "last_of_start_up": key(_START_UP[-1]),
        }
        result = run_script(script, task, "draw the figures")
        own = remember(digest(base, sources), result["own"])
        trace = trace or remember(base, (result["at_start"], result["used"], result["reading"]))
        previews |= {figure: remember(key(figure), result["previews"][key(figure)]) for figure in missing}
    return Rendered(own, trace[0], trace[1], trace[2], previews)
