"""“Show the code”: a script that gives a figure's numbers, then the parts of `core` that it runs."""

import re
from collections.abc import Callable
from functools import cache

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from app.publish.code_key import Part, called_by, key_to, source_of
from app.publish.example_script import example_of, script_around_values
from app.widgets import Figure
from app.widgets.html import Child, Html, h

_FASTER_ROUTE = "The figure gets the same numbers as this code, by a faster route."
_NO_VALUES = "# The figure's values go here when it has numbers to show.\n"
# Names, operators, punctuation and spaces have no colour, and their tags would be most of a lesson's bytes.
_UNCOLOURED = re.compile(r'<span class="(?:n|nb|nn|o|p|w)">([^<]*)</span>')


def highlighted(source: str, label: str) -> Html:
    return _block(_coloured(source), label)


def code_panel(kind: type[Figure], is_shown: Callable[[Part], bool]) -> Html | None:
    example = example_of(kind)
    examples = [example] if example and is_shown(example) else []
    listed = [part for part in kind.code if is_shown(part)]
    if not examples and not listed:
        return None
    called = called_by([*examples, *listed], is_shown)
    sources = [*("".join(script_around_values(each)) for each in examples), *map(source_of, listed + called)]
    key = [(h("dt", name), h("dd", words)) for name, words in key_to(sources, examples + listed + called)]
    route = h("p", _FASTER_ROUTE, class_="route") if kind.faster_route else None
    return h(
        "details",
        h("summary", "Show the code"),
        map(_script, examples),
        route,
        map(_listing, listed),
        h("details", h("summary", "Functions that these call"), map(_listing, called)) if called else None,
        h("details", h("summary", "Key to the notation"), h("dl", key)) if key else None,
        class_="code",
    )


def _script(example: Part) -> Html:
    before, after = script_around_values(example)
    values = h("span", _coloured(_NO_VALUES), class_="values")
    head = h(
        "div",
        h("p", "This figure's numbers, in Python. The values follow the figure."),
        h("span", role="status"),
        h("button", "Copy", type="button", aria_label="Copy the example", disabled=True),
    )
    return h("div", head, _block([_coloured(before), values, _coloured(after)], "Example"), class_="example")


def _listing(part: Part) -> Child:
    return [
        h("p", part.__module__.replace(".", "/") + ".py", class_="file"),
        highlighted(source_of(part), f"Source of {part.__qualname__}"),
    ]


@cache
def _coloured(source: str) -> Html:
    markup = highlight(source, PythonLexer(stripnl=False), HtmlFormatter(nowrap=True))
    return Html(_UNCOLOURED.sub(r"\1", markup))


def _block(code: Child, label: str) -> Html:
    return h("pre", h("code", code), tabindex=0, role="group", aria_label=label)
