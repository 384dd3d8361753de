"""Checks of access that any page or figure can be put through."""

from contextlib import contextmanager

from playwright.sync_api import expect

from app.publish.downloads import npm

AXE = ("axe-core", "4.14.1", "e6b0ce02b84d892e2e33e403485e7f3d6c29e2be6df65daf44d89ba564139745")
_EVERY_RULE = {"rules": {"target-size": {"enabled": True}}}
_COLOUR_RULES = {"runOnly": ["color-contrast", "link-in-text-block"]}
_VIOLATIONS = """async (roots, rules) =>
  (await axe.run(roots[0].matches("html") ? document : roots, { resultTypes: ["violations"], ...rules }))
    .violations.flatMap((rule) =>
      rule.nodes.map((node) => `${rule.id}: ${node.html.slice(0, 160)} ${node.any[0]?.message ?? ""}`))"""

# What WCAG's criterion 1.4.12 lets a reader ask for.
WIDE_SPACING = """* { line-height: 1.5 !important; letter-spacing: 0.12em !important;
  word-spacing: 0.16em !important } p { margin-bottom: 2em !important }"""
_SPILLS = """async (css) => {
  const style = Object.assign(document.createElement("style"), { textContent: css });
  document.head.append(style);
  await document.fonts.ready;
  const width = document.documentElement.clientWidth;
  const found = document.documentElement.scrollWidth > width ? ["the page scrolls sideways"] : [];
  const boxes = "button, input[type=text], .readouts > div, .control, " +
    ".says:not(.unseen), .formula, .plot-head, .x-label";
  for (const box of document.querySelectorAll(boxes)) {
    if (box.checkVisibility() && box.scrollWidth > box.clientWidth + 2) found.push(box.outerHTML);
  }
  style.remove();
  return found;
}"""

_STOPS = """(figure) => {
  const kinds = "a[href], button, input, select, textarea, summary, [tabindex='0']";
  return [...figure.querySelectorAll(kinds)].filter((stop) => !stop.disabled && stop.checkVisibility());
}"""
_FOCUSED = f"""(figure) => {{
  const stop = document.activeElement;
  const {{ outlineStyle, outlineWidth }} = getComputedStyle(stop.closest(".editor") ?? stop);
  const stops = ({_STOPS})(figure);
  return {{
    place: stops.indexOf(stop),
    count: stops.length,
    ringed: outlineStyle !== "none" && parseFloat(outlineWidth) >= 2,
    kind: stop.dataset.along ? "handles" : stop.type,
    name: stop.dataset.drag ?? stop.dataset.send ?? stop.dataset.move ?? stop.textContent,
    along: stop.dataset.along,
    at: stop.querySelector(".chosen")?.getAttribute("style"),
  }};
}}"""


def axe_findings(page, within="html", rules=_EVERY_RULE):
    """What axe finds in the elements that match a selector, which may lie in shadow roots."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(npm(*AXE)["axe.min.js"].decode())
    return page.locator(within).evaluate_all(_VIOLATIONS, rules)


def violations(page):
    """What axe finds in the light theme, and in the dark one, which differs only in its colours."""
    found = []
    for theme, rules in ("dark", _COLOUR_RULES), ("light", _EVERY_RULE):
        page.emulate_media(color_scheme=theme)
        expect(page.locator("html")).to_have_attribute("data-theme", theme)
        found += axe_findings(page, rules=rules)
    return found


def spills(page, css=""):
    """What does not fit its box, or the screen, once these styles are added."""
    return page.evaluate(_SPILLS, css)


@contextmanager
def doubled_font(page):
    """The browser's own setting, which media queries follow too."""
    session = page.context.new_cdp_session(page)

    def set_size(pixels):
        session.send("Page.setFontSizes", {"fontSizes": {"standard": pixels}})
        expect(page.locator("html")).to_have_css("font-size", f"{pixels}px")

    set_size(32)
    try:
        yield
    finally:
        set_size(16)
        session.detach()


def tab_through(figure):
    """Go through a figure by the Tab key, and yield a description of each stop.

    Each must come in its turn and show a focus ring. It must still have focus when the loop's body ends.
    """
    root = figure.element.element_handle()
    root.evaluate(f"(figure) => ({_STOPS})(figure)[0].focus()")
    figure.page.keyboard.press("Shift+Tab")
    stop = {"place": -1, "count": 1}
    while stop["place"] < stop["count"] - 1:
        figure.page.keyboard.press("Tab")
        last, stop = stop, root.evaluate(_FOCUSED)
        assert (stop["place"], stop["ringed"]) == (last["place"] + 1, True), (last, stop)
        yield stop
        last, stop = stop, root.evaluate(_FOCUSED)
        assert (stop["name"], stop["kind"], stop["ringed"]) == (last["name"], last["kind"], True)
    root.dispose()


def outlast_timers(page, milliseconds):
    """Return after the page's timers that are due within this time have fired, however slow the machine."""
    page.evaluate(
        "wait => new Promise((done) => setTimeout(() => requestAnimationFrame(done), wait))", milliseconds
    )


def focused(figure):
    return figure.element.evaluate(_FOCUSED)
