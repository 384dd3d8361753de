"""The gradient of the logistic log-likelihood, plotted as the fit that climbing it reaches."""

import numpy as np

import core
from app.exercises import Case, Cases, Curve, Exercise, Function, mistake
from app.exercises.samples import GRID, X, features, noisy, numbers
from app.widgets import Plot, View
from core.checks import Array
from core.textbook import polynomial_features

_LABELS = (noisy(X, 0.9, seed=3) > 2).astype(float)


class LogisticGradient(Exercise):
    def reference(self, H: Array, y: Array, w: Array) -> Array:
        return -core.logistic_cost(H, y).gradient(w)

    def cases(self, rng: np.random.Generator) -> Cases:
        yield Case([[1, -1], [1, 3]], [0, 1], [0, 0])
        yield Case([[1, -4], [1, 0], [1, 5]], [1, 0, 0], [0, 6], note="Two rows are confidently wrong.")
        for rows, columns in (3, 2), (6, 3), (30, 5):
            yield Case(features(rng, rows, columns), np.arange(rows) % 2.0, numbers(rng, columns) / 2)

    @mistake("The sign is flipped: p − y points down the log-likelihood. To climb it, use y − p.")
    def flipped(self, H: Array, y: Array, w: Array) -> Array:
        return -self.reference(H, y, w)

    @mistake("That uses a mean for a sum. The log-likelihood adds over the rows, and so does its gradient.")
    def mean(self, H: Array, y: Array, w: Array) -> Array:
        return self.reference(H, y, w) / len(y)

    @mistake("The sigmoid is missing. Compare each label with its probability, not with its score.")
    def no_sigmoid(self, H: Array, y: Array, w: Array) -> Array:
        return -core.rss_cost(H, y).gradient(w) / 2

    @mistake("The factor of 2 belongs to least squares. Nothing is squared here, so leave it out.")
    def doubled(self, H: Array, y: Array, w: Array) -> Array:
        return 2 * self.reference(H, y, w)

    def curve(self, f: Function) -> Curve:
        w = np.zeros(2)
        for _ in range(40):
            w = w + 0.05 * f(polynomial_features(X - 2, 1), _LABELS, w)
        return GRID, core.sigmoid(polynomial_features(GRID - 2, 1) @ w)

    def backdrop(self, view: View) -> Plot:
        title = "After 40 steps of gradient ascent"
        plot = view.plot("result", "x", "p(x)", x_range=(0, 4), title=title, height=240)
        for label, role in enumerate(("negative", "positive")):
            plot.points(X[label == _LABELS], label, role=role, label=f"y = {label}", size=7)
        return plot
