"""HTML from Python values. Text is escaped unless it is already `Html`, so users' text stays text."""

from collections.abc import Iterable
from functools import cache
from html import escape
from typing import TypeAlias


class Html(str):
    """Markup that is safe to put in the page as it is."""

    __slots__ = ()


Child: TypeAlias = "str | Iterable[Child] | None"
_VOID = frozenset({"input", "br", "hr", "img", "meta", "link"})


def join(*children: Child) -> Html:
    """The children one after another: text is escaped, None is left out and lists are flattened."""
    return Html(_render(children))


def h(tag: str, /, *children: Child, **attributes: object) -> Html:
    """An element. `class_` and `aria_label` become `class` and `aria-label`; None and False are left out."""
    opening = tag
    for name, value in attributes.items():
        if value is not None and value is not False:
            opening += f' {_hyphenated(name)}="{"" if value is True else escape(str(value))}"'
    return Html(f"<{opening}>" if tag in _VOID else f"<{opening}>{_render(children)}</{tag}>")


@cache
def _hyphenated(name: str) -> str:
    return name.rstrip("_").replace("_", "-")


def _render(children: Iterable[Child]) -> str:
    parts: list[str] = []
    for child in children:
        if isinstance(child, Html):
            parts.append(child)
        elif isinstance(child, str):
            parts.append(escape(child, quote=False))
        elif child is not None:
            parts.append(_render(child))
    return "".join(parts)
