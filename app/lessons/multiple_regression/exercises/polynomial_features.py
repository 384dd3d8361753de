"""The feature matrix of a polynomial, plotted through the curve that it lets least squares fit."""

import numpy as np

import core
from app.exercises import Case, Cases, Curve, Exercise, Function, mistake
from app.exercises.samples import GRID, WAVE, X, numbers, scatter
from app.widgets import Plot, View
from core.checks import Array
from core.textbook import polynomial_features


class PolynomialFeatures(Exercise):
    def reference(self, x: Array, degree: int) -> Array:
        return polynomial_features(x, degree)

    def cases(self, rng: np.random.Generator) -> Cases:
        yield Case([2, 3], 3)
        yield Case([4, 5, 6], 0, note="Degree 0 leaves only the constant.")
        yield Case([0, -1, -2], 2, note="The constant is 1 even where x is 0.")
        for rows, degree in (4, 1), (5, 4), (12, 6):
            yield Case(numbers(rng, rows), degree)

    @mistake("The constant is missing. Start from the power 0, which makes a column of ones.")
    def no_constant(self, x: Array, degree: int) -> Array:
        return self.reference(x, degree)[:, 1:]

    @mistake("The highest power is missing. range(degree) stops one short of degree.")
    def one_short(self, x: Array, degree: int) -> Array:
        return self.reference(x, degree)[:, :-1]

    @mistake("The columns are in reverse order. Put the constant first and the highest power last.")
    def descending(self, x: Array, degree: int) -> Array:
        return self.reference(x, degree)[:, ::-1]

    @mistake("Those are multiples of x, not powers. A power is written x ** j.")
    def multiples(self, x: Array, degree: int) -> Array:
        return np.outer(x, np.arange(degree + 1))

    def curve(self, f: Function) -> Curve:
        return GRID, core.LeastSquares(intercept=False).fit(f(X, 5), WAVE).predict(f(GRID, 5))

    def backdrop(self, view: View) -> Plot:
        return scatter(view, WAVE, "Least squares on the features of degree 5")
