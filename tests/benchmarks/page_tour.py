"""Every figure of every lesson: memory after a tour, and the time from a key press to its repaint."""

import numpy as np

from tests.benchmarks.conditions import renderer_megabytes, slowed
from tests.benchmarks.page_builds import Timings, each_build, lessons_of, side_by_side
from tests.benchmarks.page_use import STOPWATCH
from tests.site.tour import figure_names, tour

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


def keys(playwright, builds):
    """A few presses in every figure find the slowest, which then get enough for a percentile."""

    def percentiles(site, figures):
        times = {f"{route}/{name}": key_times(site.open(route), name, MOVES) for route, name in figures}
        return Timings({figure: np.percentile(each, 95) for figure, each in times.items()})

    def measure(site):
        site.page.evaluate(STOPWATCH)
        typical = {
            (route, name): np.percentile(times, 75)
            for route in lessons_of(site)
            for name in figure_names(site.open(route))
            if (times := key_times(site, name, FEW))
        }
        slowest = sorted(typical, key=typical.get)[-SLOWEST:]
        at_full_speed = percentiles(site, slowest)
        with slowed(site, 4):
            held_back = percentiles(site, slowest)
        return {
            "Key press to repaint, each figure's upper quartile": Timings(
                {"/".join(figure): time for figure, time in typical.items()}
            ),
            f"The 95th percentile of the {SLOWEST} slowest figures": at_full_speed,
            "The same with the processor slowed four times": held_back,
        }

    yield from side_by_side(playwright, builds, measure)
