"""Split a CSV or TSV file into cells, and work out how it was written."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from pulib.errors import InputError
from pulib.formats.columns import Columns
from pulib.formats.file import File
from pulib.formats.header import Header, find_header
from pulib.formats.limits import MAX_DOCUMENT_BYTES, MAX_RECORD_CHARACTERS, too_large

_DELIMITERS = ",\t;|"
_SPELLED_OUT = {"tab": "\t", r"\t": "\t"}
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\s]*', re.IGNORECASE)


class BadRow(InputError):
    """A row that the dialect cannot split."""


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    first_line: int = 1
    quoted: bool = True
    spaced: bool = False
    """Whether a space follows each delimiter."""

    def split(self, file: File, strict: bool = True) -> Iterator[tuple[int, list[str]]]:
        """Each row's cells, with the line on which the row starts."""
        csv.field_size_limit(MAX_DOCUMENT_BYTES)
        reader = csv.reader(
            _lines(file, self.first_line),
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


def _candidates(file: File) -> str:
    if (given := file.options.delimiter) is not None:
        delimiter = _SPELLED_OUT.get(given.lower(), given)
        if len(delimiter) != 1 or delimiter in '"\r\n':
            raise InputError(
                f"{file.options.flag_prefix}delimiter {given!r} is not valid. "
                "Give one character, such as ';', or the word tab."
            )
        return delimiter
    if hint := _EXCEL_HINT.fullmatch(next(_lines(file, 1), "")):
        return hint[1]
    # The first wins a tie, as when there is one column.
    return "\t" + _DELIMITERS.replace("\t", "") if file.format == ".tsv" else _DELIMITERS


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
    written = next(_lines(file, header.line))
    dialect = Dialect(delimiter, header.line)
    if delimiter == "\t":
        return replace(dialect, quoted=_quotes_enclose_cells(file, dialect, written.count("\t")))
    return replace(dialect, spaced=written.count(f"{delimiter} ") == written.count(delimiter) > 0)


def _quotes_enclose_cells(file: File, dialect: Dialect, tabs: int) -> bool:
    """Excel quotes the cells of a TSV file. To most other programs a quote is only text."""
    any_quote = False
    for line in _lines(file, dialect.first_line):
        if line.count("\t") != tabs and not line.isspace():
            return True
        any_quote = any_quote or '"' in line
    return any_quote and _splits_as_quoted(file, dialect)


def _splits_as_quoted(file: File, dialect: Dialect) -> bool:
    """For a file in which each line would also do as a whole row."""
    joined = None
    try:
        for line, cells in dialect.split(file):
            if joined is None and any("\t" in cell for cell in cells):
                joined = line
    except BadRow:
        return False
    if joined is not None:
        raise InputError(
            f"{file.at(joined)} opens a quote that closes after a tab, so this may be one cell "
            "or several. Remove the quote if it is a stray one, or save the file as CSV."
        )
    return True


def _lines(file: File, first: int) -> Iterator[str]:
    with file.open_text() as text:
        lines = iter(lambda: text.readline(MAX_RECORD_CHARACTERS), "")
        for number, line in islice(enumerate(lines, 1), first - 1, None):
            if len(line) == MAX_RECORD_CHARACTERS:
                raise too_large(file.at(number))
            yield line


def _bad_row(where: str, error: csv.Error) -> BadRow:
    if "field limit" in str(error):
        return BadRow(f"{too_large(where)} If it is not, close the quote that opens there.")
    cause = "is never closed" if "end of data" in str(error) else "does not end with its cell"
    return BadRow(
        f"{where} opens a quote that {cause}. Put the whole cell in quotes, and double each "
        'quote inside it: "He said ""yes""."'
    )
