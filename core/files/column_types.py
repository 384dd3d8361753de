"""Deciding what each column of a file holds, and reading it as that."""

import re
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from core.checks import Array, counted
from core.data.column import Column, number_text
from core.data.convert import converted, only_dates
from core.data.limits import MAX_CATEGORIES
from core.data.parse_dates import is_date, parse_dates
from core.data.parse_numbers import MINUTES, SECONDS, NumberFormat, is_currency, is_gap
from core.data.reading import ColumnReading, without_markers
from core.errors import InputError
from core.files.categories import ask_if_na_is_a_code, with_one_spelling, without_ditto_marks
from core.files.cells import Cells
from core.files.options import Ambiguity, Options
from core.jobs import Job

Read: TypeAlias = tuple[Column, ColumnReading]

APART = 100  # If 2,345 is so many times the largest of 1.25, 1.4, …, its comma may be a slip for a point.


@dataclass
class ColumnReader:
    """Reads one surveyed column, and adds to the notes."""

    cells: Cells
    options: Options
    mark: str | None  # the decimal mark of the rest of the file
    points_elsewhere: bool  # whether another column has decimal points
    stated_unit: str
    notes: list[str]

    @property
    def name(self) -> str:
        return self.cells.name

    def reading(self) -> Job[Read]:
        cells, read = self.cells, None
        if cells.kind == "number" or (cells.numeric and cells.kind != "category"):
            read = yield from self._numbers()
        if read is None and cells.kind != "category":
            read = yield from self._dates((yield from cells.text()))
        column, how = read or self._categories((yield from cells.text()))
        return column, replace(how, missing=tuple(cells.markers), stated_unit=self.stated_unit)

    def _numbers(self) -> Job[Read | None]:
        cells = self.cells
        self._ask_about_marks()
        form = self._in_expected_unit(cells.own_format(self.mark))
        numbers = yield from cells.numbers(form)
        column = Column(without_markers(numbers.values, cells.markers, form))
        if len(numbers.unread) and not self._accepts("number", column, list(numbers.unread)):
            return None
        written = column.values * 100 if form.unit == "%" else column.values
        self._ask_about_sizes(form, written)
        if (yield from self._are_long_ids(column)):
            return None
        if (dates := self._dates_in_numbers(column)) is not None:
            return dates, ColumnReading("date")
        if form.unit == "%":
            self.notes.append(f"“{self.name}” is in per cent, so 50% is read as 0.5.")
        elif form.unit:
            self.notes.append(f"“{self.name}” is in {form.unit}.")
        if form.abbreviated or cells.survey.short_money:
            self.notes.append(f"In “{self.name}”, K, M and B are read as thousands, millions and billions.")
        if cells.survey.doubtful or form.mark == ",":
            self.notes.append("Numbers are written as " + ("1.234,5." if form.mark == "," else "1,234.5."))
        shown = cells.rules.get("decimal") or cells.survey.mark or cells.survey.doubtful or self.mark
        suggested = likely_markers(written)
        self.notes += [
            f"In “{self.name}”, {marker} repeats far from the other values. It may mean “no value”."
            for marker in suggested
        ]
        return column, ColumnReading(
            "number",
            form.unit,
            abbreviated=form.abbreviated,
            decimal=form.mark if shown or np.any(column.values > np.floor(column.values)) else None,
            doubtful_mark=cells.survey.doubtful_mark,
            dash="zero" if form.dash_is_zero else cells.rules.get("dash"),
            suggested_missing=suggested,
        )

    def _ask_about_marks(self) -> None:
        cells, survey, name = self.cells, self.cells.survey, self.name
        told = cells.rules.get("decimal") or self.options.decimal
        if survey.doubtful and not (told or survey.mark or self.mark):
            sign = survey.doubtful_mark
            if sign == "," or cells.grid.separator not in ", " or cells.may_have_thousands_points:
                raise Ambiguity(
                    f"In “{name}”, does the “{sign}” in {survey.doubtful} mark decimals or thousands?",
                    {"Decimals": {"decimal": sign}, "Thousands": {"decimal": ",."[sign == ","]}},
                )
        commas = survey.mark == "," and survey.shown[","] > 1 and not survey.unit
        if commas and self.points_elsewhere and not (told == "," or cells.kind):
            raise Ambiguity(
                f"“{name}” has commas between digits, though other columns have decimal points. "
                "Is a cell such as 1,2 a number, or a list of choices?",
                {"Categories": {"types": {name: "category"}}, "Numbers": {"types": {name: "number"}}},
            )
        settled = cells.rules.get("dash") or survey.no_money or (cells.first and cells.first.dash)
        if survey.padded_dash and not settled:
            raise Ambiguity(
                f"“{name}” has dashes, as a spreadsheet's accounting format writes 0. Are they 0, or gaps?",
                {
                    "Zero": {"columns": {name: {"dash": "zero"}}},
                    "Gaps": {"columns": {name: {"dash": "missing"}}},
                },
            )

    def _ask_about_sizes(self, form: NumberFormat, values: Array) -> None:
        """Ask before a few cells' spelling makes numbers a thousand or a million times larger."""
        cells, survey, name = self.cells, self.cells.survey, self.name
        if form.abbreviated and "m" in survey.units and not cells.kind:
            raise Ambiguity(
                f"“{name}” has numbers that end in k and in m. Is m millions? If it is metres or minutes, "
                "write them all in one unit, or read the column as categories.",
                {"Millions": {"types": {name: "number"}}, "Categories": {"types": {name: "category"}}},
            )
        sign = ",."[form.mark == ","]
        told = self.options.decimal == form.mark and survey.doubtful_mark == sign
        if not survey.doubtful or told or "decimal" in cells.rules:
            return
        sizes = np.abs(values)
        small, large = sizes[sizes < 1000], sizes[sizes >= 1000]
        could_be_decimals = len(large) and large.max() < 1e6 and np.allclose(large, large.round(), rtol=1e-12)
        if not (could_be_decimals and np.any(small % 1) and large.min() > APART * small.max()):
            return
        if sign in (cell := cells.cell(int(np.argmax(sizes >= 1000)))):
            marks = {"Thousands": form.mark} | ({"Decimals": sign} if len(large) > len(small) else {})
            raise Ambiguity(
                f"In “{name}”, does the “{sign}” in {cell} mark thousands, though other numbers are at most "
                f"{small.max():g}? If not, correct the file so that it has one decimal mark.",
                {way: {"columns": {name: {"decimal": mark}}} for way, mark in marks.items()},
            )

    def _in_expected_unit(self, form: NumberFormat) -> NumberFormat:
        """The format in the unit that was chosen, or else in the first file's, which the cells must fit."""
        cells, first = self.cells, self.cells.first
        if "unit" in cells.rules:
            return replace(form, unit=cells.rules["unit"], bare=True)
        empty = np.isnan(cells.plain).all() if cells.plain is not None else not cells.survey.units
        if first is None or first.type != "number" or empty:
            return form
        if first.abbreviated and form.unit in ("k", "K", "M", "B"):
            return replace(form, unit="", abbreviated=True)
        if (form.unit, first.unit) == (MINUTES, SECONDS):
            return replace(form, unit=SECONDS)
        here, there = form.unit or self.stated_unit, first.unit or first.stated_unit
        if here == there and (form.unit == "%") == (first.unit == "%"):
            return form
        sides = f"“{self.name}” {_in(here)} in this file, but {_in(there)} in the first."
        if here and there:
            raise InputError(f"{sides} Convert one of them, so that both have the same unit.")
        if not here and first.unit == "%":
            raise Ambiguity(
                f"{sides} Is 70% written here as 70 or as 0.7?",
                {
                    "As 70": {"columns": {self.name: {"unit": "%"}}},
                    "As 0.7": {"columns": {self.name: {"unit": ""}}},
                },
            )
        if not here or is_currency(here):
            return replace(form, unit=form.unit or first.unit, bare=True)
        same = "The first has 0.7 for 70%" if form.unit == "%" else f"The first is in {here} too"
        raise Ambiguity(
            f"{sides} If they differ, convert one of them.",
            {same: {"columns": {self.name: {"unit": form.unit}}}},
        )

    def _are_long_ids(self, column: Column) -> Job[bool]:
        """Whether whole numbers are so long that different ones would become the same number."""
        if self.cells.kind is not None or not np.any(np.abs(column.values) >= 2**53):
            return False
        levels = (yield from self.cells.text()).levels or ()
        if not all(map(str.isdecimal, levels)) or len(set(map(float, levels))) == len(levels):
            return False
        self.notes.append(f"“{self.name}” is read as categories, since it has too many digits for numbers.")
        return True

    def _dates_in_numbers(self, column: Column) -> Column | None:
        kind, name = self.cells.kind, self.name
        if kind == "date":
            dates = converted(column, "date", name, force=True)
            if len(lost := np.flatnonzero(dates.missing & ~column.missing)):
                self._accepts("date", dates, lost.tolist())
            return dates
        if (
            kind is None
            and re.search(r"(?i)(\b|_)(date|day|datum|fecha)(\b|_)", name)
            and not column.missing.all()
        ):
            known = column.values[~column.missing]
            if np.min(known) >= 1800_01_01 and np.max(known) <= 2100_12_31:
                dates = converted(column, "date", name, force=True)
                return dates if dates.gaps == column.gaps else None
            if np.min(known) >= 10_000 and np.max(known) <= 80_000:
                raise Ambiguity(
                    f"“{name}” holds numbers such as {known[0]:g}. Are they a spreadsheet's count of days?",
                    {"Dates": {"types": {name: "date"}}, "Numbers": {"types": {name: "number"}}},
                )
        return None

    def _dates(self, column: Column) -> Job[Read | None]:
        cells, levels = self.cells, column.levels or ()
        some = [text for text in levels[:: len(levels) // 8 + 1] if not is_gap(text)]
        if not levels or (cells.kind != "date" and 2 * sum(map(is_date, some)) < max(len(some), 1)):
            return None
        inherited = cells.first.dates if cells.first and not cells.rules["dates"] else None
        years, order, notes = yield from parse_dates(levels, cells.rules["dates"] or inherited, self.name)
        dates = only_dates(column, years)
        words = [code for code in np.flatnonzero(np.isnan(years)) if not is_gap(levels[code])]
        if inherited and (others := [levels[code] for code in words if is_date(levels[code])]):
            other = "month-first" if inherited == "day-first" else "day-first"
            raise Ambiguity(
                f"The first file's dates in “{self.name}” are written {inherited.replace('-', ' ')}, but "
                f"this file has {others[0]}. Correct it, unless this whole file has another order.",
                {other.replace("-", " ").capitalize(): {"columns": {self.name: {"dates": other}}}},
            )
        if words and not self._accepts("date", dates, np.flatnonzero(np.isin(column.values, words)).tolist()):
            return None
        self.notes += notes
        return dates, ColumnReading("date", dates=order)

    def _categories(self, column: Column) -> Read:
        cells = self.cells
        if cells.has_na:
            own = self.options.columns.get(self.name, {})
            ask_if_na_is_a_code(column, self.name, list(own.get("missing", ())))
        if self.options.quotes is False:
            column = without_ditto_marks(column, self.name, self.notes)
        column, merged = with_one_spelling(
            column, self.name, self.options.merge_spellings, cells.first, self.notes
        )
        levels = column.levels or ()
        return column, ColumnReading(
            "category",
            not_missing=cells.not_missing,
            categories=levels if len(levels) <= MAX_CATEGORIES else (),
            merged_spellings=merged,
        )

    def _accepts(self, kind: str, column: Column, unread: list[int]) -> bool:
        """Whether to read the column as `kind` although some rows aren't. A few are likely slips, so ask."""
        cells, read = self.cells, len(column) - column.gaps
        others = f" (and {counted(len(unread) - 1, 'other cell')})" if len(unread) > 1 else ""
        problem = f"{cells.example(unread[0])}{others} can't be read as a {kind} like the rest"
        with_gaps = {f"{kind.capitalize()}s, with gaps": {"types": {self.name: cells.kind or kind}}}
        if cells.rules["type"]:
            self.notes.append(f"In “{self.name}”, {problem}, and counts as missing.")
        elif cells.first:
            raise Ambiguity(
                f"In the first file, “{self.name}” holds {cells.first.describe()}. In this one, {problem}.",
                with_gaps,
            )
        elif read >= 3 and (len(unread) == 1 or 9 * len(unread) <= read):
            raise Ambiguity(
                f"In “{self.name}”, {problem}. Correct the file, or choose how to read the column.",
                with_gaps | {"Categories": {"types": {self.name: "category"}}},
            )
        else:
            self.notes.append(f"“{self.name}” is read as categories, since {problem}.")
        return bool(cells.rules["type"])


def _in(unit: str) -> str:
    return f"is in {unit}" if unit else "has no unit"


def likely_markers(values: Array) -> tuple[str, ...]:
    """The lowest and the highest value, if one such as -999 or 9999 repeats far from the rest."""
    found = []
    for end in (np.fmin.reduce(values), np.fmax.reduce(values)):
        text = number_text(round(float(end), 6))
        if ("99" in text or "88" in text) and re.fullmatch(r"-?9{2,}(\.9+)?|-?9{2,}8|-8{3,}", text):
            rest = values[(values != end) & ~np.isnan(values)]
            far = len(rest) > 2 and np.min(np.abs(rest - end)) > np.ptp(np.percentile(rest, [10, 90]))
            if far and np.count_nonzero(values == end) > 1:
                found.append(text)
    return tuple(found)
