"""The Export tab's downloads, made by the page's own Python."""

import io
import runpy
import struct
import zipfile

import openpyxl
import pytest

from tests.site.bench import open_bench

NAME = "<img src=x onerror=alert(1)>"
MODELS = [{"kind": "least_squares"}, {"kind": "ridge", "tune": "lam", "grid": "1, 30", "degree": 2}]


@pytest.mark.parametrize("button", ["Save for Fitlab's core", "Save for scikit-learn"])
def test_a_downloaded_script_gives_the_numbers_on_the_page(site, button, tmp_path):
    bench = open_bench(site, data="penguins", models=MODELS, folds=3, tab="compare")
    shown = bench.table("Cross-validation error")
    bench.click("Export")
    zipfile.ZipFile(io.BytesIO(bench.download(button))).extractall(tmp_path)
    results = runpy.run_path(str(tmp_path / "analysis.py"))["results"]
    for name in ("Least squares", "Ridge"):
        assert sum(results[name]["folds"]) / 3 == pytest.approx(shown[name]["CV MSE"], rel=1e-9)


def test_a_workbook_becomes_a_report_predictions_and_a_picture(site, browser, tmp_path):
    book = openpyxl.Workbook()
    for row in [(NAME, "=1+1"), *((i, 2 * i + i % 3) for i in range(30))]:
        book.active.append(row)
    book.active["B1"].data_type = "s"
    book.save(tmp_path / "mine.xlsx")
    bench = open_bench(site, data="iris")
    bench.step("Data")
    bench.upload(tmp_path / "mine.xlsx")
    bench.click("Export")
    assert bench.download("Save the predictions").decode("utf-8-sig").startswith(f"{NAME},'=1+1,row,")

    (tmp_path / "report.html").write_bytes(bench.download("Save the report"))
    with browser.new_page() as report:
        requests = []
        report.on("request", lambda request: requests.append(request.url))
        report.goto((tmp_path / "report.html").as_uri())
        assert NAME in report.inner_text("main")
        assert report.locator("svg circle").count() >= 24
        assert len(requests) == 1

    bench.show("From the Fit tab")
    with bench.page.expect_download() as download:
        bench.element.get_by_role("button", name="Save as PNG").first.click()
    picture = download.value.path().read_bytes()
    assert picture.startswith(b"\x89PNG")
    assert struct.unpack(">I", picture[16:20]) == (1440,)


def test_a_european_csv_file_is_read_in_the_page_and_exported_as_utf_8(site):
    lines = ["Größe;Preis €", *(f"{i},5;{i + 1}.000,25" for i in range(1, 30))]
    bench = open_bench(site, data="iris", test=0)
    bench.step("Data")
    bench.upload(("mine.csv", "\r\n".join(lines).encode("cp1252")))
    bench.click("Export")
    names, first, *_ = bench.download("Save the predictions").decode("utf-8-sig").splitlines()
    assert names.startswith("Größe,Preis €,")
    assert first.startswith('"1,5","2.000,25",1,training,2000.25,')
