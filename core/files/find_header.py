"""The first rows of a file, and which of them are titles, column names, units or data."""

import io
import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass

from core.data.parse_dates import is_date
from core.data.parse_numbers import is_gap, shapes_of, spelling_of
from core.files.options import Ambiguity, Options
from core.files.split_cells import SPACES, UnclosedQuote, is_blank, line_at, records

SAMPLE_COLUMNS = 40

_UNIT = (
    r"[(\[].*[)\]]|[-=:_ ]+|[%$€£]|units?|[kcmµ]?[gml][²³23]?|°[cf]|ppm|[mk]?pa|usd|eur|years|days|sec|sq ?ft"
)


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
        return f"“{text[:40]}{('…' if len(text) > 40 else '')}”"


def rows_of(lines: list[str], separator: str, line: int = 1, quotes: bool | None = None) -> list[Row]:
    rows = []
    with suppress(UnclosedQuote):  # The sample may end inside a cell.
        for start, cells in records(lines, separator, line, quotes):
            if not is_blank(cells):
                rows.append(Row(start, [cell.strip() for cell in cells]))
    return rows


def _is_value(cell: str) -> bool:
    """Whether a cell is a number, a bound such as <0.1, or a date."""
    number = spelling_of(shapes_of(cell.lstrip("<>≤≥~≈"))[0])
    return number is not None or (any(map(str.isdigit, cell)) and is_date(cell))


def units_in(rows: list[Row]) -> list[str]:
    """Each column's unit, if one of these rows from under the names gives units."""
    for row in rows:
        if any(re.fullmatch(_UNIT, cell.lower()) and cell.strip("-=:_ ") for cell in row.filled):
            return [cell.strip("()[]-=:_ ") for cell in row.cells]
    return []


class Sample:
    """The first rows of a file. `typed` lists the columns that hold numbers or dates further down."""

    def __init__(self, rows: list[Row], width: int, separator: str) -> None:
        self.rows, self.width, self.separator = rows, width, separator
        even = [row for row in rows if len(row.cells) == width]
        body = even[len(even) // 2 :][-7:]
        self.reach = max(row.reach for row in even)
        self.typed = []
        for j in range(min(width, SAMPLE_COLUMNS)):
            cells = [row.cells[j] for row in body if not is_gap(row.cells[j])]
            if cells and 2 * sum(map(_is_value, cells)) >= len(cells):
                self.typed.append(j)

    def tally(self, row: Row) -> tuple[int, int]:
        """How many words and how many values a row has in the typed columns."""
        cells = [row.cells[j] for j in self.typed if j < len(row.cells) and not is_gap(row.cells[j])]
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

    def recurs(self, row: Row) -> bool:
        """Whether a row has a category that later rows of data have too, as no name or unit would."""
        later = [other for other in self.rows if other.line > row.line and self.tally(other)[1]]
        return any(
            other.cells[j : j + 1] == [cell]
            for j, cell in enumerate(row.cells[:SAMPLE_COLUMNS])
            if j not in self.typed and not is_gap(cell)
            for other in later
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
        return wide and worded and not row.cells[0].endswith(":") and not row.cells[0].startswith('{"')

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
        worded = worded[:1] + [i for i in worded[1:] if not self.recurs(rows[i])]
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
            and (len(row.filled) > 1 or is_gap(row.filled[0]))
        )

    def is_units(self, row: Row) -> bool:
        words, values = self.tally(row)
        if all(re.fullmatch(r"[-=:_ ]+", cell) for cell in row.filled):  # a ruled line
            return True
        units = all(re.fullmatch(_UNIT, cell.lower()) for cell in row.filled)
        return not values and (words > 1 or (words == 1 and units)) and not self.recurs(row)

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
        """Names such as 2019, 2020 or 400, 410 look like data, but count upwards or stand apart."""
        cells = [row.cells[j] for j in self.typed if j < len(row.cells)]
        if not cells or not all(re.fullmatch(r"-?\d{1,9}([.,]\d+)?", cell) for cell in cells):
            return
        numbers = [float(cell.replace(",", ".")) for cell in cells]
        rising = len(cells) > 1 and numbers == sorted(set(numbers)) and "".join(cells).isdecimal()
        counted = rising and (
            (numbers[0] >= 1800 and numbers[-1] <= 2100) or numbers == list(range(len(cells)))
        )
        if counted or self.stands_apart(row):
            raise Ambiguity(
                f"Is line {row.line}, {row}, the column names or the first row of data?",
                {"Column names": {"header": True}, "Data": {"header": False}},
            )

    def stands_apart(self, row: Row) -> bool:
        """Whether a row's label is of another kind than those below it, or all its numbers are."""
        below = [
            other.cells for other in self.rows if other.line > row.line and len(other.cells) == self.width
        ]
        if len(below) < 3 or len(row.cells) != self.width:
            return False
        apart = []
        for j, cell in enumerate(row.cells[:SAMPLE_COLUMNS]):
            column = [cells[j] for cells in below if not is_gap(cells[j])]
            if j not in self.typed:
                numbered = all(re.search(r"\d", other) for other in column) and not re.search(r"\d", cell)
                repeated = 3 * len(set(column)) <= len(column) and cell not in column
                if cell and column and (numbered or repeated):
                    return True
            elif plain := [other for other in column if re.fullmatch(r"-?\d+([.,]\d+)?", other)]:
                value, *rest = (float(text.replace(",", ".")) for text in [cell, *plain])
                spread = max(rest) - min(rest)
                apart.append(not min(rest) - spread <= value <= max(rest) + spread)
        return bool(apart) and all(apart)

    def has_row_names(self, first: int) -> bool:
        """R and pandas print each row's name or number first, under no heading."""
        labels = [row.cells[0] for row in self.rows[first:]]
        if 0 not in self.typed:
            return len(set(labels)) == len(labels) > 1
        return len(labels) > 1 and any(
            labels == [str(start + i) for i in range(len(labels))] for start in (0, 1)
        )

    def names(self, header: Row, first: int) -> list[str]:
        cells = header.cells[: max(header.reach, self.width)]
        if len(cells) == self.width - 1 == self.reach - 1 and self.has_row_names(first):
            cells = ["", *cells]
        return [unicodedata.normalize("NFC", " ".join(cell.split())) for cell in cells]

    def find_footer(self, text: str, start: int) -> tuple[int, list[Row]]:
        """Where the body ends, and the footnotes that follow it."""
        stop, below = len(text), list[Row]()
        lines = io.StringIO(text[max(start, stop - 100_000) :], newline="").readlines()
        line = line_at(text, stop - sum(map(len, lines[1:]))) - 1
        for i in range(len(lines) - 1, 0, -1):
            if lines[i].count('"') % 2:
                break
            for row in rows_of([lines[i]], self.separator, line + i):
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
        if self.reach == 1 or _is_value(label) or is_gap(label):
            return label.startswith("```")
        if self.separator == SPACES:
            return (
                not any(map(_is_value, row.cells[1:])) and bool(self.typed) and len(row.cells) != self.width
            )
        return row.reach == 1 and (typed or len(row.cells) == 1 or (after_gap and " " in label))
