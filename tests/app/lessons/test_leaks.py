"""The lessons keep their own rule: a model is scored only on rows that are new to it."""

import re
import tomllib

import numpy as np
import pytest

import core
from app.lessons.concrete import concrete
from app.lessons.feature_selection import facts as selection
from app.lessons.lasso import choose, units
from app.lessons.nearest_neighbors import facts as neighbors
from app.lessons.nearest_neighbors.real_neighbors import sales
from app.lessons.ridge import few_batches
from app.lessons.splines import facts as splines
from app.publish.project import PACKAGES


def distinct(rows):
    return {tuple(row) for row in rows}


def recipes(rows=slice(None)):
    return concrete()[0][rows, :7]


@pytest.mark.parametrize(
    ("lesson", "function", "units_of"),
    [
        (splines, "cross_validate", recipes),
        (selection, "tune", recipes),
        (neighbors, "cross_validate", lambda: sales()[0]),
    ],
)
def test_a_recipe_or_a_house_lies_in_one_fold(monkeypatch, lesson, function, units_of):
    used, original, rows = [], getattr(core, function), units_of()

    def recording(*arguments, folds, **options):
        used.append(folds)
        return original(*arguments, folds=folds, **options)

    monkeypatch.setattr(core, function, recording)
    lesson.facts()
    assert used
    for folds in used:
        assert len(distinct(np.column_stack([rows, folds.fold_of]))) == len(distinct(rows)) < len(rows)


def test_the_number_of_mixes_is_that_of_the_recipes():
    assert int(splines.facts()["mixes"]) == len(distinct(recipes()))


@pytest.mark.parametrize("seed", range(3))
def test_no_recipe_comes_twice_in_a_small_study(seed):
    study = few_batches.Study(seed)
    rows = np.concatenate([study.train, study.validation, study.test])
    assert len(distinct(recipes(rows))) == len(rows)
    assert len(distinct(choose.sample(seed)[0][:, :7])) == choose.ROWS


def test_the_lassos_test_rows_hold_every_batch_of_their_recipes():
    tested = units.fitted("days", "none")[2][:, :7]
    assert sum(tuple(row) in distinct(tested) for row in recipes()) == len(tested)


def test_links_to_the_workbench_on_dependent_rows_say_what_to_hold_out():
    text = "".join(path.read_text("utf-8") for path in PACKAGES.glob("app/lessons/*/lesson.md"))
    bodies = re.findall(r'^```workbench.*\n(data = "(?:concrete|co2)"[^`]*)', text, re.MULTILINE)
    assert bodies
    assert all(tomllib.loads(body).get("hold_out", "rows") != "rows" for body in bodies)
