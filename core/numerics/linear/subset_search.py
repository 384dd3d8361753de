"""Searching for the best few features one step at a time, on summaries of the rows."""

from collections.abc import Iterator

import numpy as np

from core.checks import Array, Indices, Mask
from core.linalg import inverse_of
from core.numerics.linear.summary import Summary


class Stepper:
    """K least-squares fits that gain or lose one feature at a time, in O(KD²) a step.

    Each feature has a vector v_j. For a feature outside the fit it is the part of its column that the fit
    can't explain. For one inside, it is the vector whose product with y is its weight. Either way, moving
    the feature to the other side changes the RSS by (v_jᵀy)² / ‖v_j‖², and changes the other vectors by a
    multiple of v_j. This is the sweep operator, applied to the columns so as not to square their condition.
    """

    def __init__(self, summary: Summary) -> None:
        self.Z, self.length, floor = unit_columns(summary)
        self._sound = summary.inverse is not None  # Whether every feature is independent beyond doubt.
        self.noise = summary.noise / self.length
        self._floor = floor**2
        self.needed = self._floor.copy()  # The ‖v‖² that a feature must pass to be added. ∞ if it can't be.
        self.V = self.Z.copy()  # (K, D + 1, M). The last is y's: the residual.
        self.inside = np.zeros(floor.shape, dtype=bool)
        self.size = np.zeros(len(floor), dtype=np.intp)  # How many features are inside.
        self.each = np.arange(len(floor))
        # With the fits laid end to end, feature j of each is at _starts + j.
        self._starts = self.each * floor.shape[1]
        self._vectors, self._columns = (each.reshape(floor.size, -1) for each in (self.V, self.Z))
        self._measure()

    def _measure(self) -> None:
        V = self.V
        self.squares = np.vecdot(V, V)
        # Outside, vᵀy equals the product with the residual, which cancels less.
        self.products = np.vecdot(V, V[:, -1:])
        np.copyto(self.products, np.vecdot(V, self.Z[:, -1:]), where=self.inside)

    @property
    def addable(self) -> Mask:
        """The features outside each fit that have something to add, (K, D + 1)."""
        return self.squares > self.needed

    @property
    def unexplained(self) -> Array:
        """RSS as a share of Σ(y − ȳ)², (K,)."""
        return self.squares[:, -1]

    def best(self, adding: bool) -> tuple[Indices, Array]:
        """For each fit, the best feature to add or else to drop, and the fall in `unexplained` (−∞: none)."""
        fall = np.empty(self.squares.shape)
        fall.fill(-np.inf)
        np.divide(
            self.products**2,
            self.squares if adding else -self.squares,
            out=fall,
            where=self.addable if adding else self.inside,
        )
        most = np.maximum.reduce(fall, axis=1)
        nearly = most * (1 - 1e-9 if adding else 1 + 1e-9) - 1e-24
        return (fall >= nearly[:, None]).argmax(axis=1), most  # Of ties, the first.

    def add(self, j: Indices, moving: Mask) -> None:
        """In each fit that is `moving`, bring in feature j."""
        at = self._starts + j
        v = self._vectors.take(at, axis=0)[:, None]
        # The mix of the features inside that comes closest to column j.
        closest = np.vecdot(self.V, self._columns.take(at, axis=0)[:, None])
        if not self._sound:
            # If their rounding errors, mixed likewise, could be all that is left of it, it adds nothing.
            rounding = np.vecdot(np.abs(closest * self.inside), self.noise)
            unreal = moving & (self.squares.take(at) <= rounding * rounding)
            self.needed.put(at[unreal], np.inf)
            moving = moving & ~unreal
        shares = np.vecdot(self.V, v)
        np.copyto(shares, closest, where=self.inside)
        moved = self._turn(at, v, shares, moving, entering=True)
        self.needed.put(moved, np.inf)
        self.size = self.size + moving

    def drop(self, j: Indices, moving: Mask) -> None:
        """In each fit that is `moving`, take out feature j. Any that were refused get another chance."""
        at = self._starts + j
        v = self._vectors.take(at, axis=0)[:, None]
        shares = -np.vecdot(self.Z, v)
        np.copyto(shares, np.vecdot(self.V, v), where=self.inside)
        self._turn(at, v, shares, moving, entering=False)
        np.copyto(self.needed, self._floor, where=moving[:, None] > self.inside)
        self.size = self.size - moving

    def _turn(self, at: Indices, v: Array, shares: Array, moving: Mask, entering: bool) -> Indices:
        """Replace v, (K, 1, M), by v / ‖v‖², and take its share of that from each other vector."""
        square, some = self.squares.take(at), np.count_nonzero(moving) < len(moving)
        turned = v[:, 0] / (np.where(moving, square, np.inf) if some else square)[:, None]
        self.V -= np.einsum("kj,km->kjm", shares, turned)
        if some:
            at, turned = at[moving], turned[moving]
        self._vectors[at] = turned
        self.inside.put(at, entering)
        self._measure()
        return at

    def filling(self) -> Iterator[None]:
        """Go from no features to all that add something.

        If all are beyond doubt, Z is a triangle, and the vectors inside are just the rows of its inverse.
        """
        K, W, M = self.Z.shape
        if not self._sound or M != W:
            yield from self.moving_to(np.ones((K, W - 1), dtype=bool))
            return
        self.V[:, :-1, :-1] = inverse_of(self.Z[:, :-1, :-1].mT)
        self.V[:, -1, :-1] = 0.0
        self.inside[:, :-1], self.size = True, np.full(K, W - 1, dtype=np.intp)
        self.needed[:] = np.inf
        self._measure()

    def moving_to(self, wanted: Mask) -> Iterator[None]:
        """Step to the subsets `wanted`, (K, D), passing over any feature that adds nothing new."""
        wanted = np.concatenate([wanted, np.zeros((len(wanted), 1), dtype=bool)], axis=1)
        while True:
            if np.count_nonzero(to_move := self.inside > wanted):
                move = self.drop
            elif np.count_nonzero(to_move := wanted & self.addable):
                move = self.add
            else:
                return
            j = to_move.argmax(axis=1)
            move(j, to_move.take(self._starts + j))
            yield


