"""The sentences that say how a number came about."""

from app.widgets import Html, fmt, h
from app.widgets.html import Child
from app.workbench.kinds import SCALINGS
from app.workbench.memo import Held, Pending
from app.workbench.page import Page
from app.workbench.project import ModelSpec, Project
from app.workbench.rows import Rows
from core import InputError
from core.checks import counted


def settings_of(spec: ModelSpec) -> str:
    """The main parameters and any others that were changed: "penalty λ = 10, degree = 2"."""
    controls, values = spec.type.controls, spec.values
    parts = []
    for name in controls:
        if name in spec.type.main or name == spec.tune or values[name] != controls[name].default:
            value = values[name]
            shown = getattr(controls[name], "options", {}).get(value, value)
            text = "tuned" if name == spec.tune else shown if isinstance(shown, str) else fmt(shown)
            label = controls[name].label
            parts.append(f"{label[0].lower()}{label[1:]}: {text}")
    return ", ".join(parts)


def of_model(spec: ModelSpec) -> str:
    sentences = [spec.type.convention]
    if scale := spec.values.get("scale"):
        sentences.append(f"Features are {SCALINGS[scale]}, using training rows only.")
    return " ".join(sentences)


def of_folds(project: Project, rows: Rows) -> str:
    order = f"shuffled with seed {project.seed}" if project.shuffle else "in file order"
    return f"{project.folds} folds of {training_rows(rows)}, {order}"


def training_rows(rows: Rows) -> str:
    if rows.sampled_from:
        return f"a sample of {len(rows.train):,} of the {rows.sampled_from:,} training rows"
    return counted(len(rows.train), "training row")


def of_rows(rows: Rows) -> list[str]:
    """What was left out or filled in."""
    sentences = [f"Left out {counted(n, 'row')}: {reason}." for reason, n in rows.dropped.items() if n]
    return sentences + [
        f"Filled in {counted(n, 'value')} of {name}." for name, n in rows.imputed.items() if n
    ]


def row_notices(page: Page) -> Child:
    try:
        rows = page.study.rows()
    except (Pending, Held, InputError):
        return None
    notices: list[Html] = [h("p", sentence) for sentence in of_rows(rows)]
    if rows.sampled_from:
        everything = page.action("all-rows", "Use all rows", lambda: page.change(sample=0), class_="wb-link")
        notices.append(
            h("div", h("p", f"Every model uses {training_rows(rows)}."), everything, class_="wb-row")
        )
    return h("div", notices, class_="wb-notice") if notices else None
