"""Where the usual intervals don't hold: about the share LEVEL of new rows fall within these `margins`.

They come from the misses on the held-out rows above, so they are for new rows that are like those.
"""

import numpy as np
import pandas as pd
from sklearn.base import clone

from .. import given
from ..settings import LEVEL
from .compare import compared, fold_models, folds
from .data import TARGET, TIES
from .fit import fits


def held_out_misses(name):
    """Like `cross_val_predict`, but the folds need not hold every row, and each may have its own tuning."""
    for model, (training, held) in zip(fold_models[name], folds, strict=True):
        known, new = compared.iloc[training], compared.iloc[held]
        yield (new[TARGET] - clone(model).fit(known, known[TARGET]).predict(new)).abs()


def intervals_from_misses(name, rows):
    return {"new interval": np.add.outer(fits[name].predict(rows), [-margins[name], margins[name]])}


margins = {}
for name in filter(fold_models.__contains__, given.missed):
    misses = pd.concat(held_out_misses(name)).sort_values()
    # The ⌈LEVEL (n + 1)⌉-th smallest of n. The rows of one group or time share a place.
    units = compared.loc[misses.index, TIES] if TIES else misses.index.to_series()
    places = (1 / units.map(units.value_counts())).cumsum()
    enough = misses[places >= LEVEL * (units.nunique() + 1) - 1e-9]
    if enough.empty:
        print(f"\n{name} has too few held-out misses for an interval.")
    else:
        margins[name] = enough.iloc[0]
        print(f"\nA new row's interval by {name}: its prediction ± {margins[name]:.10g}")
