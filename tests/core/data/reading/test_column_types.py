"""Numbers, categories and dates, the user's overrides, and rows that only look like data."""

import random
from datetime import datetime, timedelta

import pytest

from neurodraft.core import BadInput
from neurodraft.core.data.dates import date_text, parse_date
from neurodraft.core.data.reading.cells import with_type
from neurodraft.core.data.roles import choose
from neurodraft.core.data.summary import summarize
from neurodraft.core.data.tables import ReadOptions, open_table, open_text, read_table, read_text


def rows(data):
    return [[column.cell(row) for column in data.columns] for row in range(len(data))]


def column(cells, separator=";", **options):
    lines = [f"c{separator}y", *(f"{cell}{separator}{row}" for row, cell in enumerate(cells.split("|")))]
    return read_text("\n".join(lines), **options).columns[0]


@pytest.mark.parametrize(
    "cells, kind, expected",
    [
        ("Yes|yes|No|Yes|NO |No", "category", ["Yes", "Yes", "No", "Yes", "No", "No"]),
        ("New York|new  york|Köln|KÖLN", "category", ["New York", "New York", "Köln", "Köln"]),
        (">50K|>50K.|>50K|ｎｏ|no|no", "category", [">50K"] * 3 + ["no"] * 3),
        ("01|02|10", "category", ["01", "02", "10"]),
        ("1|01|2", "category", ["1", "01", "2"]),
        (
            "12345678901234567890|12345678901234567891",
            "category",
            ["12345678901234567890", "12345678901234567891"],
        ),
        ("4WD|2WD|4WD", "category", ["4WD", "2WD", "4WD"]),
        ("1st|2nd|3rd", "category", ["1st", "2nd", "3rd"]),
        ("12 Main|5 Oak|7 Elm", "category", ["12 Main", "5 Oak", "7 Elm"]),
        ("1.2.10|1.3.11", "category", ["1.2.10", "1.3.11"]),
        ("Na|K|NA", "category", ["Na", "K", None]),
        ("01.5|02.25", "number", [1.5, 2.25]),
        ("1e20|2", "number", [1e20, 2]),
        ("1|#N/A|NULL|Null|#DIV/0!|#WERT!|Err:502|\\N|2", "number", [1, *[None] * 7, 2]),
        ("39.1 mm|40mm|NA|36.7 MM", "number", [39.1, 40, None, 36.7]),
        ("1 year|2 years", "number", [1, 2]),
        ("1.200 kg|1,5 kg", "number", [1200, 1.5]),
        ("-3°C|21,5°C", "number", [-3, 21.5]),
        ("3 furlongs|4 furlongs", "number", [3, 4]),
        ("USD 3|USD 4.50", "number", [3, 4.5]),
        ("2024-02-28|2024/3/1|NA", "date", ["2024-02-28", "2024-03-01", None]),
        ("01.02.2024|03.04.2024", "date", ["2024-02-01", "2024-04-03"]),
        ("01/02/2024|13/02/2024", "date", ["2024-02-01", "2024-02-13"]),
        ("1/2/24 1:30 PM|2/13/24 12:05 AM", "date", ["2024-01-02 13:30", "2024-02-13 00:05"]),
        ("5 Jan 2024|March 3rd, 2024|05-Sep-99", "date", ["2024-01-05", "2024-03-03", "1999-09-05"]),
        ("1974Q1|1974 Q4", "date", ["1974-01-01", "1974-10-01"]),
        ("1949-01|1949-02", "date", ["1949-01-01", "1949-02-01"]),
        ("2024-01-01T12:00:01+02:00|2024-01-01T12:00Z", "date", ["2024-01-01 10:00:01", "2024-01-01 12:00"]),
    ],
)
def test_types_are_recognised(cells, kind, expected):
    read = column(cells)
    assert (read.type, read.problem) == (kind, None)
    assert [read.cell(row) for row in range(len(expected))] == expected


@pytest.mark.parametrize(
    "cells, cause, options, first",
    [
        ("120.000|950", "--decimal", {"decimal": ","}, 120_000),
        ("120.000|85.500", "--decimal", {"decimal": "."}, 120),
        ("120,000|950", "--decimal", {"decimal": "."}, 120_000),
        ("01/02/2024|03/04/2024", "--dates dmy or --dates mdy", {"dates": "mdy"}, "2024-01-02"),
        ("24-02-28|24-03-01", "--dates dmy or --dates ymd", {"dates": "ymd"}, "2024-02-28"),
        (
            "13/01/2024|14/01/2024|01/15/2024",
            "line 4: “01/15/2024”",
            {"types": {"c": "category"}},
            "13/01/2024",
        ),
        ("2024-02-28|2023-02-29", "“2023-02-29” is not a date", {"types": {"1": "category"}}, "2024-02-28"),
        ("5 mm|7 mm|2 cm", "line 4: “2 cm”", {"types": {"C": "category"}}, "5 mm"),
        ("950|800|5k", "“5k”", {"expected": {"c": "category", "absent": "date"}}, "950"),
        ("$5|$7|€2", "one currency", {"types": {"c": "category"}}, "$5"),
    ],
)
def test_doubt_is_named_and_an_option_settles_it(cells, cause, options, first):
    assert cause in column(cells).problem
    settled = column(cells, **options)
    assert (settled.problem, settled.cell(0)) == (None, first)


