"""One sweep of coordinate descent for the lasso, plotted as the weights that a few sweeps reach."""

import numpy as np

import core
from app.exercises import Case, Cases, Curve, Exercise, Function, mistake
from app.exercises.samples import features, numbers
from app.widgets import Plot, View
from core.checks import Array


class CoordinateSweep(Exercise):
    joined = False

    def reference(self, H: Array, y: Array, w: Array, lam: float) -> Array:
        return core.coordinate_descent(H, y, lam, start=w, max_iterations=1).w

    def cases(self, rng: np.random.Generator) -> Cases:
        yield Case([[1, 0], [1, 2]], [1, 7], [0, 1], 2)
        yield Case([[1, 1], [1, 3]], [2, 5], [1, 1], 100, note="λ is so large that only w₀ is left.")
        yield Case([[1, 0], [1, 1], [1, 3]], [1, 0, -4], [0, 0], 0, note="With λ = 0, it is least squares.")
        for rows, columns, lam in (4, 3, 1), (6, 4, 8), (25, 6, 40):
            yield Case(features(rng, rows, columns), numbers(rng, rows) + 3, numbers(rng, columns), lam)

    @mistake("That uses λ for λ/2. The RSS's derivative carries a factor of 2, so the threshold is λ/2.")
    def whole_lambda(self, H: Array, y: Array, w: Array, lam: float) -> Array:
        return self.reference(H, y, w, 2 * lam)

    @mistake("The intercept is penalised too. Give w₀ no threshold: it is just ρ₀/z₀.")
    def penalised_intercept(self, H: Array, y: Array, w: Array, lam: float) -> Array:
        return core.coordinate_descent(H, y, lam, start=w, max_iterations=1, intercept=False).w

    @mistake("Every update starts from the old weights. Each must see the ones before it in this sweep.")
    def stale(self, H: Array, y: Array, w: Array, lam: float) -> list[float]:
        return [core.coordinate_step(H, y, w, j, lam if j else 0) for j in range(len(w))]

    @mistake("The division by z is missing. These columns are not normalised, so z is not 1.")
    def undivided(self, H: Array, y: Array, w: Array, lam: float) -> Array:
        w = w.copy()
        for j, h in enumerate(H.T):
            w[j] = core.coordinate_step(H, y, w, j, lam if j else 0) * (h @ h)
        return w

    @mistake("ρ uses the plain residual. Add feature j's own part, w[j] * h, back to it first.")
    def not_added_back(self, H: Array, y: Array, w: Array, lam: float) -> Array:
        w = w.copy()
        for j, h in enumerate(H.T):
            w[j] = core.coordinate_step(H, y - w[j] * h, w, j, lam if j else 0)
        return w

    def curve(self, f: Function) -> Curve:
        inputs, y = core.simulate_linear(30, [3, 0, -2, 0.4, 0, 1.5, 0], correlation=0.3)
        w = np.zeros(8)
        for _ in range(5):
            w = f(core.with_constant(inputs), y + 2, w, 30)
        return np.arange(8), w

    def backdrop(self, view: View) -> Plot:
        plot = view.plot("result", "Feature j", "Weight", title="After five sweeps from zero", height=240)
        plot.hline(0)
        return plot
