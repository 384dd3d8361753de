"""The numbers that the prose quotes."""

from app.lessons.simple_regression.your_line import BEST, LEAST
from app.widgets import fmt
from app.widgets.numbers import dollars


def facts() -> dict[str, str]:
    return {
        "intercept": fmt(BEST.intercept),
        "slope": fmt(BEST.slope),
        "least": fmt(LEAST),
        "intercept_dollars": "\\" + dollars(BEST.intercept),
        "slope_dollars": "\\" + dollars(BEST.slope),
    }
