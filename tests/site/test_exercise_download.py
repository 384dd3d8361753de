"""The file that a student hands in runs, whatever state each answer is in."""

import inspect
import runpy

from tests.site.pad import Pad

SIGMOID = 'def sigmoid(scores):\n    """Mine."""\n    return "my own\\n"'
GRADIENT = "from core import sigmoid\ndef logistic_gradient(H, y, w):\n    '''\\'''' \n    return sigmoid(0)"


def test_each_answer_keeps_its_own_names_and_one_syntax_error_stops_no_other(new_site, tmp_path, capsys):
    site = new_site().open("ridge")
    Pad.exercise(site, "ridge").write("def ridge(H, y, lam:\n    return \\")
    site.open("logistic-regression")
    Pad.exercise(site, "sigmoid").write(SIGMOID)
    path = tmp_path / "exercises.py"
    path.write_text(
        Pad.exercise(site, "logistic-gradient").write(GRADIENT).download("Download all my work"), "utf-8"
    )

    names = runpy.run_path(str(path))
    assert names["sigmoid"](0) == "my own\n"
    assert inspect.getsource(names["sigmoid"]).strip() == SIGMOID
    assert names["logistic_gradient"](0, 0, 0) == 0.5
    assert names["logistic_gradient"].__doc__ == "'"
    assert names["ridge"] is None
    line = path.read_text("utf-8").splitlines().index("def ridge(H, y, lam:") + 1
    error = capsys.readouterr().err
    assert "SyntaxError" in error
    assert f"line {line}" in error or f"line {line + 1}" in error


def test_a_debugging_print_in_a_loop_passes_and_its_output_is_cut(new_site):
    pad = Pad.exercise(new_site().open("simple-regression"), "rss")
    pad.write("def rss(y, y_hat):\n    for i in range(2500): print(y)\n    return sum((y - y_hat) ** 2)")
    assert pad.press("Check").startswith("Passed")
    assert "Only the first 2,000 lines" in pad.text(".cut")
