"""A sigmoid shaped by hand, beside the log-likelihood that scores it."""

from functools import lru_cache

import numpy as np

import core
from app.lessons.logistic_regression.exam import BEST, GRID, HOURS, PASSED, TOP, H, draw_students, exam_plot
from app.widgets import Figure, Slider, Stage, Try, View, fmt
from app.widgets.numbers import chance
from app.widgets.updates import factor
from core import textbook
from core.checks import Array

SLOPES = np.linspace(-0.5, 2.5, 61)
MIDDLE = 5  # hours


@lru_cache(maxsize=4)
def log_likelihoods(intercept: float) -> list[float]:
    return [textbook.logistic_log_likelihood(H, PASSED, np.array([intercept, slope])) for slope in SLOPES]


def example(hours: Array, passed: Array, w: Array) -> dict[str, float]:
    H = core.with_constant(hours)  # a column of 1s for the intercept, then the hours
    return {"Log-likelihood": textbook.logistic_log_likelihood(H, passed, w)}


class YourCurve(Figure):
    title = "Make what happened as likely as you can"
    code = (textbook.sigmoid, textbook.logistic_log_likelihood)
    tries = (
        Try("A coin toss for everyone", intercept=0, slope=0),
        Try("Too sure of itself", intercept=-11.5, slope=2.5),
        Try("The most likely curve", intercept=round(float(BEST[0]), 2), slope=round(float(BEST[1]), 2)),
    )

    stages = (Stage("shape", "Shape the curve", "Move one slider at a time.", ("intercept", "slope")),)

    intercept = Slider("Intercept w₀", -4, -12, 2, step=0.1)
    slope = Slider("Slope w₁", 0.55, SLOPES[0], SLOPES[-1], step=0.01)

    def draw(self, view: View) -> None:
        w = np.array([self.intercept, self.slope])
        p, value = textbook.sigmoid(H @ w), textbook.logistic_log_likelihood(H, PASSED, w)
        plot = exam_plot(view, title="The students" if self.is_whole else "")
        if self.is_whole:
            plot.segments(HOURS, p, HOURS, PASSED, role="other", label="surprise")
        plot.line(GRID, textbook.sigmoid(core.with_constant(GRID) @ w))
        draw_students(plot)
        if not self.is_whole:
            score = round(self.intercept + self.slope * MIDDLE, 9)
            view.readout(f"Score at {MIDDLE} hours", score)
            view.readout(f"Chance at {MIDDLE} hours", textbook.sigmoid(score).item(), role="fit")
            view.says = (
                f"After {MIDDLE} hours the score is {fmt(self.intercept)} + {factor(self.slope)} × {MIDDLE}, "
                f"which the sigmoid turns into a chance of {chance(textbook.sigmoid(score).item())}."
            )
            return

        lowest = min(-40, 1.15 * value)
        plot = view.plot(
            "hill",
            "Slope w₁",
            "Log-likelihood",
            x_range=(-0.5, 2.5),
            y_range=(lowest, 0),
            height=290,
            title="The hill",
        )
        plot.hline(TOP, dash="dashed", label="best of all curves")
        plot.line(
            SLOPES, log_likelihoods(self.intercept), role="ink", width=2, label="with your w₀", label_at=None
        )
        view.slide(plot, "slope", "Your slope", self.slope, value, role="fit")

        worst = int(np.abs(PASSED - p).argmax())
        view.formula(
            f"At {fmt(HOURS[worst])} hours: p = sigmoid({fmt(self.intercept)} + {factor(self.slope)} × "
            f"{fmt(HOURS[worst])}) = {fmt(p[worst])}"
        )
        view.example(example, hours=HOURS, passed=PASSED, w=w)
        view.readout("Log-likelihood", value, role="fit")
        view.readout("Best possible", TOP)
        view.says = (
            f"Your log-likelihood is {fmt(value)}, and the best is {fmt(TOP)}. No one "
            f"surprises your curve more than the student who {'passed' if PASSED[worst] else 'failed'} after "
            f"{fmt(HOURS[worst])} hours."
        )
