"""The script under “Show the code” follows its figure, and runs once copied."""

import pytest
from playwright.sync_api import expect

from tests.app.lessons.figures import printed_by


def test_the_copied_example_gives_the_numbers_on_screen(site):
    site.context.grant_permissions(["clipboard-read", "clipboard-write"])
    figure = site.open("simple-regression").figure("leverage")
    copy = figure.element.get_by_role("button", name="Copy the example")
    values = figure.element.locator(".example-values")
    expect(values).to_have_count(0)
    figure.expand("Show the code")
    expect(copy).to_be_enabled()

    figure.click("Every house the same size")
    expect(copy).to_be_disabled()
    figure.click("Reset")
    figure.drag("sales", 9, (0.8, 0.6))
    copy.click()
    expect(figure.element.locator(".example [role=status]")).to_have_text("Copied.")
    printed = printed_by(site.page.evaluate("navigator.clipboard.readText()"))
    site.context.clear_permissions()
    for label in ("Slope", "Slope without it", "Its leverage"):
        assert printed[label] == pytest.approx(figure.readout(label), rel=1e-9)

    figure.expand("Show the code")
    expect(values).to_have_count(0)
