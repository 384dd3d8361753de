"""How soon the page starts, and what it downloads. Each function times every build, turn and turn about."""

from collections import defaultdict
from contextlib import ExitStack
from statistics import median

from tests.benchmarks.conditions import host, processor_seconds, renderers, with_profile
from tests.benchmarks.plain_panel import plain_panel_page
from tests.site.browser import launch
from tests.site.driver import Site
from tests.site.hosting import serve
from tests.site.pad import Pad

LESSON = "simple-regression"
ROUTES = {"home": "", "a lesson": LESSON, "the workbench": "workbench"}
REPEATED = {"a lesson": LESSON, "the workbench": "workbench", "an embed": f"{LESSON}?embed=1&at=your-line"}
ROUNDS = 3
ANSWER = "def rss(y, y_hat):\n    return np.sum((y - y_hat) ** 2)"
_PAGE_BYTES_BY = """time => ["navigation", "resource"].flatMap((type) => performance.getEntriesByType(type))
  .filter((entry) => entry.responseEnd <= time).reduce((sum, entry) => sum + entry.transferSize, 0)"""
_NOTE_CLICK = "addEventListener('pointerdown', (event) => (window.pressed = event.timeStamp))"
# Playwright looks for an element only every half second, so the page notes the moment.
_NOTE_VERDICT = """pad => {
  window.judged = new Promise((resolve) => {
    const look = () => pad.querySelector(".report .case") && resolve(performance.now());
    new MutationObserver(look).observe(pad, { childList: true, subtree: true });
  });
  return performance.now();
}"""


class Results(defaultdict):
    """Values by (measure, unit), and then by build."""

    def __init__(self):
        super().__init__(lambda: defaultdict(list))

    def note(self, measure, build, **values):
        for unit, value in values.items():
            self[measure, unit.replace("_", " ")][build].append(value)

    def rows(self):
        for (measure, unit), builds in self.items():
            values = [median(each) for each in builds.values()]
            ratios = [f"{other / values[0]:.2f}×" for other in values[1:] if values[0]]
            yield measure, *(f"{value:.2f} {unit}" for value in values), *ratios


def seconds_to(site, mark):
    found = site.page.wait_for_function(f"performance.getEntriesByName('{mark}')[0]?.startTime", polling=100)
    return found.json_value() / 1000


def visit(site, route, mark="interactive"):
    """Seconds until the mark, in a new tab. An embed's are from the press on Start."""
    last, site.page = site.page, site.context.new_page()
    last.close()
    site.page.wait_for_timeout(400)  # for the one tab to end and the other to settle
    site.page.goto(f"{site.url}#/{route}", wait_until="commit")
    if "embed=1" not in route:
        return seconds_to(site, mark)
    seconds_to(site, "first-plot")
    site.page.evaluate(_NOTE_CLICK)
    site.page.get_by_role("button", name="Start").click()
    return seconds_to(site, mark) - site.page.evaluate("pressed") / 1000


def megabytes(site, handler, seconds):
    began = site.page.evaluate("performance.timeOrigin") / 1000
    return sum(size for moment, size in handler.sent if began <= moment <= began + seconds) / 1e6


def first_visits(playwright, builds):
    """Each is in a new profile, at 20 Mbit/s and 40 ms."""
    results, handler = Results(), host(20e6, 0.04)
    with ExitStack() as stack:
        browser = stack.enter_context(launch(playwright))
        origins = [stack.enter_context(serve(folder, handler)) for folder in builds]
        for name in ["a lesson"] * ROUNDS + ["home", "the workbench"]:
            for origin in origins:
                with Site(browser, f"{origin}/") as site:
                    site.page.wait_for_timeout(600)  # a new profile keeps both cores busy by itself
                    live, plot = visit(site, ROUTES[name]), seconds_to(site, "first-plot")
                    size = megabytes(site, handler, live)
                    results.note(f"First visit to interactive: {name}", origin, s=live, MB=size)
                    size = site.page.evaluate(_PAGE_BYTES_BY, 1000 * plot) / 1e6
                    results.note(f"First plot, and the page's own files: {name}", origin, s=plot, MB=size)
    yield from results.rows()


def stay(site):
    """Until the page has saved all that it will."""
    site.page.wait_for_selector("html[data-offline]")
    if site.page.evaluate("'snapshot' in JSON.parse(manifest.textContent).bundles"):
        site.page.wait_for_selector("html[data-snapshots=kept]")


def run_times(site):
    """Seconds to a verdict when code is pasted and run at once: in a new page, and then from a Stop."""
    pad = Pad.exercise(site.settle(), "rss")
    pad.editor.wait_for()
    site.page.wait_for_timeout(300)

    def to_verdict(first_step):
        began = pad.element.evaluate(_NOTE_VERDICT)
        first_step()
        pad.write(ANSWER).editor.press("Control+Enter")
        return (site.page.evaluate("judged") - began) / 1000

    def after_stop(milliseconds):
        pad.write("while True: pass").editor.press("Control+Enter")
        pad.element.get_by_text("Running…").wait_for()
        site.page.wait_for_timeout(milliseconds)
        seconds = to_verdict(pad.button("Stop").click)
        site.page.wait_for_timeout(2500)  # Chromium lets a stopped loop keep a core for 2 s
        return seconds

    return {
        "An exercise's first Run": to_verdict(lambda: None),
        "The first Run after Stop, pressed at once": after_stop(0),
        "The same when Stop is pressed after a second": after_stop(1000),
    }


def repeat_visits(playwright, builds):
    results, handler = Results(), host(20e6, 0.04)
    with ExitStack() as stack:
        origins = [stack.enter_context(serve(folder, handler)) for folder in builds]
        sites = [stack.enter_context(with_profile(playwright, f"{origin}/")) for origin in origins]
        for site in sites:
            visit(site, "workbench")
            stay(site.open(LESSON))
            site.page.goto("about:blank")
        for name, route in [*REPEATED.items()] * ROUNDS:
            for site in sites:
                before = renderers(site)
                seconds, used = visit(site, route), processor_seconds(site, before)
                results.note(f"Repeat visit to interactive: {name}", site.url, s=seconds, s_of_processor=used)
                if route == LESSON:
                    for measure, seconds in run_times(site).items():
                        results.note(measure, site.url, s=seconds)
                site.page.goto("about:blank")
    yield from results.rows()


def against_plain_panel(playwright, builds):
    """First visits from localhost, each in a new browser."""
    results = Results()
    with serve(builds[0]) as origin, serve(plain_panel_page()) as plain:
        for address, name in [
            (plain, "a one-slider Panel page"),
            *((origin, name) for name in ROUTES),
        ] * ROUNDS:
            with launch(playwright) as browser, Site(browser, f"{address}/") as site:
                site.page.wait_for_timeout(1600)  # a browser that has just started keeps both cores busy
                results.note(f"Interactive from localhost: {name}", 0, s=visit(site, ROUTES.get(name, "")))
    yield from results.rows()
