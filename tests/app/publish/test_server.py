"""The server behind `fitlab serve`."""

import os
from urllib.request import Request, urlopen

import pytest

from app.publish.server import Handler
from tests.site.hosting import serve


@pytest.mark.parametrize(("name", "path"), [("index.html", ""), ("sw.js", "sw.js")])
def test_a_reload_gets_a_build_made_in_the_same_second_as_the_last(tmp_path, name, path):
    def publish(text, time):
        (tmp_path / name).write_text(text)
        os.utime(tmp_path / name, (time, time))

    with serve(tmp_path, Handler) as origin:
        publish("first", 1e9 + 0.2)
        with urlopen(f"{origin}/{path}") as first:
            date = first.headers["Last-Modified"]
        publish("second", 1e9 + 0.7)
        with urlopen(Request(f"{origin}/{path}", headers={"If-Modified-Since": date})) as second:
            assert second.read() == b"second"
