"""Ridge and the lasso with as many digits as it takes, for the rare fit that 16 digits can't settle.

The cube of a timestamp has 28 digits, and what tells it from the lower powers is in the last few. But every
float is a fraction, so the sums G = AᵀA of A = [1 H y] can be had exactly. The small problem that is left is
solved in long decimals. All of this is far slower than floats.
"""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import Context, Decimal, localcontext
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from core.checks import Array, Indices, Mask
from core.errors import InputError
from core.jobs import Job, mapping, part, run
from core.linalg import chunks
from core.numerics.linear.exact.mixing import fractions
from core.numerics.linear.far_rows import finding_far_rows, uncovering
from core.numerics.linear.penalized_problem import Problem
from core.numerics.linear.polynomial_basis import Basis
from core.numerics.linear.summary import Summary, summarising_rows

Exact: TypeAlias = NDArray[Any]  # of Python's integers, fractions or decimals

MOST_FEATURES = 60
# Products of machine words, for the exact sums: what counts as quick, and the most that is tried.
QUICK_WORK, MOST_WORK = 2e8, 5e9
# A fit is redone if rounding could move it by this share: the first where that is quick, else the second.
TOLERANCES = 1e-6, 1e-4


class ExactFit(NamedTuple):
    """A fit in features whose weights don't cancel, with the intercept and weights of the raw powers."""

    summary: Summary
    basis: Basis
    prediction_at_mean: float
    weights: Array
    raw: Array


@dataclass
class TrainingRows:
    """Rows read once, for fits at any λ > 0. The few that the summary can't settle share one exact pass."""

    X: Array
    y: Array
    basis: Basis
    summary: Summary
    _exact: tuple[Exact, Summary, Basis] | None = None

    @cached_property
    def hides_an_input(self) -> bool:
        """Whether far rows make the summary take a real input for a combination of the others."""
        far = run(finding_far_rows(self.X, self.basis, True))
        return far is not None and bool(far.hidden(self.summary, True).any())

    def _reading_again(self, scale: str) -> Job[tuple[Exact, Summary, Basis]]:
        """The exact sums, and features that span the same fits without cancelling, with their summary."""
        X, y = self.X, self.y
        sums = yield from part(summing_exactly(X, y, self.basis, scale), 0, 3)
        basis = self.basis if self.basis.plain else self.basis.map_to(X)
        summary = yield from part(summarising_rows(X, y, basis), 1, 3)
        summary, basis = yield from part(uncovering(X, y, basis, summary, True), 2, 3)
        return sums, summary, basis

    def fitting_exactly(
        self, problem: Problem, spread: Array, lam: float, mix: float, prune: Callable[[Exact, Exact], Exact]
    ) -> Job[ExactFit]:
        """Minimise RSS + λ(mix‖w‖₁ + (1 − mix)‖w‖²), where w are the weights of [1 H] times `spread`.

        A column whose spread is 0 is left out, but for a free intercept, which the centring stands for.
        """
        if self._exact is None:
            self._exact = yield from part(self._reading_again(problem.scale), 0, 2)
        sums, summary, basis = self._exact

        # Subtracting shift × (the column of ones) from each column is a change of both sides of AᵀA.
        shift = np.append(0, sums[0, 1:] / sums[0, 0] * problem.centering)
        G = sums - np.outer(shift, sums[0])
        G = G - np.outer(G[:, 0], shift)
        used, raw = np.flatnonzero(spread), np.zeros(len(spread), dtype=object)
        if len(used):
            size, share = fractions(spread[used]), Fraction(mix)
            l1, l2 = Fraction(lam) * share * size, Fraction(lam) * (1 - share) * size**2
            real = np.concatenate([[True], summary.independent[0], [True]])
            raw[used] = prune((yield from part(solving_exactly(G, real, used, l1, l2), 1, 2)), size)
        raw[0] += shift[-1] - shift[:-1] @ raw

        weights = basis.map_exactly(fractions(raw))
        at_mean = weights[0] + weights[1:] @ fractions(summary.mean[0, :-1])
        return ExactFit(summary, basis, float(at_mean), weights[1:].astype(float), raw.astype(float))


def tolerance_for(rows: float, powers: Indices) -> float:
    """How far rounding may move a fit to these rows and features before it is redone, or refused."""
    quick = len(powers) <= MOST_FEATURES and rows * _work_per_row(powers) <= QUICK_WORK
    return TOLERANCES[not quick]


