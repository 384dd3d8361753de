"""Points that can be dragged, added and removed, with the one that sways the line most."""

import numpy as np

from app.lessons.simple_regression.sales import AREA, ENDS, PRICE, price_plot
from app.widgets import Cloud, Figure, Plot, Points, Scene, View, fmt
from app.widgets.numbers import dollars
from core import textbook
from core.checks import Array

_AREAS = [600, 750, 900, 1050, 1200, 1350, 1500, 1650, 1800]
_PRICES = [250, 235, 330, 305, 395, 370, 455, 440, 510]


def with_sale(area: float, price: float) -> Cloud:
    return Cloud([*_AREAS, area], [*_PRICES, price])


def example(x: Array, y: Array, ringed: int) -> dict[str, float]:
    line = textbook.fit_line(x, y)
    without = textbook.fit_line(np.delete(x, ringed), np.delete(y, ringed))
    leverage = textbook.line_leverage(x)
    return {"Slope": line.slope, "Slope without it": without.slope, "Its leverage": leverage[ringed]}


class Leverage(Figure):
    title = "One sale can steer the line"
    hint = "Drag a sale. Click to add one; double-click to remove it."
    code = (textbook.fit_line, textbook.line_leverage)
    tries = (
        Scene("Far out, but on the trend", sales=with_sale(3700, 930)),
        Scene("An odd price in the middle", sales=with_sale(1200, 950)),
        Scene("Every house the same size", sales=Cloud([1500] * 5, [300, 380, 450, 520, 610])),
    )

    sales = Points("Sales", with_sale(3700, 330), AREA, PRICE)

    def draw(self, view: View) -> None:
        x, y = self.sales.x, self.sales.y
        plot = price_plot(view)
        plot.points(x, y, label="sales", size=10)
        view.editable(plot, "sales")
        line = textbook.fit_line(x, y)
        plot.line(ENDS, line.predict(ENDS), label="with all the sales", label_at=None)
        view.readout("Slope", line.slope, role="fit")
        view.says = f"The line adds {dollars(line.slope)} per square foot."

        if len(x) == 2:
            view.says += " It passes through both sales exactly. Add a third."
            return
        leverage = textbook.line_leverage(x)
        if leverage.max() > 1 - 1e-9:
            _ring(plot, self.sales, int(leverage.argmax()))
            view.readout("Its leverage", 1)
            view.says += (
                " The ringed sale has a leverage of 1, and decides that slope by itself. "
                "The others are all one size, so without it they give no line."
            )
            return
        without = [textbook.fit_line(np.delete(x, i), np.delete(y, i)) for i in range(len(x))]
        i = int(np.argmax([other.rss(x, line.predict(x)) for other in without]))
        plot.line(
            ENDS,
            without[i].predict(ENDS),
            role="other",
            dash="dashed",
            label="without the ringed sale",
            label_at=None,
        )
        _ring(plot, self.sales, i)
        view.example(example, x=x, y=y, ringed=i)
        view.readout("Slope without it", without[i].slope, role="other")
        view.readout("Its leverage", leverage[i])
        view.says += (
            f" Without the ringed sale, whose leverage is {fmt(leverage[i], 2)}, "
            f"it would add {dollars(without[i].slope)}, and its price for that house would move by "
            f"{dollars(abs(without[i].predict(x[i]) - line.predict(x[i])))}."
        )


def _ring(plot: Plot, sales: Cloud, i: int) -> None:
    plot.points(sales.x[i], sales.y[i], role="other", marker="circle", size=22, hollow=True)
