"""The steps from a file's bytes to its table, in order."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from core.checks import counted
from core.data.column import Column, OwnCells, finite_or_nan, no_such_column
from core.data.reading import ColumnReading, Reading, Skipped, without_markers
from core.data.table import Table
from core.errors import InputError
from core.files.cells import Cells, surveying_columns
from core.files.column_types import ColumnReader
from core.files.decode import decoded, is_workbook
from core.files.find_table import Layout, find_table
from core.files.options import Ambiguity, Options
from core.files.split_cells import Grid
from core.files.summary_rows import MOST_COLUMNS, Summary, finding_summaries, odd_labels
from core.jobs import Job, between, part


def opening(content: bytes, options: Options, notes: list[str]) -> Job[tuple[str, Reading, set[int]]]:
    """A file's text, its sheet or encoding, and the positions of its hidden columns."""
    if is_workbook(content):
        from core.files.workbook import reading_sheet

        return (yield from reading_sheet(content, options.sheet, notes))
    text, encoding = decoded(content, options.encoding, options.language)
    if not text.isascii() and not encoding.lower().startswith("utf"):
        notes.append(f"The text is read as {encoding}. If letters look wrong, choose another encoding.")
    return text, Reading(encoding=encoding), set()


def reading_file(content: bytes, options: Options) -> Job[Table]:
    notes: list[str] = []
    first = Reading() if options.like is None else Reading.load(options.like)
    opened = 0.5 * is_workbook(content)
    text, reading, hidden = yield from between(opening(content, options, notes), 0, opened)
    if reading.sheet is not None:
        options = replace(options, separator=",", quotes=True)
    layout = find_table(text, options)
    notes += [note for note in layout.notes if not (reading.sheet and note.startswith("Values are sep"))]
    if reading.sheet is None:
        reading = replace(reading, separator=layout.grid.separator)
    reader = _Reader(layout, options, first, notes)
    columns, how, skipped = yield from between(reader.reading(), opened, 1)
    for name in (reader.names[j] for j in sorted(hidden) if j < len(reader.names)):
        if name in how:
            how[name] = replace(how[name], hidden=True)
            notes.append(f"“{name}” is hidden in the workbook.")
    if gaps := sum(column.gaps for column in columns.values()):
        notes.append(f"Missing: {counted(gaps, 'cell')} without a value (empty, NA, ? or the like).")
    size = f"Read {counted(len(next(iter(columns.values()))), 'row')} and {counted(len(columns), 'column')}."
    reading = replace(reading, header_line=layout.header_line, skipped=skipped, columns=how)
    return Table(columns, [size, *dict.fromkeys(notes)], reading)


@dataclass
class _Body:
    """The rows that remain when some lines are left out, with their columns surveyed."""

    grid: Grid
    columns: list[Cells]
    mark: str | None

    def mark_for(self, cells: Cells) -> str | None:
        """The file's decimal mark, unless one cell alone would make this column a thousand times larger.

        That cell may be a slip. A point between commas is not, since those files seldom have another mark.
        """
        if self.grid.rows < 3 or cells.survey.doubtful_mark in ("", self.mark):
            return self.mark
        shown = sum(each.survey.shown[self.mark or ""] for each in self.columns if each.numeric)
        return None if shown == 1 and (self.mark, self.grid.separator) != (".", ",") else self.mark


