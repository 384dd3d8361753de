"""The weights side by side, the features that each size or λ keeps, and λ in glmnet's terms."""

import pandas as pd
from sklearn.linear_model import ElasticNet, Lasso, LogisticRegression, Ridge

from .. import given
from .conventions.sizes import has_constant, innermost, lasso_sizes, penalties, subset_sizes
from .data import TARGET, train
from .fit import fits, results, weights

side_by_side = {}
for name, fit in fits.items():
    if "weights" in results[name]:
        for feature, weight in zip(*weights(fit, fit["encode"].transform(train)), strict=True):
            side_by_side.setdefault(feature, {})[name] = weight
print("\nWeights side by side", pd.DataFrame(side_by_side).T.to_string(na_rep=""), sep="\n")

choices, y = {name: {} for name in fits}, train[TARGET].to_numpy()
if given.has_subset:
    SEPARATE = given.by_row  # Cp, AIC and BIC count each row as a separate case.
    for name, model in fits.items():
        if "select" in model.named_steps:
            choices[name]["sizes"] = list(subset_sizes(model, y, SEPARATE))
if given.has_lasso:
    for name, model in fits.items():
        if isinstance(innermost(model), Lasso):
            choices[name]["path"] = list(lasso_sizes(model, innermost(model), y))
if given.has_penalty:
    for name, model in fits.items():
        if isinstance(innermost(model), Ridge | ElasticNet | LogisticRegression) and not has_constant(model):
            choices[name]["penalty"] = list(penalties(innermost(model), y))
for name, found in choices.items():
    for what, lines in found.items():
        print(f"\n{name}: {what}", *lines, sep="\n  ")
