"""Learning curves: training and true error against the number of readings."""

from functools import lru_cache, partial

import numpy as np

import core
from app.lessons.weather import ERROR, HOUR, TEMPERATURE, town
from app.widgets import Figure, Integer, Seed, Try, View, fmt
from app.widgets.tradeoff import refits_plot
from core import textbook

SIZES = (10, 13, 18, 25, 40, 70, 120, 250)
DEGREES = range(8)


@lru_cache(maxsize=len(SIZES) + 4)
def refits(rows: int, seed: int) -> core.Decomposition:
    return core.bias_variance(core.LeastSquares(), town(), rows, 50, seed, "degree", DEGREES, 80)


def example(N: int, degree: int, seed: int) -> dict[str, object]:
    # A made-up town, warmest at 15:00. After its true temperature come the noise and the range of hours.
    town = core.Simulation(lambda hour: 15 + 6 * np.sin(2 * np.pi * (hour - 9) / 24), 2, 0, 24, "even")
    inputs, targets = town.samples(rows=N, repeats=50, seed=seed)
    hours = town.grid(80)
    training, true = [], []
    for x, y in zip(inputs, targets, strict=True):
        curve = partial(textbook.predict_polynomial, x, y, degree=degree)
        training.append(textbook.mse(y, curve(x)))
        true.append(textbook.true_error(town.truth(hours), curve(hours), town.noise))
    return {"True error": np.mean(true), "Training error": np.mean(training)}


class MoreData(Figure):
    title = "What more data can and can't do"
    hint = "Add readings, then change the degree and add them again."
    code = (textbook.predict_polynomial, textbook.mse, textbook.true_error)
    faster_route = True
    tries = (
        Try("Plenty of readings", rows=250),
        Try("A straight line, few readings", rows=13, degree=1),
        Try("A straight line, plenty of readings", degree=1, rows=250),
    )

    rows = Integer("Readings N", 13, SIZES[0], SIZES[-1], log=True)
    degree = Integer("Degree", 6, DEGREES[0], DEGREES[-1])
    seed = Seed(0, "New samples")

    def draw(self, view: View) -> None:
        degree, sizes = self.degree, sorted({*SIZES, self.rows})
        curve = [refits(rows, self.seed) for rows in sizes]
        now, most = curve[sizes.index(self.rows)], curve[-1]
        floor = most.noise + most.bias2[degree]
        refits_plot(view, now, degree, HOUR, TEMPERATURE).options["title"] = "The fits"
        view.main_plot = "errors"

        plot = view.plot(
            "errors",
            "Readings N",
            ERROR,
            x_log=True,
            x_range=(9, 280),
            x_ticks=(10, 25, 50, 100, 250),
            y_range=(0, 15 if floor < 10 else 30),
            title="The learning curves",
        )
        plot.vline(self.rows, dash="dotted")
        plot.hline(floor, role="ink", label="σ² + bias²")
        for label, values, role in (
            ("True error", np.array([parts.expected[degree] for parts in curve]), "truth"),
            ("Training error", np.array([parts.training[degree] for parts in curve]), "train"),
        ):
            plot.line(sizes, values, role=role, label=label.split()[0].lower(), label_at=None)
            plot.points(self.rows, values[sizes.index(self.rows)], role=role, size=10)
            view.readout(label, values[sizes.index(self.rows)], "°C²", role)
        view.example(example, N=self.rows, degree=degree, seed=self.seed)
        view.readout("σ² + bias²", floor, "°C²", "ink")
        view.says = (
            f"With {self.rows} readings, degree {degree} has an average true error of "
            f"{fmt(now.expected[degree])}. No amount of data takes it much below {fmt(floor)}, "
            + ("a level that is mostly bias." if floor > 2 * most.noise else "a level that is mostly noise.")
        )
