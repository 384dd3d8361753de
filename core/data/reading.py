"""The record of how a file was read, which also reads a second file and typed values in the same way."""

import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from decimal import Decimal
from typing import Any

import numpy as np

from core.checks import Array
from core.data.column import Column, finite_or_nan, number_text, text_column
from core.data.convert import converted, only_dates
from core.data.dates import moments_of
from core.data.parse_dates import parse_dates
from core.data.parse_numbers import JOINT, MISSING, NumberFormat, Survey, is_gap, read_numbers
from core.errors import InputError
from core.files.options import Ambiguity
from core.jobs import run


@dataclass(frozen=True)
class Skipped:
    line: int
    why: str


@dataclass(frozen=True)
class ColumnReading:
    """How one column was read."""

    type: str
    unit: str = ""  # in its cells; 50% is 0.5
    stated_unit: str = ""  # on a line under its name
    abbreviated: bool = False  # whether 450K is 450,000
    decimal: str | None = None  # None if nothing in the file shows it
    doubtful_mark: str = ""  # in its cells such as 1,234, whose value depends on the decimal mark
    dates: str | None = None  # the order of day, month and year, where it matters
    missing: tuple[str, ...] = ()  # texts that mean "no value", besides the usual ones
    not_missing: tuple[str, ...] = ()  # usual ones that are categories here
    dash: str | None = None  # "zero" or "missing"
    categories: tuple[str, ...] = ()  # unless there are too many for a feature
    merged_spellings: bool = False
    hidden: bool = False  # in its workbook
    suggested_missing: tuple[str, ...] = ()  # values such as -999 that repeat far from the rest

    def describe(self) -> str:
        """In words, as in "numbers in kg; -999 is missing"."""
        unit = self.unit or self.stated_unit
        kind = {"number": "numbers", "category": "categories", "date": "dates"}[self.type]
        if unit:
            kind += f" in {unit}"
        if self.dates:
            kind += ", " + self.dates.replace("-", " ")
        parts = [kind]
        if self.decimal == ",":
            parts.append("decimal comma")
        if self.dash == "zero":
            parts.append("a dash is 0")
        parts += [f"{marker} is missing" for marker in self.missing]
        parts += [f"{marker} is a category" for marker in self.not_missing]
        if self.hidden:
            parts.append("hidden in the workbook")
        return "; ".join(parts)

    def spell(self, value: float) -> str:
        """A number, or a date as a decimal year, as text that `Reading.typed` reads back."""
        if value != value:
            return ""
        if self.type == "date":
            return str(np.datetime_as_string(moments_of(np.array([value])), unit="auto")[0])
        percent = self.unit == "%"
        text = f"{Decimal(number_text(float(value))).scaleb(2):f}" if percent else number_text(float(value))
        return text.replace(".", self.decimal or ".") + ("%" if percent else "")


@dataclass(frozen=True)
class Reading:
    """How a file was read. Lines count from 1."""

    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    separator: str | None = None
    encoding: str | None = None
    header_line: int | None = None
    skipped: tuple[Skipped, ...] = ()
    columns: dict[str, ColumnReading] = field(default_factory=dict)

    @property
    def hidden(self) -> list[str]:
        """The columns that the workbook hides."""
        return [name for name, column in self.columns.items() if column.hidden]

    def dump(self) -> dict[str, Any]:
        """What `json` can write, and `load` reads back."""
        return {"version": 1} | asdict(self)

    @classmethod
    def load(cls, dump: Any) -> "Reading":
        if isinstance(dump, Reading):
            return dump
        try:
            parts = _with_tuples(dump)
            if parts.pop("version") != 1:
                raise ValueError
            parts["skipped"] = tuple(Skipped(**each) for each in parts["skipped"])
            parts["columns"] = {
                name: ColumnReading(**_with_tuples(each)) for name, each in parts["columns"].items()
            }
            return cls(**parts)
        except (AttributeError, KeyError, TypeError, ValueError):
            raise InputError("This is not the reading of a file. Use a table's `reading`.") from None

    def typed(self, name: str, text: str) -> Column:
        """One typed value, read as the file's column of that name was."""
        if name not in self.columns:
            raise InputError(f"The file has no column called “{name}”.")
        how, text = self.columns[name], text.replace(JOINT, "").strip()
        if how.type == "category":
            label = category_text(text, how.missing, how.not_missing)
            return text_column(np.zeros(1, np.intp), [known_spellings([label], how).get(label, label)])
        if text in how.missing:
            text = ""
        return _typed_date(name, text, how) if how.type == "date" else _typed_number(name, text, how)


