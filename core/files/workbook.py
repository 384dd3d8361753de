"""One sheet of an .xlsx workbook as CSV text, so that it is read like any other table."""

import csv
import io
import re
import warnings
import zipfile
from typing import Any

from core.data.limits import MAX_CELLS, MAX_FILE_BYTES
from core.errors import InputError
from core.jobs import Job

CELLS_PER_STEP = 1_000
MAX_UNPACKED_BYTES = 5 * MAX_FILE_BYTES


def reading_sheet(content: bytes, sheet: str | None, notes: list[str]) -> Job[str]:
    """The named sheet, or else the first visible one that holds a table. Formulas give their saved values."""
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise InputError("This workbook is too large once unpacked. Save the one sheet as CSV.")
        with warnings.catch_warnings(action="ignore"):  # about styles and other things that aren't read
            book = openpyxl.load_workbook(
                io.BytesIO(content), read_only=True, data_only=True, keep_links=False
            )
        titles = [page.title for page in book.worksheets if sheet or page.sheet_state == "visible"]
        if sheet is not None and sheet not in titles:
            raise InputError(f"There is no sheet called “{sheet}”. The sheets are: {', '.join(titles)}.")
        best = ("", "", 0)
        for title in titles if sheet is None else [sheet]:
            text, width = yield from _as_csv(book[title])
            best = max(best, (title, text, width), key=lambda each: each[2])
            if width > 1:  # A narrower sheet is more likely a cover page.
                break
    except InputError:
        raise
    except Exception as error:  # A damaged workbook can fail anywhere in the ZIP and XML readers.
        raise InputError("This is not an .xlsx workbook, or it is damaged. Save the table as CSV.") from error
    others = ", ".join(f"“{title}”" for title in titles if title != best[0])
    notes.append(f"Read the sheet “{best[0]}”" + (f", and not {others}." if others else "."))
    return best[1]


def _as_csv(page: Any) -> Job[tuple[str, int]]:
    expected = page.max_row or 1
    page.reset_dimensions()  # Some programs record them wrongly.
    lines: list[tuple[str, int]] = []
    width = seen = 0
    out = io.StringIO()
    writer = csv.writer(out)
    for row in page.iter_rows(values_only=True):
        cells = [_text(value) for value in row]
        while cells and not cells[-1]:
            cells.pop()
        if cells or (lines and lines[-1][1]) or len(lines) < 100:
            out.seek(0)
            out.truncate()
            writer.writerow(cells)
            lines.append((out.getvalue().removesuffix("\r\n"), len(cells)))
        width, seen = max(width, len(cells)), seen + len(row) + 1
        if len(lines) * width > MAX_CELLS:
            raise InputError(f"The sheet has more than {MAX_CELLS:,} cells. Keep fewer rows or columns.")
        if seen >= CELLS_PER_STEP:
            seen = 0
            yield min(len(lines) / expected, 1.0)
    return "".join(f"{line}{',' * (width - max(count, 1))}\n" for line, count in lines), width


def _text(value: Any) -> str:
    text = "" if value is None else str(value)
    if isinstance(value, float) and re.search(r"\.\d{3}$", text):
        return text + "0"  # 1.2340 can't be mistaken for thousands.
    return text if isinstance(value, str) else text.removesuffix(" 00:00:00")
