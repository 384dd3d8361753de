"""The models on offer. Adding one is one entry in KINDS."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import core
from app.widgets import Choice, Control, Integer, Slider

SCALINGS = {
    "standard": "standardised (mean 0, standard deviation 1)",
    "none": "left in their own units",
    "norm": "divided by their 2-norm",
    "centered-norm": "centred, then divided by their 2-norm",
}


@dataclass(frozen=True)
class Kind:
    """A core model and the controls for its parameters, which go by their names in core."""

    label: str
    make: Callable[..., core.Model]
    main: Mapping[str, Control[Any]]  # always in view
    more: Mapping[str, Control[Any]] = field(default_factory=dict)  # behind "More settings"
    convention: str = ""  # shown beside every result
    classifies: bool = False

    @property
    def controls(self) -> dict[str, Control[Any]]:
        return {**self.main, **self.more}

    @property
    def tunable(self) -> dict[str, Control[Any]]:
        return {name: c for name, c in self.controls.items() if isinstance(c, Slider | Integer)}


def _penalty(default: float, low: float, high: float) -> Slider:
    return Slider("Penalty λ", default, low, high, log=True, limits=(0, 1e300))


_DEGREE = Integer("Degree", 1, 1, 15, limits=(0, 30))
_SCALE = Choice(
    "Scaling",
    "standard",
    {
        "standard": "Standardise",
        "none": "None",
        "norm": "Divide by 2-norm",
        "centered-norm": "Centre, then 2-norm",
    },
)
_NEIGHBOURS = {"k": Integer("Neighbours k", 10, 1, 200, log=True, limits=(1, 1_000_000))}
_NEIGHBOUR_OPTIONS: dict[str, Control[Any]] = {
    "scale": _SCALE,
    "distance": Choice("Distance", "euclidean", {"euclidean": "Euclidean", "manhattan": "Manhattan"}),
    "weights": Choice("Weights", "uniform", {"uniform": "Equal", "distance": "1/distance"}),
    "ties": Choice("Tied neighbours", "share", {"share": "Share", "first": "First row wins"}),
}

KINDS = {
    "least_squares": Kind("Least squares", core.LeastSquares, {"degree": _DEGREE}, {}, "Minimises RSS."),
    "ridge": Kind(
        "Ridge",
        core.Ridge,
        {"lam": _penalty(1, 1e-3, 1e7)},
        {"degree": _DEGREE, "scale": _SCALE},
        "Minimises RSS + λ‖w‖².",
    ),
    "lasso": Kind(
        "Lasso",
        core.Lasso,
        {"lam": _penalty(1, 1e-2, 1e11)},
        {"degree": _DEGREE, "scale": _SCALE},
        "Minimises RSS + λ‖w‖₁.",
    ),
    "knn": Kind(
        "k-NN", core.NearestNeighbors, _NEIGHBOURS, _NEIGHBOUR_OPTIONS, "Averages the k nearest rows."
    ),
}
