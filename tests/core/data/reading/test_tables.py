import csv
import io
import random
import zipfile
from xml.sax.saxutils import escape

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from neurodraft.core import BadInput
from neurodraft.core.data.reading import delimited
from neurodraft.core.data.roles import choose
from neurodraft.core.data.summary import summarize
from neurodraft.core.data.tables import open_table, open_text, read_table, read_text
from neurodraft.core.errors import Cancelled
from neurodraft.core.text import csv_text

CLEAN = "a,b,kind\n1.5,-2,été\n0.25,1200,x y\n3,4,été\n"
CELLS = {"a": [1.5, 0.25, 3], "b": [-2, 1200, 4], "kind": ["été", "x y", "été"]}
TABS = CLEAN.replace(",", "\t")
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
ARFF = "% note\n@RELATION r\n@attribute a real\n@attribute 'b' numeric\n@attribute kind {été, 'x y'}\n@data\n"


def cells(data):
    return {c.name: [c.cell(row) for row in range(len(data))] for c in data.columns if c.role != "ignored"}


def workbook(sheets, first_row=1, merged=()):
    def cell(column, row, value):
        place = f'r="{chr(65 + column)}{row}"'
        if isinstance(value, bytes):
            return f"<c {place}{value.decode()}</c>"
        if isinstance(value, str):
            return f'<c {place} t="inlineStr"><is><t>{escape(value)}</t></is></c>'
        return "" if value is None else f"<c {place}><v>{value}</v></c>"

    out, kinds = io.BytesIO(), "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    with zipfile.ZipFile(out, "w") as archive:
        names = links = ""
        for n, (name, rows) in enumerate(sheets.items(), 1):
            names += f'<sheet name="{name}" sheetId="{n}" r:id="r{n}"/>'
            links += f'<Relationship Id="r{n}" Type="{kinds}/worksheet" Target="worksheets/s{n}.xml"/>'
            body = "".join(
                f'<row r="{r}">{"".join(cell(c, r, value) for c, value in enumerate(row))}</row>'
                for r, row in enumerate(rows, first_row)
            )
            spans = "".join(f'<mergeCell ref="{span}"/>' for span in merged)
            sheet = f"<worksheet><sheetData>{body}</sheetData><mergeCells>{spans}</mergeCells></worksheet>"
            archive.writestr(f"xl/worksheets/s{n}.xml", sheet)
        root = f'<Relationship Id="r" Type="{kinds}/officeDocument" Target="xl/workbook.xml"/>'
        archive.writestr("_rels/.rels", f"<Relationships>{root}</Relationships>")
        archive.writestr(
            "xl/workbook.xml", f'<workbook xmlns:r="{kinds}"><sheets>{names}</sheets></workbook>'
        )
        archive.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>")
    return out.getvalue()


FORMS = [
    CLEAN,
    TABS,
    GERMAN,
    GERMAN.replace("1200", "1.200"),
    GERMAN.replace("1200", "1\u202f200,0"),
    "sep=;\n" + GERMAN,
    "Measured in May, by Ann\n\n" + GERMAN,
    "Title,,\n,,\n" + CLEAN + ",,\n\n",
    "Rows:,3\nDate,2024-05-01\n" + CLEAN,
    '# a 5" note, with, commas\n' + CLEAN.replace("\n3", "\n# later\n3"),
    "# " + CLEAN,
    "```csv\n" + CLEAN + "```\n",
    CLEAN.replace("kind\n", "kind\ncm,g,\n"),
    CLEAN.replace("kind\n", "kind\n-,-,-\n"),
    CLEAN.replace("1200", '"1,200"'),
    CLEAN.replace("1200", "$1200").replace("0.25", "25%").replace("-2", "(2)"),
    CLEAN.replace("0.25", ".25").replace(",4", ",+04"),
    CLEAN.replace("-", "−").replace(" ", "\xa0"),
    CLEAN.replace(",", " , "),
    CLEAN.replace("\n", ",\n"),
    CLEAN.replace("été\n", "été,,\n"),
    CLEAN.replace("\n", "\r"),
    CLEAN.replace("\n", "\r\r\n"),
    CLEAN.rstrip(),
    "".join(f",{line}\n" for line in CLEAN.splitlines()),
    "".join('"' + line.replace(",", '","') + '"\n' for line in CLEAN.splitlines()),
    ",a,b,kind\n0,1.5,-2,été\n1,0.25,1200,x y\n2,3,4,été\n",
    "Unnamed: 0,a,b,kind\n0,1.5,-2,été\n1,0.25,1200,x y\n2,3,4,été\n",
    '"a" "b" "kind"\n"1" 1.5 -2 "été"\n"2" 0.25 1200 "x y"\n"3" 3 4 "été"\n',
    '  a     b kind\n1.5    -2 été\n0.25 1200 "x y"\n  3\t4 été\n',
    TABS.replace("\t1200", "\t\t1200"),
    ARFF + "1.5,-2,été\n% skip\n0.25, 1200, 'x y' % note\n3,4,été\n",
    ARFF + "{0 1.5, 1 -2}\n{0 0.25, 1 1200, 2 'x y'}\n{0 3,1 4}\n",
]


