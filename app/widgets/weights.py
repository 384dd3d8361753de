"""Plots of a linear model's weights: a map of two of them, and all of them against the penalty."""

from collections.abc import Sequence

from app.widgets.plot import Plot
from app.widgets.sliders import Slider
from app.widgets.view import View
from core.checks import Array

PENALTY_TICKS = {1e-12: "10⁻¹²", 1e-8: "10⁻⁸", 1e-4: "10⁻⁴", 1: "1", 1e4: "10⁴"}


def weight_map(
    view: View, key: str, ends: tuple[float, float], title: str = "", up: tuple[float, float] | None = None
) -> Plot:
    """The plane of (w₁, w₂) with its two axes drawn, unstretched so that a disc looks round."""
    up = up or ends
    aspect = (up[1] - up[0]) / (ends[1] - ends[0])
    plot = view.plot(key, "Weight w₁", "Weight w₂", x_range=ends, y_range=up, aspect=aspect, title=title)
    plot.hline(0, width=1)
    plot.vline(0, width=1)
    return plot


def draw_rings(
    plot: Plot, rings: Sequence[tuple[Array, Array]], label: str | None, role: str = "muted"
) -> None:
    """Contours, shaded more deeply towards the bottom of the bowl."""
    w1, w2 = zip(*rings, strict=True)
    plot.polygons(w1, w2, role=role, alpha=0.05)
    plot.lines(w1, w2, role=role, alpha=0.5, width=1, label=label or "")


def penalty_slider(default: float, low: float, high: float) -> Slider:
    """λ on a logarithmic slider. Zero, and values far past its end, can be typed."""
    return Slider("Penalty λ", default, low, high, log=True, limits=(0, max(1e9, high)))


def mark_penalty(view: View, plot: Plot, lam: float) -> float:
    """Mark λ on a plot against λ, with a handle that sets the figure's `lam`. Returns where the mark is."""
    low, high = plot.x.range
    at = min(max(lam, low), high)
    plot.vline(at, role="ink", width=1.25)
    view.slide(plot, f"lam@{plot.key}", "Penalty λ", at, plot.y.range[1])
    return at
