"""Checks on a state that comes from outside: a link, a preset or a saved file."""

from collections.abc import Mapping
from typing import Any

from app.widgets import Control, Text
from core import InputError

MOST_FEATURES = 2000


def loaded(raw: Mapping[str, Any], controls: Mapping[str, Control[Any]]) -> dict[str, Any]:
    """The entries of `raw` that have a control, each checked by it."""
    return {name: control.load(raw[name]) for name, control in controls.items() if name in raw}


def refuse_unknown(raw: Mapping[str, Any], known: set[str], owner: str) -> None:
    if unknown := raw.keys() - known:
        raise InputError(f"{owner} has no setting “{min(unknown)[:40]}”.")


def changed(owner: object, controls: Mapping[str, Control[Any]]) -> dict[str, Any]:
    """The fields of `owner` that differ from their controls' defaults."""
    return {name: getattr(owner, name) for name, c in controls.items() if getattr(owner, name) != c.default}


def load_names(raw: Mapping[str, Any], key: str) -> tuple[str, ...] | None:
    """A list of columns or formulas, without repeats; None if there is no such entry."""
    names = raw.get(key)
    if names is None:
        return None
    if not isinstance(names, list) or len(names) > MOST_FEATURES:
        raise InputError(f"“{key}” must be a list of at most {MOST_FEATURES:,} columns or formulas.")
    return tuple(dict.fromkeys(Text(f"Each of the {key}", "").load(name) for name in names))


def load_texts(raw: Mapping[str, Any], key: str, control: Control[str]) -> tuple[tuple[str, str], ...]:
    """A table from column names to text, as sorted pairs."""
    entries = raw.get(key, {})
    if not isinstance(entries, Mapping) or len(entries) > MOST_FEATURES:
        raise InputError(f"“{key}” must give a value for each of some columns.")
    return tuple(sorted((str(name), control.load(value)) for name, value in entries.items()))
