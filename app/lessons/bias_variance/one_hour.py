"""Bias and variance at a single input."""

from functools import partial

import numpy as np

import core
from app.lessons.bias_variance.samples import DEGREES, refits
from app.lessons.weather import TEMPERATURES, day_plot
from app.widgets import Figure, Integer, Scene, Seed, Slider, Try, View, fmt
from core import textbook

EDGES = np.linspace(*TEMPERATURES, 61)


def example(degree: int, hour: float, seed: int) -> dict[str, float]:
    # A made-up town, warmest at 15:00. After its true temperature come the noise and the range of hours.
    town = core.Simulation(lambda hour: 15 + 6 * np.sin(2 * np.pi * (hour - 9) / 24), 2, 0, 24, "even")
    inputs, targets = town.samples(rows=20, repeats=100, seed=seed)
    predict = partial(textbook.predict_polynomial, degree=degree)
    fits = textbook.fit_each_sample(predict, inputs, targets, np.array([hour]))
    bias, variance = textbook.bias_and_variance(town.truth(hour), fits)
    return {"Bias": bias[0], "Bias²": bias[0] ** 2, "Variance": variance[0]}


class OneHour(Figure):
    title = "A slice through the fits"
    hint = "Drag the ring along the true curve to choose an hour."
    code = (textbook.fit_each_sample, textbook.bias_and_variance)
    faster_route = True
    tries = (
        Try("A flexible curve", degree=10),
        Try("A flexible curve at the edge of the data", degree=10, hour=0.3),
        Scene("Where the line happens to be right", hour=8.1),
    )

    degree = Integer("Degree", 1, DEGREES[0], DEGREES[-1])
    hour = Slider("Time of day (hours)", 14.5, 0.1, 23.9, step=0.2)
    seed = Seed(0, "New samples")

    def draw(self, view: View) -> None:
        parts = refits(self.seed)
        at = int(np.abs(parts.x - self.hour).argmin())
        hour, truth, fits = parts.x[at], parts.truth[at], parts.fits[self.degree]
        bias, variance = (values.item() for values in textbook.bias_and_variance(truth, fits[:, [at]]))
        average, bias2 = truth - bias, bias**2

        plot = day_plot(view, truth=True, title="The day")
        plot.lines([parts.x] * 20, list(fits[:20]), role="train", alpha=0.25, width=1, label="fits")
        plot.line(parts.x, parts.average[self.degree], label="average fit", label_at=None)
        plot.vline(hour, dash="dotted")
        view.slide(plot, "hour", "The hour", hour, truth)

        counts, _ = np.histogram(fits[:, at], EDGES)
        top = max(1.3 * counts.max(), 20)
        cut = view.plot(
            "slice",
            "Number of fits",
            "Prediction (°C)",
            x_range=(0, top),
            y_range=TEMPERATURES,
            title="The slice",
        )
        cut.boxes(0, counts, EDGES[:-1], EDGES[1:], role="train", alpha=0.55)
        cut.hline(truth, role="truth", width=2, label="truth")
        cut.hline(average, role="fit", width=2, label="average fit")
        if abs(truth - average) > 1:
            cut.arrows(0.92 * top, average, 0.92 * top, truth)
            cut.text(0.92 * top, (average + truth) / 2, "bias", side="left")

        view.example(example, degree=self.degree, hour=hour, seed=self.seed)
        view.readout("Bias", truth - average, "°C", "fit")
        view.readout("Bias²", bias2, "°C²", "fit")
        view.readout("Variance", variance, "°C²", "train")
        view.formula(
            f"bias = truth − average fit = {fmt(truth)} − {fmt(average)} ≈ {fmt(truth - average, 2)} °C"
        )
        larger = "bias" if bias2 > variance else "variance"
        view.says = (
            f"At hour {fmt(hour)} the squared bias is {fmt(bias2, 2)} and the variance is "
            f"{fmt(variance, 2)}, so here {larger} is the larger trouble."
        )
