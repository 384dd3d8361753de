"""Measures each build of the site in turn, and sets their figures side by side."""

from dataclasses import dataclass
from functools import partial
from statistics import geometric_mean, median

from app.publish.course import all_lessons
from tests.site.browser import launch
from tests.site.driver import Site
from tests.site.hosting import serve
from tests.site.tour import figure_names

ALLOWED = 0.1  # how much worse than the other build's a value may be
FURTHER_ROUNDS = 4


@dataclass
class Timings:
    """One build's values of a measure, by lesson or figure. Those that are None were not to be had."""

    values: dict
    unit: str = "ms"

    def __post_init__(self):
        self.values = {key: value for key, value in self.values.items() if value}

    @property
    def is_rate(self):
        return self.unit.endswith("a second")

    def __str__(self):
        values = self.values
        if len(values) < 2:
            return "".join(f"{value:.0f} {self.unit}" for value in values.values())
        worst = (min if self.is_rate else max)(values, key=values.get)
        middle = median(values.values())
        return f"median {middle:.0f} {self.unit} of {len(values)}, worst {values[worst]:.0f} ({worst})"

    def gains_over(self, other):
        """On what both builds have. Over 1 is better."""
        power = 1 if self.is_rate else -1
        return {k: (v / other.values[k]) ** power for k, v in self.values.items() if k in other.values}

    def misses(self, other):
        """What is over 10% worse than in the other build, the worst first."""
        gains, least = self.gains_over(other), 1 - ALLOWED if self.is_rate else 1 / (1 + ALLOWED)
        return sorted((key for key in gains if gains[key] < least), key=gains.get)

    def against(self, other):
        """Two cells of a row: the gain, and every miss."""
        gains = self.gains_over(other)
        misses = ", ".join(
            f"{key} {gains[key]:.2f}× ({self.values[key]:.0f} against {other.values[key]:.0f})"
            for key in self.misses(other)
        )
        if len(gains) < 2:
            return "".join(f"{gain:.2f}×" for gain in gains.values()), misses
        least, mean = min(gains, key=gains.get), geometric_mean(gains.values())
        return f"{mean:.2f}× over the {len(gains)} in both, least {gains[least]:.2f}× ({least})", misses


def each_build(playwright, builds, measure):
    """What `measure(site)` gives for each build, which has a new browser to itself."""
    results = []
    for folder in builds:
        with serve(folder) as origin, launch(playwright) as browser, Site(browser, f"{origin}/") as site:
            results.append(measure(site.open()))
    return results


def side_by_side(playwright, builds, measure, rounds=1):
    """Rows, from a `measure(site)` that gives Timings by title. Each value is its median over the rounds."""
    return _rows(each_build(playwright, builds * rounds, measure), len(builds))


def rechecked(playwright, builds, measure, wanted, rounds):
    """The same, from a `measure(site, wanted)`, which is told the lessons or figures to time.

    One value can be out by a frame or a collection, and many rounds of everything would take too long.
    So what seems to be a miss gets further rounds.
    """
    runs = each_build(playwright, builds * rounds, partial(measure, wanted=wanted))
    pairs = (each for each in _by_title(runs, len(builds)).values() if len(each) == 2)
    if doubted := {key for ours, other in pairs for key in ours.misses(other)}:
        runs += each_build(playwright, builds * FURTHER_ROUNDS, partial(measure, wanted=doubted))
    return _rows(runs, len(builds))


def _rows(runs, count):
    return [
        (title, ours, *(cell for other in others for cell in (other, *ours.against(other))))
        for title, (ours, *others) in _by_title(runs, count).items()
    ]


def _by_title(runs, count):
    """The medians of each of `count` builds, whose runs alternate."""
    return {
        title: [_medians([run[title] for run in runs[i::count]]) for i in range(count)] for title in runs[0]
    }


def _medians(rounds):
    keys = {key for each in rounds for key in each.values}
    values = {key: median(each.values[key] for each in rounds if key in each.values) for key in keys}
    return Timings(values, rounds[0].unit)


def lessons_of(site):
    """An earlier build has fewer."""
    pages = site.page.evaluate("JSON.parse(manifest.textContent).pages")
    return [route for route in all_lessons() if route in pages]


def each_figure(site, wanted):
    """Opens lessons in turn, and yields "route/name" and the name of each figure that is wanted.

    `wanted` holds the former, or routes for all their figures.
    """
    routes = {key.partition("/")[0] for key in wanted}
    for route in filter(routes.__contains__, lessons_of(site)):
        for name in figure_names(site.open(route)):
            if route in wanted or f"{route}/{name}" in wanted:
                yield f"{route}/{name}", name
