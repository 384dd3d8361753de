"""The ways in which one column becomes columns of numbers. Each is learned from training values alone.

An encoder has the `names` of its columns, and `write(column, out)` fills them into an array of zeros.
`most` is how many columns it would have if the training rows lacked nothing.

To add a basis, subclass `InPieces` and list it in `BASES`. Formulas, tuning and effects then accept its name.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import ClassVar

import numpy as np

from core.checks import Array, Indices, counted
from core.data.column import Column
from core.data.spline_basis import quantile_knots, write_basis


@dataclass(frozen=True)
class Numeric:
    """A number, or a date as a decimal year. A gap is filled with the training mean."""

    name: str
    fill: float
    most: int

    @property
    def names(self) -> list[str]:
        return [self.name]

    def filled(self, column: Column) -> Array:
        numbers = column.numbers(self.name)
        return np.where(column.missing, self.fill, numbers) if column.gaps else numbers

    def write(self, column: Column, out: Array) -> None:
        out[:, 0] = self.filled(column)

    def note(self) -> str:
        return ""


@dataclass(frozen=True)
class InPieces(Numeric):
    """A basis that splits a number's range into pieces. A feature asks for it as name(x) or name(x, n)."""

    fewest_pieces: ClassVar[int]

    @classmethod
    def of(cls, plain: Numeric, values: Array, pieces: int, drop: str | None) -> "InPieces":
        """Learn the pieces from sorted training values, not all tied. `drop` is as in `has_baseline`."""
        raise NotImplementedError

    @classmethod
    def width(cls, pieces: int, drop: str | None) -> int:
        """How many columns it has if the training rows lack nothing."""
        return pieces


@dataclass(frozen=True)
class Spline(InPieces):
    """A natural cubic spline: a cubic between each two knots, and a straight line beyond the outer ones."""

    fewest_pieces: ClassVar[int] = 1
    knots: tuple[float, ...]

    @classmethod
    def of(cls, plain: Numeric, values: Array, pieces: int, drop: str | None) -> "Spline":
        return cls(plain.name, plain.fill, pieces, *quantile_knots(values, [pieces]))

    @property
    def names(self) -> list[str]:
        return [f"spline({self.name}, {self.most})[{j}]" for j in range(1, len(self.knots))]

    def write(self, column: Column, out: Array) -> None:
        write_basis(self.filled(column), np.array(self.knots), out)

    def note(self) -> str:
        pieces = len(self.knots) - 1
        tied = f" Tied values leave no room for {self.most}." if pieces < self.most else ""
        return (
            f"The spline of “{self.name}” has {counted(pieces, 'piece')}, with knots at "
            f"{', '.join(_told_apart(self.knots))}, and is straight beyond its ends.{tied}"
        )


@dataclass(frozen=True)
class Steps(InPieces):
    """A 0/1 column for each interval between `edges`, from interval `first` on. The outer two have no end."""

    fewest_pieces: ClassVar[int] = 2
    edges: tuple[float, ...]
    first: int
    pieces: int

    @classmethod
    def of(cls, plain: Numeric, values: Array, pieces: int, drop: str | None) -> "Steps":
        """Equal widths, as R's cut. An interval with no training row joins the one above it."""
        edges = np.linspace(values[0], values[-1], pieces + 1)[1:-1]
        counts = np.bincount(edges.searchsorted(values), minlength=pieces)
        kept = edges[np.flatnonzero(counts)[:-1]]
        width = cls.width(pieces, drop)
        return cls(plain.name, plain.fill, width, tuple(kept.tolist()), pieces - width, pieces)

    @classmethod
    def width(cls, pieces: int, drop: str | None) -> int:
        return pieces - has_baseline(pieces, drop)

    @property
    def intervals(self) -> list[str]:
        edges, x = _told_apart(self.edges), self.name
        return [f"{x} ≤ {edges[0]}", *(f"{a} < {x} ≤ {b}" for a, b in pairwise(edges)), f"{x} > {edges[-1]}"]

    @property
    def names(self) -> list[str]:
        return self.intervals[self.first :]

    def write(self, column: Column, out: Array) -> None:
        _mark(np.searchsorted(self.edges, self.filled(column)) - self.first, out)

    def note(self) -> str:
        against = f", compared with {self.intervals[0]}" if self.first else ""
        empty = self.pieces - len(self.edges) - 1
        joined = f" With no training row, {empty} of them joined the next." if empty else ""
        return f"“{self.name}” was cut into {self.pieces} steps of equal width{against}.{joined}"


@dataclass(frozen=True)
class OneHot:
    """A 0/1 column for each category in `levels`. A gap is filled with the commonest training category.

    The baseline has no column, since the intercept stands for it. Its rows are all zeros, and so are the
    rows of a category that training never saw.
    """

    name: str
    fill: str
    most: int
    levels: tuple[str, ...]
    baseline: str | None

    @property
    def names(self) -> list[str]:
        return [f"{self.name} = {level}" for level in self.levels]

    def write(self, column: Column, out: Array) -> None:
        column = column.as_category()
        position = {level: j for j, level in enumerate(self.levels)}
        places = np.array([position.get(level, -1) for level in (*(column.levels or ()), self.fill)])
        _mark(places[column.values], out)

    def note(self) -> str:
        against = f", compared with “{self.baseline}”" if self.baseline is not None else ""
        return f"“{self.name}” became {counted(len(self.levels), 'column')} of 0 or 1{against}."


Encoder = Numeric | OneHot
BASES: dict[str, type[InPieces]] = {"spline": Spline, "cut": Steps}


def has_baseline(categories: int, drop: str | None) -> bool:
    """Whether the first category goes without a column: always ("first"), "if_binary", or never (None)."""
    return categories == 2 if drop == "if_binary" else drop == "first" and categories > 1


def _mark(place: Indices, out: Array) -> None:
    """Put a 1 in each row at its place, unless that is negative."""
    rows = np.flatnonzero(place >= 0)
    out[rows, place[rows]] = 1.0


def _told_apart(numbers: tuple[float, ...]) -> list[str]:
    """The numbers, with enough digits to differ."""
    spellings = ([f"{number:.{digits}g}" for number in numbers] for digits in range(6, 18))
    return next(texts for texts in spellings if len(set(texts)) == len(texts))
