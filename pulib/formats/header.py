"""Find a table's header, which titles and notes may stand above."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

from pulib.formats.columns import Columns, fold, unless_blank
from pulib.formats.file import BYTE_ORDER_MARK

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


def repeated_header(cells: Sequence[str], header: Sequence[str]) -> list[str] | None:
    """The names in a row that is the header of another export, joined to the first.

    >>> repeated_header(['\\ufeff"text"', "id"], ["id", "text"])
    ['text', 'id']
    """
    if cells[0].startswith(BYTE_ORDER_MARK):
        names = [cells[0].lstrip(BYTE_ORDER_MARK).strip('"'), *cells[1:]]
        return names if _folded(names) & _folded(header) - {""} else None
    shared = {cell for cell in cells if cell and cell in header}
    return list(cells) if len(shared) > 1 and 2 * len(shared) > _filled(cells) else None


def _folded(cells: Sequence[str]) -> set[str]:
    return {fold(cell[:_LONGEST_NAME]) for cell in cells}


def _filled(cells: Sequence[str]) -> int:
    return sum(unless_blank(cell) is not None for cell in cells)
