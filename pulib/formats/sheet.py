"""The review sheet: documents that a person answers in a spreadsheet, and pulib reads back."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from pulib.errors import InputError
from pulib.formats.answers import parse_sheet_answer
from pulib.formats.columns import MissingColumn
from pulib.formats.file import FileOptions
from pulib.formats.packing import format_of
from pulib.formats.reader import TableReader, header_of
from pulib.formats.spreadsheet import KEPT_WIDTH, Column, fit, kept_headers, write_table

KEY_COLUMN = "pulib_key"
CHOICES = '"y,n,?"'  # Of a workbook's answer column.
_WIDTHS = {"answer": 10, "topic": 14, "text": 110, "id": 22, "purpose": 10, KEY_COLUMN: 14}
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

    @property
    def is_read(self) -> bool:
        return self.answer is not None or self.unsure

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
    columns = [
        Column(name, _WIDTHS.get(name, KEPT_WIDTH), name == "text", CHOICES * (name == "answer"))
        for name in (rows[0].named_cells() if rows else _WIDTHS)
    ]
    write_table(path, suffix, "review", columns, map(SheetRow.cells, rows))


def is_sheet(path: Path) -> bool:
    """A sheet that has lost its keys counts too: as a plain table, its every row is an example."""
    header = header_of(path, list(_WIDTHS))
    return KEY_COLUMN in header or {"id", "text", "topic", "purpose"} <= set(header[1:])


def read_sheet(
    path: Path, name: str, options: FileOptions, files: Collection[str] = ()
) -> list[SheetRow]:
    """One sheet or, of a folder, all those among its `files`."""
    source = TableReader(
        path, name, ["answer", "topic", "text", "id", KEY_COLUMN], [], options, files
    )
    rows = []
    try:
        for batch in source.batches(row_names=True):
            for cells in batch.to_pylist():
                *values, place = [value or "" for value in cells.values()]
                quote = "'" * (format_of(place.rpartition(":")[0]) != ".xlsx")
                rows.append(_parse(name, *(value.removeprefix(quote) for value in values)))
    except MissingColumn as error:  # No option names a sheet's columns.
        raise InputError(f"{error.cause} Keep every column that `pulib review` wrote.") from None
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
            f"{name}: the row of the id {id_!r} has no topic, or its {KEY_COLUMN} is not as "
            "`pulib review` wrote it. Restore the row, or delete it."
        )
    purpose, digest, *numbers = key.split("-")
    stratum = Stratum(*(int(each, 16) for each in numbers)) if numbers else None
    signed = int.from_bytes(bytes.fromhex(digest), signed=True)
    unsure = answer is None and bool(typed.strip())
    return SheetRow(topic.strip(), text, id_.strip(), purpose, signed, stratum, answer, unsure)
