"""Workbooks in three formats, and small ones that would unpack into gigabytes."""

import datetime
import io
import subprocess
import sys
import zipfile
from pathlib import Path

import openpyxl
import pytest

import core

ROWS = [("site", "x", "secret"), ("Hill", 4, 0.5), (None, 9, 0.25), ("Vale", 2, 8), (None, 7, 3)]


def saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


def xlsx():
    book = openpyxl.Workbook()
    book.active.append(["Week", 3])
    sheet = book.create_sheet("Plots")
    for row in [(), *ROWS]:
        sheet.append([None, *row])
    sheet.merge_cells("B3:B4")
    sheet.merge_cells("B5:B6")
    sheet.column_dimensions["D"].hidden = True
    return saved(book)


def xls():
    book = pytest.importorskip("xlwt").Workbook()
    book.add_sheet("Cover").write(0, 0, "Week 3")
    sheet = book.add_sheet("Plots")
    for i, row in enumerate(ROWS, 1):
        for j, cell in enumerate(row, 1):
            if cell is not None:
                sheet.write_merge(i, i + (cell in ("Hill", "Vale")), j, j, cell)
    sheet.col(3).hidden = True
    return saved(book)


def ods():
    document, table = pytest.importorskip("odf.opendocument"), pytest.importorskip("odf.table")
    book, sheet = document.OpenDocumentSpreadsheet(), table.Table(name="Plots")
    sheet.addElement(table.TableColumn(numbercolumnsrepeated=3))
    sheet.addElement(table.TableColumn(visibility="collapse"))
    for row in [(), *ROWS]:
        sheet.addElement(line := table.TableRow())
        for cell in ("", *row):
            if isinstance(cell, str) and cell:
                span = 1 + (cell in ("Hill", "Vale"))
                line.addElement(table.TableCell(valuetype="string", stringvalue=cell, numberrowsspanned=span))
            else:
                line.addElement(table.TableCell(valuetype="float", value=cell) if cell else table.TableCell())
    book.spreadsheet.addElement(sheet)
    return saved(book)


@pytest.mark.parametrize("make", [xlsx, xls, ods])
def test_the_sheet_with_the_data_its_merged_cells_and_its_hidden_columns(make):
    table = core.read_table(make())
    assert table["site"].tolist() == ["Hill", "Hill", "Vale", "Vale"]
    assert table["x"].tolist() == [4, 9, 2, 7]
    assert (table.reading.sheet, table.reading.header_line, table.reading.hidden) == ("Plots", 2, ["secret"])
    assert core.raw_grid(make()).rows[0].cells == ["", "site", "x", "secret"]


def test_durations_are_seconds():
    book = openpyxl.Workbook()
    for row in [("n", "time"), (1, datetime.timedelta(hours=26, seconds=5)), (2, datetime.time(0, 23, 20))]:
        book.active.append(row)
    assert core.read_table(saved(book))["time"].tolist() == [93605, 1400]


def test_a_negative_duration_is_quoted_as_the_sheet_shows_it():
    book = openpyxl.Workbook()
    book.active.append(("n", "time"))
    for n, seconds in [(7, 100), (2, -30), (9, 450), (4, 75)]:
        book.active.append((n, datetime.timedelta(seconds=seconds)))
    with pytest.raises(core.Ambiguity, match="“-0:00:30”"):
        core.read_table(saved(book))


def with_parts(content, parts):
    source, out = zipfile.ZipFile(io.BytesIO(content)), io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in ({name: source.read(name) for name in source.namelist()} | parts).items():
            archive.writestr(name, text)
    return out.getvalue()


def oversized():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1000000"] = 1
    yield saved(book)
    rows = ("<row>" + '<c t="s"><v>0</v></c>' * 10 + "</row>") * 5000
    yield with_parts(
        saved(openpyxl.Workbook()),
        {
            "xl/sharedStrings.xml": f"<sst><si><t>{'a' * 32_000}</t></si></sst>",
            "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{rows}</sheetData></worksheet>",
        },
    )
    yield with_parts(
        ods(),
        {
            "content.xml": '<table:table table:name="a"><table:table-row table:number-rows-repeated="900000">'
            f'<table:table-cell office:value-type="string"><text:p>{"a" * 5000}</text:p></table:table-cell>'
            "</table:table-row></table:table>"
        },
    )
    book = pytest.importorskip("xlwt").Workbook()
    sheet, long = book.add_sheet("a"), "a" * 32_000
    for i in range(20_000):
        sheet.write(i // 10, i % 10, long)
    yield saved(book)


CAPPED = """
import resource, sys, core, python_calamine, core.files.table_reader
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 200 * 2**20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
for path in sys.argv[1:]:
    try:
        core.read_table(path)
    except core.InputError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="caps a process's memory")
def test_small_files_past_the_limits_are_refused_within_a_cap_on_memory_and_time(tmp_path):
    paths = []
    for i, content in enumerate(oversized()):
        assert len(content) < 500_000
        paths.append(tmp_path / f"book{i}")
        paths[-1].write_bytes(content)
    command = [sys.executable, "-c", CAPPED, *paths]
    done = subprocess.run(command, capture_output=True, text=True, cwd=Path(core.__file__).parents[1])
    assert done.stdout.count("Keep fewer rows or columns") == len(paths), done.stdout + done.stderr
