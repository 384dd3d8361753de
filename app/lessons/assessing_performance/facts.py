"""The numbers that the prose quotes."""

from app.lessons.weather import NOISE
from app.widgets import fmt


def facts() -> dict[str, str]:
    return {"noise": fmt(NOISE), "floor": fmt(NOISE**2)}
