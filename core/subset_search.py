"""Searching for the best few features, on summaries of the rows: greedily, or by trying every subset."""

from collections.abc import Iterator

import numpy as np

from core.checks import Array, Indices, Mask
from core.jobs import Job
from core.products import each_times, triangle_of
from core.summary import Summary


class Stepper:
    """K least-squares fits that gain or lose one feature at a time, in O(KD²) a step.

    Each feature has a vector v_j. For a feature outside the fit it is the part of its column that the fit
    can't explain. For one inside, it is the vector whose product with y is its weight. Either way, moving
    the feature to the other side changes the RSS by (v_jᵀy)² / ‖v_j‖², and changes the other vectors by a
    multiple of v_j. This is the sweep operator, applied to the columns so as not to square their condition.
    """

    def __init__(self, summary: Summary) -> None:
        self.Z, self.length, floor = unit_columns(summary)
        self._sound = summary.found is not None and bool(summary.found.all())
        self.noise = summary.noise / self.length
        self.floor = floor**2  # A feature whose ‖v‖² is no larger than this has nothing to add.
        self.refused = np.zeros(floor.shape, dtype=bool)
        self.V = self.Z.copy()  # (K, D + 1, M). The last is y's: the residual.
        self.inside = np.zeros(floor.shape, dtype=bool)
        self.size = np.zeros(len(floor), dtype=np.intp)  # How many features are inside.
        self.each = np.arange(len(floor))
        self._starts = self.each * floor.shape[1]
        self._measure()

    def _measure(self) -> None:
        V = self.V
        self.squares = np.vecdot(V, V)
        self.products = np.where(self.inside, each_times(V, self.Z[:, -1]), each_times(V, V[:, -1]))

    @property
    def addable(self) -> Mask:
        """The features outside each fit that have something to add, (K, D + 1)."""
        return ~(self.inside | self.refused) & (self.squares > self.floor)

    @property
    def unexplained(self) -> Array:
        """RSS as a share of Σ(y − ȳ)², (K,)."""
        return self.squares[:, -1]

    def best(self, adding: bool) -> tuple[Indices, Array]:
        """For each fit, the best feature to add or else to drop, and the fall in `unexplained` (−∞: none)."""
        change = self.products * self.products / np.maximum(self.squares, 1e-300)
        fall = np.where(self.addable, change, -np.inf) if adding else np.where(self.inside, -change, -np.inf)
        most = np.maximum.reduce(fall, axis=1)
        nearly = most * (1 - 1e-9 if adding else 1 + 1e-9) - 1e-24
        return (fall >= nearly[:, None]).argmax(axis=1), most  # Of ties, the first.

    def toggle(self, j: Indices, moving: Mask) -> None:
        """In each fit that is `moving`, add feature j or drop it."""
        at, V = self._starts + j, self.V  # Where feature j is once the fits are laid end to end.
        vectors, columns = V.reshape(-1, V.shape[2]), self.Z.reshape(-1, V.shape[2])
        v, leaving, square = vectors.take(at, axis=0), self.inside.take(at), self.squares.take(at)
        leavers = np.count_nonzero(leaving)
        if leavers == len(leaving):
            across = -each_times(self.Z, v)
        else:
            # `across` holds the mix of features inside that comes closest to column j. If their rounding
            # errors, mixed likewise, could be all that is left of it, then it has nothing real to add.
            across = each_times(V, columns.take(at, axis=0))
            blur = np.vecdot(np.abs(across * self.inside), self.noise)
            if np.count_nonzero(unreal := square <= blur * blur):
                unreal &= moving & ~leaving
                self.refused[self.each, j] |= unreal
                moving = moving & ~unreal
            if leavers:
                across = np.where(leaving[:, None], -each_times(self.Z, v), across)
        if leavers:
            self.refused[leaving & moving] = False
        shares = np.where(self.inside == leaving[:, None], each_times(V, v), across)
        turned = v / np.where(moving, square, np.inf)[:, None]
        V -= np.einsum("kj,km->kjm", shares, turned)
        vectors[at] = np.where(moving[:, None], turned, v)
        self.inside.put(at, leaving ^ moving)
        self.size = np.add.reduce(self.inside, axis=1, dtype=np.intp)
        self._measure()

    def filling(self) -> Iterator[None]:
        """Go from no features to all that add something.

        If all are beyond doubt, Z is a triangle, and the vectors inside are just the rows of its inverse.
        """
        K, W, M = self.Z.shape
        if not self._sound or M != W or (self.Z.diagonal(axis1=1, axis2=2) ** 2 <= self.floor)[:, :-1].any():
            yield from self.moving_to(np.ones((K, W - 1), dtype=bool))
            return
        self.V[:, :-1, :-1] = np.linalg.inv(self.Z[:, :-1, :-1].mT)
        self.V[:, -1, :-1] = 0.0
        self.inside[:, :-1], self.size = True, np.full(K, W - 1, dtype=np.intp)
        self._measure()

    def moving_to(self, wanted: Mask) -> Iterator[None]:
        """Step to the subsets `wanted`, (K, D), passing over any feature that adds nothing new."""
        wanted = np.concatenate([wanted, np.zeros((len(wanted), 1), dtype=bool)], axis=1)
        while True:
            surplus = self.inside & ~wanted
            to_move = wanted & self.addable
            if np.count_nonzero(surplus):
                to_move = np.where(surplus.any(axis=1, keepdims=True), surplus, to_move)
            elif not np.count_nonzero(to_move):
                return
            j = to_move.argmax(axis=1)
            self.toggle(j, to_move.take(self._starts + j))
            yield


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
    while True:
        if not dropping:
            yield going
            j, fall = fits.best(adding=True)
            going = going & (fits.size < largest) & (fall > -np.inf)
        else:
            size = fits.size
            record[fits.each, size] = np.minimum(record[fits.each, size], fits.unexplained)
            worst, fall = fits.best(adding=False)
            shedding = (size > 1) & (
                fits.unexplained - fall < record[fits.each, size - 1] * (1 - 1e-9) - 1e-20
            )
            yield going & ~shedding
            j, fall = fits.best(adding=True)
            going = going & (shedding | ((size < largest) & (fall > -np.inf)))
            j = np.where(shedding, worst, j)
        if not np.count_nonzero(going):
            return
        fits.toggle(j, going)


def backward(fits: Stepper, smallest: int) -> Iterator[Mask]:
    """From every feature, drop the one that raises the RSS least, down to `smallest`."""
    nobody = np.zeros(len(fits.each), dtype=bool)
    for _ in fits.filling():
        yield nobody
    yield ~nobody
    while np.count_nonzero(going := fits.size > smallest):
        fits.toggle(fits.best(adding=False)[0], going)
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
        a, b = row[0], spare[0]
        a = a + (np.abs(a) + np.abs(b) < 1e-150)  # With nothing to rotate, cos = 1.
        radius = np.sqrt(a * a + b * b)
        cos, sin = a / radius, b / radius
        doubled[i, i:, :S] = cos * row + sin * spare
        spare = cos * spare[1:] - sin * row[1:]
    if len(dependent := (np.abs(R[0, 0]) <= floor).nonzero()[0]):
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
