"""Everything a student has chosen, as one immutable value that links, undo and saved files all use."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, Literal

import core
from app.widgets import Choice, Control, Integer, Slider, Text, Toggle
from app.workbench.grid import EXAMPLES, parse_grid
from app.workbench.kinds import KINDS, Kind
from app.workbench.sources import Bundled, Source, load_source
from core import InputError

MOST_MODELS = 8
MOST_FEATURES = 2000
NUMBER_LOSSES = {"mse": "MSE", "rmse": "RMSE", "mae": "MAE", "rss": "RSS"}
CLASS_LOSSES = {"error-rate": "Error rate", "log-loss": "Log loss"}
TABS = {"fit": "Fit", "tune": "Tune", "compare": "Compare", "data": "Data"}

# The controls that check the plain fields of a Project and of a ModelSpec.
SETTINGS: dict[str, Control[Any]] = {
    "target": Text("Target", ""),
    "filter": Text("Keep only rows where", "", "price < 1e6 and bedrooms > 0"),
    "missing": Choice("Rows with missing values", "drop", {"drop": "Drop them", "impute": "Fill them in"}),
    "test": Slider("Share for testing", 0.2, 0, 0.5, step=0.05, limits=(0, 0.95)),
    "validation": Slider("Share for validation", 0, 0, 0.5, step=0.05, limits=(0, 0.95)),
    "seed": Integer("Seed", 0, 0, limits=(0, 2**31 - 1)),
    "folds": Integer("Folds K", 10, 2, 20, limits=(2, 100)),
    "shuffle": Toggle("Shuffle the rows first", True),
    "loss": Choice("Error measure", "mse", NUMBER_LOSSES | CLASS_LOSSES),
    "sample": Integer("Train on a sample of this many rows (0 for all)", 0, 0, limits=(0, 10**9)),
    "revealed": Toggle("Show the test error", False),
    "selected": Integer("Selected model", 0, 0, MOST_MODELS - 1),
    "tab": Choice("Results", "fit", TABS),
}
MODEL_SETTINGS: dict[str, Control[Any]] = {
    "name": Text("Name", "", longest=40),
    "tune": Text("Parameter to tune", ""),
    "grid": Text("Values to try", "", f"Suggested, or type {EXAMPLES}", 4000),
    "tune_by": Choice(
        "Score by", "folds", {"folds": "K-fold", "loo": "Leave-one-out", "validation": "Validation set"}, True
    ),
    "rule": Choice(
        "Choose", "best", {"best": "The lowest error", "one-se": "The simplest within 1 SE"}, True
    ),
}


@dataclass(frozen=True)
class ModelSpec:
    kind: str
    parameters: tuple[tuple[str, Any], ...] = ()  # those that differ from the kind's defaults, sorted
    features: tuple[str, ...] | None = None  # None for the project's
    name: str = ""
    tune: str = ""  # the parameter that validation chooses, if any
    grid: str = ""  # empty for suggested values
    tune_by: str = "folds"
    rule: Literal["best", "one-se"] = "best"

    @property
    def type(self) -> Kind:
        return KINDS[self.kind]

    @property
    def values(self) -> dict[str, Any]:
        """Every parameter that the workbench offers for this kind."""
        return {name: control.default for name, control in self.type.controls.items()} | dict(self.parameters)

    def having(self, **changes: Any) -> "ModelSpec":
        """A copy with other parameter values."""
        controls = self.type.controls
        values = self.values | {name: controls[name].load(value) for name, value in changes.items()}
        changed = sorted((name, value) for name, value in values.items() if value != controls[name].default)
        return replace(self, parameters=tuple(changed))

    def fixed(self) -> "ModelSpec":
        """Only what decides a fit with the present parameter values."""
        return ModelSpec(self.kind, self.parameters, self.features)

    def grid_values(self) -> list[Any] | None:
        """The typed values to try, checked; None if they are to be suggested."""
        if not self.tune or not self.grid.strip():
            return None
        return [self.type.controls[self.tune].load(value) for value in parse_grid(self.grid)]

    def build(self) -> core.Model:
        return self.type.make(**self.values)

    def dump(self) -> dict[str, Any]:
        own = {} if self.features is None else {"features": list(self.features)}
        return {"kind": self.kind, **dict(self.parameters), **own, **_changed(self, MODEL_SETTINGS)}

    @classmethod
    def load(cls, raw: Any) -> "ModelSpec":
        if not isinstance(raw, Mapping) or str(raw.get("kind")) not in KINDS:
            raise InputError(f"Each model needs a “kind”, one of: {', '.join(KINDS)}.")
        kind = KINDS[raw["kind"]]
        _refuse_unknown(raw, {"kind", "features", *MODEL_SETTINGS, *kind.controls}, kind.label)
        spec = cls(raw["kind"], features=_names(raw, "features"), **_loaded(raw, MODEL_SETTINGS))
        if spec.tune and spec.tune not in kind.tunable:
            raise InputError(f"{kind.label} can tune {', '.join(kind.tunable)}, but not “{spec.tune[:40]}”.")
        spec.grid_values()
        return spec.having(**{name: raw[name] for name in kind.controls if name in raw})


@dataclass(frozen=True)
class Project:
    data: Source = Bundled("houses")  # noqa: RUF009 (it is frozen)
    formulas: tuple[str, ...] = ()  # offered beside the columns, as features and as the target
    target: str = ""  # empty until the data has been read and a first guess made
    features: tuple[str, ...] | None = None  # likewise None
    filter: str = ""
    missing: str = "drop"
    test: float = 0.2
    validation: float = 0
    seed: int = 0
    folds: int = 10
    shuffle: bool = True
    loss: str = "mse"
    sample: int = 0
    models: tuple[ModelSpec, ...] = (ModelSpec("least_squares"),)
    revealed: bool = False
    selected: int = 0
    tab: str = "fit"

    def __post_init__(self) -> None:
        if self.test + self.validation >= 1:
            raise InputError("The shares for validation and testing leave no rows to train on.")
        if not 1 <= len(self.models) <= MOST_MODELS:
            raise InputError(f"Keep between 1 and {MOST_MODELS} models.")
        if self.selected >= len(self.models):
            raise InputError(f"There is no model {self.selected + 1} to select.")

    @property
    def model(self) -> ModelSpec:
        return self.models[self.selected]

    @property
    def names(self) -> list[str]:
        """A different name for each model."""
        names: list[str] = []
        seen: Counter[str] = Counter()
        for spec in self.models:
            name = base = spec.name.strip() or spec.type.label
            while name in names:
                seen[base] += 1
                name = f"{base} {seen[base] + 1}"
            names.append(name)
        return names

    @property
    def loss_label(self) -> str:
        return (NUMBER_LOSSES | CLASS_LOSSES)[self.loss]

    def features_of(self, spec: ModelSpec) -> tuple[str, ...]:
        return (self.features or ()) if spec.features is None else spec.features

    @property
    def all_features(self) -> tuple[str, ...]:
        """Every feature that some model uses."""
        return tuple(dict.fromkeys(name for spec in self.models for name in self.features_of(spec)))

    def with_model(self, spec: ModelSpec) -> "Project":
        """A copy in which `spec` replaces the selected model."""
        return replace(self, models=(*self.models[: self.selected], spec, *self.models[self.selected + 1 :]))

    def dump(self) -> dict[str, Any]:
        state = {"data": self.data.dump(), **_changed(self, SETTINGS)}
        if self.features is not None:
            state["features"] = list(self.features)
        if self.formulas:
            state["formulas"] = list(self.formulas)
        return state | {"models": [spec.dump() for spec in self.models]}

    @classmethod
    def load(cls, state: Mapping[str, Any]) -> "Project":
        """Check a state. What it leaves out takes its default."""
        _refuse_unknown(state, {field.name for field in fields(cls)}, "The workbench")
        models = state.get("models", [{"kind": "least_squares"}])
        if not isinstance(models, list) or len(models) > MOST_MODELS:
            raise InputError(f"“models” must be a list of at most {MOST_MODELS} models.")
        return cls(
            data=load_source(state.get("data", "houses")),
            formulas=_names(state, "formulas") or (),
            features=_names(state, "features"),
            models=tuple(map(ModelSpec.load, models)),
            **_loaded(state, SETTINGS),
        )


def _changed(owner: object, controls: Mapping[str, Control[Any]]) -> dict[str, Any]:
    return {name: getattr(owner, name) for name, c in controls.items() if getattr(owner, name) != c.default}


def _loaded(raw: Mapping[str, Any], controls: Mapping[str, Control[Any]]) -> dict[str, Any]:
    return {name: control.load(raw[name]) for name, control in controls.items() if name in raw}


def _refuse_unknown(raw: Mapping[str, Any], known: set[str], owner: str) -> None:
    if unknown := raw.keys() - known:
        raise InputError(f"{owner} has no setting “{min(unknown)[:40]}”.")


def _names(raw: Mapping[str, Any], key: str) -> tuple[str, ...] | None:
    names = raw.get(key)
    if names is None:
        return None
    if not isinstance(names, list) or len(names) > MOST_FEATURES:
        raise InputError(f"“{key}” must be a list of at most {MOST_FEATURES:,} columns or formulas.")
    return tuple(dict.fromkeys(Text(f"Each of the {key}", "").load(name) for name in names))
