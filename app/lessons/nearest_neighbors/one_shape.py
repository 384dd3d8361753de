"""A polynomial against k-NN, on a road that no single formula suits."""

import numpy as np

import core
from app.lessons.nearest_neighbors.road import GRID, ROAD, road_plot
from app.widgets import Figure, Integer, Seed, Slider, Try, View
from app.widgets.numbers import dollars
from core import textbook
from core.checks import Array

SALES, K = 120, 4
ONE_SALE_AT = 18
FAR = GRID < 14


def example(x: Array, y: Array, degree: int, k: int) -> dict[str, float]:
    miles = (np.arange(400) + 0.5) / 20  # all along the road
    lake = np.tanh((miles - 12) / 0.3) - np.tanh((miles - 15) / 0.3)
    truth, noise = 280 + 520 * np.exp(-miles / 2.2) + 190 * lake, 55
    polynomial = core.LeastSquares(degree=degree).fit(x, y).predict(miles)
    knn = [textbook.knn_predict(x[:, None], y, query, k) for query in miles]
    # A new sale is missed by its own noise and by the fit's error. On average, their squares add.
    return {
        "Polynomial: true RMSE": np.sqrt(noise**2 + core.mse(truth, polynomial)),
        "4-NN: true RMSE": np.sqrt(noise**2 + core.mse(truth, knn)),
    }


class OneShape(Figure):
    title = "One formula for the whole road"
    code = (textbook.knn_predict, textbook.distances_to, textbook.nearest_rows)
    faster_route = True
    tries = (
        Try("A straight line", degree=1),
        Try("Degree 15", degree=15),
        Try("One costly sale at mile 18", raised=600, degree=5),
    )

    degree = Integer("Degree of the polynomial", 7, 1, 15)
    raised = Slider("Raise one sale at mile 18 by ($1,000s)", 0, 0, 600, step=10)
    seed = Seed(0)

    def draw(self, view: View) -> None:
        x, plain = ROAD.sample(SALES, self.seed)
        chosen = np.abs(x - ONE_SALE_AT).argmin()
        y = plain + self.raised * (np.arange(SALES) == chosen)
        view.example(example, x=x, y=y, degree=self.degree, k=K)
        plot = road_plot(view)
        plot.points(x, y, label="sales", size=6, alpha=0.5)
        plot.line(GRID, ROAD.truth(GRID), role="truth", label="truth", label_at=None, width=2)
        errors, shifts = [], []
        for name, model, role in (
            ("Polynomial", core.LeastSquares(degree=self.degree), "rival"),
            (f"{K}-NN", core.NearestNeighbors(K), "fit"),
        ):
            curve = model.fit(x, y).predict(GRID)
            plot.line(GRID, curve, role=role, label=name.replace("Polynomial", "polynomial"), label_at=None)
            errors.append(ROAD.true_error(model, 400) ** 0.5)
            view.readout(f"{name}: true RMSE", errors[-1], "thousand", role=role)
            if self.raised:
                shifts.append(np.abs(curve - model.fit(x, plain).predict(GRID))[FAR].max())
        view.says = (
            f"On new sales the polynomial typically misses by {dollars(errors[0])}, and {K}-NN by "
            f"{dollars(errors[1])}. Noise alone accounts for {dollars(ROAD.noise)}."
        )
        if self.raised:
            plot.points(x[chosen], y[chosen], role="ink", size=15, hollow=True)
            view.says = (
                f"Four or more miles from the ringed sale, raising it still moves the polynomial by up to "
                f"{dollars(shifts[0])}. It moves {K}-NN there by {dollars(shifts[1])}."
            )
