"""The example course: built, used, taken offline, changed and republished."""

import re
import shutil
import zipfile

import numpy as np
import pytest
from playwright.sync_api import expect

from app.publish.project import PACKAGES
from tests.site.access import violations
from tests.site.bench import Bench, bench_on
from tests.site.hosting import Plain, built_site, serve


class Switchable(Plain):
    """A host that can go away, and that lets browsers keep any file for ten minutes, as GitHub Pages does."""

    online = True
    sent: list[str]

    def do_GET(self):
        if Switchable.online:
            Switchable.sent.append(self.path)
            super().do_GET()

    def end_headers(self):
        self.send_header("Cache-Control", "max-age=600")
        super().end_headers()


@pytest.fixture
def course(tmp_path):
    """The course file, the folder it is built into, and that folder's address."""
    Switchable.online, Switchable.sent = True, []
    source = shutil.copytree(PACKAGES / "examples/course", tmp_path / "source") / "course.toml"
    out = built_site(tmp_path / "www/a", source)
    with serve(tmp_path / "www", Switchable) as origin:
        yield source, out, f"{origin}/a/"


def revisit(site, route=""):
    site.page.goto("about:blank")
    return site.open(route)


def republish(source, out):
    source.write_text(source.read_text("utf-8").replace("two weeks", "three weeks"), "utf-8")
    notes = source.with_name("notes.md")
    notes.write_text(notes.read_text("utf-8").replace("count = 5", "count = 6"), "utf-8")
    built_site(out, source)
    Switchable.sent.clear()


def test_the_course_is_used_taken_offline_and_republished(course, new_site):
    source, out, url = course
    site = new_site(url).open()
    page = site.page
    expect(page.locator(".path strong")).to_have_text(
        ["Simple regression", "Notes on noise", *map(re.compile, ("curves", "validation", "cooling tea"))]
    )
    assert "These 5 sales" in site.open("notes").figure("noise").says
    page.wait_for_selector("html[data-offline]")

    site.open("workbench").page.wait_for_selector("html[data-offline]")
    Switchable.online = False
    figure = revisit(site, "notes").figure("noise")
    figure.type("Sales N", 9)
    assert "These 9 sales" in figure.says
    bench = bench_on(site.open("workbench"))
    bench.step("Data")
    bench.upload(("mine.csv", "Größe;y\n1,5;2\n2,5;3\n4,5;6".encode("cp1252")))
    assert "3 rows" in bench.says

    Switchable.online = True
    page.get_by_role("button", name="Save for offline use").click()
    page.wait_for_selector("html[data-offline=everything]")
    Switchable.online = False
    site.context.new_cdp_session(page).send("Network.clearBrowserCache")
    revisit(site, "cooling")
    minutes, temperature = np.loadtxt(source.with_name("tea.csv"), delimiter=",", skiprows=1).T
    slope = (
        Bench(site, site.figure("workbench").element)
        .element.locator("tr", has_text="minutes")
        .locator("data")
        .first.get_attribute("value")
    )
    assert float(slope) == pytest.approx(np.polyfit(minutes, temperature, 1)[0])

    Switchable.online = True
    republish(source, out)
    assert "These 6 sales" in revisit(site, "notes").figure("noise").says
    expect(page.locator(".brand")).to_have_text("Regression in three weeks")
    assert sum((out.parent / path[1:]).stat().st_size for path in Switchable.sent) < 500_000


MORE_WIDGETS = """
from wording import ADVICE

upload = pn.widgets.FileInput(label="Your file")
size = pn.bind(lambda content: f"{ADVICE}: {len(content or b'')} bytes", upload)
broken = pn.widgets.Button(label="Divide by zero", on_click=lambda event: 1 / 0)
pn.Column(
    upload,
    size,
    broken,
    pn.widgets.RangeSlider(label="Window", start=0, end=1),
    pn.widgets.DiscreteSlider(label="Folds", options=[2, 5, 10]),
    pn.widgets.Player(label="Step", start=0, end=5),
    pn.widgets.Select(label="Kernel", options=["Box", "Gaussian"]),
    pn.Tabs(("First", pn.widgets.Checkbox(label="Scale")), ("Second", pn.widgets.TextInput(label="Note"))),
).servable()
"""


