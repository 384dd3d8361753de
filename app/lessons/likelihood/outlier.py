"""One wild point under Gaussian and under Laplace noise."""

import numpy as np

import core
from app.widgets import Cloud, Figure, Points, Scene, View, fmt
from app.widgets.numbers import amount
from core import textbook
from core.checks import Array

HOURS, MARKS = (0.0, 10.0), (0.0, 100.0)
ENDS = np.array(HOURS)
MISSES = np.linspace(-5, 5, 101)
GAUSSIAN_COST = [-textbook.gaussian_log_likelihood([r], 1) for r in MISSES]
LAPLACE_COST = [
    -textbook.laplace_log_likelihood([r], 0.5**0.5) for r in MISSES
]  # this b gives a deviation of 1


def with_last(mark: float) -> Cloud:
    return Cloud([1, 2, 3, 4, 5, 6, 7, 8, 9], [31, 34, 45, 47, 57, 59, 69, 73, mark])


def example(x: Array, y: Array) -> dict[str, float]:
    gaussian = textbook.fit_line(x, y)  # the least squared error
    laplace = textbook.quantile_line(x, y, q=0.5)  # the least absolute error
    return {"Gaussian slope": gaussian.slope, "Laplace slope": laplace.slope}


class Outlier(Figure):
    title = "One wild point, two beliefs about noise"
    hint = "Drag the stray mark up and down."
    code = (textbook.gaussian_log_likelihood, textbook.laplace_log_likelihood, textbook.quantile_line)
    faster_route = True
    tries = (
        Scene("The typo corrected", students=with_last(81)),
        Scene("A milder slip", students=with_last(55)),
    )

    students = Points("Students", with_last(8), HOURS, MARKS)

    def draw(self, view: View) -> None:
        x, y = self.students.x, self.students.y
        plot = view.plot(
            "marks", "Hours of study", "Mark", x_range=HOURS, y_range=MARKS, title="The students"
        )
        plot.points(x, y, size=10, label="students")
        view.editable(plot, "students")
        squares, absolute = textbook.fit_line(x, y), core.Quantile(0.5).fit(x, y)
        plot.line(ENDS, squares.predict(ENDS), label="Gaussian", label_at=0.01)
        plot.line(ENDS, absolute.predict(ENDS), role="other", dash="dashed", label="Laplace")

        cost = view.plot(
            "cost",
            "Residual, in standard deviations",
            "Cost: −log density",
            x_range=(-5, 5),
            y_range=(0, 14),
            title="The cost of a miss",
        )
        cost.line(MISSES, GAUSSIAN_COST, label="Gaussian", label_at=None)
        cost.line(MISSES, LAPLACE_COST, role="other", dash="dashed", label="Laplace", label_at=None)
        cost.summary = "The Gaussian cost is a parabola, and the Laplace cost a V."
        view.example(example, x=x, y=y)
        view.readout("Gaussian slope", squares.slope, role="fit")
        view.readout("Laplace slope", absolute.coef_[0], role="other")
        view.says = (
            f"If the noise is Gaussian, the likeliest line gives {amount(round(squares.slope, 9), 'mark')} "
            f"for an hour of study. If it is Laplace, {fmt(round(absolute.coef_[0], 9))}."
        )
