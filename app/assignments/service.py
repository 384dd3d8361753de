"""Answers an assignment's page from inside the student's worker: with their data, or a run of their code."""

import json
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import core
from app.assignments.assignment import checked_key
from app.assignments.own_data import Data, digest_of, table_from
from app.assignments.question import Choice, Question, Tolerance
from app.assignments.running import Steps, agrees, as_output, outputs
from app.exercises.checking import written
from app.exercises.program import CUT

Message = dict[str, Any]
_MOST_SHARED = 4 * 2**20  # bytes of a shared set in a hand-in, so that a class's zip can still be marked


def answer(request: Message, post: Callable[[Message], object]) -> Message:
    """`assignment` is { data, public, id }. With `code` it is a run, and otherwise asks for the data.

    With `shared`, that is the set which all students have.
    """
    try:
        functions, csv, table = _prepared(json.dumps(request["assignment"]))
        if request.get("shared") and table is not None:
            content = table.to_csv() if len(table) * len(table.columns) <= _MOST_SHARED else None
            return {"csv": content.decode("utf-8-sig") if content and len(content) <= _MOST_SHARED else None}
        if "code" not in request:
            keys = {asked["name"]: _key(asked, functions, table) for asked in request["keys"]}
            return {"csv": csv, "digest": csv and digest_of(csv), "preview": _preview(table), "keys": keys}
    except Exception as error:
        return {"stopped": f"Your data could not be made. {error}"}
    return _run(request, table, post)


@lru_cache(maxsize=1)
def _prepared(description: str) -> tuple[dict[str, Any], str | None, "core.Table | None"]:
    given = json.loads(description)
    functions: dict[str, Any] = {"__name__": "public"}
    exec(given["public"], functions)
    if given["data"] is None:
        return functions, None, None
    data = Data(**given["data"])
    if not data.is_own:
        return functions, None, data.shared()
    csv = data.csv_for(given["id"], functions)
    return functions, csv, table_from(csv)


def _preview(table: Any) -> Message:
    first = table.take(slice(5))
    columns = [first.column(name).written().tolist() for name in table.columns]
    return {"count": len(table), "columns": table.columns, "rows": list(zip(*columns, strict=True))}


def _key(asked: Message, functions: dict[str, Any], table: "core.Table | None") -> Any:
    """A practice question's answer on this student's data."""
    question = Question(asked["name"], asked["kind"], "", choices=tuple(map(Choice, asked["choices"])))
    key = checked_key(question, functions[asked["key"]](table))
    return sorted(key) if isinstance(key, frozenset) else key


def _run(request: Message, table: "core.Table | None", post: Callable[[Message], object]) -> Message:
    """A marked question gives what is `expected` of its examples, and practice gives its `solutions`."""
    cases, tolerance = request["cases"], Tolerance(**request["tolerance"])
    expected = outputs(request["solutions"], cases, table) if "solutions" in request else request["expected"]
    sources = [*request["earlier"], request["code"]]
    steps = Steps(sources, table, lambda line, text: post({"printed": text, "line": line}))
    report: Message = {"results": [], "earlier": steps.earlier_errors}
    post({"running": True})
    try:
        steps.run()
        for case, wanted in zip(cases, expected, strict=True):
            result: Message = {"case": case}
            report["results"].append(result)
            value = steps.evaluate(case, quietly=len(report["results"]) > 1)
            result["got"] = written(value)
            if wanted and "value" in wanted:
                result["expected"] = written(wanted["value"])
                result["agrees"] = agrees(as_output(value), wanted, tolerance)
    except BaseException as error:
        report |= {"error": steps.describe(error), "spent": isinstance(error, MemoryError)}
    finally:
        steps.names.clear()
    return report | ({"cut": CUT} if steps.is_cut else {})
