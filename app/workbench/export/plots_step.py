"""The scripts' step for the diagnostic plots, and `plots.py`, which draws every plot."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from app.workbench.analysis.inference import WITH_FORMULAS
from app.workbench.analysis.study import Study
from app.workbench.export.bundle import script
from app.workbench.export.template import plots_program
from core import InputError


def diagnostics_given(study: Study) -> dict[str, Any]:
    """`with_leverage` names the models whose rows have a leverage and a Cook's distance."""
    project, found = study.project, []
    for name, spec in zip(project.names, project.models, strict=True):
        if not project.classes and spec.kind in (*WITH_FORMULAS, "subset"):
            with suppress(InputError):
                model = study.fit(spec).model_
                if not (model.no_inference_ if model.classifies else model.inference_.perfect):
                    found.append(name)
    return {"with_leverage": found, "diagnosed": bool(found) or not project.classifies}


def diagnostics_steps(given: Mapping[str, Any]) -> tuple[str, ...]:
    return ("diagnostics",) if given["diagnosed"] else ()


def plots_file(given: Mapping[str, Any]) -> dict[str, bytes]:
    """By its name. It is apart, so that the numbers don't need matplotlib."""
    steps = (*(("explore",) if given["drawn"] else ()), "effects", *diagnostics_steps(given))
    return {"plots.py": script(plots_program(steps, given)).encode()}
