"""The ridge weights in closed form, with a free intercept."""

import numpy as np

import core
from app.exercises import Case, Cases, Curve, Exercise, Function, mistake
from app.exercises.samples import GRID, WAVE, X, features, numbers, scatter
from app.widgets import Plot, View
from core.checks import Array
from core.textbook import polynomial_features

_HIGH_WAVE = WAVE + 20  # far from 0, where a penalised intercept shows


class Ridge(Exercise):
    def reference(self, H: Array, y: Array, lam: float) -> Array:
        fit = core.Ridge(lam, scale="none").fit(H[:, 1:], y)
        return np.append(fit.intercept_, fit.coef_)

    def cases(self, rng: np.random.Generator) -> Cases:
        yield Case([[1, 1], [1, 2], [1, 3]], [2, 3, 7], 3)
        yield Case([[1, 0], [1, 1], [1, 3]], [1, 4, 4], 0, note="With λ = 0, it is least squares.")
        yield Case([[1, 2, 0, 1], [1, 1, 3, 2]], [4, 1], 2, note="There are fewer rows than features.")
        yield Case([[1, 1, 1], [1, 2, 2], [1, 4, 4]], [1, 3, 4], 0.5, note="Two features are the same.")
        for rows, columns, lam in (5, 3, 0.5), (8, 4, 10), (30, 6, 1000):
            yield Case(features(rng, rows, columns), numbers(rng, rows) + 5, lam)

    @mistake("The intercept is penalised too, which drags the curve towards 0. Leave w₀ out of the penalty.")
    def penalised_intercept(self, H: Array, y: Array, lam: float) -> Array:
        return core.Ridge(lam, scale="none", intercept=False).fit(H, y).coef_

    @mistake("That uses 2λ. The gradient has a factor of 2 on both of its terms, so the 2s cancel.")
    def doubled(self, H: Array, y: Array, lam: float) -> Array:
        return self.reference(H, y, 2 * lam)

    @mistake("That uses λ/2, which belongs to the lasso. Ridge adds λ itself to the diagonal.")
    def halved(self, H: Array, y: Array, lam: float) -> Array:
        return self.reference(H, y, lam / 2)

    @mistake("That uses a mean for a sum, which makes the penalty N times as strong. Don't divide by N.")
    def mean(self, H: Array, y: Array, lam: float) -> Array:
        return self.reference(H, y, len(y) * lam)

    @mistake("λ is added to every entry of HᵀH. It belongs on the diagonal only: use np.eye.")
    def every_entry(self, H: Array, y: Array, lam: float) -> Array:
        row = np.full(H.shape[1], lam**0.5)  # as one more row of H, it adds λ to each entry of HᵀH
        return core.LeastSquares(intercept=False).fit(np.vstack([H, row]), np.append(y, 0)).coef_

    def curve(self, f: Function) -> Curve:
        return GRID, polynomial_features(GRID / 2 - 1, 9) @ f(
            polynomial_features(X / 2 - 1, 9), _HIGH_WAVE, 0.3
        )

    def backdrop(self, view: View) -> Plot:
        return scatter(view, _HIGH_WAVE, "Degree 9 with λ = 0.3")
