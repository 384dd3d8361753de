"""Coordinate descent for the lasso: each ρ goes through the soft threshold."""

from functools import cache, lru_cache

import numpy as np

import core
from app.lessons.concrete import NAMES, PLACES, concrete, feature_plot
from app.lessons.lasso.sweeps import Run, descend
from app.widgets import Choice, Figure, Scene, Seed, Slider, Stepper, Try, View, fmt
from app.widgets.stepper import END
from core import textbook
from core.checks import Array
from core.linalg import triangle_of

ENDS = (-300.0, 450.0)
TOLERANCE = 0.1


@cache
def normalised() -> tuple[Array, Array]:
    """Centred features of length 1, and centred strengths, which need no intercept."""
    X, y = concrete()
    return np.asfortranarray(core.learn_scaling(X, "centered-norm").apply(X)), y - y.mean()


@lru_cache(maxsize=4)
def run(lam: float, order: str, seed: int) -> Run:
    """Each step depends on the rows only through HᵀH and Hᵀy, which these nine rows share with all 1,030."""
    R = triangle_of(np.column_stack(normalised()))
    return descend(R[:, :-1], R[:, -1], lam, TOLERANCE, order, seed)


def example(lam: float, order: str, seed: int, step: int) -> dict[str, object]:
    table = core.load("concrete")
    X = np.column_stack([table[name] for name in core.DATASETS["concrete"].features])
    y = table["compressive_strength"]
    X = X - X.mean(axis=0)
    H = textbook.normalize(X, training=X)  # each column has mean 0 and length 1
    y = y - y.mean()
    path = [np.zeros(8)]
    for _, w in textbook.coordinate_steps(H, y, lam, path[0], tolerance=0.1, order=order, seed=seed):
        path.append(w)
    w = path[step]
    return {"Features used": np.count_nonzero(w), "Cost": textbook.lasso_cost(H, y, w, lam)}


class Coordinate(Figure):
    title = "Each ρ meets the soft threshold"
    code = (
        textbook.coordinate_steps,
        textbook.coordinate_step,
        textbook.soft_threshold,
        textbook.greediest,
        textbook.rho,
    )
    tries = (
        Scene("A feature too weak to enter", step=3),
        Try("Run to the end", step=END),
        Try("Greedy order", order="greedy", step=END),
        Try("λ = 0 is least squares", lam=0, step=END),
    )

    lam = Slider("Penalty λ", 130, 0, 560, step=10)
    order = Choice("Order", "cyclic", {name: name for name in ("cyclic", "random", "greedy")})
    seed = Seed(0, "New order")
    step = Stepper("Step", 2, per_second=1.5)

    def draw(self, view: View) -> None:
        view.hidden = set() if self.order == "random" else {"seed"}
        trace = run(self.lam, self.order, self.seed)
        last, half = len(trace.path) - 1, self.lam / 2
        i = view.step("step", last)
        (H, y), w = normalised(), trace.path[i]
        view.example(example, lam=self.lam, order=self.order, seed=self.seed, step=i)

        plot = view.plot(
            "threshold", "ρ of the feature being updated", "Its new weight", x_range=ENDS, y_range=ENDS
        )
        plot.options["title"] = "The soft threshold"
        plot.boxes(-half, half, *ENDS, role="other", alpha=0.12, label="within ±λ/2")
        plot.line(ENDS, ENDS, role="muted", dash="dashed", width=1.25, label="least squares", label_at=0.85)
        bends = np.array([ENDS[0], -half, half, ENDS[1]])
        plot.line(bends, textbook.soft_threshold(bends, half), label="lasso", label_at=0.02)
        bars = feature_plot(view, "weights", "Weight of the normalised feature", ENDS)
        bars.options["title"] = "The weights"
        bars.vline(0, width=1)
        bars.bars(PLACES, w, horizontal=True, alpha=0.7)
        bars.points(trace.path[-1], PLACES, role="ink", size=6, hollow=True, label="where it ends")
        view.readout("Features used", int(np.count_nonzero(w)), role="fit")
        view.readout("Cost", textbook.lasso_cost(H, y, w, self.lam))
        if i == 0:
            view.formula("Every w = 0", f"λ/2 = {fmt(half)}")
            view.says = "Every weight starts at zero. Take a step."
            return

        j = trace.moved[i - 1]
        rho, new = float(textbook.rho(H, y, trace.path[i - 1])[j]), w[j]
        plot.segments(rho, ENDS[0], rho, new, role="ink", dash="dotted")
        plot.points(rho, new, role="ink", size=11, alpha=1)
        plot.text(rho, new, NAMES[j], side="above left" if rho < 0 else "below right")
        bars.boxes(*ENDS, PLACES[j] - 0.5, PLACES[j] + 0.5, role="ink", alpha=0.08)
        rounded = fmt(round(rho, 2), 5)
        if new == 0:
            rule, outcome = (
                f"|ρ| ≤ {fmt(half)}, so w ← 0",
                "is too weak to pay for a weight, so it gets exactly 0",
            )
        else:
            sign = "−" if rho > 0 else "+"
            rule = f"w ← ρ {sign} λ/2 = {rounded} {sign} {fmt(half)} = {fmt(round(new, 2), 5)}"
            outcome = f"would get {fmt(rho)} from least squares, and gets {fmt(new)} from the lasso"
        view.formula(f"{NAMES[j].capitalize()}: ρ = {rounded}", rule)
        view.says = (
            trace.message if i == last else f"With the other weights held still, {NAMES[j]} {outcome}."
        )
