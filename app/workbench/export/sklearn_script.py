"""The project as a program for scikit-learn and pandas, starting from the rows that the page has prepared."""

import json
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

import core
from app.workbench.analysis.fitted import ignored
from app.workbench.analysis.inference import WITH_FORMULAS
from app.workbench.analysis.rows import Part
from app.workbench.analysis.study import Study
from app.workbench.export import explore_step
from app.workbench.export.bundle import bundling, settings
from app.workbench.export.effects_step import plotted_effects, writing_effect_rows
from app.workbench.export.inference_step import inference_given, inference_steps
from app.workbench.export.literals import entries
from app.workbench.export.plots_step import diagnostics_given, diagnostics_steps, plots_file
from app.workbench.export.predict_step import Predicted, predict_steps
from app.workbench.export.prepared_rows import prepared_cells
from app.workbench.export.sklearn_models import has_weights, lacking
from app.workbench.export.sklearn_pipelines import Factor, written
from app.workbench.export.template import program
from app.workbench.state.names import unused
from app.workbench.state.project import Project
from app.workbench.state.sources import Upload
from app.workbench.state.spec import ModelSpec
from core import InputError, Job, Table
from core.data.column import Column
from core.data.features import inputs_of
from core.files.write_csv import as_text
from core.jobs import between, part
from core.model import SIMPLER

# The files of templates/for_sklearn.
_STEPS = ("data", "explore", "conventions", "models", "validation", "fit", "compare", "choices")
Grids = dict[str, list[list[Any]]]  # by model: the values to try on all the training rows, then in each fold


@dataclass(frozen=True)
class Prepared:
    """The table that the program reads, and the products of its columns that each feature stands for."""

    table: Table
    inputs: dict[str, list[list[Factor]]]
    places: dict[tuple[str, bool], str]  # each factor's column, by its name and whether it is a category


def sklearn_bundle(study: Study, new_rows: Upload | None) -> bytes:
    project = study.project
    if all(map(lacking, project.models)):
        raise InputError("scikit-learn has none of these models. Save the version for core instead.")
    # All that the job needs is fetched now, since a job can't wait for another.
    table, rows = study.table(), study.rows()
    specs = dict(zip(project.names, project.models, strict=True))
    pipelines: dict[str, core.Pipeline] = {}
    refused: dict[str, str] = {}
    for name, spec in specs.items():
        try:
            if what := lacking(spec):
                raise InputError(f"scikit-learn has no {what}.")
            pipelines[name] = study.pipeline(spec)
        except InputError as error:
            refused[name] = str(error)

    inference = inference_given(study, by_position=True) | diagnostics_given(study)
    plotted, predicted = plotted_effects(study), Predicted.of(study, new_rows)
    dependent = [name for name in pipelines if _drops_dependent(study, specs[name])]
    explored, seen, levels = explore_step.for_pandas(study)

    def packing() -> Job[bytes]:
        prepared = yield from part(_preparing(study, table, rows.parts), 0, 20)
        data = {"data.csv": (yield from part(core.writing_csv(prepared.table), 1 / 14, 20 / 14))}
        if seen is not None:
            data["explored.csv"] = yield from between(core.writing_csv(seen), 0.75, 0.75)
        if levels:
            data["levels.json"] = json.dumps(levels).encode()
        grids: Grids = {}
        for name in [name for name in pipelines if specs[name].tune]:
            try:
                grids[name] = yield from part(
                    _suggesting(study, specs[name], pipelines[name], rows.train), 15, 20
                )
            except InputError as error:
                refused[name] = str(error)
                del pipelines[name]
        if not pipelines:
            raise InputError(" ".join(f"{name}: {reason}" for name, reason in refused.items()))
        if grids:
            data["grids.json"] = json.dumps(grids).encode()
        given = settings(study) | _reading(prepared.table, rows.train) | {"left_out": refused}
        given |= _models(project, prepared, pipelines, grids, dependent) | inference | explored
        job = writing_effect_rows(pipelines, plotted, rows.train.table, prepared.places)
        data["effects.json"] = yield from part(job, 15, 20)
        asked, files = predicted.written(
            lambda name, each: prepared_cells(each, pipelines[name].features, prepared.places), refused
        )
        given |= asked
        data |= files
        if given["diagnosed"]:
            data["training-rows.txt"] = "\n".join(map(str, (rows.train.rows + 1).tolist())).encode()
        steps = explore_step.wanted(_STEPS, given) + inference_steps(given) + diagnostics_steps(given)
        written_steps = program("for_sklearn", (*steps, "effects", *predict_steps(given)), given)
        return (yield from part(bundling(written_steps, plots_file(given) | data), 4, 5))

    return study.cache.need(("saved", "scikit-learn", project, new_rows), "Packing the script", packing)


