"""New rows, from each column's cells, and what a model predicts for them. Formulas are worked out already."""

from .conventions.features import frame
from .fit import fits


def predict(name, cells):
    rows, fit = frame(cells), fits[name]
    found = {"predicted": fit.predict(rows)}
    if hasattr(fit, "predict_proba"):
        found["probabilities"] = fit.predict_proba(rows)
    return rows, found
