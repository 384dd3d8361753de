"""Every figure in the browser: its sliders' ends, and what is left when its page is closed."""

import pytest

from app.publish.course import all_lessons

HELD = "({ documents: Bokeh.documents.length, plots: Bokeh.index.roots.length })"


@pytest.mark.parametrize("route", all_lessons())
def test_sliders_at_both_ends_leave_every_plot_drawn(site, route):
    """tests/lessons sweeps every control natively; this checks that the page survives the same."""
    site.open(route)
    for element in site.page.locator("article > .figure").all():
        figure = site.figure(element.get_attribute("data-figure"))
        for key in ("End", "Home"):
            for slider in element.get_by_role("slider").element_handles():
                if slider.is_visible():
                    slider.press(key)
                    site.settle()
            assert figure.says
            for plot in element.locator("[data-plot]").all():
                assert figure.layers(plot.get_attribute("data-plot"))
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
    page.wait_for_timeout(700)
    assert page.evaluate("window.inputs") == 0
