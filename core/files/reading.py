"""Reading a table from a file as people really save it.

`text` decodes the bytes, `layout` finds the table, `grid` splits it into cells, and `columns` reads
those as numbers, dates or categories. Each step adds to the table's notes, and asks where it can't tell.
"""

from typing import TYPE_CHECKING, Any

import numpy as np

from core.checks import counted
from core.data.column import Column
from core.data.table import Table, no_such_column
from core.errors import InputError
from core.files.options import Ambiguity, Options
from core.files.text import Source, content_of, decoded
from core.jobs import Job, part, run

if TYPE_CHECKING:
    from core.files.grid import Grid


def read_table(source: Source, **options: Any) -> Table:
    """Read CSV, TSV, space-separated text or .xlsx, from a path or from bytes. For `options`, see Options.

    The table's `notes` say how it was read. A file that can be read in two ways raises Ambiguity.
    """
    return run(reading_table(source, **options))


def reading_table(source: Source, **options: Any) -> Job[Table]:
    """The job behind `read_table`. Costs O(the size of the file)."""
    try:
        job, furthest = _reading(content_of(source), options), 0.0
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
        text = decoded(content, options.encoding, notes)
    before = 8 * workbook  # Unpacking takes about eight times as long as each later half.
    names, grid, found = find_table(text, options)
    notes += [note for note in found if not (workbook and note.startswith("Values are separated"))]
    yield from part(grid.splitting(), before, before + 2)
    if not grid.rows:
        raise InputError("The file has column names but no rows of data.")
    _check_short_lines(grid, options, notes)
    headings, names = names, _distinct([name or options.unnamed for name in names])
    for name in options.types:
        if name not in names:
            raise InputError(no_such_column(name, names))
    columns = yield from part(reading_columns(grid, names, options, notes), before + 1, before + 2)
    kept = _named(headings, names, columns, notes)
    if _ends_in_totals(list(kept.values())):
        kept = {name: column.take(slice(-1)) for name, column in kept.items()}
        notes.append("Skipped the last row, which holds the totals of the others.")
    if gaps := sum(column.gaps for column in kept.values()):
        notes.append(f"Missing: {counted(gaps, 'cell')} without a value (empty, NA, ? or the like).")
    size = f"Read {counted(len(Table(kept)), 'row')} and {counted(len(kept), 'column')}."
    return Table(kept, [size, *dict.fromkeys(notes)])


def _check_short_lines(grid: "Grid", options: Options, notes: list[str]) -> None:
    """Only between tabs is it usual to leave off the empty cells at the end of a line."""
    if not grid.short_lines:
        return
    line, columns = grid.short_lines[0], counted(grid.width, "column")
    problem = f"Line {line:,} has fewer values than the table's {columns}"
    if not (options.pad or (options.pad is None and grid.separator == "\t")):
        raise Ambiguity(
            f"{problem}. Which are missing? Correct the file, unless it is the last ones.",
            {"The last ones": {"pad": True}},
        )
    notes.append(f"{problem}. On such lines, the last ones count as missing.")


def _named(
    headings: list[str], names: list[str], columns: list[Column], notes: list[str]
) -> dict[str, Column]:
    """The columns that have a heading or a value, with a note for each name that is not its heading."""
    kept = {}
    for heading, name, column in zip(headings, names, columns, strict=True):
        if heading or not column.missing.all():
            kept[name] = column
            if name and name != heading:
                which = f"Another “{heading}”" if heading else "A column with no name"
                notes.append(f"{which} is called “{name}”.")
    if not kept:
        raise InputError("The file is empty: it has no values.")
    return kept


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