@pytest.mark.parametrize("text", FORMS)
def test_messy_forms_read_like_the_clean_one(text):
    assert cells(read_text(text)) == CELLS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(tmp_path, encoding):
    (tmp_path / "t.csv").write_bytes(GERMAN.encode(encoding))
    table = open_table(tmp_path / "t.csv")
    assert cells(table.data) == CELLS
    assert table.notes[:3] == ("text separated by semicolons", "decimal commas", "a header")
    assert table.notes[3:] == (("not UTF-8, so read as cp1252",) if encoding == "cp1252" else ())


@pytest.mark.parametrize(
    "text, named, rows",
    [
        ("0,1\n", False, [[0, 1]]),
        ("0,1,2\n1,0,1\n", False, [[0, 1, 2], [1, 0, 1]]),
        ("My gate\n0,1,1\n1,1,0\n", False, [[0, 1, 1], [1, 1, 0]]),
        ("My gate\n0 1 1\n1 1 0\n1 0 1\n", False, [[0, 1, 1], [1, 1, 0], [1, 0, 1]]),
        ("1,5;2,5\n3,5;4\n", False, [[1.5, 2.5], [3.5, 4]]),
        ("1,5 2,5\n3,5 4,5\n", False, [[1.5, 2.5], [3.5, 4.5]]),
        ("1, 2, 3\n4, 5, 6\n", False, [[1, 2, 3], [4, 5, 6]]),
        ("?,1\n2,na\n3,4\n", False, [[None, 1], [2, None], [3, 4]]),
        ("1,,,\n1,2,3,4\n5,6,7,8\n", False, [[1, None, None, None], [1, 2, 3, 4], [5, 6, 7, 8]]),
        ("hot,no\ncold,yes\nhot,yes\n", False, [["hot", "no"], ["cold", "yes"], ["hot", "yes"]]),
        ("sky,go\nhot,no\ncold,yes\n", True, [["hot", "no"], ["cold", "yes"]]),
        ("x\n1\n2\n", True, [[1], [2]]),
        ("x,y\n,\nNA,1\n", True, [[None, 1]]),
        ("x,y\n1,\n2,\n3,1\n", True, [[1, None], [2, None], [3, 1]]),
        ("x\ty\tz\n1\t\t3\n4\t5\t6\n", True, [[1, None, 3], [4, 5, 6]]),
        ("x\tkind\n1\tclass 1\n2\tclass 2\n", True, [[1, "class 1"], [2, "class 2"]]),
        ("0,1,2,target\n5,6,7,0\n8,9,9,1\n", True, [[5, 6, 7, 0], [8, 9, 9, 1]]),
        ("x,y\n1,TRUE\n2,true\n3,FALSE\n", True, [[1, "TRUE"], [2, "TRUE"], [3, "FALSE"]]),
        ('x,y\n1,"a,\nb"\n2,Na\n', True, [[1, "a,\nb"], [2, "Na"]]),
        ("c,y\n#f00,1\n#0f0,2\n", True, [["#f00", 1], ["#0f0", 2]]),
        ("x;y\n1,234;1\n2,345;0\n", True, [[1.234, 1], [2.345, 0]]),
    ],
)
def test_headers_and_cells(text, named, rows):
    data = read_text(text)
    assert (data.named, [list(row) for row in zip(*cells(data).values(), strict=True)]) == (named, rows)


