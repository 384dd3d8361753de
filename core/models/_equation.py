"""A linear model in words and symbols."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import localcontext
from typing import Protocol

import numpy as np

from core.checks import Array, Mask
from core.errors import InputError
from core.linalg import lengths
from core.numerics.linear.exact.mixing import UNROUNDED, decimals
from core.numerics.linear.polynomial_basis import Basis
from core.numerics.linear.summary import Summary

_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_MOST_RAW_DIGITS = 10
_MOST_NAMED = 8


class Fitted(Protocol):
    """What is read from a fitted linear model."""

    summary_: Summary
    basis_: Basis
    prediction_at_mean_: float
    weights_: Array
    intercept_: float
    coef_: Array
    intercept: bool | str

    @property
    def independent_(self) -> Mask: ...


@dataclass(frozen=True)
class Polynomial:
    """ŷ = intercept + Σ coef[i] z[inputs[i]]^powers[i], where z = (x − center) / spread.

    `digits` significant digits of each weight reproduce the predictions to 1e-4 of the spread of y.
    """

    center: Array
    spread: Array
    intercept: float
    coef: Array
    inputs: list[int]
    powers: list[int]
    digits: int


def polynomial(model: Fitted) -> Polynomial:
    """The fit in raw powers of x or, where their weights would cancel, in powers of (x − c)/s."""
    basis, summary = model.basis_, model.summary_
    d = len(basis.degrees)
    inputs, powers = (each[basis.listed] for each in basis.terms)
    deviation = summary.length[0] / np.sqrt(summary.rows[0])
    middle, reach = basis.center, basis.spread
    if basis.degrees.max(initial=0) == 1 and not basis.mapped:
        middle, reach = summary.mean[0, :d], 3 * deviation[:d]
    tolerance = 1e-4 * (deviation[-1] or abs(summary.mean[0, -1]) or 1.0)

    def form(center: Array, spread: Array, intercept: float, coef: Array) -> Polynomial:
        sizes = np.abs(coef) * ((np.abs(middle - center) + reach) / spread)[inputs] ** powers
        coef = coef * (sizes > 1e-10 * tolerance)  # What is left of a weight that should be 0.
        intercept = intercept if abs(intercept) > 1e-10 * tolerance else 0.0
        largest = abs(intercept) + sizes.sum()
        digits = int(np.clip(np.ceil(np.log10(5 * largest / tolerance + 1)), 4, 17))
        return Polynomial(center, spread, intercept, coef, inputs.tolist(), powers.tolist(), digits)

    with np.errstate(over="ignore"):
        raw = form(np.zeros(d), np.ones(d), model.intercept_, model.coef_)
    if raw.digits <= _MOST_RAW_DIGITS:
        return raw
    spread = np.array([float(f"{s:.2g}") or 1.0 for s in reach])
    center = np.array(
        [round(float(c), 1 - int(np.floor(np.log10(s)))) for c, s in zip(middle, spread, strict=True)]
    )
    weights = decimals(np.append(model.prediction_at_mean_, model.weights_))
    with localcontext(UNROUNDED):
        weights[0] -= weights[1:] @ decimals(summary.mean[0, :-1])
    converted = basis.convert_exactly(weights, center, spread)
    return form(center, spread, float(converted[0]), converted[1:][basis.listed])


def written(model: Fitted, names: Sequence[str] | None, target: str) -> str:
    """The equation on one line, such as "ŷ = 3 + 2·x − 0.5·x²". Features with weight 0 are left out."""
    form = polynomial(model)
    symbols = input_names(model.basis_, names)
    for j, (c, s) in enumerate(zip(form.center, form.spread, strict=True)):
        if c or s != 1:
            name = symbols[j] if symbols[j].isidentifier() else f"({symbols[j]})"
            symbols[j] = f"(({name} {'−' if c >= 0 else '+'} {_exactly(abs(c))})/{_exactly(s)})"
    terms = [(form.intercept, "")] if form.intercept else []
    terms += [
        (w, f"·{name}")
        for w, name in zip(form.coef, feature_names(model.basis_, symbols, True), strict=True)
        if w
    ]
    text = " ".join(f"{'−' if w < 0 else '+'} {abs(w):.{form.digits}g}{name}" for w, name in terms)
    return f"{target} = " + ("−" + text[2:] if text.startswith("−") else text[2:] or "0")


def input_names(basis: Basis, names: Sequence[str] | None) -> list[str]:
    """The given names, or x, or x1, x2, …"""
    d = len(basis.degrees)
    if names is None:
        return ["x"] if d == 1 else [f"x{j + 1}" for j in range(d)]
    if isinstance(names, str) or len(names) != d:
        raise InputError(f"Give a list with one name for each of the {d} inputs.")
    return [str(name) for name in names]


def feature_names(basis: Basis, names: Sequence[str], as_factors: bool = False) -> list[str]:
    """Each input's name with its power, bracketed where it could be misread."""
    labels = []
    for j, power in zip(*(each[basis.listed] for each in basis.terms), strict=True):
        name = names[j]
        if (power > 1 or as_factors) and not _is_one_factor(name):
            name = f"({name})"
        labels.append(name + str(power).translate(_RAISED) if power > 1 else name)
    return labels


