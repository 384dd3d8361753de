import re

import numpy as np
import pytest

from app.widgets import Figure
from app.widgets.curve_labels import curve_labels


@pytest.mark.parametrize("side", [1, -1])
def test_a_name_is_not_put_beyond_another_curve(side):
    class Crowded(Figure):
        def draw(self, view):
            plot = view.plot("p", "x", "y", x_range=(0, 1), y_range=(0, 1))
            plot.line([0, 1], [0.5, 0.5], label="mine")
            plot.line([0, 1], np.full(2, 0.5 + side * 0.03), role="muted")
            x = np.linspace(0.85, 1, 6)  # Points crowd the free side, which makes the far one tempting.
            for distance in (0.04, 0.11, 0.18):
                plot.points(x, np.full(6, 0.5 - side * distance))

    (label,) = curve_labels(Crowded().settle().plots["p"])
    height = 1 - float(re.search(r"top:([\d.]+)%", label)[1]) / 100
    assert side * (height - 0.5) < 0.03
