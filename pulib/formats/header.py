"""Find a table's header, which titles and notes may stand above."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

from pulib.formats.columns import Columns, fold, unless_blank
from pulib.formats.file import BYTE_ORDER_MARK, FileOptions

_ROWS_SEARCHED = 30
_LONGEST_NAME = 200  # Longer cells are documents, and slow to fold.


@dataclass(frozen=True)
class Header:
    line: int
    names: Sequence[str]
    matches: int
    """How many of the columns that were asked for it names."""

    @property
    def rank(self) -> tuple[int, int]:
        """The earliest row with most matches wins. With none, the widest is worth showing."""
        return self.matches, -self.line if self.matches else _filled(self.names)

    def fits(self, columns: Columns) -> bool:
        return self.matches > 0 and _folded(columns.required) <= _folded(self.names)


def find_header(rows: Iterable[tuple[int, Sequence[str]]], columns: Columns) -> Header | None:
    """The likeliest header among the first of these numbered rows, or None if all are blank."""
    wanted = _folded(columns.names)
    best = None
    widest = 0
    for line, cells in islice((row for row in rows if _filled(row[1])), _ROWS_SEARCHED):
        matches = len(wanted & _folded(cells))
        # Under a row as wide as itself, a lone "text" is a value, such as a message's type.
        if matches == 1 and widest >= max(_filled(cells), 2):
            matches = 0
        header = Header(line, cells, matches)
        if best is None or header.rank > best.rank:
            best = header
        if matches == len(wanted):
            break
        widest = max(widest, _filled(cells))
    return best


def signature(header: Sequence[str], options: FileOptions) -> set[str]:
    """The names by which a second header is known. With no id, fewer might be a row's values."""
    keys = _folded([options.id_column, *options.text_columns])
    names = {name for name in header if fold(name) in keys}
    return names if len(names) == len(keys) else set(filter(None, header))


def repeated_header(cells: Sequence[str], names: set[str]) -> list[str] | None:
    """The row, if it is the header of another export that was joined to the first.

    >>> repeated_header(['\\ufeff"text"', "id"], {"id", "text"})
    ['text', 'id']
    """
    if cells[0].startswith(BYTE_ORDER_MARK):
        cells = [cells[0].lstrip(BYTE_ORDER_MARK).strip('"'), *cells[1:]]
        return cells if _folded(cells) & _folded(list(names)) else None
    return list(cells) if len(names) > 1 and all(name in cells for name in names) else None


def _folded(cells: Sequence[str]) -> set[str]:
    return {fold(cell[:_LONGEST_NAME]) for cell in cells}


def _filled(cells: Sequence[str]) -> int:
    return sum(unless_blank(cell) is not None for cell in cells)
