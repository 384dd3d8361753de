"""A program as a script and a notebook, zipped with its data.

A student's text reaches the code only through repr(), so a column's name can't become code.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import core
from app.workbench.archive import zipping
from app.workbench.project import Project
from app.workbench.sources import Bundled
from core import Job

_LINE = 100


@dataclass(frozen=True)
class Step:
    """A paragraph of our own words, and the code that it introduces."""

    about: str
    code: str


def literal(values: Sequence[Any], indent: int = 0) -> str:
    """A list as Python, over several lines if it is long."""
    if len(repr(list(values))) + indent < _LINE - 20:
        return repr(list(values))
    margin, lines = " " * indent, [""]
    for item in map(repr, values):
        if lines[-1] and len(lines[-1]) + len(item) + indent > _LINE - 6:
            lines.append("")
        lines[-1] += f" {item},"
    return "[\n" + "".join(f"{margin}   {line}\n" for line in lines) + margin + "]"


def credit(project: Project) -> str:
    """A comment that credits a bundled set."""
    if not isinstance(project.data, Bundled):
        return ""
    about = core.DATASETS[project.data.name]
    return f"# Data: {about.title!r}\n# Credit: {about.credit!r}\n# Licence: {about.licence!r}\n"


def script(steps: Sequence[Step]) -> str:
    def commented(step: Step) -> str:
        return (
            "# %%\n" + "".join(f"# {line}\n" for line in step.about.splitlines()) + "\n" + step.code.strip()
        )

    return (
        "\n\n\n".join(map(commented, steps)).replace(
            "\nFOLDER = Path()\n", "\nFOLDER = Path(__file__).parent\n"
        )
        + "\n"
    )


def notebook(steps: Sequence[Step]) -> str:
    cells: list[dict[str, Any]] = []
    for step in steps:
        cells.append({"cell_type": "markdown", "source": step.about.replace("\n", "  \n")})
        cells.append(
            {"cell_type": "code", "source": step.code.strip(), "execution_count": None, "outputs": []}
        )
    content = {
        "cells": [cell | {"id": f"cell-{i}", "metadata": {}} for i, cell in enumerate(cells)],
        "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(content, indent=1)


def bundling(steps: Sequence[Step], data: Mapping[str, bytes]) -> Job[bytes]:
    return zipping(
        {"analysis.py": script(steps).encode(), "analysis.ipynb": notebook(steps).encode(), **data}
    )
