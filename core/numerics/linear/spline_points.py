"""Where to evaluate splines to add them up over the rows of B folds: at the rows, or at fewer points.

Between two knots, a product of two splines of one input is a polynomial of degree 6. Its values at 7 points
then settle its sum over any number of rows, with weights that come from the rows' sums of powers.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from core.checks import Array, Indices
from core.data.column import Column
from core.jobs import Job

NODES = np.cos(np.pi * (np.arange(7) + 0.5) / 7)  # Chebyshev's, from −1 to 1
FROM_POWERS = np.linalg.inv(np.vander(NODES, increasing=True))
CHUNK = 128 * len(NODES)  # points at a time


class Points(NamedTuple):
    """n points at which to evaluate a function f. Over the rows, Σ f = Σ weights f and Σ yf = Σ targets f."""

    x: Array  # (d, n): the splines' inputs
    fixed: Array  # (m, n): the constant and the other features
    weights: Array  # (2, B, n): for each fold's training rows, then for its held-out rows
    targets: Array  # (2, B, n)


def training_and_held(by_fold: Array) -> Array:
    """From sums over each of B folds and the other rows, (B + 1, ...), those of each side: (2, B, ...)."""
    count = len(by_fold) - 1
    return np.array([np.tensordot(1 - np.eye(count, count + 1), by_fold, 1), by_fold[:count]])


def at_rows(
    inputs: Sequence[Column], fixed: Array, y: Array, fold: Indices, members: list[Indices]
) -> Iterator[Points]:
    """The rows themselves. `members` lists each fold's, then the other rows; `fold`, (N,), says which."""
    order, count = np.concatenate(members), len(members) - 1
    for start in range(0, len(y), CHUNK):
        rows = order[start : start + CHUNK]
        held = fold[rows] == np.arange(count)[:, None]
        weights = np.array([~held, held], dtype=float)
        yield Points(np.array([x.values[rows] for x in inputs]), fixed[:, rows], weights, weights * y[rows])


def cell_edges(x: Column, knots: Sequence[Array]) -> Array | None:
    """All these knots, each (B, K), and the ends of x, if points between them can stand in for the rows.

    They can't if rounding would move them far within a piece, or if they would lie far beyond a fold's knots.
    """
    low, high = x.values[x.order[[0, -1]]]
    for each in knots:
        gaps = each[:, 1:] - each[:, :-1]
        beyond = (each[:, 0] - low > 30 * gaps[:, 0]) | (high - each[:, -1] > 30 * gaps[:, -1])
        if beyond.any() or gaps.min() < 1e-5 * max(-low, high):
            return None
    edges = np.array(sorted({low, high}.union(*(each.ravel().tolist() for each in knots))))
    return edges if len(NODES) * len(edges) < len(x) else None


def summing_powers(x: Column, edges: Array, y: Array, fold: Indices, count: int) -> Job[list[Points]]:
    """Seven points between each two edges, which stand in for the rows of a single input. Costs O(N)."""
    cells, middle, half = len(edges) - 1, edges[1:] / 2 + edges[:-1] / 2, np.diff(edges) / 2
    cell = np.empty(len(x), dtype=np.intp)
    starts = x.values.searchsorted(edges[:-1], sorter=x.order)
    cell[x.order] = np.arange(cells).repeat(np.diff(starts, append=len(x)))
    t, group = (x.values - middle[cell]) / half[cell], fold * cells + cell
    sums, terms = np.empty((2, (count + 1) * cells, len(NODES))), np.array([np.ones(len(y)), y])
    for power in range(len(NODES)):
        sums[:, :, power] = [np.bincount(group, each, sums.shape[1]) for each in terms]
        terms *= t
        yield power / len(NODES)
    weights, targets = map(training_and_held, (sums @ FROM_POWERS).reshape(2, count + 1, -1))
    nodes = (middle[:, None] + half[:, None] * NODES).reshape(1, -1)
    chunks = (np.s_[..., start : start + CHUNK] for start in range(0, nodes.size, CHUNK))
    return [Points(nodes[some], np.ones_like(nodes[some]), weights[some], targets[some]) for some in chunks]
