"""What every model has in common: parameters, fitting and predicting."""

import inspect
from typing import Any, ClassVar, Self

from numpy.typing import NDArray

from core.errors import InputError
from core.jobs import Job, run


class Model:
    """A model keeps its constructor's arguments unchanged, and what it learns in names ending in _.

    A subclass writes the jobs `fitting` and `predicting`; `fit` and `predict` run them to the end.
    """

    classifies: ClassVar[bool] = False

    def fitting(self, X: Any, y: Any) -> Job[Self]:
        raise NotImplementedError

    def predicting(self, X: Any) -> Job[NDArray[Any]]:
        raise NotImplementedError

    def fit(self, X: Any, y: Any) -> Self:
        """Learn from inputs X, (N, d) or (N,), and targets y, (N,)."""
        return run(self.fitting(X, y))

    def predict(self, X: Any) -> NDArray[Any]:
        """Predict the target of each row of X."""
        return run(self.predicting(X))

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The constructor's arguments, by name."""
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self, **changes: Any) -> Self:
        """Change parameters in place."""
        known = self.get_params()
        for name, value in changes.items():
            if name not in known:
                raise InputError(
                    f"{type(self).__name__} has no parameter {name!r}. It has: {', '.join(known)}."
                )
            setattr(self, name, value)
        return self

    def but(self, **changes: Any) -> Self:
        """An unfitted copy, with some parameters changed."""
        return type(self)(**self.get_params(deep=False)).set_params(**changes)
