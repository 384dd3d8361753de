"""Whether rounding, rather than the data and the penalty, would decide a penalised fit.

A penalty acts like an extra row for each column of Z, with `roots[j]` in column j. If R is the triangle of
those rows and Z together, each column of R⁻¹ mixes the features into a direction of length 1. Part of that
length is data and the rest is penalty. The same mix of the features' rounding errors says how much of it
is false.
"""

import numpy as np

from core.checks import Array, Indices, Mask
from core.linalg import lengths, triangle_of
from core.numerics.linear.exact.penalized_fits import TOLERANCES, TrainingRows, tolerance_for
from core.numerics.linear.penalized_problem import Problem
from core.numerics.linear.polynomial_basis import Basis
from core.numerics.linear.rank import ARITHMETIC
from core.numerics.linear.ridge_solvers import Narrowed, by_extra_rows, is_very_wide
from core.numerics.linear.summary import Summary

# The lasso's solver works from ZᵀZ, in which an extra row with a smaller entry keeps under five digits.
FAINTEST_ROOT = 3e-6


def is_settled(summary: Summary, basis: Basis, intercept: bool | str) -> bool:
    """Whether the summary is so clear about every feature that no penalty can hang on rounding."""
    if summary.found is None or intercept is not True:
        return False
    return basis.plain or summary.inverse is not None or bool(summary.found.all())


def penalty_roots(z: Array, lams: Array, mix: float) -> Array:
    """How firmly each λ holds a weight whose penalty weight is 1, (K, L), as the entry of an extra row of Z.

    Under the lasso a weight of 2‖z‖²/λ costs more than any fit can save, as under ridge with root λ/2‖z‖.
    """
    return np.sqrt(lams * (1 - mix)) + lams * mix / np.maximum(2 * lengths(z[:, :, None]), 1e-150)


def needs_exact_sums(rows: TrainingRows, problem: Problem, lams: Array, mix: float) -> Mask:
    """Which fits to these rows, (L,), hang on rounding. The rows can show what their summary hides."""
    summary, basis = rows.summary, rows.basis
    if is_settled(summary, basis, problem.intercept):
        unsure = loses_ties(problem, lams, mix)[0]
    else:
        unsure = ill_conditioned_fits(problem, lams, mix, np.array([len(basis.terms[0])]))[0, :, 0]
    if not basis.plain or summary.inverse is not None:
        return unsure
    faint = is_faint(problem, lams, mix)[0]
    return unsure | faint if faint.any() and rows.hides_an_input else unsure


def is_faint(problem: Problem, lams: Array, mix: float) -> Mask:
    """Where, (K, L), the penalty is so small that a feature lost in rounding might have been given weight."""
    rounding = ARITHMETIC * (problem.noise / problem.penalty_weight).sum(axis=1, keepdims=True)
    return np.asarray(rounding > TOLERANCES[0] * penalty_roots(problem.z, lams, mix))


def ill_conditioned_fits(problem: Problem, lams: Array, mix: float, counts: Indices) -> Mask:
    """Which fits could be moved too far, (K, L, C), for L penalties and the first counts[c] features."""
    summary, roots = problem.summary, penalty_roots(problem.z, lams, mix)
    powers, first = problem.basis.terms[1], int(isinstance(problem.intercept, str))
    unsure = np.zeros((*roots.shape, len(counts)), dtype=bool)
    # Most penalties would settle the fit even if the features were all the same.
    suspect = (problem.noise / problem.penalty_weight).sum(axis=1, keepdims=True) > TOLERANCES[0] * roots
    for k in suspect.any(axis=1).nonzero()[0].tolist():
        rows, p = summary.rows[k], problem.penalty_weight[k]
        used = np.ones(len(p), dtype=bool)
        # The lasso keeps out a feature that adds too little. But of many exact fits only the penalty can
        # choose, so with few rows every direction counts.
        choosy = mix == 1 and rows > len(used) + 1
        if choosy:
            used[first:] = summary[k : k + 1].independent_given(problem.intercept is True)[0] | (powers > 1)
        Z, noise, ends = problem.Z[k] * used, problem.noise[k] * used, first + counts
        if is_very_wide(*Z.shape):
            Z, p, noise = _narrowed(Z, p, noise)
            ends = np.full(len(counts), len(p))
        tolerances = [tolerance_for(rows, powers[:count]) for count in counts]
        for i in suspect[k].nonzero()[0].tolist():
            errors = fit_errors(Z, problem.z[k], noise, roots[k, i] * p, rows, 0.1 * choosy)
            unsure[k, i] = np.maximum.accumulate(np.append(0, errors))[ends] > tolerances
    return unsure | loses_ties(problem, lams, mix)[:, :, None]