@pytest.mark.parametrize(
    "text, cause",
    [
        ("", "no data"),
        ("x,y\n", "no rows"),
        ("x,y\n1,2\n3,abc\n4,5\n", "“y”, line 3: “abc” is not a number"),
        ("1,o,3\n1,2,3\n4,5,6\n7,8,9\n", "line 1: “o”"),
        ("x,y,c\nab,cd,1\n1,2,0\n3,4,1\n5,6,1\n", "line 2: “ab”"),
        ("x,y\n1,inf\n2,3\n", "finite"),
        ("x,y\n1,1e999\n2,3\n", "finite"),
        ("x,y\n1,none\n2,3\n", "“none”"),
        ('x,y\n"1,234",1\n"2,345",0\n', "ambiguous"),
        ("x\n1,5\n2,5\n", "ambiguous"),
        ("x,y\n1,5,2,5\n3,5,4,5\n", "decimal comma"),
        ("x,y,z\n1,2,3\n4,5\n6,7,8\n", "Line 3 has 2 cells"),
        ("1,2\n1,2,3\n4,5,6\n7,8,9\n", "Line 1 has 2 cells"),
        ('x,y\n1,"a\n2,b\n', "Line 2 has a quotation mark"),
        ('{"format": "neurodraft"}', "no table"),
        ("@relation r\n@attribute a relational\n@data\n1\n", "type"),
    ],
)
def test_faults_name_their_cause(text, cause):
    with pytest.raises(BadInput, match=cause):
        summarize(choose(read_text(text)))


def test_stray_text_matters_only_where_it_is_used_as_numbers():
    data = read_text("x,rooms\n1,1\n2,2\n3,3+\n")
    assert len(summarize(choose(data, ignore=["rooms"])).rows) == 3
    assert summarize(choose(data, task="classes")).classes == {"1": 1, "2": 1, "3+": 1}


def test_equal_and_blank_names_are_told_apart():
    assert list(read_text("a,a,,b\n1,2,3,4\n").by_name) == ["a (1)", "a (2)", "column 3", "b"]


def test_our_own_csv_reads_back():
    rows = [["=a", "b"], ["=1+1", 0.1], ["-x", -1e-300], ["@y", 3.0], ["'plain", 4.0]]
    assert cells(read_text(csv_text(rows))) == {a: list(b) for a, *b in zip(*rows, strict=True)}


NUMBERS = st.floats(allow_nan=False, allow_infinity=False) | st.none()


