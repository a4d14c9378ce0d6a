"""One input, a file or a folder of files, as a stream of Arrow batches."""

from collections.abc import Callable, Collection, Iterator, Sequence
from pathlib import Path

import pyarrow as pa

from pulib.formats.columns import Columns, Rows, missing_column
from pulib.formats.delimited import read_delimited
from pulib.formats.file import File, FileOptions
from pulib.formats.folder import choose_files
from pulib.formats.json_records import read_json
from pulib.formats.limits import is_too_large, too_large
from pulib.formats.plain_text import read_plain_text
from pulib.formats.workbook import read_workbook

_BATCH_CHARACTERS = 1_500_000
_BATCH_ROWS = 20_000
_READERS: dict[str, Callable[[File, Columns], Rows]] = {
    ".csv": read_delimited,
    ".tsv": read_delimited,
    ".json": read_json,
    ".jsonl": read_json,
    ".ndjson": read_json,
    ".txt": read_plain_text,
    ".xlsx": read_workbook,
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
    ) -> None:
        """Of a folder, `files` are the relative paths of all that it holds."""
        self.files = files
        self.path = path
        self.name = name
        self.options = options
        self.skipped: list[str] = []
        """The relative paths of the files that gave no rows: other formats, and empty tables."""
        self._columns = Columns(required, optional)

    @property
    def header(self) -> list[str]:
        """The names of all the files' columns, read or not, as they are written there."""
        return list(self._columns.header)

    @property
    def found(self) -> set[str]:
        """The optional columns that at least one file has."""
        return self._columns.found.intersection(self._columns.optional)

    @property
    def integers(self) -> set[str]:
        """The columns in which every value is a JSON integer that fits in 64 bits."""
        return self._columns.with_integers - self._columns.with_other_values

    def refuse_gaps(self, names: Sequence[str]) -> None:
        """Refuse a file that lacks one of these columns, if another file has it."""
        for name in self.found.intersection(names, self._columns.absences):
            raise missing_column(name, *self._columns.absences[name])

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
        files, self.skipped = choose_files(self.path, self.name, self.options, self.files)
        empty = []
        for file in files:
            line = None
            for number, (line, row) in enumerate(self._reader(file)(file, self._columns), 1):
                if any(map(is_too_large, filter(None, row))):
                    raise too_large(file.at(line))
                yield [*row, f"{file.relative}:{number}"] if row_names else row
            if line is None:
                empty.append(file.relative)
        self.skipped = sorted(self.skipped + empty)

    def _reader(self, file: File) -> Callable[[File, Columns], Rows]:
        # Excel gives the suffix .txt to the tab-separated tables that it saves.
        if file.format == ".txt" and self.options.delimiter and file.path == self.path:
            return read_delimited
        return _READERS[file.format]

    def _batch(self, rows: list[list[str | None]]) -> pa.RecordBatch:
        arrays = [pa.array(values, pa.string()) for values in zip(*rows, strict=True)]
        return pa.RecordBatch.from_arrays(arrays, names=[*self._columns.names, ""][: len(arrays)])
