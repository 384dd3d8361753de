"""Each model's effect plots, on one scale. Bands and bars are confidence intervals for the mean."""

import matplotlib.pyplot as plt
import numpy as np
from analysis import effects

from .. import given
from .opening import save

OUTCOME, CLASS_NAMES = given.outcome, given.classes


def curves(found):
    """Each curve's name, x, predictions and band. With many classes, each class has one."""
    x, names, predicted = np.array(found["x"]), np.array(found["curves"]), found["predicted"]
    if predicted.ndim > 1:
        labels = CLASS_NAMES if len(CLASS_NAMES) == predicted.shape[1] else range(predicted.shape[1])
        return [(str(label), x, y, None) for label, y in zip(labels, predicted.T, strict=True)]
    members = {name: names == name for name in names}
    band = found.get("band")
    return [(name, x[at], predicted[at], None if band is None else band[at]) for name, at in members.items()]


def draw_effect(axes, found):
    each, marks = curves(found), []
    for i, (_, x, y, band) in enumerate(each):
        if found["levels"]:
            reach = None if band is None else np.abs(band.T - y)
            marks.append(axes.errorbar(x + (i - (len(each) - 1) / 2) / len(each) / 2, y, reach, fmt="o"))
        else:
            marks += axes.plot(x, y)
            if band is not None:
                axes.fill_between(x, *band.T, color=marks[-1].get_color(), alpha=0.2, linewidth=0)
    if found["levels"]:
        axes.set_xticks(range(len(found["levels"])), found["levels"], rotation=30, ha="right")
        axes.set_xlim(-0.5, len(found["levels"]) - 0.5)
    if len(each) > 1:
        axes.legend(marks, [name for name, *_ in each])


for model, plots in effects.items():
    if plots:
        across, down, first = min(len(plots), 3), -(-len(plots) // 3), None
        figure = plt.figure(figsize=(1 + 4 * across, 1 + 3 * down))
        for place, (column, found) in enumerate(plots.items(), 1):
            axes = figure.add_subplot(down, across, place, sharey=first, xlabel=column, ylabel=OUTCOME)
            draw_effect(axes, found)
            first = first or axes
        save(figure, f"Effects in {model}")
