"""The smooth costs that gradient descent and Newton's method minimise.

Each gives row i a score s_i = wᵀh_i, charges a loss for it, and may add a ridge penalty:

    cost(w) = Σ loss(s_i, y_i) + Σ λ_j w_j²

Only the loss differs from one model to the next, so one solver serves them all. The scores, slopes, gradient
and Hessian are also given for a stack of weights, (B, D).
"""

from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from core.checks import Array, Indices, check_data, check_inputs, check_number
from core.errors import InputError
from core.jobs import Job
from core.linalg import PIECE, WORK_PER_STEP, gram, lengths, mixed, row_slices, times, times_transposed
from core.textbook.logistic import log_odds


class Point(NamedTuple):
    """Weights w, (D,), with each row's score and slope there, (N,), and the value of the cost."""

    w: Array
    score: Array
    slope: Array
    value: float


@dataclass(frozen=True)
class Cost:
    """A cost of the weights w, (D,), on features H, (N, D), and targets y, (N,)."""

    H: Array
    y: Array
    lam: Array  # (D,): the penalty on each weight, 0 for the intercept

    greatest_curvature: ClassVar[float] = 2.0

    def among(self, rows: Indices | slice) -> Self:
        """The cost of some of the rows, with the whole penalty."""
        H = self.H[rows] if isinstance(rows, slice) else self.H.T.take(rows, axis=1).T  # stored by columns
        return replace(self, H=H, y=self.y[rows])

    def pieces(self, stacked: int) -> list[slice]:
        """Runs of rows that stay in the processor's cache and make short steps, with so many numbers each."""
        N, D = self.H.shape
        rows = min(PIECE // (D + stacked), WORK_PER_STEP // (stacked * D * D))
        return row_slices(N, D, D * max(rows, 128))

    def scores(self, w: Array) -> Array:
        """Each row's score. Costs O(ND)."""
        return product(w, self.H.T)

    def slope(self, score: Array) -> Array:
        """The loss's derivative with respect to each row's score."""
        raise NotImplementedError

    def loss(self, score: Array, slope: Array) -> float:
        """What the rows cost in all, at scores where the loss has these slopes."""
        raise NotImplementedError

    def curvature(self, slope: Array) -> Array:
        """The loss's second derivative, at the scores where it has these slopes."""
        raise NotImplementedError

    def measure(self, w: Array, score: Array) -> Point:
        """The cost of w and each row's slope, given the scores Hw. Costs O(N)."""
        slope = self.slope(score)
        return Point(w, score, slope, self.loss(score, slope) + float(self.lam.dot(w * w)))

    @np.errstate(over="ignore", invalid="ignore")
    def at(self, w: Array) -> Point:
        """The same from w alone. Weights that are too large get no finite value. Costs O(ND)."""
        return self.measure(w, self.scores(w))

    def value(self, w: Array) -> float:
        """The cost of w. Costs O(ND)."""
        return self.at(np.asarray(w)).value

    def gradient(self, w: Array, slope: Array | None = None) -> Array:
        """∇cost = Hᵀ slope + 2λw, by the chain rule. Costs O(ND)."""
        return product(self.slope(self.scores(w)) if slope is None else slope, self.H) + 2 * self.lam * w

    @property
    def astray(self) -> float:
        """A cost above this shows that the weights are far from the best."""
        return len(self.H)

    def is_perfect(self, score: Array) -> bool:
        """Whether these scores show that larger weights would always cost less, so that none are best."""
        return False

    def sizes(self) -> Array:
        """The length of the feature that each weight multiplies."""
        return lengths(self.H)

    def hessian(self, slope: Array, least: float = 0.0) -> Job[Array]:
        """The cost's second derivatives where the rows have these slopes. Each curves by `least` more."""
        return self.hessian_given(self.curvature(slope) + least)

    def hessian_given(self, curvature: Array) -> Job[Array]:
        """Hᵀ diag(curvature) H + 2 diag(λ), (D, D). Costs O(ND²)."""
        total = np.diag(2 * self.lam)
        for rows in self.pieces(curvature.size // len(self.H)):
            total = total + weighted_grams(self.H[rows], curvature[..., rows])
            yield rows.stop / len(self.H)
        return total


def product(A: Array, B: Array) -> Array:
    """AB, for a vector A or a stack of them. BLAS is twice as quick to take a few one at a time."""
    if A.ndim == 1:
        return A @ B
    return times(A, B) if len(A) > 5 else mixed(A, B[None])


def weighted_grams(H: Array, weights: Array) -> Array:
    """Hᵀ diag(weights) H, (..., D, D), for each set of weights of 0 or more, (..., N)."""
    if weights.ndim == 1:
        return gram(H * np.sqrt(weights)[:, None])
    D, sets = H.shape[1], weights.reshape(-1, len(H))
    if 2.5 * len(sets) < D:
        return np.array([weighted_grams(H, each) for each in sets]).reshape(*weights.shape[:-1], D, D)
    first, second, pair_of = pairs(D)  # Many sets can share the products h_i h_j.
    products = H.T[first]
    products *= H.T[second]
    return times_transposed(sets, products).take(pair_of, axis=1).reshape(*weights.shape[:-1], D, D)


@cache
def pairs(count: int, apart: int = 0) -> tuple[Indices, Indices, Indices]:
    """Each i and j with i + `apart` ≤ j < count, and a symmetric table of each pair's place among them."""
    (first, second), pair_of = np.triu_indices(count, apart), np.zeros((count, count), dtype=np.intp)
    pair_of[first, second] = pair_of[second, first] = np.arange(len(first))
    return first, second, pair_of


@dataclass(frozen=True)
class SquaredCost(Cost):
    """Least squares and ridge: loss = (s − y)², so the gradient is 2Hᵀ(Hw − y) + 2λw."""

    def slope(self, score: Array) -> Array:
        return 2 * (score - self.y)

    def loss(self, score: Array, slope: Array) -> float:
        return float(slope @ slope) / 4

    def curvature(self, slope: Array) -> Array:
        return np.full_like(slope, 2.0)


@dataclass(frozen=True)
class TiltedSquaredCost(Cost):
    """Expectiles: loss = q (s − y)² for an under-estimate, and (1 − q)(s − y)² for an over-estimate."""

    q: float = 0.5

    def slope(self, score: Array) -> Array:
        return np.where(score < self.y, 2 * self.q, 2 * (1 - self.q)) * (score - self.y)

    def loss(self, score: Array, slope: Array) -> float:
        return float(slope @ (score - self.y)) / 2

    def curvature(self, slope: Array) -> Array:
        return np.where(slope < 0, 2 * self.q, 2 * (1 - self.q))


@dataclass(frozen=True)
class LogisticCost(Cost):
    """Minus the log-likelihood of labels y, 0 or 1, when the chance of a 1 is p = sigmoid(s):

    loss = −y log p − (1 − y) log(1 − p),    slope = p − y,    curvature = p(1 − p)
    """

    greatest_curvature: ClassVar[float] = 0.25

    @cached_property
    def against(self) -> Array:
        """−1 for the label 1 and +1 for the label 0: the direction of the score that is wrong."""
        return 1 - 2 * self.y

    @np.errstate(over="ignore")
    def slope(self, score: Array) -> Array:
        # p − 1 = −sigmoid(−s), which keeps its digits when p is nearly 1.
        odds = score * -self.against  # Working in this one array halves the time of a large stack.
        np.exp(odds, out=odds)
        odds += 1
        return np.divide(self.against, odds, out=odds)

    @np.errstate(over="ignore", invalid="ignore")
    def measure(self, w: Array, score: Array) -> Point:
        odds = np.exp(self.against * score)  # against each row's own label
        slope, loss = self.against * odds / (1 + odds), np.log1p(odds).sum()
        if loss == np.inf:
            slope, loss = self.slope(score), np.logaddexp(0, self.against * score).sum()
        return Point(w, score, slope, float(loss + self.lam.dot(w * w)))

    def curvature(self, slope: Array) -> Array:
        size = np.abs(slope)
        return size * (1 - size)

    def is_perfect(self, score: Array) -> bool:
        return not self.lam.any() and bool((self.against * score).max() < -1e-6)

    def baseline(self) -> tuple[Array, Array]:
        """The intercept of the best fit with no features, (1,), and every row's curvature there, (1, 1)."""
        p = float(self.y.mean())
        return np.array([log_odds(p)]), np.array([[p * (1 - p)]])

    def margin_rows(self) -> Array:
        """Rows whose product with w is how far each example's score lies on its own class's side."""
        return self.H * -self.against[:, None]


def with_constant(X: Any) -> Array:
    """The feature matrix H = [1 X], (N, d + 1), whose first weight is the intercept."""
    X = check_inputs(X)
    H = np.ones((len(X), X.shape[1] + 1), order="F")
    H[:, 1:] = X
    return H


def rss_cost(H: Any, y: Any, lam: float = 0.0, intercept: bool = True) -> SquaredCost:
    """RSS + λ‖w‖². With `intercept`, the first column of H is the constant and goes unpenalised."""
    H, y = check_data(H, y)
    return SquaredCost(H, y, penalties(lam, H.shape[1], intercept))


def logistic_cost(H: Any, y: Any, lam: float = 0.0, intercept: bool = True) -> LogisticCost:
    """−log-likelihood + λ‖w‖² for labels 0 and 1. With `intercept`, the first weight goes unpenalised."""
    H, y = check_zeros_and_ones(H, y)
    return LogisticCost(H, y, penalties(lam, H.shape[1], intercept))


def penalties(lam: float, count: int, intercept: bool = True) -> Array:
    """λ for each of `count` weights, except the intercept."""
    each = np.full(count, check_number(lam, "lam", least=0))
    each[: int(intercept)] = 0.0
    return each


def check_zeros_and_ones(H: Any, y: Any) -> tuple[Array, Array]:
    """Features, and labels that are all 0 or 1."""
    H, y = check_data(H, y)
    if (other := y[(y != 0) & (y != 1)]).size:
        raise InputError(f"Write the labels as 0 and 1 here. One of them is {other[0]:g}.")
    return H, y
