"""What ridge and the lasso share: scaling the features, and what happens to the intercept."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np

from core.basis import Basis
from core.blocks import Blocks
from core.checks import (
    Array,
    Mask,
    check_data,
    check_number,
    check_whole,
)
from core.errors import InputError
from core.exact import TOLERANCES, Exact, fractions, summing_exactly, tolerance_for
from core.folds import Folds
from core.jobs import Job, part, run
from core.least_squares import LeastSquares
from core.linear import Fits, LinearModel
from core.linear_folds import Trial
from core.losses import Loss
from core.products import lengths
from core.scaling import EPSILON, check_scale, spread_of
from core.sensitivity import fit_errors
from core.summary import Summary, summarising_rows

INTERCEPTS = (True, False, "penalized", "centered")
GRID = 30  # How many values of λ are suggested.


class Problem(NamedTuple):
    """K summaries in plain form: minimise ‖z − Zw‖² + λ size(price × w).

    A raw weight w_j is the weight w_j × length_j of Z_j, and w_j × spread_j of the scaled feature. So scaling
    only sets the price of Z_j's weight: spread_j / length_j.
    """

    Z: Array  # (K, M, D): columns of length 1, or of zeros
    z: Array  # (K, M)
    price: Array  # (K, D)
    length: Array  # (K, D): what each column was divided by
    noise: Array  # (K, D): the length of each column's rounding error


@dataclass
class Reading:
    """Training rows, and what the fits at every λ > 0 share."""

    X: Array
    y: Array
    basis: Basis
    summary: Summary
    _exact: tuple[Exact, Summary, Basis] | None = None

    def rereading(self) -> Job[tuple[Exact, Summary, Basis]]:
        """The exact sums, and a summary in features whose weights don't cancel."""
        if self._exact is None:
            sums = yield from part(summing_exactly(self.X, self.y, self.basis), 0, 10 / 9)
            basis = replace(self.basis, mapped=not self.basis.plain)
            self._exact = sums, (yield from part(summarising_rows(self.X, self.y, basis), 9, 10)), basis
        return self._exact


