"""Every figure of every lesson: memory after a tour, and the time from a key press to its repaint."""

import numpy as np

from tests.benchmarks.conditions import renderer_megabytes, slowed
from tests.benchmarks.page_builds import Timings, each_build, each_figure, rechecked
from tests.benchmarks.page_use import STOPWATCH
from tests.site.tour import tour

FEW, MOVES, SLOWEST = 5, 20, 6
# Focuses the control that is this far through the figure's, and gives a key that will move it.
_FOCUS = """(figure, share) => {
  const controls = [...figure.querySelectorAll("input[type=range], [role=application], [role=slider]")]
    .filter((control) => control.checkVisibility() && !control.disabled);
  const control = controls[Math.floor(share * controls.length)];
  control?.focus();
  times.length = 0;
  if (control?.valueAsNumber - control?.min < (control?.max - control?.min) / 2) return "ArrowRight";
  return control && (control.dataset.along === "y" ? "ArrowUp" : "ArrowLeft");
}"""
_RESULT = """async () => {
  do await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  while (document.documentElement.dataset.state !== "ready");
  if (!times.length) await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  return times[0];
}"""


def memory(playwright, builds):
    def measure(site):
        tour(site)
        return f"{renderer_megabytes(site):.0f} MB"

    yield "Memory straight after a tour of every lesson", *each_build(playwright, builds, measure)


def key_times(site, name, moves):
    """Milliseconds for each of some arrow keys, shared among the figure's sliders and handles."""
    element, times = site.figure(name).element, []
    for i in range(moves):
        if key := element.evaluate(_FOCUS, i / moves):
            site.page.keyboard.press(key)
            times.append(site.page.evaluate(_RESULT))
    return [time for time in times if time]


def keys(playwright, builds, routes, rounds):
    """A few presses in every figure find the slowest, which then get enough for a percentile."""

    def percentiles(site, wanted, moves, rank):
        times = {key: key_times(site, name, moves) for key, name in each_figure(site, wanted)}
        return Timings({key: np.percentile(each, rank) for key, each in times.items() if each})

    def survey(site, wanted):
        site.page.evaluate(STOPWATCH)
        return {"Key press to repaint, each figure's upper quartile": percentiles(site, wanted, FEW, 75)}

    def closely(site, wanted):
        site.page.evaluate(STOPWATCH)
        at_full_speed = percentiles(site, wanted, MOVES, 95)
        with slowed(site, 4):
            held_back = percentiles(site, wanted, MOVES, 95)
        return {
            f"The 95th percentile of the {SLOWEST} slowest figures": at_full_speed,
            "The same with the processor slowed four times": held_back,
        }

    (row,) = rechecked(playwright, builds, survey, routes, rounds)
    yield row
    typical = row[1].values
    yield from rechecked(playwright, builds, closely, sorted(typical, key=typical.get)[-SLOWEST:], rounds)