def test_an_instructors_own_figure_and_panel_app_run_in_the_course(course, new_site):
    source, out, url = course
    app = source.with_name("smoother.py")
    app.write_text(app.read_text("utf-8") + MORE_WIDGETS, "utf-8")
    source.with_name("wording.py").write_text('ADVICE = "Your file holds"', "utf-8")
    built_site(out, source)
    site = new_site(url).open("notes")
    page = site.page
    assert not [path for path in Switchable.sent if re.search("widgets|panel-models|/panel/|jinja", path)]

    figure = site.open("curves").figure("first-minutes")
    minutes, temperature = np.loadtxt(source.with_name("tea.csv"), delimiter=",", skiprows=1).T
    figure.type("Readings used", 20)
    assert figure.readout("Slope") == pytest.approx(np.polyfit(minutes[:20], temperature[:20], 1)[0])
    page.wait_for_url(re.compile("count"))
    link = page.url.partition("#/")[2]

    def shows_error(degree, seed):
        x = np.linspace(0, 1, 20)
        y = np.sin(2 * np.pi * x) + np.random.default_rng(seed).normal(0, 0.3, len(x))
        error = np.mean((y - np.polyval(np.polyfit(x, y, degree), x)) ** 2)
        expect(page.get_by_text("The training error")).to_have_text(f"The training error is {error:.4f}.")

    def start_app():
        page.locator("[data-app]").scroll_into_view_if_needed()
        page.locator("[data-app][data-live], [data-app] .problem:visible").wait_for()
        shows_error(1, 0)

    start_app()
    for _ in range(2):
        page.get_by_role("slider", name="Degree").press("ArrowRight")
    shows_error(3, 0)
    page.get_by_role("button", name="New sample").click()
    shows_error(3, 1)
    page.wait_for_function("[...document.fonts].some((f) => /tabler/.test(f.family) && f.status == 'loaded')")
    page.locator("[data-app]").get_by_label("Your file").set_input_files(source.with_name("tea.csv"))
    expect(page.get_by_text(f"holds: {source.with_name('tea.csv').stat().st_size} bytes")).to_be_visible()
    for name in ("Window, from", "Window, to", "Folds"):
        expect(page.get_by_role("slider", name=name)).to_be_visible()
    assert violations(page) == []
    site.check()
    page.get_by_role("button", name="Divide by zero").click()
    expect(page.locator("[data-app]").get_by_role("alert")).to_contain_text("ZeroDivisionError")
    site.errors.clear()

    page.wait_for_selector("html[data-offline]")
    Switchable.online = False
    assert "first 20 readings" in revisit(site, link).figure("first-minutes").says
    start_app()
    assert "These 5 sales" in site.open("notes").figure("noise").says


def test_without_a_service_worker_a_republished_course_still_arrives(course, new_site):
    source, out, url = course
    site = new_site(url, service_workers="block").open("notes")
    republish(source, out)
    site.page.goto("about:blank")
    site.page.goto(f"{url}#/notes")
    expect(site.page.locator(".brand")).to_have_text("Regression in three weeks")
    assert "These 6 sales" in site.figure("noise").says
    assert not [path for path in Switchable.sent if "pyodide" in path]


def test_a_tab_left_open_across_a_republish_goes_on_to_the_new_course(course, new_site):
    source, out, url = course
    site = new_site(url, service_workers="block")
    site.page.goto(f"{url}#/cooling?embed=1")  # which leaves Python asleep
    site.page.wait_for_selector("html[data-asleep]")
    republish(source, out)
    site.page.evaluate("location.hash = '#/notes?embed=1'")
    expect(site.page.locator(".says")).to_contain_text("These 6 sales")
    site.errors = [error for error in site.errors if "404" not in error]


def test_two_courses_on_one_origin_keep_apart(course, new_site):
    source, out, url = course
    built_site(out.with_name("b"), source, "--zip")
    with zipfile.ZipFile(out.with_name("b.zip")) as archive:
        assert archive.read("index.html") == (out / "index.html").read_bytes()
        assert ".nojekyll" in archive.namelist()
    site = new_site(url).open("cooling")
    site.page.get_by_role("button", name="Dark theme").click()
    Bench(site, site.figure("workbench").element).type("Degree", 3)
    site.page.wait_for_url(re.compile("degree"))
    site.page.wait_for_selector("html[data-offline]")
    for address, theme, degree in ((url.replace("/a/", "/b/"), "light", "1"), (url, "dark", "3")):
        site.url = address
        site.open("cooling")
        assert site.page.get_attribute("html", "data-theme") == theme
        expect(site.page.get_by_role("textbox", name="Degree", exact=True)).to_have_value(degree)
