"""Where the build finds its inputs, in a checkout and in an installed wheel."""

import tomllib
from difflib import get_close_matches
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
PACKAGES = HERE.parents[1]  # holds app/ and core/
_DATA = HERE / "carried" if (HERE / "carried").is_dir() else PACKAGES
SITE = _DATA / "site"
PINS: dict[str, Any] = tomllib.loads((_DATA / "pyproject.toml").read_text("utf-8"))["tool"]["fitlab"]

Files = dict[str, bytes]  # contents by path


class BuildError(Exception):
    """The build can't go on. The message says why and what to do."""


def read_files(root: Path, *patterns: str) -> Files:
    paths = sorted({path for pattern in patterns for path in root.glob(pattern) if path.is_file()})
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}


def say(step: str) -> None:
    print(step, flush=True)


def suggest(word: object, known: list[str]) -> str:
    """What to write in place of a name that is not known."""
    close = get_close_matches(str(word), known, n=1)
    return f"Did you mean “{close[0]}”?" if close else f"Choose from: {', '.join(known)}."
