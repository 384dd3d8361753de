"""How a lesson's figure is arranged: plots with the controls beside them, then its sentence and prompts."""

from collections.abc import Callable
from functools import partial
from typing import Any

from app.widgets.controls import Control
from app.widgets.html import Child, Html, h
from app.widgets.plot_html import plot_name
from app.widgets.points import Points
from app.widgets.prompts import Scene, State, Try
from app.widgets.sliders import Seed
from app.widgets.stepper import Stepper
from app.widgets.view import View

_RESET = "Reset"


def lesson_layout(view: View) -> Child:
    figure = view.figure
    places: dict[str, list[Html]] = {"side": [], "actions": [], "steppers": [], "lists": []}
    for name, control in figure.controls.items():
        if name not in view.hidden:
            place, markup = _declared(view, name, control)
            places[place].append(markup)
    start_over = partial(figure.replace_state, _RESET, figure.preset)
    reset = view.button("reset", _RESET, start_over, data_control="reset", data_label=_RESET)
    by_reset, by_prompts = _way_back(view)
    on_display = _main_readouts(view)
    display = _display(view, on_display)
    main = h("div", view.above, display, places["steppers"], view.below, view.show_progress(), class_="main")
    side = h(
        "div",
        places["side"],
        view.show_readouts(repeated=on_display),
        h("div", places["actions"], reset, by_reset, class_="actions"),
        class_="side",
    )
    return [
        h("div", main, side, class_="figure-grid"),
        h("p", view.says, class_="says"),
        h("div", view.show_problem("")),
        _prompts(view, "Try this", Try),
        _prompts(view, "Load an example", Scene),
        h("div", by_prompts, class_="way-back") if by_prompts else None,
        places["lists"],
        view.show_data("data-table", *view.plots.values()) if view.plots else None,
    ]


def _main_readouts(view: View) -> list[str]:
    """Those that the figure names, or else the first. Several plots' thumbnails take the room of one."""
    named = [label for label in view.main_readouts if label in view.readouts]
    return (named or list(view.readouts))[: 2 if len(view.plots) > 1 else 3]


def _display(view: View, readouts: list[str]) -> Html | None:
    """The plots, and what a phone keeps in view with them: the main readouts and a thumbnail of each plot."""
    if not view.plots and not readouts:
        return None
    thumbnails = [
        h("button", h("canvas", width=200, height=130), type="button", value=key, aria_label=f"Show {name}")
        for key, name in zip(view.plots, map(plot_name, view.plots.values()), strict=True)
    ]
    return h(
        "div",
        h("div", map(view.show, view.plots.values()), class_="plots") if view.plots else None,
        h(
            "div",
            h("dl", map(view.show_readout, readouts), class_="readouts") if readouts else None,
            h("div", thumbnails, class_="thumbnails") if len(thumbnails) > 1 else None,
            class_="glance",
        ),
        class_="display",
        data_main=view.main_plot,
    )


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


def _prompts(view: View, heading: str, kind: type[Try]) -> Html | None:
    """The row of the prompts of one kind."""
    figure = view.figure

    def follow(prompt: Try) -> None:
        figure.replace_state(prompt.prompt, prompt.after(figure.state()))

    buttons = [
        view.button(f"try-{i}", prompt.prompt, partial(follow, prompt))
        for i, prompt in enumerate(figure.tries)
        if type(prompt) is kind and not _is_barred(view, prompt)
    ]
    if not buttons:
        return None
    return h(
        "div",
        h("span", heading),
        buttons,
        class_="tries scenes" if kind is Scene else "tries",
        data_control="tries",
        data_label="“Try this” prompts",
    )


def _is_barred(view: View, prompt: Try) -> bool:
    """Whether a locked control would keep the prompt from doing what it says."""
    figure = view.figure
    if figure.locked & prompt.changes.keys():
        return True
    return isinstance(prompt, Scene) and any(
        control.dump(getattr(figure, name)) != control.dump(control.load(control.default))
        for name, control in figure.controls.items()
        if name in figure.locked
    )


def _way_back(view: View) -> tuple[list[Html], list[Html]]:
    """Undo and Redo, where the student is looking: those beside Reset, and those under the prompts."""
    figure, replaced = view.figure, view.figure.replaced
    by_reset: list[Html] = []
    by_prompts: list[Html] = []

    def go(move: Callable[[State], State]) -> None:
        figure.restore(move(figure.state()))

    for verb, states, move in (
        ("Undo", replaced.earlier, replaced.undo),
        ("Redo", replaced.later, replaced.redo),
    ):
        if not states:
            continue
        label, _ = states[-1]
        if label == _RESET:
            by_reset.append(view.button(verb.lower(), verb, partial(go, move), title=f"{verb} the reset"))
        else:
            by_prompts.append(view.button(verb.lower(), f"{verb} “{label}”", partial(go, move)))
    return by_reset, by_prompts
