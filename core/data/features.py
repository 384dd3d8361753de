"""From the features that a user lists to the columns that they stand for, and the rows that can be used."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import compress, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.checks import Indices, Mask, check_choice, check_number, check_whole
from core.data.column import Column, finite_or_nan, number_text
from core.data.encoders import BASES
from core.data.formula import WHOLE_FEATURES, Formula, column_for, is_category, numbers_of
from core.data.formula_parser import Node, written
from core.data.table import Table
from core.errors import InputError

MAX_HARMONICS = 50
MAX_PIECES = 100


@dataclass(frozen=True)
class Factor:
    """A named column, before any encoding. If `basis` names one of BASES, it is to be split into pieces."""

    name: str
    column: Column
    basis: str = ""
    pieces: int | None = None  # None leaves the number to the Pipeline


@dataclass(frozen=True)
class Input:
    """A product of factors, which is usually just one, and the feature that it comes from."""

    feature: str
    factors: tuple[Factor, ...]


def listed(features: str | Sequence[str]) -> list[str]:
    """The features as a list without repeats. A single one may be given alone."""
    try:
        return list(dict.fromkeys([features] if isinstance(features, str) else features))
    except TypeError:
        raise InputError('List the features by name, as in ["sqft_living", "log(sqft_lot)"].') from None


def inputs_of(table: Table, feature: str) -> Iterator[Input]:
    """What one feature stands for, before any encoding. Only a season stands for several inputs."""
    first, *others = operands_of(table, feature)
    text = written(first) if others else feature
    rest = [list(_factors(table, node, written(node))) for node in others]
    for factor in _factors(table, first, text):
        yield from (Input(feature, (factor, *more)) for more in product(*rest))


def operands_of(table: Table, feature: str) -> list[Node]:
    """The parts of a product that are encoded apart: its numbers together, then each category or basis."""
    tree = Formula(feature, table.columns).tree
    operands = _multiplied(tree)
    several = [node for node in operands if _is_whole(node) or is_category(node, table)]
    if not several:
        return [tree]
    if twice := [node for node in several if several.count(node) > 1]:
        raise InputError(f"“{feature}” multiplies “{written(twice[0])}” by itself. Name it only once.")
    numbers = [node for node in operands if node not in several]
    return [reduce(lambda a, b: Node("call", "*", (a, b)), numbers), *several] if numbers else several


def _multiplied(tree: Node) -> list[Node]:
    if (tree.kind, tree.value) != ("call", "*"):
        return [tree]
    return [operand for side in tree.arguments for operand in _multiplied(side)]


def _is_whole(node: Node) -> bool:
    return node.kind == "call" and node.value in WHOLE_FEATURES


def _factors(table: Table, tree: Node, text: str) -> Iterator[Factor]:
    """season(x, T, K) stands for sin(2πk x/T) and cos(2πk x/T) with k = 1 … K. All else is one column."""
    if not _is_whole(tree):
        yield Factor(tree.value if tree.kind == "column" else text, column_for(tree, table))
        return
    first = tree.arguments[0]
    if tree.value in BASES:
        name = first.value if first.kind == "column" else written(first)
        yield Factor(name, Column(numbers_of(first, table)), tree.value, _pieces_of(tree))
        return
    name = first.value if first.kind == "column" else text.partition("(")[2].rpartition(")")[0].strip()
    if tree.value == "category":
        if len(tree.arguments) != 1:
            raise InputError("category(…) takes one column, as in category(zipcode).")
        yield Factor(name, column_for(first, table).as_category())
        return
    period, harmonics = season_of(tree)
    if first.kind != "column":
        name = f"({name.rsplit(',', len(tree.arguments) - 1)[0]})"
    x = numbers_of(first, table)
    with np.errstate(all="ignore"):
        turns = finite_or_nan(x / period) % 1
    for k in range(1, harmonics + 1):
        angle = f"{2 * k}π·{name}" + ("" if period == 1 else f"/{number_text(period)}")
        for wave in (np.sin, np.cos):
            # sin(π) comes out as 1e-16, and a column of such errors would be scaled up and fitted.
            values = wave(2 * np.pi * k * turns)
            yield Factor(f"{wave.__name__}({angle})", Column(np.where(np.abs(values) < 1e-12, 0.0, values)))


def _pieces_of(tree: Node) -> int | None:
    """The n of spline(x, n) or cut(x, n), if it is given."""
    basis = tree.value
    usage = f"Write {basis}(x, 4) for 4 pieces, or {basis}(x) to set the number with the model."
    settings = _settings(tree, (0, 1), usage)
    return check_pieces(settings[0], basis) if settings else None


def check_pieces(pieces: Any, basis: str) -> int:
    """A number of pieces that this one of BASES can have."""
    name = f"The number of pieces of a {basis}"
    return check_whole(pieces, name, least=BASES[basis].fewest_pieces, most=MAX_PIECES)


def open_bases(table: Table, features: Sequence[str]) -> list[str]:
    """The function's name for each spline(x) and cut(x) in these features that gives no number of pieces."""
    operands = (node for feature in listed(features) for node in operands_of(table, feature))
    return [n.value for n in operands if _is_whole(n) and n.value in BASES and len(n.arguments) == 1]


