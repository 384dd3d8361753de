"""Compiles source files with the page's own Python, without their docstrings."""

import marshal
import warnings


def main(sources: dict[str, bytes]) -> dict[str, bytes]:
    warnings.simplefilter("ignore", SyntaxWarning)
    return {
        path: marshal.dumps(compile(source, path, "exec", dont_inherit=True, optimize=2))
        for path, source in sources.items()
    }
