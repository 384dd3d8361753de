"""Controls that hold a number: a slider with a box for an exact value, a box alone, and a seed."""

import math
from bisect import bisect_left
from copy import copy
from functools import lru_cache
from typing import Any, Self, TypeVar

import param

from app.widgets.controls import Control, button, text_box
from app.widgets.html import Html, h
from app.widgets.numbers import fmt, parse_number, typed

N = TypeVar("N", int, float)
_LOG_POSITIONS = 200


@lru_cache(maxsize=256, typed=True)
def _log_stops(low: float, high: float, whole: bool) -> list[float]:
    """The values along a logarithmic slider. No two are alike, so that every key press changes it."""
    between = (_rounded(low * (high / low) ** (i / _LOG_POSITIONS), whole) for i in range(1, _LOG_POSITIONS))
    return sorted({low, high, *(stop for stop in between if low < stop < high)})


def _rounded(value: float, whole: bool) -> float:
    return round(value) if whole else float(f"{value:.3g}")


Ends = tuple[float | None, float | None]


def _ends(low: float, high: float) -> Ends:
    """As param writes them: an end that is missing is None."""
    return low if math.isfinite(low) else None, high if math.isfinite(high) else None


def _span(ends: Ends | None) -> tuple[float, float]:
    low, high = ends or (None, None)
    return -math.inf if low is None else low, math.inf if high is None else high


class Bounded(Control[N], param.Number[N]):
    """A number between two ends. With `log`, `low` is positive.

    `limits` are what may be typed, if that is wider. They are then its `bounds`, and the ends `softbounds`.
    """

    __slots__ = ["log"]

    def __init__(
        self,
        label: str,
        default: N,
        low: float = -math.inf,
        high: float = math.inf,
        *,
        step: float | None = None,
        log: bool = False,
        limits: tuple[float, float] | None = None,
    ) -> None:
        bounds, softbounds = (_ends(*limits), _ends(low, high)) if limits else (_ends(low, high), None)
        step = step or (1 if self.whole else None)
        Control.__init__(self, label, default, bounds=bounds, softbounds=softbounds, step=step)
        self.log = log

    @property
    def whole(self) -> bool:
        return isinstance(self, param.Integer)

    @property
    def low(self) -> float:
        return _span(self.softbounds or self.bounds)[0]

    @property
    def high(self) -> float:
        return _span(self.softbounds or self.bounds)[1]

    @property
    def stops(self) -> list[float]:
        return _log_stops(self.low, self.high, self.whole)

    def between(self, low: float, high: float) -> Self:
        """The same control, with other ends to its slider."""
        other = copy(self)
        other.softbounds = (low, high)
        return other

    def load(self, raw: Any) -> N:
        value = parse_number(raw, self.label)
        return Control.load(self, int(value) if self.whole and value.is_integer() else value)

    def refusal(self, value: float) -> str:
        low, high = _span(self.bounds)
        if low <= value <= high and self.whole:
            wanted = "a whole number"
        elif high == math.inf:
            wanted = f"at least {fmt(low)}"
        else:
            wanted = f"between {fmt(low)} and {fmt(high)}"
        return f"{self.label} must be {wanted}, not {fmt(value, 6)}."

    def _stop_at(self, value: float) -> int:
        """The position that shows a value: the first stop at or above it, and the last only at the end."""
        if value >= self.high:
            return len(self.stops) - 1
        return min(bisect_left(self.stops, value), len(self.stops) - 2)

    def nearest(self, value: float) -> N:
        """The value that the slider can take which is closest to this one."""
        if self.step and not self.log:
            value = round(self.low + self.step * round((value - self.low) / self.step), 9) + 0.0
        return self.load(min(max(_rounded(value, self.whole) if self.log else value, self.low), self.high))

    def receive(self, raw: Any, value: N) -> N:
        if isinstance(raw, dict):  # the slider's position, as opposed to typed text
            raw = parse_number(raw.get("position"), self.label)
            if self.log:
                raw = self.stops[min(max(round(raw), 0), len(self.stops) - 1)]
            raw = min(max(raw, self.low), self.high)
        return self.load(raw)

    def _box(self, name: str, value: N) -> Html:
        return h("label", h("span", self.label), text_box(name, typed(value)), class_="field")

    def render(self, name: str, value: N) -> Html:
        box = self._box(name, value)
        if not math.isfinite(self.high - self.low):
            return box
        position: float = min(max(value, self.low), self.high)
        step = self.step or 10 ** math.floor(math.log10((self.high - self.low) / 100 or 1))
        ends = {"min": typed(self.low), "max": typed(self.high), "step": typed(step)}
        if self.log:
            position = self._stop_at(position)
            ends = {"min": "0", "max": str(len(self.stops) - 1), "step": "1"}
        track = h(
            "input",
            type="range",
            data_send=name,
            value=position,
            aria_label=self.label,
            aria_valuetext=fmt(value),
            **ends,
        )
        return h("div", box, track, class_="slider")

    def extremes(self) -> list[N]:
        ends = {self.low, self.high, *_span(self.bounds)}
        return [self.load(end) for end in sorted(ends) if math.isfinite(end)]


class Slider(Bounded[float]):
    """A real number: a slider from `low` to `high`, and a box to type in."""


class Number(Slider):
    """A real number that is typed, with no slider."""

    def render(self, name: str, value: float) -> Html:
        return self._box(name, value)


class Integer(Bounded[int], param.Integer[int]):
    """A whole number: a box to type in, and a slider if it has both ends."""


class Seed(Integer):
    """The seed of a figure's random data, shown as a button that draws a new sample."""

    def __init__(self, default: int = 0, label: str = "New sample") -> None:
        super().__init__(label, default, 0, 2**31 - 1)

    def receive(self, raw: Any, value: int) -> int:
        return (value + 1) % 2**31

    def render(self, name: str, value: int) -> Html:
        return button(name, self.label)
