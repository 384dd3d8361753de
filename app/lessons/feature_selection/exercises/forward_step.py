"""One step of forward selection, plotted as the RSS along the whole search."""

import numpy as np

import core
from app.exercises import Case, Cases, Curve, Exercise, Function, mistake
from app.exercises.samples import numbers
from app.widgets import Plot, View
from core.checks import Array


class _Columns(list[int]):
    """Column numbers, which reach the student as a list and not as an array of floats."""


def _scores(X: Array, y: Array, chosen: list[int]) -> dict[int, float]:
    """The RSS after adding each column that is left."""
    fits = core.all_subsets(X, y)
    return {j: fits.rss[fits.index([*chosen, j])] for j in range(X.shape[1]) if j not in chosen}


def _least(scores: dict[int, float]) -> int:
    return min(scores, key=scores.__getitem__)


def _with_twins(rng: np.random.Generator, rows: int, columns: int) -> tuple[Array, Array]:
    """Inputs whose second column nearly repeats the first, and a target that leans on both."""
    X = numbers(rng, rows, columns)
    X[:, 1] = (X[:, 0] + numbers(rng, rows) / 10).round(1)
    return X, (3 * X[:, 0] + X[:, 2:] @ np.linspace(0.4, 1.5, columns - 2) + numbers(rng, rows) / 10).round(1)


class ForwardStep(Exercise):
    dotted = True

    def reference(self, X: Array, y: Array, chosen: list[int]) -> int:
        return _least(_scores(X, y, chosen))

    def cases(self, rng: np.random.Generator) -> Cases:
        small = [[1, 0], [0, 1], [1, 2], [0, 4]], [0, 2, 5, 8]
        yield Case(*small, _Columns())
        yield Case(*small, _Columns([1]), note="Only one column is left.")
        yield Case(*_with_twins(rng, 7, 3), _Columns([0]), note="Column 1 nearly repeats column 0.")
        for chosen in [], [2], [0, 3], [4, 1, 0]:
            yield Case(*_with_twins(rng, 12, 5), _Columns(chosen))

    @mistake("That is the worst column. A smaller RSS is better, so take the minimum.")
    def worst(self, X: Array, y: Array, chosen: list[int]) -> int:
        return _least({j: -rss for j, rss in _scores(X, y, chosen).items()})

    @mistake("That column is the best on its own. Score each one together with those already chosen.")
    def alone(self, X: Array, y: Array, chosen: list[int]) -> int:
        return _least({j: rss for j, rss in _scores(X, y, []).items() if j not in chosen})

    @mistake("That is the best column's place among those that are left. Return its number in X.")
    def position(self, X: Array, y: Array, chosen: list[int]) -> int:
        return list(_scores(X, y, chosen)).index(self.reference(X, y, chosen))

    @mistake("That is the best RSS. Return the number of the column that gives it.")
    def score(self, X: Array, y: Array, chosen: list[int]) -> float:
        return min(_scores(X, y, chosen).values())

    def curve(self, f: Function) -> Curve:
        X, y = _with_twins(np.random.default_rng(1), 30, 6)
        fits = core.all_subsets(X, y)
        chosen: list[int] = []
        for _ in range(6):
            chosen.append(int(f(X, y, chosen)))
        return np.arange(7), [fits.rss[fits.index(sorted({*chosen[:size]}))] for size in range(7)]

    def backdrop(self, view: View) -> Plot:
        return view.plot("result", "Steps taken", "RSS", title="A whole forward search", height=240)
