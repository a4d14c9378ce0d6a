"""Write cells that a spreadsheet shows as they are, and never takes for a formula or a date."""

import csv
import re
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from pulib.formats.columns import fold

SUFFIXES = (".xlsx", ".csv")
KEPT_WIDTH = 22
LAST_ROW = 1_048_576
MOST_CHARACTERS = 32_000  # Excel's cells hold 32,767 UTF-16 units.

Cell = str | int | float | None

_CUT = " …"
_HEADER_HEIGHT = 18
_ILLEGAL = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]")
_LIKE_A_FORMULA = re.compile(r"['\t\n]|\s*[-=+@－＝＋＠]")
_PLAIN_NUMBER = re.compile("0|[1-9][0-9]{0,10}")
# What Excel may take for a number, a date, a time or a truth value.
_LIKE_A_VALUE = re.compile(
    r"(?:[mtshr](?=\d+[./-]))?(?:[\d\We年月日時分秒令和平成昭]|[ap]m|true|false"
    r"|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*+){1,40}+",
    re.IGNORECASE,
)


class Column(NamedTuple):
    name: str
    width: int
    wraps: bool = True
    choices: str = ""  # For a column that the reader fills in: what its list offers.


def kept_headers(kept: Sequence[str], taken: Iterable[str]) -> list[str]:
    """Names for the kept columns, that no reader can confuse with the sheet's own.

    >>> kept_headers(["month", "Text", "kept_text"], ["id", "text"])
    ['month', 'kept_Text', 'kept_kept_text']
    """
    used, headers = set(map(fold, taken)), []
    for name in kept:
        while fold(name) in used:
            name = f"kept_{name}"
        used.add(fold(name))
        headers.append(name)
    return headers


def fit(text: str) -> str:
    """As much of a text as a cell can hold."""
    legal = _ILLEGAL.sub(" ", text.replace("\r\n", "\n"))
    units = legal.encode("utf-16-le")
    if len(units) <= 2 * MOST_CHARACTERS:
        return legal
    return units[: 2 * MOST_CHARACTERS].decode("utf-16-le", "ignore") + _CUT


def is_cut(cell: Cell) -> bool:
    """Did `fit` have to shorten it?"""
    ends_so = isinstance(cell, str) and cell.endswith(_CUT)
    return ends_so and len(str(cell).encode("utf-16-le")) > 2 * MOST_CHARACTERS


def write_table(
    path: Path,
    suffix: str,
    title: str,
    columns: Sequence[Column],
    rows: Iterable[Sequence[Cell]],
    row_height: int | None = None,
) -> None:
    """Row by row, so that memory does not grow with the table. The cells must `fit`."""
    if suffix == ".xlsx":
        _write_workbook(path, title, columns, rows, row_height)
    else:
        _write_csv(path, chain([[column.name for column in columns]], rows))


def _write_csv(path: Path, rows: Iterable[Sequence[Cell]]) -> None:
    # Without the byte order mark, Excel would take the file for the system's own encoding.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, quoting=csv.QUOTE_ALL).writerows(
            [as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
        )


def as_text(cell: str) -> str:
    """CSV has no types, so only an apostrophe keeps a spreadsheet from interpreting a cell.

    >>> print(*map(as_text, ["=1+1", "007", "1e5", "MAR1", "42", "article-7"]))
    '=1+1 '007 '1e5 'MAR1 42 article-7
    """
    is_value = _LIKE_A_VALUE.fullmatch(cell) or cell.isdigit()
    at_risk = _LIKE_A_FORMULA.match(cell) or (is_value and not _PLAIN_NUMBER.fullmatch(cell))
    return f"'{cell}" if at_risk else cell


def _write_workbook(
    path: Path,
    title: str,
    columns: Sequence[Column],
    rows: Iterable[Sequence[Cell]],
    row_height: int | None,
) -> None:
    from openpyxl import Workbook
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet(title)
    sheet.freeze_panes = "B2"
    lettered = {get_column_letter(number): column for number, column in enumerate(columns, 1)}
    for letter, column in lettered.items():
        sheet.column_dimensions[letter].width = column.width
    if row_height:
        sheet.sheet_format.defaultRowHeight, sheet.sheet_format.customHeight = row_height, True
        sheet.row_dimensions[1].height = _HEADER_HEIGHT
    sheet.append([_Cells(sheet, column, is_header=True).holding(column.name) for column in columns])
    cells, last = [_Cells(sheet, column) for column in columns], 1
    for row in rows:
        sheet.append(list(map(_Cells.holding, cells, row)))
        last += 1
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(columns))}{last}"
    for letter, column in lettered.items():
        if column.choices:  # The list offers, and does not insist.
            offer = DataValidation(type="list", formula1=column.choices, allow_blank=True)
            offer.add(f"{letter}2:{letter}{max(last, 2)}")
            sheet.data_validations.append(offer)
    workbook.save(path)


class _Cells:
    """Styling a cell is slow, and a row is written at once, so the same cells serve every row."""

    def __init__(self, sheet: Any, column: Column, is_header: bool = False) -> None:
        from openpyxl.cell import WriteOnlyCell
        from openpyxl.styles import Alignment, Font, PatternFill

        self._text, self._number = WriteOnlyCell(sheet), WriteOnlyCell(sheet)
        self._text.quotePrefix = True  # Still text if someone edits the cell.
        for cell in (self._text, self._number):
            if is_header:
                cell.font = Font(bold=True)
            else:
                cell.alignment = Alignment(vertical="top", wrap_text=column.wraps)
            if column.choices:
                cell.fill = PatternFill("solid", fgColor="FFF2CC")

    def holding(self, value: Cell) -> Any:
        if isinstance(value, str) and value:
            self._text.value, self._text.data_type = value, "s"
            return self._text
        self._number.value = None if value == "" else value
        return self._number
