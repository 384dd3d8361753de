"""The numbers that the prose quotes."""

import math

from app.lessons.logistic_regression.exam import BEST, HOURS
from app.widgets import fmt


def facts() -> dict[str, str]:
    return {
        "students": str(len(HOURS)),
        "intercept": fmt(BEST.intercept_),
        "slope": fmt(BEST.coef_[0]),
        "odds": fmt(math.exp(BEST.coef_[0]), 2),
    }
