"""Any text that another library writes comes back unchanged, one row for each row."""

import csv
import json
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

SYNTAX = st.sampled_from([*"\",;|\t\r\n \\'[]{}=\0\x1a\x85\u2028\ufeff", "id", "text", "sep=;"])
TEXTS = st.lists(st.lists(SYNTAX | st.characters(codec="utf-8")).map("".join), min_size=1)
QUICK = settings(max_examples=60, derandomize=True, deadline=None, database=None)


def write_table(path, rows, encoding="utf-8", **dialect):
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, **dialect).writerows([("id", "text"), *rows])


def write_tsv(path, rows):
    # A cell with a line break keeps a quoted TSV file from also reading as an unquoted one.
    with path.open("w", encoding="utf-8", newline="") as file:
        table = [("id", "text", "note"), *((*row, "a\nb") for row in rows)]
        csv.writer(file, csv.excel_tab).writerows(table)


def write_json_lines(path, rows):
    lines = (json.dumps({"id": id, "text": text}, ensure_ascii=False) for id, text in rows)
    path.write_bytes("\n".join(lines).encode())


def write_json_array(path, rows):
    path.write_text(json.dumps([{"id": id, "text": text} for id, text in rows], indent=1))


def write_text_files(path, rows):
    path.mkdir()
    for name, text in rows:
        (path / name).write_bytes(text.encode("utf-8-sig"))


def write_workbook(path, rows):
    workbook = Workbook()
    for number, row in enumerate([("id", "text"), *rows], 1):
        for column, text in enumerate(row, 1):
            # Excel escapes control characters like this. openpyxl leaves it to its caller.
            escaped = "".join(each if each >= " " else f"_x{ord(each):04X}_" for each in text)
            workbook.active.cell(number, column, escaped).data_type = "s"
    workbook.save(path)


WRITERS = {
    "commas.csv": write_table,
    "semicolons.csv": partial(write_table, delimiter=";", encoding="utf-8-sig"),
    "tabs.tsv": write_tsv,
    "lines.jsonl": write_json_lines,
    "array.json": write_json_array,
    "folder": write_text_files,
    "sheet.xlsx": write_workbook,
}


@pytest.mark.parametrize("name", WRITERS)
@QUICK
@given(texts=TEXTS)
def test_any_text_survives(tmp_path_factory, read, name, texts):
    if name.endswith(".xlsx"):  # XML cannot hold these two.
        texts = [text.replace("\ufffe", "").replace("\uffff", "") for text in texts]
    rows = [(f"{number:03}.txt", text) for number, text in enumerate(texts)]
    path = tmp_path_factory.mktemp("round") / name
    WRITERS[name](path, rows)
    assert read(path) == [(id, text if text.strip() else None) for id, text in rows]
