"""Cross-validating a Pipeline's numbers of pieces: by numerics/linear/spline_folds.py where that applies."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.checks import Array
from core.data.encoding import Inputs, Rules, applying, learn_encoding
from core.data.features import Factor, check_pieces
from core.folds import Folds
from core.jobs import Job, for_each, lastly, mostly, silently
from core.losses import Loss
from core.model import Model
from core.models._fold_encoding import learn_differently, validating_encoded
from core.models.least_squares import LeastSquares


def validating_pieces(
    model: Model,
    inputs: Inputs,
    rules: Rules,
    y: NDArray[Any],
    folds: Folds,
    loss: Loss,
    values: Sequence[Any],
) -> Job[Array]:
    """The errors, (V, K), with each of these values of `pieces`."""

    def refitting(value: Any) -> Job[Array]:
        return validating_encoded(model, inputs, replace(rules, pieces=value), y, folds, loss, None, [None])

    if not suits_spline_sums(model, inputs, folds, loss, rules.max_categories):
        return np.vstack((yield from for_each(values, refitting)))
    from core.numerics.linear.spline_folds import held_out_rss

    splines, others = _splines_and_others(inputs)
    tried = [tuple(each.pieces or check_pieces(value, "spline") for each in splines) for value in values]
    Z = np.empty((len(y), 0))
    if others:
        Z = yield from silently(applying(learn_encoding(others, slice(None), rules), others))
    rss = yield from mostly(held_out_rss([each.column for each in splines], tried, Z, y, folds))
    errors = {pieces: loss.from_sums(sums, folds.sizes) for pieces, sums in rss.items()}
    unsure = {pieces: value for pieces, value in zip(tried, values, strict=True) if pieces not in rss}
    errors |= zip(unsure, (yield from lastly(for_each(list(unsure.values()), refitting))), strict=True)
    return np.vstack([errors[pieces] for pieces in tried])


def suits_spline_sums(model: Model, inputs: Inputs, folds: Folds, loss: Loss, max_categories: int) -> bool:
    """Whether this is plain least squares, and the folds' encodings differ only in the knots of splines."""
    splines, others = _splines_and_others(inputs)
    return (
        bool(splines)
        and loss.squared
        and type(model) is LeastSquares
        and (model.degree, model.intercept) == (1, True)
        and not learn_differently(others, folds, max_categories).any()
    )


def _splines_and_others(inputs: Inputs) -> tuple[list[Factor], Inputs]:
    """The splines that have no gaps and are in no product, and the other inputs."""
    splines, others = [], []
    for each in inputs:
        first, *more = each.factors
        if first.basis == "spline" and not more and not first.column.gaps:
            splines.append(first)
        else:
            others.append(each)
    return splines, others
