"""The Gaussian log-likelihood, plotted against the slope of a line."""

import numpy as np

import core
from app.exercises import Case, Cases, Curve, Exercise, Function, mistake
from app.exercises.samples import TREND, X, numbers
from app.widgets import Plot, View
from core.checks import Array


class LogLikelihood(Exercise):
    def reference(self, residuals: Array, sigma: float) -> float:
        return core.gaussian_log_likelihood(residuals, sigma)

    def cases(self, rng: np.random.Generator) -> Cases:
        yield Case([1, -3], 2.0)
        yield Case([0], 1.0, note="One perfect prediction leaves only the constant.")
        yield Case([0.5, 0, 50], 1.0, note="One density rounds to 0. Simplify its log on paper first.")
        for rows, sigma in (4, 0.5), (8, 3.0), (30, 1.5):
            yield Case(numbers(rng, rows), sigma)

    @mistake("The sign is flipped: that is the negative log-likelihood. Larger residuals should lower it.")
    def negative(self, residuals: Array, sigma: float) -> float:
        return -self.reference(residuals, sigma)

    @mistake("That uses a mean for a sum. Independent densities multiply, so their logs add.")
    def mean(self, residuals: Array, sigma: float) -> float:
        return self.reference(residuals, sigma) / len(residuals)

    @mistake("A factor of 2 is missing. Each squared residual is divided by 2σ², not σ².")
    def missing_two(self, residuals: Array, sigma: float) -> float:
        return self.reference(2**0.5 * residuals, sigma)

    @mistake("σ is treated as the variance. It is the standard deviation, so the variance is σ².")
    def variance(self, residuals: Array, sigma: float) -> float:
        return self.reference(residuals, sigma**0.5)

    @mistake("The constant is counted once. Each of the N densities has its own 1/(σ√(2π)).")
    def one_constant(self, residuals: Array, sigma: float) -> float:
        return self.reference(np.array([np.linalg.norm(residuals)]), sigma)

    def curve(self, f: Function) -> Curve:
        slopes = np.linspace(0.4, 1.2, 33)
        return slopes, [f(core.Line(1, slope).residuals(X, TREND), 0.5) for slope in slopes]

    def backdrop(self, view: View) -> Plot:
        title = "The peak is where the RSS is least"
        return view.plot("result", "Slope w₁", "Log-likelihood", title=title, height=240)
