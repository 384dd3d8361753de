"""Turning features into a matrix of numbers: categories, splines and products become columns.

An encoding is learned from training rows alone, so that held-out rows can't leak into a fit.
"""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np

from core.checks import Array, Indices, check_choice, check_whole, counted, label_text
from core.data.encoders import BASES, Encoder, Numeric, OneHot, Spline, has_baseline
from core.data.features import Factor, Input, check_features, check_pieces, inputs_of, listed
from core.data.limits import MAX_CATEGORIES, check_size
from core.data.spline_basis import are_tied
from core.data.table import Table, as_table
from core.errors import InputError
from core.jobs import Job, run

Inputs = list[Input]
USUAL_PIECES = 4
_NUMBER = re.compile(r"-?[0-9.]+(e[-+][0-9]+)?")


@dataclass(frozen=True)
class Rules:
    """How to encode. `drop` is as in `has_baseline`, and the rest are Pipeline's parameters."""

    drop: str | None
    max_categories: int
    baselines: Mapping[str, str] = field(default_factory=dict)
    pieces: int = USUAL_PIECES


@dataclass(frozen=True)
class Term:
    """The columns of one input: every product of one column from each factor's encoder."""

    feature: str
    encoders: tuple[Encoder, ...]

    @cached_property
    def names(self) -> list[str]:
        if len(self.encoders) == 1:
            return self.encoders[0].names
        check_size(1, math.prod(len(each.names) for each in self.encoders))
        return [" × ".join(names) for names in product(*map(_bracketed, self.encoders))]

    def write(self, factors: Sequence[Factor], out: Array) -> None:
        if len(factors) == 1:
            self.encoders[0].write(factors[0].column, out)
            return
        products = np.ones((len(out), 1))
        for encoder, factor in zip(self.encoders, factors, strict=True):
            own = np.zeros((len(out), len(encoder.names)), order="F")
            encoder.write(factor.column, own)
            products = (products[:, :, None] * own[:, None, :]).reshape(len(out), -1)
        out[:] = products


def _bracketed(encoder: Encoder) -> list[str]:
    return [name if isinstance(encoder, Spline) or " " not in name else f"({name})" for name in encoder.names]


Encoding = list[Term]


def factors_in(inputs: Inputs) -> list[Factor]:
    return [factor for each in inputs for factor in each.factors]


def encoders_in(encoding: Encoding) -> list[Encoder]:
    """One for each of `factors_in(inputs)`."""
    return [encoder for term in encoding for encoder in term.encoders]


def gathering(table: Table, features: Sequence[str], missing: str, training: bool = True) -> Job[Inputs]:
    """Compute each feature's columns, refusing gaps unless missing="impute".

    Rows that are not for training may lack a category that a formula names.
    """
    check_choice(missing, "missing", ("error", "impute"))
    features = listed(features)
    if not features:
        raise InputError("There are no features. Choose at least one column or formula.")
    if not len(table):
        raise InputError("The table has no rows.")
    check_size(len(table), len(features))
    if training:
        check_features(table, features)
    inputs: Inputs = []
    for done, feature in enumerate(features):
        for each in inputs_of(table, feature):
            for factor in each.factors:
                if missing == "error" and factor.column.gaps:
                    name, column = factor.name if factor.basis or each.factors[1:] else feature, factor.column
                    raise InputError(
                        f"“{name}” {'is missing' if name in table else 'has no finite value'} in "
                        f"{counted(column.gaps, 'row')}, first in row {column.missing.argmax() + 1:,}. "
                        'Drop those rows, or fill them in with missing="impute".'
                    )
            inputs.append(each)
            check_size(len(table), len(inputs))
        yield (done + 1) / len(features)
    return inputs


def learn_encoding(inputs: Inputs, rows: Any, rules: Rules) -> Encoding:
    """Learn each factor's mean, categories or knots from the given rows."""
    check_whole(rules.max_categories, "max_categories", least=1)
    return [Term(each.feature, tuple(_learn(one, rows, rules) for one in each.factors)) for each in inputs]


