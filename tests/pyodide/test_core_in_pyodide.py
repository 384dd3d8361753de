import re

from tests.pyodide.runner import pytest_in_pyodide

QUICK = ["folds", "least_squares", "linear_folds", "linear_reference", "neighbors", "reading", "validation"]


def test_core_passes_where_integers_have_32_bits():
    code, output = pytest_in_pyodide(*(f"tests/core/test_{name}.py" for name in QUICK))
    assert code == 0, output
    assert "emscripten, default integer int32" in output
    assert int(re.search(r"(\d+) passed", output)[1]) > 100
