"""Runs the steps of a coding question, and compares what they give with what a solution gives."""

import copy
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

import core
from app.assignments.question import Tolerance
from app.exercises.checking import agree, as_array
from app.exercises.program import Program

Output = dict[str, Any]  # {"value": a number or nested lists of them}, or {"error": words}
MOST_NUMBERS = 200_000


class Steps(Program):
    """The last of `sources`, after the earlier ones have run in the same namespace."""

    def __init__(
        self, sources: Sequence[str], data: "core.Table | None", show: Callable[[int | None, str], object]
    ) -> None:
        self._data = data
        super().__init__(sources[-1], show, **self._given())
        self._earlier = sources[:-1]
        self.earlier_errors: list[str] = []

    def _given(self) -> dict[str, Any]:
        """Each step and each case gets a copy of the data, which it is free to change."""
        return {"np": np, "core": core} | ({} if self._data is None else {"data": copy.deepcopy(self._data)})

    def run(self) -> None:
        """An earlier step that fails costs this one only what it had yet to define."""
        for source in self._earlier:
            try:
                with self._entered(quietly=True):
                    exec(compile(source, "<an earlier step>", "exec"), self.names)
            except MemoryError:
                raise
            except BaseException as error:
                self.earlier_errors.append(self.describe(error)["message"])
            self.names |= self._given()
        super().run()

    def evaluate(self, expression: str, quietly: bool = True) -> Any:
        with self._entered(quietly):
            return eval(compile(expression, "<case>", "eval"), self.names | self._given())


def as_output(value: Any) -> Output:
    array = as_array(value)
    if array is None:
        return {"error": "It gave nothing." if value is None else "It gave something other than numbers."}
    if array.size > MOST_NUMBERS:
        return {"error": f"It gave more than {MOST_NUMBERS:,} numbers."}
    return {"value": array.tolist()} if np.isfinite(array).all() else {"error": "It gave nan or inf."}


def outputs(
    sources: Sequence[str], cases: Sequence[str], data: "core.Table | None", forgiving: bool = False
) -> list[Output]:
    """What each case gives. This runs `sources`, so give it a student's only inside a sandbox.

    If `forgiving`, a failure of the last step, like one of an earlier step, costs only what came after it.
    """
    steps = Steps(sources, data, lambda *_: None)
    failure = ""

    def output(case: str) -> Output:
        try:
            return as_output(steps.evaluate(case))
        except BaseException as error:
            return {"error": failure or steps.describe(error)["message"]}

    try:
        steps.run()
    except BaseException as error:
        failure = steps.describe(error)["message"]
        if not forgiving or isinstance(error, MemoryError):
            return [{"error": failure} for _ in cases]
    return [output(case) for case in cases]


def agrees(output: Any, expected: Output, tolerance: Tolerance) -> bool:
    """`output` may be any JSON."""
    got = as_array(output.get("value")) if isinstance(output, dict) else None
    wanted = np.array(expected["value"], dtype=float)
    if got is None or got.shape != wanted.shape:
        return False
    return agree(got, wanted) or bool((np.abs(got - wanted) <= tolerance.around(wanted)).all())
