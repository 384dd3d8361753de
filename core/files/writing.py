"""Writing a table as a CSV file that is safe to open in a spreadsheet."""

import numpy as np

from core.data.column import Column, number_text
from core.data.table import Table
from core.jobs import Job

CELLS_PER_STEP = 8_000


def writing_csv(table: Table) -> Job[bytes]:
    """UTF-8 with the byte-order mark that Excel needs, numbers at full precision, and gaps left empty."""
    import csv
    import io

    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(map(as_text, table.columns))
    step = max(CELLS_PER_STEP // max(len(table.columns), 1), 1)
    for start in range(0, len(table), step):
        rows = slice(start, start + step)
        writer.writerows(zip(*(_cells(table.column(name).take(rows)) for name in table.columns), strict=True))
        yield min((start + step) / len(table), 1.0)
    return out.getvalue().encode("utf-8-sig")


def as_text(cell: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    risky = cell.lstrip().startswith(tuple("=+-@＝＋－＠")) or cell.startswith(("\t", "\r", "\n"))
    number = cell.startswith("-") and cell[1:].replace(".", "", 1).isdecimal()
    return "'" + cell if risky and not number else cell


def _cells(column: Column) -> list[str]:
    if column.levels is None:
        return ["" if np.isnan(number) else number_text(number) for number in column.values.tolist()]
    return [as_text(column.levels[code]) if code >= 0 else "" for code in column.values.tolist()]
