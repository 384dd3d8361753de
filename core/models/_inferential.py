"""What least squares and logistic regression share: intervals for predictions, and each row's influence."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from core.checks import Array, check_fitted, check_inputs
from core.errors import InputError
from core.jobs import Job, mapping, run
from core.linalg import PIECE, row_slices, times
from core.models._inference import Inference
from core.models._linear import LinearModel
from core.textbook.distributions import normal_quantiles
from core.textbook.inference import cooks_distances

INTERVALS = ("mean", "new")
SAMPLED_ROWS = 256


@dataclass(frozen=True, eq=False)
class Influence:
    """How each training row sits in a fit, (N,) each. What is 0/0, as at leverage 1, is NaN."""

    fitted: Array  # ŷ, or the probability of the second class
    residuals: Array  # y − fitted
    leverage: Array  # how much the row's own y counts in its fitted value, from 0 to 1
    standardized: Array  # the residual over its standard deviation: σ√(1 − h), or √(p(1 − p)(1 − h))
    cooks_distance: Array  # how far the fit would move without the row; to one Newton step for logistic
    count: int  # of the weights fitted, which the leverages add up to

    @classmethod
    def of(cls, fitted: Array, residuals: Array, scaled: Array, leverage: Array, count: int) -> "Influence":
        """`scaled` are the residuals over the standard deviation of each row's noise."""
        movable = np.where(leverage < 1 - 1e-9, leverage, np.nan)
        standardized = scaled / np.sqrt(1 - movable)
        distance = cooks_distances(standardized, movable, count) if count else np.full(len(fitted), np.nan)
        return cls(fitted, residuals, leverage, standardized, distance, count)

    @cached_property
    def quantiles(self) -> Array:
        """Where each standardised residual would be expected if they were normal: a Q-Q plot's x."""
        return normal_quantiles(self.standardized)


class InferentialModel(LinearModel):
    """A linear model whose weights have a known covariance."""

    sample_: (
        Array  # some evenly spaced training inputs, by which `nested_test` tells that two fits are nested
    )

    @property
    def inference_(self) -> Inference:
        raise NotImplementedError

    @property
    def score_factor_(self) -> Array:
        """B, (D + 1, r), such that the score at features h has a variance of ‖B₀ + (h − mean h)ᵀB₁‖².

        For least squares that is in units of σ². It is in the fit's own basis, where no digits cancel.
        """
        raise NotImplementedError

    def influencing(self, X: Any, y: Any) -> Job[Influence]:
        raise NotImplementedError

    def influence(self, X: Any, y: Any) -> Influence:
        """The residuals, leverage and Cook's distance of the training rows X, y. Costs O(ND²)."""
        return run(self.influencing(X, y))

    def cooks_distance(self, X: Any, y: Any) -> Array:
        """How far the fit would move without each of the training rows X, y, (N,)."""
        return self.influence(X, y).cooks_distance

    def _in_weights(self, B: Array) -> Array:
        """The score's factor as that of the intercept and coef_, with zeros for an unfitted weight."""
        F = np.vstack([B[0] - self.summary_.mean[0, :-1] @ B[1:], B[1:]])
        F = self.without_dependent(self.basis_.to_powers(F))
        F[~np.append(bool(self.intercept), B[1:].any(axis=1) & self.independent_)] = 0.0
        return F[np.append(0, self.basis_.listed + 1)]

    def _keep_sample(self, X: Array) -> None:
        self.sample_ = X[:: len(X) // SAMPLED_ROWS + 1].copy()

    def _checked(self, X: Any) -> Array:
        check_fitted(self, "coef_")
        return check_inputs(self._same_columns(X), self.n_features_in_)

    def _training_inputs(self, X: Any) -> Array:
        X, rows = self._checked(X), int(self.summary_.rows[0])
        if len(X) != rows:
            raise InputError(
                f"Influence and Cook's distance need the {rows:,} training rows, but X has {len(X):,}."
            )
        return X

    def whitened(self, X: Array, B: Array) -> Array:
        """B₀ + (h − mean h)ᵀB₁ for each row of X, (N, r). For least squares, that is Q of H = QR."""
        centered = np.ascontiguousarray((self.basis_.expand(X) - self.summary_.mean[0, :-1]).T)
        return times(B[1:].T, centered).T + B[0]

    def _score_variances(self, X: Array) -> Job[Array]:
        B = self.score_factor_

        def variances(rows: slice) -> Array:
            Q = self.whitened(X[rows], B)
            return np.einsum("nj,nj->n", Q, Q)

        return np.concatenate((yield from mapping(row_slices(len(X), len(B), PIECE), variances)))
