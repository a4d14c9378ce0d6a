"""Split a CSV or TSV file into cells, and work out how it was written."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from pulib.errors import InputError
from pulib.formats.columns import Columns
from pulib.formats.file import BYTE_ORDER_MARK, File
from pulib.formats.header import Header, find_header
from pulib.formats.limits import MAX_DOCUMENT_BYTES, too_large

_DELIMITERS = ",\t;|"
_SPELLED_OUT = {"tab": "\t", r"\t": "\t"}
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\s]*', re.IGNORECASE)
_ESCAPE = re.compile(r'\\(["\\])')
NO_DELIMITER = "none"


class BadRow(InputError):
    """A row that the dialect cannot split."""


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    first_line: int = 1
    quoted: bool = True
    spaced: bool = False
    """Whether a space follows each delimiter."""
    backslashed: bool = False
    """Whether a quote inside a cell follows a backslash, as Spark and R write it."""

    def split(self, file: File, strict: bool = True) -> Iterator[tuple[int, list[str]]]:
        """Each row's cells, with the line on which the row starts."""
        csv.field_size_limit(MAX_DOCUMENT_BYTES)
        lines = file.lines(self.first_line)
        reader = csv.reader(
            _with_doubled_quotes(lines, self.delimiter) if self.backslashed else lines,
            delimiter=self.delimiter,
            quoting=csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE,
            skipinitialspace=self.spaced,
            strict=strict,
        )
        line = self.first_line
        try:
            for cells in reader:
                yield line, cells
                line = self.first_line + reader.line_num
        except csv.Error as error:
            raise _bad_row(file.at(line), error) from None


def find_dialect(file: File, columns: Columns) -> Dialect | None:
    """The dialect under which the header names the columns, or None for a blank file."""
    headers = {}
    for delimiter in _candidates(file):
        if header := find_header(_leniently_split(file, delimiter), columns):
            headers[delimiter] = header
            if header.line == 1 and header.fits(columns):
                break
    if not headers:
        return None
    delimiter = max(headers, key=lambda each: headers[each].rank)
    return _refine(file, delimiter, headers[delimiter])


def given_delimiter(file: File) -> str | None:
    given = file.options.delimiter
    if given is None or given == NO_DELIMITER:
        return None
    delimiter = _SPELLED_OUT.get(given.lower(), given)
    if len(delimiter) != 1 or delimiter in '"\r\n':
        raise InputError(
            f"{file.options.flag_prefix}delimiter {given!r} is not valid. "
            "Give one character, such as ';', or the word tab."
        )
    return delimiter


def _candidates(file: File) -> str:
    if given := given_delimiter(file):
        return given
    if hint := _EXCEL_HINT.fullmatch(next(file.lines(), "")):
        return hint[1]
    # The first wins a tie, as when there is one column.
    return "\t" + _DELIMITERS.replace("\t", "") if file.format != ".csv" else _DELIMITERS


def _leniently_split(file: File, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """The delimiter may be wrong, so errors wait for the real reading."""
    split_any = False
    try:
        for row in Dialect(delimiter, spaced=True).split(file, strict=False):
            split_any = True
            yield row
    except BadRow:
        if not split_any:
            raise


def _refine(file: File, delimiter: str, header: Header) -> Dialect:
    written = next(file.lines(header.line))
    spaced = delimiter != "\t" and written.count(f"{delimiter} ") == written.count(delimiter) > 0
    dialect = Dialect(delimiter, header.line, spaced=spaced)
    if _has_backslashed_quotes(file, dialect):
        return replace(dialect, backslashed=True)
    if delimiter == "\t":
        return replace(dialect, quoted=_quotes_enclose_cells(file, dialect, written))
    return dialect


def _has_backslashed_quotes(file: File, dialect: Dialect) -> bool:
    """Only if the usual reading fails, since a cell may also end in a backslash."""
    return (
        any('\\"' in line for line in file.lines(dialect.first_line))
        and not _splits_evenly(file, dialect)
        and _splits_evenly(file, replace(dialect, backslashed=True))
    )


def _splits_evenly(file: File, dialect: Dialect) -> bool:
    with suppress(BadRow):
        return len({len(cells) for _, cells in dialect.split(file) if cells}) == 1
    return False


def _with_doubled_quotes(lines: Iterator[str], delimiter: str) -> Iterator[str]:
    """The csv module's own escapes would drop every other backslash, as in C:\\data."""
    cell = re.compile(rf'(?<![^{re.escape(delimiter)}])"((?:[^"\\]|\\.)*+)("?)', re.DOTALL)
    is_open = False

    def rewrite(found: re.Match[str]) -> str:
        nonlocal is_open
        is_open = not found[2]
        inside = _ESCAPE.sub(lambda escape: escape[1].replace('"', '""'), found[1])
        return f'"{inside}{found[2]}'

    for line in lines:
        reopening = '"' * is_open
        yield cell.sub(rewrite, reopening + line).removeprefix(reopening)


def _quotes_enclose_cells(file: File, dialect: Dialect, header: str) -> bool:
    """Excel quotes the cells of a TSV file. To most other programs a quote is only text."""
    tabs, widths, any_quote = header.count("\t"), set(), False
    for line in file.lines(dialect.first_line):
        any_quote = any_quote or '"' in line
        if not line.isspace() and line.lstrip(BYTE_ORDER_MARK) != header:
            widths.add(width := line.count("\t"))
            # Web of Science ends each row, but not the header, with a tab.
            is_row = width == tabs or (width == tabs + 1 and line.rstrip("\r\n").endswith("\t"))
            if not is_row or len(widths) > 1:
                return True
    return any_quote and _splits_as_quoted(file, dialect, ends_in_tabs=widths == {tabs + 1})


def _splits_as_quoted(file: File, dialect: Dialect, ends_in_tabs: bool) -> bool:
    """For a file in which each line would also do as a whole row."""
    joined = None
    try:
        for line, cells in dialect.split(file):
            if joined is None and any("\t" in cell for cell in cells):
                joined = line
    except BadRow:
        return False
    if joined is not None and not ends_in_tabs:
        raise InputError(
            f"{file.at(joined)} opens a quote that closes after a tab, so this may be one cell "
            "or several. Remove the quote if it is a stray one, or save the file as CSV."
        )
    return joined is None


def _bad_row(where: str, error: csv.Error) -> BadRow:
    if "field limit" in str(error):
        return BadRow(f"{too_large(where)} If it is not, close the quote that opens there.")
    cause = "is never closed" if "end of data" in str(error) else "does not end with its cell"
    return BadRow(
        f"{where} opens a quote that {cause}. Put the whole cell in quotes, and double each "
        'quote inside it: "He said ""yes""."'
    )
