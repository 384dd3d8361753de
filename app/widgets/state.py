"""What a figure holds between draws: its parameters, and what the student is in the middle of."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import param

from app.widgets.controls import Control
from app.widgets.plain_parameters import control_for
from app.widgets.prompts import Replaced, Try
from app.widgets.sliders import Bounded
from core import InputError, Job


@dataclass
class Task:
    """A long job that the page advances in slices."""

    label: str
    job: Job[Any]
    then: Callable[[Any], object]
    failed: Callable[[str | None], object] | None
    done: float = 0


class FigureState(param.Parameterized):
    """The part of a `Figure` that its view reads and changes."""

    tries: ClassVar[tuple[Try, ...]] = ()
    controls: Mapping[str, Control[Any]] = {}  # the parameters that are shown, in the order declared

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        declared = {name: value for base in reversed(cls.__mro__) for name, value in vars(base).items()}
        cls.controls = {name: c for name, value in declared.items() if (c := control_for(name, value))}

    def __init__(self, **values: Any) -> None:
        super().__init__(**values)  # type: ignore[no-untyped-call]
        # Each figure has its own copies of the parameters, whose bounds and labels can be changed.
        self.controls = {name: control_for(name, self.param[name]) or c for name, c in self.controls.items()}
        self.problems: dict[str, str] = {}  # by input name; "" for the figure as a whole
        self.opened: set[str] = set()
        self.task: Task | None = None
        self.preset: Mapping[str, Any] = {}  # what Reset returns to
        self.locked: frozenset[str] = frozenset()  # controls that an embed hides or locks
        self.replaced = Replaced()

    def state(self) -> dict[str, Any]:
        """The whole state as JSON data. This is what a link holds."""
        return {name: control.dump(getattr(self, name)) for name, control in self.controls.items()}

    def state_with_files(self, most: int, preset_only: bool = False) -> tuple[dict[str, Any], int]:
        """The state with the files that it names in it, unless they pass `most` bytes; and their size."""
        return self.state(), 0

    def restore(self, state: Mapping[str, Any]) -> None:
        """Take the defaults, changed by `state`. If any of it is bad, raise InputError and change nothing."""
        if unknown := state.keys() - self.controls.keys():
            raise InputError(f"This figure has no setting “{min(unknown)[:40]}”.")
        self.param.update({name: c.load(state.get(name, c.default)) for name, c in self.controls.items()})

    def reset(self) -> None:
        self.restore(self.preset)

    def replace_state(self, label: str, state: Mapping[str, Any]) -> None:
        """Restore `state` for the button `label`, in a way that can be undone."""
        before = self.state()
        self.restore({**state, **{name: before[name] for name in self.locked & before.keys()}})
        if self.state() != before:
            self.replaced.keep(label, before)

    def slider(self, name: str) -> Bounded[Any]:
        control = self.controls[name]
        assert isinstance(control, Bounded)
        return control

    def approach(self, **values: float) -> None:
        """Move each of these sliders as near to its value as it goes."""
        for name, value in values.items():
            setattr(self, name, self.slider(name).nearest(value))

    def cancel(self) -> None:
        task, self.task = self.task, None
        if task is not None and task.failed is not None:
            task.failed(None)
