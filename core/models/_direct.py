"""The linear models that a summary of the rows settles, so that one pass over the rows serves every fold."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from typing import Any, ClassVar, Self

import numpy as np

from core.checks import Array, Indices, Mask, check_shape, check_values
from core.folds import Folds
from core.jobs import Job, for_each, lastly, mostly, part
from core.losses import Loss
from core.model import Model, Search
from core.models._linear import LinearModel
from core.numerics.linear.fold_summaries import Trial
from core.numerics.linear.leave_one_out import HatFactors
from core.numerics.linear.polynomial_basis import Basis
from core.numerics.linear.row_blocks import RowBlocks
from core.numerics.linear.summary import Fits, Summary


class DirectModel(LinearModel):
    """A subclass writes `solving`. Cross-validation and tuning then come from fold_summaries.py."""

    # The parameters whose values can all be tried on one summary of the rows.
    swept: ClassVar[tuple[str, ...]]
    swept_in_tuning: ClassVar[bool] = True

    def __init_subclass__(cls) -> None:
        """A subclass with its own way of validating is tuned that way too."""
        if "validating" in vars(cls):
            cls.swept_in_tuning = False

    def solving(self, summary: Summary, basis: Basis, name: str, values: Sequence[Any]) -> Job[Fits]:
        """Fit each of the K summaries with each of V values of the parameter `name`."""
        raise NotImplementedError

    def ill_conditioned(self, summary: Summary, basis: Basis, name: str, values: Sequence[Any]) -> Mask:
        """Which of those fits, (K, V), hang on rounding, so that only a plain fit gives their answer."""
        if summary.inverse is not None:
            return np.zeros((len(summary.rows), len(values)), dtype=bool)
        sound = (~summary.ill_conditioned_given(bool(self.intercept))).cumprod(axis=1).sum(axis=1)
        return sound[:, None] < self.feature_counts(basis, name, values)

    def minds_far_rows(self, summary: Summary, basis: Basis, name: str, values: Sequence[Any]) -> bool:
        """Whether a plain fit at some of these values would look for rows so far out as to hide a feature."""
        return summary.inverse is None

    def feature_counts(self, basis: Basis, name: str, values: Sequence[Any]) -> Indices:
        """How many of the leading features the fit with each value uses, (V,)."""
        return basis.counts(values if name == "degree" else [self.degree] * len(values))

    def is_smoother(self, name: str) -> bool:
        """Whether, as `name` varies, the fit is linear in y and learns nothing else from the rows."""
        return False

    def solves_in_steps(self) -> bool:
        """Whether a solve takes many steps, which tuning's final fit can then share with the folds."""
        return False

    def hat_factors(
        self, summary: Summary, basis: Basis, name: str, values: Sequence[Any]
    ) -> HatFactors | None:
        """A smoother's fits to one summary in the form that leaves rows out, if that is accurate."""
        raise NotImplementedError

    def fitting_each(self, X: Array, y: Array, name: str, values: Sequence[Any]) -> Job[list[Self]]:
        """A plain fit to these rows for each value of the parameter `name`."""
        return for_each(self.variants(name, values), lambda model: model.fitting(X, y))

    def validating(
        self, X: Any, y: Array, folds: Folds, loss: Loss, name: str | None, values: Sequence[Any]
    ) -> Job[Array]:
        """The errors of plain refits, (V, K), from one pass over the rows."""
        if name is None:
            name, values = self.swept[0], [getattr(self, self.swept[0])]
        if name not in self.swept:
            return (yield from self.validating_each(X, y, folds, loss, name, values))
        return (yield from self._trying(check_shape(X), y, folds, loss, name, values))[0]

    def searching(
        self, X: Any, y: Array, folds: Folds, loss: Loss, name: str, values: list[Any] | None
    ) -> Job[Search]:
        """Validating summarises all the rows on its way, so the refit needn't read them again."""
        if name not in self.swept or not self.swept_in_tuning:
            return (yield from super().searching(X, y, folds, loss, name, values))
        X = check_shape(X)
        if values is None:
            values, blocks = yield from part(self._suggesting(X, y, folds, name), 0, 2)
            job = part(self._trying(X, y, folds, loss, name, values, blocks, refits=True), 1, 2)
        else:
            job = self._trying(X, y, folds, loss, name, values, refits=True)
        errors, trials = yield from job

        def fitting(value: Any) -> Job[Model]:
            model = self.but(**{name: value})
            return model._refitting(trials[model.is_penalized()], value)

        return Search(values, errors, fitting)

    def _suggesting(
        self, X: Array, y: Array, folds: Folds, name: str
    ) -> Job[tuple[list[Any], RowBlocks | None]]:
        """The suggested values, and the folds' blocks if finding the values took reading the rows."""
        yield 0.0
        return check_values(self.suggest(name, X, y), name), None

    def _trying(
        self,
        X: Array,
        y: Array,
        folds: Folds,
        loss: Loss,
        name: str,
        values: Sequence[Any],
        blocks: RowBlocks | None = None,
        refits: bool = False,
    ) -> Job[tuple[Array, dict[bool, Trial]]]:
        """The errors, and the trials by whether they are penalised: λ = 0 has other features than λ > 0."""
        groups: dict[bool, list[int]] = {}
        probe = self.but()
        for v, value in enumerate(values):
            setattr(probe, name, value)
            probe.check(X.shape[1])
            groups.setdefault(probe.is_penalized(), []).append(v)
        trials = {}
        for penalized, group in groups.items():
            tried = [values[v] for v in group]
            widest = self.but(**{name: max(tried)})
            read, whole = blocks if penalized else None, refits and widest.solves_in_steps()
            trials[penalized] = Trial(widest, name, tried, X, y, folds, loss, read, whole)
        errors = yield from for_each(list(trials.values()), self._scoring_trial)
        if len(errors) == 1:
            return errors[0], trials
        return np.vstack(errors)[np.argsort(np.concatenate(list(groups.values())))], trials

    def _scoring_trial(self, trial: Trial) -> Job[Array]:
        """A trial's errors. Those that the summaries can't settle come from fits to the folds' own rows."""
        X, y, folds = trial.X, trial.y, trial.folds
        errors, unsettled = yield from mostly(trial.scoring())
        if not unsettled:
            return errors

        def refitting(k: int) -> Job[list[float]]:
            training, held = folds.training(k), folds.held_out(k)
            values = list(compress(trial.values, unsettled[k]))
            models = yield from self.fitting_each(X[training], y[training], trial.name, values)
            return [trial.loss(y[held], model.predict(X[held])) for model in models]

        refits = yield from lastly(for_each(list(unsettled), refitting))
        for (k, which), refitted in zip(unsettled.items(), refits, strict=True):
            errors[which, k] = refitted
        return errors

    def _refitting(self, trial: Trial, value: Any) -> Job[Self]:
        """Fit all the rows of a trial, from its summary of them if that is what a plain fit would use."""
        if trial.whole is None or trial.far is not None:
            return (yield from self.fitting(trial.X, trial.y))
        summary, basis = trial.whole
        if (basis.mapped and self.degree < 2) or self.ill_conditioned(
            summary, basis, trial.name, [value]
        ).any():
            return (yield from self.fitting(trial.X, trial.y))
        if basis.degrees.max() > self.degree:
            basis = replace(basis, degrees=np.minimum(basis.degrees, int(self.degree)))
            summary = summary.first(len(basis.terms[0]))
        if trial.whole_weights is None:
            yield from self._learning(summary, basis, trial.X, trial.y)
        else:
            weights = trial.whole_weights[trial.values.index(value), : len(basis.terms[0])]
            yield from self._adopting(weights, summary, basis, trial.X, trial.y)
        return self

    def _adopting(self, weights: Array, summary: Summary, basis: Basis, X: Array, y: Array) -> Job[None]:
        """`_learning`, for a model that `solves_in_steps` and has found these weights already."""
        raise NotImplementedError
