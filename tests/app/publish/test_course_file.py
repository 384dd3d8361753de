import re
import shutil

import openpyxl
import pytest

import core
from app.publish.course_file import read_course
from app.publish.pages import lay_out
from app.publish.project import PACKAGES, BuildError


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(PACKAGES / "examples/course", tmp_path / "course")


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


def pages(folder):
    course = read_course(folder / "course.toml")
    with course.with_its_data():
        return {page.route: page for page in lay_out(course)}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("solutions =", "solution =", "solution is not a key here. Did you mean “solutions”"),
        ("solutions = false", 'solutions = "no"', "solutions must be true or false"),
        ("version = 1", "version = 2", "version is 2"),
        ('"simple-regression",', '"simple-regresion",', r"lessons\[1\] .* Did you mean “simple-regression”"),
        ('"cooling"]', '"notes"]', r"lessons\[5\] lists “notes” a second time"),
        ('"tea.csv"', '"coffee.csv"', r"data\[1\].file names .*coffee.csv"),
        (
            'target = "temperature"',
            'target = "Temperature"',
            r"data\[1\].target .* Did you mean “temperature”",
        ),
        ('name = "tea"', 'name = "iris"', r"data\[1\].name is “iris”, which is taken"),
        ('route = "notes"', 'route = "My notes"', r"page\[1\].route must be small letters"),
        ('title = "Notes on noise"', "", r"page\[1\].title is missing"),
        ("least_squares", "forest", r"task\[1\].state can't be used: .*kind"),
        ('data = "tea",', 'data = "tea", target = "heat",', r"task\[1\].state can't be used: .*heat"),
        ("[[task]]", "[task]", r"task must be a list.*write \[\[task\]\]"),
        ('["minutes"]', '["temperature"]', r"data\[1\].features .* is the target"),
        ("version = 1", "version 1", "line 1"),
    ],
)
def test_a_mistake_is_reported_with_its_key(folder, old, new, message):
    edit(folder / "course.toml", old, new)
    with pytest.raises(BuildError, match=message):
        read_course(folder / "course.toml")
    assert "tea" not in core.DATASETS


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("count = 5", "count = 0", "notes.md, figure block at line 4: Sales N must be between"),
        ("regression/noise", "regression/nose", "nose”. Did you mean “simple-regression/noise”"),
        ("count = 5", "cont = 5", "Did you mean “count”"),
        ("With only", "+++\ntitle: Notes\n+++\n", "must be TOML"),
        ("With only", '```question\nask = "?"\nchoice = ["a"]\n```\n', "each choice must be"),
        ("With only", '```workbench Go\ndata = "tea"\ntarget = "heat"\n```\n', "no column called “heat”"),
        ("With only", "[Task](#/coolin)", "Did you mean “#/cooling”"),
        ("With only", "[Slides](slides.pdf)", "“slides.pdf” must be a file beside the page"),
        ("right = true", "", "exactly one choice"),
        ("With only", "![](https://example.invalid/a.png)", "must be a file beside the page"),
    ],
)
def test_a_mistake_in_a_page_is_reported_with_its_place(folder, old, new, message):
    edit(folder / "notes.md", old, new)
    with pytest.raises(BuildError, match=message):
        pages(folder)


def test_an_instructors_markup_stays_text(folder):
    markup = "<script>alert(1)</script>"
    edit(folder / "notes.md", "With only", markup)
    for old in ("Regression in two weeks", "Notes on noise", "A line fits"):
        edit(folder / "course.toml", old, markup)
    built = pages(folder)
    for route in ("", "notes", "cooling"):
        assert "&lt;script&gt;" in built[route].html
        assert "<script" not in built[route].html


@pytest.mark.parametrize("name", ["german.csv", "book.xlsx"])
def test_students_get_the_table_of_a_file_as_it_was_saved_and_no_other_sheet(folder, name):
    lines = "minutes;temperature;cup\r\n1;80,25;Süd\r\n2;;+\r\n3;1.060,5;\r\n"
    (folder / "german.csv").write_bytes(lines.encode("cp1252"))
    book = openpyxl.Workbook()
    for row in ["minutes", "temperature", "cup"], [1, 80.25, "Süd"], [2, None, "+"], [3, 1060.5, None]:
        book.active.append(row)
    book.create_sheet("Answers").append(["secret"])
    book.save(folder / "book.xlsx")
    edit(folder / "course.toml", "tea.csv", name)
    course = read_course(folder / "course.toml")
    with course.with_its_data():
        table = core.load("tea")
    assert table["temperature"] == pytest.approx([80.25, float("nan"), 1060.5], nan_ok=True)
    assert list(table["cup"]) == ["Süd", "+", ""]
    assert "secret" not in course.data_files["tea.csv"].decode()


def test_pages_and_prompts_publish_the_files_that_they_name(folder):
    (folder / "Week 1.pdf").write_bytes(b"slides")
    (folder / "cup.png").write_bytes(b"picture")
    edit(folder / "notes.md", "With only", "[Slides](<Week 1.pdf>) [Web](https://example.org/a.pdf)")
    edit(folder / "course.toml", "A line fits", "![A cup](cup.png)")
    built = pages(folder)
    assert list(built["notes"].files.values()) == [b"slides"]
    assert 'href="https://example.org/a.pdf"' in built["notes"].html
    assert list(built["cooling"].files.values()) == [b"picture"]


def test_a_page_has_one_main_heading(folder):
    edit(folder / "notes.md", "With only", "# Notes on noise\n\n# First\n\n## Second\n\n")
    headings = re.findall(r"<h(\d)[^>]*>([^<]*)", pages(folder)["notes"].html)
    assert headings == [("1", "Notes on noise"), ("2", "First"), ("3", "Second")]


def test_no_link_leads_to_a_lesson_that_the_course_leaves_out(folder):
    built = pages(folder)
    assert "<a>lasso</a>" in built["cross-validation"].html
    routes = {route for page in built.values() for route in re.findall(r'href="#/([\w-]*)', page.html)}
    assert routes <= built.keys()
