"""The first rows of a file, and which of them are titles, column names, units or data."""

import io
import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass

from core.files.calendar import is_date
from core.files.grid import SPACES, UnclosedQuote, is_blank, records
from core.files.numbers import MISSING_NUMBER, shapes_of, spelling_of
from core.files.options import Ambiguity, Options

SAMPLE_COLUMNS = 40

_UNIT = (
    r"[(\[].*[)\]]|[-=:_ ]+|[%$€£]|units?|[kcmµ]?[gml][²³23]?|°[cf]|ppm|[mk]?pa|usd|eur|years|days|sec|sq ?ft"
)
_TOTAL = r"((grand|sub) ?)?(totals?|sum|summe|gesamt|totaal|totale|合計|合计|итого):?"


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def reach(self) -> int:
        """The number of cells up to the last one that isn't empty."""
        return next((j for j in range(len(self.cells), 0, -1) if self.cells[j - 1]), 0)

    def __str__(self) -> str:
        text = " ".join(self.filled)
        return f"“{text[:40]}{'…' * (len(text) > 40)}”"


def rows_of(lines: list[str], separator: str, line: int = 1) -> list[Row]:
    rows = []
    with suppress(UnclosedQuote):  # The sample may end inside a cell.
        for start, cells in records(lines, separator, line):
            if not is_blank(cells):
                rows.append(Row(start, [cell.strip() for cell in cells]))
    return rows


def _is_value(cell: str) -> bool:
    return spelling_of(shapes_of(cell)[0]) is not None or (any(map(str.isdigit, cell)) and is_date(cell))


def _is_gap(cell: str) -> bool:
    return cell.lower() in MISSING_NUMBER


