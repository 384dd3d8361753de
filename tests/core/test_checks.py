import numpy as np
import pytest

import core
from core.checks import check_data, check_inputs, check_labels, check_number, check_whole


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        ([[1, 2], [3, np.nan]], [1, 2], r"X has a missing value \(NaN\) in row 2, column 2"),
        ([1, None], [1, 2], "missing value"),
        ([1, 2], [np.inf, 2], "y has an infinite value in row 1"),
        ([], [], "no rows"),
        ([[], []], [1, 2], "no columns"),
        ([1, 2, 3], [1, 2], "2 values for 3 rows"),
        ([[1, 2], [3]], [1, 2], "different lengths"),
        ([[1, "red"], [2, "blue"]], [1, 2], "holds 'red'"),
        ([1j, 2], [1, 2], "real numbers"),
        (np.zeros((2, 2, 2)), [1, 2], r"shape is \(2, 2, 2\)"),
        ([1, 2], np.eye(2), "one value per row"),
        (3, 4, "a row per example"),
    ],
)
def test_bad_data_is_refused_with_its_cause(X, y, message):
    with pytest.raises(core.InputError, match=message):
        check_data(X, y)


def test_flat_inputs_and_column_targets_are_reshaped():
    X, y = check_data([1, 2], [[True], [False]])
    assert X.tolist() == [[1.0], [2.0]]
    assert y.tolist() == [1.0, 0.0]


def test_a_flat_row_for_a_wider_model_gets_a_hint():
    with pytest.raises(core.InputError, match=r"fitted on 3 columns.*\[\[a, b"):
        check_inputs([1, 2, 3], columns=3)


@pytest.mark.parametrize(
    "labels",
    [["a", None], ["a", ""], [1.0, np.nan], np.array(["a", 1], dtype=object), ["a", "b", float("nan")]],
)
def test_missing_and_mixed_labels_are_refused(labels):
    with pytest.raises(core.InputError, match=r"missing|mixes"):
        check_labels(labels)


def test_bounds_are_closed_or_open_as_named():
    assert check_number(0, "lam", least=0, most=0) == 0
    assert check_whole(np.float64(3), "k") == 3
    for bounds in ({"above": 0}, {"below": 0}, {"least": 1}, {"most": -1}):
        with pytest.raises(core.InputError, match="lam must be"):
            check_number(0, "lam", **bounds)
