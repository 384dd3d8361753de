"""Dates on plots. The marks lie at decimal years, as the models see them, and are labelled as dates."""

from dataclasses import replace

import numpy as np

from app.widgets import Plot
from app.widgets.axis import Axis
from app.widgets.plot import X_COLUMNS, Y_COLUMNS
from core.checks import Array
from core.data.dates import decimal_years, moments_of

A_WEEK = 7 / 365  # in years
_MOST_TICKS = 5  # as many as fit on a phone
_STEPS = {
    "s": (1, 5, 15, 30),
    "m": (1, 2, 5, 15, 30),
    "h": (1, 3, 6, 12),
    "D": (1, 2, 4, 7, 14),
    "M": (1, 2, 3, 6),
    "Y": (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000),
}
# How a tick is written: its own part, and the whole where the larger unit is new.
_FORMATS = {
    "s": ("{0:%H:%M:%S}", "{0.day} {0:%b %H:%M:%S}", "D"),
    "m": ("{0:%H:%M}", "{0.day} {0:%b %H:%M}", "D"),
    "h": ("{0:%H:%M}", "{0.day} {0:%b %H:%M}", "D"),
    "D": ("{0.day} {0:%b}", "{0.day} {0:%b} {0.year}", "Y"),
    "M": ("{0:%b}", "{0:%b} {0.year}", "Y"),
    "Y": ("{0.year}", "{0.year}", "Y"),
}


class DateAxis(Axis):
    @classmethod
    def of(cls, axis: Axis) -> "DateAxis":
        """The same axis, whose range must be fixed, with dates for ticks."""
        return cls(axis.label, axis.fixed, ticks=ticks(*axis.range))


def ticks(low: float, high: float) -> dict[float, str]:
    """A few round dates or times between two decimal years."""
    start, end = moments_of(np.clip([low, high], 1, 9999.99))
    for unit, steps in _STEPS.items():
        kind, origin = f"datetime64[{unit}]", -1970 if unit == "Y" else 0  # years count from 1970
        first, last = (int(moment.astype(kind).astype(np.int64)) - origin for moment in (start, end))
        first += start.astype(kind) < start
        for step in steps:
            counts = range(-(-int(first) // step) * step, last + 1, step)
            if len(counts[: _MOST_TICKS + 1]) <= _MOST_TICKS:
                moments = (np.array(counts, dtype=np.int64) + origin).astype(kind).astype("datetime64[s]")
                return dict(zip(decimal_years(moments).tolist(), _labels(moments, unit), strict=True))
    return {}


def _labels(moments: np.ndarray, unit: str) -> list[str]:
    short, full, larger = _FORMATS[unit]
    within = moments.astype(f"datetime64[{larger}]")
    return [
        (short if i and within[i] == within[i - 1] else full).format(moment)
        for i, moment in enumerate(moments.tolist())
    ]


def written(years: Array) -> list[str]:
    """Decimal years as 2015-07-02, with the time if there is one."""
    texts = np.datetime_as_string(moments_of(years), unit="auto").tolist()
    return ["" if text == "NaT" else text.replace("T", " ") for text in texts]


def tabulated(plot: Plot) -> Plot:
    """A copy for the plot's data table, in which dates are text."""
    axes = ((X_COLUMNS, plot.x), (Y_COLUMNS, plot.y))
    dated = {name for names, axis in axes if isinstance(axis, DateAxis) for name in names} - {"xs", "ys"}
    layers = [
        replace(layer, listed={name: written(v) if name in dated else v for name, v in columns.items()})
        for layer in plot.layers
        for columns in [layer.listed or layer.data]
    ]
    return replace(plot, layers=layers)
