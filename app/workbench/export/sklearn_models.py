"""Each of the workbench's models as the steps of a scikit-learn pipeline."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from app.workbench.export.literals import Call, Code
from app.workbench.state.spec import ModelSpec

_PLAIN_DEGREE = 4  # above it, an unpenalised fit to plain powers loses digits
_RANK_CUT = 1e-13  # LinearRegression's own 1e-6 takes real features, such as a year and its square, for one


Steps = dict[str, Call]
Values = Mapping[str, Any]  # a model's parameters


@dataclass(frozen=True)
class Inputs:
    """What decides whether scikit-learn's own class gives the page's numbers."""

    width: int  # after encoding
    one_number: bool  # a single input, with more than two values
    may_tie: bool  # some rows may be equally far from another
    degrees: tuple[int, ...]  # every degree that is tried
    dependent: bool  # some features may be made up of others, and are then set to 0


def lacking(spec: ModelSpec) -> str:
    """What scikit-learn would need to give this model's numbers; empty if it has all of it."""
    kind, changed = spec.type, {*dict(spec.parameters), spec.tune}
    if not kind.sklearn:
        return kind.sklearn_lacks or kind.label
    if spec.tune == "search" or spec.values.get("search") in ("both", "all"):
        return "search of all subsets, or in both directions"
    if "max_iterations" in kind.controls and changed & {"start", "step", "tolerance", "max_iterations"}:
        return "solver that takes the same steps"
    return "kd-tree that trades error for work" if "tolerance" in changed else ""


def has_weights(spec: ModelSpec) -> bool:
    return spec.type.sklearn not in ("neighbors", "vote", "local")


def steps_of(spec: ModelSpec, changes: Values, inputs: Inputs) -> Steps:
    """The steps after the encoder, from the function below that the model's kind names."""
    return globals()[spec.type.sklearn]({**spec.values, **changes}, inputs)


def least_squares(v: Values, inputs: Inputs) -> Steps:
    fixed = {"fit_intercept": False} if v["intercept"] is False else {}
    return _unpenalised(Call("LinearRegression", **fixed, tol=_RANK_CUT), v, inputs)


def quantile(v: Values, inputs: Inputs) -> Steps:
    return _unpenalised(Call("QuantileRegressor", quantile=v["q"], alpha=0), v, inputs)


def ridge(v: Values, inputs: Inputs) -> Steps:
    if v["lam"] == 0:
        return least_squares(v, inputs)
    return _penalised(Call("Ridge", alpha=v["lam"], **_intercept(v), solver="svd"), v, inputs)


def lasso(v: Values, inputs: Inputs) -> Steps:
    if v["lam"] == 0:
        return least_squares(v, inputs)
    estimator = Call("Lasso", **_intercept(v), precompute=True, tol=1e-13, max_iter=Code("10**6"))
    return _penalised(Call("WithLambda", estimator=estimator, lam=v["lam"]), v, inputs)


def elastic_net(v: Values, inputs: Inputs) -> Steps:
    if v["lam"] == 0 or v["mix"] == 0:
        return ridge(v, inputs)
    estimator = Call("ElasticNet", **_intercept(v), precompute=True, tol=1e-13, max_iter=Code("10**6"))
    return _penalised(Call("WithMix", estimator=estimator, lam=v["lam"], mix=v["mix"]), v, inputs)


def logistic(v: Values, inputs: Inputs) -> Steps:
    penalty = Call("**l2_penalty", v["lam"])
    solver = "newton-cg" if inputs.dependent else "newton-cholesky"  # which can't take a column of zeros
    return _penalised(Call("LogisticRegression", penalty, solver=solver, tol=1e-12), v, inputs)


def stepwise(v: Values, inputs: Inputs) -> Steps:
    select = Call("Stepwise", n_features_to_select=v["size"], direction=v["search"])
    return _scaler("standard") | {"select": select, "model": Call("LinearRegression", tol=_RANK_CUT)}


def local(v: Values, inputs: Inputs) -> Steps:
    scale = v["scale"]
    if scale == "auto":
        scale = "standard" if inputs.width > 1 else "none"
    model = Call("Local", bandwidth=v["bandwidth"], kernel=v["kernel"], degree=v.get("degree", 0))
    return _scaler(scale) | {"model": model}


def neighbors(v: Values, inputs: Inputs) -> Steps:
    return _nearest("KNeighborsRegressor", "TiedNeighbors", v, inputs)


def vote(v: Values, inputs: Inputs) -> Steps:
    return _nearest("KNeighborsClassifier", "TiedVote", v, inputs)


def _intercept(v: Values) -> dict[str, bool]:
    """A penalised intercept is the weight of a constant column, so the estimator fits none of its own."""
    return {} if v["intercept"] is True else {"fit_intercept": False}


def _unpenalised(model: Call, v: Values, inputs: Inputs) -> Steps:
    free = v.get("intercept", True) is not False
    steps = _powers(v["degree"], inputs)
    if steps and free:  # then shifting the input changes no prediction
        if steps["powers"].name == "PolynomialFeatures" and max(inputs.degrees) <= _PLAIN_DEGREE:
            steps = {"center": Call("StandardScaler")} | steps
        else:
            steps = {"powers": Call("Powers", degree=v["degree"], stable=True)}
    return steps | _scaler("standard", center=free) | {"model": model}


def _penalised(model: Call, v: Values, inputs: Inputs) -> Steps:
    intercept = v.get("intercept", True)
    steps = _powers(v["degree"], inputs) | _scaler(v["scale"], center=intercept is not False)
    if intercept in ("penalized", "centered"):
        steps["constant"] = Call("FunctionTransformer", Code("add_dummy_feature"))
    if intercept == "centered":
        centring = Call("StandardScaler", with_std=False)
        model = Call("TransformedTargetRegressor", regressor=model, transformer=centring)
    return steps | {"model": model}


def _nearest(own: str, tied: str, v: Values, inputs: Inputs) -> Steps:
    estimator = Call(
        own,
        n_neighbors=v["k"],
        **({"weights": "distance"} if v["weights"] == "distance" else {}),
        **({"p": 1} if v["distance"] == "manhattan" else {}),
        algorithm="kd_tree",
    )
    extras = {"feature_weights": v["feature_weights"]} if v["feature_weights"] else {}
    if v["weights"] == "kernel":
        extras |= {"kernel": v["kernel"], "bandwidth": v["bandwidth"]}
    scaler = _scaler(v["scale"])
    if not extras and not inputs.may_tie:
        return scaler | {"model": estimator}
    return {"model": Call(tied, estimator=estimator, scaler=scaler.get("scale"), ties=v["ties"], **extras)}


def _powers(degree: int, inputs: Inputs) -> Steps:
    if set(inputs.degrees) == {1}:
        return {}
    if inputs.one_number and min(inputs.degrees) > 0:
        return {"powers": Call("PolynomialFeatures", degree=degree, include_bias=False)}
    return {"powers": Call("Powers", degree=degree)}


def _scaler(scale: str, center: bool = True) -> Steps:
    scalers = {
        "standard": Call("StandardScaler") if center else Call("StandardScaler", with_mean=False),
        "norm": Call("NormScaler", from_mean=False, center=False),
        "centered-norm": Call("NormScaler", from_mean=True, center=center),
    }
    return {} if scale == "none" else {"scale": scalers[scale]}
