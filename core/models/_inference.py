"""How sure a fit is of its weights, and whether its features explain more than chance would.

All of it assumes independent rows and features chosen without looking at y. Least squares also assumes
normal noise of one variance σ², and logistic regression enough rows of each class.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from core.checks import Array, Mask
from core.errors import InputError
from core.linalg import lengths
from core.numerics.linear.dependence import inflation_factors
from core.numerics.linear.polynomial_basis import Basis
from core.numerics.linear.summary import Summary
from core.numerics.linear.triangular import Triangular, triangular
from core.textbook import inference as formulas
from core.textbook.distributions import f_tail


class NestedTest(NamedTuple):
    """Whether a model's `extra` weights improve on a smaller model by more than chance would."""

    statistic: float
    p_value: float
    name: str  # of the statistic: "F", or "χ²" for the likelihood ratio
    extra: int
    freedom: float  # the bigger model's


@dataclass(frozen=True, eq=False)
class Inference:
    """The arrays are (D + 1,), with the intercept first. What the data can't tell is NaN."""

    estimates: Array
    standard_errors: Array
    count: int  # p, the number of weights fitted
    freedom: float  # of t: N − p for least squares, and infinite for logistic regression, whose t is normal
    log_likelihood: float
    parameters: int  # p, and σ if there is one
    summary: Summary
    basis: Basis
    offered: Mask  # (D,): the features that the fit could use, in the basis's order

    @property
    def rows(self) -> int:
        return int(self.summary.rows[0])

    @property
    def t(self) -> Array:
        """Each estimate in standard errors."""
        with np.errstate(divide="ignore", invalid="ignore"):
            return self.estimates / self.standard_errors

    @property
    def p_values(self) -> Array:
        """The chance of an estimate so far from 0, either way, if the true weight were 0."""
        with np.errstate(divide="ignore", invalid="ignore"):
            return formulas.weight_p_values(self.estimates, self.standard_errors, self.freedom)

    def intervals(self, level: float = 0.95) -> Array:
        """The confidence interval of each weight, (D + 1, 2)."""
        return formulas.confidence_intervals(self.estimates, self.standard_errors, self.freedom, level)

    @property
    def aic(self) -> float:
        return float(formulas.aic(self.log_likelihood, self.parameters))

    @property
    def bic(self) -> float:
        return float(formulas.bic(self.log_likelihood, self.parameters, self.rows))

    @cached_property
    def vif(self) -> Array:
        """1 / (1 − R²) of each feature on the others and a constant, (D,). Infinite where they make it up."""
        return inflation_factors(self.summary, self.basis, self.offered)[self.basis.listed]

    @property
    def overall(self) -> NestedTest:
        """The test of all the features together, against a model with none."""
        raise NotImplementedError

    def against(self, small: "Inference") -> NestedTest:
        """The test against a fit that is known to be nested in this one."""
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class LeastSquaresInference(Inference):
    freedom: int
    unexplained: float  # √RSS
    explained: float  # √(the total sum of squares − RSS)
    centered: bool  # Whether the model can fit a constant, by its intercept or by a mix of its features.
    rounding: Array  # how far rounding alone could move each estimate

    @property
    def rss(self) -> float:
        return self.unexplained * self.unexplained

    @property
    def residual_sd(self) -> float:
        """σ = √(RSS / freedom)"""
        return self.unexplained / math.sqrt(self.freedom) if self.freedom else math.nan

    @property
    def perfect(self) -> bool:
        """Whether the residuals are only rounding errors, which leaves no noise to measure."""
        return not self.unexplained > self.summary.noise[0, -1]

    @property
    def r_squared(self) -> float:
        """1 − RSS / Σ(y − ȳ)² if `centered`, and otherwise 1 − RSS / Σy²."""
        total = math.hypot(self.explained, self.unexplained)
        return (self.explained / total) ** 2 if total else math.nan

    @property
    def adjusted_r_squared(self) -> float:
        """The same with each sum divided by its degrees of freedom."""
        if not self.freedom:
            return math.nan
        return 1 - (1 - self.r_squared) * (self.rows - self.centered) / self.freedom

    @property
    def p_values(self) -> Array:
        """In a perfect fit, the t of a weight that is 0 is one rounding error over another."""
        return np.where(self.perfect & (np.abs(self.estimates) <= self.rounding), np.nan, super().p_values)

    @property
    def overall(self) -> NestedTest:
        return self._f_test(self.explained, self.count - self.centered)

    @property
    def f(self) -> float:
        return self.overall.statistic

    @property
    def f_p_value(self) -> float:
        return self.overall.p_value

    def against(self, small: Inference) -> NestedTest:
        assert isinstance(small, LeastSquaresInference)
        more, less = small.unexplained, self.unexplained
        gain = math.sqrt(max(more - less, 0.0)) * math.sqrt(more + less)
        return self._f_test(math.nan if small.perfect else gain, self.count - small.count)

    def _f_test(self, gain: float, extra: int) -> NestedTest:
        """`gain` is the root of the fall in RSS, since the squares could overflow."""
        with np.errstate(all="ignore"):
            f = float((np.float64(gain) / self.residual_sd) ** 2 / extra) if extra else math.nan
        return NestedTest(f, f_tail(f, extra, self.freedom), "F", extra, self.freedom)

    def cp(self, full: "LeastSquaresInference") -> float:
        """Mallows's Cp, with σ from the fit of the same rows to every feature."""
        if not isinstance(full, LeastSquaresInference) or full.rows != self.rows:
            raise InputError("Cp needs the inference_ of a least-squares fit to the same rows.")
        if full.perfect:
            return math.nan
        scaled_rss = (self.unexplained / full.residual_sd) ** 2
        return float(formulas.mallows_cp(scaled_rss, self.count, self.rows, 1.0))


