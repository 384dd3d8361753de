"""The list of features to tick, for the project or for one model."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from app.widgets import Html, h
from app.widgets.controls import button
from app.workbench.analysis.first_choices import caution, usable
from app.workbench.analysis.job_cache import NO_RESULT
from app.workbench.frame.page import Page
from app.workbench.state.outside_state import MOST_FEATURES
from core import InputError

_HALF_A_ROW = 14  # characters


def picker(
    page: Page, name: str, chosen: tuple[str, ...], choose: Callable[[tuple[str, ...]], object]
) -> Html:
    """A checkbox for each column and formula."""
    view, study = page.view, page.study
    features = [feature for feature in offered(page) if feature != page.project.target or feature in chosen]
    tags = {}
    with suppress(*NO_RESULT):
        for column, about in study.summaries().items():
            kind = "" if about.kind in ("number", column) else about.kind
            tags[column] = caution(about, len(study.table())) or kind
        tags |= dict.fromkeys(study.restating(page.project.target), "restates the target")
        tie = "made from the target" if page.project.target in study.table() else "tied to the target"
        tags |= dict.fromkeys(study.leaks(tuple(features)), tie)

    long = {feature for feature in features if len(feature) + 0.8 * len(tags.get(feature, "")) > _HALF_A_ROW}
    if 3 * len(long) > len(features):  # one column is easier to read than two ragged ones
        long = set(features)

    def toggle(sent: str | dict[str, Any]) -> None:
        if sent == "all":
            page.when_done(lambda page: pick({*chosen, *usable(page.study, page.project)}))
        elif isinstance(sent, str):
            pick(set())
        else:
            pick({*chosen, sent["part"]} if sent["value"] else set(chosen) - {sent["part"]})

    def pick(wanted: set[str]) -> None:
        if len(wanted) > MOST_FEATURES:
            raise InputError(f"That is {len(wanted):,} features. The limit is {MOST_FEATURES:,}.")
        choose(tuple(feature for feature in features if feature in wanted))

    def box(feature: str) -> Html:
        tag = tags.get(feature, "")
        tick = h(
            "input",
            type="checkbox",
            data_send=name,
            data_part=feature,
            checked=feature in chosen,
            aria_label=feature,
            aria_description=tag or None,
        )
        return h(
            "label",
            tick,
            h("span", feature, tag and h("small", f" {tag}")),
            class_=feature in long and "wb-long",
        )

    view.on(name, toggle)
    shortcuts = (button(name, label, label.lower(), class_="wb-link") for label in ("All", "None"))
    boxes = h("div", map(box, features), class_="wb-checks wb-scrolls")
    fields = h(
        "fieldset",
        h("legend", "Features"),
        h("div", shortcuts, class_="wb-shortcuts"),
        boxes,
        class_="wb-picker",
    )
    return view.wrap(name, "Features", fields)


def offered(page: Page) -> list[str]:
    """The columns, then the formulas."""
    project = page.project
    in_use = (project.target, *(project.features or ()), *project.all_features)
    return list(dict.fromkeys(filter(None, [*page.study.table().columns, *project.formulas, *in_use])))
