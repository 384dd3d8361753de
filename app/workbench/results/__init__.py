"""The results, one tab at a time."""

from app.widgets import Html, h
from app.widgets.controls import button
from app.workbench.page import Page
from app.workbench.project import SETTINGS, TABS
from app.workbench.results import compare, data, fit, tune
from app.workbench.results.conventions import row_notices

_TABS = {"fit": fit.draw, "tune": tune.draw, "compare": compare.draw, "data": data.draw}


def results(page: Page) -> Html:
    view, tab = page.view, page.project.tab
    view.on("tab", lambda name: page.change(tab=SETTINGS["tab"].load(name)))
    buttons = (
        button("tab", label, name, aria_pressed=str(name == tab).lower()) for name, label in TABS.items()
    )
    return h(
        "div",
        view.wrap(
            "tab", "Result tabs", h("div", buttons, class_="wb-tabs", role="group", aria_label="Results")
        ),
        h("div", row_notices(page), id="wb-notices"),
        h("div", _TABS[tab](page), id=f"wb-tab-{tab}", class_="wb-tab"),
        class_="wb-results",
    )
