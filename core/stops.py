"""Telling whoever asked for a validation about the fits in it that reached no optimum."""

import warnings
from collections import Counter
from collections.abc import Iterable
from contextvars import ContextVar, copy_context
from typing import TypeVar

from core.checks import counted
from core.jobs import Job

T = TypeVar("T")

WORDING = {
    "diverged": "diverged, which leaves no score. Use a smaller step, or scale the features.",
    "limit": "reached the limit of iterations before converging. The scores are of those unfinished fits.",
    "cycle": "went round in a cycle, since no boundary separates the classes. The scores are of where it "
    "stopped.",
    "separable": "found separable classes, which have no finite optimum. The scores are of where it stopped: "
    "add a penalty (λ > 0).",
    "rounding": "was stopped by a value far from the rest of its column. If that stands for a missing value, "
    "leave its row out.",
}

_tally: ContextVar[Counter[str]] = ContextVar("tally")


class FitWarning(UserWarning):
    """A solver stopped without reaching an optimum."""


def report_stop(reason: str) -> None:
    """Count a fit that stopped for this reason, in the innermost job that is `noting_stops`."""
    _tally.get(Counter())[reason] += 1


def noting_stops(job: Job[T]) -> Job[tuple[T, tuple[str, ...]]]:
    """The job's result, and a sentence for each reason why some of its fits stopped short.

    The job runs in a context of its own, so jobs that take turns never see each other's counts.
    """
    tally: Counter[str] = Counter()
    context = copy_context()
    context.run(_tally.set, tally)
    try:
        while True:
            yield context.run(next, job)
    except StopIteration as end:
        notes = (f"In {counted(count, 'fit')}, the solver {WORDING[why]}" for why, count in tally.items())
        return end.value, tuple(notes)


def warn_of(notes: Iterable[str]) -> None:
    """Issue each note as a FitWarning, at the line that called our caller."""
    for note in notes:
        warnings.warn(note, FitWarning, stacklevel=3)
