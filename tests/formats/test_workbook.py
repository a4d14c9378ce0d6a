import datetime
import zipfile

import pytest
from openpyxl import Workbook

from pulib.errors import InputError

HEADER = ["id", "text"]


def workbook_of(**sheets):
    workbook = Workbook()
    workbook.remove(workbook.active)
    for title, rows in sheets.items():
        sheet = workbook.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return workbook


@pytest.fixture
def save(tmp_path):
    def save(workbook, edit=(b"", b"")):
        """`edit` replaces a piece of the XML, to make what openpyxl would not write."""
        workbook.save(tmp_path / "draft")
        path = tmp_path / "a.XLSX"
        with (
            zipfile.ZipFile(tmp_path / "draft") as draft,
            zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as final,
        ):
            parts = {name: draft.read(name) for name in draft.namelist()}
            assert any(edit[0] in part for part in parts.values())
            for name, part in parts.items():
                final.writestr(name, part.replace(*edit))
        return path

    return save


def test_titles_blank_rows_and_short_rows(save, read):
    rows = [["記事一覧"], [], [None, "ID", "Text "], [None, "007", "東\n京"], [], [None, 8]]
    assert read(save(workbook_of(news=rows))) == [("007", "東\n京"), ("8", None)]


def test_cells_become_text(save, read):
    cells = {
        "7": 7.0,
        "0.5": 0.5,
        "true": True,
        "2026-01-05": datetime.date(2026, 1, 5),
        "2026-01-05T09:30:00": datetime.datetime(2026, 1, 5, 9, 30),
        "a\r\nb": "a_x000D_\nb",
        None: "#N/A",
    }
    path = save(workbook_of(news=[HEADER, *([1, value] for value in cells.values())]))
    assert [text for _, text in read(path)] == list(cells)


def test_zeros_that_a_format_shows_are_kept(save, read):
    workbook = workbook_of(news=[HEADER, [7]])
    workbook["news"]["A2"].number_format = workbook["news"]["B2"].number_format = "000"
    assert read(save(workbook)) == [("007", None)]


def test_a_wrong_recorded_size_hides_no_rows(save, read):
    path = save(workbook_of(news=[HEADER, [1, "a"], [2, "b"]]), (b'"A1:B3"', b'"A1:B2"'))
    assert read(path) == [("1", "a"), ("2", "b")]


def test_a_formula_gives_its_saved_result(save, read):
    path = save(workbook_of(news=[HEADER, ["=1+1", "a"]]), (b"</f>", b"</f><v>2</v>"))
    assert read(path) == [("2", "a")]


@pytest.mark.parametrize(
    ("value", "content"), [("=A2", "a formula with no saved result"), ("#NAME?", "the error #NAME")]
)
def test_a_cell_that_lost_its_text_is_refused(save, read, value, content):
    with pytest.raises(InputError, match=f"cell B2 holds {content}"):
        read(save(workbook_of(news=[HEADER, [1, value]])))


def test_the_one_visible_sheet_with_the_columns_is_read(save, read):
    workbook = workbook_of(notes=[["Read me"]], old=[HEADER, [1, "a"]], new=[HEADER, [2, "b"]])
    workbook["old"].sheet_state = "hidden"
    assert read(save(workbook)) == [("2", "b")]


def test_of_several_fitting_sheets_one_must_be_named(save, read):
    path = save(workbook_of(May=[HEADER, [1, "a"]], June=[HEADER, [2, "b"]]))
    assert read(path, sheet="june") == [("2", "b")]
    with pytest.raises(InputError, match=r"'May', 'June'\. Choose one with --sheet"):
        read(path)
    with pytest.raises(InputError, match=r"no sheet 'July'\. Give --sheet one of: 'May', 'June'"):
        read(path, sheet="July")


def test_a_missing_column_names_the_sheet(save, read):
    with pytest.raises(InputError, match=r"\(sheet 'news'\) has no column 'text'"):
        read(save(workbook_of(news=[["id", "本文"], [1, "a"]])))


def test_a_damaged_workbook_is_refused(save, write, read):
    broken = save(workbook_of(news=[HEADER, [1, "a"]]), (b"</sheetData>", b""))
    for path in broken, write("b.xlsx", "id,text\n1,a\n"):
        with pytest.raises(InputError, match="is damaged"):
            read(path)


@pytest.mark.parametrize(
    ("code", "number", "shown"),
    [
        ("[h]:mm:ss", 26.5 / 24, "26:30:00"),
        ("[H]", 2, "48:00:00"),
        ('[$-411]ggge"年"', 46027, "2026-01-05"),
        ("aaa", 46027, "2026-01-05"),
        ("0.00E+00", 46027, "46027"),
    ],
)
def test_durations_and_japanese_formats(save, read, code, number, shown):
    workbook = workbook_of(news=[HEADER, [1, number]])
    workbook["news"]["B2"].number_format = code
    assert read(save(workbook)) == [("1", shown)]


def test_a_header_that_was_pasted_again_is_no_row(save, read):
    path = save(workbook_of(news=[HEADER, [1, "text"], HEADER[::-1], ["b", 2]]))
    assert read(path) == [("1", "text"), ("2", "b")]


@pytest.mark.parametrize(
    "edit", [(b"/xl/worksheets/sheet1", b"/xl/gone"), (b'<row r="2"', b'<row r="2000000000"')]
)
def test_a_lost_sheet_or_an_impossible_row_is_refused(save, read, edit):
    with pytest.raises(InputError, match="is damaged"):
        read(save(workbook_of(news=[HEADER, [1, "a"]]), edit))


@pytest.mark.parametrize(("filler", "megabytes"), [(b"    ", 120), (b"<c/>", 40)])
def test_a_small_workbook_that_unpacks_to_a_vast_one_is_refused(save, read, filler, megabytes):
    path = save(workbook_of(news=[HEADER]), (b"</row>", filler * 250_000 * megabytes + b"</row>"))
    assert path.stat().st_size < 200_000
    with pytest.raises(InputError, match="too large once unpacked"):
        read(path)


def test_the_limit_counts_a_string_each_time_that_a_cell_holds_it(save, read, monkeypatch):
    monkeypatch.setattr("pulib.formats.workbook.MAX_UNPACKED_BYTES", 2500)
    assert len(read(save(workbook_of(news=[HEADER, *[[1, "a" * 1000]] * 2])))) == 2
    with pytest.raises(InputError, match="too large once unpacked"):
        read(save(workbook_of(news=[HEADER, *[[1, "a" * 1000]] * 3])))
