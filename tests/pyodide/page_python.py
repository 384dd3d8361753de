"""Runs code in the page's Python, with the page's compiled libraries, under Node.js."""

from pathlib import Path

from app.publish.cache import pack
from app.publish.prerender import loader_source, own_sources
from app.publish.pyodide import libraries, run_script


def in_page_python(code, **names):
    """What the code calls `result`."""
    task = {
        "loader": loader_source(),
        "packs": [pack(files) for files in libraries().values()],
        "sources": own_sources(),
        "code": code,
        "names": names,
    }
    return run_script(Path(__file__).with_name("page_guest.py"), task, "run code in the page's Python")
