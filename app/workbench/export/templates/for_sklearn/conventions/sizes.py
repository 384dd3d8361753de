"""The features that each size or λ keeps, and λ in glmnet's terms."""

import numpy as np
from sklearn.compose import TransformedTargetRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge, lars_path

from ..data import train
from ..validation import rss
from .weights import input_names


def innermost(model):
    """The fitted estimator at the end of a pipeline, without its wrappers."""
    estimator = getattr(model["model"], "regressor_", model["model"])
    return getattr(estimator, "estimator_", estimator)


def stepwise(X, y, direction):
    """The subset of each size, and its RSS. One search passes through them all."""

    def error(columns):
        if not columns:
            return len(y) * y.var()
        return rss(y, LinearRegression(tol=1e-13).fit(X[:, columns], y).predict(X[:, columns]))

    every = set(range(X.shape[1]))
    subsets = [[] if direction == "forward" else sorted(every)]
    for _ in every:
        moves = sorted(every - set(subsets[-1])) if direction == "forward" else subsets[-1]
        subsets.append(min((sorted(set(subsets[-1]) ^ {j}) for j in moves), key=error))
    return [(subset, error(subset)) for subset in sorted(subsets, key=len)]


def subset_sizes(model, y, separate):
    """Mallows' Cp takes σ² from the fit to every feature. As in R, AIC and BIC count σ as a parameter."""
    X, N, names = model[:2].transform(train), len(y), input_names(model)
    each = stepwise(X, y, model["select"].direction)[: np.linalg.matrix_rank(X) + 1]
    variance = each[-1][1] / (N - len(each)) if len(each) < N else np.nan
    for p, (subset, error) in enumerate(each, 1):
        deviance = N * (np.log(2 * np.pi * error / N) + 1)
        criteria = {
            "Cp": float(error / variance - N + 2 * p),
            "AIC": float(deviance + 2 * (p + 1)),
            "BIC": float(deviance + np.log(N) * (p + 1)),
        }
        yield {"features": [names[j] for j in subset], "RSS": float(error)} | (criteria if separate else {})


def has_constant(model):
    """Whether the intercept is the weight of a column of ones, and so is penalised."""
    return model.named_steps.get("constant", "passthrough") != "passthrough"


def lasso_sizes(model, estimator, y):
    """Between two knots of the path, the same features are in use. λ is 2N times lars_path's alpha."""
    X, constant = model[:-1].transform(train), int(has_constant(model))
    if estimator.fit_intercept or isinstance(model["model"], TransformedTargetRegressor):
        y = y - y.mean()
    alphas, _, path = lars_path(X - estimator.fit_intercept * X.mean(axis=0), y, method="lasso")
    knots, sizes = (2 * len(y) * alphas).tolist(), np.abs(path[constant:])
    used = sizes > 1e-12 * sizes.max(axis=1, keepdims=True)  # A weight that leaves is 0 but for rounding.
    yield {"count": 0, "above": knots[0], "below": np.inf}
    for i, count in enumerate((used[:, 1:] | used[:, :-1]).sum(axis=0).tolist()):
        yield {"count": count, "above": knots[i + 1], "below": knots[i]}


def penalties(estimator, y):
    """glmnet divides y by its spread before it fits, which changes its ridge penalty."""
    own = estimator.get_params()
    if isinstance(estimator, LogisticRegression):
        l1, l2, shown = 0, own.get("alpha") or 1 / own["C"], ["alpha" if "alpha" in own else "C"]
    else:
        spread = np.sqrt(np.mean((y - estimator.fit_intercept * y.mean()) ** 2))
        share = 0 if isinstance(estimator, Ridge) else estimator.l1_ratio
        total = estimator.alpha * (1 if isinstance(estimator, Ridge) else len(y))
        l1, l2 = total * share, total * (1 - share) * spread
        shown = ["alpha", "l1_ratio"] if 0 < share < 1 else ["alpha"]
    if l1 + l2:
        yield {type(estimator).__name__: {key: own[key] for key in shown}}
        yield {"glmnet": {"alpha": float(l1 / (l1 + l2)), "lambda": float((l1 + l2) / len(y))}}
