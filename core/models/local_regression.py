"""Kernel regression and locally weighted regression: a new weighted fit for every query."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from core.checks import (
    Array,
    Mask,
    check_choice,
    check_data,
    check_fitted,
    check_inputs,
    check_number,
    check_whole,
)
from core.errors import InputError
from core.folds import Folds
from core.jobs import Job, run, silently
from core.linalg import median
from core.losses import Loss
from core.model import Model
from core.models._local import DistanceModel
from core.numerics.local.gauss_transform import fitting_exactly
from core.numerics.local.kernel_sums import KernelSmoother, QueryBlock
from core.numerics.local.sum_tree import SumTree, build_sum_tree
from core.numerics.local.weighted_fit import LocalFit, fit_around
from core.numerics.local.weighted_sums import MOST_TERMS
from core.numerics.neighbors.metric import learn_metric, scale_ratios_without_each_row
from core.textbook.kernels import KERNELS, kernel_deviation, kernel_weights
from core.textbook.scaling import SCALES

TERMS_ALLOWED = 1000


class LocallyWeighted(DistanceModel):
    """At each query q, fit a polynomial of degree 0, 1 or 2 by weighted least squares, and report it at q.

        minimise Σ_i K(‖x_i − q‖ / τ) (y_i − wᵀh(x_i))²,    ŷ = wᵀh(q)

    bandwidth   τ: the Gaussian's standard deviation, or another kernel's half-width
    scale       "auto" leaves one input in its own units, and standardises several
    tolerance   0 is exact. Above 0, a kd-tree gives one weight to a whole box of rows whenever that
                misplaces at most this fraction of the total weight

    Fitting only stores the rows. A query costs O(nD²), for the n rows within the kernel's reach.
    """

    def __init__(
        self,
        bandwidth: float = 1.0,
        scale: str = "auto",
        degree: int = 1,
        kernel: str = "gaussian",
        tolerance: float = 0.0,
    ) -> None:
        self.bandwidth = bandwidth
        self.scale = scale
        self.degree = degree
        self.kernel = kernel
        self.tolerance = tolerance

    def shares(self, name: str | None) -> bool:
        return name == "bandwidth" and self.tolerance == 0

    def check(self, rows: int) -> None:
        check_number(self.bandwidth, "bandwidth", above=0)
        check_whole(self.degree, "The degree of a local fit", least=0, most=2)
        check_choice(self.kernel, "kernel", KERNELS)
        check_number(self.tolerance, "tolerance", least=0, most=1)

    def fitting(self, X: Any, y: Any) -> Job[Self]:
        X, y = check_data(X, y)
        self.check(len(X))
        scale = self._scale_for(X)
        metric = learn_metric(X, scale)
        inputs = len(metric.factor)
        if self.degree == 2 and (count := (inputs + 1) * (inputs + 2) // 2) > TERMS_ALLOWED:
            raise InputError(
                f"Degree 2 in {inputs} inputs has {count:,} terms, and a local fit takes at most "
                f"{TERMS_ALLOWED:,}. Use degree 1, or fewer inputs."
            )
        yield 0.0
        self.data_ = data = metric.merge(X)
        self.X_, self.y_, self.scale_, self.metric_ = X.copy(), y.copy(), scale, metric
        self.level_ = median(y[:: 1 + len(y) // 100])  # sums of y − level keep more digits
        self.means_ = data.sums(y - self.level_) / data.counts
        self.tree_: SumTree | None = None
        return self

    def estimating(self, X: Array | None, models: Sequence[Self]) -> Job[Array]:
        """Equal queries are answered once. All the bandwidths share each block's distances."""
        metric, smoother = self.metric_, self._smoother()
        bandwidths = np.array([self._in_unit(model.bandwidth) for model in models])
        asked = self.data_ if X is None else metric.merge(X)
        factors = np.broadcast_to(metric.factor, asked.points.shape)
        if X is None and self.scale_ != "none":
            ratios = scale_ratios_without_each_row(metric.select(self.X_), self.scale_)
            factors = factors * ratios[asked.rows[asked.first]]
        everything = QueryBlock(asked.points, factors, np.arange(len(factors)) if X is None else None)
        if self.tolerance > 0 and smoother.terms <= MOST_TERMS:
            tree = yield from silently(self._caching())
            fits = yield from tree.fitting(everything, bandwidths[0], self.tolerance)
        else:
            fits = yield from fitting_exactly(smoother, everything, bandwidths)
        point = asked.point_of_row()
        predicted = fits[0][:, point]
        if X is None:  # A row's duplicates were taken at a mean that includes the row.
            rows = np.flatnonzero(asked.counts[point] > 1)
            excess = self.means_[point[rows]] - (self.y_[rows] - self.level_)
            predicted[:, rows] += fits[1][:, point[rows]] * excess
        return predicted + self.level_

    def validating(
        self, X: Any, y: NDArray[Any], folds: Folds, loss: Loss, name: str | None, values: Sequence[Any]
    ) -> Job[Array]:
        """An approximate fit depends on its tree, so with a tolerance every fold really is refitted."""
        if self.tolerance == 0 or name == "tolerance":
            return super().validating(X, y, folds, loss, name, values)
        return Model.validating(self, X, y, folds, loss, name, values)

    def local_fit(self, query: Any) -> LocalFit:
        """The rows' weights and the exact local polynomial at one query: a number, or a list of d numbers."""
        queries, metric, bandwidth = self._query(query), self.metric_, self._in_unit(self.bandwidth)
        metric.place(metric.select(queries))
        distances = metric.norm(metric.select(self.X_ - queries) * metric.factor)
        weights, lost = self._smoother().careful_weights(metric.select(queries), distances[None], bandwidth)
        fit = fit_around(queries, self.X_, self.y_, weights[0], 0 if lost[0] else int(self.degree), metric)
        if not lost[0]:
            fit.weights[:] = kernel_weights(distances / bandwidth, self.kernel)
        return fit

    def walk(self, query: Any) -> "Walk":
        """Answer one query from the kd-tree's cached sums, and say how. At tolerance 0 this is exact."""
        queries, metric = self._query(query), self.metric_
        queries = metric.select(queries)
        metric.place(queries)
        if self._smoother().terms > MOST_TERMS:
            raise InputError(f"The tree caches fits of at most {MOST_TERMS} terms. Use fewer inputs.")
        cache, bandwidth = run(self._caching()), self._in_unit(self.bandwidth)
        stops = cache.descend(queries, bandwidth, self.tolerance)
        fits = run(cache.solving(QueryBlock(queries, metric.factor[None]), stops, bandwidth))
        nodes = stops.nodes
        work = 2 * len(nodes) - 1 + (cache.tree.stop - cache.tree.start)[nodes[~stops.cached]].sum()
        low, high = np.tile(self.X_[0], (2, len(nodes), 1))
        low[:, metric.used], high[:, metric.used] = cache.low[nodes], cache.high[nodes]
        prediction = float(fits[0, 0, 0] + self.level_)
        return Walk(prediction, int(work), low, high, cache.rows[nodes], stops.weights, stops.cached)

    def suggest(self, name: str, X: Any, y: Any) -> list[Any]:
        """Bandwidths from about the gap between neighbouring rows to beyond the width of the data."""
        if name == "degree":
            return [0, 1, 2]
        if name != "bandwidth":
            return super().suggest(name, X, y)
        X = check_inputs(X)
        metric = learn_metric(X, self._scale_for(X))
        placed = metric.place(metric.select(X))
        away, inputs = metric.norm(placed - placed.mean(axis=0)), placed.shape[1]
        spread = float(np.sqrt(np.mean(away**2))) or 1.0
        low, high = spread / inputs**0.5 * max(0.5 * len(X) ** (-1 / inputs), 0.01), 3 * spread
        if self.kernel != "gaussian":  # the widest window must reach from any row to any other
            low, high = low / kernel_deviation(self.kernel), max(2 * high, 2.2 * away.max())
        return [float(f"{value:.2g}") for value in np.geomspace(low, high, 16) * metric.unit]

    def notes(self, names: Sequence[str] | None = None) -> list[str]:
        """Sentences to show beside the fit."""
        check_fitted(self, "X_")
        units = {"none": "the inputs' own units", "standard": "standard deviations of each input"}
        width = "standard deviation" if self.kernel == "gaussian" else "half-width"
        notes = [f"τ is the kernel's {width}, in {units.get(self.scale_, 'units of the scaled inputs')}."]
        if self.kernel != "gaussian":
            notes.append("A row with no training row within τ gets no prediction.")
        if self.tolerance > 0:
            notes.append("Predictions are approximate, because the tolerance is above 0.")
        return notes

    def _scale_for(self, X: Array) -> str:
        if check_choice(self.scale, "scale", ("auto", *SCALES)) != "auto":
            return self.scale
        return "none" if X.shape[1] == 1 else "standard"

    def _in_unit(self, bandwidth: float) -> float:
        """τ in the metric's unit. Beyond these limits no weight changes any more, and τ² would overflow."""
        return min(max(float(bandwidth) / self.metric_.unit, 1e-60), 1e150)

    def _smoother(self) -> KernelSmoother:
        columns, counts = np.ascontiguousarray(self.data_.points.T), self.data_.counts.astype(np.float64)
        return KernelSmoother(self.metric_, columns, counts, self.means_, self.kernel, int(self.degree))

    def _caching(self) -> Job[SumTree]:
        """The tree, which is grown when it is first needed."""
        kept = self.tree_
        if kept is None or (kept.smoother.kernel, kept.smoother.degree) != (self.kernel, self.degree):
            self.tree_ = kept = yield from build_sum_tree(self._smoother())
        return kept


class KernelRegression(LocallyWeighted):
    """Nadaraya-Watson: the mean of the targets, weighted by a kernel of their distance from the query q.

        ŷ = Σ K_i y_i / Σ K_i,    K_i = K(‖x_i − q‖ / τ)

    This is the constant that minimises Σ K_i (y_i − w_0)²: a locally weighted fit of degree 0.
    """

    degree = 0

    def __init__(
        self, bandwidth: float = 1.0, kernel: str = "gaussian", scale: str = "auto", tolerance: float = 0.0
    ) -> None:
        self.bandwidth = bandwidth
        self.kernel = kernel
        self.scale = scale
        self.tolerance = tolerance


@dataclass(frozen=True)
class Walk:
    """How the kd-tree answered one query.

    It stopped at n boxes with corners `low` and `high`, (n, d), holding `rows` rows each. A `cached` box
    entered the fit whole, at one of `weights`; the others were opened. `work` counts the boxes that were
    looked at on the way, plus the distinct points in the opened ones.
    """

    prediction: float
    work: int
    low: Array
    high: Array
    rows: Array
    weights: Array
    cached: Mask
