"""Cross-validating logistic regression at many penalties, with the errors of plain refits."""

from collections.abc import Sequence

import numpy as np

from core.checks import Array, Indices, Labels
from core.folds import Folds, take
from core.jobs import Job, for_each, lastly, mostly, silently
from core.linalg import order_of
from core.losses import Loss
from core.models._classifier import LinearClassifier, winners
from core.models._iterative import Frame
from core.numerics.iterative.costs import LogisticCost
from core.numerics.iterative.logistic_folds import fitting_folds
from core.numerics.iterative.logistic_path import warm_started_path
from core.numerics.iterative.softmax_cost import class_weights, likelihood_cost
from core.numerics.linear.shared_basis import folds_sharing
from core.numerics.linear.summary import summarising_rows
from core.stops import report_stop
from core.textbook.logistic import sigmoid
from core.textbook.scaling import spread_of
from core.textbook.softmax import class_probabilities

MOST_CELLS = 5_000_000  # of one fold's Hessians at every λ


def probabilities(score: Array) -> Array:
    """Each class's probability, (N, K), from one score, (N,), or each class's, (N, K)."""
    return (
        np.column_stack([sigmoid(-score), sigmoid(score)]) if score.ndim == 1 else class_probabilities(score)
    )


def building_cost(
    frame: Frame, H: Array, codes: Array, lam: float
) -> Job[tuple[LogisticCost, Indices | slice]]:
    """The cost of the frame's weights, and the order in which it holds the rows."""
    if codes.max() < 2:
        return likelihood_cost((yield from frame.building(H)), codes, lam), slice(None)
    order = order_of(codes, int(codes.max()))
    return likelihood_cost((yield from frame.building(H, order)), codes[order], lam), order


def validating_path(
    model: LinearClassifier, X: Array, y: Labels, folds: Folds, loss: Loss, lams: Sequence[float]
) -> Job[Array]:
    """The errors of decreasing penalties, (V, K)."""
    together = yield from mostly(_together(model, X, y, folds, loss, lams))
    errors = together or {}

    def alone(k: int) -> Job[None]:
        training, held = folds.training(k), folds.held_out(k)
        (classes, codes), basis = model.coded(y[training]), model.basis_for(X[training])
        H = basis.expand(X[training])
        summary = yield from silently(summarising_rows(H, codes))
        frame = model.frame_for(summary, basis)
        cost, _ = yield from silently(building_cost(frame, H, codes, 1.0))
        traces = yield from mostly(warm_started_path(cost, lams))
        for trace in traces:
            if trace.reason != "converged":
                report_stop(trace.reason)
        Z = yield from lastly(frame.building(basis.expand(X[held])))
        errors[k] = _errors(np.array([trace.w for trace in traces]), Z, classes, y[held], loss)

    rest = for_each([k for k in range(len(folds)) if k not in errors], alone)
    yield from rest if together is None else lastly(rest)
    return np.column_stack([errors[k] for k in range(len(folds))])


def _together(
    model: LinearClassifier, X: Array, y: Labels, folds: Folds, loss: Loss, lams: Sequence[float]
) -> Job[dict[int, Array] | None]:
    """The errors, (V,), of each fold that can be fitted on the standardised features of all the rows.

    The intercept is free, so a fold's own scaling only changes the penalty on each of those weights.
    None if it isn't worth trying.
    """
    (classes, codes), basis = model.coded(y), model.basis_for(X)
    K, D = len(classes), len(basis.listed) + 1
    if len(folds) < 2 or folds.fewest_training < D or len(lams) * (K * D) ** 2 > MOST_CELLS:
        return None
    fold_of = folds.fold_of.astype(np.min_scalar_type(-len(folds) - 1))
    by_fold = order_of(folds.fold_of + 1, len(folds))
    H = basis.expand(take(X, by_fold))
    summary = yield from silently(summarising_rows(H, codes[by_fold]))
    frame = Frame.of(summary, np.flatnonzero(summary.length[0, :-1]), "standard")
    cost, order = yield from silently(building_cost(frame, H, codes[by_fold], 0.0))
    fold_of = fold_of[by_fold[order]]
    penalties = _penalties(model.scale, frame, cost.H, fold_of, folds)
    counts = np.bincount((folds.fold_of + 1) * K + codes.astype(np.intp), minlength=(len(folds) + 1) * K)
    counts = counts.reshape(-1, K)
    suited = np.flatnonzero(
        (counts[1:] < counts.sum(axis=0)).all(axis=1)  # It is trained on every class.
        & folds_sharing(basis, X, folds)
        & ((penalties > 1e-100 / lams[-1]) & (penalties < 1e100 / lams[0])).all(axis=1)
    )
    if len(suited) < 2:
        return None
    penalties = np.tile(np.insert(penalties[suited], 0, 0.0, axis=1), K - 1)
    R = frame.stand_in(summary)[0] / np.sqrt(len(y))
    weights = yield from fitting_folds(cost, lams, fold_of, suited, penalties, R)
    errors = {}
    for k, w in zip(suited.tolist(), weights, strict=True):
        if np.isfinite(w).all():
            held = cost.among(np.flatnonzero(fold_of == k))
            errors[k] = _errors(w, held.H, classes, classes[held.y.astype(np.intp)], loss)
        yield 1.0
    return errors


@np.errstate(all="ignore")
def _penalties(scale: str, frame: Frame, Z: Array, fold_of: Indices, folds: Folds) -> Array:
    """What each fold's scaling makes of λ for each feature of Z, (K, D). NaN if it barely varies there."""
    rows = folds.training_sizes[:, None].astype(float)
    sums, runs = np.zeros((2, len(folds) + 1, Z.shape[1] - 1)), np.flatnonzero(np.diff(fold_of, prepend=-2))
    for total, each in zip(sums, (Z[:, 1:], Z[:, 1:] ** 2), strict=True):
        np.add.at(total, fold_of[runs] + 1, np.add.reduceat(each, runs))
    mean, square = (sums.sum(axis=1, keepdims=True) - sums[:, 1:]) / rows
    variance = square - mean**2
    length = np.sqrt(rows * variance) * frame.spread
    spread = spread_of(scale, rows, frame.center + mean * frame.spread, length)
    return np.where(variance > 1e-3, (spread / frame.spread) ** 2, np.nan)


def _errors(w: Array, Z: Array, classes: Labels, y: Labels, loss: Loss) -> Array:
    """The error of each of V sets of the solver's weights on rows Z with labels y, (V,)."""
    if len(classes) == 2:
        score: Array = (w @ Z.T).ravel()
    else:
        score = (class_weights(w, Z.shape[1]).swapaxes(0, 1) @ Z.T).reshape(len(classes), -1).T
    if loss.scores == "probabilities":
        each = probabilities(score).T.reshape(len(classes), len(w), -1)
        predicted = np.einsum("kvn,kn->vn", each, classes[:, None] == y)
    else:
        predicted = classes[winners(score)].reshape(len(w), -1)
    return loss.from_sums(loss.cost(y, predicted).sum(axis=-1), len(y))
