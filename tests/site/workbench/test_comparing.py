"""Three species at once, two models compared, and a report with the student's own words, by real clicks."""

import numpy as np
import pytest
from playwright.sync_api import expect

import core
from tests.site.bench import bench_on, open_bench

BILLS = ["bill_length_mm", "bill_depth_mm"]


def test_all_the_penguins_are_classified_compared_and_handed_in(site):
    bench = open_bench(site, data="penguins", test=0, folds=3)
    bench.step("Features")
    bench.choose("Target", "species")
    bench.pick(BILLS)
    bench.type("Penalty λ", 1)
    penguins = core.load("penguins")
    penguins = penguins[core.usable_rows(penguins, "species", BILLS).rows]
    y = penguins["species"]
    softmax = core.Pipeline(BILLS, core.Logistic(1)).fit(penguins, y)
    expected = core.confusion_matrix(y, softmax.predict(penguins))
    shown = bench.table("Confusion matrix")
    assert [list(line.values())[1:4] for line in shown.values()] == expected.counts.tolist()
    assert [layer["glyph"] for layer in bench.layers("fit")].count("Image") == 3

    note = bench.element.get_by_role("textbox", name="Your note on")
    bench.show("Add a note for the report")
    note.fill("Chinstraps <b>overlap</b>.\nGentoos don't.")
    bench.show("More settings")
    bench.click("Duplicate")
    expect(note).to_have_value("")
    bench.type("Penalty λ", 50)
    bench.click("Compare")
    line = bench.table("Cross-validation error")["Logistic (λ 1)"]
    assert line["Training error rate"] == pytest.approx(np.mean(softmax.predict(penguins) != y))
    assert line["CV error rate"] == pytest.approx(core.cross_validate(softmax, penguins, y, 3).mean)

    bench.click("Export")
    bench.type("Your name", "A student")
    bench.stored()
    site.page.reload()
    report = bench_on(site.settle()).download("Save the report").decode()
    words = [
        "A student",
        "Logistic (λ 1) predicts",
        "&lt;b&gt;overlap&lt;/b&gt;.\nGentoos",
        "(λ 50) predicts",
    ]
    assert sorted(words, key=report.index) == words
