"""What local models share: they keep the training rows, and do their work when asked about a query."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from core.checks import Array, Indices, check_fitted, check_inputs
from core.errors import InputError
from core.folds import Folds
from core.jobs import Job, silently
from core.losses import Loss
from core.model import Model


class LocalModel(Model):
    """A model whose `fitting` keeps the training rows in `X_`."""

    X_: Array

    def check(self, rows: int) -> None:
        """Refuse parameters that are impossible with this many training rows."""
        raise NotImplementedError

    def _queries(self, X: Any) -> Array:
        check_fitted(self, "X_")
        queries = check_inputs(X, self.X_.shape[1])
        self.check(len(self.X_))
        return queries

    def _query(self, query: Any) -> Array:
        """One query, given as a number or as a list with one number per input, as (1, d)."""
        queries = self._queries([np.atleast_1d(query)] if np.ndim(query) < 2 else query)
        if len(queries) != 1:
            raise InputError(f"Give one query, not {len(queries):,}.")
        return queries


class DistanceModel(LocalModel):
    """A local model whose variants, such as those for each k, can share one fit and its distances."""

    def shares(self, name: str | None) -> bool:
        """Whether models that differ only in this parameter can share them."""
        raise NotImplementedError

    def estimating(self, X: Array | None, models: Sequence[Self]) -> Job[Array]:
        """What each of V models would estimate at the rows of X, (V, Q, ...), had it this one's fit.

        X = None asks about each training row, as if that row had been left out of the fit.
        """
        raise NotImplementedError

    def predicting(self, X: Any) -> Job[NDArray[Any]]:
        return (yield from self.estimating(self._queries(X), [self]))[0]

    def collecting(self, X: Any, models: Sequence[Self]) -> Job[Array]:
        """`estimating`, for rows and models that are not checked yet."""
        queries = self._queries(X)
        for model in models:
            model.check(len(self.X_))
        return (yield from self.estimating(queries, models))

    def validating(
        self, X: Any, y: NDArray[Any], folds: Folds, loss: Loss, name: str | None, values: Sequence[Any]
    ) -> Job[Array]:
        """Fold errors, (V, K), with at most one fit per fold for all V values."""
        X = check_inputs(X)
        if name is not None and not self.shares(name):
            return (yield from self.validating_each(X, y, folds, loss, name, values))
        models = self.variants(name, values)
        for model in models:
            model.check(folds.fewest_training)
        costs = yield from models[0].but()._held_out_costs(X, y, folds, models, loss)
        return loss.from_sums(folds.sums(costs), folds.sizes)

    def _held_out_costs(
        self, X: Array, y: Any, folds: Folds, models: Sequence[Self], loss: Loss
    ) -> Job[Array]:
        """What each held-out row costs each model, (V, rows), listed like `folds.order`."""

        def costs(training: Indices | slice, X_held: Array | None, y_held: Any) -> Job[Array]:
            yield from silently(self.fitting(X[training], y[training]))
            return (yield from self._costs(X_held, y_held, models, loss))

        if folds.leave_one_out:
            return (yield from costs(slice(None), None, y))[:, folds.order]
        return np.hstack((yield from folds.each(lambda training, held: costs(training, X[held], y[held]))))

    def _costs(self, X: Array | None, y: Any, models: Sequence[Self], loss: Loss) -> Job[Array]:
        """What the estimates at the rows of X cost, (V, Q), given those rows' targets."""
        return loss.cost(y, (yield from self.estimating(X, models)))
