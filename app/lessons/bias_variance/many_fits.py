"""One sample after another, each with its own fit, and the average fit that builds up."""

from functools import partial

import numpy as np

import core
from app.lessons.bias_variance.samples import DEGREES, ROWS, refits
from app.lessons.weather import HOURS, day_plot, town, usual_temperature
from app.widgets import Figure, Integer, Seed, Stage, Stepper, Try, View, fmt
from core import textbook

SHOWN = 40
AFTERNOON = 15  # o'clock


def example(degree: int, samples: int, seed: int) -> dict[str, float]:
    # A made-up town, warmest at 15:00. After its true temperature come the noise and the range of hours.
    town = core.Simulation(lambda hour: 15 + 6 * np.sin(2 * np.pi * (hour - 9) / 24), 2, 0, 24, "even")
    inputs, targets = town.samples(rows=20, repeats=samples, seed=seed)
    hours = town.grid(120)
    predict = partial(textbook.predict_polynomial, degree=degree)
    fits = textbook.fit_each_sample(predict, inputs, targets, hours)
    bias, variance = textbook.bias_and_variance(town.truth(hours), fits)
    return {
        "Typical bias": np.mean(bias**2) ** 0.5,
        "Spread of the fits": np.mean(variance) ** 0.5,
    }


class ManyFits(Figure):
    title = "Same town, different readings"
    hint = "Raise the degree, and watch the bias and the spread."
    code = (textbook.fit_each_sample, textbook.bias_and_variance)
    faster_route = True
    tries = (
        Try("Start from one sample", step=0),
        Try("A flexible curve", degree=10),
        Try("A gentle curve", degree=4),
    )
    stages = (
        Stage("one", "One sample, one line", "Press New samples a few times.", ("seed",)),
        Stage("many", "Keep every line", f"Press play. Each step fits {ROWS} new readings.", ("step",)),
    )

    degree = Integer("Degree", 1, DEGREES[0], DEGREES[-1])
    step = Stepper("Redraw", per_second=3)
    seed = Seed(0, "New samples")

    def draw(self, view: View) -> None:
        if not self.reached("many"):
            self._draw_one(view)
            return
        parts, last = refits(self.seed), view.step("step", SHOWN - 1)
        fits = parts.fits[self.degree, : last + 1]
        plot = day_plot(view, truth=True)
        plot.lines([parts.x] * last, list(fits[:-1]), role="train", alpha=0.2, width=1, label="earlier fits")
        plot.line(parts.x, fits[-1], role="train", width=1.75, label="latest fit", label_at=None)
        plot.points(parts.inputs[last], parts.targets[last], size=7, label="latest readings")
        if not self.is_whole:
            predicted = [np.interp(AFTERNOON, parts.x, fit) for fit in fits]
            truth = float(usual_temperature(np.array(AFTERNOON)))
            view.readout(f"Latest for {AFTERNOON}:00", predicted[-1], "°C", "train")
            view.readout(f"Truth at {AFTERNOON}:00", truth, "°C", "truth")
            view.says = (
                f"The truth at {AFTERNOON}:00 is {fmt(truth)} °C. "
                f"The highest prediction for that hour so far is {fmt(max(predicted))} °C."
            )
            return
        bias, variance = textbook.bias_and_variance(parts.truth, fits)
        plot.line(parts.x, fits.mean(axis=0), width=3.5, label="average fit", label_at=None)
        off, apart = np.mean(bias**2) ** 0.5, variance.mean() ** 0.5
        view.example(example, degree=self.degree, samples=len(fits), seed=self.seed)
        view.readout("Typical bias", off, "°C", "fit")
        view.readout("Spread of the fits", apart, "°C", "train")
        view.says = (
            f"The average of these {len(fits)} fits is typically {fmt(off, 2)} °C from the truth, "
            f"and the fits are typically {fmt(apart, 2)} °C from their average."
            if last
            else "One sample gives one fit. In real life that is all you see. Step on to take another."
        )

    def _draw_one(self, view: View) -> None:
        x, y = town().sample(ROWS, self.seed)
        curve = partial(textbook.predict_polynomial, x, y, degree=self.degree)
        predicted = curve(np.array([AFTERNOON]))[0]
        plot = day_plot(view)
        plot.line(HOURS, curve(HOURS), role="train", width=1.75, label="fit", label_at=None)
        plot.points(x, y, size=7, label="readings")
        view.readout(f"Prediction for {AFTERNOON}:00", predicted, "°C", "train")
        view.says = f"From these {ROWS} readings, the fit predicts {fmt(predicted)} °C at {AFTERNOON}:00."
