"""The sentences that say how a number came about."""

from typing import Any

from app.widgets import Control, fmt
from app.workbench.project import Project
from app.workbench.rows import Rows
from app.workbench.spec import ModelSpec
from core.checks import counted

_SCALINGS = {
    "standard": "Features are standardised (mean 0, standard deviation 1) by the training rows.",
    "none": "Features stay in their own units.",
    "norm": "Each feature is divided by its 2-norm over the training rows.",
    "centered-norm": "Each feature is centred, then divided by its 2-norm, over the training rows.",
    "auto": "One feature stays in its own units; several are standardised by the training rows.",
}
_TIES = {"share": "Rows tied for k-th place share its weight.", "first": "Ties go to the earlier row."}


def value_text(control: Control[Any], value: Any) -> str:
    if hasattr(control, "options"):
        return str(control.options[value])
    if isinstance(value, tuple):
        return f"({', '.join(fmt(each, 6) for each in value)})"
    return "automatic" if value is None else fmt(value, 4)


def in_lower_case(label: str) -> str:
    return label if label.startswith("k") else label[0].lower() + label[1:]


def settings_of(spec: ModelSpec) -> str:
    """The main parameters and any others that were changed: "penalty λ: 10, degree: 2"."""
    values, changed = spec.values, dict(spec.parameters)
    return ", ".join(
        f"{in_lower_case(c.label)}: {'tuned' if name == spec.tune else value_text(c, values[name])}"
        for name, c in spec.type.controls.items()
        if name == spec.tune or name in changed or (name in spec.type.main and values[name] is not None)
    )


def of_model(spec: ModelSpec) -> str:
    values = spec.values
    penalised = (values.get("lam") or spec.tune == "lam") and values.get("intercept", True) is True
    sentences = [
        spec.type.convention,
        "The intercept is not penalised." if penalised else "",
        _SCALINGS.get(values.get("scale", ""), ""),
        _TIES.get(values.get("ties", ""), ""),
    ]
    return " ".join(filter(None, sentences))


def of_folds(project: Project, rows: Rows) -> str:
    order = f"shuffled with seed {project.seed}" if project.shuffle else "in file order"
    return f"{project.folds} folds of {training_rows(rows)}, {order}"


def training_rows(rows: Rows) -> str:
    if rows.sampled_from:
        return f"a sample of {len(rows.train):,} of the {rows.sampled_from:,} training rows"
    return counted(len(rows.train), "training row")


def of_rows(rows: Rows) -> list[str]:
    """What was left out or filled in."""
    sentences = [
        f"{counted(n, 'row')} left out, because {reason}." for reason, n in rows.dropped.items() if n
    ]
    return sentences + [
        f"{counted(n, 'gap')} in “{name}” filled in from the training rows."
        for name, n in rows.imputed.items()
        if n
    ]
