import csv
import random
from dataclasses import replace
from pathlib import Path

import openpyxl
import pytest

from pulib.errors import InputError
from pulib.formats.sheet import SheetRow, Stratum, write_sheet
from pulib.review.page.live_sheet import LiveSheet, sole_use
from tests.review.sittings import answers_in, rows_in

TEXTS = ["=1+1", "007", '</t></row><row r="9"> &amp; "q"', "地震\nの記事", " a,b;c "]


@pytest.fixture(params=[".xlsx", ".csv"])
def path(request, tmp_path):
    return tmp_path / f"answers{request.param}"


def row(number, answer=None, **others):
    text = TEXTS[number % len(TEXTS)]
    return replace(SheetRow("quake", text, f"d{number}", "teach", -number, None, answer), **others)


def test_the_file_holds_the_last_word_on_each_document_through_restarts(path):
    rng, expected, sheet = random.Random(0), {}, LiveSheet(path)
    for step in range(60):
        answer = rng.choice([True, False, None])
        new = row(rng.randrange(15), answer, unsure=answer is None and rng.random() < 0.5)
        sheet.put(new)
        expected[new.id] = new
        if step % 15 == 0:
            assert rows_in(path) == list(expected.values())
            sheet = LiveSheet(path)
    assert rows_in(path) == list(expected.values())
    assert [each.name for each in path.parent.iterdir()] == [path.name]


def test_a_workbook_has_only_text_and_keeps_its_kept_columns(tmp_path):
    sheet = LiveSheet(path := tmp_path / "a.xlsx")
    for number in range(5):
        sheet.put(row(number, True, kept=(("id", "=A1"),)))
    header, *rows = openpyxl.load_workbook(path).active.rows
    assert [cell.value for cell in header][-2:] == ["pulib_key", "kept_id"]
    assert [(cells[2].value, cells[6].value) for cells in rows] == [(t, "=A1") for t in TEXTS]
    assert {cell.data_type for cells in rows for cell in cells} == {"s"}


def test_an_audit_row_is_answered_in_place(path):
    audit = row(1, purpose="audit", stratum=Stratum(1, 2, 3, 4, 5, 6))
    write_sheet(path, path.suffix, [audit, row(2)])
    LiveSheet(path).put(replace(audit, answer=True))
    assert rows_in(path) == [replace(audit, answer=True), row(2)]


def test_what_a_person_added_to_a_workbook_stays(tmp_path):
    write_sheet(path := tmp_path / "a.xlsx", ".xlsx", [row(1), row(2)])
    workbook = openpyxl.load_workbook(path)
    workbook.active.insert_cols(1)
    workbook.active["A1"], workbook.active["A2"], workbook.active["B2"] = "note", "ask Ken", "○"
    workbook.create_sheet("mine", 0)["A1"] = "=1+1"
    workbook.save(path)
    sheet = LiveSheet(path)
    sheet.put(row(2, False))
    sheet.put(row(3, True))
    assert answers_in(path) == {"d1": True, "d2": False, "d3": True}
    workbook = openpyxl.load_workbook(path)
    assert (workbook["review"]["A2"].value, workbook["mine"]["A1"].value) == ("ask Ken", "=1+1")


def test_a_csv_that_excel_saved_keeps_its_notes_and_resumes_with_the_same_options(tmp_path):
    with (path := tmp_path / "a.csv").open("w", encoding="cp932", newline="") as file:
        cells = row(3, True).named_cells() | {"メモ": "要確認"}
        csv.writer(file, delimiter=";").writerows([cells, cells.values()])
    LiveSheet(path, "cp932").put(row(4, False))
    LiveSheet(path, "cp932").put(row(5, False))
    assert answers_in(path) == {"d3": True, "d4": False, "d5": False}
    assert "要確認" in path.read_text("utf-8")


def test_saving_a_stale_copy_changes_its_answers_but_loses_no_newer_one(path):
    sheet = LiveSheet(path)
    sheet.put(row(1, True))
    sheet.put(row(2, True))
    write_sheet(path, path.suffix, [row(1, False)])
    assert sheet.refresh()
    assert answers_in(path) == {"d1": False, "d2": True}
    path.unlink()
    sheet.put(row(3, True))
    assert answers_in(path) == {"d1": False, "d2": True, "d3": True}


def test_a_sheet_that_cannot_be_read_is_left_alone_until_it_is_mended(tmp_path):
    sheet = LiveSheet(path := tmp_path / "a.csv")
    sheet.put(row(1, True))
    good = path.read_bytes()
    path.write_bytes(bad := good.replace(b'"y"', b'"perhaps"'))
    with pytest.raises(InputError, match="neither yes nor no"):
        sheet.put(row(2, True))
    assert path.read_bytes() == bad
    path.write_bytes(good)
    sheet.put(row(2, True))
    assert answers_in(path) == {"d1": True, "d2": True}


@pytest.mark.parametrize("before", [0, 1])
def test_an_answer_that_could_not_be_saved_is_not_saved_later(path, monkeypatch, before):
    def full(*_):
        raise OSError(28, "No space left on device")

    sheet = LiveSheet(path)
    for number in range(before):
        sheet.put(row(number, True))
    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", full)
        with pytest.raises(InputError, match="No space left"):
            sheet.put(row(7, True))
    sheet.put(row(8, False))
    assert list(answers_in(path)) == ["d0"] * before + ["d8"]


def test_another_file_is_never_replaced(path):
    path.write_text("id,text\n1,mine\n")
    with pytest.raises(InputError, match="not a review sheet"):
        LiveSheet(path)


def test_a_sheet_has_one_page_at_a_time_by_whichever_name(path):
    (link := path.with_stem("link")).symlink_to(path)
    with sole_use(path), pytest.raises(InputError, match="Another review page"), sole_use(link):
        pass
    with sole_use(path):
        pass
    assert list(path.parent.iterdir()) == [link]
