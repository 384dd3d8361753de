"""The numbers that the prose quotes."""

from app.widgets import fmt
from app.widgets.weather import NOISE


def facts() -> dict[str, str]:
    return {"noise": fmt(NOISE), "floor": fmt(NOISE**2)}
