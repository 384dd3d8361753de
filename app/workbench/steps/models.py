"""Step 4: the models, and the parameters of the selected one."""

from dataclasses import replace
from functools import partial

from app.widgets import Choice, Html, Toggle, fmt, h
from app.widgets.html import Child
from app.widgets.theme import series
from app.workbench.kinds import KINDS
from app.workbench.page import Page, listed, note, when_ready
from app.workbench.project import MOST_MODELS, ModelSpec
from app.workbench.steps.features import picker


def summary(page: Page) -> Child:
    return listed(page.project.names, 4)


def body(page: Page) -> Child:
    project, view = page.project, page.view
    spec = project.model
    own = Toggle("Give this model its own features", False)
    return [
        _chips(page),
        _adder(page) if len(project.models) < MOST_MODELS else None,
        h(
            "div",
            h("h3", project.names[project.selected]),
            [_parameter(page, name) for name in spec.type.main],
            _tune_button(page),
            view.control(
                "own-features",
                own,
                spec.features is not None,
                lambda on: page.change_model(features=project.features if on else None),
            ),
            None if spec.features is None else when_ready(partial(_own_features, page, spec.features)),
            view.disclosure("more-settings", "More settings", lambda: _more(page)),
            class_="wb-model",
            id="wb-model",
        ),
    ]


def _chips(page: Page) -> Html:
    project, view = page.project, page.view
    view.on("selected", lambda index: page.change(selected=int(index)))
    chips = (
        h(
            "button",
            h("i", style=f"background:var(--{series(i)})"),
            name,
            type="button",
            data_send="selected",
            value=i,
            aria_pressed=str(i == project.selected).lower(),
        )
        for i, name in enumerate(project.names)
    )
    return view.wrap(
        "selected", "Models", h("div", chips, class_="wb-chips", role="group", aria_label="Models")
    )


def _adder(page: Page) -> Html:
    def add(kind: str) -> None:
        if kind:
            models = page.bench.project.models
            page.change(models=(*models, ModelSpec(kind)), selected=len(models))

    kinds = {"": "Choose a kind…"} | {name: kind.label for name, kind in KINDS.items()}
    return page.view.control("add-model", Choice("Add a model", "", kinds, menu=True), "", add)


def _parameter(page: Page, name: str) -> Html:
    spec = page.project.model
    control = spec.type.controls[name]
    if spec.tune != name:
        change = lambda value: page.set_model(spec.having(**{name: value}))  # noqa: E731
        return page.view.control(name, control, spec.values[name], change)
    value = when_ready(lambda: fmt(page.study.settled(spec).values[name]))
    return h(
        "div",
        note(f"{control.label} = ", value, ", chosen by tuning."),
        page.action(
            "untune", "Set it by hand", lambda: page.change_model(tune="", grid=""), class_="wb-link"
        ),
        class_="wb-row",
    )


def _tune_button(page: Page) -> Html | None:
    spec = page.project.model
    if spec.tune or not spec.type.tunable or page.project.tab == "tune":
        return None
    name = next(iter(spec.type.tunable))

    def tune() -> None:
        page.change_model(tune=name)
        page.change(tab="tune")

    return page.action("auto-tune", "Choose by cross-validation", tune)


def _own_features(page: Page, features: tuple[str, ...]) -> Html:
    return picker(page, "model-features", features, lambda chosen: page.change_model(features=chosen))


def _more(page: Page) -> Html:
    project = page.project
    models, at = project.models, project.selected

    def duplicate() -> None:
        page.change(models=(*models, replace(project.model, name="")), selected=len(models))

    def remove() -> None:
        page.change(models=models[:at] + models[at + 1 :], selected=max(at - 1, 0))

    return h(
        "div",
        [_parameter(page, name) for name in project.model.type.more],
        page.model_setting("name"),
        h(
            "div",
            page.action("duplicate-model", "Duplicate", duplicate, disabled=len(models) == MOST_MODELS),
            page.action("remove-model", "Remove", remove, disabled=len(models) == 1),
            class_="wb-row",
        ),
        class_="wb-body",
    )
