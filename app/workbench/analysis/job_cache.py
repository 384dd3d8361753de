"""Results of long jobs, kept by what they depend on, so that a redraw recomputes only what changed."""

import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from app.widgets import Figure
from core import InputError, Job, Progress

T = TypeVar("T")
Key = tuple[Hashable, ...]  # the kind of result, then everything that it depends on

LONG_SECONDS = 15  # a job expected to take longer waits for the student's go-ahead
_TRIAL_SECONDS = 0.5  # how long such a job runs before its pace is judged
_SHORTEST_TRIAL = 0.1  # a longer job is judged sooner, since a rough estimate will do
_DRAW_SECONDS = 0.08  # work done within one draw, so that a quick job never shows a progress bar
_MANY_ROWS = 50_000
# How many results of each kind are remembered. Those named here hold copies of the data.
_KEPT = {"file": 6, "table": 2, "rows": 3, "plotted": 6, "fit": 12, "saved": 1}
_KEPT |= {"influence": 3, "quantiles": 2, "explored rows": 2, "groups": 6, "sorted": 2, "misses": 8}
_KEPT_OTHERWISE = 40
_left: list[dict[Hashable, OrderedDict[Key, Any]]] = []  # results that the next JobCache starts with


class Pending(Exception):
    """The result is still being worked out."""


@dataclass
class Held(Exception):
    """The job waits to be started: it is long, it was cancelled, or the page crashed while working."""

    label: str
    reason: str  # "long", "cancelled" or "crashed"
    start: Callable[[], object]
    seconds: float = 0


NO_RESULT = (Pending, Held, InputError)  # what asking for a result may raise


class JobCache:
    """Runs one job at a time on a figure, and remembers the latest results of each kind."""

    def __init__(self, figure: Figure) -> None:
        self.figure = figure
        self.crashed = False  # no job starts until the student says so
        self.insisting = False  # the student asked for this very result, so an earlier stop doesn't count
        self.awaiting_files = False  # the page is about to hand over stored files
        self._results: dict[Hashable, OrderedDict[Key, Any]] = _left.pop() if _left else {}
        self._running: Key | None = None
        self._wanted = False
        self._deadline = 0.0
        self._cancelled: set[Key] = set()
        self._long: dict[Key, float] = {}  # jobs that were stopped to ask first, and their seconds
        self._approved: set[Key] = set()

    def leave_to_next(self) -> None:
        """Hand the results to the next workbench. That is how a snapshot of Python comes to hold them."""
        _left[:] = [self._results]
        self._results = {}

    def begin_draw(self) -> None:
        self._wanted = False
        self._deadline = time.perf_counter() + _DRAW_SECONDS

    def end_draw(self) -> None:
        """Drop a running job that the draw no longer asked for."""
        if self._running is not None and not self._wanted:
            self._running = self.figure.task = None

    def approve(self, key: Key) -> None:
        """Let this job run however long it takes."""
        self._approved.add(key)

    def keep(self, key: Key, value: T) -> T:
        results = self._results.setdefault(key[0], OrderedDict())
        results[key] = value
        if len(results) > _KEPT.get(str(key[0]), _KEPT_OTHERWISE):
            results.popitem(last=False)
        return value

    def has(self, key: Key) -> bool:
        return key in self._results.get(key[0], ())

    def value(self, key: Key, compute: Callable[[], T]) -> T:
        """The result of a quick function."""
        return self._recall(key) if self.has(key) else self.keep(key, compute())

    def one_pass(self, key: Key, rows: int, compute: Callable[[], T]) -> T:
        """The result of a pass over some rows. Over many it is a job, which inputs can precede."""
        if rows <= _MANY_ROWS:
            return self.value(key, compute)
        return self.need(key, "Going through the rows", lambda: later(compute))

    def need(self, key: Key, label: str, job: Callable[[], Job[T]]) -> T:
        """The result of a job. Raises Pending or Held until there is one, or the job's InputError."""
        if self.has(key):
            return self._recall(key)
        if self.figure.task is None:
            self._running = None
        elif self._wanted or self._running == key:
            self._wanted = True
            raise Pending
        if self.insisting:
            self._cancelled.discard(key)
        elif self.crashed:
            raise Held(label, "crashed", lambda: setattr(self, "crashed", False))
        self._check_held(key, label)

        def failed(message: str | None) -> None:
            if message is None:
                self._cancelled.add(key)
            else:
                self.keep(key, InputError(message))

        self._running = key
        self.figure.start(label, self._timed(key, job), lambda _: None, failed)
        spare = self._deadline - time.perf_counter()
        if spare > 0 and self.figure.advance(spare):
            if not self.has(key):
                self._check_held(key, label)
            return self._recall(key)
        self._wanted = True
        raise Pending

    def _check_held(self, key: Key, label: str) -> None:
        if key in self._cancelled:
            raise Held(label, "cancelled", self._cancelled.clear)
        if key in self._long and key not in self._approved:
            raise Held(label, "long", partial(self.approve, key), self._long[key])

    def _timed(self, key: Key, job: Callable[[], Job[Any]]) -> Job[None]:
        """Run a job and keep its result, unless its pace shows that it is long and has no go-ahead."""
        progress = Progress(_started(job))
        slow_since = None
        while not self._step(key, progress):
            left = progress.seconds_left or 0
            if key in self._approved or left <= LONG_SECONDS or progress.seconds < _trial(left):
                slow_since = None
            elif slow_since is None:
                slow_since = progress.seconds
            elif progress.seconds > 2 * slow_since:  # so it was not just a slow start, such as a download
                self._long[key] = left + progress.seconds
                return
            yield progress.fraction

    def _step(self, key: Key, progress: Progress[Any]) -> bool:
        """Do one piece of a job. If that ends it, keep its result or its error."""
        try:
            if progress.advance(0):
                self.keep(key, progress.result)
        except InputError as error:
            self.keep(key, error)
            return True
        return progress.done

    def _recall(self, key: Key) -> Any:
        results = self._results[key[0]]
        results.move_to_end(key)
        if isinstance(results[key], InputError):
            raise results[key].with_traceback(None)
        return results[key]


def _trial(seconds_left: float) -> float:
    return max(_SHORTEST_TRIAL, _TRIAL_SECONDS * LONG_SECONDS / seconds_left)


def later(compute: Callable[[], T]) -> Job[T]:
    """A function as a job of one piece."""
    yield 0
    return compute()


def _started(job: Callable[[], Job[T]]) -> Job[T]:
    return (yield from job())
