"""New rows, from each column's cells, and what a model predicts for them."""

import core

from .data import table
from .fit import fits


def predict(name, cells):
    rows, fit = core.Table(cells), fits[name]
    for column in rows.columns:
        rows = rows.with_kind(column, table.kind(column))
    found = {"predicted": fit.predict(rows)}
    if hasattr(fit.model_, "predict_proba"):
        found["probabilities"] = fit.predict_proba(rows)
    return rows, found
