"""What the scripts' step for the effect plots is given."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import core
from app.workbench.analysis.effects import MOST_EXPORTED, number_and_category
from app.workbench.analysis.inference import sound_models
from app.workbench.analysis.study import Study
from app.workbench.export.literals import entries
from app.workbench.export.prepared_rows import prepared_cells
from core import InputError, Job, Table
from core.data.effect_grid import effect_grid

Plotted = dict[str, dict[str, str | None]]  # by model and column, the `by` that core.effect takes


def plotted_effects(study: Study) -> Plotted:
    """The report's effect plots. Where Fit draws a line for each group, so does the number's plot."""
    project, found = study.project, dict[str, dict[str, str | None]]()
    for name, spec in zip(project.names, project.models, strict=True):
        with suppress(InputError):
            study.pipeline(spec)
            found[name] = dict.fromkeys(study.inputs(spec)[:MOST_EXPORTED], "" if project.classes else None)
            if pair := number_and_category(study, spec):
                found[name][pair[0]] = pair[1]
    return found


def for_core(study: Study) -> dict[str, Any]:
    return {"plotted": entries(plotted_effects(study)), "banded": list(sound_models(study))}


def writing_effect_rows(
    models: Mapping[str, core.Pipeline],
    plotted: Plotted,
    train: Table,
    places: Mapping[tuple[str, bool], str],
) -> Job[bytes]:
    """Each plot's points as JSON. Their formulas are worked out and named by `places`, as in data.csv."""

    def points(model: core.Pipeline, column: str, by: str | None) -> dict[str, Any]:
        features = list(model.features)
        grid = effect_grid(train, features, column, by, model.missing)
        cells = prepared_cells(grid.rows, features, places).items()
        return {
            "x": grid.x.ravel()[grid.places].tolist(),
            "levels": grid.levels,
            "curves": grid.curve_names[grid.places // grid.x.shape[1]].tolist(),
            "rows": {name: values if len(set(values)) > 1 else values[0] for name, values in cells},
        }

    plots: dict[str, dict[str, Any]] = {}
    for name in filter(models.__contains__, plotted):
        plots[name] = {}
        for column, by in plotted[name].items():
            with suppress(InputError):  # The page has no such plot either.
                plots[name][column] = points(models[name], column, by)
            yield (len(plots) - 1) / len(plotted)
    return json.dumps(plots).encode()
