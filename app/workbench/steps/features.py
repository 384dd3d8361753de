"""Step 2: what to predict, and from what."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from app.widgets import Choice, Html, h
from app.widgets.html import Child
from app.workbench.guess import usable
from app.workbench.page import Page, listed, when_ready
from app.workbench.project import Project


def summary(page: Page) -> Child:
    project = page.project
    return (
        f"{project.target} from {listed(project.features or ()) or 'nothing yet'}" if project.target else "…"
    )


def body(page: Page) -> Child:
    return when_ready(lambda: _body(page))


def _body(page: Page) -> Child:
    project = page.project
    targets = Choice("Target: what to predict", "", {name: name for name in _offered(page)}, menu=True)
    return [
        page.view.control("target", targets, project.target, lambda name: _set_target(page, name)),
        picker(page, "features", project.features or (), lambda chosen: page.change(features=chosen)),
    ]


def picker(
    page: Page, name: str, chosen: tuple[str, ...], choose: Callable[[tuple[str, ...]], object]
) -> Html:
    """A checkbox for each column and formula."""
    view, target = page.view, page.project.target
    offered = [feature for feature in _offered(page) if feature != target]

    def toggle(sent: str | dict[str, Any]) -> None:
        if isinstance(sent, str):
            choose(usable(page.study, target) if sent == "all" else ())
            return
        feature = sent["part"].removeprefix("feature:")
        wanted = {*chosen, feature} if sent["value"] else set(chosen) - {feature}
        choose(tuple(each for each in offered if each in wanted))

    view.on(name, toggle)
    boxes = (
        h(
            "label",
            h(
                "input",
                type="checkbox",
                data_send=name,
                data_part=f"feature:{feature}",
                checked=feature in chosen,
            ),
            h("span", feature),
        )
        for feature in offered
    )
    shortcuts = (
        h("button", label, type="button", data_send=name, value=label.lower(), class_="wb-link")
        for label in ("All", "None")
    )
    legend = h("legend", "Features: what to predict from")
    box = h(
        "fieldset",
        legend,
        h("div", shortcuts, class_="wb-shortcuts"),
        h("div", boxes, class_="wb-checks"),
        class_="wb-picker",
    )
    return view.wrap(name, "Features", box)


def _offered(page: Page) -> list[str]:
    project = page.project
    in_use = (project.target, *(project.features or ()), *project.all_features)
    return list(dict.fromkeys([*page.study.table().columns, *project.formulas, *in_use]))


def _set_target(page: Page, target: str) -> None:
    def without(features: tuple[str, ...] | None) -> tuple[str, ...] | None:
        return None if features is None else tuple(name for name in features if name != target)

    project: Project = page.bench.project
    models = tuple(replace(spec, features=without(spec.features)) for spec in project.models)
    page.change(target=target, features=without(project.features), models=models)
