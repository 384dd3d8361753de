"""Split all the rows, then leave out those that can't be used."""

import numpy as np

import core

from .. import given
from ..settings import SEED, SHUFFLE
from .data import files, table

target = given.target
every_feature = given.features
if given.classifies:
    classes = core.Formula(target, table.columns).column(table).as_category()
    if given.classes:
        y = classes.values
    else:
        labels = classes.cells()
        y = (labels == given.positive).astype(int)
else:
    y = core.target_values(table, target)
if given.content:
    copies = core.same_rows(table, given.content)
if given.by_row:
    ties = {}
if given.by_repeats:
    ties = {"groups": copies}  # A row is held out together with its copies.
if given.by_group:
    # Groups are held out whole. A row that has none is a group of its own.
    codes = core.Formula(given.by, table.columns).column(table).as_category().values
    ties = {"groups": np.where(codes < 0, -1 - np.arange(len(table)), codes)}
if given.by_time:
    # Held-out rows are later than training rows.
    ties = {"time": core.Formula(given.by, table.columns).column(table).numbers("time")}

if given.by_shares:
    if given.by_time:
        dated = core.usable_rows(table, given.by, [], given.filter).rows
        in_order = core.split(len(dated), given.validation, given.test, time=ties["time"][dated])
        split = {part: dated[rows] for part, rows in in_order._asdict().items()}
    else:
        if given.classifies:
            shares = core.split(
                len(table), given.validation, given.test, SHUFFLE, SEED, classes.values, **ties
            )
        else:
            shares = core.split(len(table), given.validation, given.test, SHUFFLE, SEED, **ties)
        split = shares._asdict()
if given.by_files:
    part_of = np.repeat(list(files), [len(each) for each in files.values()])
    split = {part: np.flatnonzero(part_of == part) for part in files}
if given.by_column:
    part_of = core.Formula(given.split_column, table.columns).column(table).as_category().cells()
    marks = given.marks
    split = {part: np.flatnonzero(part_of == mark) for part, mark in marks.items()}

usable = core.usable_rows(table, target, every_feature, given.filter, given.missing).rows
if given.negative:
    usable = usable[np.isin(labels[usable], [given.positive, given.negative])]
if given.by_time:
    usable = usable[np.isfinite(ties["time"][usable])]
parts = {part: np.intersect1d(rows, usable) for part, rows in split.items()}
if given.may_overlap:
    # Leave out the held-out rows that an earlier part has a copy or a group of.
    identities = []
    if given.content:
        identities.append(copies)
    if given.by_group:
        identities.append(ties["groups"])
    seen = parts["train"]
    for part, rows in list(parts.items())[1:]:
        known = np.any([np.isin(ids[rows], ids[seen]) for ids in identities], axis=0)
        parts[part], seen = rows[~known], np.concatenate([seen, rows])
if given.sample:
    shuffled = np.random.default_rng(SEED).permutation(parts["train"])
    parts["train"] = np.sort(shuffled[: given.sample])
if given.left_out_rows:
    LEFT_OUT_ROWS = given.left_out_rows  # by your choice, counted from 1
    parts["train"] = parts["train"][~np.isin(parts["train"] + 1, LEFT_OUT_ROWS)]
train = parts["train"]
print({part: len(rows) for part, rows in parts.items()})
