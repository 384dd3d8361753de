"""[[data]] takes the reader's options, and students get the table that the instructor's file holds."""

from dataclasses import fields

import openpyxl
import pytest
from numpy.testing import assert_allclose

import core
from app.publish.course_data import READING_KEYS
from app.publish.course_file import read_course
from app.publish.project import BuildError
from core.files.options import Options


def course_of(folder, file, more=""):
    entry = f'[[data]]\nname = "mine"\nfile = "{file}"\ntarget = "y"\nfeatures = ["x"]\n{more}'
    (folder / "course.toml").write_text(entry, "utf-8")
    return read_course(folder / "course.toml")


def loaded(course):
    with course.with_its_data():
        return core.load("mine")


def test_the_advice_of_a_build_can_be_pasted_into_the_course_file(tmp_path):
    (tmp_path / "d.csv").write_text("x,y\n01/02/2024,5\n01/03/2024,7\n")
    with pytest.raises(BuildError, match="Day first") as refusal:
        course_of(tmp_path, "d.csv")
    line = str(refusal.value).partition("Day first: ")[2].splitlines()[0]
    assert_allclose(
        loaded(course_of(tmp_path, "d.csv", line)).numbers("x"), [2024 + 31 / 366, 2024 + 60 / 366]
    )


def test_students_get_the_instructors_reading(tmp_path):
    text = "Title\nx;zip;region;y\n7%;01;NA;1,5\n8%;02;EU;-999\n9%;01;NA;2,5\n5%;03;EU;4\n"
    (tmp_path / "d.csv").write_text(text)
    options = 'missing = ["-999"]\ntypes = { zip = "category" }\ncolumns.region.not_missing = ["NA"]'
    table = loaded(course_of(tmp_path, "d.csv", options))
    assert_allclose(table["x"], [0.07, 0.08, 0.09, 0.05])
    assert_allclose(table["y"], [1.5, float("nan"), 2.5, 4])
    assert (table.levels("zip"), table.levels("region")) == (["01", "02", "03"], ["EU", "NA"])


def test_ditto_marks_are_published_as_their_words(tmp_path):
    (tmp_path / "d.csv").write_text('town,x,y\nBonn,1,3\n",2,8\nKiel,5,4\n",9,6\n')
    table = loaded(course_of(tmp_path, "d.csv", "quotes = false"))
    assert table["town"].tolist() == ["Bonn", "Bonn", "Kiel", "Kiel"]


def test_a_hidden_column_is_not_published(tmp_path):
    book = openpyxl.Workbook()
    for row in [["x", "private", "y"], [1, "Secret", 3.5], [2, "Hush", 5], [4, "Secret", 9]]:
        book.active.append(row)
    book.active.column_dimensions["B"].hidden = True
    book.save(tmp_path / "d.xlsx")
    course = course_of(tmp_path, "d.xlsx")
    assert loaded(course).columns == ["x", "y"]
    everything = repr([course.data_files, course.descriptions()])
    assert "private" not in everything and "Secret" not in everything


def test_every_option_of_the_reader_is_a_key():
    assert set(READING_KEYS) == {option.name for option in fields(Options)} - {"like"}
