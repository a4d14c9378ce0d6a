"""A sheet's file, edited in place, with whatever a person has added to it.

Each row is kept as its bytes. A library would take seconds to write thousands of rows again.
"""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, BinaryIO, Protocol
from xml.sax.saxutils import escape

from openpyxl import load_workbook
from openpyxl.utils import column_index_from_string, get_column_letter

from pulib.formats.columns import fold
from pulib.formats.file import BYTE_ORDER_MARK, File, FileOptions
from pulib.formats.sheet import CHOICES, KEY_COLUMN
from pulib.formats.spreadsheet import LAST_ROW, as_text

_KEY = fold(KEY_COLUMN)
_ROW = re.compile(rb'<row r="(\d+)"[^>]*?(?:/>|>.*?</row>)', re.DOTALL)
_CELL = re.compile(rb'<c r="([A-Z]+)\d+"[^>]*?(?:/>|>.*?</c>)', re.DOTALL)


class Grid(Protocol):
    keyed: list[int]  # The numbers of the rows that had a key when the file was read.

    def put(self, number: int | None, cells: Mapping[str, str]) -> int:
        """Set cells by their column's name, in a new row if there is no `number`."""

    def write(self, file: BinaryIO) -> None: ...


class CsvGrid:
    """It is saved as UTF-8, whatever it was."""

    def __init__(self, path: Path, options: FileOptions) -> None:
        text = "".join(File(path, str(path), path.name, options).lines())
        tables = (list(csv.reader(io.StringIO(text, ""), delimiter=each)) for each in ",;\t|")
        self._table = next(table for table in tables if _header(table) is not None)
        top = _header(self._table) or 0
        self._columns = _columns(self._table[top])
        key = self._columns[_KEY]
        below = enumerate(self._table[top + 1 :], top + 1)
        self.keyed = [number for number, row in below if any(row[key : key + 1])]
        self._lines = list(map(_line, self._table))

    def put(self, number: int | None, cells: Mapping[str, str]) -> int:
        if number is None:
            number = len(self._table)
            self._table.append([])
            self._lines.append(b"")
        row = self._table[number]
        row += [""] * (max(self._columns.values()) + 1 - len(row))
        for column, value in _placed(cells, self._columns):
            row[column] = value if value == "?" else as_text(value)
        self._lines[number] = _line(row)
        return number

    def write(self, file: BinaryIO) -> None:
        file.write(BYTE_ORDER_MARK.encode())
        file.write(b"".join(self._lines))


class WorkbookGrid:
    """Whatever program saved the workbook, openpyxl saves it once more, and so in a known form."""

    def __init__(self, path: Path) -> None:
        workbook = load_workbook(path)
        sheet = next(each for each in workbook.worksheets if _header(each.values) is not None)
        top = (_header(sheet.values) or 0) + 1
        self._columns = _columns(cell.value for cell in sheet[top])
        keys = (sheet.cell(n, self._columns[_KEY] + 1) for n in range(top + 1, sheet.max_row + 1))
        self.keyed = [cell.row for cell in keys if cell.value]
        self._styles = [cell.style_id for cell in sheet[(self.keyed or [top + 1])[-1]]]
        _keep_results(sheet, path, self._columns["answer"])
        _leave_room(sheet, top)
        workbook.save(saved := io.BytesIO())
        with zipfile.ZipFile(saved) as archive:
            self._parts = {name: archive.read(name) for name in archive.namelist()}
        self._name = sheet.path.lstrip("/")
        head, body, self._tail = re.split(rb"</?sheetData>", self._parts.pop(self._name))
        self._head = re.sub(rb"<dimension [^>]*>", b"", head)  # It would hide the new rows.
        self._rows = {int(match[1]): match[0] for match in _ROW.finditer(body)}

    def put(self, number: int | None, cells: Mapping[str, str]) -> int:
        number = number or next(reversed(self._rows)) + 1
        row = self._rows.get(number, b'<row r="%d">' % number)
        held = {column_index_from_string(m[1].decode()) - 1: m[0] for m in _CELL.finditer(row)}
        for column, value in _placed(cells, self._columns):
            held[column] = (
                f'<c r="{get_column_letter(column + 1)}{number}" s="{self._styles[column]}" '
                f't="inlineStr"><is><t xml:space="preserve">{escape(value)}</t></is></c>'
            ).encode()
        opening = row[: row.index(b">") + 1]
        self._rows[number] = b"".join([opening, *map(held.__getitem__, sorted(held)), b"</row>"])
        return number

    def write(self, file: BinaryIO) -> None:
        rows = [self._head, b"<sheetData>", *self._rows.values(), b"</sheetData>", self._tail]
        with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
            for name, content in (self._parts | {self._name: b"".join(rows)}).items():
                archive.writestr(name, content)
        file.write(packed.getbuffer())


def _header(table: Iterable[Iterable[Any]]) -> int | None:
    return next((number for number, row in enumerate(table) if _KEY in _columns(row)), None)


def _columns(header: Iterable[Any]) -> dict[str, int]:
    named = [(fold(str(name)), column) for column, name in enumerate(header) if name]
    return dict(reversed(named))


def _placed(cells: Mapping[str, str], columns: Mapping[str, int]) -> list[tuple[int, str]]:
    return [(columns[fold(name)], value) for name, value in cells.items() if fold(name) in columns]


def _line(row: list[str]) -> bytes:
    csv.writer(line := io.StringIO(), quoting=csv.QUOTE_ALL).writerow(row)
    return line.getvalue().encode()


def _keep_results(sheet: Any, path: Path, answers: int) -> None:
    """openpyxl drops a formula's result. Where that is an answer, the formula goes instead."""
    if formulas := [row[answers] for row in sheet.rows if row[answers].data_type == "f"]:
        results = load_workbook(path, data_only=True)[sheet.title]
        for cell in formulas:
            cell.value = results[cell.coordinate].value


def _leave_room(sheet: Any, top: int) -> None:
    """The filter and the list of answers must take in the rows to come."""
    if sheet.auto_filter.ref:
        sheet.auto_filter.ref = f"A{top}:{get_column_letter(sheet.max_column)}{LAST_ROW}"
    for choices in sheet.data_validations.dataValidation:
        if choices.formula1 == CHOICES:
            column = get_column_letter(min(each.min_col for each in choices.sqref.ranges))
            choices.sqref = f"{column}{top + 1}:{column}{LAST_ROW}"
