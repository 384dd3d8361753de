"""The results, one tab at a time."""

from app.widgets import Html, h
from app.widgets.controls import button
from app.workbench.frame.page import Page
from app.workbench.results import notices, own_notes
from app.workbench.state.project import SETTINGS
from app.workbench.state.tabs import TABS


def results(page: Page) -> Html:
    view, tab = page.view, page.project.tab
    view.on("tab", lambda name: page.change(tab=SETTINGS["tab"].load(name)))
    own_notes.listen(page)
    buttons = (
        button("tab", each.label, name, aria_pressed=str(name == tab).lower()) for name, each in TABS.items()
    )
    tabs = view.wrap(
        "tab", "Result tabs", h("div", buttons, class_="wb-tabs", role="group", aria_label="Results")
    )
    return h(
        "div",
        h("div", tabs, page.setting("exact"), class_="wb-bar"),
        h("div", notices.above_results(page), id="wb-notices"),
        h("div", TABS[tab].draw(page), own_notes.below_tab(page), id=f"wb-tab-{tab}", class_="wb-tab"),
        class_="wb-results",
    )
