"""LOWESS (Cleveland 1979): local lines whose window follows the data, refitted to resist outliers."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from core.candidates import radius_on_a_line
from core.checks import Array, check_data, check_number, check_whole
from core.distance import learn_metric
from core.distinct import distinct
from core.errors import InputError
from core.jobs import Job, part
from core.local import LocalModel, Report, median
from core.local_fit import LocalFit, fit_around
from core.model import Model
from core.spans import Spans, span_weights


class Lowess(LocalModel):
    """At each query, fit a line to the nearest `span` × N rows, with tricube weights. For one input.

        K_i = (1 − |(x_i − q) / h|³)³,    h = the distance to the ⌊span × N⌋-th nearest row

    Each of `iterations` further passes multiplies K_i by row i's robustness weight, which is small if the
    last pass missed it by a lot. `fitted_` and `robustness_`, (N,), hold the last pass's values and weights.
    `misses_` are the residuals of the pass before, which set those weights. A pass costs O(N).
    """

    # Every row's robustness weight depends on the other rows, so each fold is refitted.
    validating = Model.validating

    def __init__(self, span: float = 2 / 3, iterations: int = 3) -> None:
        self.span = span
        self.iterations = iterations

    def check(self, rows: int) -> None:
        check_number(self.span, "span, the fraction of the rows in each window,", above=0, most=1)
        check_whole(self.iterations, "iterations", least=0, most=100)

    def fitting(self, X: Any, y: Any) -> Job[Self]:
        X, y = check_data(X, y)
        self.check(len(y))
        if X.shape[1] != 1:
            raise InputError(
                f"LOWESS smooths one input, but there are {X.shape[1]}. Keep one, or use LocallyWeighted."
            )
        data, level = distinct(X, X), median(y)
        x, point, centered = data.points[:, 0], data.point_of_row(), y - level
        ordered, size = X[data.rows, 0], min(max(int(self.span * len(y) + 1e-10), 2), len(y))
        radius, plain = (
            radius_on_a_line(ordered, x, size),
            (data.counts.astype(np.float64), data.sums(centered)),
        )
        robustness, fitted, passes = np.ones(len(y)), centered, int(self.iterations) + 1
        misses = np.zeros(len(y))
        for i in range(passes):
            if i > 0:
                misses = centered - fitted
                robustness = robustness_weights(misses, np.abs(centered).mean())
            spans = Spans(x, (data.sums(robustness), data.sums(robustness * centered)), plain)
            fitted = (yield from part(spans.smoothing(x, radius), i, passes))[point]
        self.X_, self.y_, self.fitted_, self.robustness_ = X.copy(), y.copy(), fitted + level, robustness
        self.spans_, self.ordered_, self.size_, self.level_ = spans, ordered, size, level
        self.misses_ = misses
        return self

    def estimating(self, X: Array | None, models: Sequence[Self], report: Report) -> Job[None]:
        assert X is not None
        if np.array_equal(X, self.X_):
            return report(np.arange(len(X)), self.fitted_[None])
        asked = distinct(X, X)
        queries = asked.points[:, 0]
        smooth = yield from self.spans_.smoothing(
            queries, radius_on_a_line(self.ordered_, queries, self.size_)
        )
        report(np.arange(len(X)), smooth[None, asked.point_of_row()] + self.level_)

    def local_fit(self, query: Any) -> LocalFit:
        """The rows' weights, tricube times robustness, and the local line at one query."""
        queries = self._query(query)
        radius = radius_on_a_line(self.ordered_, queries[0], self.size_)
        window = span_weights(self.X_.T - queries, radius)[0]
        weights = window * self.robustness_ if window @ self.robustness_ > 0 else window
        return fit_around(queries, self.X_, self.y_, weights, 1, learn_metric(self.X_, "none"))

    def notes(self, names: Sequence[str] | None = None) -> list[str]:
        """Sentences to show beside the fit."""
        self._queries([0])
        ignored = np.count_nonzero(self.robustness_ == 0)
        return [f"Each line is fitted to the {self.size_:,} nearest rows."] + (
            [f"The robust passes give no weight to {ignored:,} of the {len(self.y_):,} rows."]
            if ignored
            else []
        )


def robustness_weights(residuals: Array, typical: float) -> Array:
    """Tukey's bisquare of each residual r, (N,): 1 for a perfect fit, and 0 from six median residuals on.

        (1 − u²)²,    u = |r| / (6 median |r|)

    Residuals that are mere rounding, next to a `typical` target, count as perfect fits.
    """
    sizes = np.abs(residuals)
    limit = max(6 * median(sizes), 1e-9 * typical)
    u = np.minimum(sizes, limit) / (limit or 1.0)
    return (1 - u * u) ** 2