def summing_exactly(X: Array, y: Array, basis: Basis, scale: str) -> Job[Exact]:
    """AᵀA in fractions, (D + 2, D + 2), where A = [1 H y] and H holds the raw powers. Costs O(ND²)."""
    inputs, powers = (each.tolist() for each in basis.terms)
    width, work = len(powers) + 2, _work_per_row(basis.terms[1])
    if len(powers) > MOST_FEATURES or len(y) * work > MOST_WORK:
        remedies = ["a larger λ", "fewer inputs" if basis.plain else "a lower degree"]
        if scale == "none":  # Every other scaling already puts the features on a par.
            remedies.append('scale="standard"')
        advice = f"{', '.join(remedies[:-1])} or {remedies[-1]}"
        raise InputError(
            "Some features are so nearly alike, and λ is so small beside them, that rounding would decide "
            f"this fit. Use {advice}, or subtract a round number from a large input such as a year or a time."
        )
    total, step = np.zeros((width, width), dtype=object), 10_000_000 // work + 1

    def add(rows: slice) -> None:
        whole = [_over_one_denominator(column) for column in (*X[rows].T, y[rows])]
        terms = [(whole[j], p) for j, p in zip([-1, *inputs, -1], [0, *powers, 1], strict=True)]
        A = np.array([numerators**p for (numerators, _), p in terms])
        under = np.array([denominator**p for (_, denominator), p in terms], dtype=object)
        for j in range(width):
            total[j, j:] += fractions(A[j:] @ A[j]) / (under[j:] * under[j])

    yield from mapping(chunks(0, len(y), step), add)
    return total + np.triu(total, 1).T


def solving_exactly(G: Exact, real: Mask, used: Indices, l1: Exact, l2: Exact) -> Job[Exact]:
    """The weights of the `used` columns of G = AᵀA, as fractions, under the penalty Σ l1_j |w_j| + l2_j w_j².

    The further the penalties lie below the sums of squares, the more digits are used.
    """
    gap = Fraction(max(G.diagonal().max(), 1) / min(*filter(None, [*l1, *l2]), 1))
    context = Context(prec=90 + int(gap).bit_length() * 2)
    decimals = np.frompyfunc(lambda x: context.divide(Decimal(x.numerator), Decimal(x.denominator)), 1, 1)
    G = decimals(G)
    if not real.all():
        G = yield from _without_rounding(G, real, context)
    with localcontext(context):
        G, b = G[np.ix_(used, used)] + np.diag(decimals(l2)), G[used, -1]
    job = lasso_exactly(G, b, decimals(l1), context) if l1.any() else _eliminating(G, b, context)
    return fractions((yield from job))


def _without_rounding(G: Exact, real: Mask, context: Context) -> Job[Exact]:
    """AᵀA once each column that isn't `real` is exactly the combination of earlier ones that it nearly is.

    Otherwise a tiny penalty would let the fit follow the rounding errors of that column.
    """
    rest, kept = G.copy(), np.zeros(G.shape, dtype=object)
    for j in range(len(G)):
        with localcontext(context):
            if real[j] and rest[j, j] > 0:
                along = np.outer(rest[j], rest[j] / rest[j, j])
                rest, kept = rest - along, kept + along
        rest[j] = rest[:, j] = 0
        yield 0.0
    return kept


def lasso_exactly(G: Exact, b: Exact, penalty: Exact, context: Context) -> Job[Exact]:
    """Minimise wᵀGw − 2bᵀw + Σ penalty_j |w_j|, letting in one feature at a time.

    A trace of ridge, in the last third of the digits, keeps dependent features solvable.
    """
    w, sign = np.zeros(len(b), dtype=object), np.zeros(len(b), dtype=object)
    with localcontext(context):
        bound, tiny = penalty / 2, Decimal(10) ** -(context.prec // 3)
        G = G + np.diag(G.diagonal() * tiny**2)
    while True:
        active, target = np.flatnonzero(sign), np.zeros(len(b), dtype=object)
        with localcontext(context):
            pull = b - bound * sign
        target[active] = yield from _eliminating(G[active][:, active], pull[active], context)
        with localcontext(context):
            if len(crossing := np.flatnonzero(target * sign < 0)):  # Stop where the first weight reaches 0.
                room = w[crossing] / (w - target)[crossing]
                w, j = w + room.min() * (target - w), crossing[room.argmin()]
                w[j] = sign[j] = 0
                continue
            w, correlation = target, b - G @ target
            excess = np.where(sign == 0, np.abs(correlation) / bound - 1, 0)
            if excess.max() <= tiny:
                return w
            j = (excess >= excess.max() * (1 - tiny)).argmax()  # Of tied features, the first.
            sign[j] = 1 if correlation[j] > 0 else -1


def _eliminating(G: Exact, b: Exact, context: Context) -> Job[Exact]:
    """Solve Gw = b by Gauss's elimination. A positive definite G needs no exchange of rows."""
    A, w = np.column_stack([G, b]), np.zeros(len(b), dtype=object)
    for j in range(len(b)):
        with localcontext(context):
            A[j, j:] /= A[j, j]
            A[j + 1 :, j:] -= np.outer(A[j + 1 :, j], A[j, j:])
        yield 0.0
    with localcontext(context):
        for j in reversed(range(len(b))):
            w[j] = A[j, -1] - A[j, j + 1 : -1] @ w[j + 1 :]
    return w


def _work_per_row(powers: Indices) -> int:
    return (12 + 4 * len(powers) + 2 * int(powers.sum())) ** 2


def _over_one_denominator(values: Array) -> tuple[Exact, int]:
    """Floats as integers, and the power of 2 to divide them by."""
    ratios = [value.as_integer_ratio() for value in values.tolist()]
    common = max(denominator for _, denominator in ratios)
    return np.array([top * (common // bottom) for top, bottom in ratios], dtype=object), common
