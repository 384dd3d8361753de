"""Powers of the inputs, and a better-behaved set of polynomials that spans the same curves.

Over the years 1900 to 2015 the columns x⁵ and x⁶ are nearly parallel, and their weights are lost in
rounding. So they are beside one far outlier, which is all that either column shows. Newton's polynomials

    N₀ = 1,   Nₖ₊₁ = Nₖ (x − zₖ) / sₖ

give the same least-squares curve from columns that are far from parallel. Each node zₖ is the training value
where |Nₖ| is largest (Leja's order), and sₖ is the power of 2 that brings that value just under 1. So an
outlier soon becomes a node, and every later feature is exactly 0 there. A penalty depends on the columns
themselves, so ridge and the lasso keep the raw powers.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Context, Decimal, localcontext
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise
from operator import mul
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.checks import Array, Indices, Mask
from core.errors import InputError
from core.numerics.linear.exact.mixing import UNROUNDED, Mixing, decimals
from core.textbook.scaling import EPSILON, is_constant

MAX_DEGREE = 100


@dataclass
class Basis:
    """The features built from d inputs. They are kept in order of power, so lower degrees come first."""

    degrees: Indices  # (d,): the highest power of each input
    center: Array  # (d,): the training values lie within center ± spread
    spread: Array
    nodes: Array = field(default_factory=lambda: np.empty((0, 0)))  # (p, d): z, or none for raw powers
    steps: Array = field(default_factory=lambda: np.empty((0, 0)))  # (p, d): s
    roundings: Array = field(default_factory=lambda: np.empty((0, 0)))  # (p, d): see `rounding`
    mixing: Mixing | None = None  # Only where a row is far out in several inputs: see far_rows.py.

    # What follows from those:
    mapped: bool = field(init=False)  # Whether the features are Newton's polynomials, and not the raw powers.
    plain: bool = field(init=False)  # Whether they are just the inputs.
    terms: tuple[Indices, Indices] = field(init=False)  # The input and the power of each, (D,) and (D,).
    listed: Indices = field(init=False)  # Their order as users see it: x₁, x₁², …, x₂, x₂², …

    def __post_init__(self) -> None:
        powers, inputs = np.nonzero(np.arange(self.degrees.max(initial=0))[:, None] < self.degrees)
        self.terms, self.listed = (inputs, powers + 1), inputs.argsort(kind="stable")
        self.mapped = len(self.nodes) > 0
        self.plain = not self.mapped and len(inputs) == len(self.degrees)

    @cached_property
    def groups(self) -> list[tuple[Indices, list[Indices | slice]]]:
        """The inputs of each degree, with where each of their powers is in H."""
        groups = []
        for p in set(self.degrees.tolist()) - {0}:
            inputs = (self.degrees == p).nonzero()[0]
            first, *higher = (self.degrees[self.terms[0]] == p).nonzero()[0].reshape(p, -1)
            # Only first powers can lie between those of two-valued inputs. The rest come in runs.
            groups.append((inputs, [first, *(slice(run[0], run[-1] + 1) for run in higher)]))
        return groups

    @property
    def rounding(self) -> Array:
        """The rounding error of each mapped feature beyond that of storing it, in units of EPSILON."""
        if self.mixing is not None:
            return self.mixing.rounding
        inputs, powers = self.terms
        return self.roundings[powers - 1, inputs]

    def expand(self, X: Array) -> Array:
        """The feature matrix H, (N, D), for inputs X, (N, d). Costs O(ND)."""
        if self.plain:
            return X
        if self.mixing is not None:
            return self.mixing.apply(self.in_decimals(X, self.mixing.digits)).astype(float)
        H, finite = np.empty((len(self.terms[0]), len(X))), True
        with np.errstate(over="ignore", invalid="ignore"):
            for inputs, columns in self.groups:
                for where, values in zip(columns, self.features(inputs, X.T[inputs]), strict=False):
                    H[where] = values
                finite &= bool(np.isfinite(values).all())  # An overflow lasts to the highest power.
        if not finite:
            raise InputError(
                f"Power {self.degrees.max()} of these inputs is too large for the computer's numbers. "
                "Lower the degree, or measure the inputs in larger units."
            )
        return H.T

    def in_decimals(self, X: Array, digits: int) -> NDArray[Any]:
        """[1 H], (N, D + 1), before any mixing, to so many digits."""
        A = np.full((len(X), len(self.terms[0]) + 1), Decimal(1))
        with localcontext(Context(prec=digits)):
            for j, x in enumerate(decimals(X.T)):
                for column, values in zip(self.columns_of(j), self.features(j, x, decimals), strict=True):
                    A[:, column + 1] = values
        return A

    def counts(self, degrees: Sequence[int]) -> Indices:
        """How many of the leading features each of these degrees uses."""
        return np.searchsorted(self.terms[1], degrees, "right")

    def columns_of(self, j: int) -> Indices:
        """Where the features of input j are in H."""
        return (self.terms[0] == j).nonzero()[0]

    def features(self, j: int | Indices, x: Any, number: Any = np.asarray) -> Iterator[Any]:
        """The features of input j, lowest power first. x, (..., N), is anything with arithmetic."""
        degree = int(self.degrees[j].max())
        if not self.mapped:
            return accumulate([x] * degree, mul)
        return accumulate(
            (x - number(self.nodes[:degree, j, None])) / number(self.steps[:degree, j, None]), mul
        )

    def in_powers(self, j: int, number: Any = float) -> NDArray[Any]:
        """Row k holds feature k of input j as weights of 1, x, x², …"""
        degree = int(self.degrees[j])
        rows, feature = np.zeros((degree, degree + 1), dtype=float if number is float else object), [1]
        for k in range(degree):
            rows[k, : k + 2] = feature = self._times_factor(feature, k, j, number(0), number(1), number)
        return rows

    def _times_factor(self, powers: list[Any], k: int, j: int, center: Any, spread: Any, number: Any) -> Any:
        """Weights of 1, z, z², …, where z = (x − center) / spread, times factor k of input j's features."""
        node, scale = (number(self.nodes[k, j]), number(1 / self.steps[k, j])) if self.mapped else (0, 1)
        a, b = (center - node) * scale, spread * scale  # The factor is a + bz.
        middle = (a * same + b * lower for lower, same in pairwise(powers))
        return [a * powers[0], *middle, b * powers[-1]]

    def to_powers(self, weights: Array, absolute: bool = False) -> Array:
        """Turn (intercept, weights), (D + 1, ...), into those of the raw powers.

        `absolute` lets no terms cancel, so that it converts bounds on the weights' errors.
        """
        converted = weights.copy()
        for rows, columns, matrix in self._conversions:
            own = weights[columns]
            converted[columns] = 0.0
            converted[rows] += (np.abs(matrix) if absolute else matrix) @ own
        return converted

    @cached_property
    def _conversions(self) -> list[tuple[Indices, Indices, Array]]:
        """The blocks of the matrix that `to_powers` applies. Each input's weights convert by themselves."""
        if self.mixing is not None:
            every, d = np.arange(len(self.terms[0]) + 1), len(self.degrees)
            units = np.eye(len(every), dtype=int).astype(object)
            return [(every, every, self.convert_exactly(units, np.zeros(d), np.ones(d)))]
        columns = [self.columns_of(j) + 1 for j in range(len(self.degrees) if self.mapped else 0)]
        return [(np.append(0, own), own, self.in_powers(j).T) for j, own in enumerate(columns)]

    def convert_exactly(self, weights: NDArray[Any], center: Array, spread: Array) -> Array:
        """Turn (intercept, weights), given as decimals, into those of powers of (x − center) / spread."""
        with localcontext(UNROUNDED):
            weights = weights if self.mixing is None else self.mixing.triangle @ weights
            converted = weights.copy()
            for j in np.flatnonzero(self.degrees).tolist():
                columns = self.columns_of(j) + 1
                polynomial, z = [0], (Decimal(center[j]), Decimal(spread[j]))
                for k in reversed(range(len(columns))):  # Horner's rule: add a weight, multiply by a factor.
                    polynomial[0] = polynomial[0] + weights[columns[k]]
                    polynomial = self._times_factor(polynomial, k, j, *z, Decimal)
                converted[0] += polynomial[0]
                converted[columns] = polynomial[1:]
        return converted.astype(float)

    def map_exactly(self, raw: NDArray[Any]) -> NDArray[Any]:
        """Turn the (intercept, weights) of raw powers into those of these features, all as fractions."""
        weights = raw.copy()
        for j in np.flatnonzero(self.degrees).tolist():
            columns, features = np.append(0, self.columns_of(j) + 1), self.in_powers(j, number=Fraction)
            for k in range(len(features), 0, -1):  # Only feature k is left to supply power k.
                weights[columns[k]] /= features[k - 1, k]
                weights[columns[:k]] -= weights[columns[k]] * features[k - 1, :k]
        return weights if self.mixing is None else self.mixing.undo(weights)

    def map_to(self, X: Array, through_origin: bool = False) -> "Basis":
        """Newton's polynomials of the same degrees, with nodes among the training inputs X. Costs O(ND).

        Without an intercept the first node is 0, so that every feature vanishes there.
        """
        columns, each = np.ascontiguousarray(X.T), np.arange(X.shape[1])
        degree = int(self.degrees.max())
        nodes, heights = np.empty((degree + 1, len(each))), np.empty((degree, len(each)))
        nodes[0] = 0.0 if through_origin else columns.min(axis=1)
        size = np.ones(columns.shape)  # |Nₖ| in each row
        for k in range(degree):
            size *= columns - nodes[k, :, None]
            peak = np.abs(size, out=size).argmax(axis=1)
            nodes[k + 1], heights[k] = columns[each, peak], size[each, peak]
            size /= _power_of_two_above(heights[k, :, None])

        # Once every value is a node, up to rounding, what is left must not be magnified.
        peaks, reach = np.abs(nodes[1:]), np.abs(columns).max(axis=1)
        reach[reach == 0] = 1.0
        gaps = np.where(np.tri(degree, dtype=bool)[:, :, None], np.abs(nodes[1:, None] - nodes[:-1]), np.inf)
        spent = np.logical_or.accumulate((gaps.min(axis=1) <= 64 * EPSILON * peaks) | (heights == 0))
        # Rounding x changes each factor x − z by a share x / (x − z) of it.
        shares = peaks[:, None] / np.where(spent[:, None] & (gaps < np.inf), reach / 64, gaps)
        roundings = 10 * np.arange(1, degree + 1)[:, None] + shares.sum(axis=1)
        steps = _power_of_two_above(np.maximum(np.where(spent, reach, heights), 1e-307))
        return replace(self, nodes=nodes[:-1], steps=steps, roundings=roundings)


