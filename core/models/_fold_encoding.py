"""Cross-validating on encoded rows, where a fold's encoding can differ from the whole table's."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.checks import Array, Mask
from core.data.encoding import Encoding, Inputs, Rules, applying, factors_in, learn_encoding, names_of
from core.folds import Folds
from core.jobs import Job, for_each, silently
from core.losses import Loss
from core.model import Model


class Room(NamedTuple):
    """How many columns some training rows make, and how many there would be with every category and knot.

    A size between the two means all the columns: one that these rows lack could have added nothing.
    """

    width: int
    most: int

    @classmethod
    def of(cls, encoding: Encoding) -> "Room":
        most = sum(math.prod(each.most for each in term.encoders) for term in encoding)
        return cls(len(names_of(encoding)), most)

    def fit(self, name: str | None, values: Iterable[Any]) -> list[Any]:
        """These values of the parameter `name`, with sizes cut down to the columns that there are."""
        if str(name).rpartition("__")[2] != "size":
            return list(values)
        return [self.width if size in range(self.width, self.most + 1) else size for size in values]


def narrowed(model: Model, room: Room) -> Model:
    """An unfitted copy whose size, or the sizes that it tunes over, fit the room."""
    params = model.get_params(deep=False)
    changes = {name: room.fit(name, [value])[0] for name, value in params.items() if name == "size"}
    if room.most > room.width and np.iterable(params.get("values")):
        changes["values"] = room.fit(params.get("name"), params["values"])
    if isinstance(params.get("model"), Model):
        changes["model"] = narrowed(params["model"], room)
    return model.but(**changes)


def validating_encoded(
    model: Model,
    inputs: Inputs,
    rules: Rules,
    y: NDArray[Any],
    folds: Folds,
    loss: Loss,
    name: str | None,
    values: Sequence[Any],
) -> Job[Array]:
    """The errors, (V, K), from handing encoded rows to the model's own shortcut.

    Folds that would learn the same encoding as the whole table share one matrix. Any other fold gets
    a matrix encoded from its training rows, and is passed on as a single validation set.
    """
    alone = learn_differently(inputs, folds, rules.max_categories)
    if 2 * alone.sum() > len(folds):
        alone[:] = True

    def scored(fold: int | None) -> Job[Array]:
        rows, some = (slice(None), folds) if fold is None else (folds.training(fold), folds.only(fold))
        encoding = learn_encoding(inputs, rows, rules)
        matrix, room = (yield from silently(applying(encoding, inputs))), Room.of(encoding)
        return (
            yield from narrowed(model, room).validating(matrix, y, some, loss, name, room.fit(name, values))
        )

    own = np.flatnonzero(alone).tolist()
    if alone.all():
        return np.hstack((yield from for_each(own, scored)))
    sizes = [1 if folds.leave_one_out else len(folds)] + [1] * len(own)
    errors, *apart = yield from for_each([None, *own], scored, sizes)
    if apart:
        errors[:, alone] = np.hstack(apart)
    return errors


def learn_differently(inputs: Inputs, folds: Folds, max_categories: int) -> Mask:
    """Which folds' training rows may teach another encoding than the whole table does, (K,).

    That takes knots, a gap to fill, or a category whose rows all lie in the fold. Costs O(Nd).
    """
    differs = np.zeros(len(folds), dtype=bool)
    for factor in factors_in(inputs):
        column = factor.column
        if column.gaps or factor.basis:
            return ~np.zeros_like(differs)
        if column.kind == "category":
            counts, fold_of = column.counts(), folds.fold_of
            if np.count_nonzero(counts) > max_categories:
                return ~np.zeros_like(differs)
            some_fold = np.full(len(counts), -1)
            some_fold[column.values] = fold_of
            confined = some_fold[column.counts(fold_of != some_fold[column.values]) == 0]
            differs[confined[confined >= 0]] = True
    return differs
