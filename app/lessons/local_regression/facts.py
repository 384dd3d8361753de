"""The numbers that the prose quotes."""

import core
from app.lessons.local_regression.day import READINGS
from app.lessons.local_regression.tree import STATIONS
from app.widgets import fmt


def facts() -> dict[str, str]:
    return {
        "readings": fmt(READINGS),
        "stations": fmt(STATIONS),
        "at_one": fmt(float(core.kernel_weights(1)), 2),
        "at_three": fmt(float(core.kernel_weights(3)), 2),
        "tricube_width": fmt(1 / core.kernel_deviation("tricube"), 2),
    }
