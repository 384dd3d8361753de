"""Bias² and variance of many refits, plotted as their sum at each degree."""

from functools import cache

import numpy as np

import core
from app.exercises import Case, Cases, Curve, Exercise, Function, mistake
from app.exercises.samples import numbers
from app.widgets import Plot, View
from core.checks import Array

Parts = tuple[float, float]


@cache
def _refits() -> core.Decomposition:
    world = core.Simulation("sine", noise=0.5, design="even")
    return core.bias_variance(core.LeastSquares(), world, 20, 40, name="degree", values=range(10), points=40)


class BiasAndVariance(Exercise):
    dotted = True

    def reference(self, fits: Array, truth: Array) -> Parts:
        _, bias2, variance = core.split_error(truth, fits)
        return bias2.mean(), variance.mean()

    def cases(self, rng: np.random.Generator) -> Cases:
        yield Case([[1, 4], [3, 8]], [1, 9])
        yield Case([[1], [5]], [3], note="Both fits are wrong, but their average is right.")
        yield Case([[2, 5, 1], [2, 5, 1]], [3, 3, 3], note="The fits agree with each other.")
        for repeats, points in (3, 3), (4, 2), (10, 6):
            yield Case(numbers(rng, repeats, points), numbers(rng, points))

    @mistake("That compares each fit with the truth, which counts the variance too. Average the fits first.")
    def each_fit(self, fits: Array, truth: Array) -> Parts:
        bias2, variance = self.reference(fits, truth)
        return bias2 + variance, variance

    @mistake("The variance is the spread around the average fit. It does not use the truth.")
    def around_truth(self, fits: Array, truth: Array) -> Parts:
        bias2, variance = self.reference(fits, truth)
        return bias2, bias2 + variance

    @mistake("Biases of opposite signs have cancelled. Square the bias at each x, and then average.")
    def squared_last(self, fits: Array, truth: Array) -> Parts:
        return (truth - fits).mean() ** 2, self.reference(fits, truth)[1]

    @mistake("That variance mixes all the x together. Measure it at each x, with axis=0, and then average.")
    def pooled(self, fits: Array, truth: Array) -> Parts:
        return self.reference(fits, truth)[0], fits.var()

    @mistake("That uses sums for means. Average over the Q places.")
    def sums(self, fits: Array, truth: Array) -> Array:
        return len(truth) * self.expected(fits, truth)

    def curve(self, f: Function) -> Curve:
        return np.arange(10), [f(fits, _refits().truth).sum() for fits in _refits().fits]

    def backdrop(self, view: View) -> Plot:
        return view.plot("result", "Degree", "Bias² + variance", title="The two parts together", height=240)
