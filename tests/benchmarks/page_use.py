"""How the running page answers: buttons, drags, playing, changing lesson, and the workbench."""

import time
from statistics import median

import numpy as np

from app.publish.links import link
from tests.benchmarks.page_builds import Timings, each_figure, lessons_of

MOVES = 20
# From the key press or click to the start of the frame after the one that shows its result.
STOPWATCH = """() => {
  window.times = [];
  let began;
  for (const type of ["keydown", "click", "hashchange"])
    addEventListener(type, (event) => (began = event.timeStamp), true);
  new MutationObserver(() => {
    if (document.documentElement.dataset.state !== "ready" || !began) return;
    const from = began;
    began = undefined;
    requestAnimationFrame(() => setTimeout(() => times.push(performance.now() - from)));
  }).observe(document.documentElement, { attributeFilter: ["data-state"] });
  window.drawn = 0;
  addEventListener("fitlab:drawn", () => drawn++);
}"""


def timed(site, act):
    """Milliseconds from the action to its result on screen; None if it changed nothing."""
    site.page.evaluate("times.length = 0")
    act()
    site.settle()
    site.page.wait_for_timeout(25)
    return site.page.evaluate(
        "times.length || new Promise((done) => setTimeout(done, 150))"
    ) and site.page.evaluate("times[0]")


def slowest_button(site, figure):
    """Of New sample and each Try this."""
    buttons = figure.element.get_by_role("button", name="New sample", exact=True).all()
    buttons += figure.element.locator(".tries button").all()
    return max(filter(None, (timed(site, button.click) for button in buttons)), default=None)


def drag_rate(site, figure):
    """Redraws a second while the first handle is dragged."""
    handle = figure.element.locator(".handle").first
    if not handle.count():
        return None
    handle.hover(force=True)
    box, page = handle.bounding_box(), site.page
    page.mouse.down()
    page.evaluate("drawn = 0")
    began = time.perf_counter()
    for angle in np.linspace(0, 2 * np.pi, 50):
        page.mouse.move(box["x"] + 13 + 25 * np.sin(angle), box["y"] + 13 - 12 * (1 - np.cos(angle)))
    rate = page.evaluate("drawn") / (time.perf_counter() - began)
    page.mouse.up()
    site.settle()
    return rate


def play_rate(site, figure):
    """The page's frames a second while a stepper plays."""
    button = figure.element.get_by_role("button", name="Play")
    if not button.count():
        return None
    button.first.click()
    rate = site.page.evaluate("""async () => {
      let frames = 0;
      for (const end = performance.now() + 1000; performance.now() < end; frames++)
        await new Promise(requestAnimationFrame);
      return frames;
    }""")
    figure.click("Reset")
    return rate


def opening_times(site, routes):
    """Of each lesson in turn, in a tab that has only just shown the home page."""
    site.page.goto("about:blank")
    site.open().page.evaluate(STOPWATCH)
    site.page.wait_for_timeout(2500)  # the student reads it
    return {route: timed(site, lambda route=route: site.open(route)) for route in routes}


def opening_from_home(site, wanted):
    times = {route: opening_times(site, [route])[route] for route in lessons_of(site) if route in wanted}
    return {"Opening a lesson straight from the home page": Timings(times)}


def opening_in_turn(site, routes):
    """A lesson's time depends on those before it, so every round takes them all."""
    times = opening_times(site, [route for route in lessons_of(site) if route in routes])
    return {"Opening another lesson": Timings(times)}


def figures(site, wanted):
    site.page.evaluate(STOPWATCH)
    drags, plays, buttons = {}, {}, {}
    for key, name in each_figure(site, wanted):
        figure = site.figure(name)
        site.page.wait_for_timeout(300)
        drags[key], plays[key] = drag_rate(site, figure), play_rate(site, figure)
        buttons[key] = slowest_button(site, figure)
    return {
        "New sample and Try this, each figure's slowest": Timings(buttons),
        "Dragging": Timings(drags, "redraws a second"),
        "Playing": Timings(plays, "frames a second"),
    }


def workbench(site):
    site.page.evaluate(STOPWATCH)
    features = [
        "bedrooms",
        "bathrooms",
        "sqft_living",
        "sqft_lot",
        "floors",
        "waterfront",
        "view",
        "condition",
    ]
    features += ["grade", "sqft_above", "sqft_basement", "yr_built", "yr_renovated", "lat", "long"]

    def open_with(**state):
        states = {"workbench": {"data": "houses", "test": 0, **state}}
        return site.open(link("workbench", states).removeprefix("#/")).figure("workbench")

    results = {}
    for kind, chosen, label in (
        ("least_squares", ["sqft_living"], "Degree"),
        ("ridge", features, "Penalty λ"),
        ("lasso", features, "Penalty λ"),
    ):
        slider = open_with(features=chosen, models=[{"kind": kind}]).element.get_by_role("slider", name=label)
        slider.focus()
        keys = ["ArrowRight"] * (MOVES // 2) + ["ArrowLeft"] * (MOVES // 2)
        times = [t for key in keys if (t := timed(site, lambda key=key: site.page.keyboard.press(key)))]
        title = f"Houses, {kind}, {len(chosen)} features: 95th percentile"
        results[title] = Timings({kind: np.percentile(times, 95)})

    models = [{"kind": "ridge", "tune": "lam"}, {"kind": "lasso", "tune": "lam"}]
    models.append({"kind": "subset", "search": "forward", "tune": "size"})
    runs = []
    for seed in range(3):
        figure = open_with(features=features, models=models, seed=seed, tab="data")
        runs.append(timed(site, lambda figure=figure: figure.click("Compare")))
        figure.element.get_by_role("table", name="Cross-validation error").wait_for(timeout=1000)
    title = "Ridge, lasso and forward selection tuned and compared, 15 features"
    return results | {title: Timings({"compare": median(runs)})}