@given(
    st.lists(
        st.tuples(st.integers(-999, 999), NUMBERS, st.sampled_from(["a", 'b"', "c,;d", "é\ne"])), min_size=1
    ),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_the_csv_module_writes_reads_back_exactly(rows, separator, quoting):
    out = io.StringIO()
    csv.writer(out, delimiter=separator, quoting=quoting).writerows([("i", "x", "t"), *rows])
    assert list(zip(*cells(read_text(out.getvalue())).values(), strict=True)) == rows


@pytest.mark.parametrize("separator, mark", [(",", "."), (";", ","), (" ", ".")])
def test_many_chunks(monkeypatch, separator, mark):
    monkeypatch.setattr(delimited, "_CHUNK", 2000)
    values = np.random.default_rng(0).normal(size=(3000, 2))
    values[::97, 1] = np.nan
    lines = [separator.join([repr(a), repr(b), "k", "7"]).replace(".", mark) for a, b in values.tolist()]
    lines[2500] = lines[2500][:-1] + "seven"
    lines.insert(1000, "")
    data = read_text("\n".join(lines))
    np.testing.assert_array_equal(np.transpose([c.values for c in data.columns[:2]]), values)
    assert "line 2,502: “seven”" in data.columns[3].problem


ODD_CELLS = [
    "",
    " ",
    "NA",
    "nan",
    "inf",
    "1e999",
    "+1",
    ".5",
    "007",
    "0x1F",
    "1,5",
    "1.234",
    "1,234",
    " 2",
    "2 ",
]
ODD_CELLS += [
    "−1",
    "5%",
    "a",
    "é",
    "#c",
    "# c",
    '"',
    '5"',
    '"3"',
    '"a,b"',
    ' "a"',
    '"a\nb"',
    '""',
    "\xa0",
    "\t",
]


def messy_table(rng):
    separator, mark = rng.choice([",.", ";,", ";.", "\t.", " .", "|,"])
    kinds = rng.choices(["{:.3f}", "{:.0f}", '"{:.1f}"', "k{:.0f}", "{!r}"], k=rng.randint(1, 4))
    rows = [[kind.format(rng.gauss(0, 9)).replace(".", mark) for kind in kinds] for _ in range(150)]
    for _ in range(rng.randint(0, 3)):
        rng.choice(rows)[rng.randrange(len(kinds))] = rng.choice(ODD_CELLS)
    for _ in range(rng.randint(0, 2)):
        odd = [rng.choice(ODD_CELLS)] * rng.choice([1, len(kinds)])
        rows.insert(rng.randint(0, len(rows)), odd)
    return "\n".join(separator.join(row) for row in [list("abcd")[: len(kinds)], *rows])


def test_cutting_chunks_quickly_gives_what_reading_row_by_row_does(monkeypatch):
    def outcome(text, chunk):
        monkeypatch.setattr(delimited, "_CHUNK", chunk)
        try:
            data = read_text(text)
        except BadInput:
            return "refused"  # of two faults, either may be named
        return cells(data), [column.problem for column in data.columns], data.lines.tolist()

    monkeypatch.setattr(delimited, "_CHUNK_PER_COLUMN", 1)
    for seed in range(150):
        text = messy_table(random.Random(seed))
        quickly = outcome(text, 30 + seed % 300)
        with monkeypatch.context() as patch:
            patch.setattr(delimited, "cut_columns", lambda *_: None)
            assert quickly == outcome(text, len(text) + 1), seed


def test_reading_reports_progress_and_can_be_cancelled(tmp_path):
    (tmp_path / "t.csv").write_text("1.5000000,2\n" * 500_000)
    shares = []
    read_table(tmp_path / "t.csv", progress=shares.append)
    assert shares == sorted(shares) and len(set(shares)) > 4 and shares[-1] == 1

    def cancel(_share):
        raise Cancelled

    with pytest.raises(Cancelled):
        read_table(tmp_path / "t.csv", progress=cancel)


@pytest.mark.parametrize("odd", ["0", "999", "1000", "007", "", "-5", "2.5", "NA", "x"])
def test_small_whole_numbers_are_read_as_any_others_are(monkeypatch, odd):
    cells = (
        np.random.default_rng(0).choice(["0", "7", "10", "90", "100", "205", "999"], (300, 3)).astype("U4")
    )
    cells[200, 0] = odd
    text = "\n".join(["a,b,c", *map(",".join, cells)])
    monkeypatch.setattr(delimited, "_CHUNK", 0)
    monkeypatch.setattr(delimited, "_CHUNK_PER_COLUMN", 50)
    monkeypatch.setattr(delimited, "_ROWS_OF_A_PIECE", 40)
    quick = open_text(text)
    monkeypatch.setattr(delimited, "cut_columns", lambda *_: None)
    for ours, plain in zip(quick.data.columns, read_text(text).columns, strict=True):
        np.testing.assert_array_equal(ours.values, plain.values)
        assert (ours.labels, ours.problem) == (plain.labels, plain.problem)
    assert list(quick.typed_rows()) == list(map(tuple, cells)) and list(quick.data.lines) == list(
        range(2, 302)
    )


def test_limits():
    assert len(read_text("x,y\n" + "1,2\n" * 1_000_000 + "\n\n")) == 1_000_000
    for rows in (1_000_001, 3_000_000):
        with pytest.raises(BadInput, match=f"{rows:,} data rows, and the limit is 1,000,000"):
            read_text("x,y\n" + "1,2\n" * rows)
    with pytest.raises(BadInput, match="limit is 60,000,000"):
        read_text(("1," * 99 + "1\n") * 600_001)
    with pytest.raises(BadInput, match="limit is 100,000"):
        read_text("1," * 100_000 + "1")


def test_workbooks(tmp_path):
    path = tmp_path / "book.xlsx"
    rows = [["Title"], [], list(CELLS), *zip(*CELLS.values(), strict=True), []]
    path.write_bytes(
        workbook({"Cover": [["Hello"]], "Data": rows, "More": [[None, 1.234, 2]], "None": []}, 3)
    )
    table = open_table(path)
    assert (cells(table.data), table.sheet, table.sheets) == (
        CELLS,
        "Data",
        ("Cover", "Data", "More", "None"),
    )
    assert table.data.lines.tolist() == [6, 7, 8]
    assert (
        cells(read_table(path, "more"))
        == cells(read_table(path, "3"))
        == {"column 1": [1.234], "column 2": [2]}
    )
    for sheet, cause in (("None", "is empty"), ("Other", "no sheet “Other”")):
        with pytest.raises(BadInput, match=cause):
            read_table(path, sheet)


def test_merged_cells_fill_their_rows_and_columns(tmp_path):
    rows = [["Title"], ["kind", "size"], [None, "a", "b"], ["x", 1, 2], [None, 3], ["y", 5, 6], [None, 7, 8]]
    merged = ["B1:D1", "B2:B3", "C2:D2", "B4:B5", "C5:D5", "B6:B7"]
    (tmp_path / "t.xlsx").write_bytes(workbook({"S": [[None, *row] for row in rows]}, merged=merged))
    assert cells(read_table(tmp_path / "t.xlsx")) == {
        "kind": list("xxyy"),
        "a": [1, 3, 5, 7],
        "b": [2, 3, 6, 8],
    }


@pytest.mark.parametrize("formula", [b"><f>A3*2</f><v/>", b"><f>A3*2</f>", b'><f t="shared" si="0"/><v></v>'])
def test_a_formula_that_was_never_calculated_is_named(tmp_path, formula):
    error, empty = b' t="e"><f>1/0</f><v>#DIV/0!</v>', b' t="str"><f>""</f><v></v>'
    rows = [["a", "b", "c"], [1.234, b"><f>A2*2</f><v>2</v>", 5], [2, error, formula], [3, empty, formula]]
    (tmp_path / "t.xlsx").write_bytes(workbook({"S": rows}))
    data = read_table(tmp_path / "t.xlsx", decimal=",")
    assert cells(choose(data, ignore=["c"])) == {"a": [1.234, 2, 3], "b": [2, None, None]}
    assert "“c”, row 3: its formula was never calculated" in data.columns[2].problem
    assert list(open_table(tmp_path / "t.xlsx").typed_rows())[1][1] == "#DIV/0!"


def test_numbers_typed_as_text_in_a_workbook_are_not_guessed(tmp_path):
    (tmp_path / "t.xlsx").write_bytes(workbook({"S": [["a", "b"], ["0,5", "1.234"], [1.234, "7"]]}))
    assert "--decimal" in read_table(tmp_path / "t.xlsx").columns[1].problem
    assert cells(read_table(tmp_path / "t.xlsx", decimal=",")) == {"a": [0.5, 1.234], "b": [1234, 7]}


def test_a_workbook_with_a_far_cell_is_refused(tmp_path):
    (tmp_path / "far.xlsx").write_bytes(workbook({"S": [[1] * 26]}, 90_000_000))
    with pytest.raises(BadInput, match="limit"):
        read_table(tmp_path / "far.xlsx")
    (tmp_path / "near.xlsx").write_bytes(workbook({"S": [[1, 2], [3, 4]]}, 900_000))
    assert len(read_table(tmp_path / "near.xlsx")) == 2


def test_fuzzed_files_are_read_or_refused(tmp_path):
    rng, read = random.Random(0), 0
    seeds = [text.encode() for text in FORMS] + [workbook({"S": [["a", "b"], [1, 2]]})] * 2
    pieces = [
        *(bytes([b]) for b in b",;\t\n\r \"'#%{}-.e019?@|\0\xff"),
        b"NA",
        b"sep=",
        b"@data\n",
        "²".encode(),
    ]
    for _ in range(2000):
        content = bytearray(rng.choice(seeds))
        for _ in range(rng.randint(1, 5)):
            start = rng.randrange(len(content) + 1)
            content[start : start + rng.choice([0, 0, 1, 3, 30])] = rng.choice(pieces) * rng.randrange(3)
        (tmp_path / "f").write_bytes(content)
        try:
            data = read_table(tmp_path / "f")
        except BadInput:
            continue
        read += 1
        assert len(data) == len(data.lines) > 0
        assert not any(np.isinf(column.values).any() for column in data.columns)
    assert read > 300


def test_a_numbered_header_with_a_control_character_after_a_number():
    assert len(read_text("0,1\x1c,2\n5.5,6.5,7.5\n8.5,9.5,1.5\n").columns) == 3


@pytest.mark.parametrize("rows", [3, 30_000, 300_000])
@pytest.mark.parametrize("separator, mark", [(";", "."), ("\t", ",")])
def test_millions_anywhere_show_that_the_mark_groups_thousands(rows, separator, mark):
    text = "people|y\n" + "1_234|0\n" * rows + "1_234_567|1\n"
    values = read_text(text.replace("|", separator).replace("_", mark)).columns[0].values
    assert values[[0, -1]].tolist() == [1_234, 1_234_567]


@pytest.mark.parametrize("cell, end", [('"Ann Lee"', "\n"), ('"Lee "', "\n"), ("Lee", "\n\n\n")])
def test_ordinary_large_tables_are_not_read_row_by_row(monkeypatch, cell, end):
    text = "name,x\n" + "\n".join([f"{cell},1.5"] * 500) + end
    expected = cells(read_text(text))
    monkeypatch.setattr(delimited, "_CHUNK", 2000)
    monkeypatch.delattr(delimited.TableBuilder, "add_records")
    assert cells(read_text(text)) == expected


def test_an_ip_address_is_not_taken_for_millions():
    assert read_text("host\ttime\n192.168.100.200\t1.234\n10.0.0.1\t2.500\n").columns[1].values[0] == 1.234
