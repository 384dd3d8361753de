"""Mistakes in an instructor's Python stop the build, and only the files that it imports are published."""

import re
import sys

import pytest

from app.publish.article import render
from app.publish.page import Page
from app.publish.project import BuildError

FIGURE = """from app.widgets import Figure, Integer
from helper import share

class Mine(Figure):
    title = "Mine"
    count = Integer("Count", 2, 0, 9)

    def draw(self, view):
        view.says = f"Each gets {share(self.count)}."
"""
HELPER = "def share(count):\n    return 6 / count\n"


def page_with(folder, block, **files):
    for name, source in files.items():
        (folder / f"{name}.py").write_text(source, "utf-8")
    page = Page("notes", "Notes", folder=folder, is_instructors=True)
    render(page, f"Words.\n\n```{block}\n```", "notes.md")
    return page


def test_only_imported_files_are_published_and_nothing_is_left_behind(tmp_path):
    page = page_with(tmp_path, "figure mine.py", mine=FIGURE, helper=HELPER, answers="", app="")
    assert set(page.code) == {"course/mine.py", "helper.py"}
    assert page.figures["mine"].figure_id == "course/mine"
    assert not {"course", "course.mine", "helper"} & sys.modules.keys()
    assert not (tmp_path / "__pycache__").exists()


@pytest.mark.parametrize(
    ("block", "source", "message"),
    [
        ("figure mine.py\ncount = 0", FIGURE, "helper.py, line 2: ZeroDivisionError"),
        ("figure mine.py", FIGURE.replace("self.count", "self.cuont"), "mine.py, line 9: AttributeError"),
        ("figure mine.py", FIGURE.replace("(Figure):", "(Figure)"), "mine.py, line 4: SyntaxError"),
        ("figure mine.py", "import scipy.nothing", "mine.py, line 1: ModuleNotFoundError"),
        ("figure mine.py", "", "mine.py: it must define one subclass of Figure, and defines 0"),
        ("figure mine.py\ncuont = 1", FIGURE, "mine.py: this figure has no setting “cuont”"),
        ("panel mine.py", "x = 1\ny = (", "mine.py, line 2: SyntaxError"),
        ("panel other.py", "", "there is no file"),
        ("panel", "", "“” must name a .py file"),
    ],
)
def test_a_mistake_is_reported_with_its_place(tmp_path, block, source, message):
    with pytest.raises(BuildError, match=re.escape(f"block at line 3: {message}")):
        page_with(tmp_path, block, mine=source, helper=HELPER)
