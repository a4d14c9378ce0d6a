"""Read CSV and TSV files."""

from pulib.errors import InputError
from pulib.formats.columns import Columns, Rows, unless_blank
from pulib.formats.dialect import find_dialect
from pulib.formats.file import File
from pulib.formats.header import repeated_header, signature


def read_delimited(file: File, columns: Columns) -> Rows:
    dialect = find_dialect(file, columns)
    if dialect is None:
        return
    rows = dialect.split(file)
    _, header = next(rows)
    positions = columns.locate(header, file.name)
    shape, names = _Shape(file, header), signature(header, file.options)
    for line, cells in rows:
        if not any(map(unless_blank, cells)):
            continue
        if again := repeated_header(cells, names):
            positions, shape = columns.locate(again, file.at(line)), _Shape(file, again)
        else:
            shape.check(line, cells)
            yield line, [None if at is None else unless_blank(cells[at]) for at in positions]


class _Shape:
    """Refuses a row whose cells may have slipped out of their columns."""

    def __init__(self, file: File, header: list[str]) -> None:
        self._file = file
        self._width = len(header)
        self._named = max(at for at, name in enumerate(header, 1) if unless_blank(name))
        self._first: tuple[int, int] | None = None

    def check(self, line: int, cells: list[str]) -> None:
        row = line, len(cells)
        if len(cells) < self._named or any(map(unless_blank, cells[self._width :])):
            raise self._ragged(*row)
        # Some programs end every row with a delimiter. In only some rows, it marks a slip.
        first = self._first = self._first or row
        if max(len(cells), self._width) != max(first[1], self._width):
            raise self._ragged(*(row if len(cells) > first[1] else first))

    def _ragged(self, line: int, width: int) -> InputError:
        return InputError(
            f"{self._file.at(line)} has {width} cell{'s' * (width != 1)}, but the header has "
            f"{self._width}. Give each row one cell for each column, and put quotes around any "
            "text that holds a delimiter or a line break."
        )
