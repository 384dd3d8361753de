"""The starter course, hand-ins for it, and a marking server, for the tests and the benchmark."""

import csv
import io
import json
import threading
from contextlib import contextmanager

import numpy as np
from playwright.sync_api import expect

from app.marking.server import MarkingServer
from app.marking.site_files import site_files
from app.marking.workspace import Workspace
from app.publish.cli import main
from tests.site.driver import Site

FIT = "def fit(x, y):\n    return np.polyfit(x, y, 1)[::-1]"
RSS = "def least_rss(x, y):\n    a, b = fit(x, y)\n    return sum((y - a - b * x) ** 2)"


def starter_course(folder):
    main(["new", str(folder)])
    return folder / "course.toml"


def edit(path, old, new):
    assert old in path.read_text("utf-8")
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")


def line_of(data):
    """The intercept and the slope of a student's own CSV text, found without Fitlab."""
    rows = rows_of(data.encode())
    return np.polyfit(*([float(row[name]) for row in rows] for name in ("sqft_living", "price")), 1)[::-1]


def hand_in(workspace, student_id, answers=(), name=None, **changes):
    """A file with right answers, but for `answers`, where None is no answer. `changes` alter its record."""
    assignment = workspace.session("").assignment
    data = assignment.csv_for(student_id)
    intercept, slope = line_of(data)
    values = {
        "least-squares": 1,
        "fit": FIT,
        "rss": RSS,
        "slope": f"{slope:.2f}",
        "prediction": f"{intercept + 2000 * slope:.0f}",
        "intercept": "No house has an area of zero.",
    } | dict(answers)
    record = {
        "format": "fitlab-hand-in",
        "version": 1,
        "course": {"id": workspace.course.id, "title": workspace.course.title},
        "assignment": {"route": assignment.route, "title": assignment.title, "edition": assignment.edition},
        "student": {"name": name or f"Student {student_id}", "id": student_id},
        "saved": "2027-01-01T10:00:00.000Z",
        "data": data,
        "answers": {
            question: {"kind": assignment.questions[question].kind, "value": value}
            for question, value in values.items()
            if value is not None
        },
    }
    text = json.dumps(record | changes).replace("<", "\\u003c")
    return f'<p>Total: 15</p><script type="application/json" id="fitlab-hand-in">{text}</script>'.encode()


def rows_of(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


@contextmanager
def marking(file, seconds=20, with_page=True):
    """Yields the running server."""
    with MarkingServer(Workspace(file, seconds), 0) as server:
        if with_page:
            server.files = site_files(server.workspace.course, seconds)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


class MarkingPage(Site):
    def __init__(self, browser, server, **options):
        super().__init__(browser, server.address, **options)
        self.page.goto(server.address)
        self.settle()

    def settle(self):
        """The page's policy forbids the evaluation that `Site` waits by."""
        self.page.locator('html[data-state="ready"]').wait_for()
        notice = self.page.locator("#notice").text_content()
        assert "has stopped" not in notice, (notice, self.errors)
        return self


def add_files(site, files):
    given = [{"name": name, "mimeType": "text/html", "buffer": content} for name, content in files.items()]
    site.page.get_by_label("Add hand-ins").set_input_files(given)
    expect(site.page.locator("#notice")).to_contain_text("added", timeout=120_000)


def open_tab(site, name):
    tab = site.page.get_by_role("navigation", name="Marking").get_by_role("link", name=name)
    tab.click()
    expect(tab).to_have_attribute("aria-current", "page")
    site.settle()


def saved(site, label):
    with site.page.expect_download() as saving:
        site.page.get_by_role("button", name=label, exact=True).click()
    return saving.value.path().read_bytes()


def gradebook(site):
    open_tab(site, "Results")
    return {row["ID"]: row for row in rows_of(saved(site, "Save gradebook"))}
