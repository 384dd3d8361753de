"""Bundles site/ and the packages that it imports, since each further file delays the first plot."""

import json
import tempfile
from collections.abc import Iterable
from pathlib import Path

from app.publish.assets import Assets
from app.publish.cache import cached, digest
from app.publish.downloads import npm_folder, run
from app.publish.project import HERE, PINS, SITE, Files, read_files
from app.widgets.theme import MARGINS, ROLES

# Each is one file, which shares no code with the others.
_SCRIPTS = {
    "main": "main.js",
    "worker": "python/worker.js",
    "snapshot": "python/snapshot-worker.js",
    "student": "exercises/worker.js",
    "apps": "apps/worker.js",
    "search": "reading/search.js",
    "editor": "exercises/editor.js",
}

# The oldest that work. Newer syntax and styles are rewritten for them, and site/polyfills.js adds functions.
OLDEST_BROWSERS = {"Safari": "16.4", "iOS": "16.4", "Chrome": "117", "Edge": "117", "Firefox": "121"}


def add_bundles(assets: Assets) -> dict[str, str]:
    """Add the scripts, the style sheet and its fonts. Returns each script's address, and "styles"."""
    imports = ["katex/dist/katex.min.css", *(f"./{path}" for path in read_files(SITE, "**/*.css"))]
    styles = "".join(f'@import "{path}";' for path in imports) + theme_styles()
    key = digest("bundles", PINS["npm"], read_files(SITE, "**/*.*"), read_files(HERE, "bundle.*"), styles)
    addresses = {}
    for path, content in cached(key, lambda: _bundled(styles)).items():
        if path.startswith("fonts/"):
            assets.files[f"assets/{path}"] = content
        elif path == "main.js":  # index.html unpacks it, and the last line names it in errors' traces
            addresses["main"] = assets.add_compressed("main", content + b"//# sourceURL=main.js")
        else:
            addresses[Path(path).stem] = assets.add(path, content)
    return addresses


def _bundled(styles: str) -> Files:
    stdin = {"contents": styles, "loader": "css", "resolveDir": str(SITE)}
    files = _esbuild(_SCRIPTS, PINS["npm"].keys() - {"esbuild-wasm"}, stdin=stdin)
    files["styles.css"] = files.pop("stdin.css")
    return files


def bundled_script(path: str, packages: list[str]) -> bytes:
    """One of site/'s scripts with all that it imports, which of npm's is only `packages`."""
    key = digest("script", path, PINS["npm"], read_files(SITE, "**/*.js"), read_files(HERE, "bundle.*"))
    return cached(key, lambda: _esbuild({"script": path}, packages)["script.js"])


def _esbuild(scripts: dict[str, str], packages: Iterable[str], **more: object) -> Files:
    with tempfile.TemporaryDirectory() as scratch:
        options = more | {
            "absWorkingDir": str(SITE),
            "entryPoints": {name: f"./{path}" for name, path in scripts.items()},
            "alias": {name: str(npm_folder(name)) for name in packages},
            "target": [name.lower() + version for name, version in OLDEST_BROWSERS.items()],
            "inject": ["./polyfills.js"],
            "outdir": scratch,
        }
        command: list[str | Path] = ["node", HERE / "bundle.mjs", npm_folder("esbuild-wasm")]
        run(command, "bundle the site's scripts and styles", json.dumps(options).encode())
        return read_files(Path(scratch), "**/*.*")


def theme_styles() -> str:
    """The plots' colours and margins as CSS variables."""
    light = "".join(f"--{role}:{look.light};" for role, look in ROLES.items())
    dark = "".join(f"--{role}:{look.dark};" for role, look in ROLES.items())
    margins = "".join(
        f"--margin-{side}:calc({pixels}px * var(--enlarged, 1));" for side, pixels in MARGINS.items()
    )
    return f':root{{{light}{margins}}}\n:root[data-theme="dark"]{{{dark}}}\n'
