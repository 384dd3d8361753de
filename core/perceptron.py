"""The perceptron: go through the rows, and move the boundary at each mistake."""

from typing import Any

import numpy as np

from core.checks import Array, check_number, check_whole, counted
from core.classifier import LinearClassifier, hard_threshold
from core.costs import check_zeros_and_ones
from core.errors import InputError
from core.iterative import Frame
from core.jobs import Job, run
from core.summary import Summary
from core.trace import History, Trace, check_start


def train_perceptron(
    H: Any, y: Any, start: Any = None, step: float = 1.0, max_iterations: int | None = None
) -> Trace:
    """Run the perceptron on features H, (N, D), and labels y, 0 or 1. The trace has a step for each mistake.

    `max_iterations` counts passes through the rows. None allows 1,000, or fewer when there are over 500 rows.
    """
    return run(correcting(*check_zeros_and_ones(H, y), start, step, max_iterations))


def correcting(H: Array, y: Array, start: Any, step: float, max_iterations: int | None) -> Job[Trace]:
    """Predict ŷ = 1 where wᵀh ≥ 0 and 0 elsewhere. At each mistake, w ← w + η (y − ŷ) h.

    It ends when a whole pass makes no mistake. The cost that it records is the number of rows that the
    weights get wrong. A pass costs O(ND).
    """
    w, step = check_start(start, H.shape[1]), check_number(step, "step", above=0)
    limit, positive = _passes_allowed(max_iterations, H, step), y == 1
    history = History(w, lambda w: float(np.count_nonzero((H @ w >= 0) != positive)), H.size)
    began: dict[bytes, int] = {}
    for number in range(1, limit + 1):
        if len(began) > 10_000:
            began.clear()
        if (first := began.setdefault(w.tobytes(), number)) < number:
            message = (
                f"Pass {number:,} would start from the same weights as pass {first:,}, so it cycles for ever."
            )
            return history.end("cycle", f"{message} No boundary separates these classes.", number - 1)
        row, ahead, updates = 0, 128, history.updates
        while row < len(H):
            # The weights only change at a mistake, so the rows up to the next one can be checked together.
            wrong = hard_threshold(H[row : row + ahead] @ w) != y[row : row + ahead]
            skip = int(wrong.argmax())
            if wrong[skip]:
                row += skip
                before, w = w, w + (step if y[row] else -step) * H[row]
                history.add(w, before=before, eta=step, row=row)
                row, ahead = row + 1, max(ahead // 2, 128)
            else:
                row, ahead = row + ahead, min(2 * ahead, 4096)
            yield (number - 1) / limit
        if history.updates == updates:
            message = f"Converged after {counted(updates, 'update')}: a whole pass made no mistake."
            return history.end("converged", message, number)
    message = (
        f"Stopped at the limit of {limit:,} pass{'es' * (limit != 1)}, before a pass without mistakes. "
        "If the classes overlap, there never will be one."
    )
    return history.end("limit", message, limit)


def _passes_allowed(max_iterations: int | None, H: Array, step: float) -> int:
    largest = float(np.abs(H).max())
    if step * largest * largest > 1e250:
        raise InputError("The step and features are too large for the computer's numbers. Scale them down.")
    if max_iterations is None:
        return min(max(500_000 // len(H), 5), 1000)
    return check_whole(max_iterations, "max_iterations", least=0)


class Perceptron(LinearClassifier):
    """The perceptron on scaled features, taking the rows in order. It gives labels, but no probabilities."""

    def __init__(
        self,
        degree: int = 1,
        scale: str = "standard",
        start: Any = None,
        step: float = 1.0,
        max_iterations: int | None = None,
    ) -> None:
        self.degree = degree
        self.scale = scale
        self.start = start
        self.step = step
        self.max_iterations = max_iterations

    def iterating(self, frame: Frame, summary: Summary, H: Array, y: Array) -> Job[Trace]:
        Z = yield from frame.building(H)
        return (yield from correcting(Z, y, self.start, self.step, self.max_iterations))
