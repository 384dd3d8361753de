"""One table, saved in any ordinary way, gives the same fit or a question, and never another fit."""

import csv
import io

import numpy as np
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import core

SUMMARIES = {
    "Total": np.sum,
    "Mittel": np.mean,
    "Écart": lambda values: np.std(values, ddof=1),
    "Max": np.max,
}
WAYS = st.fixed_dictionaries(
    {
        "separator": st.sampled_from(",;\t|"),
        "mark": st.sampled_from(".,"),
        "thousands": st.booleans(),
        "units": st.booleans(),
        "summaries": st.lists(st.sampled_from(list(SUMMARIES)), unique=True, max_size=3),
        "subtotals": st.booleans(),
        "title": st.sampled_from([[], [["Field trial"]], [["Field trial, 2024"], []]]),
        "footnote": st.booleans(),
        "encoding": st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    }
)


def saved(rows, groups, way):
    def line(label, group, numbers):
        # Between commas, 1.234 and nothing else is a decimal, as in any program's output.
        thousands = way["thousands"] and not way["separator"] == way["mark"] == ","
        cells = [f"{number:{',' if thousands else ''}.2f}".removesuffix(".00") for number in numbers]
        cells = [cell.translate(str.maketrans(",.", ".,")) if way["mark"] == "," else cell for cell in cells]
        if way["units"]:
            cells = [f"{cells[0]} kg", f"€{cells[1]}"]
        return [label, group, *cells]

    lines = [line(f"P{i}", group, row) for i, (row, group) in enumerate(zip(rows, groups, strict=True))]
    if way["subtotals"]:
        half = len(rows) // 2
        lines.insert(half, line("Nord", "", rows[:half].sum(axis=0)))
        lines.append(line("Süd", "", rows[half:].sum(axis=0)))
    lines += [line(name, "", [SUMMARIES[name](values) for values in rows.T]) for name in way["summaries"]]
    out = io.StringIO()
    csv.writer(out, delimiter=way["separator"]).writerows(
        [
            *way["title"],
            ["plot", "soil", "mass", "price"],
            *lines,
            *([[], ["Source: our own"]] if way["footnote"] else []),
        ]
    )
    return out.getvalue().encode(way["encoding"])


def test_the_same_fit_or_a_question():
    fitted = []

    @settings(max_examples=120, phases=[Phase.generate])
    @given(st.integers(0, 10**6), st.integers(6, 30), st.sampled_from([0, 2]), WAYS, WAYS)
    def check(seed, count, places, way, second_way):
        rng = np.random.default_rng(seed)
        rows = rng.uniform(1, rng.choice([90, 9000], 2), (2 * count, 2)).round(places)
        groups = np.resize(["01", "02", "löss"], 2 * count)
        groups[count:] = np.resize(["01", "02"], count)
        design = np.column_stack([rows[:, 0], *(groups == name for name in ("01", "02", "löss"))])
        expected = design @ np.linalg.lstsq(design[:count], rows[:count, 1], rcond=None)[0]
        fitted.append(False)
        try:
            first = core.read_table(saved(rows[:count], groups[:count], way))
            fit = core.Pipeline(["mass", "soil"], core.LeastSquares()).fit(first, first["price"])
            assert_allclose(fit.predict(first), expected[:count], rtol=1e-7)
            second = core.read_table(saved(rows[count:], groups[count:], second_way), like=first.reading)
        except core.Ambiguity:
            return
        assert_allclose(fit.predict(second), expected[count:], rtol=1e-7)
        assert_allclose(second["price"], rows[count:, 1])
        fitted[-1] = True

    check()
    assert np.mean(fitted) > 0.5