def dependence_notes(model: Fitted, names: Sequence[str] | None) -> list[str]:
    """One sentence for each dependent feature, naming the features that it is made of."""
    summary, listed = model.summary_, model.basis_.listed
    labels = np.empty(len(listed), dtype=object)
    labels[listed] = feature_names(model.basis_, input_names(model.basis_, names))
    A = (summary.centered if model.intercept else summary.uncentered)[0, :, :-1]
    length, independent = lengths(A), model.independent_
    kept, dependent = np.flatnonzero(independent), np.flatnonzero(~independent)
    if not len(dependent):
        return []
    # A power vanishes once every value of its input is a node, and mixing clears any dependent feature.
    inputs, mixed, notes = model.basis_.terms[0], model.basis_.mixing is not None, []
    for j in dependent[length[dependent] == 0]:
        lower = kept[(inputs[kept] == inputs[j]) & (kept < j)]
        if mixed or len(lower):
            parts = "the features before it" if mixed else _joined(labels[lower])
            notes.append(_worked_out(labels[j], parts))
        elif length[inputs[j]] and j != inputs[j]:
            notes.append(_worked_out(labels[j], labels[inputs[j]]))
        else:
            notes.append(f"{labels[j]} has the same value in every row, so it adds nothing.")
    idle = dependent[(length[dependent] > 0) | (length[inputs[dependent]] > 0) | mixed]
    dependent = dependent[length[dependent] > 0]
    rows = int(summary.rows[0])
    if len(dependent) and len(kept) + bool(model.intercept) >= rows:
        notes.append(
            f"{rows} rows can settle only {rows} weights, so the data can't tell the effect of "
            f"{_joined(labels[dependent])} from that of the other features."
        )
    elif len(dependent):
        mixes = np.linalg.lstsq(A[:, kept] / length[kept], A[:, dependent] / length[dependent])[0]
        for j, mix in zip(dependent, mixes.T, strict=True):
            parts = _joined(labels[kept[np.abs(mix) > 1e-7]]) or "the constant"
            notes.append(_worked_out(labels[j], parts))
    if len(idle) and not model.weights_[idle].any():
        notes.append(f"Weight 0 goes to {_joined(labels[idle])}.")
    return notes


def _worked_out(label: str, parts: str) -> str:
    return f"{label} can be worked out from {parts}, so the data can't tell their effects apart."


def _is_one_factor(name: str) -> bool:
    """Whether a name is a word, or ends with the bracket that it opened first, like log(x)."""
    word, bracket, rest = name.partition("(")
    if not bracket:
        return name.isidentifier()
    depths = np.cumsum([1] + [(c == "(") - (c == ")") for c in rest])
    return (not word or word.isidentifier()) and bool(depths[:-1].all()) and not depths[-1]


def _joined(labels: Sequence[str] | np.ndarray) -> str:
    shown = list(labels[:_MOST_NAMED])
    if len(labels) > _MOST_NAMED:
        shown.append(f"{len(labels) - _MOST_NAMED} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def _exactly(number: float) -> str:
    return repr(float(number)).removesuffix(".0")
