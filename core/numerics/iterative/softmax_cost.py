"""Minus the log-likelihood of K classes, whose probabilities are the softmax of their scores.

Adding the same weights to every class changes no probability, and the penalty is least when the classes'
weights W, (K, D), sum to 0. So the solver works on V, (K − 1, D), flattened, where W = QV and the columns
of Q are perpendicular, have length 1 and sum to 0. Then ‖W‖ = ‖V‖, and the optimum is a single point.
"""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from core.checks import Array, Indices
from core.data.limits import MAX_CELLS, MAX_FEATURES
from core.errors import InputError
from core.jobs import Job
from core.linalg import PIECE, lengths, row_slices
from core.numerics.iterative.costs import LogisticCost, Point, pairs, penalties, product, weighted_grams


def likelihood_cost(H: Array, y: Array, lam: float) -> LogisticCost:
    """−log-likelihood + λ‖w‖² for the labels 0, 1, …, K − 1, each of which some row has.

    With more than two, the rows must come in the order of their labels.
    """
    K, (N, D) = int(y.max()) + 1, H.shape
    if K == 2:
        return LogisticCost(H, y, penalties(lam, D))
    if (K - 1) * D > MAX_FEATURES or N * K > MAX_CELLS:
        raise InputError(
            f"{K} classes with {D - 1:,} features and {N:,} rows are too many: the limits are "
            f"{MAX_FEATURES:,} weights and {MAX_CELLS:,} probabilities. "
            "Merge some classes, or use fewer features or rows."
        )
    return SoftmaxCost(H, y, np.tile(penalties(lam, D), K - 1))


@cache
def contrasts(K: int) -> Array:
    """Q, (K, K − 1). Column j sets class j + 1 against the classes before it (Helmert's contrasts)."""
    Q = np.triu(np.ones((K, K - 1))) - np.eye(K, K - 1, k=-1) * np.arange(1, K)
    return Q / np.linalg.norm(Q, axis=0)


def class_weights(w: Array, D: int) -> Array:
    """The solver's weights, (..., (K − 1) D), as each class's, (..., K, D)."""
    V = w.reshape(*w.shape[:-1], -1, D)
    return contrasts(V.shape[-2] + 1) @ V


@cache
def _rivals(K: int) -> tuple[Indices, Array]:
    """For each class, the others, (K, K − 1), and what turns V into their weights minus its own."""
    others = np.nonzero(~np.eye(K, dtype=bool))[1].reshape(K, K - 1)
    return others, contrasts(K)[others] - contrasts(K)[:, None]


