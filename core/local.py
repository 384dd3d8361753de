"""What local models share: they keep the training rows, and do their work when asked about a query."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from core.checks import Array, Indices, check_fitted, check_inputs
from core.errors import InputError
from core.folds import Folds
from core.jobs import Job, part
from core.losses import Loss
from core.model import Model

# Receives the numbers of some queries, (B,), and each of V models' estimates for them, (V, B, ...).
Report: TypeAlias = Callable[[Indices, Array], None]


class LocalModel(Model):
    """A subclass writes `fitting`, which sets `X_`, and `estimating`; this makes validation of them fast."""

    # Models that differ only in one of these parameters can share a fit and its distances.
    shared: ClassVar[tuple[str, ...]] = ()
    X_: Array

    def check(self, rows: int) -> None:
        """Refuse parameters that are impossible with this many training rows."""
        raise NotImplementedError

    def estimating(self, X: Array | None, models: Sequence[Self], report: Report) -> Job[None]:
        """Report what each of `models` would estimate at the rows of X, had it this model's training rows.

        X = None asks about each training row, as if that row had been left out of the fit.
        """
        raise NotImplementedError

    def predicting(self, X: Any) -> Job[NDArray[Any]]:
        return (yield from self._collecting(X))

    def validating(
        self, X: Any, y: NDArray[Any], folds: Folds, loss: Loss, name: str | None, values: Sequence[Any]
    ) -> Job[Array]:
        """Fold errors, (V, K), with one fit per fold for all V values, and one in all for leave-one-out."""
        X = check_inputs(X)
        models = self.variants(name, values)
        errors = np.empty((len(models), len(folds)))
        if name is not None and name not in self.shared:
            for v, model in enumerate(models):
                job = model.validating(X, y, folds, loss, None, [None])
                errors[v] = (yield from part(job, v, len(models)))[0]
            return errors
        for model in models:
            model.check(folds.fewest_training)
        if folds.leave_one_out:
            costs = yield from models[0].but()._costing(X, y, None, y, models, loss)
            return loss.from_sums(costs[:, folds.order], 1)
        for i in range(len(folds)):
            training, held = folds.training(i), folds.held_out(i)
            costing = models[0].but()._costing(X[training], y[training], X[held], y[held], models, loss)
            errors[:, i] = (yield from part(costing, i, len(folds))).sum(axis=1)
        return loss.from_sums(errors, folds.sizes)

    def _costing(
        self, X: Array, y: Any, X_held: Array | None, y_held: Any, models: Sequence[Self], loss: Loss
    ) -> Job[Array]:
        """Fit, then find what each held-out row costs under each model, (V, Q)."""
        costs = np.empty((len(models), len(y_held)))

        def report(queries: Indices, estimates: Array) -> None:
            costs[:, queries] = self._cost(y_held[queries], estimates, loss)

        yield from part(self.fitting(X, y), 0, 5)
        yield from part(self.estimating(X_held, models, report), 0.25, 1.25)
        return costs

    def _cost(self, y: NDArray[Any], estimates: Array, loss: Loss) -> Array:
        return loss.cost(y, estimates)

    def _collecting(self, X: Any, *shape: int) -> Job[Array]:
        """This model's estimates at the rows of X, (Q, *shape)."""
        queries = self._queries(X)
        collected = np.empty((len(queries), *shape))

        def report(which: Indices, estimates: Array) -> None:
            collected[which] = estimates[0]

        yield from self.estimating(queries, [self], report)
        return collected

    def _queries(self, X: Any) -> Array:
        check_fitted(self, "X_")
        self.check(len(self.X_))
        return check_inputs(X, self.X_.shape[1])

    def _query(self, query: Any) -> Array:
        """One query, given as a number or as a list with one number per input, as (1, d)."""
        queries = self._queries([np.atleast_1d(query)] if np.ndim(query) < 2 else query)
        if len(queries) != 1:
            raise InputError(f"Give one query, not {len(queries):,}.")
        return queries


def median(values: Array) -> float:
    """The middle of (N,) values. NumPy's own would make the page load its masked arrays."""
    middle = [(len(values) - 1) // 2, len(values) // 2]
    return float(np.partition(values, middle)[middle].mean())
