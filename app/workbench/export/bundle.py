"""A program as a script and a notebook, zipped with its data."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import core
from app.workbench.analysis.study import Study
from app.workbench.export.literals import entries
from app.workbench.state.names import baseline_name
from app.workbench.state.sources import Bundled
from app.workbench.storage.archive import zipping
from core import Job


@dataclass(frozen=True)
class Step:
    """A paragraph of our own words, and the code that it introduces."""

    about: str
    code: str


def settings(study: Study) -> dict[str, Any]:
    """What the templates of every program are given."""
    project, way = study.project, study.rows().holding.way
    study.compared_on()  # if the page can't compare the models as asked, neither can a program
    credit = None
    if isinstance(project.data, Bundled):
        about = core.DATASETS[project.data.name]
        credit = entries({"Data": about.title, "Credit": about.credit, "Licence": about.licence})
    outcome = f"Predicted {project.target}"
    if project.classifies:
        outcome = "Probability" if project.classes else f"Probability of {project.positive}"
        if any(spec.kind == "perceptron" for spec in project.models):
            outcome += " (or score)"
    return {
        "credit": credit,
        "left_out_rows": list(project.left_out_rows),
        "folds": study.fold_count,
        "inner_folds": study.inner_fold_count if study.rows().train.ties else study.fold_count,
        "compare_by": project.compare_by,
        "shuffle": project.shuffle,
        "seed": project.seed,
        "loss": project.loss,
        "level": project.level,
        "outcome": outcome,
        "revealed": project.revealed,
        "classifies": project.classifies,
        "classes": list(project.classes),
        "threshold": project.threshold if project.classifies else 0.5,
        "baseline": baseline_name(project),
        "by_row": way == "rows",
        "by_time": way == "time",
    }


def script(steps: Sequence[Step]) -> str:
    def commented(step: Step) -> str:
        return (
            "# %%\n" + "".join(f"# {line}\n" for line in step.about.splitlines()) + "\n" + step.code.strip()
        )

    return "\n\n\n".join(map(commented, steps)) + "\n"


def notebook(steps: Sequence[Step]) -> str:
    cells: list[dict[str, Any]] = []
    for step in steps:
        cells.append({"cell_type": "markdown", "source": step.about.replace("\n", "  \n")})
        source = step.code.strip().replace("\nFOLDER = Path(__file__).parent\n", "\nFOLDER = Path()\n")
        cells.append({"cell_type": "code", "source": source, "execution_count": None, "outputs": []})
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
