"""The workbench by keyboard alone, on a phone, and under axe in both themes."""

import numpy as np
import pytest
from playwright.sync_api import expect

import core
from tests.site.access import violations
from tests.site.bench import open_bench

# Empty if the focus is on something that can be seen, with an outline, and that nothing covers.
FOCUS_FAULT = """() => {
  const focused = document.activeElement;
  if (focused === document.body) return "focus is lost";
  const shown = focused.closest(".wb-file") ?? focused;
  const { left, right, top, bottom } = shown.getBoundingClientRect();
  const y = (Math.max(top, 0) + Math.min(bottom, innerHeight)) / 2;
  const name = focused.outerHTML.slice(0, 120);
  if (!shown.contains(document.elementFromPoint((left + right) / 2, y))) return `out of sight: ${name}`;
  return getComputedStyle(shown).outlineStyle === "none" ? `no outline: ${name}` : "";
}"""
# An element's text as it is laid out, without spaces.
LINES = """(element) => {
  const lines = [];
  const [walker, range] = [document.createTreeWalker(element, NodeFilter.SHOW_TEXT), new Range()];
  while (walker.nextNode())
    for (const { 0: letter, index } of walker.currentNode.data.matchAll(/\\S/g)) {
      range.setStart(walker.currentNode, index);
      range.setEnd(walker.currentNode, index + 1);
      const { left, right, top, bottom } = range.getBoundingClientRect();
      if (!(lines.at(-1)?.bottom > (top + bottom) / 2)) lines.push({ text: "", left, bottom });
      Object.assign(lines.at(-1), { text: lines.at(-1).text + letter, right });
    }
  return lines;
}"""
UNCLEAR = ("dates.csv", b"when,y\n01/02/2020,1\n02/03/2020,2\n03/04/2020,5\n")


class Keyboard:
    """Checks the focus after every key."""

    def __init__(self, bench):
        self.bench, self.page = bench, bench.page

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.bench.site.settle()
            assert (key, self.page.evaluate(FOCUS_FAULT)) == (key, "")

    def reach(self, target):
        """Press Tab, or Shift+Tab, until the target has the focus."""
        where = "target => document.activeElement.compareDocumentPosition(target)"
        for _ in range(80):
            position = target.evaluate(where)
            if not position:
                return
            self.page.keyboard.press("Tab" if position & 4 else "Shift+Tab")
            assert self.page.evaluate(FOCUS_FAULT) == ""
        pytest.fail(f"Tab does not reach {target}")

    def use(self, role, name, *keys):
        self.reach(self.page.get_by_role(role, name=name, exact=True))
        self.press(*keys)

    def open(self, summary):
        self.reach(self.bench.element.locator("summary", has_text=summary).first)
        self.press("Enter")

    def type(self, label, text):
        self.use("textbox", label, "ControlOrMeta+a")
        self.page.keyboard.type(text)
        self.press("Enter")


def test_a_whole_assignment_by_keyboard_alone(site):
    i = np.arange(60)
    area, age = 30.0 + i * 37 % 90, 1.0 + i * 11 % 40
    rent = np.round(300 * np.log(area) - 4 * age + i * i % 23)
    rows = (f"{1 + n % 12:02}/03/2024,{area[n]:g},{age[n]:g},{rent[n]:g}" for n in i)
    train = core.split(60, 0, 0.25)[0]
    X, y = np.column_stack([age, np.log(area)])[train], rent[train]

    bench = open_bench(site)
    keys = Keyboard(bench)
    site.page.locator("main").focus()
    keys.open("Data")
    chooser = bench.element.locator("[data-send=upload]")
    keys.reach(chooser)
    bench.upload(("rents.csv", "\n".join(["let,area,age,rent", *rows]).encode()), button=None)
    expect(site.page.get_by_role("button", name="Day first")).to_be_focused()
    keys.press("Enter")
    expect(chooser).to_be_focused()

    keys.use("button", "None", "Enter")
    keys.use("checkbox", "age", "Space")
    keys.type("Add a formula", "log(area)")
    keys.open("Split")
    keys.use("slider", "Share for testing", "ArrowRight")
    keys.use("button", "Fit", "Space")
    expected = np.linalg.lstsq(np.column_stack([np.ones(len(y)), X]), y)[0]
    assert bench.weights() == pytest.approx(expected)

    keys.open("Add a model")
    keys.use("button", "Add Ridge", "Enter")
    keys.use("button", "Choose by cross-validation", "Enter")
    keys.type("Values to try", "0.01, 1, 100")
    keys.use("combobox", "Score by", "ArrowDown", "Enter")
    sweep = core.tune(core.Ridge(), "lam", [0.01, 1, 100], X, y, folds="loo")
    assert bench.readout("Its MSE") == pytest.approx(sweep.mean.min())

    keys.use("button", "Compare", "Enter")
    keys.use("button", "Reveal the test error", "Enter")
    assert list(bench.table("Fitted to all")) == ["Least squares", "Ridge"]
    keys.use("button", "Predict", "Enter")
    keys.type("age", "10")
    keys.type("area", "50")
    predicted = core.Ridge(sweep.best).fit(X, y).predict([[10, np.log(50)]])[0]
    assert bench.readout("Predicted rent") == pytest.approx(predicted)

    keys.use("button", "Export", "Enter")
    with site.page.expect_download() as download:
        keys.use("button", "Save the report", "Enter")
    assert "log(area)" in download.value.path().read_text()

    keys.open("More settings")
    keys.use("button", "Remove", "Enter")
    expect(bench.summary("Models")).to_have_text("Least squares")
    keys.use("button", "Undo", "Enter")
    expect(bench.summary("Models")).to_have_text("Least squares, Ridge")
    keys.open("Save and open")
    keys.use("button", "Work kept in this browser…", "Enter")
    site.page.get_by_role("dialog").wait_for()
    keys.press("Escape")
    expect(site.page.get_by_role("button", name="Work kept in this browser…")).to_be_focused()


