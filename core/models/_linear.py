"""What the linear models share: ŷ = w₀ + Σ w_j h_j(x), fitted from a summary of the rows."""

import math
from collections.abc import Sequence
from typing import Any, ClassVar, Self

import numpy as np

from core.checks import (
    Array,
    Mask,
    check_finite,
    check_fitted,
    check_shape,
    check_target,
    check_whole,
    counted,
)
from core.data.limits import MAX_CELLS, MAX_FEATURES
from core.errors import InputError
from core.jobs import Job, lastly, mapping, mostly, part
from core.linalg import chunks
from core.model import Model
from core.models import _equation as equation
from core.numerics.linear.far_rows import uncovering
from core.numerics.linear.polynomial_basis import MAX_DEGREE, Basis, learn_basis
from core.numerics.linear.summary import Summary, summarising_rows

# The work grows as the cube of the smaller of the rows and the features, so one must stay within this.
MOST_FEATURES = 4000


class LinearModel(Model):
    """A weighted sum of features. After fitting:

    coef_        (D,) the weights, in the data's own units, listed x₁, x₁², …, x₂, x₂², …
    intercept_   w₀
    dependent_   the positions in coef_ of features that are combinations of the constant and others
    """

    degree: int = 1
    intercept: bool | str = True
    # The most rows × features that powers may make. A summary never holds them all at once.
    most_cells: ClassVar[int] = 10 * MAX_CELLS

    def is_penalized(self) -> bool:
        """Whether the answer depends on the features themselves, and not only on what they span."""
        return False

    def check(self, inputs: int) -> None:
        """Refuse impossible parameters."""
        check_whole(self.degree, "degree", least=0, most=MAX_DEGREE)

    def basis_for(self, X: Array) -> Basis:
        """The features that this model would learn from the training inputs X."""
        if self.degree != 1:  # Otherwise the summary finds a NaN or an infinity, with no pass of its own.
            check_finite(X, "X")
        basis = learn_basis(X, int(self.degree))
        count = int(basis.degrees.sum())
        if count > X.shape[1] and (count > MAX_FEATURES or len(X) * count > self.most_cells):
            raise InputError(
                f"At degree {self.degree}, {count:,} features are too many: the limit is "
                f"{min(MAX_FEATURES, self.most_cells // len(X)):,} with {counted(len(X), 'row')}. "
                "Use a lower degree or fewer inputs."
            )
        if min(len(X), count) > MOST_FEATURES:
            raise InputError(
                f"{count:,} features are too many for this many rows: the limit is "
                f"{MOST_FEATURES:,}. Use fewer inputs or fewer categories."
            )
        return basis if self.degree < 2 or self.is_penalized() else basis.map_to(X, not self.intercept)

    def fitting(self, X: Any, y: Any) -> Job[Self]:
        X = check_shape(X)
        y = check_target(y, len(X))
        self.check(X.shape[1])
        basis = self.basis_for(X)
        summary, basis = yield from part(self._summarising(X, y, basis), 0, 2)
        yield from part(self._learning(summary, basis, X, y), 1, 2)
        return self

    def _summarising(self, X: Array, y: Array, basis: Basis) -> Job[tuple[Summary, Basis]]:
        """The summary of the rows, and its basis: another one, if far rows hide a feature in this."""
        summary = yield from mostly(summarising_rows(X, y, basis))
        if self.is_penalized():
            return summary, basis
        return (yield from lastly(uncovering(X, y, basis, summary, bool(self.intercept))))

    def _learning(self, summary: Summary, basis: Basis, X: Array, y: Array) -> Job[None]:
        """Find the weights, and hand them to `_keep`."""
        raise NotImplementedError

    def _keep(
        self, summary: Summary, basis: Basis, at_mean: float, weights: Array, raw: Array | None = None
    ) -> None:
        """Store ŷ = at_mean + (h − mean h)ᵀ weights. `raw` is the same in raw powers, intercept first."""
        self.summary_, self.basis_, self.prediction_at_mean_, self.weights_ = summary, basis, at_mean, weights
        self.n_features_in_ = len(basis.degrees)
        mean = summary.mean[0, :-1]
        offset = at_mean - float(mean @ weights)
        if raw is None:
            raw = np.concatenate([[offset], weights])
            raw = basis.to_powers(raw) if basis.mapped else raw
        raw = self.without_dependent(raw) if basis.mapped else raw
        self.intercept_ = float(raw[0]) if self.intercept else 0.0
        self.coef_ = raw[1:].take(basis.listed)
        # Far from the origin, w₀ and the weighted sum would be huge and cancel. Centring first avoids that.
        far = float(np.abs(mean) @ np.abs(weights)) * math.sqrt(summary.rows[0]) > 1e4 * summary.length[0, -1]
        self._anchor = (mean, at_mean) if far else (None, offset)
        # A NaN or an infinity that is given any weight spoils its prediction, where it is quicker to find.
        self._spoils = basis.plain and np.count_nonzero(weights) == len(weights)

    def without_dependent(self, raw: Array) -> Array:
        """The same fit, as (intercept, weights) of raw powers, (D + 1, ...), with 0 for dependent features.

        A mapped power holds some of each lower one, so converting can give weight to a dependent feature.
        Adding a mix of features that is 0 in every row takes it away again.
        """
        basis, summary = self.basis_, self.summary_
        if not basis.mapped or self.is_penalized() or (kept := self.independent_).all():
            return raw
        inputs, powers = basis.terms
        highest = np.zeros(len(basis.degrees), dtype=np.intp)
        np.maximum.at(highest, inputs[kept], powers[kept])
        stray = np.flatnonzero(~kept & (powers < highest[inputs]))
        if not len(stray):
            return raw
        A = (summary.centered if self.intercept else summary.uncentered)[0, :, :-1]
        zero = np.zeros((len(raw), len(stray)))
        zero[1:][kept], zero[stray + 1, np.arange(len(stray))] = (
            -np.linalg.lstsq(A[:, kept], A[:, stray])[0],
            1.0,
        )
        zero[0] = -summary.mean[0, :-1] @ zero[1:]
        zero = basis.to_powers(zero)
        raw = raw - zero @ np.linalg.solve(zero[stray + 1], raw[stray + 1])
        raw[stray + 1] = 0.0
        return raw

    @property
    def independent_(self) -> Mask:
        """For each feature, in the basis's order, whether it adds a direction to the earlier ones."""
        return self.summary_.independent_given(bool(self.intercept))[0]

    @property
    def dependent_(self) -> list[int]:
        return np.flatnonzero(~self.independent_[self.basis_.listed]).tolist()

    def predicting(self, X: Any) -> Job[Array]:
        check_fitted(self, "coef_")
        X = check_shape(X, self.n_features_in_)
        weights, (center, offset) = self.weights_, self._anchor
        if not self._spoils:
            check_finite(X, "X")
        step = 2_000_000 // (len(weights) + 1) + 1

        def piece(rows: slice) -> Array:
            H = self.basis_.expand(X[rows])
            return _weighted_sums(H if center is None else H - center, weights, offset)

        parts = yield from mapping(chunks(0, len(X), step), piece)
        predictions = np.concatenate(parts) if len(parts) > 1 else parts[0]
        if not math.isfinite(np.vdot(predictions, predictions)):
            check_finite(X, "X")
        return predictions

    def feature_names(self, names: Sequence[str] | None = None) -> list[str]:
        """A name for each weight in coef_, given a name for each input."""
        check_fitted(self, "coef_")
        return equation.feature_names(self.basis_, equation.input_names(self.basis_, names))

    def equation(self, names: Sequence[str] | None = None, target: str = "ŷ") -> str:
        """The fit as text, with enough digits to reproduce its predictions."""
        check_fitted(self, "coef_")
        return equation.written(self, names, target)

    def notes(self, names: Sequence[str] | None = None) -> list[str]:
        """Sentences that name the constant and dependent features, and say what was done about them."""
        check_fitted(self, "coef_")
        return equation.dependence_notes(self, names)


@np.errstate(invalid="ignore")
def _weighted_sums(H: Array, weights: Array, offset: float) -> Array:
    sums = H @ weights
    sums += offset
    return sums
