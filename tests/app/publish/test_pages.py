"""What an instructor writes in a page or a task is what students get."""

import re
import shutil

import pytest

from app.publish.assets import Assets
from app.publish.project import PACKAGES, BuildError
from app.publish.toml_text import parse_toml
from tests.app.publish.test_course_file import edit, pages


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(PACKAGES / "tests/fixtures/v1/course", tmp_path / "course")


@pytest.mark.parametrize("word", [r"\theta", r"\beta", r"\frac12", r"\rho", r"\nu", r"x \neq y", r"\alpha"])
def test_a_formula_between_double_quotes_is_refused_and_between_single_ones_kept(word):
    with pytest.raises(BuildError, match="between single quotes"):
        parse_toml(f'[[choice]]\ntext = "Is ${word}$ large?"')
    assert parse_toml(f"ask = 'Is ${word}$ large?'") == {"ask": f"Is ${word}$ large?"}


@pytest.mark.parametrize(
    "source",
    [
        r'prompt = "It costs $5.\nOr $6.\nuse $x$\nand $y$"',
        'prompt = """\n$$\nx = 1\n$$\n\tindented"""',
        r'data = { file = "a.tsv", text = "x\ty\r\na\t1", read = { separator = "\t" } }',
    ],
)
def test_line_ends_and_tabs_that_were_meant_stay(source):
    assert parse_toml(source)


def test_a_mangled_formula_is_named_with_its_place(folder):
    edit(folder / "notes.md", 'ask = "', r'ask = "$\theta$ ')
    with pytest.raises(BuildError, match=r"notes.md, question block at line \d+: ask holds “\\theta”"):
        pages(folder)


@pytest.mark.parametrize(
    "state",
    [
        'features = ["minuets"]',
        'models = [{kind = "least_squares"}, {kind = "ridge", features = ["minuets"]}]',
    ],
)
def test_a_wrong_feature_stops_the_build_whichever_tab_opens(folder, state):
    edit(folder / "notes.md", "With only", f'```workbench Go\ndata = "tea"\ntab = "data"\n{state}\n```\n')
    with pytest.raises(BuildError, match="minuets"):
        pages(folder)


def test_a_task_leads_to_its_neighbours(folder):
    assert re.search(r'href="#/cross-validation" class="previous"', pages(folder)["cooling"].html)


def test_links_reach_headings_and_other_pages(folder):
    edit(folder / "notes.md", "With only", "[Down](#why-größe-matters)\n\n## Why *Größe* matters?\n\n")
    edit(folder / "course.toml", "A line fits", "[Notes](notes.md) [Why](./notes.md#why-größe-matters)")
    built, to_heading = pages(folder), 'href="#/notes?v=1&amp;at=why-gr%C3%B6%C3%9Fe-matters"'
    assert '<h2 data-heading="why-größe-matters">' in built["notes"].html
    assert to_heading in built["notes"].html
    assert to_heading in built["cooling"].html
    assert '<a href="#/notes">Notes' in built["cooling"].html
    assert not built["cooling"].files


def test_a_link_to_no_heading_names_the_nearest(folder):
    edit(folder / "notes.md", "With only", "[Down](#result)\n\n## Results\n\n")
    with pytest.raises(BuildError, match="Did you mean “#results”"):
        pages(folder)


def test_an_attachment_is_saved_under_its_own_name(folder):
    (folder / "Übung 1.csv").write_bytes(b"x")
    (folder / "Week_1.pdf").write_bytes(b"y")
    edit(folder / "notes.md", "With only", "[Data](<Übung 1.csv>) [Slides](Week_1.pdf)")
    page = pages(folder)["notes"]
    assert re.findall(r'download="([^"]*)"', page.html) == ["Übung 1.csv"]
    addresses = [Assets().add_attachment(name, content) for name, content in page.files.items()]
    assert addresses[1].endswith("/Week_1.pdf")
