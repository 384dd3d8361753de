"""The server that answers the page, on the page's Python."""

from tests.pyodide.page_python import in_page_python

VISIT = """
import json
from app.runtime import patches
patches.apply()
from app.lessons.ridge.shrink import study
from app.runtime.server import Server
server = Server(lambda text, data: None)
result = []
for kind, key, figure in steps:
    server.receive(json.dumps({"kind": kind, "id": key, "figure": figure, "request": 0}))
    result.append(study.cache_info().currsize)
"""


def test_a_lesson_keeps_its_cached_fits_until_another_page_opens():
    steps = [
        ("mount", 1, "ridge/shrink"),
        ("mount", 2, "home/opening"),  # on the same page
        ("unmount", 1, None),
        ("unmount", 2, None),
        ("mount", 3, "home/opening"),
    ]
    assert in_page_python(VISIT, steps=steps) == [1, 1, 1, 1, 0]
