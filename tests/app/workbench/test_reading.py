"""One reading of a file: on show, open to change, and applied to every other file and typed value."""

import base64
import csv
import io
import json
import runpy
import zipfile

import openpyxl
import pytest

from tests.app.workbench.student import Student, file

LINE = "x,y\n" + "".join(f"{x},{2 * x + 1}\n" for x in (1, 2, 4, 7, 8, 11, 15, 16))
POLISH = "miasto;długość;y\nŁódź;1;3\nKraków;2;5\nŁódź;4;9\nKraków;7;15\n".encode("cp1250")
COLD = "temp,y\n" + "".join(f"{t},{3 * t}\n" for t in range(10, 30)) + "-999,50\n-999,60\n-999,70\n"


def opened(text, name="mine.csv"):
    student = Student(data="iris").upload(text, name)
    return student.send("test", 0).send("read-options", True)


def table_of(student):
    return student.bench.page(student.view).study.table()


def rows_of(student):
    found = next(t for t in student.page.iter("table") if t.findtext("caption").startswith("The lines of"))
    return {
        int(row[0].text): row[1].findtext("span", "Data") for row in found.find("tbody") if row[0].tag == "th"
    }


def test_blank_lines_neither_move_the_gap_nor_hide_the_way_to_more_lines():
    student = opened("Flats\n\nx,y\n" + "".join(f"{x},{x * x % 17}\n" for x in range(40)) + "\nSource: us\n")
    found = next(t for t in student.page.iter("table") if t.findtext("caption").startswith("The lines of"))
    assert " ".join(row[0].text for row in found.find("tbody")) == "1 3 4 5 6 7 8 ⋮ 43 45"
    assert "Show more lines" in student.view.html


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        if "answer" in rows[0]:
            sheet.column_dimensions["ABCDE"[rows[0].index("answer")]].hidden = True
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


def test_every_skipped_line_is_marked_and_one_click_keeps_or_skips_a_row():
    student = opened("Results of week 3\n" + LINE + "Total,136\n")
    marked = rows_of(student)
    assert [marked[1][:7], marked[2], marked[3], marked[11][:7]] == ["Skipped", "Header", "Data", "Skipped"]
    assert table_of(student.send("read-line", "skip 3"))["x"].tolist() == [2, 4, 7, 8, 11, 15, 16]
    assert rows_of(student)[3].startswith("Skipped")
    assert len(table_of(student.send("read-line", "keep 3"))) == 8
    assert len(table_of(student.send("undo"))) == 7


def test_one_click_moves_the_header():
    student = opened("first,second\n" + LINE).send("read-line", "header 2")
    assert table_of(student).columns == ["x", "y"]
    assert student.send("test", 0).send("tab", "fit").weights["x"] == pytest.approx(2)


def test_the_sheet_is_a_menu_and_a_hidden_column_is_no_default_feature():
    rows = [[x, x % 3, 5 * x + x % 4] for x in range(1, 20)]
    book = workbook(May=[["x", "answer", "y"], *rows], June=[["a", "b", "c"], *rows[:9]])
    student = Student(data="iris").upload(book, "book.xlsx")
    if student.problems:  # which of the two sheets?
        student.send("read-as-0")
    assert student.project.features == ("x",)
    assert table_of(student.send("read-options", True).send("read-sheet", "June")).shape == (9, 3)


def test_the_code_page_follows_the_browser_and_travels_with_the_work():
    student = Student(data="iris").send("upload", {"name": "m.csv", "data": POLISH, "language": "pl-PL"})
    assert table_of(student).levels("miasto") == ["Kraków", "Łódź"]
    state = json.loads(json.dumps(student.bench.state_with_files(10**6)[0]))
    assert state["data"]["read"] == {"encoding": "cp1250"}
    assert table_of(Student(**state)).levels("miasto") == ["Kraków", "Łódź"]


def test_elsewhere_the_encoding_menu_previews_the_words():
    student = opened(POLISH)
    menu = student.page.find(".//select[@data-send='read-encoding']")
    choice = next(option.get("value") for option in menu if "długość" in option.text)
    assert "długość" in table_of(student.send("read-encoding", choice))


def test_work_stored_without_its_code_page_opens():
    content = "площадь;цена\n1;3\n2;5\n4;9\n7;15\n".encode("cp1251")
    data = {"file": "old.csv", "content": base64.b64encode(content).decode()}
    student = Student(data=data, target="цена", features=["площадь"], test=0)
    assert student.weights["площадь"] == pytest.approx(2)


def test_stored_work_whose_file_now_raises_a_question_has_its_buttons():
    rows = "".join(f"0{day}/0{day + 1}/2020,{day}\n" for day in range(1, 8))
    student = Student(data=file("when,y\n" + rows), target="y", features=["when"], models=[{"kind": "ridge"}])
    assert "dates=" not in student.text
    assert not student.send("read-as-0").problems
    assert student.project.model.kind == "ridge"


@pytest.mark.parametrize(
    "stored",
    [
        {"target": "column_2", "features": ["column_1"], "task": "number"},
        {"target": "y", "features": ["x"], "task": "classes", "positive": "$30K"},
    ],
)
def test_stored_work_from_a_misread_file_keeps_its_settings_and_offers_a_way_on(stored):
    text = "x,y\n" + "".join(f"{x},${10 * x}K\n" for x in (2, 3, 7, 9, 13, 17))
    student = Student(data=file(text), test=0, seed=7, **stored).send("choose-afresh")
    assert (student.weights["x"], student.project.seed) == (pytest.approx(10_000), 7)


