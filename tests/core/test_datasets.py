import csv
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import core


@pytest.fixture(scope="module")
def houses():
    return core.load("houses")


@pytest.mark.parametrize(
    ("name", "shape"),
    {
        "houses": (21613, 21),
        "concrete": (1030, 9),
        "co2": (2284, 2),
        "penguins": (344, 8),
        "cancer": (569, 31),
        "iris": (150, 5),
    }.items(),
)
def test_each_set_matches_its_description(name, shape):
    table, about = core.load(name), core.DATASETS[name]
    assert table.shape == shape
    assert about.rows == len(table)
    assert set(about.units) <= set(table.columns)
    assert (table.kind(about.target) == "category") == about.classifies
    assert len(core.usable_rows(table, about.target, about.features).rows) > 0.95 * len(table)


def test_the_folder_is_looked_up_when_a_set_is_loaded(tmp_path, monkeypatch):
    (tmp_path / "iris.csv").write_text("a,b\n1,2\n")
    monkeypatch.setattr(core.datasets, "FOLDER", tmp_path)
    assert core.load("iris").columns == ["a", "b"]
    with pytest.raises(core.InputError, match="houses"):
        core.load("../iris")


def test_a_set_is_read_once_unless_its_file_changes(tmp_path, monkeypatch):
    monkeypatch.setattr(core.datasets, "FOLDER", tmp_path)
    for number in (2, 3):
        (tmp_path / "iris.csv").write_text(f"a,b\n1,{number}\n")
        table = core.load("iris")
        assert table["b"].tolist() == [number]
        assert core.load("iris") is table
    with pytest.raises(ValueError, match="read-only"):
        table["b"][0] = 0
    with pytest.raises(ValueError, match="read-only"):
        table.column("b").written()[0] = "0"


def test_unlocking_a_column_and_changing_it_does_not_spoil_the_next_load():
    lengths = core.load("iris")["sepal_length"]
    lengths.setflags(write=True)
    lengths *= 10
    assert core.load("iris")["sepal_length"][0] == 5.1


def test_houses_without_a_basement_have_no_log_of_it(houses):
    usable = core.usable_rows(houses, "price", ["log(sqft_basement)"])
    assert usable.dropped == {"“log(sqft_basement)” has no finite value": 13_126}


def test_only_the_houses_id_is_id_like(houses):
    assert [name for name in houses.columns if core.summarize(houses, name).id_like] == ["id"]


@pytest.mark.reference
def test_houses_are_the_courses(houses, reference: Path):
    with open(reference / "course" / "kc_house_data.csv", newline="") as file:
        names, *rows = csv.reader(file)
    assert names == houses.columns
    for name, cells in zip(names, zip(*rows, strict=True), strict=True):
        if name == "date":
            assert [day.replace("-", "") for day in houses[name]] == [cell[:8] for cell in cells]
        else:
            assert_array_equal(houses[name], np.array(cells, dtype=float))
