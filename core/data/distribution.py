"""How one column's values are spread, in all the rows or in groups of them. NaN counts as missing."""

import math
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np

from core.checks import Array, Indices, check_whole
from core.data.column import Column, column_of, number_text
from core.data.table import Table
from core.jobs import Job, mapping
from core.linalg import chunks

_WHISKER = 1.5  # interquartile ranges
_QUANTILES_AT_ONCE = 20_000


@dataclass(frozen=True)
class Description:
    """What too few values can't tell is NaN."""

    count: int
    missing: int
    mean: float = math.nan
    sd: float = math.nan  # dividing by N − 1
    low: float = math.nan
    q1: float = math.nan  # quartiles interpolate, as in NumPy, pandas and R
    median: float = math.nan
    q3: float = math.nan
    high: float = math.nan
    low_whisker: float = math.nan  # the furthest values within 1.5 interquartile ranges of the box
    high_whisker: float = math.nan
    outliers: int = 0  # how many lie beyond the whiskers


def describe(values: Any) -> Description:
    """The mean, standard deviation, quartiles and box plot of some numbers. Costs O(N)."""
    every = column_of(values, "values").numbers("values")
    x = every[~np.isnan(every)]
    if not len(x):
        return Description(0, len(every))
    low, high, unit = float(x.min()), float(x.max()), unit_of(x)
    x = x / unit
    mean = low if low == high else float(x.mean()) * unit
    sd = math.nan if len(x) < 2 else 0.0 if low == high else float(x.std(ddof=1)) * unit
    q1, median, q3 = np.quantile(x, [0.25, 0.5, 0.75]).tolist()
    near = x[(x >= q1 - _WHISKER * (q3 - q1)) & (x <= q3 + _WHISKER * (q3 - q1))]
    box = (unit * q1, unit * median, unit * q3)
    whiskers = (unit * min(float(near.min()), q1), unit * max(float(near.max()), q3))
    return Description(len(x), len(every) - len(x), mean, sd, low, *box, high, *whiskers, len(x) - len(near))


def finding_normal_quantiles(values: Array) -> Job[Array]:
    """The textbook's `normal_quantiles`, a piece at a time. Only half are worked out, as they mirror."""
    order = np.argsort(values, kind="stable")[: np.count_nonzero(~np.isnan(values))]
    n, quantiles = len(order), np.full(len(values), np.nan)
    c, half = 3 / 8 if n <= 10 else 1 / 2, (n + 1) // 2

    def place(some: slice) -> None:
        ranks = np.arange(some.start, some.stop)
        lower = np.array(list(map(NormalDist().inv_cdf, ((ranks + 1 - c) / (n + 1 - 2 * c)).tolist())))
        quantiles[order[n - 1 - ranks]], quantiles[order[ranks]] = -lower, lower

    yield from mapping(chunks(0, half, _QUANTILES_AT_ONCE), place)
    return quantiles


def unit_of(x: Array) -> float:
    """A power of two near the largest size. Dividing by it is exact, and keeps squares from overflowing."""
    return math.ldexp(1, math.frexp(float(max(x.max(), -x.min())))[1] - 1)


def bin_edges(values: Any, bins: int = 20) -> Array:
    """Round edges for about this many equal bins, for np.histogram. No bin splits a whole number."""
    bins, every = (
        check_whole(bins, "The number of bins", least=1),
        column_of(values, "values").numbers("values"),
    )
    x = every[~np.isnan(every)]
    low, high = (float(x.min()), float(x.max())) if len(x) else (0.0, 0.0)
    wanted = high / bins - low / bins
    if wanted <= max(1e-13 * max(high, -low), 1e-300):  # one value, or too narrow a range for round numbers
        room = max(1e-3 * abs(low), 0.5)
        return np.array([low - room, high + room])
    if wanted < 1.5 and (x == np.floor(x)).all():
        return low - 0.5 + np.arange(high - low + 2)
    power = math.floor(math.log10(wanted))
    step = min((1, 2, 5, 10), key=lambda step: abs(math.log(wanted / 10.0**power / step)))
    first, last = (math.floor(end / 10.0**power / step) for end in (low, high))
    # Read as decimals, so that the edge at 0.3 is the 0.3 of the data.
    edges = np.array([float(f"{k * step}e{power}") for k in range(first - 1, last + 3)])
    edges = edges[np.searchsorted(edges, low, "right") - 1 : np.searchsorted(edges, high, "right") + 1]
    return edges.clip(-np.finfo(float).max, np.finfo(float).max)


def group_rows(table: Table, name: str, most: int = 8) -> dict[str, Indices]:
    """The rows of each value of a column, in at most `most` groups, and then "(missing)" if any are.

    With more values than that, the rarest categories join "(others)", and numbers are cut at their quartiles.
    """
    column, most = table.column(name), check_whole(most, "The number of groups", least=4)
    groups: dict[str, Indices] = {}
    found = _of_categories(column, most) if column.kind == "category" else _of_numbers(column, name, most)
    for label, rows in [*found, ("(missing)", np.flatnonzero(column.missing))]:
        while label in groups:
            label += "′"
        if len(rows):
            groups[label] = rows
    return groups


def _of_categories(column: Column, most: int) -> list[tuple[str, Indices]]:
    counts, levels = column.counts(), column.levels or ()
    used = int(np.count_nonzero(counts))
    own = np.sort(np.argsort(-counts, kind="stable")[: used if used <= most else most - 1])
    others = np.flatnonzero(~np.isin(column.values, own) & ~column.missing)
    return [*((levels[i], np.flatnonzero(column.values == i)) for i in own), ("(others)", others)]


def _of_numbers(column: Column, name: str, most: int) -> list[tuple[str, Indices]]:
    x = column.numbers(name)
    known = x[~np.isnan(x)]
    few = len(np.unique(known[:1000])) <= most and len(tops := np.unique(known)) <= most
    tops = tops if few else np.quantile(known, [0.25, 0.5, 0.75, 1])
    codes = np.searchsorted(tops, x)

    def text(row: int) -> str:
        if column.levels is not None:
            return column.levels[column.values[row]]
        return number_text(float(x[row]) if few else float(f"{x[row]:.7g}"))

    members = [rows for code in range(len(tops)) if len(rows := np.flatnonzero(codes == code))]
    ends = ((text(rows[x[rows].argmin()]), text(rows[x[rows].argmax()])) for rows in members)
    return [(" to ".join(dict.fromkeys(pair)), rows) for pair, rows in zip(ends, members, strict=True)]


def sorted_rows(table: Table, name: str, descending: bool = False) -> Indices:
    """The rows in the order of a column. Equal values keep their order, and missing ones come last."""
    column = table.column(name)
    keys = (
        np.where(column.missing, np.nan, column.values) if column.kind == "category" else table.numbers(name)
    )
    return np.argsort(-keys if descending else keys, kind="stable")