def test_another_reading_keeps_the_models_and_the_split():
    student = Student(data=file(COLD), models=[{"kind": "ridge"}], hold_out="rows", tab="data")
    assert student.send("marker-0").project.hold_out == "rows"
    student.send("read-options", True).send("read-line", "data 1")
    assert student.project.model.kind == "ridge"


def test_a_repeated_marker_is_offered_and_then_holds_in_test_and_prediction_files():
    student = Student(data=file(COLD), target="y", split="files")
    student.upload("temp,y\n12,36\n-999,5\n20,60\n", "test.csv", "test_data").send("marker-0")
    assert student.weights["temp"] == pytest.approx(3)
    assert "4 rows left out" in student.text
    student.send("tab", "predict").upload("temp\n5\n-999\n", "new.csv", "new-rows")
    assert "No prediction for 1 row" in student.text


def test_a_marker_can_be_declined():
    student = Student(data=file(COLD), target="y").send("no-marker-0")
    assert "marker-0" not in student.view.handlers
    assert table_of(student)["temp"].min() == -999


def test_a_columns_reading_can_be_changed():
    student = opened("when,y\n" + "".join(f"2020-0{m}-0{m + 1},{m}\n" for m in range(1, 8)))
    student.send("column-1", True).send("column-1-missing", "3; 4")
    assert table_of(student).missing("y").sum() == 2
    assert table_of(student.send("column-1-missing", "")).missing("y").sum() == 0


def test_a_file_in_other_units_is_refused_with_both():
    train = "mass,y\n" + "".join(f"{x} kg,{2 * x}\n" for x in (1, 2, 4, 7, 9))
    student = Student(data=file(train), split="files").upload(
        "mass,y\n3 lb,4\n5 lb,6\n", "t.csv", "test_data"
    )
    assert student.project.test_data is None
    assert "kg" in student.problems[0] and "lb" in student.problems[0]


@pytest.mark.parametrize(
    ("cells", "typed", "expected"),
    [
        (["10%", "20%", "40%", "70%", "90%"], "20%", 2),
        (["1,5", "2,5", "4,5", "7,5", "9,5"], "2,5", 2),
        (["$1,100.5", "$1,200.5", "$1,400.5", "$1,700.5", "$1,900.5"], "1200.5", 2),
        (["13/09/2023", "16/09/2023", "22/09/2023", "01/10/2023", "07/10/2023"], "01/10/2023", 7),
    ],
)
def test_predict_reads_typed_values_as_the_file_was_read(cells, typed, expected):
    text = "x;y\n" + "".join(f"{cell};{y}\n" for cell, y in zip(cells, (1, 2, 4, 7, 9), strict=True))
    student = Student(data=file(text), target="y", features=["x"], test=0, folds=2, tab="predict")
    prefilled = student.page.find(".//input[@data-send='input-0']").get("value")
    before = student.readout("Predicted y")
    assert student.send("input-0", prefilled).readout("Predicted y") == before
    assert student.send("input-0", typed).readout("Predicted y") == pytest.approx(expected)


def test_a_bare_number_beside_percentages_is_refused():
    text = "x,y\n10%,1\n20%,2\n40%,4\n80%,8\n"
    student = Student(data=file(text), target="y", test=0, folds=2, tab="predict").send("input-0", "70")
    assert "70%" in student.problems[0]


def test_exports_return_the_students_own_cells():
    rows = [[f"00{x}", f"12345678901234567{x}0", f"{x}0%", str(2 * x)] for x in (1, 2, 4, 7, 8, 9)]
    text = "".join(",".join(row) + "\n" for row in [["code", "order", "share", "y"], *rows])
    student = Student(data=file(text), target="y", features=["share"], test=0, folds=2, tab="predict")

    def saved():
        return [row[:4] for row in csv.reader(io.StringIO(student.downloaded().data.decode("utf-8-sig")))][1:]

    student.upload(text, "new.csv", "new-rows").send("download-predictions")
    assert saved() == rows
    student.send("tab", "export").send("export-csv")
    assert saved() == rows


def test_the_script_reads_the_test_file_as_the_page_does(tmp_path):
    train = "code,temp,y\n" + "".join(
        f"{c},{t},{3 * t + len(c)}\n" for t, c in enumerate(["01", "02", "A"] * 4)
    )
    data = file(train) | {"read": {"columns": {"temp": {"missing": ["-999"]}}}}
    test = file("code,temp,y\n01,20,62\n02,30,92\n02,-999,5\n", "test.csv")
    student = Student(
        data=data, test_data=test, split="files", features=["code", "temp"], folds=2, tab="export"
    )
    student.send("tab", "compare").send("revealed").send("tab", "export").send("export-core")
    zipfile.ZipFile(io.BytesIO(student.downloaded().data)).extractall(tmp_path)
    results = runpy.run_path(str(tmp_path / "analysis.py"))["results"]
    assert max(results["Least squares"]["test"].values()) == pytest.approx(0, abs=1e-9)