def categories_in(table: Table, features: Sequence[str]) -> dict[str, tuple[str, ...]]:
    """The categories that these rows have in each factor, by the name that a baseline for it goes by."""
    inputs = (next(inputs_of(table, feature)) for feature in listed(features))
    factors = (factor for each in inputs for factor in each.factors)
    columns = {each.name: each.column for each in factors if each.column.kind == "category"}
    return {name: tuple(compress(each.levels or (), each.counts())) for name, each in columns.items()}


def _settings(tree: Node, counts: tuple[int, ...], usage: str) -> list[float]:
    """The plain numbers after a call's first argument."""
    settings = tree.arguments[1:]
    if len(settings) not in counts or any(node.kind == "column" for each in settings for node in each.walk()):
        raise InputError(usage)
    return [float(numbers_of(each, Table({"": [0]}))[0]) for each in settings]


def season_of(tree: Node) -> tuple[float, int]:
    """The period and the number of harmonics of season(x, period, harmonics=1)."""
    usage = "Write season(x, period) or season(x, period, harmonics), as in season(date, 1)."
    period, harmonics, *_ = [*_settings(tree, (1, 2), usage), 1]
    return (
        check_number(period, "A season's period", above=0),
        check_whole(harmonics, "The number of harmonics", least=1, most=MAX_HARMONICS),
    )


def check_features(table: Table, features: str | Sequence[str]) -> None:
    """Refuse a feature that doesn't suit the table that it is to be learned from."""
    for feature in listed(features):
        if feature not in table:
            Formula(feature, table.columns).check(table)


def columns_used(table: Table, feature: str) -> list[str]:
    """The columns that a feature names."""
    return Formula(feature, table.columns).columns


def derived_from(table: Table, target: str, features: Sequence[str]) -> list[str]:
    """The features that are computed from the target, or from a column that the target is computed from.

    They leak the answer: price / sqft_living predicts price well, but is unknown until the price is.
    """
    answer = table.sources(columns_used(table, target))
    return [feature for feature in listed(features) if answer & table.sources(columns_used(table, feature))]


def target_values(table: Table, target: str) -> NDArray[Any]:
    """The target y, (N,): numbers, dates as decimal years, or the labels of a category."""
    column = Formula(target, table.columns).column(table)
    return column.cells() if column.kind == "category" else column.numbers(target)


def gaps_in(table: Table, feature: str) -> Mask:
    """The rows in which a feature has no value."""
    return np.logical_or.reduce([each.column.missing for each in next(inputs_of(table, feature)).factors])


@dataclass(frozen=True)
class UsableRows:
    """The rows left to model, how many were dropped for each reason, and how many values will be imputed."""

    rows: Indices
    dropped: dict[str, int]
    imputed: dict[str, int]


def usable_rows(
    table: Table, target: str, features: Sequence[str], where: str = "", missing: str = "drop"
) -> UsableRows:
    """The rows that pass the filter, have a target and, unless missing="impute", have every feature.

    A dropped row is counted once, under the first reason that applies. Costs O(Nd).
    """
    check_choice(missing, "missing", ("drop", "impute"))
    kept = table.where(where) if where.strip() else np.ones(len(table), dtype=bool)
    dropped = {f"the filter “{where}” leaves them out": len(table) - int(kept.sum())}
    imputed = {}
    for position, feature in enumerate([target, *listed(features)]):
        absent = kept & gaps_in(table, feature)
        if position and missing == "impute":
            imputed[feature] = int(absent.sum())
        elif absent.any():
            reason = f"“{feature}” is missing" if feature in table else f"“{feature}” has no finite value"
            dropped[reason] = int(absent.sum())
            kept &= ~absent
    dropped, imputed = ({key: n for key, n in counts.items() if n} for counts in (dropped, imputed))
    return UsableRows(np.flatnonzero(kept), dropped, imputed)
