"""How far to trust the fits for which the usual formulas hold. The numbers are left in `inference`."""

from itertools import permutations

import numpy as np

import core

from .. import given
from ..settings import CLASSES, LEVEL
from .data import table
from .models import models
from .split import train, y

tested = given.tested  # each model, with the groups of features to test as a whole


def intervals(name, rows):
    kinds = ["mean"] if CLASSES else ["mean", "new"]
    return {f"{kind} interval": sound_fits[name].predict_interval(rows, kind, LEVEL) for kind in kinds}


def infer(fit, groups):
    found, rows = fit.inference_, fit.influence(table[train], y[train])
    result = {"standard errors": found.standard_errors, "t": found.t, "p": found.p_values}
    result |= {"intervals": found.intervals(LEVEL), "VIF": found.vif, "AIC": found.aic, "BIC": found.bic}
    result["overall test"] = found.overall[:2]
    if CLASSES:
        result |= {
            "odds ratios": found.odds_ratios,
            "odds ratio intervals": found.odds_ratio_intervals(LEVEL),
        }
        result["McFadden's R²"] = found.pseudo_r_squared
    else:
        result |= {"R²": found.r_squared, "adjusted R²": found.adjusted_r_squared}
    for feature, group in groups.items():
        result[f"test of {feature}"] = core.drop_test(fit, table[train], y[train], group)[:2]
    for kind in ["mean"] if CLASSES else ["mean", "new"]:
        result[f"{kind} intervals of the first rows"] = fit.predict_interval(table[train[:3]], kind, LEVEL)
    result["largest Cook's distance"] = np.fmax.reduce(rows.cooks_distance)
    return result


inference, sound_fits = {}, {}
for name, wholes in tested.items():
    sound_fits[name] = models[name].but().fit(table[train], y[train])
    inference[name] = infer(sound_fits[name], wholes)
    print(f"\nInference for {name}:", ["(intercept)", *sound_fits[name].feature_names()])
    for what, numbers in inference[name].items():
        print(f"  {what}: {np.asarray(numbers).tolist()}")

for small, big in permutations(sound_fits, 2):
    try:
        test = core.nested_test(sound_fits[small], sound_fits[big], table[train])
    except core.InputError:  # They are not nested.
        continue
    inference[big][f"test against {small}"] = test[:2]
    print(f"{big} against {small}: {test.name} = {test.statistic:.10g}, p = {test.p_value:.10g}")
