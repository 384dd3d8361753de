"""The K-fold error of a polynomial, plotted against its degree."""

import numpy as np

import core
from app.exercises import Case, Cases, Curve, Exercise, Function, mistake
from app.exercises.samples import WAVE, X, numbers
from app.widgets import Plot, View
from core.checks import Array

_ORDER = np.arange(len(X)) * 7 % len(X)  # spreads each fold along the x axis


def _validated(x: Array, y: Array, degree: int, K: int) -> core.CrossValidation:
    return core.cross_validate(core.LeastSquares(degree), x, y, folds=K, shuffle=False)


class CvError(Exercise):
    dotted = True

    def reference(self, x: Array, y: Array, degree: int, K: int) -> float:
        return _validated(x, y, degree, K).mean

    def cases(self, rng: np.random.Generator) -> Cases:
        yield Case([0, 1, 2, 3], [1, 3, 2, 6], 0, 2)
        yield Case([0, 1, 2, 3], [1, 3, 2, 6], 1, 4, note="With K = N, it is leave-one-out.")
        yield Case([0, 3, 1, 4, 2], [1, 2, 2, 6, 0], 0, 2, note="The folds differ in size.")
        for rows, degree, K in (9, 1, 3), (14, 2, 4), (30, 3, 10):
            yield Case(rng.permutation(rows) / 10, numbers(rng, rows), degree, K)

    @mistake("Each fit has seen the rows that it is scored on, which flatters it. Fit without those rows.")
    def leak(self, x: Array, y: Array, degree: int, K: int) -> float:
        predicted = core.LeastSquares(degree).fit(x, y).predict(x)
        folds = core.make_folds(len(y), K, shuffle=False)
        return core.mse.by_fold(y, predicted, folds).mean()

    @mistake("That uses a sum for a mean. Average the K errors.")
    def sum_of_folds(self, x: Array, y: Array, degree: int, K: int) -> float:
        return K * self.reference(x, y, degree, K)

    @mistake("Each fold is scored by its RSS. Use the mean of its squared errors, not their sum.")
    def rss_of_fold(self, x: Array, y: Array, degree: int, K: int) -> float:
        cv = _validated(x, y, degree, K)
        return (cv.errors * cv.folds.sizes).mean()

    @mistake("Only the first fold counts. Is the return inside the loop?")
    def first_fold(self, x: Array, y: Array, degree: int, K: int) -> float:
        return _validated(x, y, degree, K).errors[0]

    def curve(self, f: Function) -> Curve:
        return np.arange(7), [f(X[_ORDER], WAVE[_ORDER], degree, 6) for degree in range(7)]

    def backdrop(self, view: View) -> Plot:
        return view.plot("result", "Degree", "CV error (MSE)", title="Six-fold cross-validation", height=240)
