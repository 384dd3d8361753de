"""Compiles source files with the page's own Python."""

import marshal
import warnings
from typing import Any


def main(task: dict[str, Any]) -> dict[str, bytes]:
    warnings.simplefilter("ignore", SyntaxWarning)
    return {
        path: marshal.dumps(compile(source, path, "exec", dont_inherit=True, optimize=task["optimize"]))
        for path, source in task["sources"].items()
    }