def unit_columns(summary: Summary) -> tuple[Array, Array, Array]:
    """The centred columns at length 1, (K, D + 1, M); their true lengths; and what counts as nothing left."""
    length = summary.length
    noise = summary.noise / np.where(length > 0, length, np.inf)
    floor = np.maximum(
        4 * noise, np.minimum(100 * noise[:, :-1].max(axis=1, keepdims=True, initial=1e-14), 1e-7)
    )
    floor[:, -1] = np.inf
    length = np.where(length > 0, length, 1.0)
    return np.ascontiguousarray(summary.centered.mT / length[:, :, None]), length, floor


def forward(fits: Stepper, largest: int, dropping: bool) -> Iterator[Mask]:
    """Add the feature that lowers the RSS most, up to `largest`. Yields which fits have settled, each step.

    With `dropping`, a fit first sheds features for as long as that beats its best subset of the smaller size.
    """
    record = np.full(fits.inside.shape, np.inf)  # The least RSS so far of each size.
    going = np.ones(len(record), dtype=bool)
    while True:
        if dropping:
            record[fits.each, fits.size] = np.minimum(record[fits.each, fits.size], fits.unexplained)
            worst, fall = fits.best(adding=False)
            to_beat = record[fits.each, fits.size - 1] * (1 - 1e-9) - 1e-20
            shedding = going & (fits.size > 1) & (fits.unexplained - fall < to_beat)
            if np.count_nonzero(shedding):
                yield np.zeros_like(going)
                fits.drop(worst, shedding)
                continue
        yield going
        j, fall = fits.best(adding=True)
        going = going & (fits.size < largest) & (fall > -np.inf)
        if not np.count_nonzero(going):
            return
        fits.add(j, going)


def backward(fits: Stepper, smallest: int) -> Iterator[Mask]:
    """From every feature, drop the one that raises the RSS least, down to `smallest`."""
    nobody = np.zeros(len(fits.each), dtype=bool)
    for _ in fits.filling():
        yield nobody
    yield ~nobody
    while np.count_nonzero(going := fits.size > smallest):
        fits.drop(fits.best(adding=False)[0], going)
        yield going
