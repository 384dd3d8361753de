"""Two ways to choose λ, and how much the chosen features change from one sample to the next."""

from functools import lru_cache, partial

import numpy as np

import core
from app.lessons.concrete import NAMES, PLACES, concrete, feature_plot, named, one_of_each_mix
from app.lessons.lasso.counting import lam_keeping
from app.widgets import Choice, Figure, Integer, Seed, Try, View, fmt
from core import textbook
from core.checks import Array
from core.models.penalty_paths import LassoPath

ROWS, SAMPLES = 50, 8
LAMS = np.geomspace(1, 2000, 34)


@lru_cache(maxsize=2 * SAMPLES)
def sample(seed: int) -> tuple[Array, Array, LassoPath]:
    X, y = concrete()
    rows = one_of_each_mix(seed)[:ROWS]
    return X[rows], y[rows], core.lasso_path(X[rows], y[rows])


@lru_cache(maxsize=2 * SAMPLES)
def sweep(seed: int) -> core.Sweep:
    X, y, _ = sample(seed)
    return core.tune(core.Lasso(), "lam", LAMS, X, y, folds=5, loss="rmse")


@lru_cache(maxsize=16 * SAMPLES)
def chosen(seed: int, count: int | None) -> tuple[float, Array]:
    """λ and the weights: for `count` features, or by cross-validation if that is None."""
    path = sample(seed)[2]
    lam = float(sweep(seed).best) if count is None else lam_keeping(path, count)
    return lam, path.model(lam).coef_


def example(X: Array, y: Array, count: int | None) -> dict[str, object]:
    def predict(X: Array, y: Array, X_new: Array, lam: float) -> Array:
        return core.Lasso(lam).fit(X, y).predict(X_new)  # It standardises by the rows that it is fitted to.

    H = textbook.standardize(X, training=X)
    if count is None:  # the λ with the lowest mean RMSE over 5 folds
        lams, folds = np.geomspace(1, 2000, 34), textbook.k_folds(len(y), 5)
        errors = [textbook.cross_validate(partial(predict, lam=lam), X, y, folds) for lam in lams]
        lam = lams[np.argmin(np.sqrt(errors).mean(axis=1))]
    else:  # As λ falls, the number of features reaches `count` at high, and next changes at low.
        high = textbook.lam_for_count(H, y - y.mean(), count)
        low, _ = core.lasso_path(X, y).lam_range(count)  # The path notes each λ at which that number changes.
        lam = low + 0.1 * (high - low)  # Any λ between them will do. Near low, the weights shrink least.
    w = textbook.lasso_weights(H, y - y.mean(), lam)
    return {"Chosen λ": lam, "Features kept": np.count_nonzero(w)}


class Choose(Figure):
    title = "Choose λ, then doubt the list"
    code = (textbook.cross_validate, textbook.k_folds, textbook.lam_for_count, textbook.lasso_weights)
    faster_route = True
    tries = (
        Try("I want just three features", count=3, rule="count"),
        Try("Only the strongest one", rule="count", count=1),
    )

    rule = Choice("Choose λ by", "cv", {"cv": "cross-validation", "count": "feature count"})
    count = Integer("Features wanted", 3, 1, len(NAMES))
    seed = Seed(0, "New samples")

    def draw(self, view: View) -> None:
        count = self.count if self.rule == "count" else None
        view.hidden = set() if count else {"count"}
        curve = sweep(SAMPLES * self.seed)
        X, y, _ = sample(SAMPLES * self.seed)
        view.example(example, X=X, y=y, count=count)
        plot = view.plot("errors", "Penalty λ", "CV error (RMSE, MPa)", x_log=True, title="Sample 1")
        plot.band(
            LAMS, curve.mean - curve.se, curve.mean + curve.se, role="validation", label="± 1 standard error"
        )
        plot.line(LAMS, curve.mean, role="validation")
        picks = [chosen(SAMPLES * self.seed + i, count) for i in range(SAMPLES)]
        lam, used = picks[0][0], np.array([weights != 0 for _, weights in picks])
        plot.vline(lam, role="fit", width=2)
        plot.text(lam, (curve.mean + curve.se).max(), "chosen λ", role="fit", side="left")

        grid = feature_plot(view, "chosen", "Sample", (0.4, SAMPLES + 0.6))
        grid.options["title"], grid.x.ticks = f"{SAMPLES} samples of {ROWS} rows", list(range(1, SAMPLES + 1))
        grid.boxes(0.55, 1.45, -7.6, 0.6, role="ink", alpha=0.07)
        samples, features = np.nonzero(used)
        grid.points(samples + 1, PLACES[features], role="fit", marker="circle", size=13, label="kept")

        lists = len({tuple(row) for row in used})
        view.readout("Chosen λ", lam, role="fit")
        view.readout("Features kept", int(used[0].sum()), role="fit")
        view.readout("Different lists", lists)
        view.says = f"In sample 1, λ = {fmt(lam)} keeps {named(np.flatnonzero(used[0]))}. " + (
            f"The same rule gives {lists} different lists in {SAMPLES} samples of the same concrete."
            if lists > 1
            else f"All {SAMPLES} samples agree."
        )
