"""One column of a table: numbers, categories or dates."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from numbers import Real
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from core.checks import Array, Mask, is_missing
from core.errors import InputError

KINDS = ("number", "category", "date")


class OwnCells:
    """A column's cells as its file has them. Only an export wants them, so they are made when asked for."""

    def __init__(self, make: Callable[[], NDArray[Any]]) -> None:
        self._make = make

    @cached_property
    def texts(self) -> NDArray[Any]:
        texts = self._make()
        texts.flags.writeable = False
        return texts

    def at(self, rows: Any) -> NDArray[Any]:
        return self.texts[rows]


@dataclass(frozen=True, eq=False)
class Column:
    """Numbers are kept as they are, with NaN for missing. Text is kept once, in `levels`.

    Each row of a category or a date then holds the position of its text, or −1 for missing, so taking
    rows and counting categories never touch a string.
    """

    values: NDArray[Any]
    levels: tuple[str, ...] | None = None
    years: Array | None = None  # of a date: each level as a decimal year
    sources: frozenset[str] = frozenset()  # of a formula: the columns that it was computed from
    own: OwnCells | None = None  # of a column that was read from a file

    def __post_init__(self) -> None:
        self.values.flags.writeable = False

    def __len__(self) -> int:
        return len(self.values)

    @property
    def kind(self) -> str:
        return "number" if self.levels is None else "category" if self.years is None else "date"

    @property
    def missing(self) -> Mask:
        return np.isnan(self.values) if self.levels is None else self.values < 0

    @cached_property
    def gaps(self) -> int:
        """How many rows are missing."""
        return int(np.count_nonzero(self.missing))

    @cached_property
    def mean(self) -> float:
        """Of the rows that have a number or a date. Every model that is fitted to them asks for it."""
        numbers = self.numbers("")[~self.missing if self.gaps else slice(None)]
        # Measuring from the first value gives a constant column exactly its own value as the mean.
        return float(numbers[0] + (numbers - numbers[0]).mean())

    @cached_property
    def order(self) -> NDArray[np.intp]:
        """The rows that have a number, from the least up. Every fold's knots come from this one sort."""
        return self.values.argsort()[: len(self) - self.gaps]

    def ordered(self, rows: Any) -> Array:
        """The numbers in some distinct rows, sorted."""
        chosen = np.zeros(len(self), dtype=bool)
        chosen[rows] = True
        return self.values[self.order[chosen[self.order]]]

    def take(self, rows: Any) -> "Column":
        if isinstance(rows, slice) and rows == slice(None):
            return self
        own = self.own and OwnCells(partial(self.own.at, rows))
        return Column(self.values[rows], self.levels, self.years, self.sources, own)

    def written(self) -> NDArray[Any]:
        """Each row's cell as it was in the file, such as 007 or $1,200, or else the text of its value."""
        if self.own is not None:
            return self.own.texts
        return self.as_category().cells()

    def cells(self) -> NDArray[Any]:
        """The numbers, or else each row's text with "" for missing."""
        return self.values if self.levels is None else np.array([*self.levels, ""], dtype=object)[self.values]

    def counts(self, rows: Any = slice(None)) -> NDArray[np.intp]:
        """How many of these rows have each level."""
        return np.bincount(self.values[rows] + 1, minlength=len(self.levels or ()) + 1)[1:]

    def numbers(self, name: str) -> Array:
        """The column as numbers; dates are decimal years."""
        if self.kind == "category":
            raise InputError(
                f"“{name}” holds categories, not numbers. If it should hold numbers, change its type."
            )
        return self.values if self.years is None else np.append(self.years, np.nan)[self.values]

    def as_category(self) -> "Column":
        """The same values as categories. Numbers stay in their numerical order."""
        if self.levels is not None:
            return replace(self, years=None)
        distinct = np.unique(self.values[~self.missing])
        codes = np.where(self.missing, -1, np.searchsorted(distinct, self.values))
        return Column(codes, tuple(map(number_text, distinct.tolist())), sources=self.sources)


def number_text(number: float) -> str:
    """The shortest text that reads back as exactly this number."""
    return repr(number + 0.0).removesuffix(".0")


def text_column(codes: NDArray[np.intp], texts: Sequence[str]) -> Column:
    """The categories texts[codes], with their levels merged and sorted. An empty text is missing."""
    levels = tuple(sorted(set(texts) - {""}))
    position = {level: i for i, level in enumerate(levels)}
    return Column(np.array([*(position.get(text, -1) for text in texts), -1], dtype=np.intp)[codes], levels)


def column_of(values: Any, name: str) -> Column:
    """A column from a list or an array. None, NaN and "" are missing, and so are infinities."""
    if isinstance(values, Column):
        return values
    array = np.asarray(values, dtype=None if hasattr(values, "dtype") else object)
    if array.ndim != 1:
        raise InputError(f"Column “{name}” must be a list with one value per row.")
    if array.dtype.kind == "M":
        from core.data.dates import decimal_years

        moments, codes = np.unique(array.astype("datetime64[ms]"), return_inverse=True)
        moments = moments[~np.isnat(moments)]
        texts = tuple(np.datetime_as_string(moments, unit="auto").tolist())
        return Column(np.where(np.isnat(array), -1, codes), texts, decimal_years(moments))
    if array.dtype.kind not in "fiub":
        cells = [None if is_missing(cell) else cell for cell in array.tolist()]
        if not all(cell is None or isinstance(cell, Real | np.bool_) for cell in cells):
            labels = [
                "" if c is None else number_text(float(c)) if isinstance(c, float) else str(c) for c in cells
            ]
            return text_column(np.arange(len(labels)), labels)
        array = np.array(cells, dtype=np.float64)
    return Column(finite_or_nan(array.astype(np.float64)))


def finite_or_nan(numbers: Array) -> Array:
    """A copy with NaN in place of infinities."""
    return np.where(np.isfinite(numbers), numbers, np.nan)


class NamedColumns(Protocol):
    """As much of a Table as formulas and the CSV writer need. Table's own methods call them."""

    @property
    def columns(self) -> list[str]: ...
    def __len__(self) -> int: ...
    def __contains__(self, name: object) -> bool: ...
    def column(self, name: str) -> Column: ...
    def kind(self, name: str) -> str: ...
    def numbers(self, name: str) -> Array: ...


def no_such_column(name: str, columns: Collection[str]) -> str:
    """The message for an unknown name, with the closest known one."""
    from difflib import get_close_matches

    lowered = {column.lower(): column for column in columns}
    if close := get_close_matches(str(name).lower(), lowered, n=1):
        return f"There is no column called “{name}”. Did you mean “{lowered[close[0]]}”?"
    listed = ", ".join(list(columns)[:12]) + (", …" if len(columns) > 12 else "")
    return f"There is no column called “{name}”. The columns are: {listed}."
