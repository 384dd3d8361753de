"""Judging a two-class model. Unless `positive` says otherwise, the label that sorts last is positive."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from core.checks import Array, Indices, Labels, Mask, check_comparable, check_labels, check_target
from core.classifier import label_text, two_classes
from core.errors import InputError
from core.losses import surprise_cost


def accuracy(y: Any, predicted: Any) -> float:
    """The fraction of the predicted labels, (N,), that equal the true ones."""
    y, predicted = _paired(y, predicted)
    return float(np.mean(y == predicted))


def log_loss(y: Any, probabilities: Any, positive: Any = None) -> float:
    """The mean of −log(the probability given to the true label).

    Give the positive class's probabilities, (N,), or both columns of `predict_proba`, (N, 2).
    """
    y = check_labels(y)
    is_positive = y == _classes(y, positive)[1]
    if np.ndim(probabilities) == 2 and np.shape(probabilities)[1] == 2:
        first, second = (check_target(p, len(y), "probabilities") for p in np.transpose(probabilities))
        if is_positive.any() and not is_positive.all():
            is_positive = two_classes(y)[1] == 1  # The columns are in sorted order, whichever is positive.
    else:
        second = check_target(probabilities, len(y), "probabilities")
        first = 1 - second
    if min(first.min(), second.min()) < 0 or max(first.max(), second.max()) > 1:
        raise InputError("Probabilities must be between 0 and 1. Were these scores?")
    return float(surprise_cost(y, np.where(is_positive, second, first)).mean())


@dataclass(frozen=True)
class Confusion:
    """How many rows of each class got each label. A rate with nothing to divide by is NaN."""

    classes: Labels  # (2,): negative, positive
    counts: Indices  # (2, 2): [true class, predicted class]

    @property
    def true_negatives(self) -> int:
        return int(self.counts[0, 0])

    @property
    def false_positives(self) -> int:
        return int(self.counts[0, 1])

    @property
    def false_negatives(self) -> int:
        return int(self.counts[1, 0])

    @property
    def true_positives(self) -> int:
        return int(self.counts[1, 1])

    @property
    def accuracy(self) -> float:
        """The fraction of all rows that got their own label."""
        return _rate(self.counts.trace(), self.counts.sum())

    @property
    def precision(self) -> float:
        """The fraction of the rows called positive that are."""
        return _rate(self.true_positives, self.counts[:, 1].sum())

    @property
    def recall(self) -> float:
        """The true positive rate: the fraction of the positive rows that were called positive."""
        return _rate(self.true_positives, self.counts[1].sum())

    @property
    def false_positive_rate(self) -> float:
        """The fraction of the negative rows that were called positive."""
        return _rate(self.false_positives, self.counts[0].sum())


def confusion_matrix(y: Any, predicted: Any, positive: Any = None) -> Confusion:
    """Count the four pairings of a true label and a predicted one, both (N,). Costs O(N)."""
    y, predicted = _paired(y, predicted)
    classes = _classes(np.concatenate([y, predicted]), positive)
    pairing = 2 * (y == classes[1]) + (predicted == classes[1])
    return Confusion(classes, np.bincount(pairing, minlength=4).reshape(2, 2))


@dataclass(frozen=True)
class Roc:
    """The two rates when rows whose score reaches each threshold are called positive. The first is ∞."""

    thresholds: Array
    false_positive_rate: Array
    true_positive_rate: Array

    @property
    def auc(self) -> float:
        """The area under the curve: the chance that a positive row outscores a negative one, ties as half."""
        return float(np.trapezoid(self.true_positive_rate, self.false_positive_rate))


def roc_curve(y: Any, scores: Any, positive: Any = None) -> Roc:
    """Lower the threshold past each distinct score, (N,), counting the rows let in. Costs O(N log N)."""
    y = check_labels(y)
    scores = check_target(scores, len(y), "scores")
    two_classes(y)
    order = np.argsort(-scores)
    scores = scores[order]
    is_positive: Mask = y[order] == _classes(y, positive)[1]
    last_of_tie = np.append(scores[1:] != scores[:-1], True)
    hits, alarms = (np.append(0, np.cumsum(each)[last_of_tie]) for each in (is_positive, ~is_positive))
    return Roc(np.append(np.inf, scores[last_of_tie]), alarms / alarms[-1], hits / hits[-1])


def auc(y: Any, scores: Any, positive: Any = None) -> float:
    """The area under the ROC curve: 1 for a perfect ranking, and 0.5 for a random one."""
    return roc_curve(y, scores, positive).auc


def _paired(y: Any, predicted: Any) -> tuple[Labels, Labels]:
    y = check_labels(y)
    predicted = check_labels(predicted, len(y), "The list of predictions")
    check_comparable(y, predicted)
    return y, predicted


def _classes(labels: Labels, positive: Any) -> Labels:
    """The negative label and the positive one. A negative label that never appears is None."""
    only = labels[0]
    if (labels == only).all():
        if positive is None and only not in (-1, 0, 1):
            raise InputError(f"Every label is {label_text(only)}. Say which label is positive.")
        positive = 1 if positive is None else positive
        numeric = only == positive == 1
        return np.array([0 if numeric else None if only == positive else only, positive])
    classes = two_classes(labels)[0]
    if positive is not None and positive not in classes.tolist():
        names = " and ".join(map(label_text, classes))
        raise InputError(f"The positive label can't be {positive!r}: the labels are {names}.")
    return classes[::-1] if positive is not None and positive == classes[0] else classes


def _rate(count: Any, total: Any) -> float:
    return float(count / total) if total else np.nan
