"""What the models with an iterative solver share: scaled features going in, and a trace coming out."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.checks import Array, Indices, check_fitted
from core.data.limits import MAX_CELLS
from core.folds import take
from core.jobs import Job, afterwards
from core.linalg import PIECE, lengths, row_slices
from core.losses import Loss
from core.models._linear import LinearModel
from core.numerics.linear.polynomial_basis import Basis
from core.numerics.linear.summary import Summary
from core.stops import FitWarning, report_stop
from core.textbook.scaling import check_scale, spread_of
from core.trace import Trace


@dataclass(frozen=True)
class Frame:
    """The features that a solver sees: a constant, then (h − center) / spread for each chosen feature h."""

    constant: float
    columns: Indices
    center: Array
    spread: Array
    rotation: Array | None = None  # Turns the scaled features into ones that are far from dependent.

    @classmethod
    def of(cls, summary: Summary, columns: Indices, scale: str) -> "Frame":
        """The scalings that give a feature length 1 do the same to the constant."""
        mean, rows = summary.mean[0, columns], summary.rows[0]
        spread = spread_of(scale, rows, mean, lengths(summary.centered[0])[columns])
        center = mean if scale in ("standard", "centered-norm") else np.zeros_like(mean)
        return cls(float(rows**-0.5) if scale.endswith("norm") else 1.0, columns, center, spread)

    @property
    def width(self) -> int:
        """How many features the solver sees, with the constant."""
        return 1 + (len(self.columns) if self.rotation is None else self.rotation.shape[1])

    def building(self, H: Array, order: Indices | None = None) -> Job[Array]:
        """The solver's feature matrix, from the rows of H as they come or in this order."""
        Z = np.empty((len(H), self.width), order="F")
        Z[:, 0] = self.constant
        in_order = np.array_equal(self.columns, np.arange(H.shape[1]))
        for rows in row_slices(len(H), H.shape[1] + 1, PIECE):
            chosen = H[rows] if order is None else take(H, order[rows])
            chosen = chosen if in_order else chosen[:, self.columns]
            if self.rotation is None:
                # This runs quicker down the columns than along H's short rows.
                np.subtract(chosen.T, self.center[:, None], out=Z.T[1:, rows])
                Z[rows, 1:] /= self.spread
            else:
                Z[rows, 1:] = (chosen - self.center) / self.spread @ self.rotation
            yield 0.0
        return Z

    def stand_in(self, summary: Summary) -> tuple[Array, Array]:
        """At most D + 2 rows and targets that give every w the same RSS as the N real ones."""
        mean, centered, root = summary.mean[0], summary.centered[0], np.sqrt(summary.rows[0])
        Z = np.zeros((len(centered) + 1, len(self.columns) + 1), order="F")
        Z[0, 0], Z[0, 1:] = root * self.constant, root * (mean[self.columns] - self.center) / self.spread
        Z[1:, 1:] = centered[:, self.columns] / self.spread
        if self.rotation is not None:
            Z = np.column_stack([Z[:, 0], Z[:, 1:] @ self.rotation])
        return Z, np.append(root * mean[-1], centered[:, -1])

    def undo(self, summary: Summary, w: Array) -> tuple[Any, Array]:
        """The solver's weights, (..., r + 1), as the score at the features' mean and the raw weights."""
        chosen = (w[..., 1:] if self.rotation is None else w[..., 1:] @ self.rotation.T) / self.spread
        weights = np.zeros((*w.shape[:-1], summary.mean.shape[1] - 1))
        weights[..., self.columns] = chosen
        return self.constant * w[..., 0] + chosen @ (summary.mean[0, self.columns] - self.center), weights


class IterativeModel(LinearModel):
    """A linear model that a solver reaches step by step. After fitting it also has:

    trace_            the steps, and why they stopped
    scaled_weights_   the weights of the scaled features, intercept first: the form that `start` takes
    """

    scale: str
    tolerance: float | None = None
    most_cells = MAX_CELLS

    def iterating(self, frame: Frame, summary: Summary, H: Array, y: Array) -> Job[Trace]:
        """Run the solver on the unscaled features H as `frame` presents them."""
        raise NotImplementedError

    def is_penalized(self) -> bool:
        return True

    def check(self, inputs: int) -> None:
        super().check(inputs)
        check_scale(self.scale)

    def frame_for(self, summary: Summary, basis: Basis) -> Frame:
        """The features to give the solver."""
        return Frame.of(summary, basis.listed, self.scale)

    def _learning(self, summary: Summary, basis: Basis, X: Array, y: Array) -> Job[None]:
        self.basis_, self.frame_ = basis, self.frame_for(summary, basis)
        self.trace_ = yield from self.iterating(self.frame_, summary, basis.expand(X), y)
        if self.trace_.history.is_heavy:  # too much to keep the rows for, or to do in one go later
            yield from afterwards(self.trace_.history.recalling())
        self._keep_solution(summary, basis, self.trace_.w)

    def _keep_solution(self, summary: Summary, basis: Basis, w: Array) -> None:
        level, weights = self.frame_.undo(summary, w)
        self._keep(summary, basis, float(level), weights)

    @property
    def scaled_weights_(self) -> Array:
        frame = Frame.of(self.summary_, self.basis_.listed, self.scale)
        weights = self.weights_[..., frame.columns]
        intercept = self.prediction_at_mean_ - weights @ (self.summary_.mean[0, frame.columns] - frame.center)
        return np.insert(
            weights * np.where(weights, frame.spread, 0.0), 0, intercept / frame.constant, axis=-1
        )

    @property
    def stopped_short_(self) -> bool:
        """Whether the solver found no optimum. Asking for every update is not a failure."""
        reason = self.trace_.reason
        return reason != "converged" and not (reason == "limit" and self.tolerance == 0)

    def warn(self) -> None:
        if self.stopped_short_:
            warnings.warn(self.trace_.message, FitWarning, stacklevel=3)

    def scoring(self, X: Any, y: Any, loss: Loss) -> Job[float]:
        """A run that diverged is no fit at all, so its error is NaN."""
        error = yield from super().scoring(X, y, loss)
        if self.stopped_short_:
            report_stop(self.trace_.reason)
        return np.nan if self.trace_.reason == "diverged" else error

    def notes(self, names: Sequence[str] | None = None) -> list[str]:
        """Why the solver stopped, unless it converged, and which features depend on others."""
        check_fitted(self, "coef_")
        stop = [] if self.trace_.reason == "converged" else [self.trace_.message]
        return stop + self._feature_notes(names)

    def _feature_notes(self, names: Sequence[str] | None) -> list[str]:
        return super().notes(names)
