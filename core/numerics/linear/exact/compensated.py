"""Arithmetic with about 32 digits, by carrying each number's rounding error in a second float."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(slots=True)
class Pair:
    """Numbers high + low, where low is what rounding would have lost. Both may be arrays."""

    high: Any
    low: Any = 0.0

    def __add__(self, other: Any) -> "Pair":
        other = _pair(other)
        total = _exact_sum(self.high, other.high)
        return _exact_sum(total.high, total.low + (self.low + other.low))

    def __sub__(self, other: Any) -> "Pair":
        other = _pair(other)
        return self + Pair(-other.high, -other.low)

    def __mul__(self, other: Any) -> "Pair":
        """Dekker's product: halves of 26 bits multiply without rounding."""
        other = _pair(other)
        product = self.high * other.high
        (a, b), (c, d) = _halves(self.high), _halves(other.high)
        lost = (a * c - product) + a * d + b * c + b * d
        return Pair(product, lost + (self.high * other.low + self.low * other.high))

    def __truediv__(self, power_of_two: Any) -> "Pair":
        """Any other divisor would round."""
        return Pair(self.high / power_of_two, self.low / power_of_two)

    def __iter__(self) -> Iterator["Pair"]:
        return map(Pair, self.high, self.low)

    def sum(self, axis: int) -> "Pair":
        """Add along an axis. Rounded to a coarse enough grid, the leading parts add with no error at all."""
        _, exponent = np.frexp(np.abs(self.high).sum(axis=axis, keepdims=True))
        coarse = np.ldexp(4.0, exponent)
        leading = (self.high + coarse) - coarse
        return _exact_sum(leading.sum(axis=axis), ((self.high - leading) + self.low).sum(axis=axis))


def _pair(value: Any) -> Pair:
    return value if isinstance(value, Pair) else Pair(value)


def _exact_sum(a: Any, b: Any) -> Pair:
    """Knuth's two-sum: a + b rounded, and exactly what the rounding lost."""
    total = a + b
    part = total - a
    return Pair(total, (a - (total - part)) + (b - part))


def _halves(a: Any) -> tuple[Any, Any]:
    stretched = a * (2.0**27 + 1)
    top = stretched - (stretched - a)
    return top, a - top
