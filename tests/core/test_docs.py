"""The examples in the core reference are run, and it names everything that is public."""

import doctest
import inspect
import re
from pathlib import Path

import numpy as np
import pytest

import core
from core import textbook

DOCS = Path(__file__).resolve().parents[2] / "docs" / "core"
PAGES = sorted(DOCS.glob("*.md"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_print_what_the_page_says(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # A closing fence ends an example's output.
    text = re.sub(r"(?m)^```.*$", "", page.read_text(encoding="utf-8"))
    examples = doctest.DocTestParser().get_doctest(text, {"core": core, "np": np}, page.name, str(page), 0)
    outcome = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE).run(examples)
    assert outcome.attempted > 0
    assert outcome.failed == 0


@pytest.mark.parametrize("package", [core, textbook], ids=lambda package: package.__name__)
def test_every_public_name_is_in_the_reference(package):
    code = re.findall(r"```.*?```|`[^`\n]+`", "".join(page.read_text("utf-8") for page in PAGES), re.DOTALL)
    names = {name for name in dir(package) if name[0] != "_" and not inspect.ismodule(getattr(package, name))}
    assert len(names) > 100
    assert names - set(re.findall(r"\w+", " ".join(code))) == set()


def test_the_index_links_every_page():
    linked = set(re.findall(r"\]\(([\w-]+\.md)\)", (DOCS / "README.md").read_text(encoding="utf-8")))
    assert linked == {page.name for page in PAGES} - {"README.md"}
