"""Runs the page's Python at build time, and compiles libraries to its bytecode."""

import io
import marshal
import tempfile
import zipfile
from collections.abc import Iterable
from fnmatch import fnmatch
from functools import cache
from pathlib import Path
from typing import Any

from app.publish.cache import cached, digest, pack
from app.publish.downloads import npm, npm_folder, run, wheel
from app.publish.project import HERE, PINS, Files, say
from app.runtime.patches import DEFERRED_IMPORTS

# Files of the libraries that nothing in the page can use.
_LEFT_OUT = (
    *(
        "*/tests/*",
        "*.pyi",
        "*.pxd",
        "*.h",
        "*.c",
        "*.a",
        "*.ts",
        "*.map",
        "*-linux-gnu.so",
        "*/RECORD",
        "*/licenses/*",
    ),
    *("numpy/f2py/*", "numpy/_pyinstaller/*", "numpy/random/_examples/*", "*.data/*"),
    *("bokeh/server/static/*", "bokeh/sphinxext/*", "bokeh/sampledata/*", "panel/dist/*"),
)
# The folders of panel/dist that stock widgets and layouts need.
PANEL_STYLES = ("css/", "assets/", "bundled/theme/")


def run_script(script: Path, task: Any, purpose: str, stdlib: bytes | None = None) -> Any:
    """Call the script's `main(task)` in Pyodide, and return its result."""
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch).resolve()
        (work / "script.py").write_bytes(script.read_bytes())
        (work / "task").write_bytes(pack(task))
        (work / "stdlib.zip").write_bytes(stdlib or stdlib_zip(standard_library()))
        run(["node", HERE / "guest" / "host.mjs", npm_folder("pyodide"), work], purpose)
        return marshal.loads((work / "result").read_bytes())


def _compiled(purpose: str, archives: Iterable[zipfile.ZipFile]) -> list[Files]:
    """Each library's useful files, with bytecode in place of each source file.

    They share one start of Pyodide, which takes longer than compiling most of them.
    """
    libraries = [_useful_files(archive) for archive in archives]
    say(f"Compiling {purpose}")
    sources = {path: code for files in libraries for path, code in files.items() if path.endswith(".py")}
    script, stdlib = HERE / "guest" / "bytecode.py", npm("pyodide")["python_stdlib.zip"]
    bytecode = run_script(script, sources, f"compile {purpose}", stdlib)
    return [{path: bytecode.get(path, content) for path, content in files.items()} for files in libraries]


def _useful_files(archive: zipfile.ZipFile) -> Files:
    wanted = (path for path in archive.namelist() if not any(fnmatch(path, p) for p in (*_LEFT_OUT, "*/")))
    files = {path: archive.read(path) for path in wanted}
    for folder in {path.rpartition("/")[0] for path in files if path.endswith(".py")} - {""}:
        files.setdefault(f"{folder}/__init__.py", b"")  # the loader knows no namespace packages
    return files


def _recipe() -> Any:
    """What decides a library's compiled files, besides the library itself."""
    return _LEFT_OUT, [(HERE / "guest" / name).read_bytes() for name in ("host.mjs", "bytecode.py")]


@cache
def libraries() -> dict[str, Files]:
    """The standard library as "stdlib", then each pinned wheel, ready for the page's Python."""
    names = list(PINS["wheels"])
    key = digest("libraries", PINS["npm"]["pyodide"], PINS["wheels"], _recipe())
    compiled = cached(key, lambda: _compiled("the libraries", map(wheel, names)))
    found = {"stdlib": standard_library(), **dict(zip(names, compiled, strict=True))}
    for path, code in _with_deferred_imports().items():
        found[path.partition("/")[0]][path] = code
    styles = tuple(f"panel/dist/{folder}" for folder in PANEL_STYLES)  # of which Panel's Python reads some
    panel = wheel("panel")
    found["panel"] |= {path: panel.read(path) for path in panel.namelist() if path.startswith(styles)}
    return found


def _with_deferred_imports() -> Files:
    script = HERE / "guest" / "defer_imports.py"
    paths = {f"{module.replace('.', '/')}.py": list(later) for module, later in DEFERRED_IMPORTS.items()}
    task = {path: (wheel(path.partition("/")[0]).read(path), later) for path, later in paths.items()}
    key = digest(PINS["npm"]["pyodide"], script.read_bytes(), task)
    return cached(key, lambda: run_script(script, task, "defer the libraries' imports"))


@cache
def standard_library() -> Files:
    def make() -> Files:
        archive = zipfile.ZipFile(io.BytesIO(npm("pyodide")["python_stdlib.zip"]))
        return _compiled("the standard library", [archive])[0]

    return cached(digest("stdlib", PINS["npm"]["pyodide"], _recipe()), make)


def stdlib_zip(files: Files) -> bytes:
    """Compiled modules in the archive that Python starts from."""

    def magic() -> bytes:
        return run_script(
            HERE / "guest" / "magic.py", None, "start Pyodide", npm("pyodide")["python_stdlib.zip"]
        )

    header = cached(digest("magic", PINS["npm"]["pyodide"]), magic) + bytes(12)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, code in files.items():
            if path.endswith(".py"):
                archive.writestr(zipfile.ZipInfo(f"{path}c"), header + code)
    return buffer.getvalue()
