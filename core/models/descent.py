"""Least squares, ridge and the lasso as the course solves them: one step at a time."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from core.checks import Array, Mask, check_number, check_shape
from core.data.limits import MAX_FEATURES
from core.folds import Folds
from core.jobs import Job, for_each
from core.linalg import stack_slices
from core.losses import Loss
from core.models._direct import DirectModel
from core.models._iterative import Frame, IterativeModel
from core.models.lasso import Lasso
from core.models.ridge import Ridge
from core.numerics.iterative.coordinate_descent import check_order, coordinate_sweeps
from core.numerics.iterative.costs import SquaredCost, penalties
from core.numerics.iterative.gradient_descent import descending
from core.numerics.iterative.many_descents import descending_together
from core.numerics.linear.polynomial_basis import Basis
from core.numerics.linear.summary import Fits, Summary
from core.stops import report_stop
from core.textbook.lasso import rho
from core.trace import Trace, check_stopping


class GradientModel(IterativeModel):
    """The settings of `gradient_descent`, for a cost with the penalty λ‖w‖² on the scaled features."""

    def __init__(
        self,
        lam: float = 0.0,
        degree: int = 1,
        scale: str = "standard",
        step: float | None = None,
        schedule: str = "fixed",
        batch: int | None = None,
        start: Any = None,
        tolerance: float | None = None,
        max_iterations: int = 10_000,
        seed: int = 0,
    ) -> None:
        self.lam = lam
        self.degree = degree
        self.scale = scale
        self.step = step
        self.schedule = schedule
        self.batch = batch
        self.start = start
        self.tolerance = tolerance
        self.max_iterations = max_iterations
        self.seed = seed

    def _descending(self, cost: Any) -> Job[Trace]:
        return descending(
            cost,
            self.start,
            self.step,
            self.schedule,
            self.tolerance,
            self.max_iterations,
            self.batch,
            self.seed,
        )


class GradientDescent(GradientModel):
    """Minimise RSS + λ‖w‖² by w ← w − η (2Hᵀ(Hw − y) + 2λw), leaving the intercept unpenalised.

    Updates on all the rows use their summary, which has the same gradient: O(ND²) once, then O(D²) each.
    """

    def iterating(self, frame: Frame, summary: Summary, H: Array, y: Array) -> Job[Trace]:
        Z, y = frame.stand_in(summary) if self.batch is None else ((yield from frame.building(H)), y.copy())
        return (yield from self._descending(SquaredCost(Z, y, penalties(self.lam, Z.shape[1]))))

    def suggest(self, name: str, X: Any, y: Any) -> list[Any]:
        return Ridge(degree=self.degree, scale=self.scale).suggest(name, X, y)


class CoordinateDescent(IterativeModel):
    """Minimise RSS + λ‖w‖₁ by w_j ← soft(ρ_j, λ/2) / z_j, leaving the intercept unpenalised.

    `rho_` holds ρ at the final weights. The sweeps use the rows' summary, which has the same ρ: O(ND²)
    once, then O(D²) a sweep.
    """

    def __init__(
        self,
        lam: float = 0.0,
        degree: int = 1,
        scale: str = "standard",
        order: str = "cyclic",
        start: Any = None,
        tolerance: float | None = None,
        max_iterations: int = 10_000,
        seed: int = 0,
    ) -> None:
        self.lam = lam
        self.degree = degree
        self.scale = scale
        self.order = order
        self.start = start
        self.tolerance = tolerance
        self.max_iterations = max_iterations
        self.seed = seed

    def check(self, inputs: int) -> None:
        super().check(inputs)
        check_number(self.lam, "lam", least=0)
        check_stopping(self.tolerance, self.max_iterations)
        check_order(self.order, self.seed)

    def iterating(self, frame: Frame, summary: Summary, H: Array, y: Array) -> Job[Trace]:
        Z, z = frame.stand_in(summary)
        lam, spread = penalties(self.lam, Z.shape[1]), float(np.linalg.norm(z[1:]))
        trace = yield from coordinate_sweeps(
            Z, z, lam, self.start, self.order, self.tolerance, self.max_iterations, self.seed, spread
        )
        self.rho_ = rho(Z, z, trace.w)
        return trace

    def suggest(self, name: str, X: Any, y: Any) -> list[Any]:
        return Lasso(degree=self.degree, scale=self.scale).suggest(name, X, y)

    def validating(
        self, X: Any, y: Array, folds: Folds, loss: Loss, name: str | None, values: Sequence[Any]
    ) -> Job[Array]:
        """The errors of plain refits, (V, K). Runs that differ only in λ and fold are made together."""
        if name in ("lam", None) and self.start is None and check_shape(X).shape[1] <= MAX_FEATURES:
            return _FromSummaries(**self.get_params()).validating(X, y, folds, loss, name, values)
        return super().validating(X, y, folds, loss, name, values)


class _FromSummaries(DirectModel, CoordinateDescent):
    """Coordinate descent on the summaries of many folds, for the validation that direct models have."""

    swept = ("lam",)

    def solving(self, summary: Summary, basis: Basis, name: str, values: Sequence[Any]) -> Job[Fits]:
        K, D = summary.mean.shape
        lam = np.outer(penalties(1.0, D), np.array(values, dtype=float))

        def descending_some(some: slice) -> Job[list[tuple[Array, Array]]]:
            sets = [summary[k : k + 1] for k in range(K)[some]]
            frames = [self.frame_for(each, basis) for each in sets]
            Z, z = map(np.array, zip(*map(Frame.stand_in, frames, sets), strict=True))
            w, unfinished = yield from descending_together(
                Z, z, lam, self.order, self.tolerance, int(self.max_iterations), int(self.seed)
            )
            if self.tolerance != 0:
                for _ in range(unfinished.sum()):
                    report_stop("limit")
            return list(map(Frame.undo, frames, sets, w))

        parts = yield from for_each(stack_slices(K, 10 * D * D * len(values)), descending_some)
        return Fits(*map(np.array, zip(*(fit for fits in parts for fit in fits), strict=True)))

    def ill_conditioned(self, summary: Summary, basis: Basis, name: str, values: Sequence[Any]) -> Mask:
        """None is: a sweep divides by nothing but the features' lengths, so it magnifies no rounding."""
        return np.zeros((len(summary.rows), len(values)), dtype=bool)
