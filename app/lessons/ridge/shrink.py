"""One λ, seen three ways: as a curve, as weights, and as a place on the coefficient path."""

from functools import lru_cache

import numpy as np

import core
from app.lessons.ridge.wave import GRID, WORLD, curve_of, wave_plot
from app.widgets import Figure, Seed, Try, View, fmt
from app.widgets.weights import PENALTY_TICKS, mark_penalty, penalty_slider
from core.checks import Array
from core.textbook import polynomial_features, ridge_with_intercept

ROWS, DEGREE, SEED = 13, 10, 3
LAMS = np.geomspace(1e-14, 1e4, 91)


def squashed(w: Array | float) -> Array:
    """An axis that is even near zero and logarithmic far from it, in both directions."""
    return np.arcsinh(np.asarray(w, dtype=float) * 2)


def unsquashed(height: Array) -> Array:
    return np.sinh(height) / 2


TICKS = {
    float(squashed(w)): name
    for w, name in {-1e6: "−10⁶", -1e3: "−10³", -1: "−1", 1: "1", 1e3: "10³", 1e6: "10⁶"}.items()
}
HEIGHTS = (-float(squashed(1e7)), float(squashed(1e7)))


@lru_cache(maxsize=2)
def study(seed: int) -> tuple[Array, Array, core.Ridge, Array]:
    """A sample, its least-squares fit, and its scaled weights at each of LAMS."""
    x, y = WORLD.sample(ROWS, seed)
    return x, y, core.Ridge(0, DEGREE).fit(x, y), core.ridge_path(x, y, LAMS, DEGREE).scaled_coef


class Shrink(Figure):
    title = "Calm the curve"
    hint = "Move λ, or drag the ring on the path."
    code = (ridge_with_intercept, core.weight_sizes)
    tries = (
        Try("No penalty at all", lam=0),
        Try("A millionth is already a lot", lam=1e-6),
        Try("A crushing penalty", lam=1e4),
    )

    lam = penalty_slider(0.003, 1e-14, 1e4)
    seed = Seed(SEED)

    def draw(self, view: View) -> None:
        x, y, plain, path = study(self.seed)
        model = core.Ridge(self.lam, DEGREE).fit(x, y)
        plot = wave_plot(view, x, y, wide=True)
        plot.line(GRID, curve_of(plain), role="muted", width=1.25, label="least squares", label_at=None)
        plot.line(GRID, curve_of(model), label="ridge", label_at=None)
        powers = polynomial_features(x, DEGREE)[:, 1:]
        weights = ridge_with_intercept(core.learn_scaling(powers, "standard").apply(powers), y, self.lam)[1:]
        self._draw_weights(view, weights, plain.scaled_coef_, path)

        rss, least = core.rss(y, model.predict(x)), core.rss(y, plain.predict(x))
        size, error = core.weight_sizes(weights).squared, WORLD.true_error(model)
        view.readout("Training RSS", rss, role="train")
        view.readout("Size ‖w‖²", size, role="fit")
        view.readout("True error (MSE)", error, role="truth")
        largest = np.abs(weights).max()
        if self.lam == 0:
            view.says = f"This is least squares. It chases the noise with weights as large as {fmt(largest)}."
        elif largest < 0.02:
            view.says = (
                "The weights are almost zero, so the curve lies flat at the average y and misses the wave."
            )
        else:
            view.says = (
                f"The penalty takes the largest weight from {fmt(np.abs(plain.scaled_coef_).max())} to "
                f"{fmt(largest)}. The RSS goes from {fmt(least)} to {fmt(rss)}, and the true error, on new "
                f"points, from {fmt(WORLD.true_error(plain))} to {fmt(error)}."
            )

    def _draw_weights(self, view: View, weights: Array, unpenalised: Array, path: Array) -> None:
        powers = np.arange(1, DEGREE + 1)
        axis = "Weight (squashed scale)"
        bars = view.plot(
            "weights", "Power of x", axis, x_ticks=powers.tolist(), y_range=HEIGHTS, y_ticks=TICKS, height=220
        )
        bars.bars(powers, squashed(unpenalised), role="muted", alpha=0.2, label="at λ = 0")
        bars.bars(powers, squashed(weights), label="now")
        bars.hline(0, width=1)
        plot = view.plot(
            "path",
            "Penalty λ",
            axis,
            x_range=(LAMS[0], LAMS[-1]),
            x_log=True,
            x_ticks=PENALTY_TICKS,
            y_range=HEIGHTS,
            y_ticks=TICKS,
            height=220,
        )
        bars.y.unsquash = plot.y.unsquash = unsquashed
        plot.lines([LAMS] * DEGREE, list(squashed(path.T)), role="fit", alpha=0.5)
        at = mark_penalty(view, plot, self.lam)
        plot.points(
            at,
            squashed(weights),
            role="fit",
            marker="circle",
            size=6,
            tips=[f"w{j} = {fmt(w)}" for j, w in zip(powers, weights, strict=True)],
        )
