"""Each column's effect, with the others at typical values. The curves are left in `effects`, for plots.py."""

import json

import numpy as np

from .. import given
from ..opening import FOLDER
from ..settings import CLASSES
from .conventions.features import frame
from .fit import fits
from .inference import intervals, sound_fits

plotted = json.loads((FOLDER / "effects.json").read_text())  # the points of each model's plots
effects = {name: plotted[name] for name in fits if name in plotted}
for name, plots in effects.items():
    print(f"\nEffects in {name}")
    for column, found in plots.items():
        rows = found["rows"] = frame(found["rows"], range(len(found["x"])))
        predicted = fits[name].predict_proba(rows) if CLASSES else fits[name].predict(rows)
        predicted = found["predicted"] = predicted[:, 1] if predicted.shape[1:] == (2,) else predicted
        low, high = np.fmin.reduce(predicted, None), np.fmax.reduce(predicted, None)
        print(f"  {column!r}: from {low:.10g} to {high:.10g}")
if given.tests:
    for name in filter(effects.__contains__, sound_fits):
        for found in effects[name].values():
            found["band"] = intervals(name, found["rows"])["mean interval"]
