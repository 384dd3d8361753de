import csv
import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import core
from core.files import split_cells as grid


def written(rows, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(rows)
    return out.getvalue().encode()


@given(
    st.lists(
        st.tuples(
            st.floats(allow_nan=False, allow_infinity=False) | st.none(), st.text('ab ,"\n', max_size=6)
        ),
        min_size=1,
        max_size=6,
    ),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_the_csv_module_writes_is_read_back_across_blocks(rows, quoting):
    rows = [(i, None, "<>") for i in range(2)] + [
        (i, x, f"<{text}>") for i, (x, text) in enumerate(rows * 150)
    ]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(grid, "CHARACTERS_PER_STEP", 500)
        table = core.read_table(written([("i", "x", "text"), *rows], quoting=quoting))
    assert_array_equal(table["x"], np.array([row[1] for row in rows], dtype=float))
    assert table["text"].tolist() == [row[2] for row in rows]


def test_a_column_that_turns_into_text_keeps_its_earlier_cells_as_written():
    codes = [f"{i:05}" for i in range(1000)] + [f"K{i}" for i in range(30_000)]
    assert core.read_table(written([("code", "n"), *((code, 1) for code in codes)]))["code"].tolist() == codes


def test_reading_is_a_job_of_many_small_steps(monkeypatch):
    monkeypatch.setattr(core.datasets, "_tables", {})
    progress = list(core.loading("houses"))
    assert len(progress) > 20
    assert progress == sorted(progress)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"a,b\n", "no rows"),
        (b"a,b\n1,2\n3,4,5\n6,7\n8,9", "Line 3 has 3 values"),
        (b'a,b\n1,2\n3,"4\n5,6', "line 3 and is never closed"),
    ],
)
def test_broken_files_are_named(content, cause):
    with pytest.raises(core.InputError, match=cause):
        core.read_table(content)


@pytest.mark.parametrize("prices", [("450K", "1.2M", "300K"), ("$450k", "$1.2m", "$300000")])
def test_abbreviated_numbers_are_multiplied_out_with_a_note(prices):
    table = core.read_table("price,rooms\n{},1\n{},2\n{},3\n".format(*prices).encode())
    assert table["price"].tolist() == [450_000, 1_200_000, 300_000]
    assert [note for note in table.notes if "thousands" in note] == [
        "In “price”, K, M and B are read as thousands, millions and billions."
    ]
