"""Typesets formulas with KaTeX at build time, as HTML for the eye and MathML for screen readers."""

import json
import re
from html import escape, unescape

from app.publish.cache import cached, digest
from app.publish.downloads import npm_folder, run
from app.publish.project import PINS

_MARKED = re.compile(r'<tex display="(\w+)">(.*?)</tex>', re.DOTALL)
_SCRIPT = """
const katex = require(process.argv[1]);
const formulas = JSON.parse(require("fs").readFileSync(0, "utf8"));
try {
  const html = formulas.map(([tex, displayMode]) => katex.renderToString(tex, {displayMode, strict: false}));
  console.log(JSON.stringify(html));
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
"""


def mark(tex: str, display: bool) -> str:
    """A placeholder that `typeset` replaces."""
    return f'<tex display="{display}">{escape(tex)}</tex>'


def typeset(html: str, where: str) -> str:
    formulas = [(unescape(tex), display == "True") for display, tex in _MARKED.findall(html)]
    if not formulas:
        return html

    def render() -> list[str]:
        command = ["node", "-e", _SCRIPT, str(npm_folder("katex") / "dist" / "katex.js")]
        return json.loads(run(command, f"typeset the formulas of {where}", json.dumps(formulas).encode()))

    rendered = iter(cached(digest(PINS["npm"]["katex"], _SCRIPT, formulas), render))
    return _MARKED.sub(lambda _: next(rendered), html)
