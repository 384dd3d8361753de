"""One axis of a plot: its name, its range and where a value falls along it."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike, NDArray


@dataclass
class Axis:
    label: str
    fixed: tuple[float, float] | None = None
    log: bool = False
    ticks: Mapping[float, str] | Sequence[float] | None = None
    unsquash: Callable[[NDArray[np.float64]], NDArray[np.float64]] | None = None  # from places to values
    _seen: list[float] = field(default_factory=list)

    def include(self, values: NDArray[np.float64]) -> None:
        """Widen an automatic range to hold these values."""
        if self.fixed is None:
            shown = values[np.isfinite(values) & (values > 0 if self.log else True)]
            if shown.size:
                self._seen += [float(shown.min()), float(shown.max())]

    @property
    def range(self) -> tuple[float, float]:
        """The fixed range, or everything included with a little room at both ends."""
        if self.fixed is not None:
            return float(self.fixed[0]), float(self.fixed[1])
        low, high = self._straight([min(self._seen, default=1), max(self._seen, default=1)])
        room = 0.05 * (high - low) if high - low > 1e-12 * abs(high) else 0.1 * abs(high) or 1
        return self._bent(low - room), self._bent(high + room)

    def fraction(self, values: ArrayLike) -> NDArray[np.float64]:
        """How far along the axis each value is: 0 at its start, 1 at its end."""
        start, end = self._straight(self.range)
        return (self._straight(values) - start) / (end - start)

    def at(self, fraction: float) -> float:
        """The value at a fraction of the axis, rounded to finer than a pixel."""
        start, end = self._straight(self.range)
        value = self._bent(start + fraction * (end - start))
        value = (
            float(f"{value:.4g}") if self.log else round(value, 3 - math.floor(math.log10(abs(end - start))))
        )
        return min(max(value, min(self.range)), max(self.range))

    def read(self, places: NDArray[np.float64]) -> list[float] | list[str]:
        """What these places stand for: the names of their ticks if all have one, and otherwise numbers."""
        if self.unsquash is not None:
            return self.unsquash(places).tolist()
        numbers: list[float] = places.tolist()
        if isinstance(self.ticks, Mapping) and self.ticks.keys() >= set(numbers):
            return [self.ticks[place] for place in numbers]
        return numbers

    def _straight(self, values: ArrayLike) -> NDArray[np.float64]:
        array = np.asarray(values, dtype=float)
        return np.log10(np.where(array > 0, array, np.nan)) if self.log else array

    def _bent(self, value: float) -> float:
        return float(10 ** min(value, 308) if self.log else value)


def position(x_fraction: float, y_fraction: float) -> str:
    """The CSS that puts something at these fractions of a plot's frame."""
    return f"left:{100 * x_fraction:.2f}%;top:{100 - 100 * y_fraction:.2f}%"
