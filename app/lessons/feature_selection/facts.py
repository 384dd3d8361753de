"""The numbers that the prose quotes."""

from itertools import combinations

import numpy as np

import core
from app.lessons.concrete import NAMES, concrete, mixes, named
from app.lessons.feature_selection.criteria import ALL, CRITERIA, winners
from app.lessons.feature_selection.subsets import SIZES, subsets
from app.widgets import fmt
from core import textbook

# Five rows of the features A, B and C. The target is B + C, of which A is a rough copy.
X = np.array([[3.0, 0, 2], [4, 4, 1], [5, 1, 5], [7, 5, 2], [9, 3, 5]])
Y = np.array([2.0, 5, 6, 7, 8])


def facts() -> dict[str, str]:
    return _three_features() | _counts() | _one_more_feature() | _shared_weight() | _real_case()


def _three_features() -> dict[str, str]:
    rows, written = [], {}
    for subset in (subset for size in range(4) for subset in combinations(range(3), size)):
        rss = fmt(round(textbook.subset_rss(X, Y, subset), 1))
        rows.append(f"| {named(subset, 'ABC')} | {len(subset)} | {rss} |")
        written["rss_" + "".join("abc"[j] for j in subset)] = rss
    return written | {"subset_rows": "\n".join(rows)}


def _counts() -> dict[str, str]:
    return {
        "count_rows": "\n".join(f"| {D} | {2**D:,} | {sum(range(D + 1)):,} |" for D in (8, 20, 40)),
        "subsets": fmt(len(subsets().sizes)),
        "triples": fmt(np.sum(subsets().sizes == 3)),
        "batches": fmt(ALL),
    }


def _one_more_feature() -> dict[str, str]:
    rss, p, N = np.array([200, 188]), np.array([3, 4]), 50
    small, big = textbook.mallows_cp(rss, p, N, variance=4)
    return {
        "cp_small": fmt(small),
        "cp_big": fmt(big),
        "gain": fmt(-np.diff(textbook.least_squares_aic(rss, 3, N))[0]),
        "bic_charge": fmt(np.diff(textbook.least_squares_bic(200, p, N))[0]),
        "aic_fall": fmt(-np.diff(textbook.least_squares_aic(rss, p, N))[0]),
        "bic_rise": fmt(np.diff(textbook.least_squares_bic(rss, p, N))[0], 2),
    }


def _shared_weight() -> dict[str, str]:
    return {
        "one_sided": fmt(textbook.weight_sizes([60, 0]).squared),
        "shared": fmt(textbook.weight_sizes([30, 30]).squared),
    }


def _real_case() -> dict[str, str]:
    best, sizes = winners(ALL), SIZES[1:].tolist()
    folds = core.make_folds(ALL, 10, groups=mixes())
    sweep = core.tune(core.Subset(search="all"), "size", sizes, *concrete(), folds=folds, loss="rmse")
    errors = dict(zip(sizes, sweep.mean.round(2), strict=True))
    scores = {criterion: best.scores(criterion, np.asarray(SIZES + 1, dtype=float)) for criterion in CRITERIA}
    return {f"{criterion}_size": str(score.argmin()) for criterion, score in scores.items()} | {
        "aic_lead": fmt(np.diff(np.sort(scores["aic"]))[0], 1),
        "case_rows": "\n".join(
            f"| {size} | {named(best.subsets[size])} | {errors[size]:.2f} |" for size in (3, 4, 5, 6, 7)
        ),
        "full_error": f"{errors[len(NAMES)]:.2f}",
        "five": named(best.subsets[5]),
        "skipped": named(j for j in range(len(NAMES)) if j not in best.subsets[5]),
        "five_error": f"{errors[5]:.2f}",
    }
