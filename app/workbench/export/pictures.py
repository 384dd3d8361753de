"""A tab's plots, each with buttons that save it as a picture."""

from functools import partial

from app.widgets import Plot, h
from app.widgets.html import Child
from app.workbench.export.svg import svg
from app.workbench.page import Page, note


def gallery(page: Page, tab: str) -> Child:
    _, plots = page.drawn(tab)
    if not plots:
        return note(f"The {tab.capitalize()} tab has no plot yet.")
    return [_offer(page, f"{tab}-{i + 1}", plot) for i, plot in enumerate(plots.values())]


def _offer(page: Page, stem: str, plot: Plot) -> Child:
    picture = svg(plot)

    def save(suffix: str) -> None:
        # The page turns an SVG whose name ends in .png into that.
        page.bench.download(f"{stem}.{suffix}", "image/svg+xml", picture.encode())

    buttons = (
        page.action(f"export-{stem}-{s}", f"Save as {s.upper()}", partial(save, s)) for s in ("png", "svg")
    )
    return h("div", picture, h("div", buttons, class_="wb-row"), class_="wb-picture")
