"""The bias-variance picture, for any model and any parameter that sets its flexibility."""

import numpy as np

import core
from app.widgets.numbers import fmt
from app.widgets.plot import Plot
from app.widgets.view import View

SHOWN = 20
AXES = ("Input x", "Target y", "Mean squared error")


def draw_tradeoff(
    view: View,
    parts: core.Decomposition,
    index: int,
    label: str,
    log: bool = False,
    axes: tuple[str, str, str] = AXES,
) -> None:
    """The refits at `parts.values[index]` beside the errors at every value, with readouts and a sentence."""
    refits_plot(view, parts, index, axes[0], axes[1])
    errors_plot(view, parts, index, label, log, axes[2])
    show_parts(view, parts, index)
    best = int(np.nan_to_num(parts.expected, nan=np.inf).argmin())
    bias2, variance = parts.bias2[index], parts.variance[index]
    setting = label.partition(" (")[0].split()[-1].lower()
    if np.isnan(bias2):
        view.says = "Some fits have no prediction in places, so their error can't be worked out."
    elif index == best:
        view.says = (
            f"This is the best balance: noise {fmt(parts.noise)}, bias² {fmt(bias2, 2)} and variance "
            f"{fmt(variance, 2)} add up to the lowest expected error, {fmt(parts.expected[index])}."
        )
    elif fmt(parts.expected[index]) == fmt(parts.expected[best]):
        view.says = (
            f"The expected error is {fmt(parts.expected[index])} here, which all but ties with its lowest, "
            f"at {setting} = {fmt(parts.values[best])}."
        )
    else:
        # The larger part need not be the one to cure: what counts is which has grown since the best value.
        if bias2 - parts.bias2[best] > variance - parts.variance[best]:
            name, part, meaning = "bias²", parts.bias2, "the average fit is further from the truth"
        else:
            name, part, meaning = "variance", parts.variance, "the fits disagree more"
        view.says = (
            f"The expected error is {fmt(parts.expected[index])} here. Its lowest is "
            f"{fmt(parts.expected[best])}, at {setting} = {fmt(parts.values[best])}. The extra is mostly "
            f"{name}, {fmt(part[index])} against {fmt(part[best])}: {meaning}."
        )


def refits_plot(
    view: View, parts: core.Decomposition, index: int, x: str = AXES[0], y: str = AXES[1]
) -> Plot:
    """Some of the fits, the average of them all, and the truth."""
    low, high = float(parts.truth.min()), float(parts.truth.max())
    room = 0.5 * (high - low) or 1.0
    half_cell = float(parts.x[1] - parts.x[0]) / 2
    ends = (round(float(parts.x[0]) - half_cell, 9), round(float(parts.x[-1]) + half_cell, 9))
    plot = view.plot("fits", x, y, x_range=ends, y_range=(low - room, high + room))
    fits = parts.fits[index, :SHOWN]
    count = f"{len(fits)} of {parts.fits.shape[1]} fits"
    plot.lines([parts.x] * len(fits), list(fits), role="train", alpha=0.28, width=1, label=count)
    plot.line(parts.x, parts.average[index], role="fit", width=3, label="average", label_at=None)
    plot.line(parts.x, parts.truth, role="truth", label="truth", label_at=None)
    return plot


def errors_plot(
    view: View, parts: core.Decomposition, index: int, label: str, log: bool = False, y: str = AXES[2]
) -> Plot:
    """Noise, bias², variance and their sum against the parameter, with one value marked."""
    values = np.array(parts.values, dtype=float)
    known = parts.expected[np.isfinite(parts.expected)]
    # The range is set by what a flat fit would score, so that one wild variance can't flatten the rest.
    top = 1.15 * max(min(known.max(), parts.noise + parts.truth.var()), 2 * known.min()) if len(known) else 1
    plot = view.plot("errors", label, y, x_log=log, y_range=(0, float(top) or 1))
    plot.vline(values[index], role="muted", dash="dotted")
    plot.line(values[[0, -1]], parts.noise, role="muted", width=1.5, label="noise σ²", label_at=None)
    plot.line(values, parts.bias2, role="fit", dash="dashdot", label="bias²", label_at=None)
    plot.line(values, parts.variance, role="train", dash="dashed", label="variance", label_at=None)
    plot.line(values, parts.expected, role="ink", width=3, label="their sum", label_at=None)
    plot.points(values, parts.measured, role="test", size=7, hollow=True, label="measured")
    return plot


def show_parts(view: View, parts: core.Decomposition, index: int) -> None:
    """The three parts, their sum and the error measured on new rows, as readouts."""
    view.main_readouts = ("Bias²", "Variance", "Their sum")
    for name, value, role in (
        ("Noise σ²", parts.noise, "muted"),
        ("Bias²", parts.bias2[index], "fit"),
        ("Variance", parts.variance[index], "train"),
        ("Their sum", parts.expected[index], "ink"),
        ("Measured error", parts.measured[index], "test"),
    ):
        view.readout(name, "none" if np.isnan(value) else value, role=role)
