"""The Data tab: how the file was read, what each column holds, and the first rows."""

from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from app.widgets import Html, Integer, fmt, h, table
from app.widgets.html import Child
from app.workbench.analysis.first_choices import caution
from app.workbench.analysis.row_names import cells_at
from app.workbench.analysis.table_study import summarising
from app.workbench.files.column_reading import column_reading
from app.workbench.files.reading_form import ReadingForm
from app.workbench.files.reading_menus import reading_form
from app.workbench.files.upload import bring, read_again
from app.workbench.frame.page import Page, listed, note
from app.workbench.results.dates import written
from app.workbench.state.project import COLUMN_TYPE
from app.workbench.state.sources import Bundled, Upload
from core import InputError
from core.checks import Indices, counted
from core.data import limits
from core.data.describe import ColumnSummary

_COLUMNS_AT_ONCE = 40
_FIRST_ROWS = 8


def draw(page: Page) -> Child:
    return [
        h("h2", page.project.data.title),
        page.section("about", partial(_about, page)),
        page.section("lines", partial(_lines, page)),
        page.section("columns", partial(_columns, page)),
        note(limits.in_words()),
    ]


def _forms(page: Page) -> dict[str, ReadingForm]:
    """One for each of the student's files in use, by its field."""

    def form(field: str, file: Upload) -> ReadingForm:
        prefix = "read" if field == "data" else f"read-{field}"
        reading = page.study.read(file).reading
        return ReadingForm(page, prefix, file, reading, lambda new: bring(page, new, *read_again(field)))

    files = page.project.uploads.items()
    return {field: form(field, file) for field, file in files if file in page.study.sources}


def _lines(page: Page) -> Child:
    return [
        page.view.disclosure(
            f"{form.prefix}-options",
            "Read it another way" if field == "data" else f"Read {form.file.name} another way",
            partial(reading_form, form),
        )
        for field, form in _forms(page).items()
    ]


def _about(page: Page) -> Child:
    study, source = page.study, page.project.data
    data, files = study.table(), [each for each in study.sources if isinstance(each, Upload)]
    page.view.says = f"{counted(len(data), 'row')} and {counted(len(data.columns), 'column')}."
    unshared = [name for name in study.read(source).columns if name not in data]
    return [
        note(page.view.says, " " + source.credit if isinstance(source, Bundled) else None)
        if len(files) != 1 or source not in files
        else None,
        [
            note(f"{file.name}: " if len(files) > 1 else None, " ".join(study.read(file).notes))
            for file in files
        ],
        note(f"Not in every file, and so left out: {listed(unshared, 10)}.") if unshared else None,
    ]


def _columns(page: Page) -> Child:
    data, summaries, scraps = page.study.table(), page.study.summaries(), page.bench.scraps
    pages = -(-len(data.columns) // _COLUMNS_AT_ONCE)
    at = min(scraps.get("column-page", 1), pages)
    names = data.columns[(at - 1) * _COLUMNS_AT_ONCE : at * _COLUMNS_AT_ONCE]
    turn = Integer(f"Page of columns (of {pages})", 1, 1, pages)
    page.view.on("types", partial(_set_type, page))
    header = ["Column", "Type", "Missing", "Distribution", "Values"]
    rows = _open_rows(page)
    if hidden := len(data) - len(rows):
        key = ("open summaries", page.study.rows_key, at)
        job = lambda: summarising(data.select(names).take(rows))  # noqa: E731
        values = page.study.cache.need(key, "Describing the columns", job)
    else:
        values = summaries
    lines = [_describe(name, summaries[name], values[name], len(data)) for name in names]
    if (form := _forms(page).get("data")) and form.reading:
        header.insert(2, "Read as")
        for name, line in zip(names, lines, strict=True):
            line.insert(2, column_reading(form, name))
    numbers = [str(row + 1) for row in rows[:_FIRST_ROWS].tolist()]
    cells = zip(numbers, *(cells_at(data, name, rows[:_FIRST_ROWS]) for name in names), strict=True)
    return [
        page.view.control("column-page", turn, at, lambda n: scraps.update({"column-page": n}))
        if pages > 1
        else None,
        h("div", table("The first rows", ["Row", *names], cells), class_="wb-first-rows"),
        note(
            f"The test set, {counted(hidden, 'row')}, stays out of these tables until it is revealed. "
            "Only Missing counts every row."
        )
        if hidden
        else None,
        page.view.wrap(
            "types", "Column types", h("div", table("Columns", header, lines), class_="wb-columns")
        ),
    ]


def _open_rows(page: Page) -> Indices:
    """All but the hidden test rows. While the rows can't be split, there are none."""
    shown = np.ones(len(page.study.table()), bool)
    with suppress(InputError):
        shown[page.study.hidden_rows()] = False
    return np.flatnonzero(shown)


def _short(value: float) -> str:
    """Rounded, with no comma in what may be a year."""
    return fmt(value, 4).replace(",", "" if abs(value) < 10_000 else ",")


def _describe(name: str, whole: ColumnSummary, summary: ColumnSummary, rows: int) -> list[Any]:
    """`whole` describes all the rows, and `summary` those that may be seen."""
    kinds = (
        h("option", text, value=kind, selected=kind == summary.kind)
        for kind, text in COLUMN_TYPE.options.items()
    )
    menu = h("select", kinds, data_send="types", data_part=name, aria_label=f"Type of {name}")
    if not summary.distinct:
        values = ""
    elif summary.kind == "category":
        values = f"{summary.distinct:,} different: {listed([label[:24] for label in summary.labels[:3]])}"
        if summary.distinct > 3:
            values += ", …"
    elif summary.kind == "date":
        values = " to ".join(written(np.array([summary.low, summary.high])))
    else:
        values = "{} to {}, median {}".format(*map(_short, (summary.low, summary.high, summary.median)))
    remark = caution(whole, rows)
    label = h("span", name, remark and h("small", f" {remark}"))
    return [label, menu, whole.missing, _histogram(summary.counts), values]


def _histogram(counts: list[int]) -> Html:
    most = max(counts, default=0) or 1
    bars = (h("i", style=f"height:{max(100 * count / most, 5 * (count > 0)):.0f}%") for count in counts)
    return h(
        "span", bars, class_="wb-histogram", role="img", aria_label=f"Counts: {', '.join(map(str, counts))}"
    )


def _set_type(page: Page, sent: dict[str, str]) -> None:
    name, kind, project = sent["part"], COLUMN_TYPE.load(sent["value"]), page.bench.project
    for source in filter(None, page.study.sources):
        page.study.read(source).with_kind(name, kind)
    anew = {"task": "", "positive": "", "negative": ""} if name == project.target else {}
    page.change(types=tuple(sorted((dict(project.types) | {name: kind}).items())), **anew)
