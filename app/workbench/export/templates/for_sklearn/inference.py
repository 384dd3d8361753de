"""Inference by statsmodels, where the usual formulas hold. The numbers are left in `inference`.

A feature that earlier ones make up is left out. As in R, but not in statsmodels, AIC and BIC count σ.
"""

from itertools import permutations

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import stats
from statsmodels.stats.outliers_influence import variance_inflation_factor

from .. import given
from ..settings import CLASSES, LEVEL
from .conventions.features import independent
from .conventions.weights import expanded, plain_powers, power_terms
from .data import TARGET, train
from .fit import fits

tested = given.tested  # for each model, the groups of columns to test as a whole


def features(model, rows):
    """The constant, which is all zeros if there is no intercept, then the features."""
    H = expanded(model, model["encode"].transform(rows))[0]
    return np.column_stack([np.full(len(H), float(model["model"].fit_intercept)), H])


def standardising(H):
    """S, such that H @ S is centred and scaled. On a year and its cube, statsmodels loses every digit."""
    means = np.append(0, H[0, 0] * H[:, 1:].mean(axis=0))
    sizes = np.abs(H - means).max(axis=0)
    S = np.eye(len(means))
    S[0] -= means
    return S / np.where(sizes > 0, sizes, 1)


def regress(H):
    """The labels of its `params` are the columns of H that it uses."""
    H, y = pd.DataFrame(H).iloc[:, independent(H)], train[TARGET].to_numpy()
    return sm.GLM(y, H, sm.families.Binomial()).fit(tol=1e-13) if CLASSES else sm.OLS(y, H).fit()


def weight_table(model, fit):
    """Each weight in the data's own units is a mix of the fitted ones, which is what `t_test` takes."""
    (names, matrix), kept = plain_powers(model), fit.params.index
    S = standardising(features(model, train))[: len(names), : len(names)]
    test = fit.t_test((matrix @ S)[np.ix_(kept, kept)])
    low, high = test.conf_int(1 - LEVEL).T
    columns = {"weight": test.effect, "standard error": test.sd, "t": test.tvalue, "p": test.pvalue}
    columns |= {"low": low, "high": high}
    return pd.DataFrame({what: np.ravel(each) for what, each in columns.items()}, np.array(names)[kept])


def inflation(model):
    """The VIF of each feature, with powers as they are written: x, x², and so on."""
    inputs = zip(model["encode"].transform(train).T, power_terms(model), strict=True)
    columns = [x**power for x, (own, _, _) in inputs for power in range(1, len(own) + 1)]
    H = np.column_stack([np.ones(len(train)), *columns])
    return [variance_inflation_factor(H @ standardising(H), j) for j in range(1, H.shape[1])]


def against(small, big):
    """The statistic and p-value of the likelihood-ratio test or the F test."""
    if CLASSES:
        ratio = small.deviance - big.deviance
        return ratio, stats.chi2.sf(ratio, small.df_resid - big.df_resid)
    return big.compare_f_test(small)[:2]


def infer(model, H, fit, groups):
    count, table = len(fit.params) + (not CLASSES), weight_table(model, fit)
    result = {"standard errors": table["standard error"], "t": table["t"], "p": table["p"]}
    result |= {"intervals": table[["low", "high"]], "VIF": inflation(model)}
    result |= {"AIC": 2 * count - 2 * fit.llf, "BIC": np.log(len(H)) * count - 2 * fit.llf}
    if CLASSES:
        result |= {"overall test": against(regress(H[:, :1]), fit), "odds ratios": np.exp(table["weight"])}
        result["odds ratio intervals"] = np.exp(result["intervals"])
        result["McFadden's R²"] = fit.pseudo_rsquared("mcf")
    else:
        result |= {
            "overall test": (fit.fvalue, fit.f_pvalue),
            "R²": fit.rsquared,
            "adjusted R²": fit.rsquared_adj,
        }
    for feature, columns in groups.items():
        rest = np.delete(H, columns, axis=1)
        is_all = rest.shape[1] == 1
        result[f"test of {feature}"] = result["overall test"] if is_all else against(regress(rest), fit)
    first = fit.get_prediction(fit.model.exog[:3])
    result["mean intervals of the first rows"] = first.conf_int(alpha=1 - LEVEL)
    if not CLASSES:
        result["new intervals of the first rows"] = first.conf_int(obs=True, alpha=1 - LEVEL)
    sway = fit.get_influence()  # A row with leverage 1 has no distance.
    result["largest Cook's distance"] = sway.cooks_distance[0][sway.hat_matrix_diag < 1 - 1e-9].max()
    return result


def intervals(name, rows):
    model, fit = fits[name], sound_fits[name]
    H = features(model, rows) @ standardising(features(model, train))
    at = fit.get_prediction(H[:, fit.params.index])
    found = {"mean interval": at.conf_int(alpha=1 - LEVEL)}
    return found if CLASSES else found | {"new interval": at.conf_int(obs=True, alpha=1 - LEVEL)}


inference, sound_fits = {}, {}
for name, wholes in tested.items():
    if name in fits:
        H = features(fits[name], train)
        H = H @ standardising(H)
        sound_fits[name] = regress(H)
        inference[name] = infer(fits[name], H, sound_fits[name], wholes)
        print(f"\nInference for {name}", weight_table(fits[name], sound_fits[name]).to_string(), sep="\n")
        for what, numbers in list(inference[name].items())[4:]:
            print(f"  {what}: {np.asarray(numbers).tolist()}")

for small, big in permutations(sound_fits, 2):
    less, more = sound_fits[small].model.exog, sound_fits[big].model.exog
    if less.shape[1] < more.shape[1] == len(independent(np.hstack([more, less]))):
        statistic, p = inference[big][f"test against {small}"] = against(sound_fits[small], sound_fits[big])
        print(f"{big} against {small}: statistic {statistic:.10g}, p = {p:.10g}")