class Sample:
    """The first rows of a file. `typed` lists the columns that hold numbers or dates further down."""

    def __init__(self, rows: list[Row], width: int, separator: str) -> None:
        self.rows, self.width, self.separator = rows, width, separator
        even = [row for row in rows if len(row.cells) == width]
        body = even[len(even) // 2 :][-7:]
        self.reach = max(row.reach for row in even)
        self.typed = []
        for j in range(min(width, SAMPLE_COLUMNS)):
            cells = [row.cells[j] for row in body if not _is_gap(row.cells[j])]
            if cells and 2 * sum(map(_is_value, cells)) >= len(cells):
                self.typed.append(j)

    def tally(self, row: Row) -> tuple[int, int]:
        """How many words and how many values a row has in the typed columns."""
        cells = [row.cells[j] for j in self.typed if j < len(row.cells) and not _is_gap(row.cells[j])]
        values = sum(map(_is_value, cells))
        return len(cells) - values, values

    def is_data(self, row: Row) -> bool:
        words, values = self.tally(row)
        wide = len(row.cells) >= self.reach
        return (
            values > 0
            and not words
            and wide
            and not row.cells[0].startswith("# ")
            and not self.is_corner(row)
        )

    def is_corner(self, row: Row) -> bool:
        """pandas and R leave the heading over the row numbers blank, which marks a row of names."""
        below = [other.cells[0] for other in self.rows[1:3]]
        return row is self.rows[0] and not row.cells[0] and below in (["0", "1"], ["1", "2"])

    def could_name(self, row: Row) -> bool:
        """Whether a row is wide enough to be the column names, and has words where the data has values."""
        if self.separator == SPACES:
            wide = len(row.cells) == self.width or (
                len(row.cells) == self.width - 1 and self.has_row_names(1)
            )
        else:
            wide = len(row.filled) >= max(min(2, self.reach), self.reach / 2)
            wide = wide or (not row.cells[0] and row.reach == self.reach)
        worded = self.tally(row)[0] > 0 or not self.typed or self.is_corner(row)
        return wide and worded and not row.cells[0].endswith(":")

    def find_header(self, options: Options) -> tuple[Row | None, int]:
        """The row of names, if there is one, and the position in `rows` of the first row of data."""
        rows = [self.uncommented(row) for row in self.rows]
        if options.skip is not None and options.header is not None:
            return (rows[0], 1) if options.header else (None, 0)
        top = self.find_top(rows) if options.skip is None else 0
        data = next((i for i in range(top, len(rows)) if self.is_data(rows[i])), len(rows))
        named = [i for i in range(top, data) if self.could_name(rows[i])]
        start = next(
            (i for i in range(top, data) if self.is_gaps(rows[i])), data if data < len(rows) else top
        )
        if options.header is False:
            return None, min([start, *named])
        if not named:
            if options.header is None:
                self.ask_if_numbered(rows[start])
            return (rows[start], start + 1) if options.header else (None, start)
        worded = [i for i in named if not self.tally(rows[i])[1]] if self.typed else []
        best = max(worded or named[:1], key=lambda i: self.rank(rows[i], i))
        first = best + 1
        while first < min(data, best + 4) and self.is_units(rows[first]):
            first += 1
        return rows[best], first

    def rank(self, row: Row, position: int) -> tuple[int, int]:
        """Names are all different. Of two such rows, the lower is the names and the upper their groups.

        That is, unless the lower holds units, or has just one word out of place, which may be a slip in data.
        """
        units = any(re.fullmatch(_UNIT, cell.lower()) for cell in row.filled)
        lower_wins = self.tally(row)[0] > 1 and not units
        return len({row.cells[0], *row.filled}), position if lower_wins else -position

    def find_top(self, rows: list[Row]) -> int:
        """Details of an export, such as "Rows,344", can look like data. An empty line ends them."""
        for i in range(1, min(len(rows), 30) if self.typed else 0):
            after_gap = rows[i].line > rows[i - 1].line + 1
            if (
                after_gap
                and rows[i].cells != rows[0].cells
                and self.could_name(rows[i])
                and not self.tally(rows[i])[1]
            ):
                long_table_above = sum(map(self.is_data, rows[:i])) > 5
                names_above = self.could_name(rows[0]) and self.tally(rows[0])[0] > self.tally(rows[i])[0]
                return 0 if long_table_above or names_above else i
        return 0

    def is_gaps(self, row: Row) -> bool:
        """Whether a row is data with nothing in the typed columns."""
        return (
            len(row.cells) == self.width
            and not self.tally(row)[0]
            and (len(row.filled) > 1 or _is_gap(row.filled[0]))
        )

    def is_units(self, row: Row) -> bool:
        words, values = self.tally(row)
        if all(re.fullmatch(r"[-=:_ ]+", cell) for cell in row.filled):  # a ruled line
            return True
        units = all(re.fullmatch(_UNIT, cell.lower()) for cell in row.filled)
        return not values and (words > 1 or (words == 1 and units))

    def uncommented(self, row: Row) -> Row:
        """NumPy and gnuplot write the column names as a comment: # x y."""
        if self.separator == SPACES and row.cells[0] == "#" and len(row.cells) == self.width + 1:
            return Row(row.line, row.cells[1:])
        if (
            row.cells[0].startswith("# ")
            and row.line == 1
            and not re.match("# of ", row.cells[0])
            and row.reach == self.reach
        ):
            return Row(row.line, [row.cells[0][2:], *row.cells[1:]])
        return row

    def ask_if_numbered(self, row: Row) -> None:
        """Names such as 2019, 2020 or 0, 1, 2 look like data."""
        cells = [row.cells[j] for j in self.typed if j < len(row.cells)]
        if len(cells) < 2 or not all(cell.isdecimal() and len(cell) < 5 for cell in cells):
            return
        numbers = list(map(int, cells))
        years = numbers == sorted(set(numbers)) and numbers[0] >= 1800 and numbers[-1] <= 2100
        if years or numbers == list(range(len(numbers))):
            raise Ambiguity(
                f"Is line {row.line}, {row}, the column names or the first row of data?",
                {"Column names": {"header": True}, "Data": {"header": False}},
            )

    def has_row_names(self, first: int) -> bool:
        """R writes each row's name or number first, under no heading."""
        labels = [row.cells[0] for row in self.rows[first:]]
        if 0 not in self.typed:
            return len(set(labels)) == len(labels) > 1
        return len(labels) > 1 and labels == [str(i + 1) for i in range(len(labels))]

    def names(self, header: Row, first: int) -> list[str]:
        cells = header.cells[: max(header.reach, self.width)]
        if len(cells) == self.width - 1 == self.reach - 1 and self.has_row_names(first):
            cells = ["", *cells]
        return [unicodedata.normalize("NFC", " ".join(cell.split())) for cell in cells]

    def find_footer(self, text: str, start: int) -> tuple[int, list[Row]]:
        """Where the body ends, and the totals and footnotes that follow it."""
        stop, below = len(text), list[Row]()
        lines = io.StringIO(text[max(start, stop - 100_000) :], newline="").readlines()
        for i in range(len(lines) - 1, 0, -1):
            if lines[i].count('"') % 2:
                break
            for row in rows_of([lines[i]], self.separator):
                if len(below) == 10 or not self.is_footer(
                    row, after_gap=not rows_of([lines[i - 1]], self.separator)
                ):
                    return stop, below[::-1]
                below.append(row)
            stop -= len(lines[i])
        return stop, below[::-1]

    def is_footer(self, row: Row, after_gap: bool) -> bool:
        label = row.filled[0]
        typed = row.cells.index(label) in self.typed
        if self.reach == 1 or _is_value(label) or _is_gap(label):
            return label.startswith("```")
        if re.fullmatch(_TOTAL + "|(average|mean):?" * typed, label.lower()):
            return sum(label in other.cells for other in self.rows) <= 1
        if self.separator == SPACES:
            return (
                not any(map(_is_value, row.cells[1:])) and bool(self.typed) and len(row.cells) != self.width
            )
        return row.reach == 1 and (typed or len(row.cells) == 1 or (after_gap and " " in label))
