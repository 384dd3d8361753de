"""Reading a table from a file."""

import io
import os
from typing import TypeAlias

import numpy as np

from core.data.column import Column, finite_or_nan, text_column
from core.data.kinds import converted
from core.data.table import Table
from core.errors import InputError
from core.jobs import Job, part, run

Source: TypeAlias = str | os.PathLike[str] | bytes


def read_table(source: Source) -> Table:
    """Read a CSV file, given as a path or as bytes."""
    return run(reading_table(source))


def reading_table(source: Source) -> Job[Table]:
    """The job behind `read_table`."""
    from core.files.grid import JOINT, Grid, records

    if not isinstance(source, bytes):
        with open(source, "rb") as file:
            source = file.read()
    text = source.decode("utf-8-sig", errors="replace").replace(JOINT, "")
    stream = io.StringIO(text[:1_000_000], newline="")
    _, names = next(records(iter(stream.readline, ""), ","), (1, []))
    grid = Grid(text, ",", len(names), stream.tell(), len(text), 2)
    yield from part(grid.splitting(), 0, 2)
    if not grid.rows:
        raise InputError("The file has no rows of data.")
    if grid.short_lines:
        raise InputError(f"Line {grid.short_lines[0]:,} has fewer values than the table has columns.")
    columns = {}
    for j, name in enumerate(names):
        pieces = [block.columns[j] for block in grid.blocks]
        try:
            numbers = [np.array(p.split(JOINT), dtype=float) if isinstance(p, str) else p for p in pieces]
            columns[name] = Column(finite_or_nan(np.concatenate(numbers)))
        except ValueError:
            columns[name] = _typed(
                JOINT.join(grid.joined(block, j) for block in grid.blocks).split(JOINT), name
            )
        yield (1 + (j + 1) / len(names)) / 2
    return Table(columns)


def _typed(cells: list[str], name: str) -> Column:
    column = text_column(np.arange(len(cells)), ["" if cell in ("NA", "?") else cell for cell in cells])
    for kind in ("number", "date"):
        try:
            return converted(column, kind, name)
        except InputError:
            continue
    return column