def test_grouped_thousands_are_doubted_between_tabs_too():
    assert "--decimal" in column("120.000|950", "\t").problem
    assert column("120.125|950", "\t").cell(0) == 120.125


def test_numbers_as_categories_go_by_value():
    assert column("10|2|2.0|1", types={"c": "category"}).labels == ("1", "2", "10")
    assert column("1.10|1.1", types={"c": "category"}).labels == ("1.1", "1.10")
    assert column("01|02", types={"c": "number"}).values.tolist() == [1, 2]
    assert with_type(with_type(column("10|2.5|NA"), "category"), "number").values[:2].tolist() == [10, 2.5]
    assert choose(read_text("x,y\n1,01\n2,02\n"), task="numbers").columns[1].values.tolist() == [1, 2]


def test_a_date_of_digits_only_is_a_number_unless_the_user_says_otherwise():
    assert column("19580329|19580405").type == "number"
    assert column("19580329|19580405", types={"c": "date"}).cell(1) == "1958-04-05"


def test_dates_agree_with_the_standard_library():
    rng, start = random.Random(0), datetime(1970, 1, 1)
    moments = [start + timedelta(seconds=rng.randrange(2**31)) for _ in range(200)]
    days = [(moment - start) / timedelta(days=1) for moment in moments]
    for form in ("%Y-%m-%dT%X", "%d/%m/%Y %X", "%m/%d/%y %I:%M:%S %p", "%d.%m.%Y %X", "%a %d %B %Y %X"):
        assert column("|".join(moment.strftime(form) for moment in moments)).values.tolist() == days
    assert [parse_date(date_text(value)) for value in days] == days
    with pytest.raises(BadInput, match="more than one date"):
        parse_date("01/02/2024")


@pytest.mark.parametrize(
    "text, options, names, first",
    [
        ("# of rooms,% fat,y\n1,2,3\n4,5,7\n", {}, ["# of rooms", "% fat", "y"], [1, 2, 3]),
        ("% fat,y\n1,2\n4,5\n", {}, ["% fat", "y"], [1, 2]),
        ("# rooms,# floors\n1,2\n4,5\n", {}, ["# rooms", "# floors"], [1, 2]),
        ("flow,load\nm3/s,kN\n1,2\n4,5\n", {}, ["flow", "load"], [1, 2]),
        ("day,a,b\n,-,-\n2024-01-01,1,2\n2024-01-02,4,5\n", {}, ["day", "a", "b"], ["2024-01-01", 1, 2]),
        ("Author:,Ann\nx,y\n1,2\n4,5\n", {}, ["x", "y"], [1, 2]),
        ("5 mm,a\n6 mm,b\n7 mm,c\n", {}, ["column 1", "column 2"], [5, "a"]),
        ("2024-01-01,a\n2024-01-02,b\n", {}, ["column 1", "column 2"], ["2024-01-01", "a"]),
        ("10,20\n1,2\n3,4\n", {"header": 1}, ["10", "20"], [1, 2]),
        ("a;b;c\n1;2;3\nx,y\n1,2\n", {"header": 3}, ["x", "y"], [1, 2]),
        ("sky,go\nhot,no\ncold,yes\n", {"header": 0}, ["column 1", "column 2"], ["sky", "go"]),
        ("x\n1,5\n2,5\n", {"decimal": ","}, ["x"], [1.5]),
        ("x,y\n#N/A,1\n2,3\n", {}, ["x", "y"], [None, 1]),
    ],
)
def test_headers(text, options, names, first):
    data = read_text(text, **options)
    assert (list(data.by_name), rows(data)[0]) == (names, first)


@pytest.mark.parametrize(
    "text, cell",
    [
        ("age,bought\nunknown,yes\n30,no\n41,yes\n52,no\n", "line 2: “unknown”"),
        ("age,name\nthirty,Bob\n30,Al\n41,Jo\n", "line 2: “thirty”"),
        ("age,mass,kind\nold,big,a\n30,1,b\n41,2,a\n", "line 2: “old”"),
        ("age,mass\nunknown,missing\n30,1\n41,2\n", "line 2: “unknown”"),
        ("old,yes\n30,no\n41,yes\n", "line 1: “old”"),
        ("<5,Bob\n30,Al\n41,Jo\n", "line 1: “<5”"),
    ],
)
def test_a_faulty_first_row_is_no_header(text, cell):
    with pytest.raises(BadInput, match=f"{cell}.*--header"):
        summarize(choose(read_text(text)))


