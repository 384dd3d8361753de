"""Predict as on the Predict tab: `predictions` has the typed inputs', and `file_predictions` a file's."""

import json

import numpy as np

import core

from .. import given
from ..opening import FOLDER
from .data import table
from .fit import fits
from .inference import intervals, sound_fits
from .misses import intervals_from_misses, margins

bounders = {}  # for each model that has intervals, the function that gives them
if given.tests:
    bounders |= dict.fromkeys(sound_fits, intervals)
if given.missed:
    bounders |= dict.fromkeys(margins, intervals_from_misses)


def predict(name, cells, bounded):
    """Rows that are not `bounded` get NaN for their intervals."""
    rows, fit = core.Table(cells), fits[name]
    for column in rows.columns:
        rows = rows.with_kind(column, table.kind(column))
    found = {"predicted": fit.predict(rows)}
    if hasattr(fit.model_, "predict_proba"):
        found["probabilities"] = fit.predict_proba(rows)
    ends = bounders[name](name, rows) if name in bounders else {}
    return found | {what: np.where(np.c_[bounded], each, np.nan) for what, each in ends.items()}


predictions, file_predictions = {}, {}
if given.queries:
    queries = given.queries
    unbounded = given.unbounded  # the models that were never tried on such inputs
    for name in filter(fits.__contains__, queries):
        found = predict(name, queries[name], [name not in unbounded])
        predictions[name] = {what: values[0] for what, values in found.items()}
        print(f"\n{name} at {queries[name]}:", {what: each[0].tolist() for what, each in found.items()})
if given.new_rows:
    new_rows = json.loads((FOLDER / "new-rows.json").read_text())  # those that each model can predict
    for name in filter(fits.__contains__, new_rows):
        found = predict(name, new_rows[name]["cells"], new_rows[name]["bounded"])
        file_predictions[name] = {"rows": new_rows[name]["rows"]} | found
        print(f"\n{name} predicts for the new file:", found["predicted"])
