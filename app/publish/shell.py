"""Writes index.html and the service worker, and adds the scripts, styles and fonts that they load."""

import json
import re
from fnmatch import fnmatch
from string import Template
from typing import Any

from app.publish.assets import Assets
from app.publish.cache import cached, digest
from app.publish.course import Course
from app.publish.downloads import npm
from app.publish.page import Page
from app.publish.pages import lesson_list
from app.publish.project import PINS, SITE, Files, read_files
from app.widgets.html import h, join
from app.widgets.theme import MARGINS, ROLES

_STATIC_IMPORT = re.compile(r'^import [^;]*?"([^"]+)";', re.MULTILINE)


def shell_files(assets: Assets, course: Course, lessons: list[Page], manifest: dict[str, Any]) -> Files:
    vendor = {
        name: assets.add_folder(name.rpartition("/")[2], _vendor_files(name))
        for name, pin in PINS["npm"].items()
        if "files" in pin or "module" in pin
    }
    modules = {
        name: f"./{vendor[name]}{pin['module']}" for name, pin in PINS["npm"].items() if "module" in pin
    }
    scripts = read_files(SITE, "**/*.js")
    service_worker = scripts.pop("sw.js")
    folder = assets.add_folder("site", scripts)
    styles = b"\n".join(read_files(SITE, "**/*.css").values()).decode()
    for name, address in vendor.items():
        styles = styles.replace(f"npm:{name}/", address.removeprefix("assets/"))
    preloads = [modules.get(name, folder + name) for name in _imported("main.js", scripts)]
    manifest = manifest | {"title": course.title, "dark": {look.light: look.dark for look in ROLES.values()}}
    style_sheet = assets.add("site.css", (_theme() + styles).encode())
    manifest["assets"] = assets.add_compressed("assets", json.dumps(sorted(assets.files)).encode())
    template = (SITE / "index.html").read_text("utf-8")
    manifest["release"] = digest(manifest, course.summary, template)
    values = {
        "release": manifest["release"],
        "title": join(course.title),
        "summary": h("meta", name="description", content=course.summary),
        "styles": style_sheet,
        "katex": f"{vendor['katex']}dist/katex.min.css",
        "import_map": json.dumps({"imports": modules}),
        "preloads": join(h("link", rel="modulepreload", href=address) for address in preloads),
        "main": f"{folder}main.js",
        "lessons": lesson_list(lessons, summaries=False),
        "manifest": json.dumps(manifest, separators=(",", ":")).replace("<", "\\u003c"),
    }
    always = [style_sheet, values["katex"], manifest["assets"], *(folder + name for name in scripts)]
    release = {"name": manifest["release"], "assets": sorted(assets.files), "shell": always}
    return {
        "index.html": Template(template).substitute(values).encode(),
        "sw.js": f"const RELEASE = {json.dumps(release)};\n".encode() + service_worker,
    }


def _vendor_files(name: str) -> Files:
    pin = PINS["npm"][name]
    patterns = [*pin.get("files", []), pin.get("module", "")]
    return cached(
        digest("vendor", pin),
        lambda: {
            path: content for path, content in npm(name).items() if any(fnmatch(path, p) for p in patterns)
        },
    )


def _imported(entry: str, scripts: Files) -> list[str]:
    """Every module that `entry` needs before it runs, so that the browser can fetch them all at once."""
    found = [entry]
    for name in found:
        for target in _STATIC_IMPORT.findall(scripts.get(name, b"").decode()):
            if target.removeprefix("./") not in found:
                found.append(target.removeprefix("./"))
    return found


def _theme() -> str:
    """The plots' colours and margins as CSS variables."""
    light = "".join(f"--{role}:{look.light};" for role, look in ROLES.items())
    dark = "".join(f"--{role}:{look.dark};" for role, look in ROLES.items())
    margins = "".join(f"--margin-{side}:{pixels}px;" for side, pixels in MARGINS.items())
    return f':root{{{light}{margins}}}\n:root[data-theme="dark"]{{{dark}}}\n'
