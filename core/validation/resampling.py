"""The bootstrap: how a linear model's weights vary when its rows are drawn again, with replacement."""

import math
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.checks import (
    Array,
    Indices,
    check_inputs,
    check_labels,
    check_number,
    check_target,
    check_whole,
    seeded,
)
from core.data.divisions import check_groups, check_time, describe_units, line_up
from core.errors import InputError
from core.jobs import Job, for_each, lastly, mapping, mostly, run, silently
from core.linalg import PIECE, chunks, lengths, row_slices
from core.model import Model, check_model
from core.models._linear import LinearModel
from core.models.least_squares import LeastSquares
from core.numerics.linear.dependence import entangled
from core.numerics.linear.resampled_fits import shifting
from core.stops import FitWarning
from core.textbook.inference import percentile_interval
from core.validation.nested import innermost

MOST_REPEATS = 100_000
BATCH_CELLS = 20_000_000  # bytes of counts held at once
Counts = NDArray[np.uint8]  # The chance that a row is drawn 256 times is under 1 / 256!.


@dataclass(frozen=True, eq=False)
class Bootstrap:
    """The weights of each resample, intercept first. One that a resample doesn't settle is NaN there."""

    weights: Array  # (D + 1,) of the fit to all the rows; (K, D + 1) for K > 2 classes
    estimates: Array  # (repeats, D + 1), or (repeats, K, D + 1)
    units: int  # how many rows, groups or times there were to draw from
    run: int  # how many consecutive times are drawn together; 1 if the rows have no order
    failed: int  # how many resamples settle no weight, as when their classes are separable
    notes: tuple[str, ...]

    @property
    def usable(self) -> Indices:
        """How many resamples settle each weight."""
        return np.asarray((~np.isnan(self.estimates)).sum(axis=0))

    @property
    def scarce(self) -> NDArray[np.bool_]:
        """The weights that over 2% of the resamples lack. They rest on too few rows to show their noise."""
        return self.usable < 0.98 * (len(self.estimates) - self.failed)

    @property
    def standard_errors(self) -> Array:
        """The standard deviation of each weight over the resamples."""
        spreads = [
            lengths((v - v.mean())[:, None])[0] / math.sqrt(len(v) - 1) if len(v) > 1 else np.nan
            for v in self._each()
        ]
        return np.reshape(spreads, self.weights.shape)

    def intervals(self, level: float = 0.95) -> Array:
        """The range of the middle share `level` of each weight's estimates, (D + 1, 2)."""
        level = check_number(level, "level", above=0, below=1)
        ends = [percentile_interval(v, level) if len(v) > 1 else np.full(2, np.nan) for v in self._each()]
        return np.reshape(ends, (*self.weights.shape, 2))

    def _each(self) -> list[Array]:
        return [v[~np.isnan(v)] for v in self.estimates.reshape(len(self.estimates), -1).T]


