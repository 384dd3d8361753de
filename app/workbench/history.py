"""Undo and redo."""

import time
from collections import deque
from dataclasses import replace

from app.workbench.project import Project

_STEPS = 100
_GESTURE_SECONDS = 0.7  # a slider or a point that rests for this long has made one step


class History:
    def __init__(self) -> None:
        self.past: deque[Project] = deque(maxlen=_STEPS)
        self.future: list[Project] = []
        self._gesture = ("", 0.0)

    def record(self, before: Project, after: Project, gesture: str = "") -> None:
        """Note a change. Looking at another tab or model is not one, and one drag makes one step."""
        if _work(before) == _work(after):
            return
        now = time.monotonic()
        if not gesture or gesture != self._gesture[0] or now - self._gesture[1] > _GESTURE_SECONDS:
            self.past.append(before)
        self._gesture = (gesture, now)
        self.future.clear()

    def undo(self, present: Project) -> Project:
        if not self.past:
            return present
        self._gesture = ("", 0.0)
        self.future.append(present)
        return self.past.pop()

    def redo(self, present: Project) -> Project:
        if not self.future:
            return present
        self.past.append(present)
        return self.future.pop()


def _work(project: Project) -> Project:
    return replace(project, selected=0, tab="fit", exact=False)
