"""Deciding what each column of a file holds, and reading it as that."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from core.checks import Array, counted
from core.data.column import Column, finite_or_nan, text_column
from core.data.kinds import converted, only_dates
from core.data.limits import MAX_CATEGORIES
from core.files.calendar import dating, is_date
from core.files.grid import JOINT, Grid
from core.files.numbers import MISSING, MISSING_NUMBER, Survey, plain_numbers, read_numbers
from core.files.options import Ambiguity, Options
from core.jobs import Job, part


class Cells:
    """One column of a grid. It is surveyed first, since one column's decimal mark settles another's."""

    def __init__(self, grid: Grid, j: int, name: str, options: Options, notes: list[str]) -> None:
        self.grid, self.j, self.name, self.options, self.notes = grid, j, name, options, notes
        self.kind = options.types.get(name)
        self.survey = Survey()
        self.plain: list[Array] | None = None  # the numbers, if Python reads every cell as one

    def pieces(self) -> Iterator[tuple[float, str]]:
        """The cells as written, a block at a time, each with the share of the blocks that came before."""
        for done, block in enumerate(self.grid.blocks):
            joined = self.grid.joined(block, self.j)
            if markers := self.options.missing:
                joined = JOINT.join("" if cell.strip() in markers else cell for cell in joined.split(JOINT))
            yield done / len(self.grid.blocks), joined

    def surveying(self) -> Job[None]:
        if self.kind == "category":
            return
        if not self.options.missing:
            self.plain = []
            for done, block in enumerate(self.grid.blocks):
                cells = block.columns[self.j]
                numbers = plain_numbers(cells) if isinstance(cells, str) else cells
                if numbers is None:
                    self.plain = None
                    break
                self.plain.append(numbers)
                if isinstance(cells, str):
                    yield done / len(self.grid.blocks)
        if self.plain is None:
            for progress, joined in self.pieces():
                self.survey.add(joined)
                yield progress

    def surveying_points(self) -> Job[None]:
        """Look at how plain numbers were written, until one shows that its point is a decimal point."""
        for block, numbers in zip(self.grid.blocks, self.plain or (), strict=False):
            if numbers.dtype.kind == "f" and not self.survey.mark:
                self.survey.add(self.grid.joined(block, self.j))
                yield 0.0

    def reading(self, mark: str | None) -> Job[Column]:
        """The column, given the decimal mark of the rest of the file."""
        if self.kind == "number" or self.plain is not None or self.survey.mostly_numbers:
            column = yield from self._numbers(self.survey.mark or mark)
            if column is not None:
                return self._dates_in_numbers(column)
        column = yield from self._text()
        if self.kind != "category" and (dates := (yield from self._dates(column))) is not None:
            return dates
        return self._one_spelling(column)

    def _numbers(self, mark: str | None) -> Job[Column | None]:
        if mark is None and self.survey.doubtful:
            sign = "," if "," in self.survey.doubtful else "."
            if sign == "," or self.grid.separator not in ", ":
                raise Ambiguity(
                    f"In “{self.name}”, does the “{sign}” in {self.survey.doubtful} "
                    "mark decimals or thousands?",
                    {"Decimals": {"decimal": sign}, "Thousands": {"decimal": ",."[sign == ","]}},
                )
        if self.plain is not None and (mark != "," or not self.survey.doubtful):
            return Column(finite_or_nan(np.concatenate(self.plain, dtype=np.float64)))
        parts: list[Array] = []
        unread, example = 0, ""
        for progress, joined in self.pieces():
            numbers, positions = read_numbers(joined, mark or ".", self.survey.unit)
            if positions and not unread:
                example = self._example(
                    sum(map(len, parts)) + positions[0], joined.split(JOINT)[positions[0]]
                )
            unread += len(positions)
            parts.append(numbers)
            yield progress
        column = Column(finite_or_nan(np.concatenate(parts)))
        if unread and not self._accepts("number", int((~column.missing).sum()), unread, example):
            return None
        if self.survey.unit == "%":
            self.notes.append(f"“{self.name}” is in per cent, so 50% is read as 0.5.")
        elif self.survey.unit:
            self.notes.append(f"“{self.name}” is in {self.survey.unit}.")
        if self.survey.doubtful or mark == ",":
            self.notes.append("Numbers are written as " + ("1.234,5." if mark == "," else "1,234.5."))
        return column

    def _dates_in_numbers(self, column: Column) -> Column:
        if self.kind == "date":
            return converted(column, "date", self.name, force=True)
        if self.kind is None and re.search(r"(?i)(\b|_)date(\b|_)", self.name) and not column.missing.all():
            known = column.values[~column.missing]
            if np.min(known) >= 1800_01_01 and np.max(known) <= 2100_12_31:
                dates = converted(column, "date", self.name, force=True)
                return dates if np.array_equal(dates.missing, column.missing) else column
            if np.min(known) >= 10_000 and np.max(known) <= 80_000:
                raise Ambiguity(
                    f"“{self.name}” holds numbers such as {known[0]:g}. "
                    "Are they a spreadsheet's count of days?",
                    {"Dates": {"types": {self.name: "date"}}, "Numbers": {"types": {self.name: "number"}}},
                )
        return column

    def _text(self) -> Job[Column]:
        position: dict[str, int] = {}
        texts: list[str] = []
        codes = []
        for progress, joined in self.pieces():
            cells = joined.split(JOINT)
            for cell in dict.fromkeys(cells):
                if cell not in position:
                    position[cell] = len(texts)
                    text = unicodedata.normalize("NFC", cell.strip())
                    texts.append("" if text.lower() in MISSING and text != "Na" else text)  # Na is sodium
            codes.append(np.fromiter(map(position.__getitem__, cells), np.intp, len(cells)))
            yield progress
        return text_column(np.concatenate(codes), texts)

    def _dates(self, column: Column) -> Job[Column | None]:
        levels = column.levels or ()
        some = [text for text in levels[:: len(levels) // 8 + 1] if text.lower() not in MISSING_NUMBER]
        if not levels or (self.kind != "date" and 2 * sum(map(is_date, some)) < max(len(some), 1)):
            return None
        years, notes = yield from dating(levels, self.options.dates, self.name)
        dates = only_dates(column, years)
        words = [
            code for code in np.flatnonzero(np.isnan(years)) if levels[code].lower() not in MISSING_NUMBER
        ]
        unread = np.flatnonzero(np.isin(column.values, words))
        if len(unread):
            example = self._example(int(unread[0]), levels[column.values[unread[0]]])
            if not self._accepts("date", int((~dates.missing).sum()), len(unread), example):
                return None
        self.notes += notes
        return dates

    def _example(self, row: int, cell: str) -> str:
        return f"“{cell.strip()[:40]}” in row {row + 1:,} of the data"

    def _accepts(self, kind: str, read: int, unread: int, example: str) -> bool:
        """Whether to read the column as `kind` although some cells aren't. A few are likely slips, so ask."""
        others = f" (and {counted(unread - 1, 'other cell')})" * (unread > 1)
        problem = f"{example}{others} can't be read as a {kind} like the rest"
        if self.kind is not None:
            self.notes.append(f"In “{self.name}”, {problem}, and counts as missing.")
        elif read >= 3 and (unread == 1 or 9 * unread <= read):
            raise Ambiguity(
                f"In “{self.name}”, {problem}. Correct the file, or choose how to read the column.",
                {
                    f"{kind.capitalize()}s, with gaps": {"types": {self.name: kind}},
                    "Categories": {"types": {self.name: "category"}},
                },
            )
        else:
            self.notes.append(f"“{self.name}” is read as categories, since {problem}.")
        return self.kind is not None

    def _one_spelling(self, column: Column) -> Column:
        """Categories that differ only in capitals, spaces or a full stop may be one, or not: Aa and AA."""
        levels = column.levels or ()
        if self.options.merge_spellings is False or len(levels) > min(MAX_CATEGORIES, 0.9 * len(column)):
            return column
        groups: dict[str, Counter[str]] = defaultdict(Counter)
        keys = [
            " ".join(unicodedata.normalize("NFKC", text).casefold().split()).rstrip(".") for text in levels
        ]
        for key, text, count in zip(keys, levels, column.counts().tolist(), strict=True):
            groups[key][text] = count
        alike = [" and ".join(f"“{text}”" for text in group) for group in groups.values() if len(group) > 1]
        if not alike:
            return column
        if self.options.merge_spellings is None:
            raise Ambiguity(
                f"“{self.name}” has {alike[0]}. Are spellings like these one category?",
                {"One category": {"merge_spellings": True}, "Different": {"merge_spellings": False}},
            )
        self.notes.append(f"In “{self.name}”, these count as one category: {'; '.join(alike)}.")
        return text_column(column.values, [groups[key].most_common(1)[0][0] for key in keys])


def reading_columns(grid: Grid, names: list[str], options: Options, notes: list[str]) -> Job[list[Column]]:
    """Each column as numbers, dates or categories. Costs O(cells)."""
    every = [Cells(grid, j, name, options, notes) for j, name in enumerate(names)]
    for j, cells in enumerate(every):
        yield from part(cells.surveying(), j, 2 * len(every))
    numeric = [cells.survey for cells in every if cells.survey.mostly_numbers]
    commas = any(survey.mark == "," or "," in survey.doubtful for survey in numeric)
    if commas or options.decimal == "," or grid.separator not in ", ":
        for cells in every:
            yield from part(cells.surveying_points(), 1, 2)
    shown = {cells.survey.mark for cells in every if cells.survey.mostly_numbers} - {None}
    mark = options.decimal or (shown.pop() if len(shown) == 1 else None)
    columns = []
    for j, cells in enumerate(every):
        columns.append((yield from part(cells.reading(mark), len(every) + j, 2 * len(every))))
        yield (len(every) + j + 1) / (2 * len(every))
    return columns
