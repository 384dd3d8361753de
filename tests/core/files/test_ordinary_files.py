"""Cells as spreadsheets, forms and people write them, and the options that override their reading."""

import csv
import io
import json

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import core
from core.files.decode import encoding_previews
from core.files.options import merged

NAN = np.nan


def column(*cells):
    return ("v;y\n" + "".join(f"{cell};{i * i % 7}\n" for i, cell in enumerate(cells))).encode()


def answers(content):
    with pytest.raises(core.Ambiguity) as asked:
        core.read_table(content)
    return [core.read_table(content, **options) for options in asked.value.choices.values()]


@pytest.mark.parametrize(
    ("cells", "values", "unit"),
    [
        ([" €-   ", "€12.50", " - "], [0, 12.5, 0], "€"),
        (["£320k", "£1.07M", "£900"], [320_000, 1_070_000, 900], "£"),
        (["950", "1.2K", "3M"], [950, 1200, 3e6], ""),
        (["273 K", "300 K"], [273, 300], "K"),
        (["1", "#VALEUR!", "#¡REF!", "#N/D", "#ЗНАЧ!", "2"], [1, NAN, NAN, NAN, NAN, 2], ""),
        (["59:30", "1:02:03", "0:00:09.5"], [3570, 3723, 9.5], "seconds"),
    ],
)
def test_numbers(cells, values, unit):
    table = core.read_table(column(*cells))
    assert_array_equal(table["v"], values)
    assert table.reading.columns["v"].unit == unit


@pytest.mark.parametrize("cell", ["Jul-16", "2016Q3", "Q3 2016", "2016/06/30 7:00:00 PM GMT-5"])
def test_dates(cell):
    assert_allclose(core.read_table(column(cell)).numbers("v"), [2016 + 182 / 366], rtol=1e-15)


def test_what_only_the_student_knows_is_asked():
    assert [table.missing("v")[1] for table in answers(column("EU", "NA", "OC"))] == [False, True]
    assert core.read_table(column("red", "NA", "blue")).missing("v")[1]
    assert_array_equal([table["v"][0] for table in answers(column(" -   ", "2.5"))], [0, NAN])
    days = answers(column("19.03.04", "19.03.05"))
    assert [int(table.numbers("v")[0]) for table in days] == [2004, 2019]
    assert [table["x"][0] for table in answers(b"x,y\n4.600,1\n942,2\n")] == [4.6, 4600]
    picks = answers(b'picks,y\n"1,4",0.5\n2,1.5\n"2,3",2.25\n')
    assert [table["picks"][0] for table in picks] == ["1,4", 1.4]
    spectra = answers(b"leaf,550,600\nk1,0.4,0.3\nk2,0.5,0.1\nk3,0.2,0.6\n")
    assert [len(table) for table in spectra] == [3, 4]


def test_stray_quotation_marks_swallow_no_rows():
    content = b'town,x\nLeeds,4\n",9\n",2\nYork,7\n'
    with pytest.raises(core.Ambiguity, match="line 3"):
        core.read_table(content)
    assert core.read_table(content, quotes=False)["town"].tolist() == ["Leeds"] * 3 + ["York"]
    assert [row.line for row in core.raw_grid(content).rows] == [1, 2, 3, 4, 5]


def test_the_names_are_found():
    assert core.read_table(b"load,side\n2.5 kN,left\n4.0 kN,top\n").columns == ["load", "side"]
    assert core.read_table("a;b;c\nx;3 kg;€1,200.50\ny;8 kg;€4,310.25\n".encode()).columns == ["a", "b", "c"]
    limits = b"well,iron,tin\nW,<2,<5\nX,3,8\nY,9,6\nZ,4,7\n"
    table = core.read_table(limits, types={"iron": "number", "tin": "number"})
    assert_array_equal(table["iron"], [NAN, 3, 9, 4])
    survey = b'Q1,Q2\nAge?,Pets?\n"{""id"":1}","{""id"":2}"\n31,2\n45,0\n'
    assert core.read_table(survey).columns == ["Age?", "Pets?"]


def test_a_marker_is_suggested_and_matched_by_value():
    content = column("4.5", "-999.0", "6.25", "5", "-999.0", "7")
    assert core.read_table(content).reading.columns["v"].suggested_missing == ("-999",)
    for options in ({"missing": ["-999"]}, {"columns": {"v": {"missing": ["-999"]}}}):
        assert_array_equal(core.read_table(content, **options)["v"], [4.5, NAN, 6.25, 5, NAN, 7])


