"""The four steps down the side of the page. Each is one line until it is opened."""

from functools import partial

from app.widgets import Html, h
from app.widgets.html import join
from app.workbench.page import Page, when_ready
from app.workbench.steps import data, features, models, split

_STEPS = {"data": data, "features": features, "split": split, "models": models}


def steps(page: Page) -> Html:
    return join(_step(page, i + 1, name) for i, name in enumerate(_STEPS))


def _step(page: Page, position: int, name: str) -> Html:
    step = _STEPS[name]
    head = [
        h("span", str(position), class_="wb-count", aria_hidden="true"),
        h("h2", name.capitalize()),
        h("span", when_ready(partial(step.summary, page)), class_="wb-summary"),
    ]
    body = page.view.disclosure(f"step-{name}", head, lambda: h("div", step.body(page), class_="wb-body"))
    return h(
        "div",
        body,
        id=f"wb-step-{name}",
        class_="wb-step",
        data_control=f"step-{name}",
        data_label=name.capitalize(),
    )
