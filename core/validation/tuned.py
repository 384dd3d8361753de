"""A model that chooses one of its own parameters by validation."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from core.checks import Array, Indices, check_choice, check_fitted
from core.errors import InputError
from core.folds import Folds
from core.jobs import Job, lastly, mostly, silently
from core.losses import Loss
from core.model import Model, check_model
from core.validation.cross_validation import prepare
from core.validation.tuning import check_name, tune_checked


class Tuned(Model):
    """A model that chooses its parameter `name` by validation inside `fit`, then refits on all the rows.

    Cross-validating it is therefore nested CV: the rows that score it had no part in the choice.
    Its folds keep to the groups or time order of the folds around it, or else to `groups` and `time`.
    `rule` is "best" or "one-se". After fitting it has `best_`, `sweep_` and the refitted `model_`,
    whose attributes, such as `coef_`, can be read from it directly.
    """

    def __init__(
        self,
        model: Model,
        name: str,
        values: Iterable[Any] | None = None,
        folds: Folds | float | str = 10,
        shuffle: bool = True,
        seed: int = 0,
        loss: Loss | str | None = None,
        rule: str = "best",
        groups: Any = None,
        time: Any = None,
    ) -> None:
        self.model = model
        self.name = name
        self.values = list(values) if isinstance(values, Iterator) else values  # every fit reads them
        self.folds = folds
        self.shuffle = shuffle
        self.seed = seed
        self.loss = loss
        self.rule = rule
        self.groups = groups
        self.time = time

    @property
    def classifies(self) -> bool:
        check_model(self.model)
        return self.model.classifies

    def fitting(self, X: Any, y: Any) -> Job[Self]:
        """Tune on these rows, then fit the chosen value to all of them."""
        rule = check_choice(self.rule, "rule", ("best", "one-se"))
        given = prepare(
            self.model, X, y, self.folds, self.shuffle, self.seed, self.loss, self.groups, self.time
        )
        sweep, search = yield from mostly(tune_checked(self.model, self.name, self.values, *given))
        if rule == "one-se" and len(sweep.folds) == 1:
            raise InputError('One validation set has no standard error. Use several folds, or rule="best".')
        best = sweep.best if rule == "best" else sweep.one_se
        self.model_ = yield from lastly(search.fitting(best))
        self.sweep_, self.best_ = sweep, best
        return self

    def validating(
        self, X: Any, y: NDArray[Any], folds: Folds, loss: Loss, name: str | None, values: Sequence[Any]
    ) -> Job[Array]:
        """Nested cross-validation, by the definition. Work that no fold could change is done only once."""
        tuner = self
        if name is None:
            job = self.model.simplifying(X, check_name(self.model, self.name))
            model, X = yield from silently(job)
            if model is not self.model:
                tuner = self.but(model=model, name=self.name.removeprefix("model__"))
        return (yield from Model.validating(tuner, X, y, folds, loss, name, values))

    def for_rows(self, folds: Folds, rows: Indices | slice = slice(None)) -> Self:
        own = {"groups": self.groups, "time": self.time}
        given = {name: np.asarray(values) for name, values in own.items() if values is not None}
        for name, values in given.items():
            if values.shape != (folds.rows,):
                raise InputError(f"{name} must have one value for each of the {folds.rows:,} rows.")
        taken = {name: values[rows] for name, values in given.items()}
        return super().for_rows(folds, rows).set_params(**taken | folds.among(rows))

    def predicting(self, X: Any) -> Job[NDArray[Any]]:
        check_fitted(self, "model_")
        return (yield from self.model_.predicting(X))

    def scoring(self, X: Any, y: NDArray[Any], loss: Loss) -> Job[float]:
        check_fitted(self, "model_")
        return (yield from self.model_.scoring(X, y, loss))

    def suggest(self, name: str, X: Any, y: Any) -> list[Any]:
        return self.model.suggest(name, X, y)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or "model_" not in vars(self):
            raise AttributeError(f"Tuned has no attribute {name!r}. Has it been fitted?")
        return getattr(self.model_, name)
