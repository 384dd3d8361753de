"""A stored setting is one field of a frozen dataclass: `folds: int = setting(Integer(...), Role.SCORES)`.

A state names only the settings that differ from their defaults, so it opens whatever is added later.
"""

from collections.abc import Callable, Mapping
from dataclasses import MISSING, dataclass, field, fields
from enum import Flag, auto
from functools import cache
from typing import Any

from app.widgets import Control
from app.workbench.state.outside_state import load_names, load_texts


class Role(Flag):
    NONE = 0
    ROWS = auto()  # it decides which rows are used, or the part that each is in
    FITS = auto()  # it changes a fit to the same rows
    SCORES = auto()  # it changes cross-validation of the same fit
    COLUMNS = auto()  # it names columns or their values, so it is reset if the data loses them
    VIEW = auto()  # changing it is no step to undo


@dataclass(frozen=True)
class Codec:
    """Stores a value that has no control. The value is hashable, and its dump is JSON data."""

    default: Any
    load: Callable[[Any], Any]  # raises InputError
    dump: Callable[[Any], Any]


@dataclass(frozen=True)
class Setting:
    stored: Control[Any] | Codec
    roles: Role
    step: str  # the step whose lock holds it still


def setting(stored: Control[Any] | Codec, roles: Role = Role.NONE, step: str = "", new: Any = MISSING) -> Any:
    """`stored.default` is what a state that leaves it out means. New work starts from `new`, if given."""
    default = stored.default if new is MISSING else new
    return field(default=default, metadata={"setting": Setting(stored, roles, step)})


def names(key: str, default: tuple[str, ...] | None = ()) -> Codec:
    """A list of columns or formulas."""
    return Codec(default, lambda raw: default if raw is None else load_names(raw, key), list)


def by_name(key: str, control: Control[Any]) -> Codec:
    """A value for each of some names, as sorted pairs."""
    return Codec((), lambda raw: load_texts(raw, key, control), dict)


def settings_in(owner: Any) -> dict[str, Setting]:
    """Those of a class, by name."""
    return {each.name: each.metadata["setting"] for each in fields(owner) if each.metadata}


def controls_in(owner: Any) -> dict[str, Control[Any]]:
    return {name: s.stored for name, s in settings_in(owner).items() if not isinstance(s.stored, Codec)}


@cache
def with_role(owner: Any, role: Role) -> tuple[str, ...]:
    return tuple(name for name, each in settings_in(owner).items() if role in each.roles)


def dump_settings(value: object) -> dict[str, Any]:
    """The settings that differ from their defaults."""
    stored = {name: each.stored for name, each in settings_in(value.__class__).items()}
    return {n: how.dump(getattr(value, n)) for n, how in stored.items() if getattr(value, n) != how.default}


def load_settings(owner: Any, state: Mapping[str, Any]) -> dict[str, Any]:
    """Every setting of a class: checked if the state has it, and otherwise its default."""
    stored = {name: each.stored for name, each in settings_in(owner).items()}
    return {name: how.load(state[name]) if name in state else how.default for name, how in stored.items()}
