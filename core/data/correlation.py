"""How closely each pair of columns goes together."""

from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from core.checks import Array, check_choice
from core.data.distribution import unit_of
from core.data.table import as_table
from core.jobs import Job, mapping, part, run

METHODS = ("pearson", "spearman")


def correlations(table: Any, method: str = "pearson") -> Array:
    """The correlation of each pair of a table's columns, (D, D), over the rows that have both values.

    NaN where either column is constant in those rows. Costs O(ND²).
    """
    return run(correlating(table, method))


def correlating(table: Any, method: str = "pearson") -> Job[Array]:
    """`correlations`, as a job."""
    table, ranked = as_table(table), check_choice(method, "method", METHODS) == "spearman"
    columns = [table.numbers(name) for name in table.columns]
    # A column with no gaps is prepared once for all its pairs.
    full = [j for j, name in enumerate(table.columns) if not table.column(name).gaps]
    directions = yield from part(mapping(full, lambda j: _direction(columns[j], ranked)), 0, 2)
    whole, found = dict(zip(full, directions, strict=True)), np.empty((len(columns), len(columns)))

    def correlate(pair: tuple[int, int]) -> None:
        i, j = pair
        if i in whole and j in whole:
            u, v = whole[i], whole[j]
        else:
            both = ~(np.isnan(columns[i]) | np.isnan(columns[j]))
            u, v = (_direction(columns[k][both], ranked) for k in (i, j))
        r = float(u @ v)
        found[i, j] = found[j, i] = r if r != r else 1 if i == j else min(max(r, -1), 1)

    yield from part(mapping(combinations_with_replacement(range(len(columns)), 2), correlate), 1, 2)
    return found


def _direction(x: Array, ranked: bool) -> Array:
    """The deviations from the mean, with length 1; NaN if there are none."""
    if not len(x) or x.min() == x.max():
        return np.full(max(len(x), 1), np.nan)
    x = _ranks(x) if ranked else x / unit_of(x)
    x = x - x.mean()
    x -= x.mean()  # what rounding left of the mean, in values close together far from 0
    return x / np.sqrt(x @ x)


def _ranks(x: Array) -> Array:
    """From 0, with equal values sharing the mean of their places."""
    order = np.argsort(x)
    edges = np.flatnonzero(np.diff(x[order], prepend=-np.inf, append=np.inf))
    ranks = np.empty(len(x))
    ranks[order] = np.repeat((edges[:-1] + edges[1:] - 1) / 2, np.diff(edges))
    return ranks
