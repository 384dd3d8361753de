"""Which Pipelines can be cross-validated by numerics/linear/spline_folds.py, and how they ask it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from core.checks import Array
from core.data.encoding import Inputs, Rules, applying, learn_encoding
from core.data.features import Factor, check_pieces
from core.folds import Folds
from core.jobs import Job, silently
from core.losses import Loss
from core.model import Model
from core.models._fold_encoding import learn_differently
from core.models.least_squares import LeastSquares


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


def spline_errors(
    inputs: Inputs, rules: Rules, y: Array, folds: Folds, loss: Loss, values: Sequence[Any]
) -> Job[list[Array | None]]:
    """The folds' errors, (K,), for each of these values of `pieces`. None for one that needs plain fits."""
    from core.numerics.linear.spline_folds import held_out_rss

    splines, others = _splines_and_others(inputs)
    tried = [tuple(each.pieces or check_pieces(value, "spline") for each in splines) for value in values]
    Z = np.empty((len(y), 0))
    if others:
        Z = yield from silently(applying(learn_encoding(others, slice(None), rules), others))
    rss = yield from held_out_rss([each.column for each in splines], tried, Z, y, folds)
    return [loss.from_sums(rss[pieces], folds.sizes) if pieces in rss else None for pieces in tried]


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
