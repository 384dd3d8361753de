"""Judging a classifier whose classes are numbered from 0. Of two, 1 is the positive one."""

import numpy as np

from core.checks import Array, Indices, Labels


def confusion_counts(y: Labels, predicted: Labels, K: int = 2) -> Indices:
    """A table with a row for each true class and a column for each prediction. The diagonal is right.

    For two classes it is [[true negatives, false positives], [false negatives, true positives]].
    """
    counts = np.zeros((K, K), dtype=int)
    for true in range(K):
        for given in range(K):
            counts[true, given] = np.count_nonzero((y == true) & (predicted == given))
    return counts


def roc_points(y: Labels, p: Array) -> tuple[Array, Array]:
    """Lower the threshold past each probability, and note the false and the true positive rate there."""
    positives, negatives = p[y == 1], p[y == 0]
    false_rates, true_rates = [0.0], [0.0]
    for threshold in sorted(set(p), reverse=True):
        false_rates.append(np.count_nonzero(negatives >= threshold) / len(negatives))
        true_rates.append(np.count_nonzero(positives >= threshold) / len(positives))
    return np.array(false_rates), np.array(true_rates)


def area_under(x: Array, height: Array) -> float:
    """The area under a curve: each strip's width times its average height.

    A ROC curve plots the share of 1s caught against the share of 0s wrongly flagged. Its area is the AUC.
    """
    widths = x[1:] - x[:-1]
    return float(np.sum(widths * (height[1:] + height[:-1]) / 2))


def mean_surprise(y: Labels, p: Array) -> float:
    """The log loss: the mean of −log(the probability given to the true label). p is the chance of a 1."""
    given_to_truth = np.where(y == 1, p, 1 - p)
    return float(np.mean(-np.log(given_to_truth)))
