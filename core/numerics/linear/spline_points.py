"""Where to evaluate splines to add them up over the rows of B folds: at the rows, or at fewer points.

Between two knots, a product of two splines of one input is a polynomial of degree 6. Its values at 7 points
then settle its sum over any number of rows, with weights that come from the rows' sums of powers.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.checks import Array, Indices
from core.data.column import Column
from core.jobs import Job, lastly, mapping, mostly

NODES = np.cos(np.pi * (np.arange(7) + 0.5) / 7)  # Chebyshev's, from −1 to 1
FROM_POWERS = np.linalg.inv(np.vander(NODES, increasing=True))


class Points(NamedTuple):
    """n points at which to evaluate a function f. Over the rows, Σ f = Σ weights f and Σ yf = Σ targets f."""

    x: Array  # (d, n): the splines' inputs
    fixed: Array  # (m, n): the constant and the other features
    weights: Array  # (2, B, n): for each fold's training rows, then for its held-out rows
    targets: Array  # (2, B, n)


def training_and_held(by_fold: Array) -> Array:
    """From sums over each of B folds and the other rows, (B + 1, ...), those of each side: (2, B, ...)."""
    count = len(by_fold) - 1
    training = (1 - np.eye(count, count + 1)) @ by_fold.reshape(count + 1, -1)
    return np.array([training.reshape(by_fold[:count].shape), by_fold[:count]])


def at_rows(inputs: Sequence[Column], fixed: Array, y: Array, fold: Indices, B: int, rows: Indices) -> Points:
    """Some rows themselves. `fold`, (N,), says which of the B folds holds each out."""
    held = fold[rows] == np.arange(B)[:, None]
    weights = np.array([~held, held], dtype=float)
    return Points(np.array([x.values[rows] for x in inputs]), fixed[:, rows], weights, weights * y[rows])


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


def standing_in(x: Column, edges: Array, knots: list[Array], y: Array, fold: Indices) -> Job[list[Points]]:
    """For each set of knots, (B, K), points that stand in for the rows of a single input. Costs O(N)."""
    cell, starts = np.empty(len(x), dtype=np.intp), x.values.searchsorted(edges[:-1], sorter=x.order)
    cell[x.order] = np.arange(len(starts)).repeat(np.diff(starts, append=len(x)))
    t, terms, sets = _across(x.values, edges, cell), np.array([np.ones(len(y)), y]), len(knots[0]) + 1
    group = cell * sets + fold

    def next_power(_: int) -> Array:
        sums = [np.bincount(group, each, len(starts) * sets).reshape(-1, sets) for each in terms]
        terms[:] *= t
        return np.hstack(sums)

    weights = np.stack((yield from mostly(mapping(range(len(NODES)), next_power))), axis=2) @ FROM_POWERS
    return (yield from lastly(mapping(knots, lambda each: _between_knots(weights, edges, each))))


def _between_knots(weights: Array, edges: Array, knots: Array) -> Points:
    """Move each fold's weights and targets, (cells, 2B + 2, 7), to the nodes between these knots alone."""
    kept = np.array(sorted({0, len(edges) - 1, *edges.searchsorted(knots.ravel()).tolist()}))
    t = _across(_nodes(edges), edges[kept], np.arange(len(kept) - 1).repeat(np.diff(kept))[:, None])
    powers = np.vander(t.ravel(), len(NODES), increasing=True).reshape(*t.shape, -1)
    by_fold = (np.add.reduceat(weights @ powers, kept[:-1]) @ FROM_POWERS).swapaxes(0, 1)
    x = _nodes(edges[kept]).reshape(1, -1)
    return Points(x, np.ones_like(x), *map(training_and_held, by_fold.reshape(2, -1, x.size)))


def _nodes(edges: Array) -> Array:
    return edges[:-1, None] + np.diff(edges)[:, None] * ((NODES + 1) / 2)


def _across(x: Array, edges: Array, cell: Indices) -> Array:
    """Where x is in its cell between two edges, from −1 to 1."""
    return (x - edges[cell]) / (np.diff(edges) / 2)[cell] - 1
