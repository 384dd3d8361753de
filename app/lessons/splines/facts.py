"""The numbers that the prose quotes."""

import numpy as np

import core
from app.lessons.concrete import mixes
from app.lessons.splines.additive import INPUTS, Additive, batches, strengths
from app.lessons.splines.edges import LATER, Edges, both_fits
from app.lessons.splines.how_many import best_pieces
from app.lessons.splines.river import READINGS, RIVER
from app.lessons.worked import table_rows
from app.widgets import fmt
from core import textbook

SAMPLES = 200


def facts() -> dict[str, str]:
    return _small_examples() | _river() | _real_case()


def _small_examples() -> dict[str, str]:
    steps = textbook.step_basis(np.array([2.0, 4, 8, 10]), [6])
    low, high = textbook.predict_linear(steps, np.array([1.0, 2, 4, 3]), np.array([[0], [1]]))
    hours = np.array([4.0, 6, 7, 8])
    columns = textbook.broken_line_basis(hours, [6])
    near = np.array([6, 6.1, 6.5, 7, 8])
    return {
        "low_step": fmt(low),
        "high_step": fmt(high),
        "step_rise": fmt(high - low),
        "hinge_rows": table_rows(hours, columns[:, 1], 1 + columns @ [0.1, 0.5]),
        "slope_after": fmt(np.diff(columns @ [0.1, 0.5])[-1]),
        "cube_rows": table_rows(
            near, textbook.broken_line_basis(near, [6])[:, -1], textbook.cubic_spline_basis(near, [6])[:, -1]
        ),
        "cubic_weights": fmt(1 + textbook.cubic_spline_basis(hours, [6, 12, 18]).shape[1]),
        "natural_weights": fmt(1 + textbook.natural_spline_basis(hours, [0, 6, 12, 18, 24]).shape[1]),
    }


def _river() -> dict[str, str]:
    hours = np.array([24, LATER])
    fits = [both_fits(*RIVER.sample(READINGS, seed), Edges.weights, hours) for seed in range(SAMPLES)]
    polynomial, spline = np.sqrt(np.mean((np.array(fits) - RIVER.truth(hours)) ** 2, axis=0))
    return {
        "readings": fmt(READINGS),
        "samples": fmt(SAMPLES),
        "edge_weights": fmt(Edges.weights),
        "polynomial_at_edge": fmt(polynomial[0], 2),
        "spline_at_edge": fmt(spline[0], 2),
        "polynomial_later": fmt(polynomial[1], 2),
        "spline_later": fmt(spline[1], 2),
        "best_pieces": fmt(best_pieces(0)),
    }


def _real_case() -> dict[str, str]:
    X, y = batches()
    age, mix = X[:, 0], mixes()
    folds = core.make_folds(len(y), 10, groups=mix)
    young, old = age == 90, age >= 360
    retested = np.intersect1d(mix[young], mix[old])
    gains = [y[old & (mix == each)].mean() - y[young & (mix == each)].mean() for each in retested]

    def error(pieces: int) -> str:
        model = core.Pipeline([f"spline({name}, {pieces})" for name in INPUTS], core.LeastSquares())
        return fmt(core.cross_validate(model, core.load("concrete"), y, folds=folds).mean ** 0.5)

    month, quarter, year = strengths(Additive.pieces)
    return {
        "concrete_rows": fmt(len(y)),
        "concrete_pieces": fmt(Additive.pieces),
        "at_28": fmt(month),
        "at_90": fmt(quarter),
        "at_365": fmt(year),
        "straight_at_365": fmt(strengths(1)[2]),
        "straight_error": error(1),
        "spline_error": error(Additive.pieces),
        "mixes": fmt(len(np.unique(mix))),
        "old_blocks": fmt(int(np.count_nonzero(age > 180))),
        "retested": fmt(len(retested)),
        "late_gain": fmt(np.mean(gains), 2),
    }
