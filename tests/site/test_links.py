"""The address holds the state, and only a sound link is obeyed."""

import base64
import json
import re
import zlib
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from app.publish.links import link
from tests.app.lessons.figures import FIGURE_IDS

ROUTES = list(dict.fromkeys(figure_id.split("/")[0] for figure_id in FIGURE_IDS))


def shown(figure):
    """All of its text but the Undo button, since a link holds a state and not the way there."""
    lines = figure.element.locator(".figure-body").inner_text().splitlines()
    return [line for line in lines if line and not line.startswith("Undo “")]


def deflated(text):
    return base64.urlsafe_b64encode(zlib.compress(text.encode())).decode().rstrip("=")


def test_a_link_to_a_page_gives_its_figures_numbers_in_a_fresh_profile(site, new_site):
    """On every third page. tests/app/lessons checks natively that every figure's state survives JSON."""
    other = new_site()
    for route in [*ROUTES][::3]:
        site.open(route.replace("home", ""))
        expected = {}
        for name in [
            figure_id.split("/")[1] for figure_id in FIGURE_IDS if figure_id.startswith(f"{route}/")
        ]:
            figure = site.figure(name)
            first = shown(figure)
            for button in figure.element.locator(".tries button").all():
                button.click()
                site.settle()
                if shown(figure) != first:
                    break
            if figure.element.get_by_role("button", name="New sample", exact=True).count():
                figure.click("New sample")
            expected[name] = shown(figure)
            assert expected[name] != first, (route, name)
        site.page.wait_for_url(re.compile(f"at={name}&"))
        figure.click("Share")
        site.page.get_by_label("What to share").select_option("page")
        box = site.page.get_by_role("textbox", name="Link", exact=True)
        expect(box).to_have_value(re.compile(r"\?v=1&[sz]="))
        address = box.input_value()
        site.page.keyboard.press("Escape")
        other.open(address.split("#/")[1])
        assert {name: shown(other.figure(name)) for name in expected} == expected


def test_dragged_points_reach_the_address_but_not_the_history(site):
    figure = site.open("simple-regression").figure("leverage")
    entries = site.page.evaluate("history.length")
    for height in (0.3, 0.6, 0.9):
        figure.drag("sales", 2, (0.5, height))
    site.page.wait_for_url(re.compile("at=leverage.*1080"))
    slope = figure.readout("Slope")
    assert site.page.evaluate("history.length") in (entries, 50)
    site.page.get_by_role("link", name="Fitlab", exact=True).click()
    expect(site.page.get_by_role("heading", level=1)).to_have_text("Learn regression by doing it")
    site.page.go_back()
    expect(site.page.get_by_role("heading", level=1)).to_have_text("Simple regression")
    assert site.figure("leverage").readout("Slope") == slope


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("v=1&s=%7B%22noise", "damaged"),
        ("v=1&z=AAAA", "damaged"),
        ("v=1&s=[1]", "damaged"),
        ("v=1&z=" + deflated('{"noise":{"count":"' + "1" * 20_000_000 + '"}}'), "damaged"),
        ("v=2&s={}", "newer Fitlab"),
        ("v=1&s=" + quote(json.dumps({"noise": {"count": 1e9}})), "Sales N must be between 2 and 300"),
        ("v=1&s=" + quote(json.dumps({"noise": {"<img src=x>": 1}})), "no setting “<img src=x>”"),
        ("v=1&s=" + quote(json.dumps({"<b>gone</b>": {}})), "no figure “<b>gone</b>”"),
    ],
    ids=[
        "cut",
        "not deflate",
        "not states",
        "huge",
        "newer",
        "out of range",
        "unknown setting",
        "unknown figure",
    ],
)
def test_a_bad_link_is_explained_and_the_figure_opens_as_usual(site, keys, message):
    figure = site.open(f"simple-regression?{keys}").figure("noise")
    expect(site.page.locator("#notice")).to_contain_text(message)
    assert "These 12 sales" in figure.says


def test_links_that_the_build_writes_are_read_by_the_page(site):
    site.open(link("simple-regression", {"noise": {"count": 77}}).removeprefix("#/"))
    assert "These 77 sales" in site.figure("noise").says


def test_an_unknown_route_gives_the_home_page(site):
    site.open("nowhere")
    expect(site.page.locator("#notice")).to_contain_text("no page “nowhere”")
    assert site.figure("opening").says
