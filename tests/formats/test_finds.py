import csv

import pytest
from openpyxl import load_workbook

from pulib.errors import InputError
from pulib.formats import finds
from pulib.formats.finds import Find, Paper, is_export, write_finds, write_papers
from pulib.formats.sheet import SheetRow, is_sheet, write_sheet

RISKY = ["=1+1", "+81", "@SUM(A1)", "007", "1-2", "#N/A", "TRUE"]


def find(text="text", kept=()):
    return Find("a", "topic", 0.987654, "yes", ["one", "二"], kept, text)


def test_text_stays_text_and_numbers_stay_numbers_in_a_workbook(tmp_path):
    rows = [Find(each, each, None, "", [each], [each], each) for each in RISKY]
    rows += [find("bell\x07", [value]) for value in (2026, -0.5, 0, 10**17 + 1, float("nan"))]
    assert write_finds(tmp_path / "a.xlsx", ".xlsx", ["=name"], rows) == []
    header, *cells = load_workbook(tmp_path / "a.xlsx").active.iter_rows()
    assert [cell.value for cell in header] == [
        *("id", "topic", "probability", "answer", "terms", "=name", "text")
    ]
    risky, rest = cells[: len(RISKY)], cells[len(RISKY) :]
    for text, row in zip(RISKY, risky, strict=True):
        assert [cell.value for cell in row] == [text, text, None, None, text, text, text]
    assert {cell.data_type for row in (header, *risky) for cell in row if cell.value} == {"s"}
    assert [cell.value for cell in rest[0]] == [
        "a",
        "topic",
        0.9877,
        "yes",
        "one, 二",
        2026,
        "bell ",
    ]
    assert [row[5].value for row in rest] == [2026, -0.5, 0, "100000000000000001", None]


def test_text_stays_text_in_csv(tmp_path):
    write_finds(tmp_path / "a.csv", ".csv", ["n"], [find(each, [-1]) for each in RISKY[:5]])
    with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["text"] for row in rows] == [f"'{each}" for each in RISKY[:5]]
    assert (rows[0]["n"], rows[0]["probability"]) == ("-1", "0.9877")


@pytest.mark.parametrize("suffix", [".xlsx", ".csv"])
def test_only_a_cut_cell_is_reported(tmp_path, suffix):
    texts = ["a" * 32_000, "a" * 31_998 + " …", "a" * 32_001, "𠮷" * 16_001]
    (warning,) = write_finds(tmp_path / f"a{suffix}", suffix, [], map(find, texts))
    assert warning.startswith("2 cells were cut")


def test_too_many_rows_are_refused_in_a_workbook_and_noted_in_csv(tmp_path, monkeypatch):
    monkeypatch.setattr(finds, "MOST_ROWS", 2)
    assert write_finds(tmp_path / "a.xlsx", ".xlsx", [], [find()] * 2) == []
    with pytest.raises(InputError, match=r"\.csv"):
        finds.refuse_too_many(3, ".xlsx")
    (warning,) = write_finds(tmp_path / "a.csv", ".csv", [], [find()] * 3)
    assert "has all 3 rows" in warning


@pytest.mark.parametrize("suffix", [".xlsx", ".csv"])
@pytest.mark.parametrize("rows", [0, 1])
def test_an_export_and_a_review_sheet_are_told_apart(tmp_path, suffix, rows):
    found, papers, sheet = (tmp_path / f"{name}{suffix}" for name in "abc")
    write_finds(found, suffix, ["purpose", "text"], [find(kept=["x", "y"])] * rows)
    write_papers(papers, suffix, [], [Paper("a", "problem", ["One.", "Two."], [])] * rows)
    write_sheet(sheet, suffix, [SheetRow("topic", "text", "a", "teach", 1)])
    assert list(map(is_export, (found, papers, sheet))) == [True, True, False]
    assert list(map(is_sheet, (found, papers, sheet))) == [False, False, True]
