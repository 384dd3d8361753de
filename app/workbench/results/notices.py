"""What stands above the results: rows that were left out, and reasons not to believe the numbers."""

import re
from functools import partial
from itertools import filterfalse, islice

import numpy as np

import core
from app.widgets import Html, h
from app.widgets.html import Child
from app.workbench.analysis.first_choices import usable
from app.workbench.analysis.fitted import early_stop, ignored, predictable, with_class_names
from app.workbench.files.upload import bring
from app.workbench.frame.page import Page, listed, note
from app.workbench.results.conventions import of_holding, of_rows, of_sign, training_rows
from app.workbench.results.missing_markers import offers
from app.workbench.results.outdated import outdated
from app.workbench.state.project import HOLD_OUT
from app.workbench.state.sources import Upload
from core.checks import counted

_MOST_STRAYS = 10
_NUMBER = re.compile(r"[^\w<>~]{0,3}\d[\d.,' ]*([eE][+-]?\d+)?[^\w+]{0,2}")  # with any sign or currency


def above_results(page: Page) -> Child:
    notices = (outdated, leaks, _holding, offers, _stray_text, _rows, unseen_classes, _left_out, _forgotten)
    return [page.when_ready(partial(draw, page), None) for draw in notices]


def _left_out(page: Page) -> Child:
    if not page.project.left_out_rows:
        return None
    from app.workbench.results.left_out import notice

    return notice(page)


def _forgotten(page: Page) -> Child:
    """Until the files or the rows left out change again."""
    files, kept, numbers = page.bench.scraps.get("forgotten", (None, (), ()))
    if (files, kept) != (page.project.uploads, page.project.left_out_rows):
        return None
    which = listed([str(number) for number in numbers], 40)
    sentence = f"The data has changed, so these row numbers are no longer left out: {which}."
    return h("p", sentence, class_="wb-notice")


def solver_warning(fit: core.Pipeline, name: str) -> Html | None:
    """Says so, if the weights are only where a solver stopped."""
    trace = early_stop(fit)
    if trace is None:
        return None
    heading, message = f"{name} did not converge. ", trace.message
    if getattr(fit.model_, "separated_", None):
        heading = f"{name} has no best fit. "
        message = (
            "Some of the classes can be told apart perfectly, so the weights could grow for ever. It still "
            "predicts classes, but its weights are arbitrary and its probabilities too sure. A penalty "
            "λ > 0 mends this."
        )
    return h("p", h("strong", heading), message, class_="wb-warning")


def unlike_training(page: Page, fit: core.Pipeline, rows: core.Table) -> Child:
    """Where rows to predict go beyond what the selected model has seen."""
    train, beyond = page.study.rows().train.table, []
    for name in page.study.inputs(page.project.model):
        if train.kind(name) != "category" and rows.kind(name) != "category":
            seen, asked = train.numbers(name), rows.numbers(name)
            if (asked < np.fmin.reduce(seen)).any() or (asked > np.fmax.reduce(seen)).any():
                beyond.append(name)
    return [
        note(f"Beyond the training rows' range, where a model is least to be trusted: {listed(beyond, 6)}.")
        if beyond
        else None,
        _filled_in(fit, rows),
        ignored_features(fit),
        [
            note(f"Training never saw {listed(levels, 5)} in “{name}”, so its effect is a guess.")
            for name, levels in fit.unseen(rows).items()
        ],
    ]


def _filled_in(fit: core.Pipeline, rows: core.Table) -> Child:
    """A gap, or a formula with no value such as log(0), is predicted for as if it were a usual value."""
    if not (gaps := predictable(rows, fit).imputed):
        return None
    names = [f"“{name}”" + (f" in {counted(n, 'row')}" if len(rows) > 1 else "") for name, n in gaps.items()]
    return h(
        "p",
        f"There is no value for {listed(names, 6)}, so the training rows' mean or commonest category stands "
        "in. The prediction is for that, and no interval allows for the guess.",
        class_="wb-warning",
    )


def ignored_features(fit: core.Pipeline) -> Child:
    """For where inputs are moved one by one, which the training rows never did with these."""
    if not (names := ignored(fit)):
        return None
    return note(
        f"The model ignores {listed(names, 6)}: in the training rows, constant or made up by other features. "
        "What is shown holds only for rows in which that is still so."
    )


def leaks(page: Page) -> Child:
    hopeful = "these errors are too good to be true."
    project, study = page.project, page.study
    telling = [each for each in map(project.features_of, project.models) if study.give_away(each)]
    leaking = dict.fromkeys(name for features in telling for name in study.leaks(features))
    sentences = [
        f"“{name}” is made from the target, so it gives the answer away: {hopeful}"
        if project.target in study.table()
        else f"“{name}” shares a column with the target, so the features give the answer away: {hopeful}"
        for name in leaking
    ]
    sentences += [
        f"“{name}” is the target in another form, so it gives the answer away: {hopeful}"
        for name in study.restating(project.target)
        if len(project.all_features) > 1 and any(name in study.inputs(spec) for spec in project.models)
    ]
    files = [source for source in page.study.sources if isinstance(source, Upload)]
    digests = [file.digest for file in files]
    if twice := [file.name for file in files if digests.count(file.digest) > 1]:
        sentences.append(f"“{twice[0]}” is used for two parts of the split: {hopeful}")
    shared = [
        f"“{name}” shares a column with the target, so the two may go together for that reason alone."
        for name in study.leaks(project.all_features)
        if name not in leaking
    ]
    return [
        [page.objection(each) for each in sentences],
        [h("p", each, class_="wb-notice") for each in shared],
    ]


