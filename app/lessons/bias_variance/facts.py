"""The numbers that the prose quotes."""

from app.lessons.bias_variance.samples import REPEATS, ROWS
from app.widgets import fmt
from app.widgets.weather import NOISE


def facts() -> dict[str, str]:
    return {"rows": str(ROWS), "repeats": str(REPEATS), "noise": fmt(NOISE)}
