"""Where the usual intervals don't hold: about the share LEVEL of new rows fall within these `margins`.

They come from the misses on the held-out rows above, so they are for new rows that are like those.
"""

import numpy as np

import core

from .. import given
from ..settings import LEVEL
from .compare import compared, folds, kept_to, rows
from .data import table
from .fit import fits
from .split import y


def intervals_from_misses(name, rows):
    return {"new interval": np.add.outer(fits[name].predict(rows), [-margins[name], margins[name]])}


margins = {}
for name in filter(compared.__contains__, given.missed):
    misses = core.held_out_misses(compared[name], table[rows], y[rows], folds, **kept_to)
    if misses.count < misses.fewest(LEVEL):
        print(f"\n{name} has too few held-out misses for an interval.")
    else:
        margins[name] = misses.margin(LEVEL)
        print(f"\nA new row's interval by {name}: its prediction ± {margins[name]:.10g}")
