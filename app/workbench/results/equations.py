"""Fitted equations, set so that a line breaks between terms."""

import re

from app.widgets import Html, h

_BEFORE_A_TERM = re.compile(r" (?=[+−] \d[\d.e+-]*·)")


def equations(*lines: str) -> Html:
    return h("p", (h("span", _terms(line)) for line in lines), class_="wb-equation", tabindex=0)


def _terms(line: str) -> list[Html | str]:
    first, *others = (h("span", term) for term in _BEFORE_A_TERM.split(line))
    return [first, *(part for term in others for part in (" ", term))]
