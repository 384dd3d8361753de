"""Compare on the same folds. A tuned model is tuned afresh in each fold, which takes a while."""

from contextlib import suppress

import numpy as np
import pandas as pd
from sklearn.metrics import get_scorer
from sklearn.model_selection import cross_val_score

from ..settings import COMPARE_BY, FOLDS, INNER_FOLDS, LOSS
from .data import TARGET, parts, train
from .fit import fits, reason, results
from .models import BASELINE, baseline, grids, models, tuning
from .validation import SCORING, make_folds, mean_and_se, tune, tuning_folds

if COMPARE_BY == "validation":
    compared = pd.concat([train, parts["validation"]])
    folds = [(np.arange(len(train)), np.arange(len(train), len(compared)))]
else:
    compared, folds = train, make_folds(train, "loo" if COMPARE_BY == "loo" else FOLDS)


def fold_errors(model, folds):
    return -cross_val_score(model, compared, compared[TARGET], scoring=SCORING, cv=folds, error_score="raise")


def tuned_in_each_fold(name):
    for (training, _), values in zip(folds, grids[name][1:], strict=True):
        rows = train.iloc[training]
        yield tune(name, values, rows, tuning_folds(name, rows, INNER_FOLDS))[2]


print(f"\nTraining {LOSS}")
training_errors = {}
for name, fit in fits.items():
    with suppress(ValueError):  # Some rows have no prediction.
        training_errors[name] = -get_scorer(SCORING)(fit, train, train[TARGET])
        print(f"  {name} on its own rows: {training_errors[name]:.10g}")

print(f"\nHeld-out {LOSS}")
fold_models = {}
for name, model in {BASELINE: baseline, **models}.items():
    try:
        if name in tuning:
            each = list(tuned_in_each_fold(name))
            errors = [fold_errors(tuned, [fold])[0] for tuned, fold in zip(each, folds, strict=True)]
        else:
            each, errors = [model] * len(folds), fold_errors(model, folds)
    except ValueError as error:
        print(f"  {name} could not be scored. {reason(error)}")
        continue
    fold_models[name] = each
    mean, se = mean_and_se(errors, folds)
    results.setdefault(name, {}).update(folds=errors, cv=mean)
    print(f"  {name}: {mean:.10g} (standard error {se:.10g})")
