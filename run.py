"""Sets up .venv, then runs one of Fitlab's commands in it. It works alike on Windows, macOS and Linux.

python run.py serve [COURSE]     and every other command of fitlab, such as build
python run.py test               every test; further arguments go to pytest
python run.py set-up | lint | bench | test-pyodide
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

# The modules that each developer's task runs, in order.
TASKS = {
    "set-up": ["tests.site.browser"],
    "test": ["tests.site.browser", "pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder"],
    "test-pyodide": ["tests.pyodide.runner"],
    "test-engines": ["pytest tests/engines/check_engines.py"],
    "lint": ["ruff check .", "ruff format --check .", "tests.typecheck"],
    "bench": [
        "tests.site.browser",
        "tests.benchmarks.native",
        "tests.benchmarks.in_browser",
        "tests.benchmarks.routes",
        "tests.benchmarks.page",
        "tests.benchmarks.marking",
    ],
}


def run_module(*arguments: str, folder: Path | None = None) -> None:
    if status := subprocess.run([PYTHON, "-m", *arguments], cwd=folder).returncode:
        sys.exit(status)


def set_up(is_developer: bool) -> None:
    """Install what is needed, unless that has been done since the list of dependencies last changed."""
    everything = ENVIRONMENT / ".installed-all"
    stamp = everything if is_developer else ENVIRONMENT / ".installed-site"
    changed = (ROOT / "pyproject.toml").stat().st_mtime
    if any(done.exists() and done.stat().st_mtime >= changed for done in (stamp, everything)):
        return
    print("Installing Fitlab's dependencies in .venv", flush=True)
    if not PYTHON.exists():
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    wanted = ".[test,lint]" if is_developer else "."
    # Compiling every module, used or not, would take a third of the time.
    run_module("pip", "install", "--quiet", "--no-compile", "--editable", wanted, folder=ROOT)
    stamp.touch()


def main(command: str = "--help", *arguments: str) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Fitlab needs Python 3.11 or later.")
    set_up(is_developer=command in TASKS)
    if command not in TASKS:
        run_module("app.publish", command, *arguments)
        return
    *steps, last = TASKS[command]
    for step in steps:
        run_module(*step.split(), folder=ROOT)
    run_module(*last.split(), *arguments, folder=ROOT)


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
