"""Runs a student's code, tying what it prints and what it raises to the student's own lines."""

import ast
import builtins
import copy
import io
import math
import random
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from types import FrameType
from typing import Any, NoReturn

import numpy as np

import core
from app.exercises.drawing import is_drawing

FILE = "<your code>"
_PRINT = print
_SHOW = "bokeh.io.showing"
_SHARED = (np, np.linalg, np.random, math, random, core, builtins)  # the modules that a slip may assign to
_PRINTING, _ON_ERRORS = np.get_printoptions(), np.geterr()
MOST_LINES = 2_000
MOST_CHARACTERS = 100_000
CUT = f"Only the first {MOST_LINES:,} lines or {MOST_CHARACTERS:,} characters that it printed are shown."
_FLOOD = 100  # times what is shown: more than a debugging print gives, and an endless loop is soon there

# Advice for errors whose own words don't tell a beginner what to change, by a phrase in them.
_ADVICE = {
    "bitwise_xor": "In Python a power is written **, not ^.",
    "for ^:": "In Python a power is written **, not ^.",
    "could not be broadcast": "Print each array's .shape. * works entry by entry; @ is the matrix product.",
    "mismatch in its core dimension": "A @ B needs as many columns in A as rows in B. Is a .T missing?",
    "truth value of an array": "An if needs one value, not an array. np.where chooses entry by entry.",
    "converted to Python scalars": "One number is needed here, not an array. For arrays use np, not math.",
    "'ellipsis'": "Replace each ... in the starter with your own code.",
    "invalid character": "Type symbols such as − and × as - and *, and use straight quotes.",
    "'window' from 'js'": "To see a Bokeh figure, make it the last line.",
    "No module named": "Only NumPy, Bokeh, core and Python's standard library are here.",
}


class Flood(BaseException):
    """Too much was printed. Not an Exception, so that `except Exception` in the student's code lets it by."""


class Printer(io.TextIOBase):
    """Passes on each whole line that is printed, with the number of the student's line that printed it."""

    def __init__(self, show: Callable[[int | None, str], object]) -> None:
        self._show = show
        self._pending: list[str] = []  # the pieces of a line that has not ended
        self._line: int | None = None
        self._lines = self._characters = self._pieces = 0

    @property
    def is_cut(self) -> bool:
        return self._lines > MOST_LINES or self._characters > MOST_CHARACTERS

    def write(self, text: str) -> int:
        if not self.is_cut:
            self._pass_on(text[: MOST_CHARACTERS - self._characters])
        self._lines += text.count("\n")
        self._characters += len(text)
        self._pieces += 1
        # A line is written in several pieces, but a print without a line's end may never finish one.
        if (
            max(self._lines, self._pieces / 5) > _FLOOD * MOST_LINES
            or self._characters > _FLOOD * MOST_CHARACTERS
        ):
            raise Flood(
                f"It printed more than {_FLOOD} times what can be shown. Look for a loop that never ends."
            )
        return len(text)

    def _pass_on(self, text: str) -> None:
        frame: FrameType | None = sys._getframe()
        while frame is not None and frame.f_code.co_filename != FILE:
            frame = frame.f_back
        self._line = frame.f_lineno if frame else self._line
        *lines, rest = text.split("\n")
        if lines:
            lines[0] = "".join([*self._pending, lines[0]])
            self._pending.clear()
        if self._lines + len(lines) < MOST_LINES:
            self._pending.append(rest)
        if shown := lines[: MOST_LINES - self._lines]:
            self._show(self._line, "\n".join(shown))

    def finish(self) -> None:
        if text := "".join(self._pending):
            self._show(self._line, text)


class Program:
    """A student's code, in a namespace of its own that starts with `names`."""

    def __init__(self, source: str, show: Callable[[int | None, str], object], **names: Any) -> None:
        self.source = source
        self.names = {"__name__": "__main__", "np": np, "input": _no_input, **names}
        self.is_cut = False  # whether it printed more than was shown
        self.drawings: list[Any] = []  # the last line's value, if that is a Bokeh figure
        self._show = show
        self._shared = [(vars(module), dict(vars(module))) for module in _SHARED]
        np.set_printoptions(**_PRINTING)  # An earlier run may have changed these.
        np.seterr(**_ON_ERRORS)

    def run(self) -> None:
        """Run it from the top. A last line that is an expression has its value shown, as in a notebook."""
        tree = ast.parse(self.source, FILE)
        last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
        with self._entered(quietly=False):
            exec(compile(tree, FILE, "exec"), self.names)
            if isinstance(last, ast.Expr):
                self._display(last)

    def _display(self, last: ast.Expr) -> None:
        match last.value:  # Bokeh's examples end in show(p), which would try to open a browser
            case ast.Call(ast.Name(name), [shown]) if (
                getattr(self.names.get(name), "__module__", "") == _SHOW
            ):
                last.value = shown
        printing = sys.displayhook
        sys.displayhook = lambda value: self.drawings.append(value) if is_drawing(value) else printing(value)
        try:
            exec(compile(ast.Interactive([last]), FILE, "single"), self.names)
        finally:
            sys.displayhook = printing

    def call(self, name: str, *arguments: Any, quietly: bool = True) -> Any:
        """Call one of its functions on copies, which it is free to change."""
        with self._entered(quietly):
            return self.names[name](*copy.deepcopy(arguments))

    def describe(self, error: BaseException) -> dict[str, Any]:
        """The error's words, and the student's lines that led to it, outermost first."""
        frames = traceback.walk_tb(error.__traceback__)
        lines = [line for frame, line in frames if frame.f_code.co_filename == FILE]
        if isinstance(error, SyntaxError) and error.filename == FILE:
            lines, message = [error.lineno or 1], f"{type(error).__name__}: {error.msg}"
        elif isinstance(error, Flood):
            message = f"Your code was stopped. {error}"
        elif isinstance(error, MemoryError):
            message = "Your code was stopped, because it ran out of memory."
        else:
            told = traceback.TracebackException.from_exception(error, lookup_lines=False)
            message = "".join(told.format_exception_only()).strip()[:1000]
        source = dict(enumerate(self.source.split("\n"), 1))
        return {
            "message": message,
            "advice": next((advice for phrase, advice in _ADVICE.items() if phrase in message), ""),
            "lines": [[line, source.get(line, "").strip()] for line in dict.fromkeys(lines[-8:])],
        }

    @contextmanager
    def _entered(self, quietly: bool) -> Iterator[None]:
        printer: Any = Printer((lambda *_: None) if quietly else self._show)

        def print_if_shown(*values: object, **options: Any) -> None:
            """Writing out arrays is slow enough to use up the time limit, so skip what no one will see."""
            is_unseen = options.get("file") is None and (quietly or printer.is_cut)
            if is_unseen:
                printer.write("\n")  # still counted, so that an endless loop is stopped
            else:
                _PRINT(*values, **options)

        vars(builtins)["print"] = print_if_shown
        try:
            with redirect_stdout(printer), redirect_stderr(printer):
                yield
        finally:
            # A slip such as `np.mean = total / N` must not reach the checks or the next run.
            for names, original in self._shared:
                names.update(original)
            printer.finish()
            self.is_cut |= printer.is_cut and not quietly


def _no_input(prompt: object = "") -> NoReturn:
    raise OSError("input() can't be used here. Put the value in your code.")