def _drops_dependent(study: Study, spec: ModelSpec) -> bool:
    """Without a penalty, the page gives no weight to a feature that others make up.

    A product with a category may be such a feature in some folds only, which keep one row of a level.
    """
    if spec.kind in WITH_FORMULAS and not spec.values.get("lam") and spec.tune != "lam":
        with suppress(InputError):
            fit = study.fit(spec)
            return bool(ignored(fit)) or any(term.encoders[1:] for term in fit.encoding_)
    return False


def _preparing(study: Study, table: Table, split: dict[str, Part]) -> Job[Prepared]:
    project = study.project
    table = table[np.concatenate([each.rows for each in split.values()])]
    marks = Column(np.repeat(np.arange(len(split)), [len(each) for each in split.values()]), tuple(split))
    columns: dict[str, Any] = {"part": marks}
    columns[unused(project.target, columns)] = np.concatenate([each.y for each in split.values()])
    inputs: dict[str, list[list[Factor]]] = {}
    places: dict[tuple[str, bool], str] = {}  # A column that several features use is written once.

    def place(name: str, column: Column) -> str:
        key = name, column.kind == "category"
        if key not in places:
            places[key] = unused(name, columns)
            columns[places[key]] = column.numbers(name) if column.kind == "date" else column
        return places[key]

    for feature in project.all_features:
        inputs[feature] = [
            [(one.basis, place(one.name, one.column), one.pieces) for one in each.factors]
            for each in inputs_of(table, feature)
        ]
        yield len(inputs) / len(project.all_features)
    for name in split["train"].ties:
        columns[unused(name, columns)] = np.concatenate([each.ties[name] for each in split.values()])
    return Prepared(Table(columns), inputs, places)


def _suggesting(study: Study, spec: ModelSpec, model: core.Pipeline, train: Part) -> Job[list[list[Any]]]:
    """The values to try on all the training rows, then inside each fold: suggestions depend on the rows."""
    p, outer = study.project, study.compared_on()[1]
    if values := spec.grid_values():
        return [values] * (len(outer) + 1)
    grids: list[list[Any]] = []
    for rows in (np.arange(len(train)), *map(outer.training, range(len(outer)))):
        folds = None
        if train.ties and (grids or spec.tune_by != "validation"):  # these may train on few of the rows
            count = study.inner_fold_count if grids else study.fold_count
            way, labels = "loo" if spec.tune_by == "loo" else count, train.y[rows] if p.classifies else None
            ties = {name: values[rows] for name, values in train.ties.items()}
            folds = core.make_folds(len(rows), way, p.shuffle, p.seed, labels, **ties)
        grids.append(core.suggest_values(model, spec.tune, train.table[rows], train.y[rows], folds))
        yield len(grids) / (len(outer) + 1)
    return grids


def _reading(table: Table, train: Part) -> dict[str, Any]:
    categories = [name for name in table.columns[2:] if table.kind(name) == "category"]
    # Categories that were numbers are read as numbers, so that they keep their order.
    texts = [name for name in categories if table.levels(name) == sorted(table.levels(name))]
    guarded = {n: {as_text(v): v for v in table.levels(n) if as_text(v) != v} for n in texts}
    return {
        "columns": list(table.columns),
        "categories": categories,
        "texts": texts,
        "guarded": {name: originals for name, originals in guarded.items() if originals},
        "ties": table.columns[-1] if train.ties else None,
        "by_group": "groups" in train.ties,
    }


def _models(
    project: Project,
    prepared: Prepared,
    pipelines: dict[str, core.Pipeline],
    grids: Grids,
    dependent: list[str],
) -> dict[str, Any]:
    specs = dict(zip(project.names, project.models, strict=True))
    models, tuning, linear = {}, {}, []
    for name, model in pipelines.items():
        spec = specs[name]
        terms = [each for feature in model.features for each in prepared.inputs[feature]]
        baselines = {
            prepared.places[column, True]: level for column, level in (model.baselines or {}).items()
        }
        values = list(dict.fromkeys(value for grid in grids.get(name, ()) for value in grid))
        models[name], grid = written(
            spec, model.but(baselines=baselines), prepared.table, terms, values, name in dependent
        )
        if spec.tune:
            simpler = SIMPLER.get(spec.tune, 0) if spec.rule == "one-se" else 0
            tuning[name] = (spec.tune, grid, spec.tune_by, simpler)
        if has_weights(spec):
            linear.append(name)
    written_specs = [specs[name] for name in pipelines]
    has = {f"has_{kind}": any(spec.kind == kind for spec in written_specs) for kind in ("subset", "lasso")}
    has["has_penalty"] = any(spec.values.get("lam") or spec.tune == "lam" for spec in written_specs)
    has["has_powers"] = any(
        spec.values.get("degree", 1) != 1 or spec.tune == "degree" for spec in written_specs
    )
    return has | {
        "models": entries(models),
        "linear": linear,
        "tuning": entries(tuning),
        "tunes": bool(tuning),
    }
