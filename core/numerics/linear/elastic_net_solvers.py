"""The elastic net's weights: minimise ‖z − Zw‖² + Σ c_j w_j² + 2 Σ b_j |w_j|.

The plain route is the lasso's solver, with an extra row √c_j for each weight. But those rows change with λ,
so no one path serves two λ. The fast route guesses which weights are in use, by carrying on the path so
far. A guess is kept only if it meets the optimality conditions.
"""

import numpy as np

from core.checks import Array, Mask
from core.jobs import Job, for_each, listing, silently
from core.linalg import lengths
from core.numerics.linear.active_set_guess import ROUNDS, ActiveSets, guess_active_set
from core.numerics.linear.lasso_solvers import solving_lasso
from core.numerics.linear.penalized_problem import Problem

FAINTEST = 1e-7  # With a smaller c, a guess among dependent features could have few right digits.
TOGETHER = 30_000  # Problems that hold about this many numbers in all are guessed at together.


def solving_elastic_net(problem: Problem, lams: Array, mix: float) -> Job[Array]:
    """The w, (K, L, D), that minimise ‖z − Zw‖² + λ(mix‖p × w‖₁ + (1 − mix)‖p × w‖²), for 0 < mix < 1."""
    Z, z, p = problem.Z, problem.z, problem.penalty_weight
    K, _, D = Z.shape
    b = np.minimum(lams[:, None] * mix / 2, 1e300 / np.maximum(p[:, None], 1)) * p[:, None]
    c = np.minimum(np.sqrt(lams[:, None] * (1 - mix)) * p[:, None], 1e150) ** 2
    c = np.where(problem.live[:, None], c, 1.0)
    firm: Mask = (c.min(axis=2) >= FAINTEST) | problem.well_conditioned
    order, step = np.argsort(-lams), max(TOGETHER // Z.size, 1)
    sets, weights = ActiveSets(Z, z, len(lams)), np.zeros((K, len(lams), D))
    correlations = sets.target[:, None].repeat(len(lams), axis=1)  # Zᵀ(z − Zw)

    def solving(first: int) -> Job[None]:
        some, known = order[first : first + step], order[max(first - 2, 0) : first]
        if first:
            weights[:, some], correlations[:, some] = _carried_on(
                weights[:, known], correlations[:, known], lams[known], lams[some]
            )
        k, i = firm[:, some].nonzero()
        i, unsolved = some[i], np.zeros_like(firm)
        unsolved[:, some] = True
        rounds = guess_active_set(sets, k, b[k, i], c[k, i], weights[k, i], correlations[k, i])
        for solved, w, correlation in (yield from silently(listing(rounds, ROUNDS))):
            at = k[solved], i[solved]
            weights[at], correlations[at], unsolved[at] = w, correlation, False
        yield from for_each(np.argwhere(unsolved).tolist(), repairing)

    def repairing(place: list[int]) -> Job[None]:
        k, i = place
        weights[k, i] = yield from as_a_lasso(Z[k], z[k], b[k, i], c[k, i], weights[k, i] != 0)
        correlations[k, i] = (z[k] - Z[k] @ weights[k, i]) @ Z[k]

    yield from for_each(range(0, len(lams), step), solving)
    return weights


def _carried_on(w: Array, correlation: Array, known: Array, lams: Array) -> tuple[Array, Array]:
    """Roughly the weights and correlations at `lams`, (K, L, D), from those at one or two larger λ.

    Both w and correlation / λ go on in a straight line against log λ, for one step at most.
    """
    logs = np.log(known)
    ahead = np.minimum((logs[-1] - np.log(lams)) / max(logs[0] - logs[-1], 1e-3), 1.0)[:, None]
    older, newer = correlation[:, :1] * (known[-1] / known[0]), correlation[:, -1:]
    return (
        np.where(w[:, -1:], w[:, -1:] + ahead * (w[:, -1:] - w[:, :1]), 0.0),
        (newer + ahead * (newer - older)) * (lams / known[-1])[:, None],
    )


def as_a_lasso(Z: Array, z: Array, b: Array, c: Array, likely: Mask) -> Job[Array]:
    """The weights of one problem, by the lasso's solver.

    With many more features than rows it starts from the `likely` ones, and lets in those that break their
    condition, so that it needs no extra row for a feature that stays out.
    """
    M, D = Z.shape
    w, used = np.zeros(D), likely | (D <= 2 * M)
    while True:
        if used.any():
            A = np.concatenate([Z[:, used], np.diag(np.sqrt(c[used]))])
            length, target = np.maximum(lengths(A), 1.0), np.append(z, np.zeros(A.shape[1]))
            job = solving_lasso((A / length)[None], target[None], (b[used] / length)[None], np.array([2.0]))
            w[used] = (yield from silently(job))[0, 0] / length
        excess = (np.abs((z - Z @ w) @ Z) - b) * ~used
        if not (excess > 0).any():
            return w
        keenest = np.argsort(-excess)[: max(M, np.count_nonzero(used))]
        used[keenest[excess[keenest] > 0]] = True
