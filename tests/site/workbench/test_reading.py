"""Seeing and changing how a file is read, by real clicks."""

import pytest
from playwright.sync_api import expect

import core
from tests.core.files.test_workbooks import ROWS as ROWS_OF_A_BOOK
from tests.core.files.test_workbooks import ods, xls
from tests.site.access import violations
from tests.site.bench import open_bench

ROWS = "".join(f"{t},{3 * t}\n" for t in range(10, 30))
WEATHER = ("Station 4, January\ntemp,y\n" + ROWS + "-999,50\n-999,60\n-999,70\n15,1000\n").encode()
POLISH = "miasto;długość;y\nŁódź;1;3\nKraków;2;5\nŁódź;4;9\nKraków;7;15\n".encode("cp1250")


def test_a_row_is_skipped_and_a_marker_taken_as_missing(site):
    bench = open_bench(site, data="iris")
    bench.step("Data")
    bench.upload(("weather.csv", WEATHER))
    bench.click("See how the file was read")
    expect(bench.element.locator("summary", has_text="Read it another way")).to_be_in_viewport()
    assert "Station 4" in bench.element.locator(".wb-line-skipped").inner_text()
    bench.show("temp: numbers")
    assert violations(site.page) == []
    bench.click("Skip line 26")
    bench.click("Count -999 as missing")
    bench.click("Fit")
    assert bench.weights() == pytest.approx([0, 3], abs=1e-9)


def test_the_code_page_follows_the_browsers_language(site):
    bench = open_bench(site, data="iris")
    bench.step("Data")
    site.page.evaluate("Object.defineProperty(navigator, 'language', { value: 'pl-PL', configurable: true })")
    try:
        bench.upload(("miasta.csv", POLISH))
    finally:
        site.page.evaluate("delete navigator.language")
    assert "Łódź" in bench.element.get_by_role("table", name="The first rows").inner_text()


@pytest.mark.parametrize("make", [xls, ods])
def test_older_and_open_workbooks_can_be_chosen(site, make):
    bench = open_bench(site, data="iris")
    bench.step("Data")
    bench.upload((f"plots.{make.__name__}", make()))
    shown = {number: [row["site"], row["x"]] for number, row in bench.table("The first rows").items()}
    training = core.split(4, 0, 0.2, seed=0).train + 1
    assert shown == {str(n): [["Hill", "Vale"][n > 2], str(ROWS_OF_A_BOOK[n][1])] for n in training.tolist()}
    assert "hidden in the workbook" in bench.element.locator(".wb-columns").inner_text()
