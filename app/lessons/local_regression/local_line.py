"""Locally weighted regression: the polynomial fitted around a movable query."""

import core
from app.lessons.local_regression.day import bandwidth_slider, kernel_choice
from app.lessons.local_regression.query_figure import QueryFigure
from app.widgets import Choice, Seed, Try, View, fmt
from core.local_fit import fit_at_queries, terms

SHAPES = ("constant", "line", "parabola")


class LocalLine(QueryFigure):
    title = "A new line for every query"
    code = (terms, fit_at_queries)
    tries = (
        Try("A line in the shower", query=15),
        Try("A parabola in the shower", query=15, degree="2"),
        Try("A very wide kernel", bandwidth=30),
    )

    degree = Choice(
        "Local fit", "1", {str(degree): shape.capitalize() for degree, shape in enumerate(SHAPES)}
    )
    bandwidth = bandwidth_slider(0.9)
    kernel = kernel_choice()
    seed = Seed(0)

    def draw(self, view: View) -> None:
        degree = int(self.degree)
        _, fit = self.draw_fit(
            view, core.LocallyWeighted(self.bandwidth, degree=degree, kernel=self.kernel), self.seed
        )
        before, after = fit.predict([self.query - 1, self.query + 1])
        slope = (after - before) / 2 if fit.degree else 0.0
        view.readout("Local slope", slope, "°C an hour", role="other")
        view.says = (
            f"The {SHAPES[fit.degree]} fitted around hour "
            f"{fmt(self.query)} predicts {fmt(fit.prediction)} °C there"
        )
        if fit.degree < degree:
            view.says += f". Too few readings have weight to settle a {SHAPES[degree]}."
        elif degree == 0:
            view.says += ". This is kernel regression."
        else:
            view.says += f", {'rising' if slope > 0 else 'falling'} by {fmt(abs(slope), 2)} °C an hour."