@dataclass(frozen=True, eq=False)
class LogisticInference(Inference):
    @property
    def z(self) -> Array:
        return self.t

    @property
    def odds_ratios(self) -> Array:
        """exp(w): what one more of a feature multiplies the odds by. The intercept's is the odds at 0."""
        with np.errstate(over="ignore"):
            return np.where(np.isnan(self.standard_errors), np.nan, np.exp(self.estimates))

    def odds_ratio_intervals(self, level: float = 0.95) -> Array:
        with np.errstate(over="ignore"):
            return np.exp(self.intervals(level))

    @property
    def deviance(self) -> float:
        return -2 * self.log_likelihood

    @property
    def null_deviance(self) -> float:
        """The deviance of giving every row the same probability."""
        share = float(self.summary.mean[0, -1])
        return -2 * self.rows * (share * math.log(share) + (1 - share) * math.log1p(-share))

    @property
    def pseudo_r_squared(self) -> float:
        """McFadden's: the share of the null deviance that the features remove."""
        return max(1 - self.deviance / self.null_deviance, 0.0)

    @property
    def overall(self) -> NestedTest:
        return self._ratio_test(-self.null_deviance / 2, self.count - 1)

    def against(self, small: Inference) -> NestedTest:
        return self._ratio_test(small.log_likelihood, self.count - small.count)

    def _ratio_test(self, small: float, extra: int) -> NestedTest:
        statistic, p_value = formulas.likelihood_ratio_test(small, self.log_likelihood, extra)
        return NestedTest(statistic, p_value, "χ²", extra, math.inf)


def infer(
    summary: Summary,
    basis: Basis,
    offered: Mask,
    system: Triangular,
    constant: bool,
    estimates: Array,
    F: Array,
) -> LeastSquaresInference:
    """The inference for least-squares estimates with the covariance σ²FFᵀ. Costs O(D²)."""
    rows, rank = int(summary.rows[0]), system.inverse.shape[2]
    count, freedom = rank + constant, rows - rank - constant
    unexplained = float(system.unexplained[0]) if freedom else 0.0
    # Features that add up to a constant, as a full set of categories does, lose a direction when centred.
    centered = constant or bool(summary.independent[0].sum() < rank)
    explained = math.hypot(*system.target[0].tolist())
    if centered and not summary.length[0, -1]:
        explained = unexplained = 0.0
    elif centered and not constant:
        explained = math.hypot(*triangular(summary, True).target[0].tolist())
    reach = np.where(F.any(axis=1), lengths(F.T), np.nan)
    # ℓ in units of √RSS, and then in y's own, since RSS itself could overflow.
    shift = rows * math.log(unexplained) if unexplained else -math.inf
    return LeastSquaresInference(
        estimates=estimates,
        standard_errors=reach * (unexplained / math.sqrt(freedom) if freedom else math.nan),
        count=count,
        freedom=freedom,
        log_likelihood=float(formulas.least_squares_log_likelihood(1.0, rows)) - shift,
        parameters=count + 1,
        summary=summary,
        basis=basis,
        offered=offered,
        unexplained=unexplained,
        explained=explained,
        centered=centered,
        rounding=reach * summary.noise[0, -1],
    )