class _Reader:
    def __init__(self, layout: Layout, options: Options, first: Reading, notes: list[str]) -> None:
        self.layout, self.options, self.first, self.notes = layout, options, first, notes
        self.names = _distinct([name or options.unnamed for name in layout.names])
        known = dict.fromkeys(self.names)
        for name in [*options.types, *options.columns]:
            if name not in known:
                raise InputError(no_such_column(name, known))

    def reading(self) -> Job[tuple[dict[str, Column], dict[str, ColumnReading], tuple[Skipped, ...]]]:
        why = {each.line: each.why for each in self.layout.skipped}
        why |= dict.fromkeys(self.options.skip_lines, "skipped by choice")
        if chosen := len(set(self.options.skip_lines)):
            self.notes.append(f"Skipped {counted(chosen, 'line')} by choice.")
        body = yield from between(self._splitting(why), 0, 0.6)
        if self.options.summaries is not False and (
            found := (yield from between(self._totals(body), 0, 0.6))
        ):
            why |= found
            shown = body.mark  # perhaps only by a mean
            body = yield from between(self._splitting(why), 0.6, 0.7)
            body.mark = body.mark or shown
        self._check_short_lines(body.grid)
        columns, how = yield from between(self._typing(body), 0.7, 1)
        body.grid.forget_cells()
        return columns, how, tuple(Skipped(line, why[line]) for line in sorted(why))

    def _splitting(self, skip: Collection[int]) -> Job[_Body]:
        grid = replace(self.layout.grid, skip=frozenset(skip))
        yield from between(grid.splitting(), 0, 0.7)
        if not grid.rows:
            raise InputError("The file has column names but no rows of data.")
        earlier = self.first.columns
        every = [Cells(grid, j, name, self.options, earlier.get(name)) for j, name in enumerate(self.names)]
        return _Body(grid, every, (yield from between(surveying_columns(every, self.options), 0.7, 1)))

    def _totals(self, body: _Body) -> Job[dict[int, str]]:
        """Why each line that summarises others is skipped."""
        found = yield from _summaries(body)
        if self.options.skip_lines:  # A total still counts the rows that were skipped by choice.
            with suppress(InputError):  # They may be skipped because they can't be split.
                whole = yield from self._splitting(self.layout.grid.skip)
                found |= yield from _summaries(whole)
        chosen = {*self.options.keep_lines, *self.options.skip_lines}
        found = {line: found[line] for line in sorted(found) if line not in chosen}
        if doubtful := [line for line, each in found.items() if not each.certain]:
            others = f" So may {counted(len(doubtful) - 1, 'other line')}." if len(doubtful) > 1 else ""
            raise Ambiguity(
                f"Line {doubtful[0]:,} may be the {found[doubtful[0]].statistic} of other rows.{others} "
                "Is it a summary, or data?",
                {"A summary: skip it": {"skip_lines": doubtful}, "Data: keep it": {"keep_lines": doubtful}},
            )
        why = {line: f"the {each.statistic} of other rows" for line, each in found.items()}
        self.notes += [f"Skipped line {line:,}, which is {why[line]}." for line in list(why)[:5]]
        if len(why) > 5:
            self.notes.append(f"Skipped {counted(len(why) - 5, 'more such line')}.")
        return why

    def _check_short_lines(self, grid: Grid) -> None:
        """Only between tabs is it usual to leave off the empty cells at the end of a line."""
        if not grid.short_lines:
            return
        line, columns = grid.short_lines[0], counted(grid.width, "column")
        problem = f"Line {line:,} has fewer values than the table's {columns}"
        if not (self.options.pad or (self.options.pad is None and grid.separator == "\t")):
            raise Ambiguity(
                f"{problem}. Which are missing? Correct the file, unless it is the last ones.",
                {"The last ones": {"pad": True}},
            )
        self.notes.append(f"{problem}. On such lines, the last ones count as missing.")

    def _typing(self, body: _Body) -> Job[tuple[dict[str, Column], dict[str, ColumnReading]]]:
        """The columns that have a heading or a value, and how each was read."""
        points = any(cells.numeric and cells.survey.mark == "." for cells in body.columns)
        units = dict(enumerate(self.layout.units))
        columns, how = {}, {}
        for j, (heading, cells) in enumerate(zip(self.layout.names, body.columns, strict=True)):
            mark, name = self.options.decimal or body.mark_for(cells), cells.name
            if mark is None and cells.first and cells.first.doubtful_mark == cells.survey.doubtful_mark != "":
                mark = cells.first.decimal  # 1,234 means what it did in the first file.
            reader = ColumnReader(cells, self.options, mark, points, units.get(j, ""), self.notes)
            column, read = yield from part(reader.reading(), j, len(body.columns))
            if heading or not column.missing.all():
                columns[name], how[name] = replace(column, own=OwnCells(partial(body.grid.cells, j))), read
                if name and name != heading:
                    which = f"Another “{heading}”" if heading else "A column with no name"
                    self.notes.append(f"{which} is called “{name}”.")
            yield (j + 1) / len(body.columns)
        if not columns:
            raise InputError("The file is empty: it has no values.")
        return columns, how


def _summaries(body: _Body) -> Job[dict[int, Summary]]:
    """By line, the rows that are or may be summaries."""
    lines = body.grid.row_lines()
    odd = np.zeros(len(lines), dtype=bool)
    if np.count_nonzero(after_gap := np.diff(lines) > 1) * 4 < len(lines):
        odd[1:] = after_gap
    raw, unmarked = [], []
    for cells in [cells for cells in body.columns if cells.numeric][:MOST_COLUMNS]:
        form = cells.own_format(body.mark)
        numbers = yield from cells.numbers(form)
        if 4 * len(numbers.unread) <= len(lines) + 4:
            odd[list(numbers.unread)] = True
        raw.append(finite_or_nan(numbers.values))
        unmarked.append(without_markers(raw[-1], cells.markers, form) if cells.markers else raw[-1])
    if not raw:
        return {}
    if 10 * np.count_nonzero(unnumbered := np.isnan(raw[0])) <= len(lines) and body.columns[0].numeric:
        odd |= unnumbered
    for cells in [cells for cells in body.columns if not cells.numeric][:2]:
        odd |= odd_labels((yield from cells.text()))
    found = yield from finding_summaries(np.column_stack(raw), odd)
    if any(cells.markers for cells in body.columns):  # A total may count -999, or leave it out.
        found += yield from finding_summaries(np.column_stack(unmarked), odd)
    return {int(lines[each.row]): each for each in sorted(found, key=lambda each: -each.chance)}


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
