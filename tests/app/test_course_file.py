import shutil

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
        ('"cooling"]', '"notes"]', r"lessons\[4\] lists “notes” a second time"),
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
        ("[[task]]", "[task]", "task must be a list"),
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
        ("regression/noise", "regression/nose", "no figure “simple-regression/nose”"),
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
