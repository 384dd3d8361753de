"""What ridge and the lasso share: scaling the features, and what happens to the intercept."""

from collections.abc import Sequence
from typing import Any, Self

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
from core.folds import Folds
from core.jobs import Job, part, run
from core.least_squares import LeastSquares
from core.linear import Fits, LinearModel
from core.linear_folds import Trial
from core.losses import Loss
from core.products import lengths
from core.scaling import check_scale, spread_of
from core.summary import Summary, summarising_rows

INTERCEPTS = (True, False, "penalized", "centered")
GRID = 30  # How many values of λ are suggested.


class Penalized(LinearModel):
    """Minimise RSS + λ × (the size of the scaled features' weights). λ = 0 is least squares.

    intercept=True          w₀ is left out of the penalty
    intercept="penalized"   w₀ is the weight of a column of ones, penalised like any other
    intercept="centered"    the same, after subtracting the mean of y, which leaves little to penalise
    intercept=False         there is no w₀, so the features are divided by their spread but never centred
    """

    swept = ("lam", "degree")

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

    def _lost_in_rounding(self, z: Array, price: Array, lams: Array) -> Mask:
        """Whether each λ, (L,), at each problem's lowest price, (K, 1), is too small to tell, (K, L)."""
        raise NotImplementedError

    def doubtful(self, summary: Summary, basis: Basis, name: str, values: Sequence[Any]) -> Mask:
        """With no more rows than weights many fits are exact, and a penalty lost in rounding can't choose."""
        if not self.is_penalized() or summary.rows.min() > len(basis.terms[0]) + 1:
            return super().doubtful(summary, basis, name, values)
        z = (summary.centered if self.intercept else summary.uncentered)[:, :, -1]
        length = summary.length[:, :-1]
        price = np.divide(self._spread(summary), length, out=np.full_like(length, np.inf), where=length > 0)
        lams = np.array(values if name == "lam" else [self.lam] * len(values), dtype=float)
        return self._lost_in_rounding(z, price.min(axis=1, keepdims=True, initial=np.inf), lams)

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
            return (yield from self._shrinking(summary, np.array(values, dtype=float)))
        K, D = summary.mean[:, :-1].shape
        fits = Fits(np.empty((K, len(values))), np.zeros((K, len(values), D)))
        for v, count in enumerate(basis.counts(values)):
            one = yield from part(self._shrinking(summary.first(count), np.array([self.lam])), v, len(values))
            fits.level[:, v], fits.weights[:, v, :count] = one.level[:, 0], one.weights[:, 0]
        return fits

    def _shrinking(self, summary: Summary, lams: Array) -> Job[Fits]:
        Z, z, price, length = self.problem(summary)
        weights = np.zeros((len(Z), len(lams), Z.shape[2]))
        if Z.size:
            weights = (yield from self._minimising(Z, z, price, lams)) / length[:, None]
        return self.fits_from(summary, weights)

    def problem(self, summary: Summary) -> tuple[Array, Array, Array, Array]:
        """The summaries as plain problems: columns Z of length 1 or 0, targets z, prices and true lengths.

        A raw weight w_j is the weight w_j × length_j of Z_j, and w_j × spread_j of the scaled feature. So
        scaling only sets the price of Z_j's weight: spread_j / length_j.
        """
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
        return (
            A[:, :, :-1] / length[:, None],
            A[:, :, -1],
            np.where(live, spread, 1) / np.where(live, length, 1),
            length,
        )

    def fits_from(self, summary: Summary, weights: Array) -> Fits:
        """The fits that raw weights for the columns of `problem` stand for."""
        if not isinstance(self.intercept, str):
            return Fits.of(summary, weights, self.intercept)
        left = self._means_left(summary)
        level = weights[:, :, 0] + np.einsum("kvj,kj->kv", weights[:, :, 1:], left[:, :-1])
        return Fits(level + (summary.mean - left)[:, -1:], weights[:, :, 1:])

    def _means_left(self, summary: Summary) -> Array:
        """The means of [H y] after any centring."""
        left = summary.mean.copy()
        if self.scale in ("standard", "centered-norm"):
            left[:, :-1] = 0.0
        if self.intercept == "centered":
            left[:, -1] = 0.0
        return left

    def _spread(self, summary: Summary) -> Array:
        return spread_of(self.scale, summary.rows[:, None], summary.mean[:, :-1], summary.length[:, :-1])

    def _learning(self, summary: Summary, basis: Basis, X: Array, y: Array) -> Job[None]:
        if self.is_penalized():
            yield from self.shrinking_summary(summary, basis)
            return
        plain = self.unpenalized()
        yield from part(plain._learning(summary, basis, X, y), 0, 2)
        self._keep(summary, basis, plain.level_, plain.weights_)
        self.coef_, self.intercept_ = plain.coef_, plain.intercept_
        if basis.mapped:
            summary = yield from part(summarising_rows(X, y, self.but(lam=1).basis_for(X)), 1, 2)
        self.raw_summary_ = summary

    def shrinking_summary(self, summary: Summary, basis: Basis) -> Job[Self]:
        """Fit, with λ > 0, to rows that are already summarised."""
        fits = yield from self._shrinking(summary, np.array([float(self.lam)]))
        self._keep(summary, basis, float(fits.level[0, 0]), fits.weights[0, 0])
        self.raw_summary_ = summary
        return self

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
        summary = yield from trial.summarising()
        return _rounded(grid_for(self, summary, GRID)), trial.read

    def summarising(self, X: Any, y: Any) -> Job[tuple[Summary, Basis]]:
        """The summary and features that every λ > 0 shares."""
        X, y = check_data(X, y)
        model = self.but(lam=1.0)
        model.check(X.shape[1])
        basis = model.basis_for(X)
        return (yield from summarising_rows(X, y, basis)), basis


def lam_grid(model: Penalized, X: Any, y: Any, count: int = GRID) -> Array:
    """Values of λ, (count,), evenly spaced in log λ from almost no penalty to almost no weights."""
    count = check_whole(count, "count", least=2, most=10_000)
    summary, _ = run(model.summarising(X, y))
    return grid_for(model, summary, count)


def grid_for(model: Penalized, summary: Summary, count: int) -> Array:
    """`lam_grid` for rows that are already summarised."""
    Z, z, price, _ = model.problem(summary)
    low, high = model._useful_range(Z[0], z[0], price[0]) if Z.any() else (0.0, 0.0)
    return np.geomspace(low, high, count) if 0 < low < high < np.inf else np.geomspace(1e-3, 1e3, count)


def _rounded(lams: Array) -> list[float]:
    return [float(f"{lam:.3g}") for lam in lams]