class Penalized(LinearModel):
    """Minimise RSS + λ × (the size of the scaled features' weights). λ = 0 is least squares.

    intercept=True          w₀ is left out of the penalty
    intercept="penalized"   w₀ is the weight of a column of ones, penalised like any other
    intercept="centered"    the same, after subtracting the mean of y, which leaves little to penalise
    intercept=False         there is no w₀, so the features are divided by their spread but never centred
    """

    swept = ("lam", "degree")
    _sparse = False  # Whether a feature stays out of the fit until it is worth its price.

    def __init__(
        self, lam: float = 1.0, degree: int = 1, scale: str = "standard", intercept: bool | str = True
    ) -> None:
        self.lam = lam
        self.degree = degree
        self.scale = scale
        self.intercept = intercept

    def _minimising(self, Z: Array, z: Array, price: Array, lams: Array) -> Job[Array]:
        """The w, (K, L, D), that minimise ‖z − Zw‖² + λ size(price × w), for K problems and each λ > 0."""
        raise NotImplementedError

    def _useful_range(self, Z: Array, z: Array, price: Array) -> tuple[float, float]:
        """A λ that changes almost nothing, and one that leaves almost no weights."""
        raise NotImplementedError

    def _firmness(self, z: Array, lams: Array) -> Array:
        """How firmly each λ holds a weight of price 1, (K, L), as the entry of an extra row of Z."""
        raise NotImplementedError

    def _minimising_exactly(self, G: Exact, spread: Exact) -> Job[Exact]:
        """The raw weights, (D,), from exact sums of products of [H y] and what each feature is divided by."""
        raise NotImplementedError

    def _are_weights_sure(self, problem: Problem, w: Array, tolerance: float) -> bool:
        """Whether rounding leaves the weights w of one problem alone, given that it leaves the fit alone."""
        return True

    def doubtful(self, summary: Summary, basis: Basis, name: str, values: Sequence[Any]) -> Mask:
        """A penalty settles the weights of features that barely differ, unless it is lost in rounding too."""
        if not self.is_penalized():
            return super().doubtful(summary, basis, name, values)
        doubtful = np.zeros((len(summary.rows), len(values)), dtype=bool)
        if summary.found is not None and self.intercept is True and (basis.plain or summary.found.all()):
            return doubtful
        Z, z, price, _, noise = self.problem(summary, basis)
        lams, degrees = (values, [self.degree]) if name == "lam" else ([self.lam], values)
        firmness = self._firmness(z, np.array(lams, dtype=float))
        # Most penalties would settle the fit even if the features were all the same.
        suspect = (noise / price).sum(axis=1, keepdims=True) > TOLERANCES[0] * firmness
        powers, first = basis.terms[1], int(isinstance(self.intercept, str))
        for k in np.flatnonzero(suspect.any(axis=1)).tolist():
            rows, used = summary.rows[k], np.ones(Z.shape[2], dtype=bool)
            # Of many exact fits only the penalty can choose, so with few rows every direction counts.
            choosy = self._sparse and rows > Z.shape[2] + 1
            if choosy:
                used[first:] = summary[k : k + 1].independent_given(self.intercept is True)[0] | (powers > 1)
            for v in np.flatnonzero(suspect[k]).tolist():
                roots = firmness[k, v] * price[k]
                errors = fit_errors(Z[k] * used, z[k], noise[k] * used, roots, rows, 0.1 * choosy)
                for p, count in enumerate(basis.counts(degrees), v):
                    doubtful[k, p] = (errors[: first + count] > tolerance_for(rows, powers[:count])).any()
        return doubtful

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

    def solving(self, summary: Summary, basis: Basis, name: str, values: Sequence[Any]) -> Job[Fits]:
        if not (values[0] if name == "lam" else self.lam):
            return (yield from self.unpenalized().solving(summary, basis, name, values))
        if name == "lam":
            return (yield from self._shrinking(summary, basis, np.array(values, dtype=float)))
        K, D = summary.mean[:, :-1].shape
        fits = Fits(np.empty((K, len(values))), np.zeros((K, len(values), D)))
        for v, count in enumerate(basis.counts(values)):
            job = self._shrinking(summary.first(count), basis, np.array([float(self.lam)]))
            one = yield from part(job, v, len(values))
            fits.level[:, v], fits.weights[:, v, :count] = one.level[:, 0], one.weights[:, 0]
        return fits

    def _shrinking(self, summary: Summary, basis: Basis, lams: Array) -> Job[Fits]:
        problem = self.problem(summary, basis)
        return self.fits_from(summary, (yield from self._weighing(problem, lams)) / problem.length[:, None])

    def _weighing(self, problem: Problem, lams: Array) -> Job[Array]:
        if not problem.Z.size:
            return np.zeros((len(problem.Z), len(lams), problem.Z.shape[2]))
        return (yield from self._minimising(problem.Z, problem.z, problem.price, lams))

    def problem(self, summary: Summary, basis: Basis) -> Problem:
        """The summaries in plain form, with this model's scaling and intercept."""
        spread = self._spread(summary)
        A = summary.centered if self.intercept else summary.uncentered
        if isinstance(self.intercept, str):
            # RSS = the centred RSS + N (mean residual)², so one more row and column bring w₀ in.
            K, M, W = A.shape
            A = np.zeros((K, M + 1, W + 1))
            A[:, 1:, 1:], A[:, 0, 0], A[:, 0, 1:] = summary.centered, 1.0, self._means_left(summary)
            A[:, 0] *= np.sqrt(summary.rows)[:, None]
            spread = np.concatenate([np.ones((K, 1)), spread], axis=1)
        length = (summary.length if A is summary.centered else lengths(A))[:, :-1]
        live = (length > 0) & (spread < np.inf)
        length = np.where(live, length, np.inf)
        price = np.where(live, spread, 1) / np.where(live, length, 1)
        noise = np.where(live, EPSILON / 2, 0.0)
        if not basis.plain:  # An input is taken as it comes, but a power is rounded before it is centred.
            sizes = np.sqrt(summary.rows)[:, None] * np.abs(summary.mean[:, :-1])
            D = sizes.shape[1]
            if D:
                noise[:, -D:] += EPSILON / 2 * sizes * (basis.terms[1][:D] > 1) / length[:, -D:]
        return Problem(A[:, :, :-1] / length[:, None], A[:, :, -1], price, length, noise)

    def fits_from(self, summary: Summary, weights: Array) -> Fits:
        """The fits that raw weights for the columns of `problem` stand for."""
        if not isinstance(self.intercept, str):
            return Fits.of(summary, weights, self.intercept)
        left = self._means_left(summary)
        level = weights[:, :, 0] + np.einsum("kvj,kj->kv", weights[:, :, 1:], left[:, :-1])
        return Fits(level + (summary.mean - left)[:, -1:], weights[:, :, 1:])

    def _means_left(self, summary: Summary) -> Array:
        """The means of [H y] after any centring."""
        return summary.mean * ~self._centering(summary.mean.shape[1])

    def _centering(self, width: int) -> Mask:
        """Which columns of [H y] are centred. A free intercept has the same effect as centring them all."""
        if not isinstance(self.intercept, str):
            return np.full(width, bool(self.intercept))
        features = self.scale in ("standard", "centered-norm")
        return np.array([features] * (width - 1) + [self.intercept == "centered"])

    def _spread(self, summary: Summary) -> Array:
        return spread_of(self.scale, summary.rows[:, None], summary.mean[:, :-1], summary.length[:, :-1])

    def _learning(self, summary: Summary, basis: Basis, X: Array, y: Array) -> Job[None]:
        if self.is_penalized():
            yield from self.fitting_reading(Reading(X, y, basis, summary))
            return
        plain = self.unpenalized()
        yield from part(plain._learning(summary, basis, X, y), 0, 2)
        self._keep(summary, basis, plain.level_, plain.weights_)
        self.coef_, self.intercept_ = plain.coef_, plain.intercept_
        if basis.mapped:
            summary = yield from part(summarising_rows(X, y, self.but(lam=1).basis_for(X)), 1, 2)
        self.raw_summary_ = summary

    def fitting_each(self, X: Array, y: Array, name: str, values: Sequence[Any]) -> Job[list[Self]]:
        if name != "lam" or not all(values):
            return (yield from super().fitting_each(X, y, name, values))
        reading, models = (
            (yield from part(self.reading(X, y), 0, len(values) + 1)),
            self.variants(name, values),
        )
        for v, model in enumerate(models):
            yield from part(model.fitting_reading(reading), v + 1, len(values) + 1)
        return models

    def fitting_reading(self, reading: Reading) -> Job[Self]:
        """Fit, with λ > 0, to rows that have been read already."""
        summary, basis = reading.summary, reading.basis
        self.raw_summary_ = summary
        if not self.doubtful(summary, basis, "lam", [self.lam])[0, 0]:
            problem = self.problem(summary, basis)
            w = yield from part(self._weighing(problem, np.array([float(self.lam)])), 0, 2)
            plain = summary.found is not None and summary.found.all()
            tolerance = tolerance_for(len(reading.y), basis.terms[1])
            if plain or not w.size or self._are_weights_sure(problem, w[0, 0], tolerance):
                fits = self.fits_from(summary, w / problem.length[:, None])
                self._keep(summary, basis, float(fits.level[0, 0]), fits.weights[0, 0])
                return self
        yield from part(self._fitting_exactly(reading), 1, 2)
        return self

    def _fitting_exactly(self, reading: Reading) -> Job[None]:
        sums, summary, basis = yield from part(reading.rereading(), 0, 2)
        # Subtracting shift × (the column of ones) from each column is a change of both sides of AᵀA.
        shift = np.append(0, sums[0, 1:] / sums[0, 0] * self._centering(len(sums) - 1))
        G = sums - np.outer(shift, sums[0])
        G = G - np.outer(G[:, 0], shift)
        spread = np.append(bool(self.intercept), self.spread_in(reading.summary)[0])
        used, raw = np.flatnonzero(spread), np.zeros(len(spread), dtype=object)
        job = self._minimising_exactly(G[np.ix_([*used, -1], [*used, -1])], fractions(spread[used]))
        raw[used] = yield from part(job, 1, 2)
        raw[0] += shift[-1] - shift[:-1] @ raw
        weights = basis.map_exactly(fractions(raw))
        level = weights[0] + weights[1:] @ fractions(summary.mean[0, :-1])
        self._keep(summary, basis, float(level), weights[1:].astype(float))
        self._report(raw.astype(float))

    def spread_in(self, summary: Summary) -> Array:
        """What turns raw weights into scaled ones, (K, D): each feature's divisor, or 0 if it has none."""
        spread = self._spread(summary)
        return np.where(spread < np.inf, spread, 0.0)

    @property
    def scaled_coef_(self) -> Array:
        """The weights of the scaled features, (D,): the ones that the penalty measures."""
        return self.coef_ * self.spread_in(self.raw_summary_)[0, self.basis_.listed]

    def suggest(self, name: str, X: Any, y: Any) -> list[Any]:
        if name != "lam":
            return super().suggest(name, X, y)
        return _rounded(lam_grid(self, X, y))

    def _suggesting(
        self, X: Array, y: Array, folds: Folds, loss: Loss, name: str
    ) -> Job[tuple[list[Any], Blocks | None]]:
        if name != "lam":
            return (yield from super()._suggesting(X, y, folds, loss, name))
        trial = Trial(self.but(lam=1.0), name, [], X, y, folds, loss)
        trial.model.check(X.shape[1])
        summary, basis = yield from trial.summarising()
        return _rounded(grid_for(self, summary, basis, GRID)), trial.read

    def reading(self, X: Any, y: Any) -> Job[Reading]:
        """Read the rows once, for fits at any λ > 0."""
        X, y = check_data(X, y)
        model = self.but(lam=1.0)
        model.check(X.shape[1])
        basis = model.basis_for(X)
        return Reading(X, y, basis, (yield from summarising_rows(X, y, basis)))


def lam_grid(model: Penalized, X: Any, y: Any, count: int = GRID) -> Array:
    """Values of λ, (count,), evenly spaced in log λ from almost no penalty to almost no weights."""
    count = check_whole(count, "count", least=2, most=10_000)
    reading = run(model.reading(X, y))
    return grid_for(model, reading.summary, reading.basis, count)


def grid_for(model: Penalized, summary: Summary, basis: Basis, count: int) -> Array:
    """`lam_grid` for rows that are already summarised."""
    Z, z, price = model.problem(summary, basis)[:3]
    low, high = model._useful_range(Z[0], z[0], price[0]) if Z.any() else (0.0, 0.0)
    return np.geomspace(low, high, count) if 0 < low < high < np.inf else np.geomspace(1e-3, 1e3, count)


def _rounded(lams: Array) -> list[float]:
    return [float(f"{lam:.3g}") for lam in lams]
