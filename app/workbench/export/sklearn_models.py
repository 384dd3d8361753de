"""Each of the workbench's models as the steps of a scikit-learn pipeline."""

from collections.abc import Mapping
from typing import Any

from app.workbench.spec import ModelSpec

LINEAR = ("least_squares", "ridge", "lasso", "subset", "quantile", "logistic")
_LOCAL = ("knn", "vote", "kernel", "local")
_MISSING = {
    "lowess": "LOWESS",
    "expectile": "expectile regression",
    "thresholded": "thresholded ridge",
}


class Code(str):
    """Stands for a value in the code that is written: the name of the parameter that is being tuned."""

    __slots__ = ()

    def __repr__(self) -> str:
        return str(self)


def lacking(spec: ModelSpec) -> str:
    """What scikit-learn would need to give this model's numbers; empty if it has all of it."""
    changed = {*dict(spec.parameters), spec.tune}
    if spec.kind not in LINEAR + _LOCAL:
        return _MISSING.get(spec.kind, "solver that takes the same steps")
    if spec.kind == "subset" and (
        spec.tune == "search" or spec.values["search"] not in ("forward", "backward")
    ):
        return "search of all subsets, or in both directions"
    if spec.kind == "logistic" and changed & {"start", "step", "tolerance", "max_iterations"}:
        return "solver that takes the same steps"
    return "kd-tree that trades error for work" if "tolerance" in changed else ""


def steps_of(kind: str, v: Mapping[str, Any]) -> list[str]:
    """The steps after the encoder. In them, `rows` are the training rows and `width` their encoded inputs."""
    if kind in ("knn", "vote"):
        names = ("k", "distance", "feature_weights", "weights", "kernel", "bandwidth", "ties")
        arguments = "".join(f"{name}={v[name]!r}, " + "\n" * (name == "weights") for name in names)
        return [
            *_scaler(v["scale"]),
            f"Neighbours({arguments}classes={kind == 'vote'})".replace(" \n", "\n" + " " * 11),
        ]
    if kind in ("kernel", "local"):
        scaler = (
            ["StandardScaler() if width > 1 else 'passthrough'"]
            if v["scale"] == "auto"
            else _scaler(v["scale"])
        )
        return [*scaler, f"Local({v['bandwidth']!r}, {v['kernel']!r}, degree={v.get('degree', 0)!r})"]
    if kind == "subset":
        return [
            "StandardScaler()",
            f"stepwise({v['size']!r}, {v['search']!r}, len(rows), width)",
            "LinearRegression()",
        ]
    intercept = v.get("intercept", True)
    if kind in ("least_squares", "quantile") or (v["lam"] == 0 and kind != "logistic"):
        free = intercept is not False
        last = (
            f"QuantileRegressor(quantile={v['q']!r}, alpha=0)"
            if kind == "quantile"
            else f"LinearRegression(fit_intercept={free})"
        )
        return [*_powers(v["degree"], stable=free), f"StandardScaler(with_mean={free})", last]
    steps = [*_powers(v["degree"], stable=False), *_scaler(v["scale"], center=intercept is not False)]
    lam, free = v["lam"], intercept is True
    if kind == "logistic":
        inverse = f"1 / (2 * {lam!r})" if lam else "np.inf"
        inverse += " if lam else np.inf" * isinstance(lam, Code)
        return [*steps, f"LogisticRegression(C={inverse}, solver='newton-cholesky', tol=1e-12)"]
    if kind == "ridge":
        last = f"Ridge(alpha={lam!r}, fit_intercept={free}, solver='svd')"
    else:
        last = f"Lasso(alpha={lam!r} / (2 * len(rows)), fit_intercept={free}, "
        last += "precompute=True, tol=1e-13, max_iter=10**6)"
    if intercept in ("penalized", "centered"):
        steps.append("FunctionTransformer(add_dummy_feature)")
    if intercept == "centered":
        last = f"TransformedTargetRegressor({last}, transformer=StandardScaler(with_std=False))"
    return [*steps, last]


def _powers(degree: Any, stable: bool) -> list[str]:
    return [] if degree == 1 else [f"Powers({degree!r}{', stable=True' * stable})"]


def _scaler(scale: str, center: bool = True) -> list[str]:
    return {
        "none": [],
        "standard": ["StandardScaler()" if center else "StandardScaler(with_mean=False)"],
        "norm": ["NormScaler(from_mean=False, center=False)"],
        "centered-norm": [f"NormScaler(from_mean=True, center={center})"],
    }[scale]
