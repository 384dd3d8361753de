"""A project's results, each worked out by core on demand and remembered."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

import core
from app.workbench.memo import Key, Memo
from app.workbench.project import ModelSpec, Project
from app.workbench.rows import Part, Rows, dividing
from core import InputError, Job, Table
from core.checks import Labels

T = TypeVar("T")
PLOTTED_ROWS = 1500


class Study:
    """Every method returns at once: with its result, or by raising Pending, Held or InputError."""

    def __init__(self, project: Project, memo: Memo) -> None:
        self.project = project
        self.memo = memo

    # Rows

    @property
    def table_key(self) -> Key:
        return (self.project.data,)

    def table(self) -> Table:
        source = self.project.data
        return self.memo.need(("table", source), f"Reading {source.title}", source.reading)

    def summary(self, column: str) -> Any:
        known: dict[str, Any] = self.memo.value(("summaries", self.table_key), dict)
        if column not in known:
            known[column] = core.summarize(self.table(), column)
        return known[column]

    @property
    def rows_key(self) -> Key:
        p = self.project
        choices = (p.target, frozenset(p.all_features), p.filter, p.missing)
        split = (p.validation, p.test, p.shuffle, p.seed, p.sample)
        return ("rows", self.table_key, choices, split)

    def rows(self) -> Rows:
        table = self.table()
        return self.memo.need(self.rows_key, "Choosing the rows", lambda: dividing(table, self.project))

    def plotted(self, part: str) -> Part:
        """The rows of a part that plots show."""
        rows = self.rows()
        key = ("plotted", self._examples(), part)
        return self.memo.value(key, lambda: rows.parts[part].sample(PLOTTED_ROWS))

    # Models

    def pipeline(self, spec: ModelSpec) -> core.Pipeline:
        """The unfitted model, with its features."""
        features = self.project.features_of(spec)
        if not features:
            raise InputError("Choose at least one feature.")
        missing = "impute" if self.project.missing == "impute" else "error"
        return core.Pipeline(list(features), spec.build(), missing=missing)

    def settled(self, spec: ModelSpec) -> ModelSpec:
        """The model with its tuned parameter, if it has one, fixed at the chosen value."""
        if spec.tune:
            sweep = self.sweep(spec)
            spec = spec.having(**{spec.tune: sweep.best if spec.rule == "best" else sweep.one_se})
        return spec.fixed()

    def fit(self, spec: ModelSpec) -> core.Pipeline:
        """The model, fitted to all the training rows."""
        spec, train = self.settled(spec), self.rows().train
        return self.need("fit", spec, "Fitting", lambda: self.pipeline(spec).fitting(train.table, train.y))

    def predictions(self, spec: ModelSpec, part: str, *, plotted: bool = False) -> Labels:
        fit, whole = self.fit(spec), self.rows().parts[part]
        rows = self.plotted(part) if plotted else whole
        job = lambda: fit.predicting(rows.table)  # noqa: E731
        return self.need("predictions", self.settled(spec), "Predicting with", job, part, len(rows))

    def sweep(self, spec: ModelSpec) -> core.Sweep:
        """The validation error at each value of the tuned parameter."""
        p, rows = self.project, self.rows()

        def tuning() -> Job[core.Sweep]:
            model, part = self.pipeline(spec), rows.train
            values = spec.grid_values() or core.suggest_values(model, spec.tune, part.table, part.y)
            folds: Any = "loo" if spec.tune_by == "loo" else p.folds
            if spec.tune_by == "validation":
                if not len(rows.parts["validation"]):
                    raise InputError(
                        "There is no validation set yet. Make one under Split, or score by K-fold."
                    )
                part = part.followed_by(rows.parts["validation"])
                folds = core.hold_out(len(part), range(len(rows.train), len(part)))
            yield 0
            return (
                yield from core.tuning(
                    model, spec.tune, values, part.table, part.y, folds, p.shuffle, p.seed, p.loss
                )
            )

        return self.need("sweep", replace(spec, rule="best"), "Tuning", tuning, *self._scoring())

    def honest(self, spec: ModelSpec) -> core.Model:
        """The model to cross-validate. A tuned one tunes itself afresh inside each fold: nested CV."""
        p, model = self.project, self.pipeline(spec)
        if not spec.tune:
            return model
        folds = "loo" if spec.tune_by == "loo" else p.folds
        return core.Tuned(model, spec.tune, spec.grid_values(), folds, p.shuffle, p.seed, p.loss, spec.rule)

    def validation(self, spec: ModelSpec) -> core.CrossValidation:
        verb = "Nested cross-validation of" if spec.tune else "Cross-validating"
        return self.need("cv", spec, verb, lambda: self._validating(self.honest(spec)), *self._scoring())

    def baseline(self) -> core.CrossValidation:
        key = ("baseline", self._examples(), *self._scoring())
        return self.memo.need(key, "Scoring the baseline", lambda: self._validating(core.Baseline()))

    def need(self, what: str, spec: ModelSpec, verb: str, job: Callable[[], Job[T]], *more: Any) -> T:
        """The result of a job that depends on the rows, on `spec` and on `more`."""
        model = replace(spec, name="", features=self.project.features_of(spec))
        return self.memo.need((what, self._examples(), model, *more), f"{verb} {spec.type.label}", job)

    def _validating(self, model: core.Model) -> Job[core.CrossValidation]:
        p, train = self.project, self.rows().train
        return core.cross_validating(model, train.table, train.y, p.folds, p.shuffle, p.seed, p.loss)

    def _examples(self) -> Key:
        """What a model learns from. Unlike `rows_key`, it ignores changes that leave the same rows."""
        return (self.table_key, self.project.target, self.project.missing, self.rows().digest)

    def _scoring(self) -> Key:
        p = self.project
        return (p.folds, p.shuffle, p.seed, p.loss)
