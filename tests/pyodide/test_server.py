"""The server that answers the page, on the page's Python."""

import pytest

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


EXPECTING = """
import gc, json
from app.runtime import patches
patches.apply()
from app.runtime.server import Server
from app.widgets import Figure
replies = []
server = Server(lambda text, data: replies.append(json.loads(text)))
def send(kind, **message):
    server.receive(json.dumps({"kind": kind, "id": 1, "request": 0} | message))
    server.work()
    return replies[-1]
def alive():
    return [each for each in gc.get_objects() if isinstance(each, Figure)]

send("mount", figure="home/opening")
send("unmount")
send("expect", id=None, figure="ridge/shrink")
next(each for each in alive() if type(each).__name__ == "Shrink").is_early = True
reply = send("mount", figure="ridge/shrink", **asked)
result = ["document" in reply, send("state")["state"]["lam"], [hasattr(each, "is_early") for each in alive()]]
"""


@pytest.mark.parametrize(("asked", "lam", "is_early"), [({}, 0.003, True), ({"state": {"lam": 1}}, 1, False)])
def test_an_expected_figure_serves_only_a_mount_that_asks_for_it_and_no_other_stays(asked, lam, is_early):
    assert in_page_python(EXPECTING, asked=asked) == [True, lam, [is_early]]
