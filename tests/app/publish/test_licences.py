"""licences.txt names what the pinned binaries really hold."""

import re

from app.publish.downloads import npm, wheel
from app.publish.licences import licences

BOKEHS_OWN = {"client", "core", "document", "embed", "models", "protocol", "styles"}
SYMBOLS = {
    b"ZSTD_": "zstd",
    b"expat_": "expat",
    b"ffi_call": "libffi",
    b"mpd_": "mpdecimal",
    b"emscripten_": "Emscripten",
    b"BZ2_": "bzip2",
    b"lzma_": "liblzma",
    b"sqlite3_": "SQLite",
    b"hiwire": "hiwire",
    b"Hacl": "HACL*",
    b"OPENSSL_": "OpenSSL",
}


def test_every_library_inside_the_binaries_has_its_notice_and_its_licence():
    text = licences()
    parts = ("", "-gl", "-widgets", "-tables", "-mathjax")
    scripts = [wheel("bokeh").read(f"bokeh/server/static/js/bokeh{part}.js") for part in parts]
    script = b"".join([*scripts, wheel("panel").read("panel/dist/panel.js")]).decode()
    in_bokeh = set(re.findall(r"/\* ((?:@[\w-]+/)?[\w-]+)/[^*\n]* \*/ function _", script)) - BOKEHS_OWN
    in_python = {name for symbol, name in SYMBOLS.items() if symbol in npm("pyodide")["pyodide.asm.wasm"]}
    named = dict(re.findall(r"^Includes (.+), under (.+)\.$", text, re.MULTILINE))
    assert {"proj4", "sucrase", "zstd"} <= in_bokeh | in_python <= named.keys()
    assert named["quick-xml"] == "MIT"  # one of python-calamine's crates
    names = set(re.findall(r"[\w.-]+", " ".join(named.values()))) - {"AND", "OR"}
    assert all(f"The licence {licence}," in text for licence in names)
    assert "PYTHON SOFTWARE FOUNDATION LICENSE VERSION 2" in text
