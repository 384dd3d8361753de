"""The numbers that the prose quotes."""

from app.lessons.bias_variance.samples import REPEATS, ROWS
from app.lessons.weather import NOISE
from app.widgets import fmt


def facts() -> dict[str, str]:
    return {"rows": str(ROWS), "repeats": str(REPEATS), "noise": fmt(NOISE)}
