"""Powers of the inputs, and a better-behaved set of polynomials that spans the same curves.

Over the years 1900 to 2015 the columns x⁵ and x⁶ are nearly parallel, and their weights are lost in
rounding. Mapping x to t in [−1, 1] and using Chebyshev's polynomials

    T₀ = 1,   T₁ = t,   Tₖ = 2t Tₖ₋₁ − Tₖ₋₂

gives the same least-squares curve from columns that are far from parallel. A penalty depends on the
columns themselves, so ridge and the lasso keep the raw powers.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.checks import Array, Indices, Mask
from core.errors import InputError
from core.scaling import is_constant

MAX_DEGREE = 100


@dataclass(frozen=True)
class Basis:
    """The features built from d inputs. They are kept in order of power, so lower degrees come first."""

    degrees: Indices  # (d,): the highest power of each input
    center: Array  # (d,): t = (x − center) / spread
    spread: Array
    mapped: bool = False
    through_origin: bool = False  # Without an intercept the mapped features are x Tₖ₋₁(t), which vanish at 0.

    @cached_property
    def terms(self) -> tuple[Indices, Indices]:
        """The input and the power of each feature, (D,) and (D,)."""
        powers, inputs = np.nonzero(np.arange(self.degrees.max(initial=0))[:, None] < self.degrees)
        return inputs, powers + 1

    @cached_property
    def listed(self) -> Indices:
        """The features in the order that users see: x₁, x₁², …, x₂, x₂², …"""
        return np.argsort(self.terms[0], kind="stable")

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

    @cached_property
    def plain(self) -> bool:
        """Whether the features are just the inputs."""
        return not self.mapped and len(self.terms[0]) == len(self.degrees)

    @property
    def blur(self) -> Array:
        """The size that sets the rounding error of each mapped feature, beyond its own values."""
        inputs, powers = self.terms
        return (np.abs(self.center / self.spread)[inputs] + 10) * powers

    def expand(self, X: Array) -> Array:
        """The feature matrix H, (N, D), for inputs X, (N, d). Costs O(ND)."""
        if self.plain:
            return X
        H, finite = np.empty((len(self.terms[0]), len(X))), True
        with np.errstate(over="ignore", invalid="ignore"):
            for inputs, columns in self.groups:
                for where, values in zip(columns, self.features(inputs[:, None], X.T[inputs]), strict=False):
                    H[where] = values
                finite &= bool(np.isfinite(values).all())  # An overflow lasts to the highest power.
        if not finite:
            raise InputError(
                f"Power {self.degrees.max()} of these inputs is too large for the computer's numbers. "
                "Lower the degree, or measure the inputs in larger units."
            )
        return H.T

    def counts(self, degrees: Sequence[int]) -> Indices:
        """How many of the leading features each of these degrees uses."""
        return np.searchsorted(self.terms[1], degrees, "right")

    def columns_of(self, j: int) -> Indices:
        """Where the features of input j are in H."""
        return (self.terms[0] == j).nonzero()[0]

    def features(self, j: int | Indices, x: Any) -> Iterator[Any]:
        """The features of input j, lowest power first and without end. x is anything with arithmetic."""
        if not self.mapped:
            power = x
            while True:
                yield power
                power = power * x
        t = (x - self.center[j]) / self.spread[j]
        if self.through_origin:
            before = x / (abs(self.center[j]) + self.spread[j])
            yield before
            current = before * t
        else:
            before, current = 1.0, t
        twice = t + t
        while True:
            yield current
            before, current = current, twice * current - before

    def in_powers(
        self, j: int, center: float = 0.0, spread: float = 1.0, exact: bool = False
    ) -> NDArray[Any]:
        """Row k holds feature k of input j as weights of 1, z, z², …, where z = (x − center) / spread."""
        number: Any = Fraction if exact else float
        degree = int(self.degrees[j])
        shift, unit = (number(self.center[j]), number(self.spread[j])) if self.mapped else (0, 1)
        a, b = (number(center) - shift) / unit, number(spread) / unit  # t = a + bz
        before, current = [0] * (degree + 1), [1] + [0] * degree
        rows = []
        for k in range(1, degree + 1):
            if self.mapped and self.through_origin and k == 1:
                reach = number(abs(self.center[j]) + self.spread[j])
                row = [number(center) / reach, number(spread) / reach, *current[2:]]
            else:
                row = [a * same + b * lower for same, lower in zip(current, [0, *current], strict=False)]
                if self.mapped and k > 1 + self.through_origin:
                    row = [2 * new - old for new, old in zip(row, before, strict=True)]
            rows.append(row)
            before, current = current, row
        return np.array(rows, dtype=object if exact else float).reshape(degree, degree + 1)

    @cached_property
    def conversion(self) -> Array:
        """The matrix, (D + 1, D + 1), that turns (intercept, weights) into those of the raw powers."""
        M = np.eye(len(self.terms[0]) + 1)
        for j in range(len(self.degrees) if self.mapped else 0):
            columns = self.columns_of(j) + 1
            powers = self.in_powers(j).T
            M[0, columns], M[columns[:, None], columns] = powers[0], powers[1:]
        return M

    def convert_exactly(self, weights: NDArray[Any], center: Array, spread: Array) -> Array:
        """Turn (intercept, weights), given as fractions, into those of powers of (x − center) / spread."""
        converted = weights.copy()
        for j in np.flatnonzero(self.degrees).tolist():
            columns = self.columns_of(j) + 1
            polynomial = weights[columns] @ self.in_powers(j, center[j], spread[j], exact=True)
            converted[0] += polynomial[0]
            converted[columns] = polynomial[1:]
        return converted.astype(float)

    def map_exactly(self, raw: NDArray[Any]) -> NDArray[Any]:
        """Turn the (intercept, weights) of raw powers into those of these features, all as fractions."""
        weights = raw.copy()
        for j in np.flatnonzero(self.degrees).tolist():
            columns, features = np.append(0, self.columns_of(j) + 1), self.in_powers(j, exact=True)
            for k in range(len(features), 0, -1):  # Only feature k is left to supply power k.
                weights[columns[k]] /= features[k - 1, k]
                weights[columns[:k]] -= weights[columns[k]] * features[k - 1, :k]
        return weights


def learn_basis(X: Array, degree: int, mapped: bool = False, through_origin: bool = False) -> Basis:
    """Powers 1 to `degree` of each input of X, (N, d). An input with two values gets no higher powers."""
    d = X.shape[1]
    if degree <= 1:
        return _without_powers(d, degree)
    X = np.asfortranarray(X)
    low, high = X.min(axis=0), X.max(axis=0)
    spread = np.where(is_constant(low, high), np.where(high == 0, 1.0, np.abs(high)), high / 2 - low / 2)
    degrees = np.where(has_three_values(X), degree, 1).astype(np.intp)
    return Basis(degrees, low / 2 + high / 2, spread, mapped, through_origin)


@lru_cache(maxsize=16)
def _without_powers(inputs: int, degree: int) -> Basis:
    """This basis learns nothing from the rows, so fits can share it."""
    return Basis(np.full(inputs, degree, dtype=np.intp), np.zeros(inputs), np.ones(inputs))


def has_three_values(X: Array) -> Mask:
    """Whether each column has a value strictly between its smallest and its largest."""
    if len(X) > 1000 and (early := has_three_values(X[:100])).all():
        return early
    return ((X.min(axis=0) < X) & (X.max(axis=0) > X)).any(axis=0)
