"""Searching for the best few features, on summaries of the rows: greedily, or by trying every subset."""

from collections.abc import Iterator

import numpy as np

from core.checks import Array, Indices, Mask
from core.jobs import Job
from core.products import triangle_of
from core.summary import Summary


class Stepper:
    """K least-squares fits that gain or lose one feature at a time, in O(KD²) a step.

    Each feature has a vector v_j. For a feature outside the fit it is the part of its column that the fit
    can't explain. For one inside, it is the vector whose product with y is its weight. Either way, moving
    the feature to the other side changes the RSS by (v_jᵀy)² / ‖v_j‖², and changes the other vectors by a
    multiple of v_j. This is the sweep operator, applied to the columns so as not to square their condition.
    """

    def __init__(self, summary: Summary) -> None:
        self.Z, self.length, self.floor = unit_columns(summary)
        self.noise = summary.noise / self.length
        self.refused = np.zeros(self.floor.shape, dtype=bool)
        self.V = self.Z.copy()  # (K, D + 1, M). The last is y's: the residual.
        self.inside = np.zeros(self.Z.shape[:2], dtype=bool)
        self.each = np.arange(len(self.Z))
        self._measure()

    def _measure(self) -> None:
        self.squares = np.einsum("kjm,kjm->kj", self.V, self.V)
        self.products = np.where(self.inside, _times(self.V, self.Z[:, -1]), _times(self.V, self.V[:, -1]))
        self.addable = ~(self.inside | self.refused) & (self.squares > self.floor**2)

    @property
    def unexplained(self) -> Array:
        """RSS as a share of Σ(y − ȳ)², (K,)."""
        return self.squares[:, -1]

    @property
    def weights(self) -> Array:
        """(K, D), in the data's units."""
        return (self.products * self.inside * self.length[:, -1:] / self.length)[:, :-1]

    def best(self, adding: Mask) -> tuple[Indices, Array]:
        """For each fit, the best feature to add or else to drop, and the fall in `unexplained` (−∞: none)."""
        change = self.products**2 / np.maximum(self.squares, 1e-300)
        allowed = np.where(adding[:, None], self.addable, self.inside)
        fall = np.where(allowed, np.where(self.inside, -change, change), -np.inf)
        most = fall.max(axis=1, keepdims=True)
        return (fall >= most - 1e-9 * np.abs(most) - 1e-24).argmax(axis=1), most[:, 0]  # Of ties, the first.

    def toggle(self, j: Indices, moving: Mask) -> None:
        """In each fit that is `moving`, add feature j or drop it."""
        each = self.each
        v, leaving = self.V[each, j], self.inside[each, j]
        across = _times(self.V, self.Z[each, j])
        # `across` holds the mix of features inside that comes closest to column j. If their rounding errors,
        # mixed likewise, could be all that is left of it, then it has nothing real to add.
        blur = np.einsum("kj,kj->k", np.abs(across) * self.inside, self.noise)
        if (unreal := moving & ~leaving & (self.squares[each, j] <= blur**2)).any():
            self.refused[each, j] |= unreal
            moving = moving & ~unreal
        if leaving.any():
            self.refused[leaving & moving] = False
            across = np.where(leaving[:, None], -_times(self.Z, v), across)
        shares = np.where(self.inside == leaving[:, None], _times(self.V, v), across)
        turned = v / np.where(moving, self.squares[each, j], np.inf)[:, None]
        self.V -= np.einsum("kj,km->kjm", shares, turned)
        self.V[each, j] = np.where(moving[:, None], turned, v)
        self.inside[each, j] ^= moving
        self._measure()

    def moving_to(self, wanted: Mask) -> Iterator[None]:
        """Step to the subsets `wanted`, (K, D), passing over any feature that adds nothing new."""
        wanted = np.concatenate([wanted, np.zeros((len(wanted), 1), dtype=bool)], axis=1)
        while True:
            surplus = self.inside & ~wanted
            to_move = np.where(surplus.any(axis=1, keepdims=True), surplus, wanted & self.addable)
            if not to_move.any():
                return
            self.toggle(to_move.argmax(axis=1), np.asarray(to_move.any(axis=1)))
            yield


def _times(A: Array, v: Array) -> Array:
    return np.einsum("kjm,km->kj", A, v)


