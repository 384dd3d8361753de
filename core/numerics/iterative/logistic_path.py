"""Good starts for Newton's method on the logistic cost, for one penalty or for a path of them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.checks import Array
from core.jobs import Job, for_each, silently
from core.numerics.iterative.costs import LogisticCost
from core.numerics.iterative.newton import ACCURACY, newton_stepping
from core.trace import Trace

# With more rows × weights than this, correcting an old Hessian is quicker than working out a new one.
LARGE = 30_000
SAMPLED = 8  # One row in so many is a sample,
ENOUGH = 15  # if that leaves so many for each weight, and is still large.
ROUGH = 0.003  # The error that may be left in each of a sample's weights, which chance moves far more.


def from_baseline(cost: LogisticCost, rows: Array) -> tuple[Array, Array | None]:
    """The best fit with no features and, if it is worth reusing, the Hessian there.

    All the rows curve alike at that fit, so any few `rows` with the same HᵀH give its Hessian.
    """
    start, (intercepts, curvature) = np.zeros(len(cost.lam)), cost.baseline()
    start[:: rows.shape[1]] = intercepts
    return start, np.kron(curvature, rows.T @ rows) + np.diag(2 * cost.lam) if _is_large(cost) else None


def improving_on_sample(cost: LogisticCost, start: Array, guess: Array) -> Job[tuple[Array, Array]]:
    """A better start and guess at the Hessian, from a rough fit to a sample, if there are rows enough."""
    N, P = len(cost.H), len(start)
    if max(ENOUGH * P, LARGE / P) > N // SAMPLED:
        return start, guess
    # A penalty that is worth a few rows curbs the sample's overfitting, and gives it an optimum even if it
    # is separable or misses a rare category.
    lam = cost.lam / SAMPLED + guess.diagonal() / N * P / 50
    sample = replace(cost.among(np.arange(0, N, SAMPLED)), lam=lam)
    start = (yield from newton_stepping(sample, start, guess=guess / SAMPLED, accuracy=ROUGH * P)).w
    return start, SAMPLED * (yield from _hessian_at(sample, start))


def warm_started_path(
    cost: LogisticCost, lams: Sequence[float], accuracy: float = ACCURACY
) -> Job[list[Trace]]:
    """The fit with each multiple λ of the cost's penalty. Each starts from the one before."""
    w = np.zeros(len(cost.lam))

    def fitting(lam: float) -> Job[Trace]:
        nonlocal w
        penalized = replace(cost, lam=lam * cost.lam)
        guess = (yield from silently(_hessian_at(penalized, w))) if _is_large(cost) else None
        trace = yield from newton_stepping(penalized, w, guess=guess, accuracy=accuracy)
        w = trace.w
        return trace

    return for_each(lams, fitting)


def _hessian_at(cost: LogisticCost, w: Array) -> Job[Array]:
    return cost.hessian(cost.slope(cost.scores(w)))


def _is_large(cost: LogisticCost) -> bool:
    return len(cost.H) * len(cost.lam) > LARGE