def loses_ties(problem: Problem, lams: Array, mix: float) -> Mask:
    """Where, (K, L), the elastic net's ridge part is too faint to share weights among dependent columns."""
    lost = np.zeros((len(problem.z), len(lams)), dtype=bool)
    if 0 < mix < 1 and not problem.well_conditioned:
        faint = np.sqrt(lams * (1 - mix))[:, None] * problem.penalty_weight[:, None] < FAINTEST_ROOT
        faint &= problem.live[:, None]
        for k, i in np.argwhere(faint.sum(axis=2) > 1).tolist():
            Z = problem.Z[k][:, faint[k, i]]
            lost[k, i] = np.linalg.matrix_rank(Z, tol=FAINTEST_ROOT) < Z.shape[1]
    return lost


def fit_errors(Z: Array, z: Array, noise: Array, roots: Array, rows: float, faintest: float) -> Array:
    """How far rounding could move the fit along the direction that each column adds, (D,), as shares of ‖z‖.

    Z is (M, D) and noise is the length of each column's error. The fit goes along a direction as far as z
    does, or could through the false part or by chance, but not at all if it has less data than `faintest`.
    Costs O(D³).
    """
    with np.errstate(all="ignore"):
        inverse = _inverse(Z, roots)
        false, directions = noise @ np.abs(inverse), Z @ inverse
        data = lengths(directions) + false
        along = np.abs(z @ directions) / (lengths(z[:, None])[0] or 1.0) + false + data / np.sqrt(rows)
        return np.where(data < faintest, 0.0, np.nan_to_num(false * along, nan=np.inf))


def are_weights_sure(problem: Problem, lam: float, w: Array) -> bool:
    """Whether rounding leaves ridge's weights w alone. Between duplicates it can move them and not the fit.

    Errors E in the columns change w by (RᵀR)⁻¹Eᵀr, for the residual r. Rows of zeros have no errors.
    """
    z, noise, roots = problem.z[0], problem.noise[0], np.sqrt(lam) * problem.penalty_weight[0]
    size = lengths(z[:, None])[0]
    allowed = tolerance_for(problem.summary.rows[0], problem.basis.terms[1]) * max(np.abs(w).max(), size)
    with np.errstate(all="ignore"):
        if size * (noise @ (1 / roots)) / roots.min() <= allowed:  # The penalty alone would hold the weights.
            return True
        Z = problem.Z[0]
        if is_very_wide(*Z.shape):
            Z, p, noise = _narrowed(Z, problem.penalty_weight[0], noise)
            roots = np.sqrt(lam) * p
            w = by_extra_rows(Z[None], z[None], roots[None])[0]
        pull = noise * lengths(np.concatenate([(z - Z @ w) * Z.any(axis=1), roots * w])[:, None])
        inverse = _inverse(Z, roots)
        return bool((np.abs(inverse @ inverse.T) @ pull).max() <= allowed)


def _narrowed(Z: Array, p: Array, noise: Array) -> tuple[Array, Array, Array]:
    """Few columns that stand for a very wide Z, with their penalty weights and their band's largest error."""
    narrow = Narrowed.of(Z, p)
    errors = [np.full(Q.shape[1], noise[own].max()) for own, Q in narrow.bands]
    return narrow.Z, narrow.penalty_weight, np.concatenate(errors)


def _inverse(Z: Array, roots: Array) -> Array:
    extra = np.diag(np.clip(roots, 1e-100, 1e100))
    return np.asarray(np.linalg.inv(triangle_of(np.concatenate([extra, Z]))), dtype=float)
