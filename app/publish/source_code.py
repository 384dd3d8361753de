"""“Show the code”: the parts of `core` that a figure runs, highlighted."""

import inspect
import textwrap
from collections.abc import Callable, Sequence
from typing import Any

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from app.widgets.html import Html, h


def highlighted(source: str, label: str) -> Html:
    code = Html(highlight(source, PythonLexer(), HtmlFormatter(nowrap=True)))
    return h("pre", h("code", code), tabindex=0, role="group", aria_label=label)


def code_panel(parts: Sequence[Callable[..., Any]]) -> Html | None:
    if not parts:
        return None
    listings = (
        [
            h("p", part.__module__.replace(".", "/") + ".py", class_="file"),
            highlighted(textwrap.dedent(inspect.getsource(part)), f"Source of {part.__qualname__}"),
        ]
        for part in parts
    )
    return h("details", h("summary", "Show the code"), listings, class_="code")
