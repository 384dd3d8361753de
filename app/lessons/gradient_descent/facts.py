"""The numbers that the prose quotes."""

from app.lessons.gradient_descent.bowl import SALES
from app.lessons.gradient_descent.scaling import descend
from app.lessons.gradient_descent.stochastic import ROWS
from app.widgets import fmt


def facts() -> dict[str, str]:
    return {
        "sales": str(len(SALES.x)),
        "more_sales": str(ROWS),
        "edge": fmt(2 * SALES.safe_step),
        "measured": str(descend("1000")[1].updates),
        "scaled": str(descend(None)[1].updates),
    }
