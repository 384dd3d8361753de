"""A file's own lines, with the header and every skipped line marked, and buttons that change them."""

import core
from app.widgets import Html, Text, h
from app.widgets.controls import button
from app.widgets.html import Child
from app.workbench.files.reading_form import ReadingForm
from app.workbench.frame.page import note
from core import InputError
from core.checks import counted
from core.files.raw_grid import RawGrid, RawRow

_FIRST_LINES, _MOST_LINES, _LAST_LINES = 8, 512, 3
_COLUMNS = 12
_CHARACTERS = 40


def grid_of(form: ReadingForm) -> RawGrid:
    file, head = form.file, _head(form)
    return form.page.study.cache.value(
        ("grid", file, form.reading is None, head),
        lambda: core.raw_grid(
            file.content or b"", reading=form.reading, head=head, tail=_LAST_LINES, **file.arguments
        ),
    )


def _head(form: ReadingForm) -> int:
    return int(form.page.bench.scraps.get(f"lines-of-{form.file.digest}", _FIRST_LINES))


def lines_table(form: ReadingForm, grid: RawGrid) -> Child:
    view, name = form.page.view, f"{form.prefix}-line"
    view.on(name, lambda sent: _change(form, *sent.split()))
    widest = max((len(row.cells) for row in grid.rows), default=0)
    width = min(widest, _COLUMNS)
    lines, last = [], 0
    for row in grid.rows:
        # At either end, a line that has no row is blank, not hidden.
        if max(last, _head(form)) < min(row.line - 1, grid.lines - _LAST_LINES):
            lines.append(h("tr", h("td", "⋮", colspan=width + 2), class_="wb-line-gap"))
        lines.append(_line(name, row, width))
        last = row.line
    caption = f"The lines of {form.file.name}"
    head = [h("th", text, scope="col") for text in ("Line", "Read as")]
    cells = "Cells" if widest == width else f"The first {width} of {widest:,} cells"
    head.append(h("th", cells, scope="colgroup", colspan=width))
    whole = h("table", h("caption", caption), h("thead", h("tr", head)), h("tbody", lines))
    scrolling = h("div", whole, class_="table wb-lines", tabindex=0, role="group", aria_label=caption)
    return [view.wrap(name, "The file's lines", scrolling), _more(form, grid)]


def _line(name: str, row: RawRow, width: int) -> Html:
    def action(act: str, label: str, spoken: str) -> Html:
        return button(name, label, f"{act} {row.line}", class_="wb-link", aria_label=spoken)

    keep = action("keep", "Keep", f"Keep line {row.line}")
    skip = action("skip", "Skip", f"Skip line {row.line}")
    header = action("header", "Header", f"Header on line {row.line}")
    role, actions = {
        "header": ("Header", [action("data", "Make it data", f"Make it data: line {row.line}")]),
        "data": ("", [skip, header]),
        "skipped": (f"Skipped: {row.why.removeprefix('skipped ')}", [keep, header]),
    }[row.role]
    if row.why == "above the table":  # it can only become data by moving the header
        actions = [header]
    shown = [cell if len(cell) <= _CHARACTERS else cell[:_CHARACTERS] + "…" for cell in row.cells[:width]]
    cells = [h("td", cell, class_="wb-cell") for cell in shown + [""] * (width - len(shown))]
    if row.role == "skipped" and shown and not any(shown[1:]):  # a title would widen the first column
        cells = [h("td", shown[0], class_="wb-cell", colspan=width)]
    number = h("th", str(row.line), scope="row")
    label = h("td", h("span", role) if role else None, actions)
    return h("tr", number, label, cells, class_=f"wb-line-{row.role}")


def _change(form: ReadingForm, act: str, number: str) -> None:
    line = int(number)
    if act in ("keep", "skip"):
        # A total stays skipped, although it may no longer be the sum of the rows that are left.
        skipped = form.reading.skipped if form.reading else ()
        file = form.file.answered({"skip_lines": [each.line for each in skipped if "other rows" in each.why]})
        form.again(file.answered({f"{act}_lines": [line]}))
        return
    # Rows that were settled by hand above the new start of the table are no longer part of it.
    below = {
        option: [other for other in form.file.options.get(option, ()) if other > line] or None
        for option in ("keep_lines", "skip_lines")
    }
    form.set(skip=line - 1, header=act == "header", **below)


def _more(form: ReadingForm, grid: RawGrid) -> Child:
    """Ways to reach the lines that are not on show."""
    view, head = form.page.view, _head(form)
    if grid.lines <= head + _LAST_LINES or len(grid.rows) >= grid.lines:
        return None

    def show_more() -> None:
        form.page.bench.scraps[f"lines-of-{form.file.digest}"] = 4 * head

    def skip(text: str) -> None:
        number = text.strip().replace(",", "")
        if number.isdecimal() and 1 <= int(number) <= grid.lines:
            form.add(skip_lines=[int(number)])
        elif number:
            raise InputError(f"Type the number of a line, from 1 to {grid.lines:,}.")

    more = view.button(f"{form.prefix}-more", "Show more lines", show_more, class_="wb-link")
    box = view.control(f"{form.prefix}-skip-line", Text("Skip another line", "", "its number", 12), "", skip)
    size = note(f"The file has {counted(grid.lines, 'line')}.")
    return [
        h("div", size, more if head < _MOST_LINES else None, class_="wb-row"),
        h("div", box, class_="wb-form"),
    ]
