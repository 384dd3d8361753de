"""Long work as generators, so that one loop serves both a script and a page that must stay responsive.

A job yields the fraction of its work that is done, from 0 to 1, after each small piece of it, and
returns its result. Jobs are named in -ing: `tune(...)` is `run(tuning(...))`.
"""

import time
from collections.abc import Callable, Generator, Iterable, Sequence
from typing import Generic, TypeAlias, TypeVar

T = TypeVar("T")
Item = TypeVar("Item")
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


def between(job: Job[T], start: float, stop: float) -> Job[T]:
    """Run `job` as the stretch from `start` to `stop` of a larger one's progress."""
    try:
        while True:
            yield start + (stop - start) * next(job)
    except StopIteration as end:
        return end.value


def silently(job: Job[T]) -> Job[T]:
    """Run `job` as set-up: it can pause, but it counts as no progress."""
    return between(job, 0, 0)


def mostly(job: Job[T]) -> Job[T]:
    """Run `job` as nearly all of a larger one, leaving a little for what comes `lastly`."""
    return between(job, 0, 0.9)


def lastly(job: Job[T]) -> Job[T]:
    """Run `job` as a brief or rare last step."""
    return between(job, 0.9, 1)


def afterwards(job: Job[T]) -> Job[T]:
    """Run `job` once a larger one has reported all its progress, so that it can still pause."""
    return between(job, 1, 1)


def nth(job: Job[T], count: int, typical: float) -> Job[T]:
    """Run `job` as step `count` (from 1) of a larger one, of which only the `typical` number is known."""
    result = yield from between(job, (count - 1) / (count - 1 + typical), count / (count + typical))
    yield count / (count + typical)
    return result


def for_each(
    items: Sequence[Item], work: Callable[[Item], Job[T]], sizes: Sequence[float] | None = None
) -> Job[list[T]]:
    """[work(item) for item in items], as one job. `sizes` says how much work each is; by default, equal."""
    sizes = [1] * len(items) if sizes is None else sizes
    results, done, total = [], 0.0, sum(sizes)
    for item, size in zip(items, sizes, strict=True):
        results.append((yield from between(work(item), done / total, (done + size) / total)))
        done += size
        yield done / total
    return results


def mapping(items: Iterable[Item], function: Callable[[Item], T]) -> Job[list[T]]:
    """[function(item) for item in items], as a job that pauses after each item."""
    items, results = list(items), []
    for item in items:
        results.append(function(item))
        yield len(results) / len(items)
    return results


def listing(steps: Iterable[T], typical: float, pause: int = 1) -> Job[list[T]]:
    """list(steps), as a job that pauses after every so many. Only their `typical` number is known."""
    taken = []
    for count, step in enumerate(steps, 1):
        taken.append(step)
        if count % pause == 0:
            yield count / (count + typical)
    return taken


class Progress(Generic[T]):
    """Runs a job a little at a time, and estimates how long the rest will take."""

    result: T

    def __init__(self, job: Job[T], clock: Callable[[], float] = time.perf_counter) -> None:
        self.fraction = 0.0
        self.seconds = 0.0
        self.done = False
        self._job, self._clock = job, clock
        self._failure: Exception | None = None
        # (seconds, fraction) at the last two moments when the time spent had doubled
        self._older = self._newer = (0.0, 0.0)

    def advance(self, seconds: float) -> bool:
        """Work for about this long, and for one step at least. Returns whether `result` is ready."""
        if self._failure is not None:
            raise self._failure
        until = self.seconds + seconds
        while not self.done:
            start = self._clock()
            try:
                self.fraction = next(self._job)
            except StopIteration as end:
                self.result, self.fraction, self.done = end.value, 1.0, True
            except Exception as failure:
                self._failure = failure
                raise
            self.seconds += self._clock() - start
            if self.seconds >= 2 * self._newer[0]:
                self._older, self._newer = self._newer, (self.seconds, self.fraction)
            if self.seconds >= until:
                break
        return self.done

    @property
    def seconds_left(self) -> float | None:
        """The work left divided by the recent pace, which leaves out set-up. None until there is a pace."""
        if self.done:
            return 0.0
        since, fraction_then = self._older if self.fraction > self._older[1] else (0.0, 0.0)
        if self.fraction <= fraction_then:
            return None
        return (1 - self.fraction) * (self.seconds - since) / (self.fraction - fraction_then)


def estimate_seconds(
    job: Job[T], probe: float = 0.2, clock: Callable[[], float] = time.perf_counter
) -> float:
    """How long a job would take here, judged by running its first `probe` seconds and then closing it."""
    progress = Progress(job, clock)
    progress.advance(probe)
    while (left := progress.seconds_left) is None:
        progress.advance(probe)
    job.close()
    return progress.seconds + left