SHOPS = "shop,hours,cost\nA,1,10.5\nB,2,21\nA,4,29\n"


@pytest.mark.parametrize(
    "text, lines",
    [
        (SHOPS + "Total,7,60.5\n", [2, 3, 4]),
        (SHOPS + "\nGrand total:,,60\nAverage,2.3,20\n", [2, 3, 4]),
        (SHOPS + "Mean,2.33,20.2\n", [2, 3, 4]),
        (SHOPS + ",7,60.5\n", [2, 3, 4]),
        (SHOPS + "North Total,7,60.5\nC,1,2\nD,2,2\nSouth Total,3,4\nTotal,10,64.5\n", [2, 3, 4, 6, 7]),
        (SHOPS.replace("cost\n", "cost\nAll,7,60.5\n"), [3, 4, 5]),
        (SHOPS + SHOPS, [2, 3, 4, 6, 7, 8]),
        ("id,x\n1,5\n2,6\nSumme,11\n", [2, 3]),
        (SHOPS + "Average,9,3\n", [2, 3, 4, 5]),
        (SHOPS + "Total,1,3\nShell,2,5\n", [2, 3, 4, 5, 6]),
        ("a,b,y\n0,0,0\n0,1,0\n1,0,1\n1,1,1\n", [2, 3, 4, 5]),
    ],
)
def test_totals_are_left_out_and_rows_like_them_are_not(text, lines):
    table = open_text(text)
    assert table.data.lines.tolist() == lines
    assert bool(table.warnings) == (len(lines) < len(text.split("\n")) - 2)
    assert len(list(table.typed_rows())) == len(lines)
    assert not any(column.problem for column in table.data.columns)


def test_arff_declarations_hold():
    head = "@relation r\n@attribute z {1,2,3}\n@attribute c {NA,'E,U'}\n@attribute v {1.10,1.1}\n"
    head += '@attribute d date "MM/dd/yyyy"\n@attribute y numeric\n@data\n'
    data = choose(read_text(head + "1,NA,1.10,01/02/2024,1\n3,'E,U',1.1,?,2\n?,?,1.1,?,2\n"))
    assert rows(data) == [
        ["1", "NA", "1.10", "2024-01-02", 1],
        ["3", "E,U", "1.1", None, 2],
        [None, None, "1.1", None, 2],
    ]
    assert summarize(data).classes is None
    assert "“4” is not among" in read_text(head + "4,NA,1.1,?,1\n").columns[0].problem


SNNS = (
    "SNNS pattern definition file V3.2\ngenerated at Mon Apr 25 15:58:23 1994\n\n\nNo. of patterns : 2\n"
    "No. of input units : 3\nNo. of output units : 2\n\n# Input pattern 1:\n0 0.5\n1\n"
    "# Output pattern 1:\n1 0\n# Input pattern 2:\n-1 2 3\n# Output pattern 2:\n0 1\n"
)
FANN = "2 3 2\n0 0.5 1\n1 0\n-1 2 3 \n0 1\n"


@pytest.mark.parametrize("text, name", [(SNNS, "SNNS"), (FANN, "FANN")])
def test_pattern_files(text, name):
    data = choose(read_text(text))
    assert rows(data) == [[0, 0.5, 1, 1, 0], [-1, 2, 3, 0, 1]]
    assert [column.role for column in data.columns] == ["input"] * 3 + ["target"] * 2
    with pytest.raises(BadInput, match=f"{name} file announces 2 patterns.*holds 11 values"):
        read_text(text + "7\n")


def test_what_only_looks_like_patterns():
    assert len(read_text("4 3 3\n1 2 3\n4 5 6\n").columns) == 3
    with pytest.raises(BadInput, match="SNNS file of a kind"):
        read_text(SNNS.replace("\n\n# Input", "\nNo. of variable input dimensions : 2\n# Input"))


def test_an_encoding_can_be_named(tmp_path):
    (path := tmp_path / "t.csv").write_bytes("рост,вес\n170,60\n".encode("cp1251"))
    assert list(read_table(path, encoding="windows-1251").by_name) == ["рост", "вес"]
    assert "not UTF-8" in open_table(path).notes[-1]
    for encoding, cause in (("utf-8", "not text in"), ("klingon", "no encoding"), ("hex", "no encoding")):
        with pytest.raises(BadInput, match=cause):
            open_table(path, ReadOptions(encoding=encoding))


def test_cells_are_kept_as_typed():
    table = open_text('key,x ,note\n00123,1.50,"a, b"\n9007199254740993,NA,YES\n7,2e0,yes\n')
    assert table.header == ["key", "x ", "note"]
    typed = [("00123", "1.50", "a, b"), ("9007199254740993", "NA", "YES"), ("7", "2e0", "yes")]
    assert list(table.typed_rows()) == typed
    assert list(open_text("1.50,2\n3e0,\n5,6\n").typed_rows()) == [("1.50", "2"), ("3e0", ""), ("5", "6")]
