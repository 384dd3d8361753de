"""What a student sees before Python is ready, and when it can't be."""

import re

import pytest
from playwright.sync_api import expect

COLOURED = """canvas => {
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return data.filter((red, i) => i % 4 === 0 && Math.abs(red - data[i + 2]) > 100).length;
}"""


def marks(site):
    return site.page.evaluate("performance.getEntriesByType('mark').map((mark) => mark.name)")


def test_text_and_a_plot_come_before_python_and_early_input_is_kept(new_site):
    site, held = new_site(service_workers="block"), []
    site.context.route(re.compile("pyodide-wasm"), lambda route: held.append(route))
    page = site.page
    page.goto(f"{site.url}#/simple-regression")
    expect(page.locator("#loading")).to_contain_text(re.compile(r"Downloading Python: [1-9].* MB"))
    page.wait_for_function("performance.getEntriesByName('first-plot').length")
    assert page.locator(".canvas canvas").first.evaluate(COLOURED) > 300
    expect(page.locator("math").first).to_be_attached()
    assert page.get_attribute("html", "data-state") == "loading"
    assert "interactive" not in marks(site)
    expect(page.locator("article > h2").last).to_have_css("content-visibility", "visible")

    page.get_by_role("button", name="Jump to the best line").click()
    box = page.locator('[data-figure="noise"]').get_by_role("textbox", name="Sales N", exact=True)
    box.fill("9")
    box.press("Enter")
    slider = page.locator('[data-figure="your-line:residuals"]').get_by_role("slider").first
    for key in ("Home", "End", "ArrowLeft"):
        slider.press(key)
    position = slider.input_value()
    held[0].continue_()
    assert "These 9 sales" in site.figure("noise").says
    site.figure("your-line:residuals")
    assert slider.input_value() == position
    figure = site.settle().figure("your-line")
    assert figure.readout("Your RSS") == pytest.approx(figure.readout("Least RSS"), rel=1e-4)
    assert "interactive" in marks(site)
    expect(page.locator("#loading")).to_be_hidden()
    assert len(page.workers) == 1


def test_printing_and_links_to_headings_do_not_wait_for_the_first_plot(new_site):
    site = new_site(service_workers="block")
    site.context.route(re.compile(r"assets/bokeh\."), lambda route: None)
    page, last = site.page, site.page.locator("article > .figure:has(input)").last
    page.goto(f"{site.url}#/simple-regression")
    expect(last).to_have_css("display", "none")
    assert last.evaluate("figure => (dispatchEvent(new Event('beforeprint')), figure.checkVisibility())")

    page.reload()
    expect(last).to_have_css("display", "none")
    heading = page.locator("article > h2[data-heading]").nth(-2)
    top, is_whole = heading.evaluate("""heading => {
      const link = heading.closest("article").appendChild(document.createElement("a"));
      link.href = `#/simple-regression?v=1&at=${heading.dataset.heading}`;
      link.click();
      const figures = [...document.querySelectorAll("article > .figure")];
      return [heading.getBoundingClientRect().top, figures.every((figure) => figure.checkVisibility())];
    }""")
    assert is_whole and 0 <= top < 200


@pytest.mark.parametrize("part", ["pyodide-wasm", "stdlib", "panel", "bokeh"])
def test_a_missing_file_is_named_and_the_text_stays(new_site, part):
    site = new_site(service_workers="block")
    site.context.route(re.compile(rf"assets/{part}\."), lambda route: route.fulfill(status=404))
    site.page.goto(f"{site.url}#/simple-regression")
    expect(site.page.locator("#failure")).to_contain_text(re.compile(f"404 for {part}.*reload"))
    assert site.page.get_attribute("html", "data-state") == "error"
    expect(site.page.get_by_role("heading", name="Scoring a line")).to_be_visible()
    site.context.close()
    site.errors = [error for error in site.errors if "404" not in error]


@pytest.mark.parametrize("script", ["main", "worker"])
def test_a_missing_script_is_reported(new_site, script):
    site = new_site(service_workers="block")
    site.context.route(re.compile(rf"assets/{script}\."), lambda route: route.fulfill(status=404))
    site.page.goto(site.url)
    expect(site.page.locator("#failure")).to_contain_text(re.compile("scripts? did not load.*reload"))
    site.context.close()
    site.errors = [error for error in site.errors if "404" not in error]


def test_opened_as_a_file_it_says_what_to_do(new_site, site_folder):
    site = new_site()
    site.page.goto((site_folder / "index.html").as_uri())
    expect(site.page.locator("#failure")).to_contain_text("python -m http.server")
    assert site.page.get_attribute("html", "data-state") == "error"
    site.errors = [error for error in site.errors if "CORS" not in error and "ERR_FAILED" not in error]


def test_the_licences_come_with_the_site(site_folder):
    text = (site_folder / "licences.txt").read_text("utf-8")
    for words in (
        "Mozilla Public License",
        "NumPy Developers",
        "Bokeh Contributors",
        "HoloViz",
        "Khan Academy",
        "Open Font",
    ):
        assert words in text


def test_a_figure_whose_code_did_not_come_says_so_and_tries_again(new_site):
    site = new_site(service_workers="block").open()
    site.context.route("**/app.lessons.likelihood.*", lambda request: request.abort())
    page = site.open("likelihood").page
    expect(page.locator("#notice")).to_contain_text("could not be downloaded")
    site.context.unroute("**/app.lessons.likelihood.*")
    page.locator(".tries button").first.click()
    expect(page.locator("[data-figure]").first).to_have_attribute("data-live", "")
    site.errors = [error for error in site.errors if "ERR_FAILED" not in error]
