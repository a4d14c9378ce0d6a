import csv
from dataclasses import replace
from zipfile import ZipFile

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook

from pulib.errors import InputError
from pulib.formats import FileOptions
from pulib.formats.sheet import SheetRow, Stratum, is_sheet, read_sheet, write_sheet
from pulib.text.normalize import normalize
from tests.folders import files_in

ROW = SheetRow("天気", '髙橋①, "rain"\nand wind', "a-1", "teach", -5)
FORMULAS = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1", "＝1"]
IDS = ["007", "1234567890123456789", "1e5", "1-2", "MAR1", "2026/1/5", "TRUE", "R6.1.1", "0" * 64]
both_formats = pytest.mark.parametrize("suffix", [".xlsx", ".csv"])


def written(folder, suffix, rows):
    write_sheet(path := folder / f"sheet{suffix}", suffix, rows)
    return path


def read(path, encoding="utf-8"):
    return read_sheet(path, path.name, FileOptions(encoding), files_in(path))


def edited(path, change, encoding="utf-8-sig"):
    change(pd.read_csv(path, dtype=str)).to_csv(path, index=False, encoding=encoding)
    return path


@both_formats
def test_rows_come_back_as_they_were(tmp_path, suffix):
    rows = [
        replace(ROW, purpose="audit", digest=2**63 - 1, stratum=Stratum(99, 10**10, 8, 0, 41, 2)),
        *(replace(ROW, text=each) for each in [*FORMULAS, "#N/A", "'tis"]),
        *(replace(ROW, id=each, topic=each) for each in IDS),
    ]
    assert read(written(tmp_path, suffix, rows)) == rows
    assert read(tmp_path) == rows


@both_formats
@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\ufffe\uffff"))))
def test_any_text_keeps_its_normal_form(tmp_path_factory, suffix, texts):
    path = written(tmp_path_factory.mktemp("any"), suffix, [replace(ROW, text=t) for t in texts])
    assert [normalize(row.text) for row in read(path)] == list(map(normalize, texts))


def test_every_cell_of_a_workbook_is_text(tmp_path):
    rows = [replace(ROW, text=each, id=each) for each in [*FORMULAS, *IDS]]
    path = written(tmp_path, ".xlsx", rows)
    sheet = load_workbook(path).active
    assert {cell.data_type for row in sheet for cell in row if cell.value} == {"s"}
    assert b"<f>" not in ZipFile(path).read("xl/worksheets/sheet1.xml")
    assert (sheet["A1"].value, sheet["C2"].alignment.wrap_text) == ("answer", True)


def test_csv_has_a_bom_and_quotes_only_what_excel_would_interpret(tmp_path):
    ids = [*FORMULAS, *IDS, "42", "article-7", "3fa85f64-5717"]
    path = written(tmp_path, ".csv", [replace(ROW, id=each) for each in ids])
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    with path.open(encoding="utf-8-sig", newline="") as file:
        cells = [row["id"] for row in csv.DictReader(file)]
    assert cells == [*(f"'{each}" for each in ids[:-3]), *ids[-3:]]


@both_formats
def test_a_long_text_is_cut_to_fit_a_cell(tmp_path, suffix):
    (row,) = read(written(tmp_path, suffix, [replace(ROW, text="a" + "𠮷" * 20_000)]))
    assert 30_000 < len(row.text.encode("utf-16-le")) / 2 <= 32_767
    assert row.text.endswith("𠮷 …")


def test_answers_are_read_after_a_save_with_moved_and_added_columns(tmp_path):
    def answer(table):
        return table.assign(answer=["○", "いいえ", None, " Y "], note="x").iloc[:, ::-1]

    path = edited(written(tmp_path, ".csv", [ROW] * 4), answer, "cp932")
    assert is_sheet(path)
    assert [row.answer for row in read(path, "cp932")] == [True, False, None, True]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda table: table.assign(answer="x"), "'a-1': 'x' is neither yes nor no"),
        (lambda table: table.assign(pulib_key="teach-1"), "'a-1' .* not as"),
        (lambda table: table.assign(topic=None), "'a-1' has no topic"),
        (lambda table: table.drop(columns="pulib_key"), "no column 'pulib_key'.* Keep every"),
    ],
)
def test_a_damaged_sheet_is_still_a_sheet_and_is_refused(tmp_path, change, message):
    path = edited(written(tmp_path, ".csv", [ROW]), change)
    assert is_sheet(path)
    with pytest.raises(InputError, match=message):
        read(path)


def test_a_table_of_questions_and_answers_is_no_sheet(tmp_path):
    (path := tmp_path / "faq.csv").write_text("answer,topic,text,id\nyes,a,why,1\n")
    assert not is_sheet(path)


@pytest.mark.parametrize("suffix", [".xlsx", ".csv"])
def test_answers_that_pulib_wrote_are_read_back(tmp_path, suffix):
    states = [(True, False), (False, False), (None, True), (None, False)]
    rows = [SheetRow("t", "a", "b", "picked", n, None, *state) for n, state in enumerate(states)]
    write_sheet(tmp_path / f"sheet{suffix}", suffix, rows)
    assert read_sheet(tmp_path / f"sheet{suffix}", "sheet", FileOptions()) == rows


def test_a_sheet_that_is_still_utf8_is_read_beside_one_that_excel_saved(tmp_path):
    edited(written(tmp_path, ".csv", [ROW]), lambda table: table.assign(answer="○"), "cp932")
    write_sheet(tmp_path / "untouched.csv", ".csv", [replace(ROW, answer=False)])
    assert read(tmp_path, "cp932") == [replace(ROW, answer=True), replace(ROW, answer=False)]
