"""Drives the workbench as a student would."""

import json
import re
from urllib.parse import urlencode

from playwright.sync_api import expect

from tests.site.driver import FigureDriver

_CELLS = """table => [...table.rows].map((row) => [...row.cells].map((cell) => {
  const exact = cell.querySelector("data");
  return exact ? Number(exact.value || NaN) : cell.textContent;
}))"""
_NEXT_INPUT = """bench => {
  bench.nextInput = new Promise((end) => bench.addEventListener("fitlab:input", () => end(), { once: true }));
}"""


def open_bench(site, patient=True, **state):
    """Open the workbench by a link, so that work which other tests left in the browser plays no part."""
    link = urlencode({"v": 1, "s": json.dumps({"workbench": state})})
    return bench_on(site.open(f"workbench?{link}"), patient)


def bench_on(site, patient=True):
    element = site.figure("workbench").element
    return Bench(Patient(site).settle() if patient else site, element)


class Patient:
    """A site that settles only once every job has run. On a busy machine, any job may ask first."""

    def __init__(self, site):
        self._site, self.page = site, site.page

    def settle(self):
        go_on = self.page.get_by_role("button", name="Run it anyway")
        while self._site.settle() and go_on.count():
            go_on.first.dispatch_event("click")  # which leaves the focus where it is
        return self


class Bench(FigureDriver):
    def summary(self, step):
        return self.element.locator(f"#wb-step-{step.lower()} .wb-summary")

    def stored(self):
        """Wait until the last change is in the browser's storage."""
        expect(self.element).to_have_attribute("data-kept", re.compile(r"\d"))

    def step(self, name):
        """Open one of the four steps, if it is closed."""
        details = self.element.locator(f"#wb-step-{name.lower()} > details")
        if details.get_attribute("open") is None:
            details.locator("> summary").click()
            self.site.settle()

    def pick(self, features, own=False):
        """Tick exactly these features, for the project or for the selected model."""
        self.step("Models" if own else "Features")
        control = "model-features" if own else "features"
        picker = FigureDriver(self.site, self.element.locator(f'[data-control="{control}"]'))
        picker.click("None")
        for feature in features:
            picker.toggle(feature)

    def show(self, summary):
        """Open a disclosure, if it is closed."""
        head = self.element.locator("summary", has_text=summary)
        if not head.evaluate("head => head.closest('details').open"):
            head.click()
            self.site.settle()

    def upload(self, file, button="Open a file…"):
        """Choose a file, given as a path or as (name, bytes). With no button, the one in focus is pressed."""
        if isinstance(file, tuple):
            file = {"name": file[0], "mimeType": "application/octet-stream", "buffer": file[1]}
        with self.page.expect_file_chooser() as chooser:
            if button:
                self.element.locator("label", has_text=button).click()
            else:
                self.page.keyboard.press("Space")
        self.element.evaluate(_NEXT_INPUT)
        chooser.value.set_files(file)
        self.element.evaluate("bench => bench.nextInput")
        self.site.settle()

    def download(self, button):
        with self.page.expect_download() as download:
            self.click(button)
        return download.value.path().read_bytes()

    def add(self, kind, settings=()):
        """Add a model, and type or choose its settings by their labels."""
        self.step("Models")
        self.show("Add a model")
        self.click(f"Add {kind}")
        self.set(dict(settings))

    def set(self, settings):
        self.show("More settings")
        for label, value in settings.items():
            is_typed = self.element.get_by_role("textbox", name=label, exact=True).count()
            (self.type if is_typed else self.choose)(label, value)

    def table(self, caption):
        """{first cell: {column: value}}, with numbers at full precision."""
        header, *rows = self.element.get_by_role("table", name=caption).evaluate(_CELLS)
        return {row[0]: dict(zip(header, row, strict=True)) for row in rows}

    def weights(self):
        return [row["Weight"] for row in self.table("Weights").values()]
