"""Finding the table in a text: its separator, its column names, and what stands above and below it."""

import re
from collections import Counter
from itertools import islice

from core.checks import counted
from core.errors import InputError
from core.files.calendar import is_date
from core.files.grid import SPACES, Grid, records
from core.files.numbers import is_number
from core.files.options import Ambiguity, Options
from core.files.sample import SAMPLE_COLUMNS, Row, Sample, rows_of

SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", SPACES: "spaces"}
SAMPLE_LINES = 120
MAX_COLUMNS = 20_000
_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]+")


def find_table(text: str, options: Options) -> tuple[list[str], Grid, list[str]]:
    """The column names, the body and notes on both, judged from the first and the last lines."""
    skip = int(options.skip or 0)
    lines = [line[0] for line in islice(_LINE.finditer(text, 0, 2_000_000), skip + SAMPLE_LINES)]
    separator = options.separator or _find_separator(lines[skip:])
    rows = rows_of(lines[skip:], separator, skip + 1)
    if not rows:
        list(records(lines[skip:], separator, skip + 1))  # names a quotation mark that is never closed
        raise InputError("The file is empty: it has no rows of data.")
    width = _usual_width(rows)
    if width > MAX_COLUMNS:
        raise InputError(f"The file has {width:,} columns, and the limit is {MAX_COLUMNS:,}.")
    sample = Sample(rows, width, separator)
    header, first = sample.find_header(options)
    above = [row for row in rows[:first] if header is None or row.line < header.line]
    notes = [f"Values are separated by {SEPARATORS.get(separator, f'“{separator}”')}."] if width > 1 else []
    if above:
        notes.append(f"Skipped {counted(len(above), 'line')} above the table, from {above[0]}.")
    if header is None:
        names = [f"column_{j + 1}" for j in range(width)]
        notes.append("There is no line of column names, so the columns are numbered.")
    else:
        names = sample.names(header, first)
        notes += [
            f"Skipped line {row.line}, {row}, under the names."
            for row in rows[:first]
            if row.line > header.line
        ]
    if first < len(rows):
        line = rows[first].line
    else:  # The sample ended with the names.
        line = rows[-1].line + 1 + sum(cell.count("\n") for cell in rows[-1].cells)
    start = sum(map(len, lines[: line - 1]))
    stop, below = sample.find_footer(text, start)
    notes += [f"Skipped {row} below the table." for row in below]
    return names, Grid(text, separator, len(names), start, stop, line), notes


def _usual_width(rows: list[Row]) -> int:
    """The commonest number of cells, counting later rows for more, since titles come first."""
    weights: Counter[int] = Counter()
    for position, row in enumerate(rows):
        weights[len(row.cells)] += len(rows) + position
    return weights.most_common(1)[0][0]


def _find_separator(lines: list[str]) -> str:
    """The separator that gives the most rows of one width, and the most cells that are numbers."""
    scores = {}
    for separator in SEPARATORS:
        rows = rows_of(lines, separator) if any(separator in line for line in lines) else []
        if wide := [row for row in rows if len(row.cells) > 1]:
            width = _usual_width(wide)
            even = [row for row in rows if len(row.cells) == width]
            cells = [cell for row in even[-10:] for cell in row.cells[:SAMPLE_COLUMNS] if cell]
            numbers = sum(map(is_number, cells)) / len(cells)
            if 3 * len(wide) > len(rows) and (numbers > 0.2 or separator != SPACES):
                scores[separator] = len(even) / len(rows) + numbers - 0.1 * (separator == SPACES)
    best = max(scores, key=lambda separator: scores[separator], default=",")
    first, *rest = [line.strip() for line in lines if line.strip()] or [""]
    if best in ", " and best not in first and rest and all(is_number(line) or is_date(line) for line in rest):
        if best == "," and all(line.count(",") == 1 and is_number(line) for line in rest):
            raise Ambiguity(
                f"Line 1 has one name, but lines such as {rest[0]} have a comma. Is that one number or two?",
                {"One number": {"separator": ";"}, "Two numbers": {"separator": ","}},
            )
        return ";"  # one column
    return best
