"""The exported sheet: a run's finds, for a person to read and send on."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from pulib.errors import InputError
from pulib.formats.reader import header_of
from pulib.formats.sheet import KEY_COLUMN
from pulib.formats.spreadsheet import (
    KEPT_WIDTH,
    LAST_ROW,
    MOST_CHARACTERS,
    Cell,
    Column,
    fit,
    is_cut,
    kept_headers,
    write_table,
)

MOST_ROWS = LAST_ROW - 1  # Below the header.

_FIND_WIDTHS = {"id": 20, "topic": 14, "probability": 13, "answer": 13, "terms": 30}
_PAPER_WIDTHS = {"id": 20, "role": 12, "sentences": 110}
_TEXT_WIDTH = 110
_ROW_HEIGHT = 62  # Rows of one height can be skimmed. A long text would fill the screen.
_REVIEW_MARKS = ("purpose", KEY_COLUMN)  # With these, a table is taken for a review sheet.
_EXACT_NUMBERS = 10**15  # A spreadsheet keeps 15 digits.


class Find(NamedTuple):
    id: str
    topic: str
    probability: float | None
    answer: str  # yes, unconfirmed, or nothing for a find that nobody has read.
    terms: Sequence[str]
    kept: Sequence[Any]
    text: str

    def cells(self) -> list[Any]:
        chance = None if self.probability is None else round(self.probability, 4)
        terms = ", ".join(self.terms)
        return [self.id, self.topic, chance, self.answer, terms, *self.kept, self.text]


class Paper(NamedTuple):
    id: str
    role: str
    sentences: Sequence[str]
    kept: Sequence[Any]

    def cells(self) -> list[Any]:
        # A line break inside a sentence is only typesetting, and here it would look like its end.
        lines = (" ".join(sentence.splitlines()) for sentence in self.sentences)
        return [self.id, self.role, "\n".join(lines), *self.kept]


def write_finds(path: Path, suffix: str, kept: Sequence[str], finds: Iterable[Find]) -> list[str]:
    """Returns a warning for each of a spreadsheet's limits that was met."""
    names = kept_headers(kept, [*_FIND_WIDTHS, "text", *_REVIEW_MARKS])
    widths = _FIND_WIDTHS | dict.fromkeys(names, KEPT_WIDTH) | {"text": _TEXT_WIDTH}
    return _write(path, suffix, widths, map(Find.cells, finds))


def write_papers(
    path: Path, suffix: str, kept: Sequence[str], papers: Iterable[Paper]
) -> list[str]:
    names = kept_headers(kept, [*_PAPER_WIDTHS, *_REVIEW_MARKS])
    widths = _PAPER_WIDTHS | dict.fromkeys(names, KEPT_WIDTH)
    return _write(path, suffix, widths, map(Paper.cells, papers))


def is_export(path: Path) -> bool:
    header = header_of(path, ["topic", "role"])
    return any(header[1 : len(own)] == list(own)[1:] for own in (_FIND_WIDTHS, _PAPER_WIDTHS))


def refuse_too_many(rows: int, suffix: str) -> None:
    if suffix == ".xlsx" and rows > MOST_ROWS:
        raise InputError(
            f"There are {rows:,} rows to export, and a workbook holds {MOST_ROWS:,}. "
            "Give an --output that ends in .csv."
        )


def _write(
    path: Path, suffix: str, widths: Mapping[str, int], rows: Iterable[list[Any]]
) -> list[str]:
    count, cut = 0, 0

    def fitted() -> Iterator[list[Cell]]:
        nonlocal count, cut
        for count, row in enumerate(rows, 1):
            refuse_too_many(count, suffix)
            cells = list(map(_cell, row))
            cut += sum(map(is_cut, cells))
            yield cells

    columns = [Column(fit(name), width) for name, width in widths.items()]
    write_table(path, suffix, "found", columns, fitted(), _ROW_HEIGHT)
    limits = {
        f"{cut:,} cells were cut to {MOST_CHARACTERS:,} characters, which is about all that a "
        "spreadsheet's cell holds. Each ends in an ellipsis.": cut,
        f"The file has all {count:,} rows, but a spreadsheet shows only the first "
        f"{MOST_ROWS:,}.": count > MOST_ROWS,
    }
    return [warning for warning, is_met in limits.items() if is_met]


def _cell(value: Any) -> Cell:
    """A number stays one, so that it sorts, unless a spreadsheet would round it."""
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return None
    return value if type(value) in (int, float) and abs(value) < _EXACT_NUMBERS else fit(str(value))
