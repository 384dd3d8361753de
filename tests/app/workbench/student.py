"""Uses the workbench natively, through the same inputs that the page sends."""

import html
import io
import math
import re
import runpy
import zipfile
from unittest import mock
from xml.etree import ElementTree

from app.workbench import Workbench

_VOID = re.compile(r"<(input|br|hr|img)\b([^>]*)>")


class Student:
    def __init__(self, **state):
        self.bench = Workbench()
        self.bench.restore(state)
        self.bench.opened |= {
            "step-data",
            "step-features",
            "step-split",
            "row-choices",
            "more-settings",
            "project",
        }
        self.settle()

    def settle(self):
        """Finish every job, even one that a busy machine makes slow enough to ask first."""
        with mock.patch("app.workbench.analysis.job_cache.LONG_SECONDS", math.inf):
            self.view = self.bench.settle()
        return self

    def send(self, name, value=None):
        assert name in self.view.handlers, f"the page offers no input {name}"
        self.bench.handle(name, value)
        return self.settle()

    def begin(self, name, value=None):
        """Send an input, and leave its jobs unfinished."""
        assert name in self.view.handlers, f"the page offers no input {name}"
        self.bench.handle(name, value)
        with mock.patch("app.workbench.analysis.job_cache._DRAW_SECONDS", 0):
            self.view = self.bench.render()
        return self

    def upload(self, text, name="mine.csv", to="upload"):
        return self.send(to, {"name": name, "data": text.encode() if isinstance(text, str) else text})

    def open_everything(self):
        while closed := re.findall(r'<details data-send="([^"]+)"', self.view.html):
            self.bench.opened |= set(closed)
            self.settle()
        return self

    @property
    def project(self):
        return self.bench.project

    @property
    def page(self):
        return ElementTree.fromstring("<page>" + _VOID.sub(r"<\1\2/>", self.view.html) + "</page>")

    @property
    def text(self):
        return html.unescape(re.sub(r"<[^>]+>", "", self.view.html))

    @property
    def problems(self):
        return ["".join(p.itertext()) for p in self.page.iter() if "problem" in p.get("class", "").split()]

    def table(self, caption):
        """{first cell: {column: value}}, with numbers at full precision."""
        found = next(t for t in self.page.iter("table") if t.findtext("caption").startswith(caption))
        header, *rows = ([_value(cell) for cell in row] for row in found.iter("tr"))
        return {row[0]: dict(zip(header, row, strict=True)) for row in rows}

    @property
    def weights(self):
        return {name: row["Weight"] for name, row in self.table("Weights").items()}

    def readout(self, label):
        return self.view.readouts[label][0]

    @property
    def stored(self):
        """The records that went to the browser's storage."""
        return [effect.detail for effect in self.bench.effects if effect.kind == "keep"]

    def downloaded(self):
        return [effect for effect in self.bench.effects if effect.kind == "download"][-1]


def _value(cell):
    exact = cell.find("data")
    return "".join(cell.itertext()) if exact is None else float(exact.get("value") or "nan")


def file(text, name="mine.csv"):
    return {"file": name, "text": text}


def run_script(student, which, folder):
    student.send("tab", "export").send(f"export-{which}")
    zipfile.ZipFile(io.BytesIO(student.downloaded().data)).extractall(folder)
    return runpy.run_path(str(folder / "analysis.py"))
