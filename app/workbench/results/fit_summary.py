"""How much of the target a least-squares or logistic fit accounts for: R², F, AIC and BIC."""

from typing import Any

import core
from app.widgets import fmt, h, table
from app.widgets.html import Child
from app.workbench.analysis.inference import inference_of, obstacle
from app.workbench.frame.page import Page, note
from app.workbench.results.evidence import blank, p_cell

AS_IN_R = (
    "As in R, AIC and BIC count the residual SD as a parameter. statsmodels' are lower by 2 and by log N."
)


def applies(page: Page) -> bool:
    """Whether the selected model is fitted by least squares, or by a likelihood that has a peak."""
    spec = page.project.model
    model = page.study.fit(spec).model_ if spec.type.is_linear and not page.project.classes else None
    return isinstance(model, core.LeastSquares) or getattr(model, "no_inference_", None) == ""


def draw(page: Page) -> Child:
    if not applies(page):
        return None
    study, spec, target = page.study, page.project.model, page.project.target
    found, cells = inference_of(study, spec), dict[str, Any]()
    if not page.project.classifies:
        assert isinstance(found, core.LeastSquaresInference)
        name = "R²" if found.centered else "R² against predicting 0"
        cells = {name: found.r_squared, f"Adjusted {name}": found.adjusted_r_squared}
        cells |= {"Residual SD": found.residual_sd, "Degrees of freedom": found.freedom}
        about = "variation in" if found.centered else "sum of the squares of"
        sentence = f"The model accounts for {_share(found.r_squared)} of the {about} {target} in these rows."
        if not found.r_squared >= 0:
            sentence = f"{target} is the same in every training row, so there is nothing to account for."
    else:
        assert isinstance(found, core.LogisticInference)
        cells = {"McFadden's R²": found.pseudo_r_squared, "Deviance": found.deviance}
        cells["Null deviance"] = found.null_deviance
        sentence = (
            f"In these rows, the features remove {_share(found.pseudo_r_squared)} of the log loss of giving "
            f"every row the same chance of “{page.project.positive}”."
        )
    if obstacle(study, spec) is None:
        test = found.overall
        cells |= {
            test.name: blank(test.statistic),
            "p": p_cell(test.p_value),
            "AIC": found.aic,
            "BIC": found.bic,
        }
    summary = table("On the training rows", list(cells), [list(cells.values())], digits=4)
    return [h("div", summary, class_="wb-one-row"), note(sentence)]


def _share(share: float) -> str:
    """A percentage that is rounded to 100 only if it is that."""
    return "over 99.9%" if 0.999 < share < 1 else f"{fmt(round(100 * share, 1))}%"
