"""What the figures with a movable query have in common."""

import numpy as np

import core
from app.lessons.local_regression.day import DAY, GRID, HOUR_TICKS, HOURS, READINGS, day_plot
from app.lessons.weather import HOUR
from app.widgets import Figure, Plot, Slider, View, fmt


class QueryFigure(Figure):
    hint = "Drag the query, or click where you want it. Bigger dots have more weight."

    query = Slider("Query (hour)", 10, *HOURS, step=0.1)

    def draw_fit(self, view: View, model: core.LocallyWeighted, seed: int) -> tuple[Plot, core.LocalFit]:
        """Fit the model, then draw the readings, their weights, the whole curve and the query's own fit."""
        x, y = DAY.sample(READINGS, seed)
        fit = model.fit(x, y).local_fit(self.query)
        plot = day_plot(view, 290, wide=True)
        plot.points(x, y, size=5 + 7 * fit.weights, alpha=0.4 + 0.5 * fit.weights, label="readings")
        grid = GRID if model.kernel == "gaussian" else np.linspace(*HOURS, 481)  # hard edges need finer steps
        plot.line(grid, model.predict(grid), label="prediction at every query", label_at=None)
        plot.vline(self.query, role="other", dash="dotted", width=1.5)
        reach = np.clip(2.5 * model.bandwidth * core.kernel_deviation(model.kernel), 1, 16)
        near = self.query + np.linspace(-reach, reach, 41)
        plot.line(near, fit.predict(near), role="other", width=4.5, label="this query's fit", label_at=None)
        height = y.mean() if fit.degree < 0 else fit.prediction
        view.slide(plot, "query", "The query", self.query, height, role="other", click=True)

        weights = view.plot(
            "weights",
            HOUR,
            "Weight K",
            x_range=HOURS,
            x_ticks=HOUR_TICKS,
            y_range=(0, 1.05),
            y_ticks=(0, 1),
            height=120,
            wide=True,
        )
        hours = np.sort(np.append(GRID, self.query + model.bandwidth * np.linspace(-3, 3, 121)))
        weights.band(
            hours, 0, core.kernel_weights((hours - self.query) / model.bandwidth, model.kernel), role="other"
        )
        weights.segments(x, 0, x, fit.weights, role="train", width=1.5)

        view.readout(
            "Prediction", "none" if fit.degree < 0 else fit.prediction, "°C" * (fit.degree >= 0), role="other"
        )
        if fit.degree < 0:
            raise core.InputError(
                f"No reading is within {fmt(model.bandwidth)} hours of the query, so there is no prediction. "
                "The curve has a gap wherever the window is empty."
            )
        return plot, fit