@pytest.mark.parametrize("heading", ["Area (m²)", "Area [m²]", "area_m²", "Area in m²"])
@pytest.mark.parametrize("with_unit", [1, 6, 11])
def test_some_cells_may_repeat_the_unit_of_their_heading(heading, with_unit):
    areas = [31, 84, 57, 102, 45, 66, 73, 29, 118, 90, 52, 38]
    content = column(*(f"{area} m²" for area in areas[:with_unit]), *areas[with_unit:])
    assert core.read_table(heading.encode() + content[1:])[heading].tolist() == areas


@pytest.mark.parametrize(("heading", "first"), [("Heat (K)", 301), ("Price in K", 301), ("Price", 301_000)])
def test_k_beside_bare_numbers_is_thousands_unless_the_heading_has_it_too(heading, first):
    table = core.read_table(heading.encode() + column("301 K", 290, 312, 287, 295)[1:])
    assert table[heading].tolist() == [first, 290, 312, 287, 295]


@pytest.mark.parametrize(
    ("heading", "cell"), [("Mass (kg)", "840 g"), ("Mass", "84 kg"), ("Share (%)", "84%")]
)
def test_a_unit_that_the_heading_does_not_settle_is_asked_about(heading, cell):
    with pytest.raises(core.Ambiguity, match=cell):
        core.read_table(heading.encode() + column(31, cell, 57, 102, 45, 66, 73, 29, 118, 90, 52)[1:])


@pytest.mark.parametrize(("unit", "scale"), [(" kg", 1), ("%", 0.01), (" K", 1)])
@pytest.mark.parametrize("gaps", [1, 6])
def test_a_marker_needs_no_unit(unit, scale, gaps):
    cells = [f"{value}{unit}" for value in (4, 25, 7, 19)] + ["-999"] * gaps
    right = [scale * value for value in (4, 25, 7, 19)] + [NAN] * gaps
    first = core.read_table(column(*cells), missing=["-999"])
    for table in (first, core.read_table(column(*cells), like=first.reading)):
        assert table["v"] == pytest.approx(right, nan_ok=True)
        assert table.column("v").written().tolist() == cells


def test_the_code_page_is_the_language_s():
    content = "miasto,x\nŁomża,1\n".encode("cp1250")
    assert core.read_table(content, language="pl-PL")["miasto"][0] == "Łomża"
    assert "Łomża" in encoding_previews(content)["cp1250"]
    assert core.read_table("m² £,x\n1,2\n".encode("cp1252")).columns[0] == "m² £"
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-32"):
        assert core.read_table("Łomża,x\n1,2\n".encode(encoding), language="ru").columns[0] == "Łomża"
    with pytest.raises(core.Ambiguity) as asked:
        core.read_table("東京、,x\n1,2\n".encode("cp932"))
    assert asked.value.choices["Japanese: 東京、"] == {"encoding": "cp932"}


def test_exports_give_back_the_file_s_own_cells():
    rows = [[f"{10**18 + i}", f"00{i}", price] for i, price in enumerate(["$1,200", "-$3.50", "NA", "$7"])]
    out = io.StringIO()
    csv.writer(out).writerows([["order", "zip", "price"], *rows])
    table = core.read_table(out.getvalue().encode()).with_kind("zip", "category")
    table = core.Table.stack([table[[3, 1]], table[:1]])
    written = list(csv.reader(io.StringIO(table.to_csv(as_written=True).decode())))
    assert written[1:] == [rows[3], rows[1], rows[0]]
    assert b"1000000000000000000,000,1200\r\n" in core.read_table(out.getvalue().encode()).to_csv()
    risky = core.read_table(column("1", "=2+2", "-1+A1"), types={"v": "number"}).to_csv(as_written=True)
    assert b"'=2+2" in risky and b"'-1+A1" in risky


def test_the_raw_grid_marks_every_line_and_choices_move_them():
    content = b"Trial 4\n\nx,y\nm,kg\n31,52\n17,88\n26,45\n40,13\n114,198\nBy the north gate\n"
    reading = core.read_table(content).reading
    assert core.Reading.load(json.loads(json.dumps(reading.dump()))) == reading
    grid = core.raw_grid(content, reading, head=3, tail=1)
    assert [(row.line, row.why or row.role) for row in grid.rows] == [
        (1, "above the table"),
        (3, "header"),
        (4, "under the names"),
        (9, "the sum of other rows"),
        (10, "below the table"),
    ]
    options = merged({"skip_lines": [9, 6]}, {"keep_lines": [9], "skip": 3, "header": True})
    assert core.read_table(content, **options)["m"].tolist() == [31, 26, 40, 114]


