"""One column's cells, and the two ways of taking them: as numbers and as text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from core.checks import Array
from core.data.column import Column, text_column
from core.data.parse_numbers import (
    JOINT,
    NumberFormat,
    Survey,
    is_currency,
    is_number,
    plain_numbers,
    read_numbers,
)
from core.data.reading import ColumnReading, category_text
from core.files.options import Options
from core.files.split_cells import Grid
from core.jobs import Job, part


@dataclass(frozen=True)
class Numbers:
    """A column's numbers, with markers such as -999 still among them, and the rows that hold words."""

    values: Array
    unread: Sequence[int] = ()


class Cells:
    """One column of a grid, with the options for it and the reading of its namesake in a `first` file."""

    def __init__(self, grid: Grid, j: int, name: str, options: Options, first: ColumnReading | None) -> None:
        self.grid, self.j, self.name, self.first = grid, j, name, first
        self.rules = options.for_column(name)
        self.kind: str | None = self.rules["type"] or (first.type if first else None)
        self.markers = list(dict.fromkeys([*self.rules["missing"], *(first.missing if first else ())]))
        self.not_missing = tuple(self.rules.get("not_missing", first.not_missing if first else ()))
        self.survey = Survey()
        self.plain: Array | None = None  # the numbers, if Python reads every cell as one
        self.has_na = False
        # Markers that go before the cells are read. Numbers stay, since a total may count them.
        self._blanked = {marker for marker in self.markers if not is_number(marker)}
        self._numbers: dict[NumberFormat, Numbers] = {}
        self._text: Column | None = None

    def pieces(self) -> Iterator[tuple[float, str]]:
        """The cells a block at a time, without the blanked markers, and the share of blocks before."""
        words = self._blanked
        for done, block in enumerate(self.grid.blocks):
            joined = self.grid.joined(block, self.j)
            if words:
                joined = JOINT.join("" if cell.strip() in words else cell for cell in joined.split(JOINT))
            yield done / len(self.grid.blocks), joined

    def surveying(self) -> Job[None]:
        parts = []
        for done, block in enumerate(self.grid.blocks):
            cells = block.columns[self.j]
            numbers = plain_numbers(cells) if isinstance(cells, str) else cells
            if numbers is None:
                break
            parts.append(numbers)
            if isinstance(cells, str) and done:
                yield done / len(self.grid.blocks)
        else:
            self.plain = np.concatenate(parts, dtype=np.float64)
            return
        yield from self._surveying_shapes()
        has_unit = any(unit and not is_currency(unit) for unit in self.survey.units)
        if has_unit and not self._blanked.issuperset(self.markers):  # A bare -999 is a word among "3 kg".
            self._blanked = set(self.markers)
            for _ in self._surveying_shapes():
                yield 1.0

    def _surveying_shapes(self) -> Job[None]:
        self.survey = Survey()
        for progress, joined in self.pieces():
            self.survey.add(joined)
            yield progress

    def surveying_points(self) -> Job[None]:
        """Look at how plain numbers were written, until one shows that its point is a decimal point."""
        for block in self.grid.blocks if self.plain is not None else ():
            cells = block.columns[self.j]
            if ("." in cells if isinstance(cells, str) else cells.dtype.kind == "f") and not self.survey.mark:
                self.survey.add(self.grid.joined(block, self.j))
                yield 0.0

    @property
    def numeric(self) -> bool:
        return self.plain is not None or self.survey.mostly_numbers

    @property
    def may_have_thousands_points(self) -> bool:
        """Whether whole numbers such as 950 outgrow all those with a point, as they would 1.234 for 1,234."""
        if self.plain is None:
            return bool(self.survey.doubtful) and self.survey.whole
        whole = self.plain == np.floor(self.plain)
        others = self.plain[~whole & ~np.isnan(self.plain)]
        return bool(len(others) and np.abs(others).max() < np.abs(self.plain[whole]).max(initial=0) / 2 < 500)

    def own_format(self, mark: str | None) -> NumberFormat:
        """The format that the cells show, given the decimal mark of the rest of the file."""
        survey = self.survey
        dash = self.rules.get("dash") or (self.first and self.first.dash)
        dash_is_zero = dash == "zero" if dash else survey.no_money
        mark = self.rules.get("decimal") or survey.mark or mark or "."
        if unit := self._unit_of_heading():
            return NumberFormat(mark, unit, dash_is_zero=dash_is_zero, bare=True)
        return NumberFormat(mark, survey.unit, survey.abbreviated, dash_is_zero)

    def _unit_of_heading(self) -> str | None:
        """The heading's unit, if only some cells repeat it. Under "(%)", a bare 0.5 could mean either."""
        units = self.survey.units
        if len(units) != 2 or "" not in units or "%" in units:
            return None
        unit = max(units, key=len)
        return unit if self.name.endswith((f"({unit})", f"[{unit}]", f"_{unit}", f" in {unit}")) else None

    def numbers(self, form: NumberFormat) -> Job[Numbers]:
        if self.plain is not None and form.unit != "%" and (form.mark == "." or not self.survey.units):
            return Numbers(self.plain)
        if form not in self._numbers:
            parts, unread, rows = [], [], 0
            for progress, joined in self.pieces():
                numbers, positions = read_numbers(joined, form)
                unread += [rows + position for position in positions]
                parts.append(numbers)
                rows += len(numbers)
                yield progress
            self._numbers[form] = Numbers(np.concatenate(parts), unread)
        return self._numbers[form]

    def text(self) -> Job[Column]:
        if self._text is None:
            position: dict[str, int] = {}
            texts: list[str] = []
            codes = []
            for progress, joined in self.pieces():
                cells = joined.split(JOINT)
                for cell in dict.fromkeys(cells):
                    if cell not in position:
                        position[cell] = len(texts)
                        texts.append(category_text(cell, self.markers, self.not_missing))
                        self.has_na |= cell.strip() == "NA" and not texts[-1]
                codes.append(np.fromiter(map(position.__getitem__, cells), np.intp, len(cells)))
                yield progress
            self._text = text_column(np.concatenate(codes), texts)
        return self._text

    def cell(self, row: int) -> str:
        before = 0
        for block in self.grid.blocks:
            if row < before + block.rows:
                break
            before += block.rows
        return self.grid.joined(block, self.j).split(JOINT)[row - before].strip()

    def example(self, row: int) -> str:
        """A cell and its place, for a message."""
        return f"“{self.cell(row)[:40]}” in row {row + 1:,} of the data"


def surveying_columns(every: list[Cells], options: Options) -> Job[str | None]:
    """Survey each column, and return the file's decimal mark: one column's settles another's."""
    for j, cells in enumerate(every):
        yield from part(cells.surveying(), j, len(every))
        if j % 50 == 49:
            yield j / len(every)
    numeric = [cells.survey for cells in every if cells.survey.mostly_numbers]
    commas = any(survey.mark == "," or "," in survey.doubtful for survey in numeric)
    anywhere = commas or options.decimal == "," or every[0].grid.separator not in ", "
    for cells in every:
        if anywhere or cells.rules.get("decimal") == "," or cells.may_have_thousands_points:
            yield from part(cells.surveying_points(), 1, 1)
    shown = {cells.survey.mark for cells in every if cells.numeric and cells.kind != "category"} - {None}
    return options.decimal or (shown.pop() if len(shown) == 1 else None)
