"""The project as a program that calls core as the page does, from the original files on."""

import core
from app.workbench.export.bundle import Step, bundling, credit, literal
from app.workbench.project import Project
from app.workbench.sources import Bundled, Simulated, Source, Upload
from app.workbench.spec import ModelSpec
from app.workbench.study import Study

_OPENING = Step(
    "Exported from Fitlab's workbench. Unzip the download first, so that the data is beside this file.\n"
    "It needs Fitlab's package `core`: in a copy of Fitlab's source, run `pip install .`",
    "from pathlib import Path\n\nimport numpy as np\n\nimport core\n\nFOLDER = Path()\n",
)

_FIT = """
results = {}
for name, model in models.items():
    print("\\n" + name)
    result = results[name] = {}
    to_validate = model
    if name in tuning:
        parameter, values, by, rule = tuning[name]
        inner = "loo" if by == "loo" else FOLDS
        rows, folds = train, inner
        if by == "validation":
            rows = np.concatenate([train, parts["validation"]])
            folds = core.hold_out(len(rows), range(len(train), len(rows)))
        tried = values or core.suggest_values(model, parameter, table[train], y[train])
        sweep = core.tune(model, parameter, tried, table[rows], y[rows], folds, SHUFFLE, SEED, LOSS)
        result["tuning"] = sweep.mean
        result["chosen"] = sweep.best if rule == "best" else sweep.one_se
        for value, error in zip(sweep.values, sweep.mean):
            print(f"  {parameter} = {value}: validation {LOSS} {error:.10g}")
        print(f"  chosen {parameter} = {result['chosen']}")
        # To be compared fairly, the model tunes itself afresh inside each fold: nested cross-validation.
        to_validate = core.Tuned(model, parameter, values, inner, SHUFFLE, SEED, LOSS, rule)
        model = model.but(**{parameter: result["chosen"]})

    fit = model.fit(table[train], y[train])
    if hasattr(fit, "coef_"):
        result["weights"] = [fit.intercept_, *fit.coef_]
        for feature, weight in zip(["(intercept)", *fit.feature_names()], result["weights"]):
            print(f"  weight of {feature!r}: {weight:.10g}")
    for part, rows in parts.items():
        if len(rows) and (part != "test" or SHOW_TEST):
            predicted = fit.predict(table[rows])
            result[part] = {measure.name: measure(y[rows], predicted) for measure in MEASURES}
            print(f"  {part}:", ", ".join(f"{key} {value:.10g}" for key, value in result[part].items()))
    result["model"] = to_validate
"""

_COMPARE = """
candidates = {name: result.pop("model") for name, result in results.items()}
comparison = core.compare(candidates, table[train], y[train], FOLDS, SHUFFLE, SEED, LOSS)
print(f"\\nCross-validation {LOSS}")
for name in comparison.ranking:
    results.setdefault(name, {}).update(folds=comparison[name].errors, cv=comparison[name].mean)
    print(f"  {name}: {comparison[name].mean:.10g} (standard error {comparison[name].se:.10g})")
print(comparison.verdict)
"""


def core_bundle(study: Study) -> bytes:
    project, data = study.project, dict[str, bytes]()
    steps = [
        _OPENING,
        Step(
            "The settings. Models are fitted to the training rows only.",
            settings(project) + _measures(project),
        ),
        Step("Read the data.", _reading(study, data)),
        Step("Split all the rows, then leave out those that can't be used.", _splitting(project)),
        Step(
            "The models. To tune: the parameter, its values (None: suggested), the scoring and the rule.",
            _models(study),
        ),
        Step("Tune, fit and score each model.", _FIT),
        Step("Compare the models on the same folds of the training rows.", _COMPARE),
    ]
    return study.memo.need(("saved", "core", project), "Packing the script", lambda: bundling(steps, data))


def settings(project: Project) -> str:
    return (
        f"FOLDS, SHUFFLE, SEED = {project.folds!r}, {project.shuffle!r}, {project.seed!r}\n"
        f"LOSS = {project.loss!r}\n"
        f"SHOW_TEST = {project.revealed!r}  # Look at the test error once, after choosing your model.\n"
    )


def _measures(project: Project) -> str:
    names = "core.error_rate" if project.classifies else "core.rmse, core.mae, core.mse, core.rss"
    return f"MEASURES = [{names}]"


