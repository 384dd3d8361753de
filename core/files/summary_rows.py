"""Finding rows that summarise others: totals, means, subtotals and the like.

The evidence is the numbers. For a row that matches a statistic of other rows, we estimate the chance that
an ordinary row would. A tiny chance makes it a summary, and a small one a question. A label can't make a
summary, but one that stands out, in any language, lowers the bar.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile

import numpy as np
from numpy.typing import NDArray

from core.checks import Array, Mask
from core.data.column import Column
from core.jobs import Job
from core.linalg import median

MOST_COLUMNS = 12  # that are examined
LONGEST_BLOCK = 12  # of summaries, one under another
MOST_TRIED = 12  # of the rows that might end one group
CERTAIN, POSSIBLE = 1e-4, 1e-2
STANDING_OUT = 30  # how many times likelier a summary is in a row that stands out
_ALSO_VALUES = ("median", "minimum", "maximum", "count")  # which ordinary rows equal all the time
_TENS = np.array([[10.0**places] for places in range(9)])
_NAMES = re.compile(r"(?i)\b((sub)?totals?|sum|mean|average|median|min(imum)?|max(imum)?|count|sd)\b")


@dataclass(frozen=True)
class Summary:
    row: int
    statistic: str
    chance: float  # of so good a match in an ordinary row

    @property
    def certain(self) -> bool:
        return self.chance < CERTAIN


def odd_labels(column: Column) -> Mask:
    """The rows whose text is of another kind than the rest: blank, not numbered, or alone among repeats."""
    levels, counts, rows = column.levels or (), column.counts(), len(column)
    if len(levels) > 20_000:
        return column.missing & (4 * column.gaps <= rows)
    numbered = np.array([bool(re.search(r"\d", text)) for text in levels], dtype=bool)
    odd = np.array([bool(_NAMES.search(text)) for text in levels], dtype=bool) & (3 * counts <= rows)
    if 2 * counts[numbered].sum() > rows:
        odd |= ~numbered
    if 3 * np.count_nonzero(counts > 1) <= counts[counts > 1].sum() > 0.7 * rows:
        odd |= counts == 1
    return np.append(odd, 4 * column.gaps <= rows)[column.values]


def finding_summaries(values: Array, odd: Mask) -> Job[list[Summary]]:
    """The rows of `values` that are or may be summaries, below what they summarise or above it."""
    rows = np.arange(len(values))
    found: list[Summary] = []
    for direction in (1, -1):
        before = len(found)
        for step, search in enumerate((_Rows.last_block, _Rows.subtotals, _Rows.last_block)):
            if step == 2 and len(found) == before:  # A grand total may show once the subtotals are gone.
                break
            before = len(found)
            rest = np.delete(rows, [each.row for each in found])[::direction] if found else rows[::direction]
            for summary in search(_Rows(values[rest], odd[rest])):
                if summary is not None:
                    found.append(replace(summary, row=int(rest[summary.row])))
                yield 0.0
    if not found and len(values) > 3 and odd[-1] and _dwarfs_the_rest(values):
        return [Summary(len(values) - 1, "sum", POSSIBLE)]  # as when rows were removed after it was added
    return sorted(found, key=lambda each: each.row)


def _dwarfs_the_rest(values: Array) -> bool:
    last, highest = values[-1], np.fmax.reduce(np.abs(values[:-1]), axis=0)
    return bool(2 * np.sum(last / 2 > highest) > np.sum(~np.isnan(last)))


class _Rows:
    """Rows in one order. Each search yields its finds, and None as a pause."""

    def __init__(self, values: Array, odd: Mask) -> None:
        self.values, self.odd = np.asfortranarray(values), odd

    def last_block(self) -> Iterator[Summary | None]:
        """The last few rows, if each is another statistic of all the rows before them."""
        count, best, least = len(self.values), list[Summary](), POSSIBLE
        for cut in range(count - 1, max(count - LONGEST_BLOCK - 1, 1), -1):
            block = self._block(0, cut, count)
            # A sum or a mean further down confirms that the first row is no part of the data.
            confirmed = len(block) == 1 or any(each.statistic not in _ALSO_VALUES for each in block[1:])
            if (
                len(block) == count - cut
                and (confirmed or self.odd[cut])
                and (chance := _joint(block)) <= least
            ):
                best, least = block, chance
            yield None
        yield from (replace(each, chance=least) for each in best)

    def subtotals(self) -> Iterator[Summary | None]:
        """Rows that each summarise the run of rows since the one before."""
        groups, start, count = list[list[Summary]](), 0, len(self.values)
        while True:
            block: list[Summary] = []
            for cut in self._likely_ends(start):
                tried = self._block(start, cut, min(cut + 4, count))
                tried[1:] = takewhile(lambda each: each.certain, tried[1:])  # Data may follow.
                yield None
                if not tried or tried[0].statistic not in (
                    [groups[0][0].statistic] if groups else ["sum", "mean"]
                ):
                    continue
                if _joint(tried) * (1 if self.odd[cut] else cut - start) < 5 * POSSIBLE:
                    block = min(block, tried, key=_joint)
                if _joint(block) < CERTAIN / 10:
                    break
            if not block:
                break
            groups.append(block)
            start = block[-1].row + 1
        throughout = len(groups) > 1 and count - start <= min(LONGEST_BLOCK, count // 4)
        joint = math.prod(map(_joint, groups))
        for block in groups:
            chance = joint if throughout else _joint(block) * count
            lone = len(groups) == 1 and start == count  # That is for `last_block` to judge.
            if not lone and chance < POSSIBLE and (throughout or self.odd[block[0].row] or block[0].row > 4):
                yield from (replace(each, chance=chance) for each in block)

    def _likely_ends(self, start: int) -> Iterator[int]:
        """The first rows that stand out, or are near the sum or the mean of those from `start`."""
        seen, tried = 2, 0
        while start + seen < len(self.values) and tried < MOST_TRIED:
            window = self.values[start : start + 8 * seen]
            filled = ~np.isnan(window)
            with np.errstate(all="ignore"):
                sums = np.where(filled, window, 0.0).cumsum(axis=0)[:-1]
                counts = np.arange(1.0, len(window))[:, None] if filled.all() else filled.cumsum(axis=0)[:-1]
                near = 0.005 * np.abs(window[1:])
                summed = np.sum(np.abs(window[1:] - sums) < near, axis=1)
                averaged = np.sum(np.abs(window[1:] - sums / counts) < near, axis=1)
            cells = np.maximum(filled[1:].sum(axis=1), 1)
            likely = (2 * summed >= cells) | (averaged >= np.maximum(cells, 2))
            ends: NDArray[np.intp] = 1 + np.flatnonzero(likely | self.odd[start + 1 : start + len(window)])
            for end in ends[ends >= seen][: MOST_TRIED - tried].tolist():
                tried += 1
                yield start + end
            seen = len(window)

    def _block(self, start: int, cut: int, stop: int) -> list[Summary]:
        """The rows from `cut` on, for as long as each is a further statistic of the rows start:cut."""
        block: list[Summary] = []
        for row in range(cut, stop):
            if block and np.isnan(self.values[row]).all() and row + 1 < stop:
                block.append(Summary(row, "heading", 1.0))
            elif match := self._match(row, self.values[start:cut], {each.statistic for each in block}):
                block.append(match)
            else:
                break
        while block and block[-1].statistic == "heading":
            block.pop()
        return block

    def _match(self, row: int, others: Array, taken: set[str]) -> Summary | None:
        odd, filled = bool(self.odd[row]), np.flatnonzero(~np.isnan(self.values[row]))
        columns, unexplained, ordinary = [], 0, 0
        for j in filled:
            columns.append(_chances(float(self.values[row, j]), others[:, j], odd))
            unexplained += not columns[-1]
            ordinary += all(name in _ALSO_VALUES for name in columns[-1])
            if unexplained and 2 * ordinary > len(filled):
                return None
        best = None
        for statistic in dict.fromkeys(name for column in columns for name in column if name not in taken):
            matches = [column[statistic] for column in columns if statistic in column]
            weak = statistic in _ALSO_VALUES
            unmatched = len(columns) - len(matches)
            needs_all = weak or (statistic == "standard deviation" and not odd)
            if (needs_all and unmatched) or (statistic != "sum" and unexplained >= len(matches)):
                continue
            chance = math.prod(matches)
            if weak and not odd:
                copy = np.all(others[:, filled] == self.values[row, filled], axis=1).any()
                chance = 1.0 if copy or len(filled) == 1 else chance
            elif unmatched:  # A total may have an average in one column, or a ratio.
                rest = [column for column in columns if statistic not in column]
                chance *= math.prod(min(column.get("sum", 10), column.get("mean", 10)) for column in rest)
                chance = chance * len(columns) if odd else max(chance * len(columns), CERTAIN)
            chance = min(chance / (STANDING_OUT if odd else 1), 1.0)
            if weak:  # An ordinary row can tie with another in every column.
                chance = max(chance, CERTAIN)
            if len(others) < 3 and not odd:
                chance = max(chance, POSSIBLE)
            if best is None or chance < best.chance:
                best = Summary(row, statistic, chance)
        return best


def _joint(block: list[Summary]) -> float:
    return math.prod(each.chance for each in block)


def _chances(value: float, column: Array, odd: bool) -> dict[str, float]:
    """The statistics of the column that round to this value, each with the chance of that by accident."""
    gaps = np.isnan(column)
    others = column[~gaps] if gaps.any() else column
    if (count := len(others)) < 2:
        return {}
    low, high = float(others.min()), float(others.max())
    if max(abs(value), -low, high) > 1e150:
        return {}
    steps = [after - before for before, after in pairwise([*others[-3:].tolist(), value])]
    if steps[0] and max(steps) - min(steps) < 1e-6 * abs(steps[0]):  # 0, 1, 2, 3 ends in its sum and count.
        return {}
    total = float(others.sum())
    deviations = others - total / count
    sd = math.sqrt(deviations @ deviations / count)
    step = max(_last_place(np.array([*others[:30].tolist(), value])), 1e-9 * abs(value))
    middle = (
        2 * max(np.count_nonzero(others < value - step), np.count_nonzero(others > value + step)) <= count
    )
    statistics: dict[str, list[float]] = {
        "sum": [total],
        "mean": [total / count],
        "standard deviation": [sd * math.sqrt(count / (count - 1)), sd],
        "median": [median(others)] if middle else [],
        "minimum": [low],
        "maximum": [high],
        "count": [count],
    }
    beyond = max(low - value, value - high)
    rarity = count**2 if beyond > (high - low) / 2 else count if beyond > 0 else 1
    spread = max(2.5 * sd, abs(value - total / count), step)
    chances = {}
    for name, exact in statistics.items():
        # A spreadsheet adds digits that it doesn't show, so its total can be a little off.
        off = name == "sum" and (step < 1 or abs(value) > 1000) and beyond > 0
        slack = step * (0.5001 + 0.6 * math.sqrt(count) * off)
        if any(abs(value - each) <= slack for each in exact):
            share = np.count_nonzero(np.abs(others - value) <= slack) / count
            chances[name] = min(max(2 * slack / spread / rarity, share), 1.0)
    if "standard deviation" in chances and not odd and value < 9.5 * step:
        chances["standard deviation"] = 1.0  # To one digit, any small value may equal it.
    return chances


def _last_place(numbers: Array) -> float:
    """1 for whole numbers, 0.1 for those with one decimal, and so on."""
    sizes = np.abs(numbers)
    exact = (np.abs(np.rint(numbers * _TENS) / _TENS - numbers) <= 1e-13 * sizes).all(axis=1).tolist()
    return 10.0 ** -exact.index(True) if any(exact) else 1e-9 * float(sizes.max())
