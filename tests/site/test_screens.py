"""Every figure on a phone and on a projector, and the phone's layout under real touches."""

import pytest
from playwright.sync_api import expect

from app.publish.course import all_lessons
from app.workbench.state.chart import VIEWS
from app.workbench.state.tabs import TABS
from tests.site.bench import open_bench
from tests.site.framing import frame_of
from tests.site.screens import (
    PHONES,
    PROJECTORS,
    cut_off_when_presented,
    out_of_reach,
    resize,
    screen,
    used_blind,
)

PIXELS = "canvas => canvas.toDataURL()"


@pytest.mark.parametrize("route", ["", *all_lessons()])
def test_every_control_is_used_in_sight_of_its_plot_and_every_figure_fits_a_projector(site, route):
    page = site.open(route).page
    page.locator(".fold-out").evaluate_all("all => all.forEach((fold) => (fold.open = true))")
    figures, faults = page.locator(".figure"), []
    assert figures.count()
    with screen(page, *PHONES[0]):
        for size in PHONES + PROJECTORS:
            resize(page, *size)
            check = used_blind if size in PHONES else cut_off_when_presented
            faults += [f"{size} {fault}" for fault in dict.fromkeys(check(figures))]
            page.evaluate("scrollTo(0, 0)")  # or Python would wake the last figure
    assert not faults, "\n".join(faults)


def test_by_touch_a_prompt_changes_the_pinned_plot_and_a_thumbnail_brings_another(new_site):
    site = new_site(viewport={"width": 360, "height": 720}, has_touch=True, is_mobile=True)
    figure = site.open("simple-regression").figure("your-line")
    sales, other = (figure.element.locator(f'[data-plot="{key}"]') for key in ("sales", "map"))
    readout, thumbnails = (
        figure.element.locator(".glance dd").first,
        figure.element.locator(".thumbnails button"),
    )
    before, small = readout.inner_text(), thumbnails.first.locator("canvas").evaluate(PIXELS)
    figure.element.locator(".tries button").last.tap()
    site.settle()
    expect(readout).not_to_have_text(before)
    assert thumbnails.first.locator("canvas").evaluate(PIXELS) != small
    for part in sales, readout:
        expect(part).to_be_in_viewport(ratio=1)

    expect(other).to_have_css("opacity", "0")
    thumbnails.last.tap()
    figure.element.get_by_role("button", name="Reset").tap()
    site.settle()
    expect(readout).to_have_text(before)
    expect(other).to_have_css("opacity", "1")  # the choice outlasts a redraw
    expect(sales).to_have_css("opacity", "0")

    handles = sales.locator(".handles").first
    site.page.keyboard.press("Shift")
    handles.focus()
    expect(sales).to_have_css("opacity", "1")
    hint = "group => ['display', 'top', 'bottom'].map((name) => getComputedStyle(group, '::after')[name])"
    display, *edges = handles.evaluate(hint)
    assert display == "block"
    assert min(float(edge.removesuffix("px")) for edge in edges) >= 0  # so it is clear of the axes' names
    handles.press("ArrowUp")
    assert handles.evaluate(hint)[0] == "none"


def test_in_a_frame_taller_than_the_phone_the_figure_scrolls_under_its_plot(host):
    size = {"width": 390, "height": 720}
    frame = (
        '<iframe src="SITE#/gradient-descent?embed=1&at=descent" style="width:100%;height:2000px"></iframe>'
    )
    site = host(frame, viewport=size, screen=size)
    figure = frame_of(site, 0).locator(".figure[data-pinned]")
    figure.wait_for()
    assert used_blind(figure) == []
    assert figure.locator(".figure-body").bounding_box()["height"] < 600


def test_the_workbenchs_steps_keep_a_live_copy_of_the_plot_and_the_error(site):
    bench = open_bench(site, tab="fit", models=[{"kind": "ridge"}])
    page = site.page
    with screen(page, *PHONES[0]):
        for step in "Features", "Split", "Models":
            page.locator(f"#wb-step-{step.lower()} > details:not([open]) > summary").evaluate_all(
                "all => all.forEach((summary) => summary.click())"
            )
            site.settle()
        monitor = page.locator("#wb-step-models .monitor")
        error, picture = monitor.locator("dd").first.inner_text(), monitor.locator("canvas").evaluate(PIXELS)
        page.locator("#wb-model input[type=range]").first.press("End")
        bench.site.settle()
        expect(monitor.locator("dd").first).not_to_have_text(error)
        expect(page.locator("#wb-errors tbody data").nth(1)).to_have_text(
            monitor.locator("dd").first.inner_text()
        )
        assert monitor.locator("canvas").evaluate(PIXELS) != picture
        for size in PHONES:
            resize(page, *size)
            assert used_blind(page.locator(".wb-step > details[open] > .wb-body"), ".monitor") == [], size
    expect(page.locator(".monitor")).to_have_count(0)


def test_every_control_in_the_workbenchs_tabs_is_in_reach_on_a_phone_and_p_is_in_sight(site):
    flipper = "flipper_length_mm"
    bench = open_bench(
        site,
        data="penguins",
        target="body_mass_g",
        features=[flipper, "species", f"{flipper} * species"],
        models=[{"kind": "least_squares"}, {"kind": "least_squares", "features": [flipper]}],
        folds=3,
        hold_out="rows",
        bands=True,
        open=["effects", "residuals", "vif", "side-by-side", "add-note", "explore-ticks", "explore-report"],
    )
    faults, steps = [], [*(tab.label for tab in TABS.values()), "Explore", *VIEWS.values()]
    with screen(site.page, *PHONES[0]):
        for label in steps:
            site.page.locator(".wb-results").get_by_role("button", name=label, exact=True).first.click()
            bench.site.settle()
            for size in PHONES[::-1]:
                resize(site.page, *size)
                faults += [f"{label}, {size}: {x}" for x in out_of_reach(site.page.locator(".wb-results"))]
    assert not faults, "\n".join(faults)


def test_code_keeps_its_lines_and_indentation_on_a_phone(site):
    page = site.open("simple-regression").page
    with screen(page, *PHONES[0]):
        editor = page.locator(".exercise .editor").first
        editor.scroll_into_view_if_needed()
        editor.click()
        heights = editor.locator(".cm-line").first.evaluate(
            "line => [...line.parentNode.querySelectorAll('.cm-line')].map((each) => each.offsetHeight)"
        )
        assert max(heights) < 1.5 * min(heights)
        assert editor.locator(".cm-scroller").evaluate("box => box.scrollWidth > box.clientWidth")
        expect(page.locator(".code pre").first).to_have_css("white-space", "pre")
