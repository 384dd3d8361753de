"""Forward, backward and combined stepwise searches, one move at a time."""

from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

import core
from app.lessons.concrete import NAMES, PLACES, concrete, feature_plot
from app.lessons.feature_selection.subsets import ERRORS, cloud_plot, subsets
from app.widgets import Choice, Figure, Scene, Stepper, Try, View, fmt
from app.widgets.stepper import END
from core import textbook


class Move(NamedTuple):
    feature: int
    added: bool
    fits: int  # how many candidates were compared in choosing it


@cache
def searched(search: str) -> tuple[list[Move], list[int]]:
    """A search's moves, and the subsets that it stood on from its start."""
    start = tuple(range(len(NAMES))) if search == "backward" else ()
    route, moves = [start, *(step.subset for step in core.search_subsets(*concrete(), search).steps)], []
    for before, after in pairwise(route):
        (feature,), added = set(before) ^ set(after), len(after) > len(before)
        adds, drops = len(NAMES) - len(before) if added else 0, 0 if search == "forward" else len(before)
        moves.append(Move(feature, added, adds + drops))
    return moves, [subsets().all.index(subset) for subset in route]


def options_from(subset: int, adding: bool) -> dict[int, float]:
    """The error after adding each unused feature, or after dropping each used one."""
    every = subsets()
    used = set(every.all.features(subset))
    movable = (j for j in range(len(NAMES)) if (j not in used) == adding)
    return {j: every.errors[every.all.index([*used ^ {j}])] for j in movable}


def example(search: str, moves: int) -> dict[str, float]:
    table = core.load("concrete")
    X = np.column_stack([table[name] for name in core.DATASETS["concrete"].features])
    y = table["compressive_strength"]
    if search == "forward":
        route = list(textbook.forward_stepwise(X, y))
    elif search == "backward":
        route = list(textbook.backward_stepwise(X, y))
    else:
        route = list(textbook.combined_stepwise(X, y))
    return {"RMSE now": np.sqrt(textbook.subset_rss(X, y, route[moves]) / len(y))}


class Greedy(Figure):
    title = "One greedy move at a time"
    code = (
        textbook.forward_stepwise,
        textbook.backward_stepwise,
        textbook.combined_stepwise,
        textbook.stepwise_options,
        textbook.subset_rss,
    )
    faster_route = True
    tries = (
        Scene("Forward’s first choice", step=1),
        Scene("Backward goes wrong elsewhere", search="backward", step=5),
        Scene("Combined undoes a mistake", search="both", step=6),
        Try("Run forward to the end", search="forward", step=END),
    )

    search = Choice("Search", "forward", {"forward": "forward", "backward": "backward", "both": "combined"})
    step = Stepper("Move", 5, per_second=1)

    def draw(self, view: View) -> None:
        every, (made, route) = subsets(), searched(self.search)
        moves = view.step("step", len(route) - 1)
        here, walked = route[moves], route[: moves + 1]
        size, error = int(every.sizes[here]), every.errors[here]
        best = every.best[size]
        view.example(example, search=self.search, moves=moves)
        plot = cloud_plot(view, alpha=0.16)
        plot.line(
            every.sizes[walked],
            every.errors[walked],
            role="other",
            dash="dashed",
            width=2,
            label="search",
            label_at=None,
        )
        plot.points(every.sizes[walked], every.errors[walked], role="other", marker="circle", size=7, alpha=1)
        plot.points(size, error, role="other", marker="circle", size=18, hollow=True)
        self._draw_candidates(view, route, moves)

        view.readout("RMSE now", error, "MPa", role="other")
        view.readout("Best of this size", every.errors[best], "MPa", role="fit")
        holds = f"Now using: {every.names[here]}"
        if moves == 0:
            view.formula(f"Start: RMSE {fmt(error, 4)}", holds)
            view.says = (
                f"The search starts with {'every feature' if size else 'no features'}. "
                "Compare its options, and take a step."
            )
            return
        move = made[moves - 1]
        change = f"RMSE {fmt(every.errors[route[moves - 1]], 4)} → {fmt(error, 4)}"
        view.formula(f"{'Add' if move.added else 'Drop'} {NAMES[move.feature]}: {change}", holds)
        if moves == len(route) - 1:
            view.says = (
                f"It stops because nothing is left to {'add' if size else 'drop'}. It compared "
                f"{sum(each.fits for each in made)} fits, where trying all subsets takes {len(every.sizes)}."
            )
        elif here != best:
            view.says = f"The search has missed the best subset of size {size}, which is {every.names[best]}."
        elif self.search == "both" and not move.added:
            view.says = (
                f"The later features have made {NAMES[move.feature]} almost redundant. Dropping it beats the "
                f"earlier subset of size {size}, and gives the best one."
            )
        else:
            view.says = f"No subset of size {size} does better than this one."

    def _draw_candidates(self, view: View, route: list[int], moves: int) -> None:
        """The options that the latest move was chosen from; at the start, those of the first move."""
        every, at = subsets(), max(moves - 1, 0)
        move = searched(self.search)[0][at]
        after = options_from(route[at], move.added)
        options, errors = list(after), np.array(list(after.values()))
        verb = "adding" if move.added else "dropping"
        plot = feature_plot(view, "options", f"RMSE after {verb} it (MPa)", (ERRORS[0], 18.2), height=340)
        plot.options["title"] = "The options"
        plot.vline(every.errors[route[at]], dash="dashed", label="before the move")
        plot.segments(
            every.errors[route[at]], PLACES[options], errors, PLACES[options], role="train", alpha=0.5
        )
        plot.points(errors, PLACES[options], size=9)
        others = np.delete(PLACES, options)
        plot.text(
            18.2,
            others,
            ["already in" if move.added else "already out"] * len(others),
            role="muted",
            side="left",
        )
        if moves:
            plot.points(
                errors[options.index(move.feature)],
                PLACES[move.feature],
                role="other",
                marker="circle",
                size=13,
                alpha=1,
                label="chosen",
            )
        plot.text(
            np.maximum(errors, every.errors[route[at]]),
            PLACES[options],
            [f"{e:.2f}" for e in errors],
            role="muted",
            side="right",
        )
