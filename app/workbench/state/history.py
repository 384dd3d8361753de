"""Undo and redo."""

import json
import math
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, takewhile
from typing import Any

from app.workbench.state.project import Project
from app.workbench.state.settings import Role

_STEPS = 100
_STORED_CHARACTERS = 500_000  # each way, since the steps are stored anew at every change
_DRAG_SECONDS = 0.7  # a slider or a point that rests for this long has made one step


@dataclass(frozen=True)
class Gesture:
    """Equal gestures make one step, if each follows the last within `seconds`."""

    name: str
    seconds: float = _DRAG_SECONDS


def gesture_of(name: str, value: Any) -> Gesture | None:
    """The drag, or the stay in a box of prose, that an input is part of."""
    if not isinstance(value, dict) or ":click" in name:
        return None
    if "edit" in value:
        return Gesture(f"{name} {value.get('part')} {value['edit']}", math.inf)
    return Gesture(name) if "position" in value or "x" in value else None


@dataclass(frozen=True)
class Step:
    """A project to return to."""

    project: Project
    apart: bool = False  # going there leaves one stored record for another

    @cached_property
    def text(self) -> str:
        return json.dumps({"state": self.project.dump(), "apart": self.apart})


@dataclass(frozen=True)
class History:
    """Each way, the nearest step comes first."""

    past: tuple[Step, ...] = ()
    future: tuple[Step, ...] = ()
    gesture: tuple[Gesture | None, float] = field(default=(None, 0.0), compare=False)

    def recording(self, before: Step, after: Project, gesture: Gesture | None = None) -> "History":
        """With a change noted. Looking at another tab or model is not one, and one gesture makes one step."""
        if before.project.reset(Role.VIEW) == after.reset(Role.VIEW):
            return self
        now = time.monotonic()
        goes_on = gesture and gesture == self.gesture[0] and now - self.gesture[1] <= gesture.seconds
        return History(self.past if goes_on else (before, *self.past)[:_STEPS], (), (gesture, now))

    def undone(self, present: Project) -> "History":
        return History(self.past[1:], (Step(present, self.past[0].apart), *self.future))

    def redone(self, present: Project) -> "History":
        return History((Step(present, self.future[0].apart), *self.past), self.future[1:])

    def digests(self) -> Iterator[str]:
        """The files of the steps within the present record. Other records hold their own."""
        for steps in (self.past, self.future):
            for step in takewhile(lambda step: not step.apart, steps):
                yield from (file.digest for file in step.project.uploads.values())

    def dump(self) -> dict[str, list[str]]:
        return {"past": _dump(self.past), "future": _dump(self.future)}

    @classmethod
    def load(cls, raw: Any) -> "History":
        stored = raw if isinstance(raw, dict) else {}
        return cls(_load(stored.get("past", [])), _load(stored.get("future", [])))


def _dump(steps: Sequence[Step]) -> list[str]:
    sizes = accumulate(len(step.text) for step in steps)
    return [step.text for step, size in zip(steps, sizes, strict=True) if size <= _STORED_CHARACTERS]


def _load(texts: Any) -> tuple[Step, ...]:
    """The steps up to the first that can't be opened, as when the course no longer has its data set."""
    steps = []
    with suppress(ValueError, TypeError, KeyError, RecursionError):
        for text in texts[:_STEPS]:
            raw = json.loads(text[:_STORED_CHARACTERS])
            steps.append(Step(Project.load(dict(raw["state"])), bool(raw["apart"])))
    return tuple(steps)
