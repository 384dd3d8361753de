"""Stages, fold-outs and the glossary, as an instructor writes them."""

import re
import shutil

import pytest

from app.catalog import figure_class
from app.publish.project import PACKAGES, BuildError
from app.publish.search_index import search_index
from app.widgets.figure import at_stage
from tests.app.publish.test_course_file import edit, pages
from tests.fixtures.lesson_parts.wave import Wave


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(PACKAGES / "tests/fixtures/lesson_parts", tmp_path / "course")


def test_each_stage_keeps_the_parts_before_it_and_lacks_those_after():
    def parts(kind):
        view = kind().settle()
        return len(view.plots["wave"].layers), view.wrapped, list(view.readouts)

    assert parts(at_stage(Wave, "curve")) == (1, {"height"}, [])
    assert parts(at_stage(Wave, "dots")) == (2, {"height"}, [])
    assert parts(Wave) == (2, {"height", "shift"}, ["Highest"])
    with pytest.raises(KeyError):
        figure_class("ridge/shrink:nothing")


def test_the_whole_figure_keeps_its_name_beside_its_stages(folder):
    page = pages(folder)["waves"]
    assert list(page.figures) == ["wave:curve", "wave"]
    assert re.findall(r"Stage \d of \d", page.html) == ["Stage 1 of 3", "Stage 3 of 3"]


def test_a_formula_directly_under_its_step_is_displayed(folder):
    html = pages(folder)["waves"].html
    assert '<tex display="True">\\sin x</tex>' in html
    assert "$" not in html


def test_search_has_each_section_and_fold_out_but_no_answers(folder):
    question = "```question\nask = 'Well?'\n[[choice]]\ntext = 'a'\nright = true\nfeedback = 'Secret'\n"
    edit(
        folder / "waves.md",
        "::: recap",
        question + "[[choice]]\ntext = 'b'\nfeedback = 'No'\n```\n\nAfter $\\lambda_1$.\n\n::: recap",
    )
    index = {part["at"]: part for part in search_index([pages(folder)["waves"]])}
    assert list(index) == ["", "more-shifting-it", "derivation-why-it-repeats", "what-to-remember"]
    assert index["derivation-why-it-repeats"]["title"] == "Why it repeats"
    assert index[""]["text"].endswith("add up to 3. After λ1.")


def test_the_glossary_holds_what_the_course_uses_and_links_only_to_its_own_pages(folder):
    built = pages(folder)
    assert re.findall(r'<dt data-heading="(\S+)"', built["glossary"].html) == [
        "amplitude",
        "residual",
        "weight",
    ]
    assert re.findall(r'data-note="(\S+)"', built["waves"].html) == ["amplitude", "residual"]
    assert "#/simple-regression" not in built["glossary"].html + built["waves"].html
    edit(folder / "course.toml", '["waves"]', '["simple-regression", "waves"]')
    assert "Explained in Simple regression" in pages(folder)["waves"].html


def test_an_instructors_term_and_glossary_page_come_before_ours(folder):
    edit(folder / "glossary.toml", "[amplitude]", "[residual]\nmeans = 'What is left over.'\n[amplitude]")
    (folder / "course.toml").write_text((folder / "course.toml").read_text().replace('"waves"', '"glossary"'))
    built = pages(folder)
    assert "What is left over." in built["glossary"].html
    assert "#/glossary-of-terms?v=1&amp;at=residual" in built["glossary"].html
    assert "What is left over." in built["glossary-of-terms"].html


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("waves.md", "[amplitude]", "[amplitud]", "term “amplitud”. Did you mean “amplitude”"),
        ("waves.md", "wave.py:curve", "wave.py:curl", "no stage “curl”. Did you mean “curve”"),
        ("waves.md", "- Waves repeat.\n:::", "- Waves repeat.", "recap at line 25: end it"),
        ("waves.md", "more Shifting it", "more", "give it a title"),
        ("waves.md", "\n   $$\\sin x$$", "\n\n$$\\sin x$$\n", "one numbered list"),
        ("glossary.toml", "[amplitude]", "[Height]\nmeans = 'x'\n[amplitude]", "“height” is defined twice"),
        ("glossary.toml", "means", "meaning", "with means ="),
        ("glossary.toml", '["height"]', '"height"', "list of names"),
        ("glossary.toml", "[weight]", "[wait]", "glossary.toml, “amplitude”, no glossary.toml defines"),
    ],
)
def test_a_mistake_stops_the_build_and_is_named(folder, file, old, new, message):
    edit(folder / file, old, new)
    with pytest.raises(BuildError, match=message):
        pages(folder)
