"""The project as a program for scikit-learn and pandas, starting from the rows that the page has prepared."""

import json
import re
from dataclasses import dataclass
from textwrap import indent
from typing import Any

import numpy as np

import core
from app.workbench.export import sklearn_parts as parts
from app.workbench.export.bundle import Step, bundling, credit, literal
from app.workbench.export.core_script import settings
from app.workbench.export.predictions import unused
from app.workbench.export.sklearn_models import LINEAR, Code, lacking, steps_of
from app.workbench.rows import Part
from app.workbench.spec import ModelSpec
from app.workbench.study import Study
from core import InputError, Job, Table
from core.data.column import Column
from core.data.features import inputs_of
from core.files.writing import as_text
from core.grids import SIMPLER
from core.jobs import part

_OPENING = (
    "Exported from Fitlab's workbench. Unzip the download first, so that the data is beside this file.\n"
    "It needs: `pip install scikit-learn pandas`\n"
    "The numbers agree with the page's wherever the best fit is unique. It isn't when one feature is a\n"
    "combination of others, when a line separates two classes, or when several lines tie on absolute error."
)
_DATA = (
    "Read the rows that the page uses, each marked with its part of the split.\n"
    "Formulas are already worked out, dates are decimal years, and a class is 1 if it is the positive one."
)


@dataclass(frozen=True)
class Prepared:
    """The table that the program reads, and which of its columns each feature stands for."""

    table: Table
    inputs: dict[str, list[str]]


def sklearn_bundle(study: Study) -> bytes:
    project = study.project
    named = zip(project.names, project.models, strict=True)
    specs = {name: spec for name, spec in named if not lacking(spec)}
    if not specs:
        raise InputError("scikit-learn has none of these models. Save the version for core instead.")
    # All that the job needs is fetched now, since a job can't wait for another.
    table, rows = study.table(), study.rows()
    pipelines = {name: study.pipeline(spec) for name, spec in specs.items()}

    def packing() -> Job[bytes]:
        prepared = yield from part(_preparing(study, table, rows.parts), 0, 20)
        data = {"data.csv": (yield from part(core.writing_csv(prepared.table), 1 / 14, 20 / 14))}
        grids = {}
        for name, spec in specs.items():
            if spec.tune:
                grids[name] = yield from part(_suggesting(study, spec, pipelines[name], rows.train), 15, 20)
        if grids:
            data["grids.json"] = json.dumps(grids).encode()
        return (yield from part(bundling(_steps(study, prepared, specs, pipelines), data), 4, 5))

    return study.memo.need(("saved", "scikit-learn", project), "Packing the script", packing)


def _preparing(study: Study, table: Table, split: dict[str, Part]) -> Job[Prepared]:
    project = study.project
    table = table[np.concatenate([each.rows for each in split.values()])]
    marks = Column(np.repeat(np.arange(len(split)), [len(each) for each in split.values()]), tuple(split))
    columns: dict[str, Any] = {"part": marks}
    columns[unused(project.target, columns)] = np.concatenate([each.y for each in split.values()])
    inputs: dict[str, list[str]] = {}
    for feature in project.all_features:
        for name, column in inputs_of(table, feature):
            name = unused(name, columns)
            columns[name] = column.numbers(name) if column.kind == "date" else column
            inputs.setdefault(feature, []).append(name)
        yield len(inputs) / len(project.all_features)
    return Prepared(Table(columns), inputs)


def _suggesting(study: Study, spec: ModelSpec, model: core.Pipeline, train: Part) -> Job[list[list[Any]]]:
    """The values to try on all the training rows, then inside each fold: suggestions depend on the rows."""
    p = study.project
    if values := spec.grid_values():
        return [values] * (p.folds + 1)
    folds = core.make_folds(len(train), p.folds, p.shuffle, p.seed, train.y if p.classifies else None)
    grids = []
    for rows in (np.arange(len(train)), *map(folds.training, range(len(folds)))):
        grids.append(core.suggest_values(model, spec.tune, train.table[rows], train.y[rows]))
        yield len(grids) / (len(folds) + 1)
    return grids