def _learn(factor: Factor, rows: Any, rules: Rules) -> Encoder:
    name, column = factor.name, factor.column.take(rows)
    if column.gaps == len(column):
        raise InputError(f"“{name}” has no value in any training row. Leave it out.")
    if column.kind == "category":
        return _learn_categories(name, column.counts(), column.levels or (), rules)
    plain = Numeric(name, column.mean, 1)
    if not factor.basis:
        return plain
    pieces = factor.pieces or check_pieces(rules.pieces, factor.basis)
    ordered = factor.column.ordered(rows)
    if are_tied(ordered[0], ordered[-1]):
        return replace(plain, most=pieces)
    return BASES[factor.basis].of(plain, ordered, pieces, rules.drop)


def _learn_categories(name: str, counts: Indices, labels: tuple[str, ...], rules: Rules) -> OneHot:
    """The baseline is the chosen category if these rows have it, and otherwise their first."""
    seen = [labels[i] for i in np.flatnonzero(counts)]
    if len(seen) > rules.max_categories:
        raise InputError(
            f"“{name}” has {len(seen):,} categories, and each would become a feature. More than "
            f"{rules.max_categories:,} are encoded only on request: raise max_categories, or leave it out."
        )
    baseline = None
    if has_baseline(len(seen), rules.drop):
        baseline = rules.baselines[name] if rules.baselines.get(name) in seen else seen[0]
    levels = tuple(level for level in seen if level != baseline)
    return OneHot(name, labels[counts.argmax()], len(labels) - (baseline is not None), levels, baseline)


def check_baselines(baselines: Any, table: Table, inputs: Inputs) -> dict[str, str]:
    """The chosen baselines as text. Each must be a category of a factor that has categories."""
    if baselines is None:
        return {}
    if not isinstance(baselines, Mapping):
        raise InputError('Give baselines by column, as in {"species": "Gentoo"}.')
    known = {
        each.name: each.column.levels or () for each in factors_in(inputs) if each.column.kind == "category"
    }
    chosen = {name: label_text(level) for name, level in baselines.items()}
    for name, level in chosen.items():
        if name not in known:
            raise InputError(f"“{name}” can't have a baseline: it is not a category among the features.")
        # A table keeps its categories when rows are taken from it, but not the numbers that category(x) had.
        may_be_absent = (name not in table or table.kind(name) == "number") and _NUMBER.fullmatch(level)
        if level not in known[name] and not may_be_absent:
            some = ", ".join(known[name][:12]) + (", …" if known[name][12:] else "")
            raise InputError(f"“{name}” has no category “{level}” to be its baseline. It has: {some}.")
    return chosen


def applying(encoding: Encoding, inputs: Inputs) -> Job[Array]:
    """The encoded matrix, (N, d). Costs O(Nd)."""
    rows, width = len(inputs[0].factors[0].column), len(names_of(encoding))
    check_size(rows, width)
    X = np.zeros((rows, width), order="F")
    start = 0
    for term, each in zip(encoding, inputs, strict=True):
        stop = start + len(term.names)
        term.write(each.factors, X[:, start:stop])
        start = stop
        yield stop / width
    return X


def names_of(encoding: Encoding) -> list[str]:
    """The name of each column of the encoded matrix."""
    return [name for term in encoding for name in term.names]


def encoded_width(table: Table, features: Sequence[str], baseline: bool = True) -> int:
    """The number of columns that the features would be encoded into. Tied knots may make it fewer."""
    check_features(table, features)
    drop = "first" if baseline else "if_binary"
    inputs = (each for feature in listed(features) for each in inputs_of(table, feature))
    return sum(math.prod(_width(factor, drop) for factor in each.factors) for each in inputs)


def _width(factor: Factor, drop: str) -> int:
    if factor.basis:
        return BASES[factor.basis].width(factor.pieces or USUAL_PIECES, drop)
    categories = int(np.count_nonzero(factor.column.counts())) if factor.column.kind == "category" else 1
    return categories - has_baseline(categories, drop)


def encode(
    table: Table,
    features: Sequence[str],
    missing: str = "error",
    max_categories: int = MAX_CATEGORIES,
    baseline: bool = True,
) -> tuple[Array, list[str]]:
    """The matrix X, (N, d), and its column names, learned from every row. To validate, use a Pipeline."""
    inputs = run(gathering(as_table(table), features, missing))
    encoding = learn_encoding(
        inputs, slice(None), Rules("first" if baseline else "if_binary", max_categories)
    )
    return run(applying(encoding, inputs)), names_of(encoding)
