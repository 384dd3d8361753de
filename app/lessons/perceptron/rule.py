"""The perceptron's update, written out with its real numbers."""

from app.widgets import Cloud, fmt
from app.widgets.updates import factor, vector
from core import Step


def worked_update(step: Step, cloud: Cloud, eta: float) -> tuple[str, str]:
    """The rule in symbols, and the same with the numbers of this step."""
    rule = "w ← w + η (y − ŷ) x"
    if step.row is None or step.before is None:
        return rule, f"Start at w = {vector(step.w)}."
    x, y, label = cloud.rows()[step.row]
    change = f"{fmt(eta)} × {factor(2 * label - 1)} × {vector([1, x, y])}"
    return rule, f"{vector(step.before)} + {change} = {vector(step.w)}"
