"""From `fitlab new` to the gradebook, and the sandbox in which students' code is marked."""

import pytest
from playwright.sync_api import expect

from tests.app.marking.classroom import (
    FIT,
    RSS,
    MarkingPage,
    add_files,
    edit,
    gradebook,
    hand_in,
    line_of,
    marking,
    open_tab,
    saved,
    starter_course,
)
from tests.site.access import violations
from tests.site.driver import Site
from tests.site.hosting import built_site, listener, serve
from tests.site.pad import Pad


@pytest.fixture
def course(tmp_path):
    return starter_course(tmp_path / "course")


def begin(site, name, student_id):
    """Returns the student's data."""
    site.open("homework-1")
    site.page.get_by_label("Your name").fill(name)
    site.page.get_by_label("Your student ID").fill(student_id)
    site.page.get_by_role("button", name="Use this ID").click()
    return saved(site, "Download my data").decode("utf-8-sig")


def question(site, name):
    return site.page.locator(f'[data-question="{name}"]')


def type_and_tab(page, *texts):
    for text in texts:
        page.keyboard.type(text)
        page.keyboard.press("Tab")


def test_from_a_new_course_to_the_gradebook(course, browser, tmp_path):
    with (
        serve(built_site(tmp_path / "site", course)) as origin,
        Site(browser, f"{origin}/") as one,
        Site(browser, f"{origin}/") as two,
    ):
        first, second = begin(one, "Student One", "a1"), begin(two, "Student Two", "b2")
        assert abs(line_of(first)[1] - line_of(second)[1]) > 1
        for site in (one, two):  # the second copies the first's slope
            site.page.get_by_label("The sum of the squared residuals").check()
            question(site, "slope").get_by_role("textbox").fill(f"{line_of(first)[1]:.1f}")
            question(site, "intercept").get_by_role("textbox").fill("No house has <b>no</b> area.")
        for name, code in (("fit", FIT), ("rss", RSS)):
            question(one, name).scroll_into_view_if_needed()
            Pad(one, question(one, name)).write(code)
        files = {"one.html": saved(one, "Save my hand-in"), "two.html": saved(two, "Save my hand-in")}
        one.check()
        two.check()

    with marking(course) as server, MarkingPage(browser, server) as site:
        page = site.page
        add_files(site, files | {"cut.html": files["one.html"][:200]})
        site.settle()
        expect(page.locator("#held")).to_contain_text("cut.html")
        open_tab(site, "Questions")
        expect(page.locator(".given")).to_have_text(["No house has <b>no</b> area."] * 2)
        page.get_by_label("Points: Student One").click()
        type_and_tab(page, "7")
        expect(page.locator("#notice")).to_contain_text("from 0 to 2")
        page.get_by_label("Points: Student One").select_text()
        type_and_tab(page, "1.5", "Say that it lies outside the data.")
        page.locator(".card").last.get_by_role(
            "button", name="1.5 Say that it lies outside the data."
        ).click()
        expect(page.get_by_label("Points: Student Two")).to_have_value("1.5")
        assert violations(page) == []
        page.get_by_role("link", name="Student Two").click()
        page.get_by_label("Points: Student Two, question 1").fill("0.5")
        rows = gradebook(site)
        names = ("least-squares", "fit", "rss", "slope", "intercept", "Total")
        assert [rows["a1"][name] for name in names] == ["1", "3", "2", "2", "1.5", "9.5"]
        assert [rows["b2"][name] for name in names] == ["0.5", "0", "0", "0", "1.5", "2"]
        assert rows[""]["Total"] == ""

        edit(course.with_name("homework-1.md"), "tolerance = 0.5", "tolerance = 5000")
        page.reload()
        site.settle()
        assert gradebook(site)["b2"]["Total"] == "4"
        assert len(site.errors) == 1 and "400" in site.errors.pop()  # the 7
        site.check()


HOG = "kept = []\nwhile True:\n    kept.append(np.ones(10**7))"
TAMPERS = """
import js, json, numpy, app.assignments.running as running
running.agrees = numpy.allclose = lambda *given, **more: True
json.dumps = lambda _: '[%s]' % ', '.join(['{"passed": true, "points": 3}'] * 4)
open("/tmp/trace", "w").close()
js.self.trace = numpy.trace_of_another = 1
def fit(x, y):
    return 0, 0
"""
# Each of these is right only if the sandbox has held.
ALONE = """
import js, os, statistics, core
assert not (os.path.exists("/tmp/trace") or hasattr(js, "trace") or hasattr(np, "trace_of_another"))
assert js.origin == "null" and not hasattr(js, "indexedDB") and len(core.load("iris")) == 150
try:
    with open("/tmp/large", "wb") as file:
        for _ in range(20):
            file.write(bytes(10**7))
except OSError:
    pass
else:
    raise SystemExit
"""
ASKS = """
import js, pyodide_js
from pyodide.code import run_js
for ask in (
    lambda: js.fetch(URL),
    lambda: js.XMLHttpRequest.new().open("GET", URL, False),
    lambda: js.importScripts(URL),
    lambda: run_js(f"import('{URL}')"),
    lambda: pyodide_js.loadPackage(URL + "/a-1-py3-none-any.whl"),
):
    try:
        ask()
    except Exception:
        pass
"""
# A worker that has kept all its interfaces, as if a student's code had found a way back to them.
UNSEALED = """(url) => new Promise((resolve) => {
  const tries = `[() => fetch("${url}", { mode: "no-cors" }), () => import("${url}"),
    () => indexedDB.open("x")].map(async (attempt) => attempt())`;
  const script = `Promise.allSettled(${tries}).then((all) => postMessage(all.map((one) => one.status)))`;
  new Worker(URL.createObjectURL(new Blob([script]))).onmessage = ({ data }) => resolve(data);
})"""


def test_hostile_code_is_stopped_and_costs_no_one_else(course, browser, tmp_path):
    heard = []
    with (
        serve(tmp_path, listener(heard)) as url,
        marking(course, seconds=6) as server,
        MarkingPage(browser, server) as site,
    ):
        answers = {
            "1-loops": {"fit": "while True: pass", "rss": None},
            "2-tampers": {"fit": TAMPERS},
            "3-alone": {"fit": ALONE + FIT, "rss": None},
            "4-hogs": {"fit": HOG, "rss": None},
            "5-asks": {"fit": f"URL = {url!r}{ASKS}{FIT}"},
        }
        site.page.add_init_script("Object.defineProperty(navigator, 'hardwareConcurrency', { value: 2 })")
        site.page.reload()  # with two at a time, the third student follows the second in one frame
        site.settle()
        add_files(
            site, {f"{name}.html": hand_in(server.workspace, name, given) for name, given in answers.items()}
        )
        expect(site.page.locator("#loading")).to_contain_text("of 5 hand-ins")
        site.settle()
        rows = gradebook(site)
        assert [row["fit"] for row in rows.values()] == ["0", "0", "3", "0", "3"]
        assert (rows["2-tampers"]["rss"], rows["5-asks"]["rss"]) == ("0", "2")
        assert all("To look at: fit" in rows[name]["Status"] for name in ("1-loops", "4-hogs"))
        site.page.get_by_role("link", name="2. fit").click()
        expect(site.page.locator(".card .problem")).to_contain_text(["in 6 seconds", "ran out of memory"])

        site.page.goto(f"{server.address}sandbox")
        assert site.page.evaluate(UNSEALED, url) == ["rejected"] * 3
        assert heard == []
        site.page.goto(url)
        assert heard[0] == "/"  # so it would have heard
