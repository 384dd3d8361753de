"""Separable labels, whose log-likelihood has no top until a penalty gives it one."""

from functools import lru_cache

import numpy as np

import core
from app.lessons.logistic_regression.exam import GRID, best_weights, draw_students, exam_plot
from app.widgets import Figure, Scene, Slider, Try, View, fmt
from core import textbook
from core.checks import Array

MIDDLE = 5.0
# The students are placed evenly about MIDDLE, so the best curve of every slope crosses 0.5 there.
HOURS = np.round(MIDDLE + np.array([-4.2, -3.3, -2.5, -1.8, -1.1, -0.5, 0.5, 1.1, 1.8, 2.5, 3.3, 4.2]), 1)
PASSED = (HOURS > MIDDLE).astype(float)
H = core.with_constant(HOURS - MIDDLE)
SLOPES = np.linspace(0, 12, 81)


def height(slope: float, lam: float) -> float:
    return textbook.logistic_log_likelihood(H, PASSED, np.array([0, slope]), lam)


@lru_cache(maxsize=4)
def hill(lam: float) -> tuple[list[float], float | None]:
    """The height at each slope, and the best slope if there is one."""
    return [height(slope, lam) for slope in SLOPES], float(best_weights(H, PASSED, lam)[1]) if lam else None


def example(hours: Array, passed: Array, slope: float, lam: float) -> dict[str, float]:
    H = core.with_constant(hours - 5)  # With an intercept of 0, the curve crosses one half at 5 hours.
    ell = textbook.logistic_log_likelihood(H, passed, np.array([0, slope]), lam)  # the hill's height
    return {"Height": ell}


class Separable(Figure):
    title = "A hill with no top"
    code = (textbook.logistic_log_likelihood, textbook.sigmoid)
    tries = (
        Try("As steep as it goes", slope=12),
        Try("A penalty of λ = 0.1", lam=0.1),
        Scene(
            "The best slope under a penalty", lam=0.1, slope=round(float(best_weights(H, PASSED, 0.1)[1]), 2)
        ),
    )

    slope = Slider("Slope w₁", 4, 0, 12, step=0.1)
    lam = Slider("Penalty λ", 0, 0, 1, step=0.01)

    def draw(self, view: View) -> None:
        (heights, best), value = hill(self.lam), height(self.slope, self.lam)
        view.example(example, hours=HOURS, passed=PASSED, slope=self.slope, lam=self.lam)
        exam = exam_plot(view, title="The students")
        exam.line(
            GRID,
            textbook.sigmoid(self.slope * (GRID - MIDDLE)),
            role="other",
            label="your curve",
            label_at=None,
        )
        plot = view.plot(
            "hill",
            "Slope w₁",
            "Log-likelihood − λw₁²",
            x_range=(0, 12),
            y_range=(-9, 0.5),
            height=290,
            title="The hill",
        )
        plot.hline(0, dash="dashed", label="perfect")
        plot.line(SLOPES, heights, role="ink", width=2)
        view.slide(plot, "slope", "Your slope", self.slope, value, role="other")
        view.readout("Height", value, role="other")
        if best is None:
            view.says = (
                f"A slope of {fmt(self.slope)} scores {fmt(value)}. A steeper one always scores closer to 0, "
                "so no slope is best."
            )
        else:
            exam.line(
                GRID,
                textbook.sigmoid(best * (GRID - MIDDLE)),
                dash="dashed",
                label="best curve",
                label_at=None,
            )
            plot.points(best, height(best, self.lam), role="fit", size=14, alpha=1, label="top")
            view.readout("Best slope", best, role="fit")
            view.says = f"With the penalty the hill has a top, at a slope of {fmt(best)}."
        draw_students(exam, HOURS, PASSED, named=False)
