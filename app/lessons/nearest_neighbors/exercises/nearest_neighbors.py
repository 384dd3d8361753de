"""The mean target of a query's k nearest rows."""

import numpy as np

import core
from app.exercises import Case, Cases, Curve, Exercise, Function, mistake, samples
from app.exercises.samples import WAVE, numbers, scatter
from app.widgets import Plot, View
from core.checks import Array


def _model(X: Array, y: Array, k: int, distance: str = "euclidean") -> core.NearestNeighbors:
    return core.NearestNeighbors(k, scale="none", distance=distance, ties="first").fit(X, y)


class NearestNeighbors(Exercise):
    def reference(self, X: Array, y: Array, query: Array, k: int) -> float:
        return _model(X, y, k).predict(query[None])[0]

    def cases(self, rng: np.random.Generator) -> Cases:
        yield Case([[0, 0], [1, 2], [5, 5]], [10, 20, 60], [1, 1], 2)
        yield Case([[1], [4], [6]], [3, 8, 5], [4], 1, note="The query is one of the rows.")
        yield Case([[2, 2], [0, 3], [6, 1]], [1, 5, 9], [0, 0], 1, note="The nearest row is on a diagonal.")
        yield Case([[0, 1], [3, 1], [2, 7]], [2, 4, 9], [1, 1], 3, note="With k = N, every row counts.")
        for rows, inputs, k in (6, 2, 3), (12, 3, 4), (40, 5, 7):
            yield Case(numbers(rng, rows, inputs), numbers(rng, rows), numbers(rng, inputs), k)

    @mistake("That uses a sum for a mean. Average the neighbours' targets.")
    def sum_for_mean(self, X: Array, y: Array, query: Array, k: int) -> float:
        return k * self.reference(X, y, query, k)

    @mistake("Those are the k farthest rows. np.argsort puts the smallest first, so take from the front.")
    def farthest(self, X: Array, y: Array, query: Array, k: int) -> float:
        return y[_model(X, y, len(y)).neighbors(query).rows[-k:]].mean()

    @mistake("That is the Manhattan distance. Square the differences, add them up, and take the root last.")
    def manhattan(self, X: Array, y: Array, query: Array, k: int) -> float:
        return _model(X, y, k, "manhattan").predict(query[None])[0]

    @mistake("That averages the neighbours' distances. Use those to choose the rows, then average their y.")
    def distances(self, X: Array, y: Array, query: Array, k: int) -> float:
        return _model(X, y, k).neighbors(query).distances[:k].mean()

    def curve(self, f: Function) -> Curve:
        queries = np.linspace(0.003, 3.993, 200)  # none lies midway between two rows, where they would tie
        return queries, [f(samples.X[:, None], WAVE, query, 4) for query in queries[:, None]]

    def backdrop(self, view: View) -> Plot:
        return scatter(view, WAVE, "The prediction at every query, with k = 4")
