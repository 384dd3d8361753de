"""Tables of text and numbers."""

from collections.abc import Iterable, Sequence
from numbers import Real
from typing import Any

from app.widgets.html import Html, h
from app.widgets.numbers import number


def table(
    caption: str,
    header: Sequence[str],
    rows: Iterable[Sequence[Any]],
    *,
    digits: int = 3,
    highlight: int | None = None,
) -> Html:
    """A table that scrolls by itself when it is too wide. Numbers are rounded and set flush right."""
    body = [list(row) for row in rows]
    numeric = [any(isinstance(row[j], Real) for row in body) for j in range(len(header))]
    align = ["numeric" if flag else None for flag in numeric]

    def cell(value: Any, j: int) -> Html:
        return h("td", number(float(value), digits) if isinstance(value, Real) else value, class_=align[j])

    head = h("tr", (h("th", text, scope="col", class_=align[j]) for j, text in enumerate(header)))
    lines = (
        h(
            "tr",
            (cell(value, j) for j, value in enumerate(row)),
            class_="highlight" if i == highlight else None,
        )
        for i, row in enumerate(body)
    )
    grid = h("table", h("caption", caption), h("thead", head), h("tbody", lines))
    return h("div", grid, class_="table", tabindex=0, role="group", aria_label=caption)
