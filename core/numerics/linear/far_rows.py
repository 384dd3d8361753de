"""Rows so far out that they hide what the other rows show.

If one row has 999999 in two inputs, or in x, x² and x³ given as inputs, several columns are almost that row
alone, and seem to be combinations of each other. But a feature that is independent on some of the rows is
independent on all of them. So the near rows decide, and exact/mixing.py recovers what was hidden.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from core.checks import Array, Mask
from core.errors import InputError
from core.jobs import Job, part, silently
from core.numerics.linear.exact.mixing import eliminating
from core.numerics.linear.polynomial_basis import Basis
from core.numerics.linear.summary import Summary, summarising_rows

FAR = 1e5  # A row is far if the highest power of its distance, in typical distances, is more than this.
MOST_FEATURES, MOST_WORK = 100, 2e7  # for mixing, whose work is rows × features²


@dataclass(frozen=True)
class FarRows:
    """What the near rows say about the features, and where the farthest value is."""

    independent: Mask  # (D,)
    row: int
    column: int
    distance: float = 0.0  # in typical distances from the input's median

    def hidden(self, summary: Summary, constant: bool) -> Mask:
        """The real features, (K, D), that these summaries take for dependent, or nearly so."""
        return self.independent & unclear(summary, constant)

    def refusal(self, X: Array, advice: str) -> InputError:
        return InputError(
            f"The value {X[self.row, self.column]:.12g} is so far from the rest of its column that rounding "
            f"would decide this fit. If it stands for a missing value, leave its row out. Otherwise {advice}."
        )


def unclear(summary: Summary, constant: bool) -> Mask:
    """The features, (K, D), that are dependent or nearly so."""
    return ~summary.independent_given(constant) | summary.ill_conditioned_given(constant)


def any_unclear(summary: Summary, constant: bool) -> bool:
    """Whether some feature is `unclear`. With more features than rows, that takes no decomposition."""
    _, rows, columns = summary.centered.shape
    return columns > rows + 2 or bool(unclear(summary, constant).any())


def _center_and_spread(X: Array) -> tuple[Array, Array]:
    """Each column's median and the typical distance from it, (d,), in a sample of the rows."""
    # Each distinct value counts once, so that a marker such as 999999 is far however common it is.
    sample = np.sort(X[:: len(X) // 200 + 1], axis=0, kind="stable")  # The page's quickest kind.
    distinct = np.concatenate([np.ones((1, X.shape[1]), dtype=bool), sample[1:] != sample[:-1]])
    places, inputs = distinct.cumsum(axis=0) - 1, np.arange(X.shape[1])
    middle = places[-1] // 2
    center = sample[(places == middle).argmax(axis=0), inputs]
    gaps = np.where(distinct, np.abs(sample - center), np.inf)
    typical = np.sort(gaps, axis=0, kind="stable")[middle, inputs]
    typical[typical == 0] = np.inf
    return center, typical


def distances_out(X: Array) -> Array:
    """How far each value is from its column's median, in typical distances, (N, d). Costs O(Nd)."""
    center, typical = _center_and_spread(X)
    return np.abs(X - center) / typical


@np.errstate(over="ignore")
def are_far(X: Array, basis: Basis) -> Mask:
    """The rows, (N,), that are far out in some input."""
    center, typical = _center_and_spread(X)
    reach = typical * np.maximum(FAR ** (1 / np.maximum(basis.degrees, 1)), 10)
    outside = (center - reach > X) | (center + reach < X)
    return np.asarray(outside.any(axis=1)) if outside.any() else np.zeros(len(X), dtype=bool)


def finding_far_rows(X: Array, basis: Basis, constant: bool) -> Job[FarRows | None]:
    """None if no row is far. Costs O(Nd) to find that out, and otherwise O(ND²)."""
    near = ~are_far(X, basis)
    if near.all() or not near.any():
        return None
    own = replace(basis, mixing=None).map_to(X[near], not constant)
    summary = yield from summarising_rows(X[near], np.zeros(np.count_nonzero(near)), own)
    distances = distances_out(X)
    row, column = np.unravel_index(distances.argmax(), X.shape)
    return FarRows(~unclear(summary, constant)[0], int(row), int(column), float(distances[row, column]))


def uncovering(
    X: Array, y: Array, basis: Basis, summary: Summary, constant: bool
) -> Job[tuple[Summary, Basis]]:
    """This summary and basis of the rows, unless far rows hide a feature: then those that show it."""
    if summary.inverse is not None or not any_unclear(summary, constant):
        return summary, basis
    far = yield from silently(finding_far_rows(X, basis, constant))
    if far is None or not far.hidden(summary, constant).any():
        return summary, basis
    D = len(basis.terms[0])
    if D > MOST_FEATURES or len(X) * D * D > MOST_WORK:
        if summary.independent_given(constant)[0, far.independent].all():
            return summary, basis  # Nothing is lost, only digits.
        raise far.refusal(X, "use a lower degree, fewer inputs or their logarithms")
    basis = basis if basis.mapped else basis.map_to(X, not constant)
    digits = 60 + 2 * int(basis.degrees.max()) * math.ceil(math.log10(min(far.distance, 1e300)))
    real = far.independent | summary.independent_given(constant)[0]
    mixing = yield from part(eliminating(basis.in_decimals(X, digits), real, constant, digits), 0, 2)
    basis = replace(basis, mixing=mixing)
    return (yield from part(summarising_rows(X, y, basis), 1, 2)), basis
