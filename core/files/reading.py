"""Reading a table from a file."""

import os
from typing import TypeAlias

import numpy as np

from core.data.column import Column, finite_or_nan, text_column
from core.data.kinds import converted
from core.data.table import Table
from core.errors import InputError
from core.jobs import Job, run

Source: TypeAlias = str | os.PathLike[str] | bytes
CHARACTERS_PER_STEP = 100_000


def read_table(source: Source) -> Table:
    """Read a CSV file, given as a path or as bytes."""
    return run(reading_table(source))


def reading_table(source: Source) -> Job[Table]:
    """The job behind `read_table`."""
    import csv
    import io

    if not isinstance(source, bytes):
        with open(source, "rb") as file:
            source = file.read()
    text = source.decode("utf-8-sig", errors="replace")
    stream = io.StringIO(text, newline="")
    names = next(csv.reader(stream), [])
    body = stream.tell()
    first = next(csv.reader(stream), [])
    if not first or len(first) != len(names):
        raise InputError("The file needs a line of column names, then rows with one value for each.")
    numeric = [cell.lstrip("-").replace(".", "", 1).isdigit() for cell in first]
    for attempt in (numeric, [False] * len(names)):
        stream.seek(body)
        dtype = [("", "f8" if number else "O") for number in attempt]
        blocks = []
        try:
            while lines := stream.readlines(CHARACTERS_PER_STEP):
                blocks.append(np.loadtxt(lines, dtype, comments=None, delimiter=",", quotechar='"', ndmin=1))
                yield stream.tell() / len(text)
        except ValueError:
            continue
        rows = np.concatenate(blocks)
        return Table({name: _typed(rows[f"f{j}"], name) for j, name in enumerate(names)})
    raise InputError("The rows of the file don't all have the same number of values.")


def _typed(cells: np.ndarray, name: str) -> Column:
    if cells.dtype.kind == "f":
        return Column(finite_or_nan(cells))
    column = text_column(np.arange(len(cells)), ["" if c in ("NA", "?") else c for c in cells.tolist()])
    for kind in ("number", "date"):
        try:
            return converted(column, kind, name)
        except InputError:
            continue
    return column