@dataclass(frozen=True)
class SoftmaxCost(LogisticCost):
    """A row's K − 1 scores, (K − 1, N), are how far each rival class's score is ahead of its own class's:

        loss = log(1 + Σ exp(s)),    slope = each rival's probability p,    curvature = diag(p) − ppᵀ

    That keeps the digits of a loss near 0. The rows are sorted by class, so a run of them shares its rivals.
    """

    @cached_property
    def K(self) -> int:
        return len(self.lam) // self.H.shape[1] + 1

    @cached_property
    def runs(self) -> list[tuple[int, slice]]:
        """Runs of rows with one class, short enough to stay in the processor's cache, and that class."""
        ends = np.searchsorted(self.y, np.arange(self.K + 1)).tolist()
        return [
            (k, slice(ends[k] + rows.start, ends[k] + rows.stop))
            for k in range(self.K)
            for rows in row_slices(ends[k + 1] - ends[k], self.H.shape[1], PIECE)
        ]

    def scores(self, w: Array) -> Array:
        ahead, D = _rivals(self.K)[1], self.H.shape[1]
        V = w.reshape(-1, self.K - 1, D)
        scores = [product((ahead[k] @ V).reshape(-1, D), self.H[rows].T) for k, rows in self.runs]
        return np.concatenate(scores, axis=1).reshape(*w.shape[:-1], self.K - 1, -1)

    def slope(self, score: Array) -> Array:
        return _chances(score)[0]

    def measure(self, w: Array, score: Array) -> Point:
        slope, odds, excess = _chances(score)
        return Point(w, score, slope, float(np.log1p(odds).sum() + excess + self.lam.dot(w * w)))

    def gradient(self, w: Array, slope: Array | None = None) -> Array:
        slopes = (self.slope(self.scores(w)) if slope is None else slope).reshape(-1, len(self.H))
        ahead, total = _rivals(self.K)[1], 2 * self.lam * w
        for k, rows in self.runs:
            sums = product(slopes[:, rows], self.H[rows]).reshape(-1, self.K - 1, self.H.shape[1])
            total += (ahead[k].T @ sums).reshape(w.shape)
        return total

    @property
    def astray(self) -> float:
        return len(self.H) * np.log2(self.K)  # Weights of 0 cost N log K.

    def sizes(self) -> Array:
        return np.tile(lengths(self.H), self.K - 1)

    def hessian(self, slope: Array, least: float = 0.0) -> Job[Array]:
        """diag(p) − ppᵀ = Σ p_k p_l (e_k − e_l)(e_k − e_l)ᵀ over the pairs of classes. Costs O(NK²D²)."""
        K, (N, D), (first, second, pair_of) = self.K, self.H.shape, pairs(self.K, 1)
        slopes = slope.reshape(-1, K - 1, N)
        p, own = np.empty((len(slopes), K, N)), np.maximum(1 - slopes.sum(axis=1), 0.0)
        for k, rows in self.runs:
            p[:, _rivals(K)[0][k], rows], p[:, k, rows] = slopes[:, :, rows], own[:, rows]
        grams = np.zeros((len(p), len(first), D, D))
        for rows in self.pieces(len(p) * len(first)):
            grams += weighted_grams(self.H[rows], p[:, first, rows] * p[:, second, rows] + least)
            yield rows.stop / N
        Q = contrasts(K)  # With e_k − e_l as Q_k − Q_l, that sum is Σ_k Q_k Σ_l p_k p_l (Q_k − Q_l)ᵀ.
        halfway = (Q[:, :, None] - Q.T) @ grams.reshape(len(p), -1, D * D).take(pair_of, axis=1)
        turned = (Q.T @ halfway.reshape(len(p), K, -1)).reshape(len(p), K - 1, K - 1, D, D)
        hessian = turned.transpose(0, 1, 3, 2, 4).reshape(*slope.shape[:-2], len(self.lam), -1)
        return hessian + np.diag(2 * self.lam)

    def is_perfect(self, score: Array) -> bool:
        return not self.lam.any() and bool(score.max() < -1e-6)

    def baseline(self) -> tuple[Array, Array]:
        p, Q = np.bincount(self.y.astype(np.intp)) / len(self.y), contrasts(self.K)
        return np.log(p) @ Q, Q.T @ (np.diag(p) - np.outer(p, p)) @ Q

    def margin_rows(self) -> Array:
        """A row for each example and each class that it doesn't have: its own score minus that class's."""
        behind = -_rivals(self.K)[1][self.y.astype(np.intp)]
        return (behind[:, :, :, None] * self.H[:, None, None]).reshape(-1, len(self.lam))


@np.errstate(over="ignore", invalid="ignore")
def _chances(score: Array) -> tuple[Array, Array, float]:
    """The rivals' probabilities, the odds against each row's own class, and what those omit of the loss.

    A rival that is 600 ahead leaves the own class no chance, so any more is only added to the loss.
    """
    sizes, excess = np.exp(score), 0.0
    odds = sizes.sum(axis=-2, keepdims=True)
    if odds.sum() == np.inf:
        beyond = np.maximum(score.max(axis=-2, keepdims=True) - 600, 0.0)
        sizes, excess = np.exp(score - beyond), beyond.sum()
        odds = sizes.sum(axis=-2, keepdims=True)
    sizes *= 1 / (1 + odds)
    return sizes, odds, excess
