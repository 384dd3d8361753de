"""The sentences that say how a number came about."""

from typing import Any

from app.widgets import Control, fmt
from app.workbench.analysis.held_out import Holding
from app.workbench.analysis.rows import Rows
from app.workbench.state.project import Project
from app.workbench.state.spec import ModelSpec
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
    return f"{rows.fold_count(project.folds)} folds of {training_rows(rows)}, {of_order(project, rows)}"


def of_order(project: Project, rows: Rows) -> str:
    """How rows come to be in one fold, or one share, and not in another."""
    by, order = rows.holding.by, f"shuffled with seed {project.seed}" if project.shuffle else "in file order"
    return {
        "rows": order,
        "repeats": f"{order}, with repeats kept together",
        "groups": f"{order}, with each “{by}” kept together",
        "time": f"in the order of “{by}”",
    }[rows.holding.way]


def of_leaving_one_out(rows: Rows) -> str:
    return {
        "rows": f"Each of {training_rows(rows)} is left out in turn.",
        "repeats": f"Each of {training_rows(rows)} is left out in turn, along with its repeats.",
        "groups": f"Each “{rows.holding.by}” among {training_rows(rows)} is left out in turn.",
        "time": f"Each time in the later half of {training_rows(rows)} is predicted from the rows before it.",
    }[rows.holding.way]


def of_sign(holding: Holding) -> str:
    """What in the data calls for this way of holding rows out."""
    return {
        "repeats": "Some rows are copies of others",
        "groups": f"Several rows share each “{holding.by}”",
        "time": f"The target drifts with “{holding.by}”",
    }[holding.way]


def of_holding(project: Project, rows: Rows) -> list[str]:
    """How rows are held out, if that was chosen for the student and isn't one by one."""
    if project.hold_out != "auto" or rows.holding.way == "rows":
        return []
    scored = "a model is scored on" if project.split == "fractions" else "each fold is scored on"
    done = {
        "repeats": "a row and its copies are held out together. Otherwise a model could just look them up.",
        "groups": "those rows are held out together. Otherwise a model could just recognise them.",
        "time": f"{scored} later rows than it learns from. Shuffled rows would only test filling in gaps.",
    }[rows.holding.way]
    return [f"{of_sign(rows.holding)}, so {done}"]


def training_rows(rows: Rows) -> str:
    if rows.sampled_from:
        return f"a sample of {len(rows.train):,} of the {rows.sampled_from:,} training rows"
    return counted(len(rows.train), "training row")


def of_rows(rows: Rows) -> list[str]:
    """What was left out or filled in."""
    sentences = [
        f"{counted(n, 'row')} left out, because {reason}." for reason, n in rows.dropped.items() if n
    ]
    for name, n in rows.imputed.items():
        if gaps := n - rows.undefined[name]:
            sentences.append(f"{counted(gaps, 'gap')} in “{name}” filled in from the training rows.")
        if undefined := rows.undefined[name]:
            sentences.append(
                f"“{name}” has no finite value in {counted(undefined, 'row')} without a gap, as with log(0). "
                "The training rows' mean is filled in there, and may be far off: change the formula, or "
                "filter out such rows."
            )
    return sentences
