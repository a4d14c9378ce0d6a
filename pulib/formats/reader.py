"""One input, a file or a folder of files, as a stream of Arrow batches."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

import pyarrow as pa

from pulib.errors import InputError
from pulib.formats.columns import Columns, MissingColumn, Rows, fold
from pulib.formats.contents import Kind, as_one
from pulib.formats.delimited import read_delimited
from pulib.formats.file import File, FileOptions
from pulib.formats.folder import choose_files
from pulib.formats.json_records import read_json
from pulib.formats.limits import is_too_large, too_large
from pulib.formats.plain_text import read_plain_text
from pulib.formats.references import PUBMED, RIS, WEB_OF_SCIENCE, read_references
from pulib.formats.workbook import read_workbook

_BATCH_CHARACTERS = 1_500_000
_BATCH_ROWS = 20_000
_READERS: dict[Kind, Callable[[File, Columns], Rows]] = {
    Kind.DOCUMENT: read_plain_text,
    Kind.PAGE: read_plain_text,
    Kind.DELIMITED: read_delimited,
    Kind.COLUMNAR: read_delimited,
    Kind.JSON: read_json,
    Kind.WORKBOOK: read_workbook,
    Kind.RIS: partial(read_references, RIS),
    Kind.PUBMED: partial(read_references, PUBMED),
    Kind.WEB_OF_SCIENCE: partial(read_references, WEB_OF_SCIENCE),
}


class TableReader:
    """The `required` and `optional` columns of a local file or folder that messages call `name`.

    `header`, `found`, `integers` and `skipped` are complete once the batches have been read.
    """

    def __init__(
        self,
        path: Path,
        name: str,
        required: Sequence[str],
        optional: Sequence[str],
        options: FileOptions,
        files: Collection[str] = (),
        partitions: Callable[[str], Mapping[str, str | None]] = lambda path: {},
    ) -> None:
        """Of a folder, `files` are the relative paths of all that it holds.

        `partitions` gives the columns that such a path's folders add to its file.
        """
        self._partitions = partitions
        self.files = files
        self.path = path
        self.name = name
        self.options = options
        self.skipped: list[str] = []
        """The relative paths of the files that gave no rows: other formats, and empty tables."""
        self._keys = {fold(key): key for each in files for key in partitions(each)}
        in_files = [name for name in required if fold(name) not in self._keys]
        self._columns = Columns(in_files, [n for n in [*required, *optional] if n not in in_files])
        self.names = list(dict.fromkeys([*required, *optional]))
        """The columns of each batch."""

    @property
    def header(self) -> list[str]:
        """The names of all the files' columns, read or not, as they are written there."""
        written = set(map(fold, self._columns.header))
        return [*self._columns.header, *(v for k, v in self._keys.items() if k not in written)]

    @property
    def found(self) -> set[str]:
        """The wanted columns that at least one file or partition has."""
        return self._columns.found | self._partitioned

    @property
    def integers(self) -> set[str]:
        """The columns in which every value is a JSON integer that fits in 64 bits."""
        return self._columns.with_integers - self._columns.with_other_values - self._partitioned

    @property
    def _partitioned(self) -> set[str]:
        return {name for name in self.names if fold(name) in self._keys}

    def refuse_gaps(self, names: Sequence[str]) -> None:
        """Refuse a file that lacks one of these columns, if another file has it."""
        for name in self._columns.found.intersection(names, self._columns.absences):
            raise MissingColumn(name, *self._columns.absences[name])

    def batches(self, row_names: bool = False) -> Iterator[pa.RecordBatch]:
        """All rows in a fixed order, as strings, with null for a blank or absent value.

        With `row_names`, a last column holds FILE:ROW.
        """
        rows, characters = [], 0
        for row in self._rows(row_names):
            rows.append(row)
            characters += sum(map(len, filter(None, row)))
            if characters >= _BATCH_CHARACTERS or len(rows) >= _BATCH_ROWS:
                yield self._batch(rows)
                rows, characters = [], 0
        if rows:
            yield self._batch(rows)

    def _rows(self, row_names: bool) -> Iterator[list[str | None]]:
        files, skipped = choose_files(self.path, self.name, self.options, self.files, self._columns)
        for file, kind in files.items():
            line = None
            for number, (line, row) in enumerate(self._file_rows(file, kind), 1):
                if any(map(is_too_large, filter(None, row))):
                    raise too_large(file.at(line))
                yield [*row, f"{file.relative}:{number}"] if row_names else row
            if line is None:
                skipped.append(file.relative)
        self.skipped = sorted(skipped)

    def _file_rows(self, file: File, kind: Kind) -> Rows:
        """As in Spark, a partition's value stands for the file's own column of that name."""
        values = {fold(key): value for key, value in self._partitions(file.relative).items()}
        fixed = {name: values[fold(name)] for name in self.names if fold(name) in values}
        read = self._columns.names
        try:
            for line, row in _READERS[kind](file, self._columns):
                if self._keys:
                    cells = dict(zip(read, row, strict=True)) | fixed
                    row = [cells[name] for name in self.names]
                yield line, row
        except InputError as error:
            if file.format != ".txt" or kind is Kind.DOCUMENT or self.options.delimiter:
                raise
            raise InputError(f"{error} It looks like a table of records. {as_one(file)}") from None

    def _batch(self, rows: list[list[str | None]]) -> pa.RecordBatch:
        arrays = [pa.array(values, pa.string()) for values in zip(*rows, strict=True)]
        return pa.RecordBatch.from_arrays(arrays, names=[*self.names, ""][: len(arrays)])


def header_of(path: Path, likely: Sequence[str]) -> list[str]:
    """A table's header, if it has a `likely` name. ASCII names come out right in any encoding."""
    source = TableReader(path, path.name, [], likely, FileOptions("latin-1"))  # Decodes any bytes.
    with suppress(InputError):
        next(source.batches(), None)
    return source.header
