"""What ridge and the lasso share: scaling the features, and what happens to the intercept."""

from collections.abc import Sequence
from typing import Any, ClassVar, Self

import numpy as np

from core.checks import Array, Mask, check_data, check_number, check_whole
from core.errors import InputError
from core.folds import Folds
from core.jobs import Job, for_each, part, run
from core.models._direct import DirectModel
from core.models.least_squares import LeastSquares
from core.numerics.linear.exact.penalized_fits import TrainingRows
from core.numerics.linear.exact.sensitivity import (
    are_weights_sure,
    ill_conditioned_fits,
    is_faint,
    is_settled,
    needs_exact_sums,
)
from core.numerics.linear.fold_summaries import reading_folds
from core.numerics.linear.penalized_problem import Problem
from core.numerics.linear.polynomial_basis import Basis
from core.numerics.linear.row_blocks import RowBlocks
from core.numerics.linear.summary import Fits, Summary, summarising_rows
from core.textbook.scaling import check_scale, spread_of

INTERCEPTS = (True, False, "penalized", "centered")
GRID = 30  # How many values of λ are suggested.


class Penalized(DirectModel):
    """Minimise RSS + λ(mix‖w‖₁ + (1 − mix)‖w‖²) over the scaled features' weights. λ = 0 is least squares.

    intercept=True          w₀ is left out of the penalty
    intercept="penalized"   w₀ is the weight of a column of ones, penalised like any other
    intercept="centered"    the same, after subtracting the mean of y, which leaves little to penalise
    intercept=False         there is no w₀, so the features are divided by their spread but never centred
    """

    swept: ClassVar[tuple[str, ...]] = ("lam", "degree")
    mix: float

    def __init__(
        self, lam: float = 1.0, degree: int = 1, scale: str = "standard", intercept: bool | str = True
    ) -> None:
        self.lam = lam
        self.degree = degree
        self.scale = scale
        self.intercept = intercept

    def is_penalized(self) -> bool:
        return self.lam > 0

    def check(self, inputs: int) -> None:
        super().check(inputs)
        check_number(self.lam, "lam", least=0)
        check_scale(self.scale)
        if self.intercept not in INTERCEPTS:
            raise InputError(
                f'intercept must be True, False, "penalized" or "centered", not {self.intercept!r}.'
            )

    def unpenalized(self) -> LeastSquares:
        """The model that this one becomes at λ = 0."""
        return LeastSquares(self.degree, bool(self.intercept))

    def problem(self, summary: Summary, basis: Basis) -> Problem:
        """The summaries in plain form, with this model's scaling and intercept."""
        return Problem(summary, basis, self.scale, self.intercept)

    def _minimising(self, problem: Problem, lams: Array) -> Job[Array]:
        """The best weights of the columns of Z, (K, L, D), for K problems and each λ > 0."""
        raise NotImplementedError

    def _pruned(self, weights: Array, spread: Array) -> Array:
        """What is kept of the best weights, which the penalty measures as weights × spread."""
        return weights

    def _learning(self, summary: Summary, basis: Basis, X: Array, y: Array) -> Job[None]:
        if self.is_penalized():
            yield from self.fitting_rows(TrainingRows(X, y, basis, summary))
            return
        plain = self.unpenalized()
        yield from part(plain._learning(summary, basis, X, y), 0, 2)
        self._keep(summary, basis, plain.prediction_at_mean_, plain.weights_)
        self.coef_, self.intercept_ = plain.coef_, plain.intercept_
        if basis.mapped:
            summary = yield from part(summarising_rows(X, y, self.but(lam=1).basis_for(X)), 1, 2)
        self.raw_summary_ = summary

    def solves_in_steps(self) -> bool:
        return self.is_penalized() and self.mix > 0 and self.intercept is True

    def _adopting(self, weights: Array, summary: Summary, basis: Basis, X: Array, y: Array) -> Job[None]:
        """Among dependent features a ridge part's weights need a check that only a plain fit makes."""
        if self.mix == 1 or (self.mix > 0 and summary.inverse is not None):
            self.raw_summary_ = summary
            self._keep(summary, basis, float(summary.mean[0, -1]), weights)
        else:
            yield from self._learning(summary, basis, X, y)

    def fitting_rows(self, rows: TrainingRows) -> Job[Self]:
        """Fit, with λ > 0, to rows that have been read already: in floats, unless rounding would decide."""
        summary, basis, lam, mix = rows.summary, rows.basis, float(self.lam), float(self.mix)
        self.raw_summary_ = summary
        problem, lams = self.problem(summary, basis), np.array([lam])
        clear = problem.well_conditioned and self.intercept is True
        if clear or not needs_exact_sums(rows, problem, lams, mix)[0]:
            w = yield from part(self._weights(problem, lams), 0, 2)
            if clear or mix == 1 or not w.size or are_weights_sure(problem, lam * (1 - mix), w[0, 0]):
                fits = problem.fits(w)
                self._keep(summary, basis, float(fits.prediction_at_mean[0, 0]), fits.weights[0, 0])
                return self
        spread = np.append(isinstance(self.intercept, str), self.spread_in(summary)[0])
        self._keep(*(yield from part(rows.fitting_exactly(problem, spread, lam, mix, self._pruned), 1, 2)))
        return self

    def _weights(self, problem: Problem, lams: Array) -> Job[Array]:
        p = problem.penalty_weight
        if not problem.z.size or not p.size:
            return np.zeros((len(p), len(lams), p.shape[1]))
        return self._pruned((yield from self._minimising(problem, lams)), p[:, None])

    def spread_in(self, summary: Summary) -> Array:
        """What turns raw weights into scaled ones, (K, D): each feature's divisor, or 0 if it has none."""
        spread = spread_of(self.scale, summary.rows[:, None], summary.mean[:, :-1], summary.length[:, :-1])
        return np.where(spread < np.inf, spread, 0.0)

    @property
    def scaled_coef_(self) -> Array:
        """The weights of the scaled features, (D,): the ones that the penalty measures."""
        return self.coef_ * self.spread_in(self.raw_summary_)[0, self.basis_.listed]

    def reading_rows(self, X: Any, y: Any) -> Job[TrainingRows]:
        """Read the rows once, for fits at any λ > 0."""
        X, y = check_data(X, y)
        basis = self._penalized_basis(X)
        return TrainingRows(X, y, basis, (yield from summarising_rows(X, y, basis)))

    def _penalized_basis(self, X: Array) -> Basis:
        model = self.but(lam=1.0)
        model.check(X.shape[1])
        return model.basis_for(X)

    def solving(self, summary: Summary, basis: Basis, name: str, values: Sequence[Any]) -> Job[Fits]:
        if not (values[0] if name == "lam" else self.lam):
            return (yield from self.unpenalized().solving(summary, basis, name, values))
        if name == "lam":
            problem = self.problem(summary, basis)
            return problem.fits((yield from self._weights(problem, np.array(values, dtype=float))))
        K, D = summary.mean[:, :-1].shape
        at_mean, weights = np.empty((K, len(values))), np.zeros((K, len(values), D))
        counts = self.feature_counts(basis, name, values)
        for v, model in enumerate(self.variants(name, values)):
            job = model.solving(summary.first(counts[v]), basis, "lam", [self.lam])
            one = yield from part(job, v, len(values))
            at_mean[:, v], weights[:, v, : counts[v]] = one.prediction_at_mean[:, 0], one.weights[:, 0]
        return Fits(at_mean, weights)

    def ill_conditioned(self, summary: Summary, basis: Basis, name: str, values: Sequence[Any]) -> Mask:
        """A penalty settles the weights of features that barely differ, unless it is lost in rounding too."""
        if not self.is_penalized():
            return super().ill_conditioned(summary, basis, name, values)
        if is_settled(summary, basis, self.intercept):
            return np.zeros((len(summary.rows), len(values)), dtype=bool)
        problem, (lams, mixes) = self.problem(summary, basis), self._penalties(name, values)
        counts = basis.counts(values if name == "degree" else [self.degree])
        return np.hstack(
            [ill_conditioned_fits(problem, lams, mix, counts).reshape(len(problem.z), -1) for mix in mixes]
        )

    def minds_far_rows(self, summary: Summary, basis: Basis, name: str, values: Sequence[Any]) -> bool:
        """Only a penalty that is faint beside rounding leaves a hidden feature anything to do."""
        if not self.is_penalized() or summary.inverse is not None:
            return super().minds_far_rows(summary, basis, name, values)
        problem, (lams, mixes) = self.problem(summary, basis), self._penalties(name, values)
        return basis.plain and any(is_faint(problem, lams, mix).any() for mix in mixes)

    def _penalties(self, name: str, values: Sequence[Any]) -> tuple[Array, Sequence[float]]:
        """The values of λ and of the mix, as the parameter `name` takes these values."""
        lams = np.array(values if name == "lam" else [self.lam], dtype=float)
        return lams, values if name == "mix" else [self.mix]

    def fitting_each(self, X: Array, y: Array, name: str, values: Sequence[Any]) -> Job[list[Self]]:
        if name != "lam" or not all(values):
            return (yield from super().fitting_each(X, y, name, values))
        rows = yield from part(self.reading_rows(X, y), 0, 2)
        return (
            yield from part(for_each(self.variants(name, values), lambda each: each.fitting_rows(rows)), 1, 2)
        )

    def suggest(self, name: str, X: Any, y: Any) -> list[Any]:
        if name != "lam":
            return super().suggest(name, X, y)
        return _rounded(lam_grid(self, X, y))

    def _suggesting(
        self, X: Array, y: Array, folds: Folds, name: str
    ) -> Job[tuple[list[Any], RowBlocks | None]]:
        if name != "lam":
            return (yield from super()._suggesting(X, y, folds, name))
        basis = self._penalized_basis(X)
        summary, blocks = yield from reading_folds(X, y, basis, folds)
        return _rounded(self.grid(summary, basis, GRID)), blocks

    def grid(self, summary: Summary, basis: Basis, count: int) -> Array:
        """`lam_grid` for rows that are already summarised."""
        low, high = self.problem(summary, basis).useful_range(float(self.mix))
        return np.geomspace(low, high, count) if 0 < low < high < np.inf else np.geomspace(1e-3, 1e3, count)


def lam_grid(model: Penalized, X: Any, y: Any, count: int = GRID) -> Array:
    """Values of λ, (count,), evenly spaced in log λ from almost no penalty to almost no weights."""
    count = check_whole(count, "count", least=2, most=10_000)
    rows = run(model.reading_rows(X, y))
    return model.grid(rows.summary, rows.basis, count)


def _rounded(lams: Array) -> list[float]:
    return [float(f"{lam:.3g}") for lam in lams]
