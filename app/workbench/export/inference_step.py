"""What the scripts' step for inference is given: the same models that have it on the page."""

from contextlib import suppress
from typing import Any

from app.workbench.analysis.inference import sound_models, whole_terms
from app.workbench.analysis.intervals import by_misses
from app.workbench.analysis.study import Study
from app.workbench.export.literals import entries
from core import InputError


def inference_given(study: Study, by_position: bool) -> dict[str, Any]:
    """Each group to test is listed by its features or, `by_position`, by its columns counted from 1."""
    project, tested = study.project, dict[str, Any]()
    for name, spec in sound_models(study).items():
        groups: dict[str, Any] = whole_terms(study, spec)
        if by_position:
            terms = study.fit(spec).terms()
            groups = {
                key: [int(j) + 1 for each in group for j in terms[each]] for key, group in groups.items()
            }
        tested[name] = groups
    specs = dict(zip(project.names, project.models, strict=True))
    linear = [name for name, spec in specs.items() if spec.type.is_linear]
    missed = []
    for name, spec in specs.items() if project.bands else ():
        with suppress(InputError):
            if by_misses(study, spec):
                missed.append(name)
    return {
        "tests": bool(tested),
        "tested": entries(tested),
        "missed": missed,
        "resamples": project.resamples if linear else 0,
        "resampled": linear,
        "penalised": [name for name in linear if specs[name].values.get("lam") or specs[name].tune == "lam"],
    }


def inference_steps(given: dict[str, Any]) -> tuple[str, ...]:
    """The templates that this project needs."""
    needs = {"misses": "missed", "inference": "tests", "bootstrap": "resamples"}
    return tuple(step for step, key in needs.items() if given[key])