def _steps(
    study: Study, prepared: Prepared, specs: dict[str, ModelSpec], pipelines: dict[str, core.Pipeline]
) -> list[Step]:
    project = study.project
    builders, uses = [], []
    for i, (name, spec) in enumerate(specs.items()):
        inputs = [each for feature in pipelines[name].features for each in prepared.inputs[feature]]
        builders.append(_builder(f"model_{i + 1}", spec, inputs, pipelines[name]))
        uses += [step for variant in _variants(spec) for step in steps_of(spec.kind, spec.values | variant)]
    dummy = "DummyClassifier" if project.classifies else "DummyRegressor"
    builders.append(f"def baseline(rows):\n    return {dummy}()")

    # Which helpers and imports are needed is read from our own code only, never from a student's names.
    own = " ".join([*uses, "encoder", dummy, parts.VALIDATION])
    helpers = []
    for name, code in parts.HELPERS.items():
        if re.search(rf"\b{name}\b", own):
            helpers.append(code.strip())
            own += code
    imports = "".join(
        f"from {module} import {', '.join(used)}\n"
        for module, names in parts.IMPORTS.items()
        if (used := [name for name in names if re.search(rf"\b{name}\b", own)])
    )
    opening = "import json\nfrom itertools import groupby\nfrom pathlib import Path\n\n"
    opening += f"import numpy as np\nimport pandas as pd\n{imports}\nFOLDER = Path()\n"
    return [
        Step(_OPENING, opening),
        Step(
            "The settings. Models are fitted to the training rows only.",
            settings(project) + f"CLASSES = {project.classifies!r}",
        ),
        Step(_DATA, credit(project) + _reading(prepared.table)),
        Step("Fitlab's conventions, where scikit-learn's differ.", "\n\n\n".join(helpers)),
        Step("Folds, errors and tuning.", parts.VALIDATION),
        Step(
            "The models. Each function builds one for the given training rows.",
            "\n\n\n".join([*builders, _listing(study, specs)]),
        ),
        Step("Tune, fit and score each model. Weights are printed for models without powers.", parts.FIT),
        Step(
            "Compare on the same folds. A tuned model is tuned afresh in each fold, which takes a while.",
            parts.COMPARE,
        ),
    ]


def _reading(table: Table) -> str:
    categories = [name for name in table.columns[2:] if table.kind(name) == "category"]
    # Categories that were numbers are read as numbers, so that they keep their order.
    texts = [name for name in categories if table.levels(name) == sorted(table.levels(name))]
    lines = [
        f"COLUMNS = {literal(table.columns)}",
        f"CATEGORIES = {literal(categories)}",
        f"TEXT = {literal(texts)}",
        "TARGET = COLUMNS[1]",
        'data = pd.read_csv(FOLDER / "data.csv", header=0, names=COLUMNS, dtype=dict.fromkeys(TEXT, object),',
        '                   keep_default_na=False, na_values=[""])',
    ]
    for name in texts:
        if guarded := {as_text(level): level for level in table.levels(name) if as_text(level) != level}:
            lines += [
                "# In the file, an apostrophe keeps a spreadsheet from running these.",
                f"data[{name!r}] = data[{name!r}].replace({guarded!r})",
            ]
    lines += [
        'parts = {part: rows for part, rows in data.groupby("part", sort=False)}',
        'train = parts["train"]',
        "print({part: len(rows) for part, rows in parts.items()})",
    ]
    return "\n".join(lines)


def _variants(spec: ModelSpec) -> list[dict[str, Any]]:
    """A number that is tuned becomes an argument. A choice may change the steps, so each has its own code."""
    values = spec.grid_values() or []
    if any(isinstance(value, str | bool) for value in values):
        return [{spec.tune: value} for value in values]
    return [{spec.tune: Code(spec.tune)} if spec.tune else {}]


def _builder(function: str, spec: ModelSpec, inputs: list[str], pipeline: core.Pipeline) -> str:
    lines = [f"features = {literal(inputs)}"]
    for variant in _variants(spec):
        fixed = {name: value for name, value in variant.items() if not isinstance(value, Code)}
        encoder = (
            f"encoder(features, drop={'first' if pipeline.but(**fixed).uses_baseline else 'if_binary'!r})"
        )
        steps = steps_of(spec.kind, spec.values | variant)
        body = f"width = {encoder}.fit_transform(rows).shape[1]\n" * any(
            re.search(r"\bwidth\b", step) for step in steps
        )
        body += (
            "return make_pipeline(\n"
            + indent("".join(f"{step},\n" for step in [encoder, *steps]), "    ")
            + ")"
        )
        lines.append(f"if {spec.tune} == {fixed[spec.tune]!r}:\n{indent(body, '    ')}" if fixed else body)
    return f"def {function}(rows{f', {spec.tune}' * bool(spec.tune)}):\n" + indent("\n".join(lines), "    ")


def _listing(study: Study, specs: dict[str, ModelSpec]) -> str:
    project = study.project
    named = zip(project.names, project.models, strict=True)
    lines = [
        f"# {name!r} is left out: scikit-learn has no {lacking(spec)}."
        for name, spec in named
        if name not in specs
    ]
    linear = [
        name
        for name, spec in specs.items()
        if spec.kind in LINEAR and (spec.tune == "degree" or spec.values.get("degree", 1) == 1)
    ]
    tuning = {
        name: (spec.tune, spec.tune_by, SIMPLER.get(spec.tune, 0) * (spec.rule == "one-se"))
        for name, spec in specs.items()
        if spec.tune
    }
    lines += [
        "models = {" + ", ".join(f"{name!r}: model_{i + 1}" for i, name in enumerate(specs)) + "}",
        f"linear = {literal(linear)}",
        f"BASELINE = {unused('Baseline', specs)!r}",
        f"tuning = {tuning!r}",
    ]
    if tuning:
        lines += [
            "# The values to try on all the training rows, then inside each fold.",
            'grids = json.loads((FOLDER / "grids.json").read_text())',
        ]
    return "\n".join(lines)
