"""On Compare: AIC and BIC, and the test of each model against those that are nested in it."""

from contextlib import suppress

from app.widgets import h, table
from app.widgets.html import Child
from app.workbench.analysis.inference import WITH_FORMULAS, inference_of, nested_tests, obstacle, sound_models
from app.workbench.frame.page import Page, note
from app.workbench.results.evidence import p_cell, stacking, verdict
from app.workbench.results.fit_summary import AS_IN_R
from core import InputError

_READ_OUT = 6
_SAME = 1e-6  # a gap in AIC that is only rounding


def draw(page: Page) -> Child:
    project, study = page.project, page.study
    candidates = {
        n: spec for n, spec in zip(project.names, project.models, strict=True) if spec.kind in WITH_FORMULAS
    }
    if len(candidates) < 2:
        return None
    models, reasons = sound_models(study), dict[str, list[str]]()
    for name, spec in candidates.items():
        with suppress(InputError):  # the comparison above says why
            if blocked := obstacle(study, spec):
                reasons.setdefault(blocked.why, []).append(name)
    return [
        h("h3", "Is the bigger model better?"),
        [_tests(page), _criteria(page)] if len(models) > 1 else None,
        [note(f"No test, AIC or BIC for {', '.join(names)}. {why}") for why, names in reasons.items()],
    ]


def _tests(page: Page) -> Child:
    tests = nested_tests(page.study)
    if not tests:
        return note("A test needs one model to have all of another's features, and more. None of these does.")
    header = ["Smaller", "Bigger", "Extra weights", next(iter(tests.values())).name, "p"]
    lines = [(*pair, test.extra, test.statistic, p_cell(test.p_value)) for pair, test in tests.items()]
    readings = [
        h("li", verdict(page.project, test, f"“{big}”", f"“{small}”")) for (small, big), test in tests.items()
    ]
    return [
        stacking(table("Tests of nested models", header, lines, digits=4)),
        h("ul", readings[:_READ_OUT], class_="wb-readings"),
    ]


def _criteria(page: Page) -> Child:
    found = {name: inference_of(page.study, spec) for name, spec in sound_models(page.study).items()}
    by_aic, by_bic = min(found, key=lambda n: found[n].aic), min(found, key=lambda n: found[n].bic)
    lowest = f"Both are lowest for “{by_aic}”"
    if (
        len(level := [n for n in found if abs(found[n].aic - found[by_aic].aic) < _SAME]) > 1
        and by_bic in level
    ):
        lowest = f"Both are lowest for {' and '.join(f'“{name}”' for name in level)} alike"
    elif by_aic != by_bic:
        lowest = f"AIC is lowest for “{by_aic}” and BIC, which charges more for each weight, for “{by_bic}”"
    lines = [(name, each.count, each.aic, each.bic) for name, each in found.items()]
    return [
        stacking(table("AIC and BIC", ["Model", "Weights", "AIC", "BIC"], lines, digits=5)),
        note(f"Each is the misfit plus a charge for every weight. {lowest}; a gap under 2 says little."),
        None if page.project.classifies else note(AS_IN_R),
    ]
