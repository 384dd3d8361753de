"""A row is a summary because of its numbers, whatever it is called."""

import statistics

import numpy as np
import pytest

import core

PLOTS = [("Alder", 412, 7.3), ("Birch", 275, 5.9), ("Cedar", 530, 9.4), ("Damson", 198, 4.2)]
PLOTS += [("Elm", 367, 6.1), ("Fir", 441, 8.8), ("Gum", 309, 5.2), ("Hazel", 483, 7.7)]


def summary(label, statistic, rows=PLOTS):
    return (label, *(round(statistic([row[j] for row in rows]), 2) for j in (1, 2)))


def read(rows, **options):
    lines = [("plot", "seeds", "yield"), *rows]
    return core.read_table("\n".join(",".join(map(str, row)) for row in lines).encode(), **options)


TOTAL, MEAN = summary("Razem", sum), summary("Moyenne", statistics.mean)
SPREAD = [summary("Lo", min), summary("Hi", max), summary("Mid", statistics.median), ("n", 8, 8)]
EAST, WEST = summary("East", sum, PLOTS[:4]), summary("West", sum, PLOTS[4:])
WAYS = {
    "total": [*PLOTS, TOTAL],
    "total on top": [TOTAL, *PLOTS],
    "no label": [*PLOTS, ("", *TOTAL[1:])],
    "label among the numbers": [*PLOTS, ("", "Razem", TOTAL[2])],
    "short line": [*PLOTS, ("Total", TOTAL[1])],
    "mean and deviation": [*PLOTS, (), MEAN, summary("s", statistics.stdev)],
    "extremes first": [*PLOTS, *SPREAD, MEAN],
    "subtotals": [*PLOTS[:4], EAST, *PLOTS[4:], WEST, TOTAL],
    "subtotals above": [EAST, *PLOTS[:4], WEST, *PLOTS[4:]],
    "means of groups": [
        *PLOTS[:4],
        summary("East", statistics.mean, PLOTS[:4]),
        *PLOTS[4:],
        summary("West", statistics.mean, PLOTS[4:]),
    ],
}


@pytest.mark.parametrize("way", WAYS)
def test_summaries_are_skipped_and_recorded(way):
    table = read(WAYS[way])
    assert table["seeds"].tolist() == [row[1] for row in PLOTS]
    lines = [line for line, row in enumerate(WAYS[way], 2) if row and row not in PLOTS]
    assert [each.line for each in table.reading.skipped] == lines


def test_a_label_alone_makes_no_summary():
    assert len(read([*PLOTS, ("Total", 350, 8.1)])) == 9


@pytest.mark.parametrize("row", [("Total", 9000, 99.9), ("Mean", "", 6.8)])
def test_thin_evidence_is_a_question(row):
    with pytest.raises(core.Ambiguity, match="Line 10 may be") as asked:
        read([*PLOTS, row])
    assert [len(read([*PLOTS, row], **options)) for options in asked.value.choices.values()] == [8, 9]


def test_a_choice_about_one_line_leaves_the_other_summaries_out():
    rows = [*PLOTS, TOTAL, MEAN]
    assert read(rows, keep_lines=[10])["plot"][-1] == "Razem"
    assert read(rows, skip_lines=[3])["plot"].tolist() == [row[0] for row in PLOTS if row[0] != "Birch"]
    assert len(read(rows, summaries=False)) == 10


@pytest.mark.parametrize("counted", [True, False])
def test_a_total_may_count_a_marker_or_not(counted):
    marked = ("Ivy", -999, -999)
    assert len(read([*PLOTS, marked, summary("All", sum, PLOTS + [marked] * counted)], missing=["-999"])) == 9


def test_ordinary_rows_are_never_dropped_and_seldom_asked_about():
    rng, questions = np.random.default_rng(0), 0
    for _ in range(200):
        size = rng.integers(4, 40), rng.integers(1, 5)
        values = rng.normal(rng.choice([0, 50]), rng.choice([2, 30]), size).round(rng.integers(3))
        values = np.sort(values, axis=0) if rng.random() < 0.3 else values
        lines = ["abcd"[: size[1]], *values.tolist()]
        try:
            assert (
                len(core.read_table("\n".join(",".join(map(str, row)) for row in lines).encode())) == size[0]
            )
        except core.Ambiguity:
            questions += 1
    assert questions <= 4


@pytest.mark.parametrize(
    "rows", ["3,3 9,12 12,17 8,19 14,11", "6,7,7 2,8,6 1,5,9 3,1,2 3,7,3", "1,9,4 9,9,3 3,6,8 1,3,3 4,3,2"]
)
def test_small_values_that_equal_a_rounded_standard_deviation_are_data(rows):
    lines = rows.split()
    header = ",".join("xyz"[: lines[0].count(",") + 1])
    assert len(core.read_table("\n".join([header, *lines]).encode())) == 5
