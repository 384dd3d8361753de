"""A model with its own columns, formulas and encoding."""

from collections.abc import Mapping, Sequence
from functools import wraps
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from core.checks import Array, check_fitted
from core.data.encoders import OneHot
from core.data.encoding import (
    USUAL_PIECES,
    Encoding,
    Inputs,
    Rules,
    applying,
    check_baselines,
    encoders_in,
    factors_in,
    gathering,
    learn_encoding,
    names_of,
)
from core.data.features import columns_used, listed
from core.data.limits import MAX_CATEGORIES
from core.data.table import Table, as_table
from core.errors import InputError
from core.folds import Folds
from core.jobs import Job, run, silently
from core.losses import Loss
from core.model import Model, Search
from core.models._fold_encoding import Room, learn_differently, narrowed, validating_encoded
from core.models._spline_folds import validating_pieces
from core.models._terms import check_tunable, encoding_notes, pieces_to_try, positions_by_feature

TAKE_ROWS = (
    *("predict_proba", "decision_function", "predict_interval"),
    *("influence", "influencing", "leverage", "cooks_distance"),
)


class Pipeline(Model):
    """Computes `features` from a table, encodes them as numbers, and hands them to `model`.

    A feature is a column's name or a formula. With missing="impute", gaps are filled from the training
    rows. With `baseline`, each category's first value gets no column. "auto" means yes, unless the model
    has no intercept to stand for that value, or measures distances, which must treat all values alike.
    `baselines` names other values than the first, by column. `pieces` is the n of each spline(x) and cut(x)
    that gives none, so that it can be tuned.
    """

    def __init__(
        self,
        features: Sequence[str],
        model: Model,
        missing: str = "error",
        max_categories: int = MAX_CATEGORIES,
        baseline: bool | str = "auto",
        baselines: Mapping[str, Any] | None = None,
        pieces: int = USUAL_PIECES,
    ) -> None:
        self.features = features
        self.model = model
        self.missing = missing
        self.max_categories = max_categories
        self.baseline = baseline
        self.baselines = baselines
        self.pieces = pieces

    @property
    def classifies(self) -> bool:
        return bool(self._inner().classifies)

    @property
    def reads_names(self) -> bool:
        return True

    @property
    def uses_baseline(self) -> bool:
        """What `baseline` comes to for this model."""
        if isinstance(self.baseline, bool):
            return self.baseline
        if self.baseline != "auto":
            raise InputError(f'baseline must be True, False or "auto", not {self.baseline!r}.')
        params = {name.rpartition("__")[2]: value for name, value in self._inner().get_params().items()}
        return params.get("intercept") is not False and not params.keys() & {"k", "bandwidth", "span"}

    @property
    def drop(self) -> str | None:
        """Which categories lose their first column. Two need only one, unless there is no intercept."""
        if self.uses_baseline:
            return "first"
        params = self._inner().get_params().items()
        through_origin = any(
            name.rpartition("__")[2] == "intercept" and value is False for name, value in params
        )
        return None if through_origin else "if_binary"

    def fitting(self, X: Any, y: Any) -> Job[Self]:
        table = as_table(X)
        inputs = yield from silently(gathering(table, self.features, self.missing))
        encoding = self._learn(table, inputs)
        matrix = yield from silently(applying(encoding, inputs))
        inner = narrowed(self._inner(), Room.of(encoding))
        model = yield from inner.fitting(matrix, y)
        return self._keep(model, table, inputs, encoding)

    def _keep(self, model: Model, table: Table, inputs: Inputs, encoding: Encoding) -> Self:
        self.model_: Any = model
        self.encoding_, self.names_ = encoding, names_of(encoding)
        self.imputed_ = [factor.column.gaps for factor in factors_in(inputs)]
        used = (name for feature in listed(self.features) for name in columns_used(table, feature))
        self.kinds_ = {name: table.kind(name) for name in used}
        return self

    def transforming(self, X: Any) -> Job[Array]:
        """The matrix, (N, d), that the inner model sees for the rows of X."""
        inputs = yield from silently(
            gathering(self._conformed(X), self.features, self.missing, training=False)
        )
        return (yield from applying(self.encoding_, inputs))

    def transform(self, X: Any) -> Array:
        """The matrix, (N, d), that the inner model sees for the rows of X. Its columns are `names_`."""
        return run(self.transforming(X))

    def predicting(self, X: Any) -> Job[NDArray[Any]]:
        matrix = yield from silently(self.transforming(X))
        return (yield from self.model_.predicting(matrix))

    def scoring(self, X: Any, y: NDArray[Any], loss: Loss) -> Job[float]:
        matrix = yield from silently(self.transforming(X))
        return (yield from self.model_.scoring(matrix, y, loss))

    def validating(
        self, X: Any, y: NDArray[Any], folds: Folds, loss: Loss, name: str | None, values: Sequence[Any]
    ) -> Job[Array]:
        """The errors of plain refits, with the features computed only once."""
        table = as_table(X)
        if name == "pieces":
            check_tunable(table, self.features)
        elif self._changes_encoding(name):
            return (yield from self.validating_each(X, y, folds, loss, name, values))
        inputs = yield from silently(gathering(table, self.features, self.missing))
        given = self._inner(), inputs, self._rules(table, inputs), y, folds, loss
        if name is None or name == "pieces":
            return (yield from validating_pieces(*given, [self.pieces] if name is None else values))
        return (yield from validating_encoded(*given, name.removeprefix("model__"), values))

    def searching(
        self, X: Any, y: NDArray[Any], folds: Folds, loss: Loss, name: str, values: list[Any] | None
    ) -> Job[Search]:
        """Where all folds would learn the same encoding, one matrix serves to suggest, validate and refit."""
        if self._changes_encoding(name):
            return (yield from super().searching(X, y, folds, loss, name, values))
        table = as_table(X)
        inputs = yield from silently(gathering(table, self.features, self.missing))
        if learn_differently(inputs, folds, self.max_categories).any():
            return (yield from super().searching(X, y, folds, loss, name, values))
        encoding = self._learn(table, inputs)
        matrix = yield from silently(applying(encoding, inputs))
        room, inner_name = Room.of(encoding), name.removeprefix("model__")
        tried = values and room.fit(name, values)
        search = yield from narrowed(self._inner(), room).searching(matrix, y, folds, loss, inner_name, tried)

        def fitting(value: Any) -> Job[Model]:
            model = yield from search.fitting(room.fit(name, [value])[0])
            return self.but(**{name: value})._keep(model, table, inputs, encoding)

        return Search(values or search.values, search.errors, fitting)

    def simplifying(self, X: Any, name: str) -> Job[tuple[Model, Any]]:
        """With only plain numbers and no gaps, encoding learns nothing, so one matrix serves any rows."""
        table = as_table(X)
        inputs = yield from gathering(table, self.features, self.missing)
        learns = any(f.basis or f.column.gaps or f.column.kind == "category" for f in factors_in(inputs))
        if learns or self._changes_encoding(name):
            return self, X
        matrix = yield from applying(self._learn(table, inputs), inputs)
        return self._inner(), np.ascontiguousarray(matrix)  # Rows are quicker to pick when stored as rows.

    def _changes_encoding(self, name: str | None) -> bool:
        """Whether the matrix may depend on this parameter: see `uses_baseline`."""
        return name is not None and (
            name in self.get_params(deep=False) or name.rpartition("__")[2] in ("intercept", "model")
        )

    def suggest(self, name: str, X: Any, y: Any) -> list[Any]:
        table = as_table(X)
        if name == "pieces":
            return pieces_to_try(table, self.features)
        inputs = run(gathering(table, self.features, self.missing))
        matrix = run(applying(self._learn(table, inputs), inputs))
        return self._inner().suggest(name.removeprefix("model__"), matrix, y)

    def __getattr__(self, name: str) -> Any:
        """What the inner model learned, such as `coef_`, which is in the order of `feature_names()`.

        Its other methods that take rows, such as `predict_proba`, are given the encoded rows.
        """
        learned = name.endswith("_") and not name.startswith("_") and name != "n_features_in_"
        if not (name in TAKE_ROWS or learned) or "model_" not in vars(self):
            raise AttributeError(f"Pipeline has no attribute {name!r}. Has it been fitted?")
        found = getattr(self.model_, name)
        if learned:
            return found
        return wraps(found)(lambda X, *more, **named: found(self.transform(X), *more, **named))

    def feature_names(self) -> list[str]:
        """The name of each weight: the encoded columns, with their powers if the model adds any."""
        naming = self._offering("feature_names")
        return naming.feature_names(self.names_) if naming else list(self.names_)

    def terms(self) -> dict[str, list[int]]:
        """For each feature, the positions of its weights in `coef_` and `feature_names()`."""
        naming = self._offering("basis_")
        return positions_by_feature(self.encoding_, naming.basis_.degrees.tolist() if naming else None)

    def equation(self, target: str = "ŷ") -> str:
        """The fitted equation, in the table's own names."""
        if not (writing := self._offering("equation")):
            raise InputError(
                f"{self.model!r} has no equation: it predicts from the training rows themselves."
            )
        return writing.equation(self.names_, target)

    def notes(self) -> list[str]:
        """Sentences on how the columns were prepared, then the inner model's own."""
        noting = self._offering("notes")
        notes = [
            f"“{name}” counts as a decimal year." for name, kind in self.kinds_.items() if kind == "date"
        ]
        notes += encoding_notes(self.encoding_, self.imputed_, self.baselines or {})
        return notes + (noting.notes(self.names_) if noting else [])

    def unseen(self, X: Any) -> dict[str, list[str]]:
        """The categories in X that training never saw, by input. They are encoded as all zeros."""
        inputs = run(gathering(self._conformed(X), self.features, "impute", training=False))
        found = {}
        for encoder, factor in zip(encoders_in(self.encoding_), factors_in(inputs), strict=True):
            if isinstance(encoder, OneHot):
                name, known = factor.name, {*encoder.levels, encoder.baseline}
                if new := [each for each in Table({name: factor.column}).levels(name) if each not in known]:
                    found[name] = new
        return found

    def _inner(self) -> Model:
        if not isinstance(self.model, Model):
            raise InputError("Write Pipeline(features, model), with a model such as core.LeastSquares().")
        return self.model

    def _rules(self, table: Table, inputs: Inputs) -> Rules:
        return Rules(
            self.drop, self.max_categories, check_baselines(self.baselines, table, inputs), self.pieces
        )

    def _learn(self, table: Table, inputs: Inputs) -> Encoding:
        return learn_encoding(inputs, slice(None), self._rules(table, inputs))

    def _conformed(self, X: Any) -> Table:
        """The columns that the fit used, in the types that they had then."""
        check_fitted(self, "encoding_")
        table = as_table(X)
        if self.kinds_:
            table = table.select(list(self.kinds_))
        for name, kind in self.kinds_.items():
            if table.kind(name) != kind and (table.kind(name), kind) != ("number", "date"):
                table = table.with_kind(name, kind)
        return table

    def _offering(self, method: str) -> Any:
        """The fitted inner model that has this method, looking inside wrappers; None if there is none."""
        check_fitted(self, "model_")
        model = self.model_
        while model is not None and not hasattr(model, method):
            model = getattr(model, "model_", None)
        return model
