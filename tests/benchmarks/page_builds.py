"""Measures each build of the site in turn, and sets their figures side by side."""

from dataclasses import dataclass
from statistics import geometric_mean, median

from app.publish.course import all_lessons
from tests.site.browser import launch
from tests.site.driver import Site
from tests.site.hosting import serve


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

    def gain_over(self, other):
        """On what both builds have. Over 1 is better."""
        power = 1 if self.is_rate else -1
        gains = {k: (v / other.values[k]) ** power for k, v in self.values.items() if k in other.values}
        if len(gains) < 2:
            return "".join(f"{gain:.2f}×" for gain in gains.values())
        least, mean = min(gains, key=gains.get), geometric_mean(gains.values())
        return f"{mean:.2f}× over the {len(gains)} in both, least {gains[least]:.2f}× ({least})"


def each_build(playwright, builds, measure):
    """What `measure(site)` gives for each build, which has a new browser to itself."""
    results = []
    for folder in builds:
        with serve(folder) as origin, launch(playwright) as browser, Site(browser, f"{origin}/") as site:
            results.append(measure(site.open()))
    return results


def side_by_side(playwright, builds, measure, rounds=1):
    """Rows, from a `measure(site)` that gives Timings by title. Each value is its median over the rounds."""
    runs = each_build(playwright, builds * rounds, measure)
    for title in runs[0]:
        ours, *others = (_medians([run[title] for run in runs[i :: len(builds)]]) for i in range(len(builds)))
        yield title, ours, *others, *map(ours.gain_over, others)


def _medians(rounds):
    keys = {key for each in rounds for key in each.values}
    values = {key: median(each.values[key] for each in rounds if key in each.values) for key in keys}
    return Timings(values, rounds[0].unit)


def lessons_of(site):
    """An earlier build has fewer."""
    pages = site.page.evaluate("JSON.parse(manifest.textContent).pages")
    return [route for route in all_lessons() if route in pages]
