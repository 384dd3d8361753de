"""k-nearest neighbours: predict from the k training rows that are most like the query."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from core.checks import Array, Indices, check_choice, check_data, check_number, check_whole, counted
from core.errors import InputError
from core.folds import Folds
from core.jobs import Job
from core.losses import Loss
from core.models._local import DistanceModel
from core.numerics.local.faint_weights import relative_weights
from core.numerics.neighbors.duplicate_rows import Distinct, gather
from core.numerics.neighbors.fold_search import searching_folds
from core.numerics.neighbors.metric import learn_metric, scale_ratios_without_each_row
from core.numerics.neighbors.search import Found, Queries, Summarise, build_index
from core.numerics.neighbors.ties import fill_by_row, fill_by_sharing
from core.textbook.kernels import KERNELS


class NearestNeighbors(DistanceModel):
    """Predict the weighted mean of the targets of the k training rows nearest to the query q.

        ŷ = Σ c_i y_i / Σ c_i

    weights          c_i is 1 ("uniform"), 1 / distance ("distance") or K(distance / bandwidth) ("kernel")
    distance         "euclidean" or "manhattan", between inputs scaled by `scale`
    feature_weights  a_j, one per input: how much a difference in that input counts
    ties             rows tied at the k-th distance "share" the remaining weight, or the "first" rows win

    Fitting sorts the rows into a kd-tree, in O(Nd + N log N). The search is exact.
    """

    def __init__(
        self,
        k: int = 5,
        scale: str = "standard",
        distance: str = "euclidean",
        feature_weights: Any = None,
        weights: str = "uniform",
        kernel: str = "gaussian",
        bandwidth: float = 1.0,
        ties: str = "share",
    ) -> None:
        self.k = k
        self.scale = scale
        self.distance = distance
        self.feature_weights = feature_weights
        self.weights = weights
        self.kernel = kernel
        self.bandwidth = bandwidth
        self.ties = ties

    def shares(self, name: str | None) -> bool:
        return name in ("k", "weights", "kernel", "bandwidth")

    def check(self, rows: int) -> None:
        if (k := check_whole(self.k, "k", least=1)) > rows:
            raise InputError(
                f"k is {k:,}, but the model has only {counted(rows, 'training row')}. Use a smaller k."
            )
        check_choice(self.weights, "weights", ("uniform", "distance", "kernel"))
        check_choice(self.kernel, "kernel", KERNELS)
        check_number(self.bandwidth, "bandwidth", above=0)
        check_choice(self.ties, "ties", ("share", "first"))

    def fitting(self, X: Any, y: Any) -> Job[Self]:
        """Keep the rows, and sort them into a kd-tree."""
        X, targets = self._checked(X, y)
        self.check(len(X))
        metric = learn_metric(X, self.scale, self.distance, self.feature_weights)
        yield 0.0
        self.index_ = yield from build_index(metric.merge(X), metric)
        self.X_, self.y_, self.sums_ = X.copy(), targets, self.index_.data.sums(targets)
        return self

    def estimating(self, X: Array | None, models: Sequence[Self]) -> Job[Array]:
        """One search, for the largest k, serves every model: each k is a running sum over the places."""
        average = self._averager(self.index_.data, self.y_, self.sums_, models, leave_out=X is None)
        return (yield from self._searching(X, models, average)).swapaxes(0, 1)

    def neighbors(self, query: Any) -> "Neighbors":
        """The training rows behind the prediction at one query: a number, or a list of d numbers."""
        distances, metric, k = self.distances(query), self.index_.metric, int(self.k)
        rows = np.argsort(distances)
        distances = metric.level_ties(metric.select(self._query(query)), distances[None, rows])[0]
        count = k if self.ties == "first" else np.count_nonzero(distances <= distances[k - 1])
        rows, distances = rows[np.lexsort((rows, distances))[:count]], distances[:count]
        last = distances == distances[-1]
        share = np.where(last, (k - np.count_nonzero(~last)) / np.count_nonzero(last), 1.0)
        weights = share * self._weigh(distances[None])[0]
        return Neighbors(rows, distances, weights / (weights.sum() or 1.0))

    def distances(self, query: Any) -> Array:
        """The distance from one query to every training row, (N,). Costs O(Nd)."""
        queries, metric = self._query(query), self.index_.metric
        metric.place(metric.select(queries))  # refuses one that is too far to measure
        return metric.unit * metric.norm(metric.select(self.X_ - queries) * metric.factor)

    def _checked(self, X: Any, y: Any) -> tuple[Array, Array]:
        """The inputs, and a copy of the targets to average."""
        X, y = check_data(X, y)
        return X, y.copy()

    def _searching(self, X: Array | None, models: Sequence[Self], summarise: Summarise) -> Job[Array]:
        """Search for the rows of X. None means the training rows, each of which also finds itself."""
        inputs = self.index_.metric.select(self.X_ if X is None else X)
        rescaled = X is None and self.scale != "none"
        queries = Queries(inputs, scale_ratios_without_each_row(inputs, self.scale) if rescaled else None)
        return self.index_.searching(queries, _largest_k(models) + (X is None), summarise)

    def _averager(
        self, data: Distinct, y: Array, sums: Array, models: Sequence[Self], leave_out: bool
    ) -> Summarise:
        """The function from B queries' neighbours to the models' estimates, (B, V, ...).

        `sums` adds up the targets y over the rows of each of the points in `data`.
        """
        ks, most = np.array([int(model.k) for model in models]), _largest_k(models)
        own_points = data.point_of_row() if leave_out else None
        alike: dict[tuple[str, str, float], list[int]] = {}
        for v, model in enumerate(models):
            alike.setdefault((model.weights, model.kernel, model.bandwidth), []).append(v)

        def average(found: Found) -> Array:
            if self.ties == "share":
                distances, targets = fill_by_sharing(found, most, data, sums, y, own_points)
            else:
                distances, targets = fill_by_row(found, most, data, y, leave_out)
            estimates = np.empty((len(targets), len(models), *targets.shape[2:]))
            for which in alike.values():
                estimates[:, which] = running_means(models[which[0]]._weigh(distances), targets, ks[which])
            return estimates

        return average

    def _weigh(self, distances: Array) -> Array:
        """The weights c_i of sorted distances, (B, k). An exact match takes all of a 1 / distance weight."""
        nearest = distances[:, :1]
        if self.weights == "distance":
            return np.divide(nearest, distances, out=np.ones_like(distances), where=distances > 0)
        if self.weights == "kernel":
            return relative_weights(distances, nearest, self.kernel, self.bandwidth)
        return np.ones_like(distances[:1])  # the same for every query

    def _held_out_costs(
        self, X: Array, y: Any, folds: Folds, models: Sequence[Self], loss: Loss
    ) -> Job[Array]:
        """Where it pays, one search serves all the folds: see fold_search.py."""

        def scorer(data: Distinct) -> Summarise:
            _, targets = self._checked(X, y)
            return self._scorer(
                self._averager(data, targets, data.sums(targets), models, leave_out=False), y, loss
            )

        metric = learn_metric(X, self.scale, self.distance, self.feature_weights)
        costs = yield from searching_folds(X, metric, self.scale, folds, _largest_k(models), scorer)
        if costs is None:
            return (yield from super()._held_out_costs(X, y, folds, models, loss))
        return gather(costs, folds.order).T

    def _costs(self, X: Array | None, y: Any, models: Sequence[Self], loss: Loss) -> Job[Array]:
        """Each block is scored as it is found, since a vote's estimates are as many as its classes."""
        score = self._scorer(
            self._averager(self.index_.data, self.y_, self.sums_, models, leave_out=X is None), y, loss
        )
        return (yield from self._searching(X, models, score)).T

    def _scorer(self, average: Summarise, y: Any, loss: Loss) -> Summarise:
        return lambda found: self._cost(y[found.queries], average(found).swapaxes(0, 1), loss).T

    def _cost(self, y: Any, estimates: Array, loss: Loss) -> Array:
        return loss.cost(y, estimates)


@dataclass(frozen=True)
class Neighbors:
    """A query's neighbours, nearest first. Σ weights[i] × y[rows[i]] is the prediction.

    Rows tied for the last place are all listed, so there can be more than k. The weights add up to 1,
    unless a kernel's window is empty: then they are all 0.
    """

    rows: Indices
    distances: Array
    weights: Array


def _largest_k(models: Sequence[NearestNeighbors]) -> int:
    return max(int(model.k) for model in models)


def running_means(weights: Array, targets: Array, ks: Indices) -> Array:
    """Σ K_i y_i / Σ K_i over the first k places, for each of V values of k: (B, k, ...) → (B, V, ...).

    Where no neighbour has any weight, the mean is NaN.
    """
    weights = weights.reshape(weights.shape + (1,) * (targets.ndim - 2))
    above = np.cumsum(weights * targets, axis=1)[:, ks - 1]
    below = np.cumsum(weights, axis=1)[:, ks - 1]
    with np.errstate(invalid="ignore"):
        return above / below
