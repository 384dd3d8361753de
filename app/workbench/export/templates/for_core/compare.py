"""Compare the models on the same folds of the training rows.

To be compared fairly, a tuned model tunes itself afresh inside each fold: nested cross-validation.
"""

import numpy as np

import core

from ..settings import CLASSES, COMPARE_BY, FOLDS, INNER_FOLDS, LOSS, SEED, SHUFFLE
from .data import table
from .fit import fits, make_folds, results
from .models import BASELINE, models, tuning
from .split import parts, ties, train, y

if COMPARE_BY == "validation":
    rows = np.concatenate([train, parts["validation"]])
    folds = core.hold_out(len(rows), range(len(train), len(rows)))
    kept_to = {name: values[rows] for name, values in ties.items()}
else:
    rows, folds, kept_to = train, make_folds("loo" if COMPARE_BY == "loo" else FOLDS), {}

print(f"\nTraining {LOSS}")
training_errors = {}
for name, fit in fits.items():
    training_errors[name] = core.run(fit.scoring(table[train], y[train], core.LOSSES[LOSS]))
    print(f"  {name} on its own rows: {training_errors[name]:.10g}")

print(f"\nHeld-out {LOSS}")
scored, compared = {}, {}
for name, model in {BASELINE: core.Baseline(CLASSES), **models}.items():
    if name in tuning:
        parameter, values, by, rule = tuning[name]
        inner = "loo" if by == "loo" else INNER_FOLDS
        model = core.Tuned(model, parameter, values, inner, SHUFFLE, SEED, LOSS, rule, **kept_to)
    try:
        found = core.cross_validate(model, table[rows], y[rows], folds, loss=LOSS)
    except core.InputError as error:
        print(f"  {name} could not be scored. {error}")
        continue
    if found.usable:
        scored[name], compared[name] = found, model
        results.setdefault(name, {}).update(folds=found.errors, cv=found.mean)
    else:
        print(f"  {name} could not be scored.", *found.notes)

if scored:
    comparison = core.Comparison(scored)
    for name in comparison.ranking:
        print(f"  {name}: {comparison[name].mean:.10g} (standard error {comparison[name].se:.10g})")
    print(comparison.verdict)