def _power_of_two_above(values: Array) -> Array:
    """Dividing by a power of 2 changes no digit."""
    return np.asarray(np.ldexp(1.0, np.frexp(values)[1]))


def learn_basis(X: Array, degree: int) -> Basis:
    """Powers 1 to `degree` of each input of X, (N, d). An input with two values gets no higher powers."""
    d = X.shape[1]
    if degree <= 1:
        return _without_powers(d, degree)
    X = np.asfortranarray(X)
    low, high = X.min(axis=0), X.max(axis=0)
    spread = np.where(is_constant(low, high), np.where(high == 0, 1.0, np.abs(high)), high / 2 - low / 2)
    degrees = np.where(has_three_values(X), degree, 1).astype(np.intp)
    return Basis(degrees, low / 2 + high / 2, spread)


@lru_cache(maxsize=16)
def _without_powers(inputs: int, degree: int) -> Basis:
    """This basis learns nothing from the rows, so fits can share it."""
    return Basis(np.full(inputs, degree, dtype=np.intp), np.zeros(inputs), np.ones(inputs))


def has_three_values(X: Array) -> Mask:
    """Whether each column has a value strictly between its smallest and its largest."""
    if len(X) > 1000 and (early := has_three_values(X[:100])).all():
        return early
    return ((X.min(axis=0) < X) & (X.max(axis=0) > X)).any(axis=0)
