"""The rows of an effect plot: one column varies, while the others stay at typical values."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.checks import Array, Indices
from core.data.column import Column
from core.data.features import columns_used, operands_of, usable_rows
from core.data.table import Table
from core.errors import InputError

MOST_GROUPS = 8
_POINTS, _POINTS_OF_A_SEASON = 200, 1500
_SHARES = (0.1, 0.5, 0.9)  # the quantiles of a number that each get a curve


@dataclass(frozen=True, eq=False)
class EffectGrid:
    """G curves of P points: one curve, or one for each of some values of the column `by`."""

    column: str
    x: Array  # (G, P): the column's values, over each group's own range; 0, 1, … if it has `levels`
    levels: tuple[str, ...]  # empty for a column that is used as a number
    by: str
    groups: Column | None  # each curve's value of `by`
    held: Table  # one row, with the value of every other column
    rows: Table  # one for each point that can be predicted
    places: Indices  # where those are among the G × P points

    @property
    def curve_names(self) -> NDArray[np.object_]:
        """Each curve's value of `by` in words, (G,); empty text for a single curve."""
        if self.groups is None:
            return np.array([""], dtype=object)
        return np.array([f"{self.by} = {cell}" for cell in self.groups.as_category().cells()], dtype=object)


def effect_grid(table: Table, features: list[str], column: str, by: str | None, missing: str) -> EffectGrid:
    """From the training rows. A point is left out if its formulas have no value, or its categories no row."""
    table = table.select([name for feature in features for name in columns_used(table, feature)])
    for name in filter(None, (column, by)):
        if name not in table:
            raise InputError(f"The model doesn't use “{name}”. It uses: {', '.join(table.columns)}.")
    if by == column:
        raise InputError(f"The curves for “{column}” must be grouped by another column.")
    discrete = discrete_columns(table, features)
    by = _partner(table, features, column, discrete) if by is None else by
    typical = {name: _typical_row(table, name, name in discrete) for name in table.columns}
    groups, members = _groups(table, by, by in discrete)
    if column in discrete:
        codes, rows = _levels(table.column(column))
        x, varied = np.tile(np.arange(len(rows), dtype=float), (len(members), 1)), np.tile(rows, len(members))
        levels = tuple(table.column(column).take(rows).as_category().cells())
        across = table.column(column).take(varied)
        seen = np.concatenate([np.isin(codes[rows], codes[each]) for each in members])
    else:
        points = _POINTS_OF_A_SEASON if any("season(" in name for name in features) else _POINTS
        numbers, levels = table.numbers(column), ()
        ends = [(np.fmin.reduce(numbers[each]), np.fmax.reduce(numbers[each])) for each in members]
        x = np.array([np.linspace(low, high, points) for low, high in ends])
        across, seen = Column(x.ravel()), np.isfinite(x.ravel())
    columns = {name: table.column(name).take(np.full(x.size, row)) for name, row in typical.items()}
    columns[column] = across
    if groups is not None:
        columns[by] = groups.take(np.arange(len(groups)).repeat(x.shape[1]))
    grid = Table(columns)
    places = usable_rows(grid, "0", features, missing="impute" if missing == "impute" else "drop").rows
    places = places[seen[places]]
    if not len(places):
        raise InputError("With the other columns at their typical values, a formula has no finite value.")
    held = {name: table.column(name).take([row]) for name, row in typical.items() if name not in (column, by)}
    return EffectGrid(column, x, levels, by, groups, Table(held), grid.take(places), places)


def discrete_columns(table: Table, features: list[str]) -> dict[str, int]:
    """The columns that are used as categories or have only two values, and how many values each has."""
    operands = [node for feature in features for node in operands_of(table, feature)]
    named = {node.arguments[0].value for node in operands if (node.kind, node.value) == ("call", "category")}
    counts = {}
    for name in dict.fromkeys(name for feature in features for name in columns_used(table, feature)):
        if table.kind(name) == "category" or name in named or not _has_middle(table.numbers(name)):
            counts[name] = len(table.levels(name))
    return counts


def _has_middle(x: Array) -> bool:
    return bool(((np.fmin.reduce(x) < x) & (x < np.fmax.reduce(x))).any())


def _partner(table: Table, features: list[str], column: str, discrete: dict[str, int]) -> str:
    """A column that shares a feature with this one: a small category, or else, for a number, another."""
    shared = (names for feature in features if column in (names := columns_used(table, feature)))
    others = [name for names in shared for name in names if name != column]
    few = [name for name in others if discrete.get(name, MOST_GROUPS + 1) <= MOST_GROUPS]
    return next(iter(few or [name for name in others if discrete.keys().isdisjoint((name, column))]), "")


def _levels(column: Column) -> tuple[Indices, Indices]:
    """Each row's level, with −1 for a gap, and the first row of each level that some row has."""
    codes = column.as_category().values
    found, first = np.unique(codes, return_index=True)
    return codes, first[found >= 0]


def _rows_at(x: Array, shares: tuple[float, ...]) -> Indices:
    """Rows whose values are these quantiles, without repeats of a value."""
    places = [int(share * (np.count_nonzero(~np.isnan(x)) - 1)) for share in shares]
    rows = np.argpartition(x, places)[places]
    return rows[np.unique(x[rows], return_index=True)[1]]


def _typical_row(table: Table, name: str, discrete: bool) -> int:
    """A row with the commonest level, or with the median: the lower one, so that it is a real value."""
    if table.column(name).gaps == len(table):
        raise InputError(f"“{name}” has no value in these rows. Give the rows that the model was fitted to.")
    if not discrete:
        return int(_rows_at(table.numbers(name), (0.5,))[0])
    column = table.column(name).as_category()
    return int(np.argmax(column.values == column.counts().argmax()))


def _groups(table: Table, by: str, discrete: bool) -> tuple[Column | None, list[Any]]:
    """Each curve's value of `by`, and the rows whose range it covers."""
    if not by:
        return None, [slice(None)]
    if not discrete:
        rows = _rows_at(table.numbers(by), _SHARES)
        return table.column(by).take(rows), [slice(None)] * len(rows)
    codes, rows = _levels(table.column(by))
    return table.column(by).take(rows), [codes == code for code in codes[rows]]
