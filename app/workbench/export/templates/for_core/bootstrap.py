"""Resample the linear models, with tuned values held fixed. The numbers are left in `bootstraps`."""

import numpy as np

import core

from .. import given
from ..settings import LEVEL, SEED
from .data import table
from .fit import results
from .models import models, tuning
from .split import ties, train, y

bootstraps = {}
for name in given.resampled:
    if "weights" not in results.get(name, {}):
        continue
    model = models[name].but(**{tuning[name][0]: results[name]["chosen"]} if name in tuning else {})
    kept_to = {key: values[train] for key, values in ties.items()}
    print(f"\nBootstrap of {name}")
    try:
        drawn = core.bootstrap(model, table[train], y[train], given.resamples, SEED, **kept_to)
    except core.InputError as error:
        print(f"  could not be resampled. {error}")
        continue
    bootstraps[name] = {"standard errors": drawn.standard_errors, "intervals": drawn.intervals(LEVEL)}
    for numbers in bootstraps[name].values():
        numbers[drawn.scarce] = np.nan  # These rest on too few rows to resample.
    for what, numbers in bootstraps[name].items():
        print(f"  {what}: {numbers.tolist()}")
