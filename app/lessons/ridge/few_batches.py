"""Ridge on real concrete, with almost as many features as training batches."""

from functools import lru_cache

import numpy as np

import core
from app.lessons.concrete import concrete, one_of_each_mix
from app.widgets import Figure, Seed, Try, View, fmt
from app.widgets.weights import mark_penalty, penalty_slider
from core import textbook
from core.checks import Array, Indices

VALIDATION, TEST = 100, 267
LAMS = np.geomspace(1e-4, 1e4, 25)
TOP = 25.0


class Study:
    """One batch of each mix, split in three, with the inputs and all their products as features."""

    def __init__(self, seed: int) -> None:
        inputs, self.y = concrete()
        rows = one_of_each_mix(seed)
        parts = textbook.split_rows(len(rows), VALIDATION, TEST, seed)
        self.train, self.validation, self.test = (rows[part] for part in parts)
        i, j = np.triu_indices(inputs.shape[1])
        X = np.column_stack([inputs, inputs[:, i] * inputs[:, j]])
        self.X = textbook.standardize(X, training=X[self.train])
        path = textbook.ridge_weights_along(self.X[self.train], self.y[self.train], LAMS)
        self.training_errors = np.array([self.error(w, self.train) for w in path])
        self.validation_errors = np.array([self.error(w, self.validation) for w in path])
        self.best = float(LAMS[self.validation_errors.argmin()])

    def weights(self, lam: float) -> Array:
        return textbook.ridge_with_intercept(self.X[self.train], self.y[self.train], lam)

    def error(self, w: Array, rows: Indices) -> float:
        return core.rmse(self.y[rows], w[0] + self.X[rows] @ w[1:])


study = lru_cache(maxsize=2)(Study)


def example(train: Indices, held: Indices, lam: float) -> dict[str, float]:
    table = core.load("concrete")
    X = np.column_stack([table[name] for name in core.DATASETS["concrete"].features])
    y = table["compressive_strength"]
    i, j = np.triu_indices(8)  # every pair of inputs, and each input with itself
    X = np.column_stack([X, X[:, i] * X[:, j]])
    X = textbook.standardize(X, training=X[train])
    w = textbook.ridge_with_intercept(X[train], y[train], lam)
    predicted = w[0] + X @ w[1:]
    return {
        "Training RMSE": core.rmse(y[train], predicted[train]),
        "Validation RMSE": core.rmse(y[held], predicted[held]),
    }


class FewBatches(Figure):
    title = "Many features, few batches"
    hint = "Move λ to the bottom of the validation curve."
    code = (textbook.ridge_with_intercept, textbook.standardize)
    tries = (
        Try("Least squares", lam=0),
        Try("The lowest validation error", lam=lambda now: study(now["seed"]).best),
    )

    lam = penalty_slider(0.01, 1e-4, 1e4)
    seed = Seed(0, "Other batches")

    def draw(self, view: View) -> None:
        data = study(self.seed)
        w = data.weights(self.lam)
        view.example(example, train=data.train, held=data.validation, lam=self.lam)
        top = max(TOP, 1.08 * data.validation_errors.max())
        plot = view.plot(
            "errors", "Penalty λ", "RMSE (MPa)", x_range=(LAMS[0], LAMS[-1]), x_log=True, y_range=(0, top)
        )
        plot.line(LAMS, data.training_errors, role="train", label="training", label_at=0.1)
        plot.line(LAMS, data.validation_errors, role="validation", label="validation", label_at=0.1)
        mark_penalty(view, plot, self.lam)
        training, validation = data.error(w, data.train), data.error(w, data.validation)
        view.readout("Validation RMSE", validation, "MPa", role="validation")
        view.readout("Training RMSE", training, "MPa", role="train")
        view.says = (
            f"The model typically misses its own {len(data.train)} batches by {fmt(training)} MPa, "
            f"and {VALIDATION} others by {fmt(validation)} MPa."
        )
