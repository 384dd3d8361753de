"""Asking a fitted model for more than its predictions."""

from collections.abc import Callable, Iterable, Sized
from dataclasses import is_dataclass, replace
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

import core
from app.workbench.state.project import Project
from core import Job, Table
from core.checks import Array
from core.data.features import UsableRows
from core.errors import ClassError, ClassNote
from core.jobs import part

if TYPE_CHECKING:
    from core.trace import Trace

T = TypeVar("T")


def naming_classes(job: Callable[[], Job[T]], project: Project) -> Job[T]:
    """Run a job. Models see the classes as 0, 1, …, so an error or a note gets their real names back."""
    try:
        result: Any = yield from job()
    except ClassError as error:
        if project.classes:
            raise ClassError(error.wording, f"“{project.classes[int(error.label)]}”") from None
        negative = f"“{project.negative}”" if project.negative else f"other than “{project.positive}”"
        raise ClassError(error.wording, f"“{project.positive}”" if error.label == "1" else negative) from None
    if project.classifies and is_dataclass(type(result)) and getattr(result, "notes", None):
        return replace(result, notes=with_class_names(result.notes, project))
    return result


def with_class_names(notes: Iterable[str], project: Project) -> tuple[str, ...]:
    return tuple(
        note.wording.format(*(f"“{project.class_names[int(code)]}”" for code in note.labels))
        if isinstance(note, ClassNote)
        else note
        for note in notes
    )


def early_stop(fit: core.Pipeline) -> "Trace | None":
    """The solver's run, if it stopped without converging."""
    trace: Trace | None = getattr(fit.model_, "trace_", None)
    return trace if trace is not None and trace.reason != "converged" else None


def gives_probabilities(fit: core.Pipeline) -> bool:
    return hasattr(fit.model_, "predict_proba")


def ignored(fit: core.Pipeline) -> list[str]:
    """The features that get no weight because they are constant, or others make them up."""
    unfitted = [j for j in getattr(fit, "dependent_", ()) if not fit.coef_[..., j].any()]
    return [fit.feature_names()[j] for j in unfitted]


def scoring(fit: core.Pipeline, table: Table, classes: Sized = ()) -> Job[Array]:
    """Each row's probability of the positive class, or else its score wᵀx, (N,).

    Given a project's `classes`, the probability of each, (N, K). It is 0 for one that training lacked.
    """
    matrix = yield from part(fit.transforming(table), 0, 50)
    model, blocks = fit.model_, []
    step = 5000 if hasattr(model, "coef_") else 200
    for start in range(0, len(matrix), step):
        rows = matrix[start : start + step]
        if len(classes):
            blocks.append(np.zeros((len(rows), len(classes))))
            blocks[-1][:, model.classes_] = model.predict_proba(rows)
        elif gives_probabilities(fit):
            blocks.append(model.predict_proba(rows)[:, 1])
        else:
            blocks.append(model.decision_function(rows))
        yield (start + len(rows)) / len(matrix)
    return np.concatenate(blocks)


def predictable(table: Table, fit: core.Pipeline) -> UsableRows:
    """The rows that the model can predict: all if it fills in gaps, otherwise those with every feature."""
    no_target = "0"  # a formula that every row has a value for
    return core.usable_rows(
        table, no_target, fit.features, missing="impute" if fit.missing == "impute" else "drop"
    )
