"""The exported sheet: a run's finds, for a person to read and send on."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from pulib.errors import InputError
from pulib.formats.file import FileOptions
from pulib.formats.reader import TableReader
from pulib.formats.spreadsheet import MOST_CHARACTERS, Cell, fit, is_cut, kept_headers, write_csv

MOST_ROWS = 1_048_575  # Below the header.

_FIND_WIDTHS = {"id": 20, "topic": 14, "probability": 13, "answer": 13, "terms": 30}
_PAPER_WIDTHS = {"id": 20, "role": 12, "sentences": 110}
_KEPT_WIDTH, _TEXT_WIDTH, _ROW_HEIGHT = 22, 110, 62
_REVIEW_MARKS = ("purpose", "pulib_key")  # With these, a table is taken for a review sheet.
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
    widths = _FIND_WIDTHS | dict.fromkeys(names, _KEPT_WIDTH) | {"text": _TEXT_WIDTH}
    return _write(path, suffix, widths, map(Find.cells, finds))


def write_papers(
    path: Path, suffix: str, kept: Sequence[str], papers: Iterable[Paper]
) -> list[str]:
    names = kept_headers(kept, [*_PAPER_WIDTHS, *_REVIEW_MARKS])
    widths = _PAPER_WIDTHS | dict.fromkeys(names, _KEPT_WIDTH)
    return _write(path, suffix, widths, map(Paper.cells, papers))


def is_export(path: Path) -> bool:
    # Latin-1 decodes any bytes, and the names that matter are ASCII.
    source = TableReader(path, path.name, [], ["topic", "role"], FileOptions("latin-1"))
    with suppress(InputError):
        next(source.batches(), None)
    return any(
        source.header[1 : len(own)] == list(own)[1:] for own in (_FIND_WIDTHS, _PAPER_WIDTHS)
    )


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

    header = list(map(fit, widths))
    if suffix == ".xlsx":
        _write_workbook(path, header, list(widths.values()), fitted())
    else:
        write_csv(path, chain([header], fitted()))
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


def _write_workbook(
    path: Path, header: list[str], widths: list[int], rows: Iterable[list[Cell]]
) -> None:
    """Row by row, so that memory does not grow with the sheet."""
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("found")
    for number, width in enumerate(widths, 1):
        sheet.column_dimensions[get_column_letter(number)].width = width
    # Rows of one height can be skimmed. Left to itself, a long text would fill the screen.
    sheet.sheet_format.defaultRowHeight, sheet.sheet_format.customHeight = _ROW_HEIGHT, True
    sheet.row_dimensions[1].height, sheet.freeze_panes = 18, "B2"
    _appender(sheet, len(header), font=Font(bold=True))(header)
    append = _appender(sheet, len(header), alignment=Alignment(vertical="top", wrap_text=True))
    count = sum(1 for _ in map(append, rows))
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(header))}{count + 1}"
    workbook.save(path)


def _appender(sheet: Any, columns: int, **style: Any) -> Callable[[Sequence[Cell]], None]:
    """Styling a cell is slow, and a row is written at once, so the same cells serve every row."""
    from openpyxl.cell import WriteOnlyCell

    def styled(is_text: bool) -> Any:
        cell = WriteOnlyCell(sheet)
        for name, value in style.items():
            setattr(cell, name, value)
        cell.quotePrefix = is_text  # Still text if someone edits the cell.
        return cell

    pairs = [(styled(True), styled(False)) for _ in range(columns)]

    def filled(value: Cell, pair: tuple[Any, Any]) -> Any:
        text, number = pair
        if isinstance(value, str) and value:
            text.value, text.data_type = value, "s"
            return text
        number.value = None if value == "" else value
        return number

    return lambda row: sheet.append(list(map(filled, row, pairs)))
