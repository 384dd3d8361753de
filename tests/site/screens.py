"""Measures what a small screen or a projector shows. Each check returns its faults, in words."""

from contextlib import contextmanager

PHONES = [(390, 720), (720, 390)]
PROJECTORS = [(1280, 720), (1920, 1080)]

# Whether all of a part is on the screen, with nothing over its middle or near its top and bottom edges.
_IS_SEEN = """(part, cover = part) => {
  const { left, right, top, bottom } = part.getBoundingClientRect();
  const isTop = (y) => cover.contains(document.elementFromPoint((left + right) / 2, y));
  return right > left && left > -1 && top > -1 && right < innerWidth + 1 && bottom < innerHeight + 1
    && [top + 3, (top + bottom) / 2, bottom - 3].every(isTop);
}"""

_USED_BLIND = f"""(scope, [pinned, controls]) => {{
  const isSeen = {_IS_SEEN};
  const name = scope.dataset.figure ?? scope.id;
  const display = scope.querySelector(pinned);
  if (!display) return scope.querySelector(".plot, .readouts") ? [`${{name}} pins nothing`] : [];
  const wasInert = display.inert;
  display.inert = false; // or no point would hit it
  const faults = [];
  const reachable = [...scope.querySelectorAll(controls)].filter((control) => control.checkVisibility());
  if (!reachable.length) faults.push(`${{name}} has no controls`);
  display.parentNode.closest(".figure-body, .wb-body, .wb-form").scrollIntoView();
  for (const control of [...reachable, ...reachable.toReversed()]) {{
    const plot = control.closest(".plot");
    if (plot) control.focus({{ preventScroll: true }});
    else control.scrollIntoView({{ block: "nearest", inline: "nearest" }});
    const stage = (plot ?? display.querySelector(".plot:not(.behind)"))?.querySelector(".stage");
    const readout = display.querySelector(".glance dd");
    const fault = [
      !plot && !isSeen(control, control.closest("label") ?? control) && "the control is covered",
      stage && !isSeen(stage) && "the plot is out of view",
      stage?.offsetHeight < 150 && "the plot is too small",
      scope.querySelector(".readouts") && !(readout && isSeen(readout)) && "the readout is out of view",
    ].find(Boolean);
    const label = control.ariaLabel ?? control.dataset.send ?? control.textContent;
    if (fault) faults.push(`${{name}}, ${{label}}: ${{fault}}`);
  }}
  display.inert = wasInert;
  return faults;
}}"""
_CONTROLS = ":is(button, input:not([type=file]), select, .handles):not(.figure-foot *, .monitor *)"

_OUT_OF_REACH = f"""(scope) => {{
  const isSeen = {_IS_SEEN};
  const faults = document.documentElement.scrollWidth > innerWidth ? ["the page scrolls sideways"] : [];
  const name = (part) => part.ariaLabel ?? part.dataset.send ?? part.textContent;
  for (const cell of [...scope.querySelectorAll("th")].filter((each) => each.textContent === "p")) {{
    const table = cell.closest(".table");
    table.scrollIntoView({{ block: "center" }});
    if (!isSeen(cell)) faults.push(`${{name(table)}}: p is out of sight`);
  }}
  const controls = [...scope.querySelectorAll("button, input, select, textarea, summary")];
  for (const control of [...controls, ...controls.toReversed()].filter((each) => each.checkVisibility())) {{
    const target = control.closest("label") ?? control;
    const shown = control.type === "file" ? target : control;
    shown.scrollIntoView({{ block: "nearest", inline: "nearest" }});
    const {{ width, height }} = target.getBoundingClientRect();
    if (!isSeen(shown, target)) faults.push(`${{name(control)}} is covered`);
    if (Math.min(width, height) < 23.5) faults.push(`${{name(control)}} is too small to tap`);
  }}
  return [...new Set(faults)];
}}"""

_CUT_OFF = """(figure) => {
  const body = figure.querySelector(".figure-body");
  const faults = [];
  const parts = ".stage, .plot-head, .x-label, .readouts > div, .control, .says:not(.unseen), .formula, " +
    "table, figcaption, .present-bar button";
  for (const part of figure.querySelectorAll(parts)) {
    if (!part.checkVisibility()) continue;
    const box = part.getBoundingClientRect();
    const room = (body.contains(part) ? body : figure).getBoundingClientRect();
    const beyond =
      [room.left - box.left, room.top - box.top, box.right - room.right, box.bottom - room.bottom];
    if (Math.max(...beyond) > 1) faults.push(`${part.className || part.tagName} is cut off`);
    if (part.matches(".stage") && box.height < innerHeight / 5) faults.push("a plot is too small");
  }
  const { x, y, width, height } = figure.getBoundingClientRect();
  if (x || y || width !== innerWidth || height !== innerHeight) faults.push("it does not fill the screen");
  const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
  if (rem < innerHeight / 45) faults.push(`its type is only ${rem} px`);
  return faults.map((fault) => `${figure.dataset.figure}: ${fault}`);
}"""


@contextmanager
def screen(page, width, height):
    usual = page.viewport_size
    resize(page, width, height)
    try:
        yield
    finally:
        resize(page, **usual)


def resize(page, width, height):
    page.set_viewport_size({"width": width, "height": height})
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")


def used_blind(scopes, pinned=".display"):
    """Scroll to each control, down and then up. Its plot and first readout must be in view with it."""
    each = f"(all, options) => all.flatMap((scope) => ({_USED_BLIND})(scope, options))"
    return scopes.evaluate_all(each, [pinned, _CONTROLS])


def out_of_reach(scope):
    """Scroll to each control, down and then up. Each must show and fit a finger, and any p must show."""
    return scope.evaluate(_OUT_OF_REACH)


def cut_off(page):
    """What is wrong with the slide that is showing."""
    return page.locator(".presented").evaluate(_CUT_OFF)


def cut_off_when_presented(figures):
    """The same for each figure in turn, within one task, so that none of them is woken or painted."""
    return figures.evaluate_all(
        f"""(all) => {{
          Object.defineProperty(document, "fullscreenEnabled", {{ value: false, configurable: true }});
          const faults = all.flatMap((figure) => {{
            figure.querySelector(".present").click();
            const found = ({_CUT_OFF})(figure);
            figure.querySelector(".present-bar > :last-child").click();
            return found;
          }});
          delete document.fullscreenEnabled;
          return faults;
        }}"""
    )