def holding_sentences(page: Page) -> list[str]:
    """What was done to keep the errors honest, and what the data calls for that isn't being done."""
    project, study = page.project, page.study
    rows, suggested = study.rows(), study.suggested(project.target)
    sentences = of_holding(project, rows)
    if rows.holding.way == "rows" != suggested.way:
        sentences.append(f"{of_sign(suggested)}, but rows are held out singly, so errors may look too small.")
    if project.hold_out != "rows":
        sentences += [
            f"“{name}” is the target in another form, so it is not used as a feature."
            for name in study.restating(project.target)
            if not any(name in study.inputs(spec) for spec in project.models)
        ]
    return sentences


def _holding(page: Page) -> Child:
    notices = [h("p", sentence) for sentence in holding_sentences(page)]
    if page.study.rows().holding.way == "rows" != page.study.suggested(page.project.target).way:
        label = f"Hold out {HOLD_OUT[page.study.suggested(page.project.target).way].lower()}"
        safe = partial(page.change, hold_out="auto", hold_out_by="")
        notices.append(page.action("hold-out-safely", label, safe, class_="wb-link"))
    return h("div", notices, class_="wb-notice") if notices else None


def _rows(page: Page) -> Child:
    project, rows = page.project, page.study.rows()
    notices = [h("p", sentence) for sentence in of_rows(rows)]
    if any(f"“{name}” is missing" in rows.dropped for name in project.all_features if name != project.target):
        if len({frozenset(project.features_of(spec)) for spec in project.models}) > 1:
            notices.append(
                h("p", "They are left out of every model, so that all are compared on the same rows.")
            )
        fill = partial(page.change, missing="impute")
        notices.append(page.action("fill-gaps", "Fill in the features' gaps instead", fill, class_="wb-link"))
    if rows.sampled_from:
        everything = page.action("all-rows", "Use all rows", lambda: page.change(sample=0), class_="wb-link")
        notices.append(
            h("div", h("p", f"Every model uses {training_rows(rows)}."), everything, class_="wb-row")
        )
    if rows.crowded:
        notices += [
            h("p", f"“{name}” would become {width:,} columns, one for each category.")
            for name, width in rows.crowded.items()
        ]
        notices.append(page.setting("many_categories"))
    return h("div", notices, class_="wb-notice") if notices else None


def unseen_classes(page: Page) -> Child:
    """The classes that the split leaves no training row of."""
    if not page.project.classes:
        return None
    from core.validation.rare_classes import unseen_class_note

    rows = page.study.rows()
    y = np.concatenate([part.y for part in rows.parts.values()])
    unseen = np.flatnonzero((np.bincount(y) > 0) & (np.bincount(rows.train.y, minlength=y.max() + 1) == 0))
    if not len(unseen):
        return None
    sentence = unseen_class_note("The training rows have", unseen, y)
    return h("div", h("p", with_class_names([sentence], page.project)), class_="wb-notice")


def _stray_text(page: Page) -> Child:
    """A few words among numbers make a whole column text. Offer to take them as missing."""
    project, study, file = page.project, page.study, page.project.data
    if not isinstance(file, Upload):
        return None
    table = study.read(file)
    strays = study.cache.value(("strays", file), lambda: _strays(table))
    in_use = {project.target, *project.all_features}

    def mend(name: str) -> None:
        def use(page: Page, file: Upload, _: core.Table) -> None:
            page.change(data=file)
            if name == project.target:
                page.change(task="", positive="", negative="")
            elif project.features == usable(study, project):
                page.change(features=None)

        markers = [*file.options.get("missing", ()), *strays[name]]
        bring(page, file.read_with(file.options | {"missing": markers}), use)

    def notice(name: str) -> Html:
        words = listed([f"“{word[:30]}”" for word in strays[name]])
        button = page.action(
            f"strays-{table.columns.index(name)}", f"Count {words} as missing", partial(mend, name)
        )
        sentence = f"“{name}” is mostly numbers, but is treated as categories because it also holds {words}."
        return h("div", h("p", sentence), button, class_="wb-notice")

    chosen = dict(project.types)
    return [
        notice(name) for name in strays if name not in chosen and (name in in_use or project.tab == "data")
    ]


def _strays(table: core.Table) -> dict[str, list[str]]:
    """The few values with words in each text column whose other values are numbers."""
    found = {}
    for name in table.columns:
        levels = table.levels(name) if table.kind(name) == "category" else ()
        words = list(islice(filterfalse(_NUMBER.fullmatch, levels), _MOST_STRAYS + 1))
        if 0 < len(words) <= min(_MOST_STRAYS, len(levels) / 4):
            found[name] = words
    return found
