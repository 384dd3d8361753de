"""Each column's effect, with the others at typical values. The curves are left in `effects`, for plots.py."""

import numpy as np

import core

from .. import given
from ..settings import LEVEL
from .data import table
from .fit import fits
from .split import train

plotted = given.plotted  # each model's columns, with any column that gets a curve for each group
banded = given.banded  # the models whose usual formulas hold
effects = {}
for name in filter(fits.__contains__, plotted):
    effects[name] = {}
    print(f"\nEffects in {name}")
    for column, by in plotted[name].items():
        try:
            effect = core.effect(fits[name], table[train], column, by, LEVEL if name in banded else None)
        except core.InputError as error:
            print(f"  {column!r} has no plot. {error}")
            continue
        at = np.unravel_index(effect.places, effect.x.shape)  # each point's curve, and its place along it
        found = {"x": effect.x[at], "levels": effect.levels, "curves": effect.curve_names[at[0]]}
        found["predicted"] = predicted = effect.predicted[at]
        effects[name][column] = found | ({"band": effect.band[at]} if name in banded else {})
        low, high = np.fmin.reduce(predicted, None), np.fmax.reduce(predicted, None)
        print(f"  {column!r}: from {low:.10g} to {high:.10g}")
