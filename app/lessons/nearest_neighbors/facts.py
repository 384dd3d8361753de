"""The numbers that the prose quotes."""

from app.lessons.nearest_neighbors.choosing_k import parts
from app.widgets import fmt


def facts() -> dict[str, str]:
    tradeoff = parts(0)
    return {
        "best_k": fmt(tradeoff.values[int(tradeoff.expected.argmin())]),
        "side_2": fmt(100 * 0.01 ** (1 / 2), 2),
        "side_10": fmt(100 * 0.01 ** (1 / 10), 2),
    }
