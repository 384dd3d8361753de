"""The boxes of a kd-tree that answer one query, and what a tolerance saves and costs."""

from copy import copy
from functools import cache

import numpy as np

import core
from app.widgets import Figure, Slider, Try, View, fmt
from core import textbook
from core.checks import Array

STATIONS, SIDE, BANDWIDTH = 4000, (0.0, 100.0), 12
TOLERANCES = (1e-4, 1e-3, 0.003, 0.01, 0.03, 0.1, 0.3)
PROBES = np.array([[20, 25], [75, 20], [50, 50], [25, 80], [85, 70]])


@cache
def exact() -> core.LocallyWeighted:
    """Temperatures at simulated stations, with the tree already grown."""
    rng = np.random.default_rng(0)
    X = rng.uniform(*SIDE, (STATIONS, 2))
    y = 18 + 5 * np.sin(X[:, 0] / 16) + 4 * np.cos(X[:, 1] / 20) + rng.normal(0, 1.5, STATIONS)
    model = core.LocallyWeighted(BANDWIDTH, scale="none").fit(X, y)
    model.walk(PROBES[0])
    return model


def tolerant(tolerance: float) -> core.LocallyWeighted:
    return copy(exact()).set_params(tolerance=tolerance)


@cache
def averages() -> tuple[Array, Array]:
    """The mean work and the mean error over the probes, at each tolerance."""
    truth = exact().predict(PROBES)
    walks = [[tolerant(tolerance).walk(probe) for probe in PROBES] for tolerance in TOLERANCES]
    work = np.array([np.mean([walk.work for walk in row]) for row in walks])
    return work, np.array([core.mae(truth, [walk.prediction for walk in row]) for row in walks])


def example(query: Array, tau: float, tolerance: float) -> dict[str, float]:
    rng = np.random.default_rng(0)
    X = rng.uniform(0, 100, (4000, 2))
    # Made-up temperatures: gentle waves across the map, plus noise.
    y = 18 + 5 * np.sin(X[:, 0] / 16) + 4 * np.cos(X[:, 1] / 20) + rng.normal(0, 1.5, 4000)
    tree = textbook.grow_tree(X, y)
    exact = textbook.tree_predict(tree, query, tau, tolerance=0)
    # The figure shows the model's tree, which walks alike but is cut in slightly different places.
    walk = core.LocallyWeighted(tau, scale="none", tolerance=tolerance).fit(X, y).walk(query)
    return {
        "Work": 100 * walk.work / len(y),
        "Error": abs(walk.prediction - exact),
        "Error of the plain tree": abs(textbook.tree_predict(tree, query, tau, tolerance) - exact),
    }


class Tree(Figure):
    title = "Whole boxes instead of single stations"
    hint = "Drag the query. The grey curve is labelled with tolerances."
    code = (textbook.grow_tree, textbook.walk_tree, textbook.weight_bounds, textbook.tree_predict)
    faster_route = True
    tries = (Try("Exact", tolerance=0), Try("Rough", tolerance=0.3), Try("In a corner", east=5, north=5))

    tolerance = Slider("Tolerance", 0.003, TOLERANCES[0], TOLERANCES[-1], log=True, limits=(0, 1))
    east = Slider("Query, km east", 40, *SIDE, step=1)
    north = Slider("Query, km north", 55, *SIDE, step=1)

    def draw(self, view: View) -> None:
        query = (self.east, self.north)
        walk = tolerant(self.tolerance).walk(query)
        error = abs(walk.prediction - exact().local_fit(query).prediction)
        error *= error > 1e-10  # the rest is rounding
        view.example(example, query=np.array(query), tau=BANDWIDTH, tolerance=self.tolerance)

        plot = view.plot("map", "km east", "km north", x_range=SIDE, y_range=SIDE, aspect=1, title="The map")
        for chosen, role, alpha, label in (
            (walk.cached, "other", 0.1, "taken whole"),
            (~walk.cached, "train", 0.55, "opened"),
        ):
            (left, bottom), (right, top) = walk.low[chosen].T, walk.high[chosen].T
            plot.boxes(left, right, bottom, top, role=role, alpha=alpha, outline=True, label=label)
        view.slide(plot, "east", "The query", *query, sets=("east", "north"), role="fit", click=True)

        work, errors = averages()
        share = 100 * walk.work / STATIONS
        costs = view.plot(
            "costs",
            "Work (% of visiting every station)",
            "Error (°C)",
            x_range=(1, 200),
            y_range=(1e-5, 1),
            x_log=True,
            y_log=True,
            aspect=1,
            title="Error against work",
        )
        costs.line(
            100 * work / STATIONS,
            errors,
            role="muted",
            width=1.5,
            label="mean of 5 queries",
            label_at=None,
        )
        costs.points(100 * work / STATIONS, errors, role="muted", size=5)
        costs.text(
            100 * work / STATIONS,
            errors,
            [fmt(each) for each in TOLERANCES],
            role="muted",
            side="below left",
        )
        costs.points(np.clip(share, 1, 200), np.clip(error, 1e-5, 1), role="fit", size=12, label="this query")

        view.readout("Work", share, "%")
        view.readout("Error", error, "°C", role="fit")
        opened = int(walk.rows[~walk.cached].sum())
        view.says = (
            f"Of the {STATIONS:,} stations, {fmt(opened) if opened else 'none'} were weighed one by one; "
            f"the other {STATIONS - opened:,} came in {walk.cached.sum():,} boxes. "
        )
        if opened == STATIONS:
            view.says = f"All {STATIONS:,} stations were weighed one by one. "
        view.says += (
            f"The answer is {fmt(error, 2)} °C from the exact one." if error else "The answer is exact."
        )
        if share > 100:
            view.says += " Counting the boxes looked at on the way, that is more work than using no tree."