@pytest.mark.parametrize(
    "options",
    [{"columns": {"v": {"units": "g"}}}, {"columns": {"w": {}}}, {"keep_lines": ["2"]}, {"like": {}}],
)
def test_wrong_options_are_refused(options):
    with pytest.raises(core.InputError):
        core.read_table(column(1, 5), **options)


def test_a_wide_file_is_split_in_blocks_of_many_rows():
    from core.files.find_table import find_table
    from core.files.options import Options

    grid = find_table((",".join(["0.125"] * 9000) + "\n") * 70, Options(header=False, separator=",")).grid
    core.run(grid.splitting())
    assert (grid.rows, len(grid.blocks) <= 3) == (70, True)


@pytest.mark.parametrize(
    ("cells", "as_thousands"),
    [
        (["1.25", "1.45", "2,345", "1.98"], [1.25, 1.45, 2345, 1.98]),
        (["1,25", "1,45", "2.345", "1,98"], [1.25, 1.45, 2345, 1.98]),
        (["1.251", "0.451", "2,345", "1.981"], [1.251, 0.451, 2345, 1.981]),
        (["1.234", "1.456", "1,5", "2.345"], [1234, 1456, 1.5, 2345]),
        (["1.25%", "1.45%", "2,345%", "1.98%"], [0.0125, 0.0145, 23.45, 0.0198]),
    ],
)
def test_a_slip_of_the_decimal_mark_multiplies_nothing_unasked(cells, as_thousands):
    with pytest.raises(core.Ambiguity, match="mark thousands") as asked:
        core.read_table(column(*cells))
    assert core.read_table(column(*cells), **asked.value.choices["Thousands"])["v"].tolist() == as_thousands


@pytest.mark.parametrize(("own", "slip"), [".,", ",."])
@pytest.mark.parametrize("separator", ";\t")
def test_one_slip_in_another_column_multiplies_nothing_unasked(separator, own, slip):
    content = f"x;y\n1{own}234;7\n2{own}345;7{slip}5\n3{own}456;9\n".replace(";", separator).encode()
    decimals, thousands = answers(content)
    assert decimals["x"].tolist() == [1.234, 2.345, 3.456]
    assert thousands["x"].tolist() == [1234, 2345, 3456]
    assert decimals["y"].tolist() == thousands["y"].tolist() == [7, 7.5, 9]


@pytest.mark.parametrize(
    ("content", "x"),
    [
        (b"x;y\n1.234;7,25\n2.345;7,5\n3.456;9\n", [1234, 2345, 3456]),
        (b'x,y\n"1,234",7\n"2,345",7.5\n"3,456",9\n', [1234, 2345, 3456]),
        (b'x,y\n1.234,7\n2.345,"7,5"\n3.456,9\n', [1.234, 2.345, 3.456]),
    ],
)
def test_two_cells_or_commas_between_the_values_settle_the_decimal_mark(content, x):
    assert core.read_table(content)["x"].tolist() == x


def test_one_comma_among_three_decimals_can_be_left_as_a_gap():
    content, options = column("1.234", "1.456", "1,5", "2.345"), {}
    for way in ("Decimals", "Numbers, with gaps"):
        with pytest.raises(core.Ambiguity) as asked:
            core.read_table(content, **options)
        options = merged(options, asked.value.choices[way])
    assert_array_equal(core.read_table(content, **options)["v"], [1.234, 1.456, NAN, 2.345])


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["12.5", "950", "2,345"], [12.5, 950, 2345]),
        (["1.5", "2.5", "2,345.5", "1,200"], [1.5, 2.5, 2345.5, 1200]),
        (["1.251", "0.5", "2345"], [1.251, 0.5, 2345]),
        (["$1.50", "$2.50", "$2,345"], [1.5, 2.5, 2345]),
    ],
)
def test_plain_thousands_raise_no_question(cells, values):
    assert core.read_table(column(*cells))["v"].tolist() == values


def test_m_beside_k_may_be_metres():
    millions, races = answers(column("100m", "5k", "800m", "10k"))
    assert millions["v"].tolist() == [1e8, 5000, 8e8, 10_000]
    assert races["v"].tolist() == ["100m", "5k", "800m", "10k"]


def test_a_printed_data_frame_keeps_its_names():
    table = core.read_table(b"    x   y\n0  11  25\n1  37  41\n2  52  93\n3  58  71\n")
    assert (table["x"].tolist(), table["y"].tolist()) == ([11, 37, 52, 58], [25, 41, 93, 71])
