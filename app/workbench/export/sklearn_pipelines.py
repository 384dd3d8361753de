"""A model's Pipeline and its grid for GridSearchCV, as code."""

from collections.abc import Sequence
from textwrap import indent
from typing import Any

import numpy as np

import core
from app.workbench.export.literals import Call, Code, entries, literal
from app.workbench.export.sklearn_models import Inputs, Steps, steps_of
from app.workbench.state.spec import ModelSpec
from core import Table
from core.data.formula_parser import quoted

_ORDER = ("encode", "center", "powers", "scale", "independent", "select", "constant", "model")
_WIDTH = 84
_MOST_COMPARED = 1000  # rows whose every distance is looked at for ties

Factor = tuple[
    str, str, int | None
]  # "spline", "cut" or ""; a column; and the number of pieces, if it is given


def written(
    spec: ModelSpec,
    model: core.Pipeline,
    table: Table,
    terms: list[list[Factor]],
    values: Sequence[Any],
    dependent: bool,
) -> tuple[Code, Code]:
    """The pipeline, and the function from values to a grid. `terms` are products of the table's columns.

    `dependent` is whether the page's fits may give no weight to a feature that others make up.
    """
    table = table.select([name for term in terms for _, name, _ in term])
    plain = [[("", name, None)] for name in table.columns] == terms
    degrees = values if spec.tune == "degree" else [spec.values.get("degree", 1)]
    numeric = [name for name in table.columns if table.kind(name) != "category"]
    width = core.encoded_width(
        table, [" * ".join(_formula(*f, model.pieces) for f in term) for term in terms]
    )
    one_number = plain and numeric == table.columns and width == 1 and len(np.unique(table[numeric[0]])) > 3
    may_tie = "ties" in spec.values and (not plain or _may_tie(table))
    inputs = Inputs(width, one_number, may_tie, tuple(degrees), dependent)

    def steps(changes: dict[str, Any]) -> Steps:
        changed = model.but(**changes)
        if plain and not model.baselines:
            encode = Call("encoder", Code(literal(table.columns, 4)), Code(f"drop={changed.drop!r}"))
        else:
            encode = _terms(changed, terms)
        found = {"encode": encode} | steps_of(spec, changes, inputs)
        if dependent:
            intercept = {**spec.values, **changes}.get("intercept") is not False
            found["independent"] = Call("Independent", intercept=intercept)
        return found

    variants = [steps({spec.tune: value}) for value in values] if spec.tune else [steps({})]
    names = [name for name in _ORDER if any(name in each for each in variants)]
    listed = "".join(f"({name!r}, {_step(variants[0], name)}),\n" for name in names)
    grid = _grid(variants, names, values) if spec.tune else ""
    return Code(f"Pipeline([\n{indent(listed, '    ')}])"), Code(grid)


def _formula(basis: str, name: str, pieces: int | None, usual: int) -> str:
    return f"{basis}({quoted(name)}, {pieces or usual})" if basis else quoted(name)


def _terms(model: core.Pipeline, terms: list[list[Factor]]) -> Call:
    """The encoder of templates/for_sklearn/conventions/terms.py."""
    more: dict[str, Any] = {"baselines": model.baselines} if model.baselines else {}
    if any(basis and pieces is None for term in terms for basis, _, pieces in term):
        more["pieces"] = model.pieces
    listed = [[factor if factor[0] else factor[1] for factor in term] for term in terms]
    return Call("Terms", Code(literal(listed, 4)), drop=model.drop, **more)


def _step(steps: Steps, name: str) -> str:
    return steps[name].written(_WIDTH) if name in steps else "'passthrough'"


def _grid(variants: list[Steps], names: list[str], values: Sequence[Any]) -> str:
    """One argument takes the values if it can. Otherwise each value has steps of its own."""
    flat = [{k: v for name in each for k, v in each[name].parameters(name).items()} for each in variants]
    keys = sorted({key for each in flat for key in each})
    differing = [key for key in keys if len({repr(each.get(key)) for each in flat}) > 1]
    if len(differing) == 1 and [each.get(differing[0]) for each in flat] == list(values):
        return f"lambda values: {{{differing[0]!r}: values}}"
    changing = [name for name in names if len({_step(each, name) for each in variants}) > 1]
    grids = {
        value: repr({name: [Code(_step(each, name))] for name in changing})
        for value, each in zip(values, variants, strict=True)
    }
    patterns = {grid.replace(f"({value!r})", "(value)") for value, grid in grids.items()}
    if len(patterns) == 1:
        return f"lambda values: [{patterns.pop()} for value in values]"
    chosen = entries({value: Code(grid) for value, grid in grids.items()})
    return f"lambda values: [{chosen}[value] for value in values]"


def _may_tie(table: Table) -> bool:
    """False only if no two rows are equally far from a third, so that no fold can need a rule for ties."""
    if len(table) > _MOST_COMPARED or any(table.kind(name) == "category" for name in table.columns):
        return True
    X = np.column_stack([table.numbers(name) for name in table.columns])
    # A gap's value, and whether a nearly constant column counts at all, depend on the fold.
    if np.isnan(X).any() or any(np.unique(x, return_counts=True)[1].max() > len(x) / 5 for x in X.T):
        return True
    for scaled in (X, X / X.std(axis=0)):
        for power in (1, 2):
            sums: Any = sum(np.abs(x - x[:, None]) ** power for x in scaled.T)
            if np.diff(np.sort(sums ** (1 / power))).min() <= 1e-14 * np.abs(scaled).max(axis=0).sum():
                return True
    return False
