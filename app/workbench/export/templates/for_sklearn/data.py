"""Read the rows that the page uses, each marked with its part of the split.

Formulas are already worked out, dates are decimal years, and classes are numbered. A positive one is 1.
"""

import pandas as pd

from .. import given
from ..opening import FOLDER

if given.credit:
    DATA_SET = given.credit
if given.left_out_rows:
    # You left out these rows of the original data, counted from 1, so none of them is a training row.
    LEFT_OUT_ROWS = given.left_out_rows
COLUMNS = given.columns
CATEGORIES = given.categories
TEXT = given.texts
TARGET = COLUMNS[1]
TIES = given.ties  # the column, if any, that gives each row's group or time
data = pd.read_csv(
    FOLDER / "data.csv",
    header=0,
    names=COLUMNS,
    dtype=dict.fromkeys(TEXT, object),
    keep_default_na=False,
    na_values=[""],
)
if given.guarded:
    # In the file, an apostrophe keeps a spreadsheet from running these.
    for column, originals in given.guarded.items():
        data[column] = data[column].replace(originals)
parts = dict(list(data.groupby("part", sort=False)))
train = parts["train"]
print({part: len(rows) for part, rows in parts.items()})
