"""An exercise: the function to write, the inputs to try it on, its usual mistakes and its plot."""

import inspect
from collections.abc import Callable, Collection, Iterator
from functools import cached_property
from typing import Any, ClassVar, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from app.widgets import Figure, Plot, View, h
from app.widgets.axis import Axis
from app.widgets.html import Child
from core.checks import Array

Function: TypeAlias = Callable[..., Array]
Curve: TypeAlias = tuple[ArrayLike, ArrayLike]
Method = TypeVar("Method", bound=Callable[..., Any])

# The message for a mistake that several exercises invite.
ALL_PAIRS = (
    "Every y was compared with every prediction. An (N, 1) column minus a flat (N,) array broadcasts "
    "into an (N, N) table, so keep both flat."
)


class Case:
    """One set of arguments. Plain lists become arrays of floats. `note` says what makes it an edge case."""

    def __init__(self, *arguments: Any, note: str = "") -> None:
        self.arguments = tuple(np.array(a, dtype=float) if type(a) is list else a for a in arguments)
        self.note = note
        self.size = sum(np.size(argument) for argument in self.arguments)


Cases: TypeAlias = Iterator[Case]


def mistake(message: str, needs: Collection[str] = ()) -> Callable[[Method], Method]:
    """Mark a method as a wrong `reference`. A student whose results equal its results gets the message.

    Where other code could give those results too, `needs` lists the `vocabulary.words_in` the code of which
    this mistake takes at least one.
    """

    def mark(method: Method) -> Method:
        vars(method).update(message=message, needs=frozenset(needs))
        return method

    return mark


class Exercise(Figure):
    """Subclass it in a module named after the student's function. The words are in a TOML file beside it.

    It is checked in the student's worker. As a figure it is drawn in the page's worker, which receives
    only the numbers of the student's curve.
    """

    reference: Callable[..., ArrayLike]  # the right answer, from core; its parameters name the inputs
    joined: ClassVar[bool] = True  # whether the curve is a line, or separate points
    dotted: ClassVar[bool] = False  # whether a line's points are marked too

    def __init__(self) -> None:
        super().__init__()
        self.yours: tuple[Array, Array] | None = None
        self.absence = "Run your code to draw its result over the right answer."

    def cases(self, rng: np.random.Generator) -> Cases:
        """The inputs to check. The first is the example that Run uses."""
        raise NotImplementedError

    def curve(self, f: Function) -> Curve:
        """The points to plot for `f`, which is the reference or the student's function."""
        raise NotImplementedError

    def backdrop(self, view: View) -> Plot:
        """The plot that the curves are drawn on."""
        raise NotImplementedError

    @classmethod
    def function_name(cls) -> str:
        return cls.__module__.rpartition(".")[2]

    @cached_property
    def parameters(self) -> list[str]:
        return list(inspect.signature(self.reference).parameters)

    @cached_property
    def mistakes(self) -> dict[str, Any]:
        """The methods marked with `mistake`, by name. Each has its `message`."""
        marked = (name for name, item in vars(type(self)).items() if hasattr(item, "message"))
        return {name: getattr(self, name) for name in marked}

    def expected(self, *arguments: Any) -> Array:
        return np.asarray(self.reference(*arguments), dtype=float)

    def traced(self, f: Function) -> tuple[Array, Array]:
        x, y = np.broadcast_arrays(*(np.asarray(values, dtype=float).ravel() for values in self.curve(f)))
        return x, y

    @cached_property
    def target(self) -> tuple[Array, Array]:
        return self.traced(self.expected)

    def draw(self, view: View) -> None:
        view.on("curve", self._receive)
        plot = self.backdrop(view)
        if self.joined:
            # A broad stroke stays visible around the student's line when that covers the thin one.
            plot.lines([self.target[0]], [self.target[1]], role="truth", width=8, alpha=0.25, dash="solid")
            plot.line(*self.target, role="truth", label="right answer", label_at=None, width=1.5)
        else:
            plot.points(
                *self.target, role="truth", label="right answer", size=15, hollow=True, marker="circle"
            )
        view.says = self.absence
        if self.yours is not None:
            x, y = (
                _make_room(axis, values) for axis, values in zip((plot.x, plot.y), self.yours, strict=True)
            )
            if self.joined:
                plot.line(x, y, role="other", label="yours", label_at=None)
            if self.dotted or not self.joined:
                plot.points(
                    x, y, role="other", label=None if self.joined else "yours", marker="circle", size=7
                )
            view.says = self._compared(plot, x, y)

    def layout(self, view: View) -> Child:
        return [
            h("div", map(view.show, view.plots.values()), class_="plots"),
            h("p", view.says, class_="plot-note"),
            view.show_data("data-table", *view.plots.values()),
        ]

    def _receive(self, curve: Any) -> None:
        self.yours = None if curve is None else (np.array(curve[0], float), np.array(curve[1], float))
        self.absence = "Your code gave no result that can be drawn."

    def _compared(self, plot: Plot, x: Array, y: Array) -> str:
        at = np.array([plot.x.fraction(x), plot.y.fraction(y)])
        wanted = np.array([plot.x.fraction(self.target[0]), plot.y.fraction(self.target[1])])
        if at.shape == wanted.shape and np.allclose(at, wanted, rtol=0, atol=1e-4, equal_nan=True):
            return "Your result lies on the right answer."
        if not (np.abs(at - 0.5) <= 0.5).all(axis=0).any():
            return "Your result falls outside this plot."
        return "Your result differs from the right answer."


def _make_room(axis: Axis, values: Array) -> Array:
    """Widen an automatic axis for the student's values, but not so far that the reference is flattened."""
    low, high = axis.range
    span = high - low
    axis.include(values.clip(low - span, high + span))
    axis.fixed = axis.range
    return values.clip(low - 1e3 * span, high + 1e3 * span)
