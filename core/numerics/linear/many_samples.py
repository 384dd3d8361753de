"""Fitting a linear model to many small training sets at once, as one stack of summaries."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from core.checks import Array, Mask
from core.jobs import Job, part
from core.numerics.linear.fold_summaries import Solver
from core.numerics.linear.row_blocks import RowBlocks, Rows
from core.numerics.linear.summary import summarising


def predicting_together(
    model: Solver, name: str, values: Sequence[Any], X: Array, Y: Array, queries: Array
) -> Job[tuple[Array, Mask]]:
    """Predictions, (V, R, Q), of fits to R sets that share their features, and the sets they settle, (R,).

    Set r has inputs X[r], (N, d), and targets Y[r], (N,), and is asked about queries[r], (Q, d).
    """
    sets, rows, columns = X.shape
    basis = model.basis_for(X.reshape(-1, columns))
    pooled = Rows(X.reshape(-1, columns), Y.ravel(), basis)
    stacked = pooled.read(slice(None)).reshape(sets, rows, -1)
    blocks = RowBlocks(pooled, [], stacked, np.ones(Y.shape, dtype=bool))
    summary = yield from part(summarising(blocks, np.eye(sets, dtype=bool)), 0, 2)
    fits = yield from part(model.solving(summary, basis, name, values), 1, 2)
    asked = basis.expand(queries.reshape(-1, columns)).reshape(*queries.shape[:2], pooled.width - 2)
    predictions = fits.prediction_at_mean[:, :, None] + fits.weights @ (asked - summary.mean[:, None, :-1]).mT
    settled = np.asarray(np.isfinite(predictions).all(axis=(1, 2)))
    if model.is_penalized():
        settled &= ~model.ill_conditioned(summary, basis, name, values).any(axis=1)
    return predictions.transpose(1, 0, 2), settled
