"""Read one sheet of an Excel workbook."""

import datetime
import re
import warnings
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

from pulib.errors import InputError
from pulib.formats.columns import Columns, Rows, fold, unless_blank
from pulib.formats.file import File
from pulib.formats.header import Header, find_header, repeated_header, signature
from pulib.formats.spreadsheet import LAST_ROW
from pulib.formats.workbook_parts import MAX_UNPACKED_BYTES, load_workbook, too_expansive

_ESCAPED_CONTROL = re.compile(r"_x(00[01][0-9A-F])_")
_LEADING_ZEROS = re.compile("0+")
_NO_VALUE = "#N/A"
_DAMAGE = (
    BadZipFile,
    EOFError,
    LookupError,
    OSError,
    ParseError,
    TypeError,
    ValueError,
    zlib.error,
)


def read_workbook(file: File, columns: Columns) -> Rows:
    with _open(file, formulas=False) as workbook:
        headers = _headers(file, workbook, columns)
        if not headers:
            return
        title = _choose_sheet(file, headers, columns)
        valueless: set[str] = set()
        characters = 0
        for number, cells in _wanted_cells(
            file, workbook[title], headers[title], columns, valueless
        ):
            values = [_value(file, cell) for cell in cells]
            # Any number of cells may share one stored string.
            if (
                characters := characters + sum(map(len, filter(None, values)))
            ) > MAX_UNPACKED_BYTES:
                raise too_expansive(file.name)
            yield number, values
    if valueless:
        _refuse_formulas(file, title, valueless)


def _wanted_cells(
    file: File, sheet: Any, header: Header, columns: Columns, valueless: set[str]
) -> Iterator[tuple[int, list[Any]]]:
    """Of each row that is not blank. The cells that may be formulas are added to `valueless`."""
    positions = columns.locate(header.names, f"{file.name} (sheet {sheet.title!r})")
    names = signature(header.names, file.options)
    for number, cells in _rows(sheet, header.line + 1):
        wanted = [cells[at] if at is not None and at < len(cells) else None for at in positions]
        valueless.update(cell.coordinate for cell in wanted if cell and _may_be_formula(cell))
        if not any(unless_blank(_shown(cell)) for cell in cells):
            continue
        is_name = any(cell and cell.value in header.names for cell in wanted)
        if is_name and (again := repeated_header(list(map(_shown, cells)), names)):
            positions = columns.locate(again, file.at(number))
        else:
            yield number, wanted


@contextmanager
def _open(file: File, formulas: bool) -> Iterator[Any]:
    # Its warnings are about styles and validation rules that saving would lose.
    warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")
    with file.open_bytes() as stream:
        try:
            with closing(load_workbook(stream, file.name, formulas)) as workbook:
                yield workbook
        except InputError:
            raise
        except _DAMAGE as error:
            raise InputError(
                f"{file.name} is damaged, has a password or is not an Excel workbook ({error}). "
                "Open it and save it again as .xlsx, with no password."
            ) from None


def _headers(file: File, workbook: Any, columns: Columns) -> dict[str, Header]:
    """The header of each sheet that may be meant and is not blank, by the sheet's title."""
    headers = {}
    for sheet in _candidates(file, workbook.worksheets):
        rows = ((number, list(map(_shown, cells))) for number, cells in _rows(sheet, 1))
        if header := find_header(rows, columns):
            headers[sheet.title] = header
    return headers


def _candidates(file: File, sheets: list[Any]) -> list[Any]:
    wanted = file.options.sheet
    if wanted is None:
        return [sheet for sheet in sheets if sheet.sheet_state == "visible"]
    named = [sheet for sheet in sheets if sheet.title == wanted]
    named = named or [sheet for sheet in sheets if fold(sheet.title) == fold(wanted)]
    if not named:
        raise InputError(
            f"{file.name} has no sheet {wanted!r}. Give {file.options.flag_prefix}sheet one of: "
            f"{', '.join(repr(sheet.title) for sheet in sheets)}."
        )
    return named


def _choose_sheet(file: File, headers: dict[str, Header], columns: Columns) -> str:
    fitting = [title for title, header in headers.items() if header.fits(columns)]
    if len(fitting) > 1:
        raise InputError(
            f"{file.name} has several sheets with these columns: {', '.join(map(repr, fitting))}. "
            f"Choose one with {file.options.flag_prefix}sheet, or copy their rows into one."
        )
    return fitting[0] if fitting else max(headers, key=lambda title: headers[title].rank)


def _rows(sheet: Any, first: int) -> Iterator[tuple[int, Any]]:
    sheet.reset_dimensions()  # Some programs record too small a size, which would hide rows.
    for number, cells in enumerate(sheet.iter_rows(min_row=first), first):
        if number > LAST_ROW:
            raise ValueError(f"it has rows past {LAST_ROW:,}, which is Excel's last")
        yield number, cells


def _value(file: File, cell: Any) -> str | None:
    if cell is None or (cell.data_type == "e" and cell.value == _NO_VALUE):
        return None
    if cell.data_type == "e":
        raise _not_a_value(file, cell, f"the error {cell.value}")
    return unless_blank(_shown(cell))


def _shown(cell: Any) -> str:
    match cell.value:
        case None:
            return ""
        case str(text):
            return _ESCAPED_CONTROL.sub(lambda code: chr(int(code[1], 16)), text)
        case bool(flag):
            return str(flag).lower()
        case int(number) | float(number) if number % 1 == 0:
            # The format 000 is how a sheet shows the id 007.
            zeros = _LEADING_ZEROS.fullmatch(cell.number_format)
            return str(int(number)).zfill(zeros.end() if zeros else 0)
        case datetime.date() | datetime.time() as moment:
            return moment.isoformat().removesuffix("T00:00:00")
        case datetime.timedelta() as duration:
            minutes, seconds = divmod(abs(duration.total_seconds()), 60)
            clock = f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}"
            return "-" * (duration.days < 0) + clock.removesuffix(".000")
        case other:
            return str(other)


def _may_be_formula(cell: Any) -> bool:
    """A formula that was never calculated reads like a blank cell that has a style."""
    return hasattr(cell, "coordinate") and cell.value is None and cell.data_type == "n"


def _refuse_formulas(file: File, title: str, coordinates: set[str]) -> None:
    with _open(file, formulas=True) as workbook:
        for _, cells in _rows(workbook[title], 1):
            for cell in cells:
                if cell.data_type == "f" and cell.coordinate in coordinates:
                    raise _not_a_value(file, cell, "a formula with no saved result")


def _not_a_value(file: File, cell: Any, content: str) -> InputError:
    return InputError(
        f"{file.name}, cell {cell.coordinate} holds {content}. If it is meant as text, type an "
        "apostrophe before it. Otherwise calculate the sheet in Excel and save it again."
    )
