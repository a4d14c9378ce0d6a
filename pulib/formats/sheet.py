"""The review sheet: documents that a person answers in a spreadsheet, and pulib reads back."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from pulib.errors import InputError
from pulib.formats.answers import parse_sheet_answer
from pulib.formats.file import FileOptions, format_of
from pulib.formats.reader import TableReader
from pulib.formats.spreadsheet import fit, kept_headers, write_csv

_KEY = "pulib_key"
_WIDTHS = {"answer": 10, "topic": 14, "text": 110, "id": 22, "purpose": 10, _KEY: 14}
_KEY_FORM = re.compile(r"(search|teach|picked)-[0-9a-f]{16}|audit-[0-9a-f]{16}(-[0-9a-f]+){6}")


class Stratum(NamedTuple):
    """Where an audit row was drawn. Every row says it all, so that any row may be deleted."""

    audit: int  # Tells one audit from another.
    documents: int  # In the whole input.
    strata: int
    number: int
    size: int
    copies: int  # How many of the rows that were drawn hold this text.


@dataclass(frozen=True)
class SheetRow:
    topic: str
    text: str  # A spreadsheet may hold only its start.
    id: str
    purpose: str  # search, teach, audit, or picked: looked up by a word on the review page.
    digest: int  # Of the whole text.
    stratum: Stratum | None = None
    answer: bool | None = None
    unsure: bool = False  # Read, and left without an answer.
    kept: tuple[tuple[str, str], ...] = ()  # Names and values: for the reader, and not read back.

    def named_cells(self) -> dict[str, str]:
        kept = kept_headers([name for name, _ in self.kept], _WIDTHS)
        return dict(zip([*_WIDTHS, *map(fit, kept)], self.cells(), strict=True))

    def cells(self) -> list[str]:
        numbers = [f"{self.digest % 2**64:016x}", *(f"{each:x}" for each in self.stratum or ())]
        key = "-".join([self.purpose, *numbers])
        typed = "?" * self.unsure if self.answer is None else "ny"[self.answer]
        own = (typed, self.topic, self.text, self.id, self.purpose, key)
        return [fit(each) for each in (*own, *(value for _, value in self.kept))]


def write_sheet(path: Path, suffix: str, rows: Sequence[SheetRow]) -> None:
    write = _write_workbook if suffix == ".xlsx" else write_csv
    write(path, [list(rows[0].named_cells() if rows else _WIDTHS), *(row.cells() for row in rows)])


def is_sheet(path: Path) -> bool:
    """A sheet that has lost its keys counts too: as a plain table, its every row is an example."""
    # Latin-1 decodes any bytes, and the names that matter are ASCII.
    source = TableReader(path, path.name, [], list(_WIDTHS), FileOptions("latin-1"))
    with suppress(InputError):
        next(source.batches(), None)
    return _KEY in source.header or {"id", "text", "topic", "purpose"} <= set(source.header[1:])


def read_sheet(
    path: Path, name: str, options: FileOptions, files: Collection[str] = ()
) -> list[SheetRow]:
    """One sheet or, of a folder, all those among its `files`."""
    source = TableReader(path, name, ["answer", "topic", "text", "id", _KEY], [], options, files)
    rows = []
    for batch in source.batches(row_names=True):
        for cells in batch.to_pylist():
            *values, place = [value or "" for value in cells.values()]
            is_quoted = format_of(place.rpartition(":")[0]) != ".xlsx"
            rows.append(_parse(name, *(v.removeprefix("'") if is_quoted else v for v in values)))
    return rows


def _parse(name: str, typed: str, topic: str, text: str, id_: str, key: str) -> SheetRow:
    try:
        answer = parse_sheet_answer(typed)
    except ValueError as error:
        raise InputError(
            f"{name}, the answer for the id {id_!r}: {error} Write ? if unsure."
        ) from None
    if not (_KEY_FORM.fullmatch(key) and topic.strip()):
        raise InputError(
            f"{name}: the row of the id {id_!r} has no topic, or its {_KEY} is not as "
            "`pulib review` wrote it. Restore the row, or delete it."
        )
    purpose, digest, *numbers = key.split("-")
    stratum = Stratum(*(int(each, 16) for each in numbers)) if numbers else None
    signed = int.from_bytes(bytes.fromhex(digest), signed=True)
    unsure = answer is None and bool(typed.strip())
    return SheetRow(topic.strip(), text, id_.strip(), purpose, signed, stratum, answer, unsure)


def _write_workbook(path: Path, table: list[list[str]]) -> None:
    from openpyxl import Workbook

    workbook = Workbook()
    sheet = workbook.active
    sheet.title = "review"
    for number, row in enumerate(table, 1):
        for column, value in enumerate(row, 1):
            cell = sheet.cell(number, column, value or None)
            if value:  # Text now, and still text if someone edits the cell.
                cell.data_type, cell.quotePrefix = "s", True
    _dress(sheet)
    workbook.save(path)


def _dress(sheet: Any) -> None:
    from openpyxl.styles import Alignment, Font, PatternFill
    from openpyxl.worksheet.datavalidation import DataValidation

    for header, *cells in sheet.columns:
        header.font = Font(bold=True)
        sheet.column_dimensions[header.column_letter].width = _WIDTHS.get(header.value, 22)
        for cell in cells:
            cell.alignment = Alignment(vertical="top", wrap_text=header.value == "text")
    for cell in sheet["A"]:
        cell.fill = PatternFill("solid", fgColor="FFF2CC")
    choices = DataValidation(
        type="list", formula1='"y,n,?"', allow_blank=True
    )  # Offers, not insists.
    choices.add(f"A2:A{max(sheet.max_row, 2)}")
    sheet.add_data_validation(choices)
    sheet.freeze_panes = "B2"
    sheet.auto_filter.ref = sheet.dimensions
