"""How soon the page starts, and what it downloads. Each visit is a new browser with an empty cache."""

from statistics import median

from tests.benchmarks.plain_panel import plain_panel_page
from tests.site.browser import launch
from tests.site.driver import Site
from tests.site.hosting import Plain, serve

ROUTES = {"home": "", "a lesson": "simple-regression", "workbench": "workbench"}
ROUNDS = 3
SLOW = {"offline": False, "latency": 40, "downloadThroughput": 20e6 / 8, "uploadThroughput": 20e6 / 8}
BYTES_BY = """time => ["navigation", "resource"].flatMap((type) => performance.getEntriesByType(type))
  .filter((entry) => entry.responseEnd <= time).reduce((sum, entry) => sum + entry.transferSize, 0)"""


class Counting(Plain):
    """Compresses nothing and sends no cache headers."""

    sent = 0

    def send_header(self, keyword, value):
        Counting.sent += int(value) if keyword == "Content-Length" else 0
        super().send_header(keyword, value)


def visit(site, route, mark):
    """Seconds until the mark."""
    site.page.wait_for_timeout(2000)  # a browser that has just started keeps both cores busy by itself
    site.page.goto(f"{site.url}#/{route}", wait_until="commit")
    return (
        site.page.wait_for_function(
            f"performance.getEntriesByName('{mark}')[0]?.startTime", polling=100
        ).json_value()
        / 1000
    )


def measure(playwright, folder):
    with serve(folder, Counting) as origin, serve(plain_panel_page()) as plain_origin:
        times = {name: [] for name in ["plain", *ROUTES]}
        sizes, repeats, plots = {}, {}, {name: [] for name in ROUTES}
        for _ in range(ROUNDS):
            with launch(playwright) as browser, Site(browser, f"{plain_origin}/") as site:
                times["plain"].append(visit(site, "", "interactive"))
            for name, route in ROUTES.items():
                with launch(playwright) as browser, Site(browser, f"{origin}/") as site:
                    Counting.sent = 0
                    times[name].append(visit(site, route, "interactive"))
                    sizes[name] = Counting.sent
                    site.page.wait_for_selector("html[data-offline]")
                    site.page.goto("about:blank")
                    Counting.sent = 0
                    repeats[name] = visit(site, route, "interactive"), Counting.sent
                with launch(playwright) as browser, Site(browser, f"{origin}/") as site:
                    network = site.context.new_cdp_session(site.page)
                    network.send("Network.enable")
                    network.send("Network.emulateNetworkConditions", SLOW)
                    seconds = visit(site, route, "first-plot")
                    plots[name].append((seconds, site.page.evaluate(BYTES_BY, seconds * 1000)))
    plain = median(times["plain"])
    yield "Interactive: the one-slider Panel page", f"{plain:.2f} s"
    for name in ROUTES:
        ratio = median(theirs / ours for theirs, ours in zip(times["plain"], times[name], strict=True))
        seconds, size = (median(values) for values in zip(*plots[name], strict=True))
        yield (
            f"Interactive: {name}",
            f"{median(times[name]):.2f} s, {ratio:.1f}x sooner, {sizes[name] / 1e6:.1f} MB",
        )
        yield f"First plot at 20 Mbit/s and 40 ms: {name}", f"{seconds:.2f} s, {size / 1e6:.2f} MB"
        yield f"Repeat visit: {name}", f"{repeats[name][0]:.2f} s, {repeats[name][1] / 1e3:.0f} kB"