def _source(study: Study, source: Source, stem: str, data: dict[str, bytes]) -> str:
    """The expression that gives a source's table. Its file goes into `data`."""
    if isinstance(source, Simulated):
        sample = (
            f"core.Simulation({source.shape!r}, {source.noise!r}).sample({source.rows!r}, {source.seed!r})"
        )
        return f'core.Table(dict(zip("xy", {sample})))'
    options = ""
    if isinstance(source, Upload):
        assert source.content is not None
        content = source.content
        options = "".join(f", {name}={value!r}" for name, value in source.options.items())
    elif isinstance(source, Bundled):
        content = (core.datasets.FOLDER / f"{source.name}.csv").read_bytes()
    else:
        content = study.read(source).to_csv()
    file = stem + (".xlsx" if content.startswith(b"PK\x03\x04") else ".csv")
    data[file] = content
    return f"core.read_table(FOLDER / {file!r}{options})"


def _reading(study: Study, data: dict[str, bytes]) -> str:
    project, columns = study.project, study.table().columns
    types = [(name, kind) for name, kind in project.types if name in columns]
    if project.split != "files":
        lines = [f"table = {_source(study, project.data, 'data', data)}"]
        lines += [f"table = table.with_kind({name!r}, {kind!r})" for name, kind in types]
        return credit(project) + "\n".join(lines)
    named = zip(("train", "validation", "test"), study.sources, strict=True)
    lines = ["files = {", *(f"    {part!r}: {_source(study, s, part, data)}," for part, s in named if s), "}"]
    lines += [f"shared = {literal(columns)}", "tables = [table.select(shared) for table in files.values()]"]
    lines += [f"tables = [table.with_kind({n!r}, {kind!r}) for table in tables]" for n, kind in types]
    return credit(project) + "\n".join([*lines, "table = core.Table.stack(tables)"])


def _splitting(p: Project) -> str:
    def as_category(formula: str) -> str:
        return f"core.Formula({formula}, table.columns).column(table).as_category()"

    lines = [f"target = {p.target!r}", f"every_feature = {literal(p.all_features)}"]
    if p.classifies:
        lines += [
            f"classes = {as_category('target')}",
            "labels = classes.cells()",
            f"y = (labels == {p.positive!r}).astype(int)",
        ]
    else:
        lines += ["y = core.target_values(table, target)"]
    if p.split == "fractions":
        stratified = ", labels=classes.values" * p.classifies
        lines += [
            f"split = core.split(len(table), {p.validation!r}, {p.test!r}, "
            f"SHUFFLE, SEED{stratified})._asdict()"
        ]
    elif p.split == "files":
        lines += [
            "part_of = np.repeat(list(files), [len(each) for each in files.values()])",
            "split = {part: np.flatnonzero(part_of == part) for part in files}",
        ]
    else:
        values = {"train": p.train_value, "validation": p.validation_value, "test": p.test_value}
        lines += [
            f"part_of = {as_category(repr(p.split_column))}.cells()",
            f"marks = { ({part: value for part, value in values.items() if value})!r}",
            "split = {part: np.flatnonzero(part_of == mark) for part, mark in marks.items()}",
        ]
    lines += [f"usable = core.usable_rows(table, target, every_feature, {p.filter!r}, {p.missing!r}).rows"]
    if p.classifies and p.negative:
        lines += [f"usable = usable[np.isin(labels[usable], {[p.positive, p.negative]!r})]"]
    lines += ["parts = {part: np.intersect1d(rows, usable) for part, rows in split.items()}"]
    if p.sample:
        lines += [
            'shuffled = np.random.default_rng(SEED).permutation(parts["train"])',
            f'parts["train"] = np.sort(shuffled[:{p.sample:d}])',
        ]
    return "\n".join(
        [*lines, 'train = parts["train"]', "print({part: len(rows) for part, rows in parts.items()})"]
    )


def _models(study: Study) -> str:
    def pipeline(spec: ModelSpec) -> str:
        model = study.pipeline(spec)
        arguments = [literal(model.features, 8), f"core.{model.model!r}"]
        arguments += [f"missing={model.missing!r}"] * (model.missing != "error")
        arguments += [f"max_categories={model.max_categories!r}"] * study.project.many_categories
        return "core.Pipeline(\n" + "".join(f"        {argument},\n" for argument in arguments) + "    )"

    named = list(zip(study.project.names, study.project.models, strict=True))
    models = "".join(f"    {name!r}: {pipeline(spec)},\n" for name, spec in named)
    tuning = "".join(
        f"    {name!r}: ({spec.tune!r}, {literal(grid, 4) if (grid := spec.grid_values()) else None}, "
        f"{spec.tune_by!r}, {spec.rule!r}),\n"
        for name, spec in named
        if spec.tune
    )
    return f"models = {{\n{models}}}\n" + (f"tuning = {{\n{tuning}}}" if tuning else "tuning = {}")
