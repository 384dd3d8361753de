"""Every figure in the browser: worked by the keyboard, and what is left when its page is closed."""

import pytest

from app.publish.course import all_lessons
from tests.site.access import focused, outlast_timers, tab_through

HELD = "({ documents: Bokeh.documents.length, plots: Bokeh.index.roots.length })"
BLANK = """({ figure }) => [...figure.body.querySelectorAll("[data-plot]")].map((plot) => plot.dataset.plot)
  .filter((key) => !figure.plots.view(key).model.renderers.some((renderer) => renderer.visible))"""
ARROWS = {"x": ("ArrowLeft", "ArrowRight"), "y": ("ArrowDown", "ArrowUp")}


def press(figure, key):
    figure.page.keyboard.press(key)
    figure.site.settle()


def work_by_keys(figure):
    """Each handle goes each way, each slider to both ends, and Reset brings the first picture back."""
    first = figure.says
    for stop in tab_through(figure):
        if stop["kind"] == "handles":
            for axis in stop["along"]:
                places = set()
                for key in ARROWS[axis]:
                    press(figure, key)
                    places.add(focused(figure)["at"])
                assert len(places) == 2, stop
        elif stop["kind"] == "range":
            for key in "End", "Home":
                press(figure, key)
                assert figure.says
                assert figure.element.evaluate(BLANK) == [], stop
        elif stop["name"] == "reset":
            press(figure, "Enter")
            assert figure.says == first


@pytest.mark.parametrize("route", ["", *all_lessons()])
def test_every_figure_is_worked_by_keyboard_and_stays_drawn(site, route):
    """tests/app/lessons sweeps every control natively; this checks that the page and its focus survive."""
    site.open(route)
    for element in site.page.locator("article .figure").all():
        work_by_keys(site.figure(element.get_attribute("data-figure")))
    site.open()
    assert site.page.evaluate(HELD) == {"documents": 1, "plots": 1}


def test_leaving_a_lesson_stops_its_animation(site):
    page = site.open("gradient-descent").page
    element = page.locator(".figure", has=page.locator(".stepper")).first
    figure = site.figure(element.get_attribute("data-figure"))
    scrubber = element.locator(".stepper input")
    scrubber.press("Home")
    site.settle()
    for label, step in (("Step forward", "1"), ("Step forward", "2"), ("Step back", "1")):
        figure.click(label)
        assert scrubber.input_value() == step
    element.get_by_role("button", name="Play").click()
    page.wait_for_function("input => input.valueAsNumber > 2", arg=scrubber.element_handle())
    body = element.element_handle()
    body.evaluate("element => element.addEventListener('fitlab:input', () => window.inputs++)")
    site.open()
    page.evaluate("window.inputs = 0")
    outlast_timers(page, 700)
    assert page.evaluate("window.inputs") == 0