def _with_tuples(parts: Mapping[str, Any]) -> dict[str, Any]:
    return {key: tuple(value) if isinstance(value, list) else value for key, value in parts.items()}


def _typed_number(name: str, text: str, how: ColumnReading) -> Column:
    survey = Survey([text])
    if "," in survey.doubtful and how.decimal is None:
        raise InputError(
            f"The comma in “{text}” could mark decimals or thousands, and “{name}” doesn't show which. "
            "Remove it, or use a point."
        )
    mark = survey.mark or how.decimal or "."
    form = NumberFormat(mark, how.unit, how.abbreviated, how.dash == "zero", bare=how.unit != "%")
    numbers, unread = read_numbers(text, form)
    if unread and survey.units and survey.unit == how.stated_unit != "":
        numbers, unread = read_numbers(text.replace(survey.unit, ""), form)
    if unread:
        advice = " Write the % sign too, as in 70%." if how.unit == "%" else ""
        raise InputError(f"“{text[:40]}” doesn't fit “{name}”, which holds {how.describe()}.{advice}")
    return Column(without_markers(numbers, how.missing, form))


def _typed_date(name: str, text: str, how: ColumnReading) -> Column:
    column = text_column(np.zeros(1, np.intp), ["" if is_gap(text) else text])
    if column.gaps:
        return converted(column, "date", name)
    try:
        if text.replace(".", "", 1).isdecimal():
            return converted(Column(np.array([float(text)])), "date", name)
        dates = only_dates(column, run(parse_dates([text], how.dates, name))[0])
    except Ambiguity:
        raise InputError(
            f"“{text}” can be read in more than one order, and the dates in “{name}” don't show which. "
            "Write it like 2024-01-31."
        ) from None
    if dates.gaps:
        raise InputError(
            f"“{text[:40]}” doesn't fit “{name}”, which holds {how.describe()}. Write it like 2024-01-31."
        )
    return dates


def without_markers(numbers: Array, markers: Iterable[str], form: NumberFormat) -> Array:
    """The numbers with NaN for those that a marker spells: -999 also stands for -999.0 and -999 kg."""
    values = [
        read_numbers(marker, NumberFormat(Survey([marker]).mark or form.mark, form.unit, bare=True))[0][0]
        for marker in markers
    ]
    return finite_or_nan(np.where(np.isin(numbers, values), np.nan, numbers) if values else numbers)


def category_text(cell: str, missing: Iterable[str], not_missing: Iterable[str]) -> str:
    """A cell's category, or "" for a gap."""
    text = unicodedata.normalize("NFC", cell.strip())
    usual = text.lower() in MISSING and text != "Na" and text not in not_missing  # Na is sodium
    return "" if usual or text in missing else text


def spelling_key(text: str) -> str:
    """The same for categories that differ only in capitals, spaces or a full stop."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).rstrip(".")


def known_spellings(texts: Iterable[str], how: ColumnReading) -> dict[str, str]:
    """The texts that are new, but for spelling or leading zeros, and the one category that each resembles."""
    known: dict[str, list[str]] = {}
    for category in how.categories:
        known.setdefault(spelling_key(category).lstrip("0"), []).append(category)
    alike = {text: known.get(spelling_key(text).lstrip("0"), []) for text in texts if text and known}
    return {text: found[0] for text, found in alike.items() if len(found) == 1 and found != [text]}