def unit_columns(summary: Summary) -> tuple[Array, Array, Array]:
    """The centred columns at length 1, (K, D + 1, M); their true lengths; and what counts as nothing left."""
    length = summary.length
    noise = summary.noise / np.where(length > 0, length, np.inf)
    floor = np.maximum(4 * noise, np.clip(100 * noise[:, :-1].max(axis=1, keepdims=True), 1e-12, 1e-7))
    floor[:, -1] = np.inf
    length = np.where(length > 0, length, 1.0)
    return np.ascontiguousarray(summary.centered.mT / length[:, :, None]), length, floor


def forward(fits: Stepper, largest: int, dropping: bool) -> Iterator[Mask]:
    """Add the feature that lowers the RSS most, up to `largest`. Yields which fits have settled, each step.

    With `dropping`, a fit first sheds features for as long as that beats its best subset of the smaller size.
    """
    record = np.full(fits.inside.shape, np.inf)
    going = np.ones(len(record), dtype=bool)
    while going.any():
        size = fits.inside.sum(axis=1)
        shedding = np.zeros_like(going)
        if dropping:
            record[fits.each, size] = np.minimum(record[fits.each, size], fits.unexplained)
            worst, fall = fits.best(shedding)
            shedding = (size > 1) & (
                fits.unexplained - fall < record[fits.each, size - 1] * (1 - 1e-9) - 1e-20
            )
        yield going & ~shedding
        j, fall = fits.best(going)
        going &= shedding | ((size < largest) & (fall > -np.inf))
        if going.any():
            fits.toggle(np.where(shedding, worst, j) if dropping else j, going)


def backward(fits: Stepper, smallest: int) -> Iterator[Mask]:
    """From every feature, drop the one that raises the RSS least, down to `smallest`."""
    nobody = np.zeros(len(fits.each), dtype=bool)
    for _ in fits.moving_to(~fits.inside[:, :-1]):
        yield nobody
    yield ~nobody
    while (going := fits.inside.sum(axis=1) > smallest).any():
        fits.toggle(fits.best(nobody)[0], going)
        yield going


def enumerating(summary: Summary) -> Job[Array]:
    """The RSS of all 2^D subsets of one summary, as shares of Σ(y − ȳ)². Bit j of the index is feature j.

    Keep a stack of triangles, and double it for each feature. Using the first feature just strikes out a
    triangle's first row and column. Skipping it strikes out the column, and rotations restore the shape.
    The triangles shrink as the stack grows, so a subset costs O(1) instead of a fit.
    """
    Z, _, floor = unit_columns(summary)
    D = Z.shape[1] - 1
    R = np.zeros((D + 1, D + 1, 1))
    R[: Z.shape[2], :, 0] = triangle_of(Z[0].T)
    early = max(D - 16, 0)
    for j in range(early):
        R = _doubled(R, floor[0, j])
    shares = np.empty((2 ** (D - early), 2**early))
    for s in range(2**early):
        stack = R[:, :, s : s + 1]
        for j in range(early, D):
            stack = _doubled(stack, floor[0, j])
        shares[:, s] = stack[0, 0] ** 2
        yield (s + 1) / 2**early
    return shares.ravel()


def _doubled(R: Array, floor: float) -> Array:
    """Triangles (m + 1, m + 1, S) become (m, m, 2S): without their first feature, then with it."""
    m, S = len(R) - 1, R.shape[2]
    doubled = np.zeros((m, m, 2 * S))
    doubled[:, :, S:] = R[1:, 1:]
    spare = R[0, 1:]
    for i in range(m):
        row = R[i + 1, i + 1 :]
        radius = np.sqrt(row[0] ** 2 + spare[0] ** 2)
        empty = radius < 1e-150
        cos, sin = (row[0] + empty) / (radius + empty), spare[0] / (radius + empty)
        doubled[i, i:, :S] = cos * row + sin * spare
        spare = cos * spare[1:] - sin * row[1:]
    dependent = np.flatnonzero(np.abs(R[0, 0]) <= floor)
    doubled[:, :, S + dependent] = doubled[:, :, dependent]
    return doubled


def subset_sizes(D: int) -> Indices:
    """How many features each of the 2^D subsets has."""
    return np.bitwise_count(np.arange(2**D, dtype=np.uint32)).astype(np.intp)


def best_of_each_size(shares: Array, sizes: Indices) -> Indices:
    """The index of the subset with the least RSS for each size, (D + 1,). Of ties, the first."""
    least = np.full(sizes[-1] + 1, np.inf)
    np.minimum.at(least, sizes, shares)
    close = np.flatnonzero(shares <= (least * (1 + 1e-10) + 1e-24)[sizes])
    return close[np.unique(sizes[close], return_index=True)[1]]
