"""Long work as generators, so that one loop serves both a script and a page that must stay responsive.

A job yields the fraction of its work that is done, from 0 to 1, after each small piece of it, and
returns its result. Jobs are named in -ing: `tune(...)` is `run(tuning(...))`.
"""

from collections.abc import Generator
from typing import TypeAlias, TypeVar

T = TypeVar("T")
Job: TypeAlias = Generator[float, None, T]


def run(job: Job[T]) -> T:
    """Run a job to its end and return its result."""
    try:
        while True:
            next(job)
    except StopIteration as end:
        return end.value


def part(job: Job[T], index: float, count: float) -> Job[T]:
    """Run `job` as part `index` (from 0) of `count` equal parts, reporting the progress of the whole."""
    try:
        while True:
            yield (index + next(job)) / count
    except StopIteration as end:
        return end.value
