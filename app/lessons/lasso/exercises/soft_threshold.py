"""The lasso's rule for one weight."""

import numpy as np

import core
from app.exercises import Case, Cases, Curve, Exercise, Function, mistake
from app.exercises.samples import numbers
from app.widgets import Plot, View


class SoftThreshold(Exercise):
    def reference(self, rho: float, lam: float) -> float:
        return float(core.soft_threshold(rho, lam / 2))

    def cases(self, rng: np.random.Generator) -> Cases:
        yield Case(5.0, 2.0)
        yield Case(-5.0, 2.0, note="ρ is negative.")
        yield Case(0.5, 2.0, note="ρ is between −λ/2 and λ/2.")
        yield Case(1.5, 2.0, note="ρ is between λ/2 and λ.")
        for rho in 1.0, -1.0:
            yield Case(rho, 2.0, note="ρ is exactly on the threshold.")
        yield Case(-3.0, 0.0, note="With λ = 0, nothing is taken off.")
        for rho, lam in numbers(rng, 5, 2).tolist():
            yield Case(rho, abs(lam))

    @mistake("That uses λ for λ/2. The RSS's derivative carries a factor of 2, so the threshold is λ/2.")
    def whole_lambda(self, rho: float, lam: float) -> float:
        return self.reference(rho, 2 * lam)

    @mistake("That is a hard threshold. A ρ that survives must also move λ/2 towards zero.")
    def hard(self, rho: float, lam: float) -> float:
        return rho if self.reference(rho, lam) else 0

    @mistake("A sign is flipped: a negative ρ moves away from zero. Add λ/2 to it.")
    def negative_grows(self, rho: float, lam: float) -> float:
        return rho - lam / 2 if self.reference(rho, lam) else 0

    @mistake("Every negative ρ becomes 0. Weights can be negative: treat both sides alike.")
    def one_sided(self, rho: float, lam: float) -> float:
        return max(self.reference(rho, lam), 0)

    def curve(self, f: Function) -> Curve:
        rhos = np.linspace(-4, 4, 161)
        return rhos, [f(rho, 2.0) for rho in rhos.tolist()]

    def backdrop(self, view: View) -> Plot:
        return view.plot("result", "ρ", "New weight", title="The soft threshold at λ = 2", height=240)
