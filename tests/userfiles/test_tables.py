import io
import json

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from userfiles import tables
from userfiles.errors import UserError
from userfiles.files import UserFile
from userfiles.tables import csv_bytes, read_table

HEADER = ["title", "text"]
ROWS = [["Café", "Rain, rain,\n  and 'tis more rain"], ["Dusk", 'She said "no"; he left']]
CLEAN = 'title,text\nCafé,"Rain, rain,\n  and \'tis more rain"\nDusk,"She said ""no""; he left"\n'


def read(text, name="t.csv", encoding="utf-8", **options):
    return read_table(UserFile(name, text.encode(encoding)), **options)


def separated_by(separator):
    return CLEAN.replace(",text", f"{separator}text").replace(',"', f'{separator}"')


def workbook(**sheets):
    out = io.BytesIO()
    with xlsxwriter.Workbook(out) as book:
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return UserFile("t.xlsx", out.getvalue())


@pytest.mark.parametrize("wanted", [(), ("text",)])
@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        separated_by(";"),
        separated_by("\t"),
        separated_by(", "),
        "sep=;\n" + separated_by(";"),
        "My poems\n\n" + CLEAN + ",\n   \n",
        "My poems,\n,\n" + CLEAN,
        CLEAN.replace("text\n", "text,\n").replace('"\n', '",\n'),
    ],
)
def test_the_ways_people_save_a_table_read_alike(text, wanted):
    table = read(text, wanted=wanted)
    assert (table.header, table.rows) == (HEADER, ROWS)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings_of_excel(encoding):
    assert read(CLEAN, encoding=encoding).rows == ROWS


def test_rows_are_numbered_as_a_spreadsheet_shows_them():
    table = read("My poems\n\n" + CLEAN, wanted=["text"])
    assert table.place(1) == "t.csv, row 5"


def test_wanted_names_find_the_header_under_rows_as_wide_as_it():
    assert read("Exported,today\n" + CLEAN, wanted=["Text"]).rows == ROWS


def test_one_column_keeps_its_commas():
    assert read("text\nRain, rain, rain\nSun, sun, sun\n", wanted=["text"]).rows == [
        ["Rain, rain, rain"],
        ["Sun, sun, sun"],
    ]


def test_decimal_commas_do_not_pass_for_the_separator():
    assert read("a;b\n1,5;2,5\n3,5;4,5\n").rows == [["1,5", "2,5"], ["3,5", "4,5"]]


def test_bare_quotation_marks_are_text_between_tabs():
    assert read('id\ttext\n1\t"Hush," she said\n').rows == [["1", '"Hush," she said']]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('a,b\n1,2\n3,"open\n5,6\n', "row 3: a quotation mark"),
        ("a,b\n1,2\n3,4,5\n6,7\n", "row 3: it has 3 cells"),
        ("\n\n", "empty"),
        ('{"a": 1}\n{"a": }\n', "line 2"),
        ('[{"a": 1}, 2]', "record 2"),
        ('[{"a":' + "[" * 100_000, "nested"),
    ],
    ids=range(6),
)
def test_a_broken_table_is_refused_with_its_place(text, message):
    with pytest.raises(UserError, match=message):
        read(text, wanted=["a"])


def test_size_limit(monkeypatch):
    monkeypatch.setattr(tables, "MAX_ROWS", 150)
    with pytest.raises(UserError, match="limit of 150 rows"):
        read("a,b\n" + "1,2\n" * 300)


def test_json_in_its_three_shapes():
    records = [{"title": title, "text": text.split("\n")} for title, text in ROWS]
    for text in (
        "\n".join(map(json.dumps, records)),
        json.dumps(records, indent=2),
        json.dumps({"count": 2, "poems": records}),
    ):
        table = read(text, "t.json")
        assert (table.header, table.rows) == (HEADER, ROWS)


def test_json_numbers_stay_as_typed():
    assert read('{"a": 1.10, "b": null}\n{"c": true}', "t.jsonl").rows == [
        ["1.10", "", ""],
        ["", "", "true"],
    ]


def test_a_workbook_is_read_from_the_sheet_that_has_the_columns():
    file = workbook(Notes=[["Read me"]], Data=[["Poems"], [], HEADER, *ROWS, [7.0, 0.1 + 0.2]])
    table = read_table(file, wanted=["text"])
    assert table.rows == [*ROWS, ["7", "0.3"]]
    assert table.place(0) == "t.xlsx, sheet 'Data', row 4"
    assert read_table(file, sheet="Notes").header == ["Read me"]


def test_a_damaged_workbook_is_refused():
    with pytest.raises(UserError, match="not a workbook"):
        read_table(UserFile("t.xlsx", workbook(Data=ROWS).data[:900]))


def test_formulas_are_written_as_text_and_numbers_as_numbers():
    data = csv_bytes(["=a"], [["=1+1"], ["@x"], ["-0.5"], [-2], [True]])
    assert data == b"\xef\xbb\xbf'=a\n'=1+1\n'@x\n-0.5\n-2\ntrue\n"


@given(st.lists(st.text("='+-@\t\n \",;1aé", max_size=6), min_size=1, max_size=8))
def test_what_is_written_reads_back_the_same(cells):
    rows = [[str(number), cell] for number, cell in enumerate(cells)]
    assert read_table(UserFile("t.csv", csv_bytes(HEADER, rows)), wanted=HEADER).rows == rows