class Draws:
    """Draws as many units as there are: rows, whole groups, or times in runs of about √n that wrap around."""

    def __init__(self, rows: int, seed: int, groups: Any, time: Any) -> None:
        groups = None if groups is None else check_groups(groups, rows)
        time = None if time is None else check_time(time, rows)
        self.rows, self.rng = rows, seeded(seed)
        self.unit_of = None if groups is None and time is None else line_up(groups, time, False, 0, None)
        self.units = rows if self.unit_of is None else int(self.unit_of.max()) + 1
        self.run = 1 if time is None else round(math.sqrt(self.units))
        if self.units < 2:
            there = "1 row" if self.unit_of is None else describe_units(1, groups, time)
            raise InputError(f"There is only {there}, so every resample would be the same.")

    def counting(self, repeats: int) -> Job[Counts]:
        """How often each of the next resamples holds each row, (repeats, N)."""
        counts, n = np.empty((repeats, self.rows), dtype=np.uint8), self.units
        step = max(30_000 // self.rows, 1)

        def draw(samples: slice) -> None:
            some = samples.stop - samples.start
            drawn = self.rng.integers(n, size=(some, math.ceil(n / self.run))).astype(np.intp, copy=False)
            if self.run > 1:
                drawn = (drawn[:, :, None] + np.arange(self.run)).reshape(some, -1)[:, :n] % n
            if some > 1:
                drawn += n * np.arange(some)[:, None]
            tally = np.bincount(drawn.ravel(), minlength=some * n).reshape(some, n)
            counts[samples] = tally if self.unit_of is None else tally[:, self.unit_of]

        yield from mapping(chunks(0, repeats, step), draw)
        return counts


def bootstrapping(
    model: Model, X: Any, y: Any, repeats: int = 1000, seed: int = 0, groups: Any = None, time: Any = None
) -> Job[Bootstrap]:
    """Refit a linear model to resamples of the rows, or of whole `groups`, or of runs of rows in `time`.

    What a Pipeline learns, and the value that Tuned chooses, come from all the rows and are then held fixed,
    so that a weight means the same in every resample. Scaling and subset searches are done afresh.
    """
    check_model(model)
    repeats = check_whole(repeats, "repeats", least=2, most=MOST_REPEATS)
    whole, X = yield from silently(innermost((yield from silently(model.but().fitting(X, y))), X))
    if not isinstance(whole, LinearModel):
        raise InputError(
            f"The bootstrap resamples a linear model's weights, and {type(whole).__name__} has none."
        )
    if _has_no_fit(whole):
        raise InputError(f"There is no best fit to resample. {whole.notes()[0]}")
    X, y = check_inputs(X), check_labels(y) if whole.classifies else check_target(y)
    draws, weights = Draws(len(y), seed, groups, time), _weights(whole)
    shortcut = (yield from silently(_whitening(whole, X, y))) if type(whole) is LeastSquares else None

    def refitting(counts: Counts) -> Job[Array]:
        rows = np.arange(len(y)).repeat(counts)
        try:
            return _aligned(whole, (yield from whole.but().fitting(X[rows], y[rows])))
        except InputError:  # Such as one class alone.
            return np.full(weights.shape, np.nan)

    def batch(size: int) -> Job[Array]:
        counts = yield from silently(draws.counting(size))
        if shortcut is None:
            return np.array((yield from for_each(list(counts), refitting)))
        Q, residuals, F = shortcut
        shifts, settled = yield from mostly(shifting(Q, residuals, counts))
        estimates = weights + shifts @ F.T
        if not settled.all():
            estimates[~settled] = yield from lastly(for_each(list(counts[~settled]), refitting))
        return estimates

    most = max(BATCH_CELLS // max(len(y), 8 * weights.shape[-1] ** 2), 1)
    sizes = [min(most, repeats - start) for start in range(0, repeats, most)]
    estimates = np.concatenate((yield from for_each(sizes, batch, sizes)))
    if not _has_penalty(whole):
        unused = np.array(whole.dependent_, dtype=np.intp) + 1
        estimates[..., unused] = np.where(weights[..., unused] == 0, np.nan, estimates[..., unused])
    if not whole.intercept:
        estimates[..., 0] = np.nan
    failed = int(np.isnan(estimates).reshape(repeats, -1).all(axis=1).sum())
    cause = "the classes are separable" if whole.classifies else "too few different rows are drawn"
    note = (
        f"{failed:,} of the {repeats:,} resamples had no best fit, as when {cause}. "
        "They are left out, so the intervals may be too narrow."
    )
    return Bootstrap(weights, estimates, draws.units, draws.run, failed, (note,) if failed else ())


def bootstrap(
    model: Model, X: Any, y: Any, repeats: int = 1000, seed: int = 0, groups: Any = None, time: Any = None
) -> Bootstrap:
    """The weights of `repeats` resamples, with their standard errors and percentile intervals."""
    result = run(bootstrapping(model, X, y, repeats, seed, groups, time))
    for note in result.notes:
        warnings.warn(note, FitWarning, stacklevel=2)
    return result


def _whitening(fit: LeastSquares, X: Array, y: Array) -> Job[tuple[Array, Array, Array]]:
    """Q and the residuals for `shifting`, and the matrix that turns its shifts into the weights'."""
    B = fit.score_factor_
    used = B.any(axis=0)
    Q = np.empty((len(X), int(used.sum())), order="F")

    def whiten(rows: slice) -> None:
        Q[rows] = fit.whitened(X[rows], B[:, used])

    yield from mapping(row_slices(len(X), len(B), PIECE), whiten)
    return Q, y - (yield from fit.predicting(X)), fit.covariance_factor_[:, used]


def _weights(fit: LinearModel) -> Array:
    return np.insert(fit.coef_, 0, fit.intercept_, axis=-1)


def _has_penalty(fit: LinearModel) -> bool:
    return bool(getattr(fit, "lam", 0) > 0)


def _has_no_fit(fit: LinearModel) -> bool:
    return hasattr(fit, "trace_") and fit.trace_.reason in ("diverged", "separable")


def _aligned(whole: LinearModel, fit: LinearModel) -> Array:
    """A resample's weights in the whole fit's places, with NaN for those that mean something else in it.

    Without the baseline's rows, for example, a category's other weights are measured from another level.
    """
    aligned = np.full(_weights(whole).shape, np.nan)
    if _has_no_fit(fit) or (whole.classifies and len(vars(fit)["classes_"]) < len(vars(whole)["classes_"])):
        return aligned
    inputs, powers = (each[whole.basis_.listed] for each in whole.basis_.terms)
    shared = powers <= fit.basis_.degrees[inputs]  # An input that is left with two values loses its powers.
    aligned[..., np.append(True, shared)] = _weights(fit)
    if not shared.all():
        aligned[..., np.append(True, (fit.basis_.degrees < whole.basis_.degrees)[inputs])] = np.nan
    could_settle = whole.independent_[whole.basis_.listed][shared]
    lost = fit.basis_.listed[could_settle & ~fit.independent_[fit.basis_.listed]]
    if len(lost) and not _has_penalty(fit):
        mixed = entangled(fit.summary_, fit.basis_, bool(fit.intercept), lost)
        places = np.flatnonzero(np.append(True, shared))
        aligned[..., places[mixed[np.append(0, fit.basis_.listed + 1)]]] = np.nan
    return aligned
