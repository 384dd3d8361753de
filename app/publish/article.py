"""Turns a page's Markdown into HTML. Raw HTML in it stays text."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

from app.publish.blocks import BLOCKS
from app.publish.mathematics import mark
from app.publish.page import Page, image_slot
from app.publish.project import BuildError
from app.publish.source_code import highlighted
from app.widgets.html import Html, h


def read_markdown(path: Path) -> tuple[dict[str, Any], str]:
    """The TOML between the +++ lines that may open the file, and the text, with its line numbers kept."""
    try:
        text = path.read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        raise BuildError(f"{path} must be saved as UTF-8") from error
    front = re.match(r"\+\+\+\n(.*?\n)\+\+\+", text, re.DOTALL)
    if front is None:
        return {}, text
    return tomllib.loads(front[1]), "\n" * front[0].count("\n") + text[front.end() :]


def fill_in(text: str, facts: Mapping[str, str], where: str) -> str:
    """Put computed numbers in place of {{ name }}."""
    try:
        return re.sub(r"\{\{ (\w+) \}\}", lambda match: facts[match[1]], text)
    except KeyError as error:
        raise BuildError(f"{where}: facts() has no {error}") from error


def render(page: Page, text: str, where: str) -> Html:
    markdown = MarkdownIt("commonmark", {"html": False, "typographer": True}).enable(["table", "smartquotes"])
    dollarmath_plugin(markdown, allow_space=False, allow_digits=False, allow_labels=False)

    def inline(line: str) -> Html:
        return Html(markdown.renderInline(line))

    def fence(_: object, tokens: Sequence[Token], i: int, *rest: object) -> str:
        kind, _, argument = tokens[i].info.partition(" ")
        if kind not in BLOCKS:
            return highlighted(tokens[i].content, "Code")
        try:
            return BLOCKS[kind](page, argument.strip(), tomllib.loads(tokens[i].content), inline)
        except (BuildError, tomllib.TOMLDecodeError, KeyError) as error:
            cause = f"the key {error} is missing" if isinstance(error, KeyError) else error
            raise BuildError(
                f"{where}, {kind} block at line {(tokens[i].map or [0])[0] + 1}: {cause}"
            ) from error

    def display(_: object, tokens: Sequence[Token], i: int, *rest: object) -> str:
        return h("div", Html(mark(tokens[i].content, True)), class_="equation", tabindex=0)

    def image(_: object, tokens: Sequence[Token], i: int, *rest: object) -> str:
        source = unquote(str(tokens[i].attrs["src"]))
        path = (page.folder or Path()) / source
        if not path.is_file():
            raise BuildError(f"{where}: the image {source} must be a file beside the page, not a web address")
        name = f"picture{len(page.images):04}{path.suffix.lower()}"
        page.images[name] = path.read_bytes()
        return h("img", src=image_slot(name), alt=tokens[i].content)

    markdown.add_render_rule("image", image)
    markdown.add_render_rule("fence", fence)
    markdown.add_render_rule("math_block", display)
    markdown.add_render_rule("math_inline", lambda _, tokens, i, *rest: mark(tokens[i].content, False))
    markdown.add_render_rule("table_open", lambda *_: '<div class="table" tabindex="0"><table>')
    markdown.add_render_rule("table_close", lambda *_: "</table></div>")
    return Html(markdown.render(text))
