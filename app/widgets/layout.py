"""How a lesson's figure is arranged: plots with the controls beside them, then its sentence and prompts."""

from functools import partial
from typing import Any

from app.widgets.controls import Bounded, Control, Number, Seed
from app.widgets.html import Child, Html, h
from app.widgets.points import Points
from app.widgets.stepper import Stepper
from app.widgets.view import View


def lesson_layout(view: View) -> Child:
    figure = view.figure
    places: dict[str, list[Html]] = {"side": [], "actions": [], "steppers": [], "lists": []}
    view.docked = _docked(view)
    for name, control in figure.controls.items():
        if name not in view.hidden:
            place, markup = _declared(view, name, control)
            places[place].append(markup)
    reset = view.button("reset", "Reset", figure.reset, data_control="reset", data_label="Reset")
    plots = h("div", map(view.show, view.plots.values()), class_="plots") if view.plots else None
    main = h("div", view.above, plots, places["steppers"], view.below, view.show_progress(), class_="main")
    side = h(
        "div",
        places["side"],
        view.show_readouts(),
        h("div", places["actions"], reset, class_="actions"),
        class_="side",
    )
    return [
        h("div", main, side, class_="figure-grid"),
        h("p", view.says, class_="says"),
        h("div", view.show_problem("")),
        _tries(view),
        places["lists"],
        view.show_data("data-table", *view.plots.values()) if view.plots else None,
    ]


def _docked(view: View) -> str | None:
    """The slider that stays on screen while a phone scrolls past the plots: the last used, or the first."""
    figure = view.figure
    sliders = [
        name
        for name, control in figure.controls.items()
        if isinstance(control, Bounded) and not isinstance(control, Number | Seed)
        if name not in view.hidden | figure.locked
    ]
    return next((name for name in [*figure.used, *view.steps, *sliders] if name in sliders), None)


def _declared(view: View, name: str, control: Control[Any]) -> tuple[str, Html]:
    """Where a declared control goes, and its markup."""
    figure = view.figure
    value = getattr(figure, name)
    view.on(name, lambda raw: setattr(figure, name, control.receive(raw, value)))
    if isinstance(control, Stepper):
        step, last = view.steps.get(name, (0, 0))
        return "steppers", view.wrap(name, control.label, control.transport(name, step, last))
    if isinstance(control, Points):
        inputs = view.disclosure(
            f"{name}:list", f"{control.label}: type the values", lambda: control.render(name, value)
        )
        return "lists", view.wrap(name, control.label, inputs)
    place = "actions" if isinstance(control, Seed) else "side"
    return place, view.wrap(name, control.label, control.render(name, value))


def _tries(view: View) -> Html | None:
    figure = view.figure
    buttons = [
        view.button(f"try-{i}", prompt.prompt, partial(figure.restore, prompt.changes))
        for i, prompt in enumerate(figure.tries)
        if not figure.locked & prompt.changes.keys()
    ]
    if not buttons:
        return None
    return h(
        "div",
        h("span", "Try this"),
        buttons,
        class_="tries",
        data_control="tries",
        data_label="“Try this” prompts",
    )
