"""Least squares: the weights with the smallest sum of squared residuals."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from core.checks import Array, Mask, check_choice, check_fitted, check_target
from core.errors import InputError
from core.jobs import Job, run, silently
from core.models._direct import DirectModel
from core.models._inference import LeastSquaresInference, infer
from core.models._inferential import INTERVALS, InferentialModel, Influence
from core.numerics.linear.exact.refinement import needs_refining, refining
from core.numerics.linear.leave_one_out import HatFactors
from core.numerics.linear.polynomial_basis import Basis
from core.numerics.linear.summary import Fits, Summary
from core.numerics.linear.triangular import triangular
from core.textbook.inference import confidence_intervals


class LeastSquares(DirectModel, InferentialModel):
    """Minimise RSS = ‖y − Hw‖², that is, solve HᵀHw = Hᵀy.

    `degree` adds the powers of each input. A feature that is a combination of earlier ones gets weight 0,
    which changes no fitted value, and is listed in `dependent_`. Costs O(ND² + D³).
    """

    swept = ("degree",)

    def __init__(self, degree: int = 1, intercept: bool = True) -> None:
        self.degree = degree
        self.intercept = intercept

    def check(self, inputs: int) -> None:
        super().check(inputs)
        if self.intercept not in (True, False):
            raise InputError(f"intercept must be True or False, not {self.intercept!r}.")

    def solving(self, summary: Summary, basis: Basis, name: str, values: Sequence[Any]) -> Job[Fits]:
        """The leading columns of a triangle are the triangle of the lower degrees, so one serves them all."""
        yield 0.0
        weights = triangular(summary, bool(self.intercept)).weights(self.feature_counts(basis, name, values))
        return Fits.of(summary, weights, bool(self.intercept))

    def is_smoother(self, name: str) -> bool:
        return True

    def hat_factors(self, summary: Summary, basis: Basis, name: str, values: Sequence[Any]) -> HatFactors:
        """The rows of HR⁻¹ are those of Q, and a lower degree uses only its leading columns."""
        system = triangular(summary, bool(self.intercept))
        unused = system.columns >= self.feature_counts(basis, name, values)[:, None]
        return HatFactors(system.target[0], unused.astype(float), directions=system.inverse[0])

    def _learning(self, summary: Summary, basis: Basis, X: Array, y: Array) -> Job[None]:
        constant = bool(self.intercept)
        system = triangular(summary, constant)
        weights, mean = system.inverse[0] @ system.target[0], summary.mean[0]
        self._keep(summary, basis, float(mean[-1] if self.intercept else mean[:-1] @ weights), weights)
        self.system_ = system
        self._keep_sample(X)
        if needs_refining(summary, basis, system, constant, weights, np.append(self.intercept_, self.coef_)):
            job = refining(X, y, summary, basis, system, constant, weights)
            self._keep(summary, basis, *(yield from job))

    @property
    def score_factor_(self) -> Array:
        """Its columns stand for independent noises: one for ȳ, and one for each direction of the features."""
        inverse = self.system_.inverse[0]
        B = np.zeros((len(inverse) + 1, inverse.shape[1] + 1))
        B[1:, 1:] = inverse
        if self.intercept:
            B[0, 0] = self.summary_.rows[0] ** -0.5
        else:
            B[0, 1:] = self.summary_.mean[0, :-1] @ inverse
        return B

    @property
    def covariance_factor_(self) -> Array:
        """F, (D + 1, r + 1), such that the intercept and coef_ have the covariance σ²FFᵀ."""
        return self._in_weights(self.score_factor_)

    @property
    def inference_(self) -> LeastSquaresInference:
        """Standard errors, p-values, intervals, R², F, AIC and more."""
        check_fitted(self, "coef_")
        estimates, constant = np.append(self.intercept_, self.coef_), bool(self.intercept)
        return infer(
            self.summary_,
            self.basis_,
            self._offered(),
            self.system_,
            constant,
            estimates,
            self.covariance_factor_,
        )

    def _offered(self) -> Mask:
        return np.ones(len(self.coef_), dtype=bool)

    def predict_interval(self, X: Any, kind: str = "mean", level: float = 0.95) -> Array:
        """For each row of X, (N, 2): the interval for the "mean" of y there, or for one "new" y."""
        noise = check_choice(kind, "kind", INTERVALS) == "new"
        inference = self.inference_
        errors = inference.residual_sd * np.sqrt(self.leverage(X) + noise)
        return confidence_intervals(self.predict(X), errors, inference.freedom, level)

    def leverage(self, X: Any) -> Array:
        """hᵀ(HᵀH)⁻¹h, (N,): how much each training row's own y counts in its fitted value, from 0 to 1."""
        return run(self._score_variances(self._checked(X)))

    def influencing(self, X: Any, y: Any) -> Job[Influence]:
        X, inference = self._training_inputs(X), self.inference_
        fitted = yield from silently(self.predicting(X))
        residuals = check_target(y, len(X)) - fitted
        leverage = yield from self._score_variances(X)
        sigma = np.nan if inference.perfect else inference.residual_sd
        return Influence.of(fitted, residuals, residuals / sigma, leverage, inference.count)
