"""Reading a table from a file as people really save it.

The bytes become text, `layout` finds the table in it, `grid` splits it into cells, and `columns` reads
those as numbers, dates or categories. Each step adds to the table's notes, and asks where it can't tell.
"""

import os
import re
from typing import Any, TypeAlias

import numpy as np

from core.checks import counted
from core.data.column import Column
from core.data.limits import check_file_size
from core.data.table import Table, no_such_column
from core.errors import InputError
from core.files.options import Ambiguity, Options
from core.jobs import Job, part, run

Source: TypeAlias = str | os.PathLike[str] | bytes | bytearray | memoryview

# What spreadsheets save in. A table has too few letters to tell rarer encodings from these.
ENCODINGS = (
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "utf-32",
    "cp1252",
    "cp1251",
    "cp932",
    "gb18030",
    "cp949",
)
_OTHER_FORMATS = {
    rb"\xd0\xcf\x11\xe0": "an old .xls workbook, or one with a password",
    rb"%PDF": "a PDF",
    rb"\x1f\x8b": "compressed",
    rb"\{\\rtf": "rich text",
    rb"(?i)\s*<(!doctype|html|\?xml|table)": "a web page or XML",
    rb'\s*(\[\s*)?\{\s*"|\s*\[\s*\[': "JSON",
}


def read_table(source: Source, **options: Any) -> Table:
    """Read CSV, TSV, space-separated text or .xlsx, from a path or from bytes. For `options`, see Options.

    The table's `notes` say how it was read. A file that can be read in two ways raises Ambiguity.
    """
    return run(reading_table(source, **options))


def reading_table(source: Source, **options: Any) -> Job[Table]:
    """The job behind `read_table`. Costs O(the size of the file)."""
    try:
        job, furthest = _reading(_content(source), options), 0.0
        while True:  # A column can take several passes, each of which reports from its own start.
            furthest = max(furthest, next(job))
            yield furthest
    except StopIteration as end:
        return end.value
    except Ambiguity as doubt:
        for label, choice in doubt.choices.items():
            types = {**options.get("types", {}), **choice.get("types", {})}
            doubt.choices[label] = options | choice | ({"types": types} if types else {})
        raise


def _reading(content: bytes, given: dict[str, Any]) -> Job[Table]:
    from core.files.columns import reading_columns
    from core.files.layout import find_table

    options, notes = Options.of(given), list[str]()
    workbook = content.startswith(b"PK\x03\x04")
    if workbook:
        from core.files.workbook import reading_sheet

        text = yield from part(reading_sheet(content, options.sheet, notes), 0, 1.25)
        options = Options.of(given | {"separator": ","})
    else:
        text = _decoded(content, options.encoding, notes)
    before = 8 * workbook  # Unpacking takes about eight times as long as each later half.
    names, grid, found = find_table(text, options)
    notes += [note for note in found if not (workbook and note.startswith("Values are separated"))]
    yield from part(grid.splitting(), before, before + 2)
    if not grid.rows:
        raise InputError("The file has column names but no rows of data.")
    if grid.short_lines:
        problem = (
            f"Line {grid.short_lines[0]:,} has fewer values than the table's {counted(len(names), 'column')}"
        )
        if not (options.pad or (options.pad is None and grid.separator == "\t")):
            raise Ambiguity(
                f"{problem}. Which are missing? Correct the file, unless it is the last ones.",
                {"The last ones": {"pad": True}},
            )
        notes.append(f"{problem}. On such lines, the last ones count as missing.")

    headings, names = names, _distinct([name or options.unnamed for name in names])
    for name in options.types:
        if name not in names:
            raise InputError(no_such_column(name, names))
    columns = yield from part(reading_columns(grid, names, options, notes), before + 1, before + 2)
    kept = {}
    for heading, name, column in zip(headings, names, columns, strict=True):
        if heading or not column.missing.all():
            kept[name] = column
            if name != heading and name:
                notes.append(
                    f"Another “{heading}” is called “{name}”."
                    if heading
                    else f"A column with no name is called “{name}”."
                )
    if not kept:
        raise InputError("The file is empty: it has no values.")
    if _ends_in_totals(list(kept.values())):
        kept = {name: column.take(slice(-1)) for name, column in kept.items()}
        notes.append("Skipped the last row, which holds the totals of the others.")
    if gaps := sum(int(column.missing.sum()) for column in kept.values()):
        notes.append(f"Missing: {counted(gaps, 'cell')} without a value (empty, NA, ? or the like).")
    return Table(
        kept,
        [
            f"Read {counted(len(Table(kept)), 'row')} and {counted(len(kept), 'column')}.",
            *dict.fromkeys(notes),
        ],
    )


def _content(source: Source) -> bytes:
    if isinstance(source, bytes | bytearray | memoryview):
        check_file_size(len(source))
        return bytes(source)
    if not isinstance(source, str | os.PathLike) or "\n" in str(source):
        raise InputError("read_table takes a file's path or its bytes. For pasted text, pass text.encode().")
    try:
        check_file_size(os.path.getsize(source))
        with open(source, "rb") as file:
            return file.read()
    except OSError as error:
        raise InputError(f"The file “{source}” can't be opened: {error.strerror}.") from None


def _decoded(content: bytes, encoding: str | None, notes: list[str]) -> str:
    for signature, what in _OTHER_FORMATS.items():
        if re.match(signature, content[:200]):
            raise InputError(f"This file is {what}. Save the table as CSV or .xlsx.")
    if encoding is None:
        import chardet

        encoding = chardet.detect(content, max_bytes=len(content) + 1, include_encodings=ENCODINGS)[
            "encoding"
        ]
        if encoding is None:
            raise InputError("This file doesn't hold text. Save the table as CSV or .xlsx.")
    try:
        text = content.decode(encoding)
    except (LookupError, ValueError):
        raise InputError(f"The file can't be read as {encoding} text. Save it as CSV in UTF-8.") from None
    if not text.isascii() and not encoding.lower().startswith("utf"):
        notes.append(f"The text is read as {encoding}. If letters look wrong, save the file as UTF-8.")
    return text.removeprefix("\ufeff").replace("\0", "").removesuffix("\x1a")


def _distinct(names: list[str]) -> list[str]:
    """Number the repeats of a name: x, x_2, x_3."""
    taken, copies, distinct = set(names), dict[str, int](), []
    for name in names:
        unique = name
        while name in copies and unique in taken:
            copies[name] += 1
            unique = f"{name or 'unnamed'}_{copies[name]}"
        copies.setdefault(name, 1)
        taken.add(unique)
        distinct.append(unique)
    return distinct


def _ends_in_totals(columns: list[Column]) -> bool:
    """Whether every value in the last row is the sum of those above it, which is no coincidence."""
    filled = [column for column in columns if not column.take(slice(-1, None)).missing[0]]
    if len(columns[0]) < 6 or not filled or len(columns) == 1 or any(c.kind != "number" for c in filled):
        return False
    with np.errstate(over="ignore", invalid="ignore"):
        return all(
            np.count_nonzero(np.nan_to_num(c.values)) > 3
            and abs(np.nansum(c.values[:-1]) - c.values[-1]) < 1e-9 * abs(c.values[-1])
            for c in filled
        )
