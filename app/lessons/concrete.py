"""The batches of concrete that several lessons share, under short names."""

from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np

import core
from app.widgets import Plot, View
from core.checks import Array, Indices

NAMES = ("cement", "slag", "fly ash", "water", "plasticiser", "gravel", "sand", "age")
PLACES = -np.arange(len(NAMES), dtype=float)  # the first feature on top


@cache
def concrete() -> tuple[Array, Array]:
    """The ingredients and age of each batch, (1030, 8), and its strength in MPa."""
    table, about = core.load("concrete"), core.DATASETS["concrete"]
    return np.column_stack([table[name] for name in about.features]), table[about.target]


@cache
def mixes() -> Indices:
    """A number for each batch, shared by those of one recipe. To split a mix between parts would leak."""
    return core.same_rows(core.load("concrete"), core.DATASETS["concrete"].features[:7])


def one_of_each_mix(seed: int) -> Indices:
    """The rows in a shuffled order, without any whose mix has come up before."""
    shuffled = np.random.default_rng(seed).permutation(len(mixes()))
    _, first = np.unique(mixes()[shuffled], return_index=True)
    return shuffled[np.sort(first)]


def named(features: Iterable[int], among: Sequence[str] = NAMES) -> str:
    """Features in a sentence: cement, slag and age."""
    names = [among[j] for j in features] or ["nothing"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def feature_plot(view: View, key: str, label: str, ends: tuple[float, float], height: int = 300) -> Plot:
    """A plot with a row for each feature, at PLACES."""
    rows = dict(zip(PLACES.tolist(), NAMES, strict=True))
    return view.plot(key, label, "Feature", x_range=ends, y_range=(-7.6, 0.6), y_ticks=rows, height=height)