def test_keys_move_through_a_menu_without_acting_until_it_is_confirmed(site):
    bench = open_bench(site, data="concrete")
    bench.step("Data")
    menu = bench.element.get_by_role("combobox", name="Data set")

    def rows_after(*keys):
        for key in keys:
            menu.press(key)
        site.settle()
        return bench.element.locator("#wb-step-data .wb-summary").inner_text()

    assert "Concrete" in rows_after("ArrowDown", "ArrowDown")
    assert "Concrete" in rows_after("Escape", "Tab")
    assert "penguins" in rows_after("ArrowDown", "ArrowDown", "Enter")
    assert "Iris" in rows_after("i", "Tab")

    bench.show("Add a model")
    bench.element.locator(".wb-kinds button").last.press("Enter")
    site.settle()
    assert site.page.evaluate("document.activeElement.textContent") == "Add a model"


@pytest.fixture
def phone(site):
    size = site.page.viewport_size
    site.page.set_viewport_size({"width": 360, "height": 800})
    yield site
    site.page.set_viewport_size(size)


def faults(page):
    is_too_wide = page.evaluate("document.documentElement.scrollWidth") > 360
    return violations(page) + (["scrolls sideways"] if is_too_wide else [])


@pytest.mark.parametrize(
    ("target", "kinds"), [("body_mass_g", ("lasso", "knn")), ("sex", ("logistic", "vote"))]
)
def test_every_tab_with_every_detail_is_accessible_and_fits_a_phone(phone, target, kinds):
    models = [{"kind": kinds[0], "tune": "lam", "grid": "1, 10"}, {"kind": kinds[1]}]
    bench = open_bench(
        phone, data="penguins", target=target, features=["bill_depth_mm"], models=models, folds=3, sample=12
    )
    closed = bench.element.locator(
        ".wb-results details:not([open]) > summary", has_not_text="Data as a table"
    )
    for tab in ("Data", "Fit", "Tune", "Compare", "Predict", "Export"):
        bench.click(tab)
        while closed.count():
            closed.first.click()
            bench.site.settle()
        assert (tab, faults(phone.page)) == (tab, [])


def test_every_step_question_and_dialog_is_accessible_and_fits_a_phone(phone):
    bench = open_bench(phone, data="iris", models=[{"kind": "vote"}], tab="tune")
    for step in ("Data", "Features", "Split"):
        bench.step(step)
    for summary in ("Add a model", "More settings", "Paste cells", "Filter rows", "Save and open"):
        bench.show(summary)
    bench.type("Seed", 1)
    bench.upload(UNCLEAR)
    bench.show("Say how to read it")
    assert faults(phone.page) == []
    bench.click("Dismiss")
    bench.choose("Data set", "Draw two classes")
    assert faults(phone.page) == []
    for button in ("Work kept in this browser…", "Share"):
        bench.click(button)
        phone.page.get_by_role("dialog").wait_for()
        found = faults(phone.page)
        phone.page.keyboard.press("Escape")
        assert (button, found) == (button, [])


def test_a_point_is_picked_and_ringed_on_a_phone(phone):
    bench = open_bench(phone, data="penguins", target="body_mass_g", features=["flipper_length_mm"])
    expect(bench.element.locator(".monitor .plot")).to_have_count(1)
    bench.element.locator("[data-plot] .rows").focus()
    for key in ("End", "Enter"):
        phone.page.keyboard.press(key)
    expect(bench.element.locator("[data-plot] .row-picked")).to_have_count(1)


def test_a_phone_breaks_the_equation_between_terms_and_keeps_headings_apart(phone):
    features = ["flipper_length_mm", "species", "sex"]
    bench = open_bench(phone, data="penguins", target="body_mass_g", features=features, left_out_rows=[2])
    _, *lines = (line["text"] for line in bench.element.locator(".wb-equation").evaluate(LINES))
    assert lines
    assert all(line[0] in "+−" for line in lines), lines
    bench.show("What that changes")
    headings = bench.element.get_by_role("table", name="How the weights").locator("th.numeric").all()
    left, right = (heading.evaluate(LINES) for heading in headings)
    assert min(line["left"] for line in right) - max(line["right"] for line in left) > 16
