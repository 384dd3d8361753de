"""Runs mypy on the source, against the Panel and Bokeh that the page runs, which the host need not run."""

import os
import subprocess
import sys

from app.publish.cache import digest, folder
from app.publish.downloads import wheel
from app.publish.project import PINS

LIBRARIES = ("bokeh", "panel", "param")


def pinned_libraries():
    """A folder of their sources, which mypy reads as installed packages."""
    home = folder() / "typing" / digest([PINS["wheels"][name] for name in LIBRARIES])
    if not (home / "complete").exists():
        for name in LIBRARIES:
            sources = [path for path in wheel(name).namelist() if path.endswith((".py", ".pyi", "py.typed"))]
            wheel(name).extractall(home, sources)
        (home / "complete").touch()
    return home


if __name__ == "__main__":
    environment = os.environ | {"PYTHONPATH": str(pinned_libraries())}
    sys.exit(subprocess.run([sys.executable, "-m", "mypy", *sys.argv[1:]], env=environment).returncode)
