"""Which features the lasso keeps when one changes its units, with and without normalising."""

from functools import cache

import numpy as np

import core
from app.lessons.concrete import NAMES, PLACES, concrete, feature_plot, mixes, named
from app.lessons.lasso.counting import lam_keeping
from app.widgets import Choice, Figure, Toggle, Try, View, fmt
from core import textbook
from core.checks import Array

AGE = NAMES.index("age")
DAYS = {"days": 1.0, "years": 365.25}
KEPT = 4
STRENGTHS = (0.0, 90.0)


@cache
def fitted(unit: str, scale: str) -> tuple[core.Lasso, Array, Array, Array]:
    """The lasso with KEPT features, each feature's standard deviation, and the test rows."""
    X, y = concrete()
    X = X / np.where(np.arange(len(NAMES)) == AGE, DAYS[unit], 1.0)
    train, _, test = core.split(len(y), validation=0, test=0.1, groups=mixes())
    lam = lam_keeping(core.lasso_path(X[train], y[train], scale=scale), KEPT)
    model = core.Lasso(lam, scale=scale).fit(X[train], y[train])
    return model, core.learn_scaling(X[train], "standard").spread, X[test], y[test]


def example(days_per_unit: float, normalise: bool, own_norms: bool, lam: float) -> dict[str, float]:
    table = core.load("concrete")
    X = np.column_stack([table[name] for name in core.DATASETS["concrete"].features])
    y = table["compressive_strength"]
    X[:, 7] /= days_per_unit  # the age
    recipe = core.same_rows(table, table.columns[:7])  # Batches of one recipe stay on one side.
    train, _, test = core.split(len(y), validation=0, test=0.1, groups=recipe)
    H, H_test = X[train], X[test]
    if normalise:
        H = textbook.normalize(X[train], training=X[train])
        # own_norms is the mistake to try: the test rows should be divided by the training rows' norms.
        H_test = textbook.normalize(X[test], training=X[test] if own_norms else X[train])
    w = textbook.lasso_weights(H - H.mean(axis=0), y[train] - y[train].mean(), lam)
    w0 = y[train].mean() - H.mean(axis=0) @ w
    return {"Test RMSE": core.rmse(y[test], w0 + H_test @ w)}


class Units(Figure):
    title = "Should the units decide?"
    code = (textbook.normalize, textbook.lasso_weights, textbook.coordinate_steps, textbook.coordinate_step)
    faster_route = True
    tries = (
        Try("The same ages, in days", unit="days"),
        Try("Normalise the columns", own_norms=False, scale="norm"),
        Try("Normalise the test rows wrongly", scale="norm", own_norms=True),
    )

    unit = Choice("Age is measured in", "years", {name: name for name in DAYS})
    scale = Choice("Divide each column by", "none", {"none": "nothing", "norm": "its 2-norm"})
    own_norms = Toggle("Give the test rows their own norms", False)

    def draw(self, view: View) -> None:
        model, deviations, X, y = fitted(self.unit, self.scale)
        wrong = self.own_norms and self.scale == "norm"
        view.hidden = {"own_norms"} if self.scale == "none" else set()
        predicted = model.predict(X)
        if wrong:
            predicted = model.intercept_ + core.learn_scaling(X, "norm").apply(X) @ model.scaled_coef_

        view.example(
            example,
            days_per_unit=DAYS[self.unit],
            normalise=self.scale == "norm",
            own_norms=wrong,
            lam=model.lam,
        )
        bars = feature_plot(view, "weights", "Effect (MPa per standard deviation)", (-6, 13))
        bars.options["title"] = "The weights"
        bars.vline(0, width=1)
        bars.bars(PLACES, model.coef_ * deviations, horizontal=True)
        top = max(STRENGTHS[1], 1.05 * predicted.max())
        plot = view.plot(
            "test", "Measured strength (MPa)", "Predicted (MPa)", x_range=STRENGTHS, y_range=(0, top)
        )
        plot.options["title"] = "The test rows"
        plot.line(
            STRENGTHS, STRENGTHS, role="muted", dash="dashed", width=1.25, label="perfect", label_at=None
        )
        plot.points(y, predicted, role="test", size=6, alpha=0.65, label="test rows")

        error = core.rmse(y, predicted)
        view.readout("Test RMSE", error, "MPa", role="test")
        view.says = f"The lasso keeps {named(np.flatnonzero(model.coef_))}. "
        if wrong:
            view.says = (
                f"The {len(y)} test rows have smaller norms than the training rows, "
                "so dividing by them makes "
                f"every feature too large. The weights are the same, but the test RMSE is {fmt(error)} MPa."
            )
        elif self.scale == "norm":
            view.says += "Switch between days and years: nothing changes."
        elif model.coef_[AGE] == 0:
            view.says += (
                "In years, ages are small numbers that would need a large weight, so age is priced out."
            )
        else:
            view.says += "In days, ages are large numbers and need only a small, cheap weight."
