"""Predict as on the Predict tab: `predictions` has the typed inputs', and `file_predictions` a file's."""

import json

import numpy as np

from . import given
from .for_core.fit import fits
from .for_core.inference import intervals, sound_fits
from .for_core.misses import intervals_from_misses, margins
from .for_core.predict import predict
from .opening import FOLDER

bounders = {}  # for each model that has intervals, the function that gives them
if given.tests:
    bounders |= dict.fromkeys(sound_fits, intervals)
if given.missed:
    bounders |= dict.fromkeys(margins, intervals_from_misses)


def with_intervals(name, cells, bounded):
    """Rows that are not `bounded` are unlike any that the model was tried on, and get NaN."""
    rows, found = predict(name, cells)
    ends = bounders[name](name, rows) if name in bounders else {}
    return found | {what: np.where(np.c_[bounded], each, np.nan) for what, each in ends.items()}


predictions, file_predictions = {}, {}
if given.queries:
    queries = given.queries
    for name in filter(fits.__contains__, queries):
        found = with_intervals(name, queries[name], [name not in given.unbounded])
        predictions[name] = {what: values[0] for what, values in found.items()}
        print(f"\n{name} at {queries[name]}:", {what: each[0].tolist() for what, each in found.items()})
if given.new_rows:
    new_rows = json.loads((FOLDER / "new-rows.json").read_text())  # those that each model can predict
    for name in filter(fits.__contains__, new_rows):
        found = with_intervals(name, new_rows[name]["cells"], new_rows[name]["bounded"])
        file_predictions[name] = {"rows": new_rows[name]["rows"]} | found
        print(f"\n{name} predicts for the new file:", found["predicted"])
