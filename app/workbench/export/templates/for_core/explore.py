"""The numbers behind what you explored. Rows with gaps count wherever they have a value."""

import numpy as np

import core

from .. import given
from ..settings import SHOW_TEST
from .data import table
from .split import split

shown = np.ones(len(table), dtype=bool)
if given.filter:
    shown &= table.where(given.filter)
if given.left_out_rows:
    shown &= ~np.isin(np.arange(len(table)) + 1, given.left_out_rows)
if "test" in split and not SHOW_TEST:
    shown[split["test"]] = False
seen = table
if given.derived:
    for formula in given.derived:
        seen = seen.with_formula(formula)
seen = seen.take(shown)
EVERY_ROW = {"All rows": np.arange(len(seen))}


def values_of(name):
    return seen.numbers(name)


def groups(name, most):
    return core.group_rows(seen, name, most)


def sorted_rows(name, descending, start, stop):
    return np.flatnonzero(shown)[core.sorted_rows(seen, name, descending)[start:stop]] + 1


def summary(names, by=EVERY_ROW):
    return {(name, label): core.describe(values_of(name)[by[label]]) for name in names for label in by}


def categories(names, by=EVERY_ROW):
    def describe(name, rows):
        about = core.summarize(seen.select([name]).take(rows), name)
        commonest = {"commonest": about.labels[0], "its rows": about.counts[0]} if about.distinct else {}
        return {
            "N": len(rows) - about.missing,
            "missing": about.missing,
            "different": about.distinct,
        } | commonest

    return {(name, label): describe(name, by[label]) for name in names for label in by}


def histogram(name, edges, by=EVERY_ROW):
    return {label: np.histogram(values_of(name)[rows], edges)[0] for label, rows in by.items()}


def counts(levels, by=EVERY_ROW):
    return {label: {n: int(np.isin(levels[n], by[label]).sum()) for n in levels} for label in by}


def correlations(names, method):
    return core.correlations(seen.select(names), method)


explored = given.explored
for title, found in explored.items():
    print(title)
    for line in found.items() if isinstance(found, dict) else [[found]]:
        print(*line)
