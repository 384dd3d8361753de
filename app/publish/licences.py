"""The notices of everything from elsewhere that the site carries."""

import re
import sysconfig
from pathlib import Path

from app.publish.downloads import npm, wheel
from app.publish.project import PINS

_NOTICE = re.compile(r"(^|/)(licen[cs]e|copying|notice)[^/]*$|dist-info/licenses/.*[^/]$", re.IGNORECASE)
_PYODIDE = """Mozilla Public License 2.0: https://mozilla.org/MPL/2.0/
Source: https://github.com/pyodide/pyodide
It includes CPython, under the Python Software Foundation License: https://docs.python.org/3/license.html
"""


def licences() -> str:
    sections = {}
    for name, pin in PINS["npm"].items():
        if name == "esbuild-wasm":  # only the build runs it
            continue
        texts = [content for path, content in npm(name).items() if _NOTICE.search(path)]
        if name == "pyodide":
            texts = [
                _PYODIDE.encode(),
                *map(Path.read_bytes, Path(sysconfig.get_path("stdlib")).glob("LICENSE*")),
            ]
        sections[f"{name} {pin['version']}"] = texts
    for name, pin in PINS["wheels"].items():
        paths = [path for path in wheel(name).namelist() if ".dist-info/" in path]
        notices = [path for path in paths if _NOTICE.search(path)] or [
            p for p in paths if p.endswith("/METADATA")
        ]
        sections[f"{name} {pin['version']}"] = [wheel(name).read(path) for path in notices]
    rule = "=" * 78
    return "\n\n".join(
        f"{rule}\n{title}\n{rule}\n\n" + b"\n\n".join(texts).decode(errors="replace")
        for title, texts in sections.items()
    )
