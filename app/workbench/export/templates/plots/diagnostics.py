"""Each model's diagnostic plots, with the worst three rows named."""

import matplotlib.pyplot as plt
import numpy as np
from analysis import diagnostics

from .opening import save


def panels(found):
    """By title: each axis's name and values, then how bad each row is."""
    fitted, residuals, shown = ("Predicted", found["fitted"]), found["residuals"], {}
    name = "Standardised residual" if "standardised" in found else "Actual − predicted"
    sizes = found.get("standardised", residuals)
    shown["Residuals against fitted"] = fitted, ("Actual − predicted", residuals), residuals
    shown["Normal Q-Q"] = ("Normal quantile", found["quantiles"]), (name, sizes), sizes
    shown["Scale-location"] = fitted, (f"√|{name.lower()}|", np.sqrt(np.abs(sizes))), sizes
    if "leverage" in found:
        leverage = "Leverage", found["leverage"]
        shown["Residuals against leverage"] = leverage, (name, sizes), found["Cook's distance"]
    return shown


def draw_cooks_contours(axes, count):
    """Where Cook's distance is 0.5 and 1, for a fit with `count` weights, if that is in view."""
    axes.set(xlim=(0, axes.get_xlim()[1]), ylim=axes.get_ylim())
    leverage = np.linspace(0.01, 1, 100) * min(axes.get_xlim()[1], 1)
    for distance, style in ((0.5, "--"), (1, ":")):
        edge = np.sqrt(distance * count * (1 - leverage) / leverage)
        if edge.min() < np.abs(axes.get_ylim()).max():
            axes.plot(leverage, edge, style, color="tab:red", label=f"Cook's distance {distance}")
            axes.plot(leverage, -edge, style, color="tab:red")
            axes.legend()


for model, found in diagnostics.items():
    shown = panels(found)
    figure = plt.figure(figsize=(9, 7))
    for place, (title, ((across, x), (up, y), badness)) in enumerate(shown.items(), 1):
        axes = figure.add_subplot(2, 2, place, title=title, xlabel=across, ylabel=up)
        axes.scatter(x, y, s=12, alpha=0.5)
        for i in np.argsort(-np.abs(badness), kind="stable")[:3]:
            axes.annotate(f" {found['rows'][i]}", (x[i], y[i]))
        if title.startswith("Residuals"):
            axes.axhline(0, color="black", linestyle="--", linewidth=1)
        elif title == "Normal Q-Q":
            centre, sd = (0, 1) if "standardised" in found else (np.nanmean(y), np.nanstd(y, ddof=1))
            axes.axline((0, centre), slope=sd, color="black", linestyle="--", linewidth=1)
        if title == "Residuals against leverage":
            draw_cooks_contours(axes, round(x.sum()))  # The leverages add up to the number of weights.
    save(figure, f"Diagnostic plots of {model}")
