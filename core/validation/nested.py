"""Tests of whether some weights, taken together, add anything to a model."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from core.checks import Array, check_fitted, check_inputs, check_values, check_whole
from core.data.features import listed
from core.errors import InputError
from core.jobs import Job, mapping, part, run
from core.linalg import PIECE, lengths, row_slices, triangle_of
from core.model import Model, check_model
from core.models._inference import NestedTest
from core.models._inferential import InferentialModel
from core.models.pipeline import Pipeline
from core.validation.tuned import Tuned

ROUNDING = 1e-7  # of a feature's length


def innermost(fit: Model, X: Any = None) -> Job[tuple[Model, Any]]:
    """The fitted model inside any pipeline or tuning, and the rows of X as it sees them."""
    check_model(fit)
    while isinstance(fit, Pipeline | Tuned):
        check_fitted(fit, "model_")
        if isinstance(fit, Pipeline) and X is not None:
            X = yield from fit.transforming(X)
        fit = fit.model_
    return fit, X


def _testable(fit: Model, X: Any) -> Job[tuple[InferentialModel, Any]]:
    model, X = yield from innermost(fit, X)
    if not isinstance(model, InferentialModel):
        raise InputError(f"The test needs LeastSquares or Logistic fits, not {type(model).__name__}.")
    check_fitted(model, "coef_")
    return model, X


def testing_nested(small_fit: Model, big_fit: Model, X: Any = None) -> Job[NestedTest]:
    """Test a fit against a smaller one to the same rows, whose every prediction the bigger could also make.

    That is checked on a sample of the rows that each fit keeps. Given the table X that two pipelines were
    fitted to, it is checked on every row, in O(ND²).
    """
    small, X_small = yield from part(_testable(small_fit, X), 0, 10)
    big, X_big = yield from part(_testable(big_fit, X), 1, 10)
    if small.classifies != big.classifies:
        raise InputError(
            "One fit predicts a number and the other a class, so neither is nested in the other."
        )
    less, more = small.inference_, big.inference_
    targets = [(each.rows, each.summary.mean[0, -1], each.summary.length[0, -1]) for each in (less, more)]
    if less.rows != more.rows or not np.allclose(
        targets[0], targets[1], rtol=1e-9, atol=1e-9 * targets[0][2]
    ):
        raise InputError("The two models were fitted to different rows or targets, so they can't be tested.")
    if less.count >= more.count:
        raise InputError(
            f"The second model must have more weights than the first, but it has {more.count:,} against "
            f"{less.count:,}, not counting dependent features. Give the smaller model first."
        )
    rows = (small.sample_, big.sample_) if X is None else (small._checked(X_small), big._checked(X_big))
    if not (yield from part(_spanning(small, big, *rows), 0.25, 1.25)):
        raise InputError(
            "The models are not nested: the smaller has a feature that the bigger can't make from its own. "
            "Compare them by cross-validation or AIC."
        )
    return more.against(less)


def nested_test(small_fit: Model, big_fit: Model, X: Any = None) -> NestedTest:
    """The F test of two nested least-squares fits, or the likelihood-ratio test of two logistic ones."""
    return run(testing_nested(small_fit, big_fit, X))


def _spanning(small: InferentialModel, big: InferentialModel, X_small: Array, X_big: Array) -> Job[bool]:
    """Whether, in these rows and in the mean of all rows, the small fit's features are mixes of the big's."""
    B_small, B_big = (B[:, B.any(axis=0)] for B in (small.score_factor_, big.score_factor_))
    R, p = np.append(B_big[0], B_small[0])[None], B_big.shape[1]

    def fold_in(rows: slice) -> None:
        nonlocal R
        A = np.hstack([big.whitened(X_big[rows], B_big), small.whitened(X_small[rows], B_small)])
        R = triangle_of(np.vstack([R, A]))

    yield from mapping(row_slices(len(X_big), R.shape[1] + 1, PIECE), fold_in)
    missed = R[:, p:] - R[:, :p] @ np.linalg.lstsq(R[:, :p], R[:, p:], rcond=1e-10)[0]
    return bool((lengths(missed) <= ROUNDING * lengths(R).max()).all())


def testing_drop(fit: Model, X: Any, y: Any, dropped: Sequence[Any]) -> Job[NestedTest]:
    """Refit the training rows X, y without some inputs, and test whether the fit is any better with them.

    `dropped` lists features of a Pipeline, such as a whole category, or else columns of X, from 0.
    """
    while isinstance(fit, Tuned):
        check_fitted(fit, "model_")
        fit = fit.model_
    big, _ = yield from _testable(fit, None)
    dropped, inference = check_values(dropped, "dropped"), big.inference_
    if hasattr(big, "chosen_"):
        raise InputError(
            "Without those inputs the search would choose others. Use LeastSquares on its choice."
        )
    if isinstance(fit, Pipeline):
        features = listed(fit.features)
        if unknown := [name for name in dropped if name not in features]:
            raise InputError(f"{unknown[0]!r} is not one of the features: {', '.join(features)}.")
        rest: list[Any] = [name for name in features if name not in dropped]
        left = {each.name for term in fit.encoding_ if term.feature in rest for each in term.encoders}
        baselines = {name: level for name, level in (fit.baselines or {}).items() if name in left}
        model: Model = fit.but(features=rest, model=big.but(), baselines=baselines)
    else:
        X = check_inputs(X, big.n_features_in_)
        columns = {check_whole(j, "A dropped column", least=0, most=X.shape[1] - 1) for j in dropped}
        rest = [j for j in range(X.shape[1]) if j not in columns]
        model, X = big.but(), X[:, rest]
    if getattr(big, "start", None) is not None:
        model = model.but(start=None)
    if not rest:
        return inference.overall
    small, _ = yield from _testable((yield from model.fitting(X, y)), None)
    if small.inference_.rows != inference.rows:
        raise InputError(f"The test needs the {inference.rows:,} training rows, but X has {len(X):,}.")
    return inference.against(small.inference_)


def drop_test(fit: Model, X: Any, y: Any, dropped: Sequence[Any]) -> NestedTest:
    """The test of a group of inputs as a whole. If others can stand in for them, `extra` is 0 and p NaN."""
    return run(testing_drop(fit, X, y, dropped))
