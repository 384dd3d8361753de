import numpy as np
import pytest

import core

Y, PREDICTED = [1, 2, 3, 4], [2, 2, 0, 6]  # residuals −1, 0, 3, −2


@pytest.mark.parametrize(
    ("loss", "expected"),
    [
        (core.rss, 14),
        (core.mse, 3.5),
        (core.rmse, 3.5**0.5),
        (core.mae, 1.5),
        (core.error_rate, 0.75),
        (core.asymmetric_loss(0.9), (0.9 * 3 + 0.1 * 3) / 4),
        (core.asymmetric_loss(0.9, squared=True), (0.9 * 9 + 0.1 * 5) / 4),
    ],
)
def test_losses_on_a_worked_example(loss, expected):
    assert loss(Y, PREDICTED) == pytest.approx(expected)
    assert loss(Y, np.array(PREDICTED)[:, None]) == pytest.approx(expected)


def test_a_gap_in_the_predictions_is_not_skipped():
    assert np.isnan(core.mse([1, 2], [1, np.nan]))
    assert np.isnan(core.error_rate([1, 2], [1, np.nan]))


def test_mismatched_predictions_are_not_broadcast():
    with pytest.raises(core.InputError, match="4 values"):
        core.mse(Y, [1])
