"""HTML from Python values. Text is escaped unless it is already `Html`, so users' text stays text."""

from collections.abc import Iterable
from html import escape
from typing import TypeAlias


class Html(str):
    """Markup that is safe to put in the page as it is."""

    __slots__ = ()


Child: TypeAlias = "str | Iterable[Child] | None"
_VOID = frozenset({"input", "br", "hr", "img", "meta", "link"})


def join(*children: Child) -> Html:
    """The children one after another: text is escaped, None is left out and lists are flattened."""
    return Html("".join(map(_render, children)))


def h(tag: str, /, *children: Child, **attributes: object) -> Html:
    """An element. `class_` and `aria_label` become `class` and `aria-label`; None and False are left out."""
    written = "".join(
        f' {name.rstrip("_").replace("_", "-")}="{"" if value is True else escape(str(value))}"'
        for name, value in attributes.items()
        if value is not None and value is not False
    )
    return Html(f"<{tag}{written}>" if tag in _VOID else f"<{tag}{written}>{join(*children)}</{tag}>")


def _render(child: Child) -> str:
    if child is None:
        return ""
    if isinstance(child, str):
        return child if isinstance(child, Html) else escape(child, quote=False)
    return join(*child)
