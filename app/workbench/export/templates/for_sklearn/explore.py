"""The numbers behind what you explored. explored.csv has the rows that the Explore tab showed.

Dates are decimal years, and categories and groups are numbered in order.
"""

import json

import numpy as np
import pandas as pd

from .. import given
from ..opening import FOLDER

SEEN_COLUMNS = given.explored_columns
seen = pd.read_csv(FOLDER / "explored.csv", header=0, names=SEEN_COLUMNS, index_col=0)
EVERY_ROW = {"All rows": seen.index}


def values_of(name):
    return seen[name].to_numpy(dtype=float)


def groups(codes, labels):
    return {label: seen.index[seen[codes] == code] for code, label in enumerate(labels)}


def sorted_rows(name, descending, start, stop):
    return seen[name].sort_values(ascending=not descending, kind="stable").iloc[start:stop]


def summary(names, by=EVERY_ROW):
    return pd.DataFrame({(n, label): seen.loc[by[label], n].describe() for n in names for label in by}).T


def categories(names, by=EVERY_ROW):
    levels = json.loads((FOLDER / "levels.json").read_text())  # what each column's numbers stand for
    named = {n: pd.Categorical.from_codes(seen[n].fillna(-1).astype(int), levels[n]) for n in names}
    texts = pd.DataFrame(named, seen.index)
    return pd.DataFrame({(n, label): texts.loc[by[label], n].describe() for n in names for label in by}).T


def histogram(name, edges, by=EVERY_ROW):
    found = {label: np.histogram(seen.loc[rows, name].dropna(), edges)[0] for label, rows in by.items()}
    return pd.DataFrame(found, index=pd.IntervalIndex.from_breaks(edges, closed="left"))


def counts(levels, by=EVERY_ROW):
    return pd.DataFrame({label: {n: levels[n].isin(by[label]).sum() for n in levels} for label in by})


def correlations(names, method):
    return seen[names].corr(method)


explored = given.explored
for title, found in explored.items():
    print(title, found.to_string(), sep="\n")
