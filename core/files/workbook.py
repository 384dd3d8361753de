"""One sheet of an .xlsx, .xls or .ods workbook as CSV text, so that it is read like any other table."""

import csv
import io
from collections import defaultdict
from collections.abc import Callable
from datetime import timedelta
from itertools import islice
from typing import TYPE_CHECKING, Any

from core.data.reading import Reading
from core.errors import InputError
from core.files.decode import extension
from core.files.options import Ambiguity
from core.files.sheet_survey import Archive, SheetSurvey
from core.files.xls_survey import LOCKED, survey_xls
from core.jobs import Job

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

CELLS_PER_STEP = 4_000
PLENTY_OF_NUMBERS = 40  # more than a cover page has


def reading_sheet(content: bytes, sheet: str | None, notes: list[str]) -> Job[tuple[str, Reading, set[int]]]:
    """The text of a sheet, its name among the others, and its hidden columns. Formulas give saved values."""
    from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

    try:
        archive = None if extension(content) == ".xls" else Archive(content)
        surveys = {} if archive else survey_xls(content)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        pages = [page for page in book.sheets_metadata if page.typ == SheetTypeEnum.WorkSheet]
        titles = [
            page.name for page in pages if page.visible == SheetVisibleEnum.Visible or page.name == sheet
        ]
        if sheet is not None and sheet not in titles:
            raise InputError(f"There is no sheet called “{sheet}”. The sheets are: {', '.join(titles)}.")
        merges_listed = extension(content) != ".ods"

        def load(title: str) -> "CalamineSheet":
            if archive:
                archive.survey(title)
            return book.get_sheet_by_name(title, load_merged_cells=merges_listed)

        yield 0.1
        page = _sheet_with_data(titles, load) if sheet is None else load(sheet)
        survey = archive.survey(page.name) if archive else surveys[page.name]
        if merges_listed:
            survey.merged = [(left, top, bottom) for (top, left), (bottom, _) in page.merged_cell_ranges]
        text = yield from _as_csv(page, survey.merged)
    except (InputError, GeneratorExit, KeyboardInterrupt):
        raise
    except PasswordError:
        raise InputError(LOCKED) from None
    except (
        BaseException
    ) as error:  # Damage can fail anywhere in the readers, and a Rust panic is no Exception.
        raise InputError(
            "This is not an .xlsx, .xls or .ods workbook, or it is damaged. Save the table as CSV."
        ) from error
    others = ", ".join(f"“{title}”" for title in titles if title != page.name)
    notes.append(f"Read the sheet “{page.name}”" + (f", and not {others}." if others else "."))
    return text, Reading(page.name, tuple(titles)), survey.hidden


def _sheet_with_data(titles: list[str], load: Callable[[str], "CalamineSheet"]) -> "CalamineSheet":
    """The first sheet with two or more columns, unless it has few numbers and another has many more."""
    numbers: dict[str, int] = {}
    for title in titles:
        page = load(title)
        if page.width > 1:
            cells = (cell for row in islice(page.iter_rows(), 200) for cell in row)
            numbers[title] = sum(not isinstance(cell, str) or cell[:1].isdigit() for cell in cells)
            if numbers[title] >= PLENTY_OF_NUMBERS:
                break
    if not numbers:
        return load(max(titles, key=lambda title: load(title).height))
    first, richest = next(iter(numbers)), max(numbers, key=lambda title: numbers[title])
    chosen = first if numbers[richest] <= 3 * numbers[first] else richest
    if chosen != first and numbers[first] > 3:
        raise Ambiguity(
            f"The sheet “{first}” comes first, but “{richest}” has more data. Which is the table?",
            {title: {"sheet": title} for title in (richest, first)},
        )
    return page if page.name == chosen else load(chosen)


def _as_csv(page: "CalamineSheet", merged: list[tuple[int, int, int]]) -> Job[str]:
    """A line for each row of the sheet. A cell that is merged downwards fills each of its rows."""
    if page.start is None or page.end is None:
        return ""
    spans = defaultdict(list)
    for column, top, bottom in merged:
        spans[top].append((column, bottom))
    filling: dict[int, tuple[str, int]] = {}
    out, width = io.StringIO(), page.end[1] + 1
    writer, step = csv.writer(out, lineterminator="\r\n"), max(CELLS_PER_STEP // width, 1)
    for i, row in enumerate(page.iter_rows()):
        cells = [""] * (width - len(row)) + [*map(_text, row)]
        if filling or i in spans:
            filling = {j: span for j, span in filling.items() if span[1] >= i and any(cells)}
            filling |= {j: (cells[j], bottom) for j, bottom in spans.pop(i, ()) if j < width}
            for j, (text, _) in filling.items():
                cells[j] = text
        writer.writerow(cells)
        if i % step == 0 or filling:
            SheetSurvey(i, width, out.tell()).check()
            yield 0.2 + 0.8 * i / (page.end[0] + 1)
    return out.getvalue().replace("\0", "")


def _text(value: Any) -> str:
    if isinstance(value, float):
        text = repr(value).removesuffix(".0")
        return text + "0" if text[-4:-3] == "." else text  # 1.2340 can't be taken for thousands.
    if isinstance(value, str):
        return value
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(abs(value.total_seconds()), 3), 60)
        sign = "-" if value < timedelta() else ""
        return f"{sign}{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".removesuffix(".000")
    return str(value).removesuffix(" 00:00:00")
