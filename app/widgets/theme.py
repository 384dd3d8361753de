"""The colour, marker and dash of each role in a plot, so that a role looks the same everywhere.

The hues follow Okabe and Ito's colour-blind-safe set, darkened or lightened until text in them has a
contrast of 4.5 on the page. Markers and dashes differ too, so nothing depends on colour alone.
"""

from typing import NamedTuple


class Look(NamedTuple):
    light: str
    dark: str
    marker: str = "circle"
    dash: str = "solid"


_BLUE = ("#0069a8", "#62b8f0")
_AMBER = ("#996300", "#f0b53c")
_PURPLE = ("#a8437f", "#e89bc8")
_GREEN = ("#007858", "#45c9a0")
_RED = ("#c43d0b", "#ff8a5c")
_INK = ("#1f2630", "#e8eaee")
_GREY = ("#656d78", "#9aa3b0")
_VIOLET = ("#5b4bc4", "#aca2ff")

ROLES = {
    "train": Look(*_BLUE),
    "validation": Look(*_AMBER, "triangle"),
    "test": Look(*_PURPLE, "square"),
    "truth": Look(*_GREEN, "diamond", "dashed"),
    "fit": Look(*_RED, "diamond"),
    "other": Look(*_VIOLET, "inverted_triangle"),  # a second model, or the student's own
    "rival": Look(*_VIOLET, "inverted_triangle", "dashdot"),  # a second model that only a key names
    "ink": Look(*_INK),
    "muted": Look(*_GREY),
    "negative": Look(*_BLUE),  # class 0
    "positive": Look(*_AMBER, "triangle"),  # class 1
    "grid": Look("#e9e7e2", "#2b313a"),
    "paper": Look("#ffffff", "#1b1f26"),
    "series0": Look(*_RED),
    "series1": Look(*_VIOLET, "triangle"),
    "series2": Look(*_GREEN, "square"),
    "series3": Look(*_AMBER, "diamond"),
    "series4": Look(*_BLUE, "inverted_triangle", "dashed"),
    "series5": Look(*_PURPLE, "circle", "dashed"),
    "series6": Look(*_INK, "triangle", "dotted"),
    "series7": Look(*_GREY, "square", "dashed"),
}

# The lengths of a line's dashes and gaps, in pixels.
DASHES: dict[str, list[int]] = {"solid": [], "dashed": [6, 5], "dotted": [2, 4], "dashdot": [7, 3, 2, 3]}

# The corners of each marker but the circle, as Bokeh draws them: for a radius of 1, with y downwards.
MARKERS = {
    "square": ((-1, -1), (1, -1), (1, 1), (-1, 1)),
    "triangle": ((0, -1.155), (1, 0.577), (-1, 0.577)),
    "inverted_triangle": ((0, 1.155), (1, -0.577), (-1, -0.577)),
    "diamond": ((0, -1), (0.667, 0), (0, 1), (-0.667, 0)),
}

# An area in a key is at least this opaque, since a small patch of a faint tint is hard to see.
LEAST_KEY_OPACITY = 0.15

# The space around a plot's frame, in pixels, which holds the tick labels.
MARGINS = {"left": 48, "right": 14, "top": 8, "bottom": 26}


def series(index: int) -> str:
    """The role of the index-th of several like things, such as models or coefficients."""
    return f"series{index % 8}"
