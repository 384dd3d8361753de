"""The project as a program that calls core as the page does, from the original files on."""

from typing import Any

import core
from app.workbench.analysis.rows import Rows
from app.workbench.analysis.study import Study
from app.workbench.export import effects_step, explore_step
from app.workbench.export.bundle import bundling, settings
from app.workbench.export.inference_step import inference_given, inference_steps
from app.workbench.export.literals import Call, Code, entries, literal
from app.workbench.export.plots_step import diagnostics_given, diagnostics_steps, plots_file
from app.workbench.export.predict_step import Predicted, own_cells, predict_steps
from app.workbench.export.template import program
from app.workbench.state.project import Project
from app.workbench.state.sources import Bundled, Simulated, Source, Upload
from app.workbench.state.spec import ModelSpec
from core import InputError, Job
from core.files.decode import extension

_STEPS = ("data", "split", "explore", "models", "fit", "compare", "choices")  # files of templates/for_core


def core_bundle(study: Study, new_rows: Upload | None) -> bytes:
    project, data = study.project, dict[str, bytes]()
    given = settings(study) | _reading(study, data) | _splitting(project, study.rows()) | _models(study)
    given |= inference_given(study, by_position=False) | explore_step.for_core(study)
    given |= effects_step.for_core(study) | diagnostics_given(study)
    predicted = Predicted.of(study, new_rows)

    def packing() -> Job[bytes]:
        asked, files = predicted.written(lambda _, rows: own_cells(rows))
        steps = explore_step.wanted(_STEPS, given) + inference_steps(given) + diagnostics_steps(given)
        written = program("for_core", (*steps, "effects", *predict_steps(asked)), given | asked)
        return bundling(written, plots_file(given) | data | files)

    return study.cache.need(("saved", "core", project, new_rows), "Packing the script", packing)


def _source(study: Study, source: Source, stem: str, data: dict[str, bytes]) -> Call:
    """The call that reads a source's table. Its file goes into `data`."""
    options: dict[str, Any] = {}
    if isinstance(source, Upload):
        assert source.content is not None
        content, options = source.content, source.options
    elif isinstance(source, Bundled):
        content = (core.datasets.FOLDER / f"{source.name}.csv").read_bytes()
        options = dict(core.datasets.options(source.name))
    else:
        content = study.read(source).to_csv()
    if stem in ("validation", "test") and study.read(study.project.data).reading:
        options["like"] = Code("table.reading")
    file = stem + extension(content)
    data[file] = content
    return Call("core.read_table", Code(f"FOLDER / {file!r}"), **options)


def _reading(study: Study, data: dict[str, bytes]) -> dict[str, Any]:
    project, columns, first = study.project, study.table().columns, study.project.data
    others = zip(("validation", "test"), study.sources[1:], strict=True)
    given = {
        "simulated": isinstance(first, Simulated),
        "other_files": entries({part: _source(study, each, part, data) for part, each in others if each}),
        "columns": list(columns),
        "types": {name: kind for name, kind in project.types if name in columns},
    }
    if isinstance(first, Simulated):
        return given | {
            "shape": first.shape,
            "noise": first.noise,
            "size": first.rows,
            "sample_seed": first.seed,
        }
    return given | {"reading": _source(study, first, "train" if project.split == "files" else "data", data)}


def _splitting(p: Project, rows: Rows) -> dict[str, Any]:
    way = rows.holding.way
    marks = {"train": p.train_value, "validation": p.validation_value, "test": p.test_value}
    as_they_are = ("target", "positive", "filter", "missing", "validation", "test", "split_column", "sample")
    return {name: getattr(p, name) for name in as_they_are} | {
        "features": list(p.all_features),
        "negative": p.classifies and p.negative,
        "content": rows.content,
        "by": rows.holding.by,
        "by_repeats": way == "repeats",
        "by_group": way == "groups",
        "by_shares": p.split == "fractions",
        "by_files": p.split == "files",
        "by_column": p.split == "column",
        "marks": {part: value for part, value in marks.items() if value},
        "may_overlap": p.split != "fractions" and (way == "groups" or bool(rows.content)),
    }


def _models(study: Study) -> dict[str, Any]:
    def pipeline(spec: ModelSpec) -> Code:
        model, more = study.pipeline(spec), dict[str, Any]()
        if model.missing != "error":
            more["missing"] = model.missing
        if study.project.many_categories:
            more["max_categories"] = model.max_categories
        if model.baselines:
            more["baselines"] = model.baselines
        if study.has_pieces(spec):
            more["pieces"] = model.pieces
        features, estimator = Code(literal(model.features, 4)), Code(f"core.{model.model!r}")
        return Code(Call("core.Pipeline", features, estimator, **more).written(80))

    models, tuning, refused = {}, {}, {}
    for name, spec in zip(study.project.names, study.project.models, strict=True):
        try:
            models[name] = pipeline(spec)
        except InputError as error:
            refused[name] = str(error)
            continue
        if spec.tune:
            grid = spec.grid_values()
            tuning[name] = (spec.tune, Code(literal(grid)) if grid else None, spec.tune_by, spec.rule)
    if not models:
        raise InputError(next(iter(refused.values())))
    return {"left_out": refused, "models": entries(models), "tuning": entries(tuning)}
