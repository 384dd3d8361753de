"""Drives the workbench as a student would."""

from tests.site.driver import FigureDriver

_CELLS = """table => [...table.rows].map((row) => [...row.cells].map((cell) => {
  const exact = cell.querySelector("data");
  return exact ? Number(exact.value || NaN) : cell.textContent;
}))"""


def open_bench(site):
    return Bench(site, site.open("workbench").figure("workbench").element)


class Bench(FigureDriver):
    def step(self, name):
        """Open one of the four steps, if it is closed."""
        details = self.element.locator(f"#wb-step-{name.lower()} > details")
        if details.get_attribute("open") is None:
            details.locator("> summary").click()
            self.site.settle()

    def pick(self, features, own=False):
        """Tick exactly these features, for the project or for the selected model."""
        self.step("Models" if own else "Features")
        picker = FigureDriver(self.site, self.element.locator(f'[data-control="{"model-" * own}features"]'))
        picker.click("None")
        for feature in features:
            picker.toggle(feature)

    def run_if_asked(self):
        """On a busy machine, a job may be slow enough to ask first."""
        while self.element.get_by_role("button", name="Run it anyway").count():
            self.click("Run it anyway")

    def table(self, caption):
        """{first cell: {column: value}}, with numbers at full precision."""
        header, *rows = self.element.get_by_role("table", name=caption).evaluate(_CELLS)
        return {row[0]: dict(zip(header, row, strict=True)) for row in rows}

    def weights(self):
        return [row["Weight"] for row in self.table("Weights").values()]
