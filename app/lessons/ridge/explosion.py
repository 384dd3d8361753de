"""How large least squares lets its weights grow, for each degree and number of points."""

from functools import lru_cache

import numpy as np

import core
from app.lessons.ridge.wave import GRID, WORLD, cut_off, wave_plot
from app.widgets import Figure, Integer, Seed, Try, View, fmt
from core import textbook
from core.checks import Array

DEGREES = range(1, 13)
FEW, MANY = 13, 500


def fitted(degree: int, x: Array, y: Array) -> core.Ridge:
    """Least squares, as ridge with λ = 0, which also reports the weights of the standardised powers."""
    return core.Ridge(0, degree).fit(x, y)


@lru_cache(maxsize=2)
def norms(rows: int, seed: int) -> list[float]:
    """The L1 norm at each degree. Plain QR gives five digits here, which is enough for a curve."""
    x, y = WORLD.sample(rows, seed)
    powers = textbook.polynomial_features(x, DEGREES[-1])[:, 1:]
    X = textbook.standardize(powers, training=powers)
    fits = (textbook.ridge_with_intercept(X[:, :degree], y, lam=0) for degree in DEGREES)
    return [textbook.weight_sizes(w[1:]).l1 for w in fits]


def example(rows: int, seed: int, degree: int) -> dict[str, float]:
    x, y = core.Simulation("sine", noise=0.3, design="even").sample(rows, seed)
    model = core.Ridge(lam=0, degree=degree).fit(x, y)  # no penalty, so this is least squares
    size = textbook.weight_sizes(model.scaled_coef_)  # the weights of the standardised x, x², …
    return {"Plain sum": size.total, "L1 norm": size.l1, "Squared L2 norm": size.squared}


class Explosion(Figure):
    title = "Overfitting shows in the weights"
    code = (textbook.weight_sizes,)
    tries = (
        Try("Just a cubic", degree=3),
        Try("The same degree, 30 points", rows=30),
        Try("The same degree, 500 points", rows=MANY),
    )

    degree = Integer("Degree", 12, 1, 12)
    rows = Integer("Points N", FEW, FEW, MANY, log=True)
    seed = Seed(3)

    def draw(self, view: View) -> None:
        x, y = WORLD.sample(self.rows, self.seed)
        model = fitted(self.degree, x, y)
        view.example(example, rows=self.rows, seed=self.seed, degree=self.degree)
        curve = wave_plot(view, x, y)
        curve.options["title"] = "The fit"
        curve.line(GRID, cut_off(model.predict(GRID)), label="fit", label_at=None)

        plot = view.plot(
            "sizes",
            "Degree",
            "L1 norm of the weights",
            x_range=(0.5, 12.5),
            y_range=(0.1, 1e10),
            y_log=True,
            title="The size of its weights",
            height=270,
        )
        few, many = norms(FEW, self.seed), norms(MANY, self.seed)
        plot.line(DEGREES, few, role="muted", width=1.5, label=f"{FEW} points", label_at=None)
        plot.line(DEGREES, many, role="other", dash="dashed", label=f"{MANY} points", label_at=None)
        weights = model.scaled_coef_
        size = textbook.weight_sizes(weights)
        plot.points(self.degree, size.l1, role="fit", marker="circle", size=11, alpha=1, label="this fit")

        view.main_readouts = ("L1 norm", "Plain sum")
        view.readout("Plain sum", size.total)
        view.readout("L1 norm", size.l1, role="fit")
        view.readout("Squared L2 norm", size.squared)
        listed = "; ".join(map(fmt, weights[:4])) + ("; …" if self.degree > 4 else ".")
        view.says = f"For a tide that stays between −1 and 1 m, least squares picks these weights: {listed}"
        if size.l1 > 200 * max(abs(size.total), 1):
            view.says += (
                f" The largest is {fmt(np.abs(weights).max())} in size, yet opposite signs leave a plain "
                f"sum of only {fmt(size.total)}."
            )
