"""The manual's links and pictures lead somewhere, and no page or picture is left unlinked."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/**/*.md"))]


def prose(page):
    return re.sub(r"(?ms)^ *(`{3,}).*?^ *\1$", "", page.read_text("utf-8"))


def links(page):
    """Each file that the page links to, with the heading there or an empty string."""
    for address in re.findall(r"\]\((?!https?:)([^)]+)\)", re.sub(r"`[^`]*`", "", prose(page))):
        path, _, heading = address.partition("#")
        yield (page.parent / path).resolve() if path else page, heading


def headings(page):
    titles = re.findall(r"(?m)^#+ (.*)", prose(page))
    return [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_link_leads_somewhere(page):
    for file, heading in links(page):
        assert file.exists()
        assert not heading or heading in headings(file), file


def test_every_page_and_picture_is_linked_from_another():
    linked = {file for page in PAGES for file, _ in links(page) if file != page}
    assert {*PAGES[1:], *ROOT.glob("docs/images/*")} - linked == set()
