"""Tune, fit and score each model."""
# ruff: noqa: SIM108

import numpy as np
import pandas as pd
from sklearn.metrics import mean_absolute_error, mean_squared_error, zero_one_loss
from sklearn.model_selection import PredefinedSplit

from .. import given
from ..settings import CLASSES, FOLDS, LOSS, SHOW_TEST, THRESHOLD
from .conventions.weights import linear_weights, power_weights
from .data import TARGET, parts, train
from .models import grids, linear, models, tuning
from .validation import rss, tune, tuning_folds

if given.has_powers:
    weights = power_weights
else:
    weights = linear_weights


def choose(name, result):
    """The model, with the value that validation chooses."""
    parameter, _, by, _ = tuning[name]
    rows, folds, values = train, tuning_folds(name, train, FOLDS), grids[name][0]
    if by == "validation":
        rows = pd.concat([train, parts.get("validation")])
        folds = list(PredefinedSplit(np.where(rows["part"] == "validation", 0, -1)).split())
    result["tuning"], result["chosen"], model = tune(name, values, rows, folds)
    for value, error in zip(values, result["tuning"], strict=True):
        print(f"  {parameter} = {value}: validation {LOSS} {error:.10g}")
    print(f"  chosen {parameter} = {result['chosen']}")
    return model


def measures(model, rows):
    y, predicted = rows[TARGET], model.predict(rows)
    if np.isnan(predicted).any():
        return {"rows with no prediction": np.isnan(predicted).sum()}
    if not CLASSES:
        mse, mae = mean_squared_error(y, predicted), mean_absolute_error(y, predicted)
        return {"RMSE": np.sqrt(mse), "MAE": mae, "MSE": mse, "RSS": rss(y, predicted)}
    found = {"error rate": zero_one_loss(y, predicted)}
    if THRESHOLD != 0.5:
        positive = model.predict_proba(rows)[:, 1] >= THRESHOLD
        found[f"error rate at threshold {THRESHOLD}"] = zero_one_loss(y, positive)
    return found


def describe(name, model, result):
    if name in linear:
        features, result["weights"] = weights(model, model["encode"].transform(train))
        for feature, weight in zip(features, result["weights"], strict=True):
            print(f"  weight of {feature!r}:", *(f"{each:.10g}" for each in np.ravel(weight)))
    for part, rows in parts.items():
        if part != "test" or SHOW_TEST:
            result[part] = measures(model, rows)
            print(f"  {part}:", ", ".join(f"{key} {value:.10g}" for key, value in result[part].items()))


def reason(error):
    return str(error).strip().splitlines()[-1]


results, fits = {}, {}
for name, model in models.items():
    print("\n" + name)
    result = {}
    try:
        chosen = choose(name, result) if name in tuning else model
        fit = chosen.fit(train, train[TARGET])
        describe(name, fit, result)
        results[name], fits[name] = result, fit
    except ValueError as error:
        print(f"  could not be fitted. {reason(error)}")
