"""Every figure of every lesson, found the way the build finds them."""

import code
import re
from functools import cache

from app.catalog import figure_class
from app.publish.course import all_lessons

FIGURE_IDS = ["home/opening"] + [
    f"{route}/{name}"
    for route, lesson in all_lessons().items()
    for name in re.findall(r"^```figure ([\w-]+)$", lesson.path.read_text("utf-8"), re.MULTILINE)
]
STAGE_IDS = [f"{whole}:{stage.name}" for whole in FIGURE_IDS for stage in figure_class(whole).stages]


def drawn(kind, state):
    figure = kind()
    figure.restore(state)
    return figure, figure.settle()


def prompted(kind):
    """The state that each prompt gives from the default."""
    return [prompt.after(kind().state()) for prompt in kind.tries]


def usual_states(kind):
    """The default, each prompt and each option of each choice."""
    choices = [{name: option} for name, c in kind.controls.items() for option in getattr(c, "options", ())]
    return [{}, *prompted(kind), *choices]


@cache
def pictures(figure_id):
    """Each usual state, with its view."""
    kind = figure_class(figure_id)
    return [(state, drawn(kind, state)[1]) for state in usual_states(kind)]


class Prompt(code.InteractiveConsole):
    """Python's prompt, which is stricter about blank lines than a file is. Errors are raised."""

    def showtraceback(self, *_, **__):
        raise

    showsyntaxerror = showtraceback


def printed_by(script):
    """Paste an example's script into a fresh prompt, and collect its numbers by label."""
    printed = {}
    prompt = Prompt({"print": lambda label, value: printed.update({label.removesuffix(":"): value})})
    for line in script.splitlines():
        prompt.push(line)
    return printed
