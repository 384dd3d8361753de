"""Exploring, and picking rows on plots, with a real pointer and real keys."""

import numpy as np
import pytest
from playwright.sync_api import expect

import core
from tests.site.bench import open_bench


def test_a_point_is_named_left_out_put_back_and_predicted(site):
    bench, houses, page = open_bench(site, test=0), core.load("houses"), site.page
    x, y = houses["sqft_living"], houses["price"]
    widest, dearest = int(x.argmax()), int(y.argmax())
    area, tip = bench.element.locator('[data-plot="fit"] .rows'), bench.element.locator(".row-tip")

    area.press("End")
    expect(tip).to_have_text(f"Row {widest + 1}\nsqft_living (sq ft): 13,540\nprice ($): 2,280,000")
    ring = bench.element.locator(".row-ring").bounding_box()
    area.press("PageUp")
    area.press("Enter")
    expect(bench.element.get_by_role("group", name=f"Row {dearest + 1}")).to_contain_text("7700000")

    page.mouse.click(ring["x"] + 3, ring["y"] + 3)
    expect(bench.element.get_by_role("group", name=f"Row {widest + 1}")).to_contain_text("13540")
    expect(bench.element.locator(".row-picked")).to_have_count(1)
    bench.click("Leave it out")
    assert bench.weights() == pytest.approx(np.polyfit(np.delete(x, widest), np.delete(y, widest), 1)[::-1])
    bench.click(f"Put back row {widest + 1}")
    bench.click("Predict it")
    assert bench.readout("Predicted price") == pytest.approx(np.polyval(np.polyfit(x, y, 1), 13_540))

    bench.click("Explore")
    for _ in range(2):
        bench.click("price")
    assert next(iter(bench.table("Rows 1 to 20"))) == str(dearest + 1)
    bench.click("Scatter plot")
    bench.choose("Colour by", "waterfront")
    layers = bench.marks("explore", "Scatter")
    assert [set(houses["waterfront"][np.array(layer["row"], int) - 1]) for layer in layers] == [{0}, {1}]
    bench.click("Correlations")
    assert bench.table("Correlations")["price"]["sqft_living"] == pytest.approx(np.corrcoef(x, y)[0, 1])
