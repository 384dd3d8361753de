"""The report on paper, and the scratchpad's results once they are out of date."""

import pytest

from tests.site.bench import open_bench
from tests.site.pad import Pad

MODELS = [{"kind": "ridge", "tune": "lam", "grid": "1, 30"}, {"kind": "subset", "name": "W" * 40}]
_CUT_OFF = "tables => tables.filter((table) => table.scrollWidth > table.clientWidth + 1).length"


@pytest.mark.parametrize("exact", [False, True])
def test_every_table_of_the_report_fits_on_paper(site, browser, tmp_path, exact):
    bench = open_bench(site, data="penguins", models=MODELS, folds=12, exact=exact, tab="export")
    (tmp_path / "report.html").write_bytes(bench.download("Save the report"))
    with browser.new_page(viewport={"width": 700, "height": 990}) as report:
        report.emulate_media(media="print")
        report.goto((tmp_path / "report.html").as_uri())
        assert report.locator(".table").evaluate_all(_CUT_OFF) == 0
        headings = [text for text in report.locator("th").all_inner_texts() if text.startswith("Fold ")]
        assert headings == [f"Fold {i + 1}" for i in range(12)]


def test_the_scratchpad_marks_results_from_older_data_or_code(site):
    def mark():
        return pad.element.locator(".verdict").evaluate("e => getComputedStyle(e, '::before').content")

    bench = open_bench(site, data="concrete")
    pad = Pad.scratch(site)
    assert pad.press("Run") == "Finished."
    assert "\n1029 " in pad.element.locator("samp").last.inner_text()
    assert mark() == "none"
    bench.step("Split")
    bench.element.get_by_label("Shuffle before").click()
    site.settle()
    assert "data changed" in mark()
    pad.press("Run")
    assert mark() == "none"
    pad.write("len(y_test)")
    assert "last edit" in mark()
    pad.element.locator(".start-over").click()
