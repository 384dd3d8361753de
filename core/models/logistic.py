"""Logistic regression: minimise −Σ log p(true label) + λ‖w‖², leaving the intercept unpenalised.

Of two classes, the second has the chance p = sigmoid(wᵀh). Of more, each has weights of its own, and their
chances are the softmax of their scores.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any, Self

import numpy as np

from core.checks import (
    Array,
    Labels,
    Mask,
    check_inputs,
    check_labels,
    check_number,
    check_shape,
    class_codes,
    label_text,
)
from core.data.limits import MAX_CLASSES
from core.errors import ClassNote, InputError
from core.folds import Folds
from core.jobs import Job, afterwards, lastly, mostly, run, silently
from core.linalg import lengths
from core.losses import Loss
from core.models._classifier import LinearClassifier
from core.models._iterative import Frame
from core.models._logistic_folds import building_cost, probabilities, validating_path
from core.models._logistic_inference import LogisticInferential
from core.models.descent import GradientModel
from core.numerics.iterative.costs import LogisticCost
from core.numerics.iterative.logistic_path import from_baseline, improving_on_sample
from core.numerics.iterative.newton import newton_stepping
from core.numerics.iterative.separability import check_separable
from core.numerics.iterative.softmax_cost import contrasts
from core.numerics.linear.far_rows import are_far, distances_out
from core.numerics.linear.polynomial_basis import Basis, learn_basis
from core.numerics.linear.rotation import rotation_apart
from core.numerics.linear.summary import Summary, summarising_rows
from core.trace import Trace, check_start

MANY_STEPS = 15  # A far row's score grows by about 1 a step, so it stops a fit only after more.
CERTAIN = 1e-60  # So small a chance of a mistake moves no weight, however far out its row is.
HIDDEN_OPTIMUM = (
    "The value {:.12g} is so far from the rest of its column that it bends the whole fit, and rounding hides "
    "the last steps to the best weights. If it stands for a missing value, leave its row out."
)


class LogisticModel(LinearClassifier):
    """Shared by ascent and Newton's method. The penalty is on the scaled features' weights. After fitting:

    log_likelihood_   of the training labels; `deviance_` is −2 times it
    separable_        true if no finite optimum exists, so that the weights are just where the solver stopped
    """

    lam: float
    score_name = "log-odds"

    def check(self, inputs: int) -> None:
        super().check(inputs)
        check_number(self.lam, "lam", least=0)

    def _minimising(self, cost: LogisticCost, frame: Frame, summary: Summary) -> Job[Trace]:
        raise NotImplementedError

    def iterating(self, frame: Frame, summary: Summary, H: Array, y: Array) -> Job[Trace]:
        cost, _ = yield from building_cost(frame, H, y, self.lam)
        trace = yield from mostly(self._minimising(cost, frame, summary))
        trace, self.hessian_ = yield from lastly(check_separable(cost, trace))
        self.separable_ = trace.reason == "separable"
        self.log_likelihood_ = float(cost.lam @ trace.w**2 - trace.steps[-1].cost)
        self.deviance_ = -2 * self.log_likelihood_
        return trace

    def predict_proba(self, X: Any) -> Array:
        """The probability of each class in `classes_`, (N, K)."""
        return probabilities(self.decision_function(X))

    def suggest(self, name: str, X: Any, y: Any) -> list[Any]:
        """For λ: from almost no penalty to one that leaves almost no weights."""
        if name != "lam":
            return super().suggest(name, X, y)
        X = check_inputs(X)
        model = self.but(lam=1.0)
        model.check(X.shape[1])
        basis = model.basis_for(X)
        summary = run(summarising_rows(basis.expand(X), np.zeros(len(X))))
        spread = Frame.of(summary, basis.listed, self.scale).spread
        squares = (lengths(summary.centered[0])[basis.listed] / spread) ** 2
        squares = squares[squares > 0] if squares.any() else np.ones(1)
        return [float(f"{lam:.2g}") for lam in np.geomspace(1e-6 * squares.min(), 10 * squares.max(), 15)]


class GradientAscent(GradientModel, LogisticModel):
    """Climb the log-likelihood by w ← w + η Σ (y − p) h, on all rows or a batch. An update costs O(ND)."""

    def _minimising(self, cost: LogisticCost, frame: Frame, summary: Summary) -> Job[Trace]:
        return self._descending(cost)


class Logistic(LogisticModel, LogisticInferential):
    """Logistic regression by Newton's method, whose few steps cost O(NK²D² + K³D³) each for K classes.

    Without a penalty, a feature that is a combination of earlier ones gets weight 0, and with more than two
    classes `separated_` lists the pairs of them that the fit splits perfectly.
    """

    def __init__(
        self,
        lam: float = 0.0,
        scale: str = "standard",
        degree: int = 1,
        start: Any = None,
        step: float = 1.0,
        tolerance: float | None = None,
        max_iterations: int = 100,
    ) -> None:
        self.lam = lam
        self.scale = scale
        self.degree = degree
        self.start = start
        self.step = step
        self.tolerance = tolerance
        self.max_iterations = max_iterations

    @property
    def _literal(self) -> bool:
        """Whether a start or a tolerance ties the solver to the scaled features exactly as they are."""
        return self.start is not None or self.tolerance is not None

    @property
    def _free(self) -> bool:
        """Whether only the optimum is asked for, and not the steps to it, so that any start will do."""
        return not self._literal and self.step == 1 and self.max_iterations >= 100

    def is_penalized(self) -> bool:
        return self.lam > 0 or self._literal

    def coded(self, labels: Labels) -> tuple[Labels, Array]:
        classes, codes = class_codes(labels)
        fractions = classes.dtype.kind == "f" and (classes % 1).any()
        if len(classes) > MAX_CLASSES or (fractions and len(classes) > max(len(labels) / 2, 2)):
            raise InputError(
                f"y has {len(classes):,} different labels in {len(labels):,} rows, like a quantity. "
                f"Use a regression model, or group the labels into a few classes: {MAX_CLASSES} at most."
            )
        return classes, codes

    def fitting(self, X: Any, y: Any) -> Job[Self]:
        yield from mostly(super().fitting(X, y))
        X = check_shape(X)
        if len(self.trace_.steps) > MANY_STEPS and (far := self._far_rows(X)).any():
            overlap = yield from lastly(self._passing_far_rows(X, self.coded(check_labels(y))[1], far))
            if overlap and self.separable_:
                message = HIDDEN_OPTIMUM.format(X.flat[distances_out(X).argmax()])
                self.trace_, self.separable_ = replace(self.trace_, reason="rounding", message=message), False
        self._keep_sample(X)
        self.separated_: list[tuple[Any, Any]] = []
        if self.separable_ and len(self.classes_) > 2:
            score, classes = (yield from afterwards(self._scoring_rows(X))), self.classes_.tolist()
            groups = [score[np.ravel(y) == label] for label in classes]
            for a, b in combinations(range(len(classes)), 2):
                if (groups[a][:, a] - groups[a][:, b]).min() > (groups[b][:, a] - groups[b][:, b]).max():
                    self.separated_.append((classes[a], classes[b]))
        return self

    def _far_rows(self, X: Array) -> Mask:
        """The far rows, (N,). None count if the steps are asked for, or the penalty is on scaled weights."""
        if not self._free or (self.lam and self.scale != "none"):
            return np.zeros(len(X), dtype=bool)
        return are_far(X, learn_basis(X, int(self.degree)))

    def _passing_far_rows(self, X: Array, codes: Array, aside: Mask) -> Job[bool]:
        """Go on to the optimum, where far rows have stopped Newton's method short of it.

        A far row can hold nearly all the curvature when its loss is already lost in rounding. But if the fit
        to the other rows is certain of it, it adds nothing to the cost there, so that fit is the optimum.

        Returns whether the classes overlap among the other rows. Then no far row can make them separable.
        """
        overlap = False
        while aside.any() and np.bincount(codes[~aside].astype(np.intp), minlength=len(self.classes_)).all():
            # Copies of a near row keep the count of each class, and leave the features well scaled.
            near, fit = np.where(aside[:, None], X[aside.argmin()], X), self.but()
            summary, basis = yield from silently(fit._summarising(near, codes, fit.basis_for(near)))
            fewer = not self.lam and summary.independent.sum() < self.independent_.sum()
            if fewer or (basis.degrees < self.basis_.degrees).any():
                break  # Only the far rows settle some weight.
            yield from silently(fit._learning(summary, basis, X[~aside], codes[~aside]))
            fit.classes_, overlap = self.classes_, overlap or not fit.separable_
            chances = fit.predict_proba(X[aside])
            rivals = np.arange(len(self.classes_)) != codes[aside, None]
            if (certain := (chances * rivals).sum(axis=1) < CERTAIN).all():
                vars(self).update(vars(fit))
                break
            aside[aside] = certain
        return overlap

    def notes(self, names: Sequence[str] | None = None) -> list[str]:
        notes = super().notes(names)
        if self.separated_:
            pairs = ["{} from {}"] * len(self.separated_)
            more = f"; and {len(pairs) - 6:,} more pairs" if len(pairs) > 6 else ""
            labels = [label_text(label) for pair in self.separated_[:6] for label in pair]
            notes.insert(1, ClassNote.of(f"A boundary separates {'; '.join(pairs[:6])}{more}.", labels))
        return notes

    def frame_for(self, summary: Summary, basis: Basis) -> Frame:
        """Shifting or rotating the features changes neither Newton's steps nor ‖w‖², and saves digits."""
        columns = basis.listed if self.lam else basis.listed[summary.independent[0, basis.listed]]
        if self._literal:
            return Frame.of(summary, columns, self.scale)
        frame = Frame.of(summary, columns, self.scale if self.lam else "standard")
        frame = replace(frame, constant=1.0, center=summary.mean[0, columns])
        if summary.inverse is not None:  # The features are far from dependent.
            return frame
        R = summary.centered[0][:, columns] / frame.spread
        length = lengths(R)
        if not length.any():
            return frame
        sigma = np.linalg.svd(R[:, length > 0] / length[length > 0], compute_uv=False)
        if len(R) >= len(columns) and sigma[-1] > 1e-4:
            return frame
        return replace(frame, rotation=rotation_apart(R))

    def _minimising(self, cost: LogisticCost, frame: Frame, summary: Summary) -> Job[Trace]:
        start, guess = np.zeros(len(cost.lam)), None
        if self.start is not None:
            start = self._given_start(summary, len(cost.lam) // frame.width + 1)
        elif not self._literal:
            start, guess = from_baseline(cost, frame.stand_in(summary)[0])
        if guess is not None and self._free:
            start, guess = yield from silently(improving_on_sample(cost, start, guess))
        return (
            yield from newton_stepping(cost, start, self.step, self.tolerance, self.max_iterations, guess)
        )

    def _given_start(self, summary: Summary, K: int) -> Array:
        """`start`, which has the form of `scaled_weights_`, as the solver's weights."""
        D = summary.mean.shape[1]
        used = slice(None) if self.lam else np.append(True, summary.independent[0, self.basis_.listed])
        if K == 2:
            return check_start(self.start, D)[used]
        if not np.iterable(self.start) or len(given := list(self.start)) != K:
            raise InputError(f"start needs a row of {D} weights for each of the {K} classes.")
        return (contrasts(K).T @ np.array([check_start(row, D)[used] for row in given])).ravel()

    def validating(
        self, X: Any, y: Labels, folds: Folds, loss: Loss, name: str | None, values: Sequence[Any]
    ) -> Job[Array]:
        """The errors of plain refits, (V, K). A penalised cost has one optimum, so any start will do."""
        X = check_inputs(X)
        models = self.variants(name, values)
        for model in models:
            model.check(X.shape[1])
        shared = sorted((v for v, model in enumerate(models) if model.lam), key=lambda v: -models[v].lam)
        if not (shared and self._free and name in ("lam", None)) or models[shared[0]]._far_rows(X).any():
            return (yield from super().validating(X, y, folds, loss, name, values))
        errors = np.empty((len(models), len(folds)))
        lams = [float(models[v].lam) for v in shared]
        errors[shared] = yield from mostly(validating_path(models[shared[0]], X, y, folds, loss, lams))
        if unpenalised := [v for v, model in enumerate(models) if not model.lam]:
            job = super().validating(X, y, folds, loss, name, [values[v] for v in unpenalised])
            errors[unpenalised] = yield from lastly(job)
        return errors
